//! The three engine calls that are made for every body on every frame, made without gdext's wrapper.
//!
//! The wrapper checks twice for each call that the object is alive, and each check takes a global lock to prepare an
//! error message. That costs more than the call. These check once, with no lock.

use std::ptr::{from_mut, from_ref, null, null_mut};
use std::sync::OnceLock;

use godot::classes::CharacterBody3D;
use godot::prelude::*;
use godot::sys::{GDExtensionMethodBindPtr, interface_fn};

pub struct Direct {
    get_transform: GDExtensionMethodBindPtr,
    set_transform: GDExtensionMethodBindPtr,
    set_velocity: GDExtensionMethodBindPtr,
}

// SAFETY: a method bind never changes once its class is registered.
unsafe impl Send for Direct {}
// SAFETY: as above.
unsafe impl Sync for Direct {}

impl Direct {
    /// `None` in an engine that lacks one of the methods with these very signatures.
    #[inline]
    pub fn get() -> Option<&'static Self> {
        static DIRECT: OnceLock<Option<Direct>> = OnceLock::new();
        DIRECT.get_or_init(Self::find).as_ref()
    }

    fn find() -> Option<Self> {
        let find = |class: &str, method: &str, signature_hash: i64| {
            let (class, method) = (StringName::from(class), StringName::from(method));
            let lookup = interface_fn!(classdb_get_method_bind);
            // SAFETY: both names outlive the call.
            Some(unsafe { lookup(class.string_sys(), method.string_sys(), signature_hash) })
                .filter(|bind| !bind.is_null())
        };
        Some(Self {
            get_transform: find("Node3D", "get_global_transform", 3_229_777_777)?,
            set_transform: find("Node3D", "set_global_transform", 2_952_846_383)?,
            set_velocity: find("CharacterBody3D", "set_velocity", 3_460_891_852)?,
        })
    }

    /// `None` if the node was freed.
    #[inline]
    pub fn global_transform(&self, node: &Gd<Node3D>) -> Option<Transform3D> {
        node.is_instance_valid().then(|| {
            let (call, mut transform) = (interface_fn!(object_method_bind_ptrcall), Transform3D::IDENTITY);
            // SAFETY: the object is a live `Node3D`. The hash fixes the signature, and `Transform3D` is `repr(C)`.
            unsafe { call(self.get_transform, node.obj_sys(), null(), from_mut(&mut transform).cast()) };
            transform
        })
    }

    /// Does nothing to a node that was freed.
    #[inline]
    pub fn set_global_transform(&self, node: &Gd<Node3D>, transform: &Transform3D) {
        if node.is_instance_valid() {
            let (call, arguments) = (interface_fn!(object_method_bind_ptrcall), [from_ref(transform).cast()]);
            // SAFETY: as in `global_transform`.
            unsafe { call(self.set_transform, node.obj_sys(), arguments.as_ptr(), null_mut()) };
        }
    }

    /// Does nothing to a node that was freed.
    #[inline]
    pub fn set_velocity(&self, node: &Gd<CharacterBody3D>, velocity: Vector3) {
        if node.is_instance_valid() {
            let (call, arguments) = (interface_fn!(object_method_bind_ptrcall), [from_ref(&velocity).cast()]);
            // SAFETY: the object is a live `CharacterBody3D`. The hash fixes the signature, and `Vector3` is `repr(C)`.
            unsafe { call(self.set_velocity, node.obj_sys(), arguments.as_ptr(), null_mut()) };
        }
    }
}
