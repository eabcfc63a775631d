//! The engine calls that are made for every body, ray and signal, made without gdext's wrapper.
//!
//! The wrapper checks twice for each call that the object is alive, and each check takes a global lock to prepare an
//! error message. That costs more than the call. It also allocates for each signal. A [`Live`] is checked once.

use std::any::TypeId;
use std::cell::RefCell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::{from_mut, from_ref, null_mut};
use std::sync::LazyLock;

use godot::classes::{CharacterBody3D, RayCast3D};
use godot::meta::GodotType;
use godot::obj::bounds::DeclEngine;
use godot::prelude::*;
use godot::sys::{self, GDExtensionMethodBindPtr, GDExtensionObjectPtr, GodotFfi, interface_fn};
use wits_core::ids::NodeId;
use wits_core::schedule::fetch::fetch_bytes;

use crate::convert::id_of;

/// The most arguments that a signal of Wits has.
pub const MOST_ARGUMENTS: usize = 3;

type Method = GDExtensionMethodBindPtr;

struct Methods {
    emit_signal: Method,
    has_connections: Method,
    get_parent: Method,
    get_global_transform: Method,
    set_global_transform: Method,
    get_transform: Method,
    set_transform: Method,
    set_position: Method,
    set_velocity: Method,
    set_target_position: Method,
    force_raycast_update: Method,
    is_colliding: Method,
    get_collider: Method,
    get_collider_rid: Method,
    get_collision_point: Method,
    get_collision_normal: Method,
}

// SAFETY: a method bind never changes once its class is registered.
unsafe impl Send for Methods {}
// SAFETY: as above.
unsafe impl Sync for Methods {}

/// The hashes stand for the signatures of Godot 4.5, which later versions keep serving.
static METHODS: LazyLock<Methods> = LazyLock::new(|| {
    let find = |class: &str, method: &str, hash: i64| {
        let names = [class, method].map(StringName::from);
        // SAFETY: both names outlive the call.
        let bind =
            unsafe { interface_fn!(classdb_get_method_bind)(names[0].string_sys(), names[1].string_sys(), hash) };
        assert!(!bind.is_null(), "this Godot lacks {class}.{method}, so Wits cannot run in it");
        bind
    };
    Methods {
        emit_signal: find("Object", "emit_signal", 4_047_867_050),
        has_connections: find("Object", "has_connections", 2_619_796_661),
        get_parent: find("Node", "get_parent", 3_160_264_692),
        get_global_transform: find("Node3D", "get_global_transform", 3_229_777_777),
        set_global_transform: find("Node3D", "set_global_transform", 2_952_846_383),
        get_transform: find("Node3D", "get_transform", 3_229_777_777),
        set_transform: find("Node3D", "set_transform", 2_952_846_383),
        set_position: find("Node3D", "set_position", 3_460_891_852),
        set_velocity: find("CharacterBody3D", "set_velocity", 3_460_891_852),
        set_target_position: find("RayCast3D", "set_target_position", 3_460_891_852),
        force_raycast_update: find("RayCast3D", "force_raycast_update", 3_218_959_716),
        is_colliding: find("RayCast3D", "is_colliding", 36_873_697),
        get_collider: find("RayCast3D", "get_collider", 1_981_248_198),
        get_collider_rid: find("RayCast3D", "get_collider_rid", 2_944_877_500),
        get_collision_point: find("RayCast3D", "get_collision_point", 3_360_562_783),
        get_collision_normal: find("RayCast3D", "get_collision_normal", 3_360_562_783),
    }
});

/// An object of class `T` that was alive a moment ago. Keep it only while no script can run, since one may free it.
pub struct Live<T>(GDExtensionObjectPtr, PhantomData<T>);

impl<T: GodotClass> Live<T> {
    /// `None` if it was freed.
    #[inline]
    pub fn of(object: &Gd<T>) -> Option<Self> {
        Live::with_id(id_of(object)).map(|live| Self(live.0, PhantomData))
    }

    fn id(&self) -> NodeId {
        // SAFETY: the object is alive.
        NodeId(unsafe { interface_fn!(object_get_instance_id)(self.0) })
    }

    /// # Safety
    /// `method` is one of `T`'s, takes nothing, and returns what has the layout of `R`.
    #[inline]
    unsafe fn get<R>(&self, method: Method, mut result: R) -> R {
        // SAFETY: the object is alive, and the caller vouches for the rest.
        unsafe { interface_fn!(object_method_bind_ptrcall)(method, self.0, null_mut(), from_mut(&mut result).cast()) };
        result
    }

    /// # Safety
    /// `method` is one of `T`'s, takes what has the layout of `A`, and returns nothing.
    #[inline]
    unsafe fn set<A>(&self, method: Method, argument: &A) {
        let arguments = [from_ref(argument).cast()];
        // SAFETY: the object is alive, and the caller vouches for the rest.
        unsafe { interface_fn!(object_method_bind_ptrcall)(method, self.0, arguments.as_ptr(), null_mut()) };
    }
}

impl Live<Object> {
    #[inline]
    pub fn with_id(id: NodeId) -> Option<Self> {
        // SAFETY: the engine takes any number.
        Self::at(unsafe { interface_fn!(object_get_instance_from_id)(id.0) })
    }

    fn at(object: GDExtensionObjectPtr) -> Option<Self> {
        (!object.is_null()).then_some(Self(object, PhantomData))
    }

    /// Right only for the engine's own classes: an extension's class has the tag of its base.
    fn is<T: GodotClass>(&self) -> bool {
        thread_local! {
            static TAGS: RefCell<Vec<(TypeId, *mut c_void)>> = const { RefCell::new(Vec::new()) };
        }
        let tag = TAGS.with_borrow_mut(|tags| {
            tags.iter().find(|known| known.0 == TypeId::of::<T>()).map(|known| known.1).unwrap_or_else(|| {
                let name = T::class_id().to_string_name();
                // SAFETY: the name outlives the call.
                let tag = unsafe { interface_fn!(classdb_get_class_tag)(name.string_sys()) };
                tags.push((TypeId::of::<T>(), tag));
                tag
            })
        });
        // SAFETY: the object is alive, and the tag is the engine's.
        !unsafe { interface_fn!(object_cast_to)(self.0, tag) }.is_null()
    }

    /// The ids of the nodes above it, the parent first.
    pub fn ancestors(self) -> impl Iterator<Item = NodeId> {
        let node = self.is::<Node>().then_some(self);
        // SAFETY: it is a `Node`, and so is its parent, which comes as a plain pointer.
        let parent = |node: &Self| Self::at(unsafe { node.get(METHODS.get_parent, null_mut()) });
        std::iter::successors(node, parent).skip(1).map(|node| node.id())
    }

    pub fn has_connections(&self, signal: &StringName) -> bool {
        let (arguments, mut result) = ([signal.string_sys().cast()], 0_u8);
        let call = interface_fn!(object_method_bind_ptrcall);
        // SAFETY: the object is alive, the hash fixes the signature, and the engine writes a `bool` as one byte.
        unsafe { call(METHODS.has_connections, self.0, arguments.as_ptr(), (&raw mut result).cast()) };
        result != 0
    }

    /// `name` is a `StringName`. A handler may free the object, so this uses it up.
    pub fn emit(self, name: &Variant, arguments: &[Variant]) {
        let mut all = [name.var_sys(); 1 + MOST_ARGUMENTS];
        all[1..=arguments.len()].iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = argument.var_sys());
        let (mut result, mut error) = (Variant::nil(), sys::default_call_error());
        let (call, count) = (interface_fn!(object_method_bind_call), 1 + arguments.len() as i64);
        // SAFETY: the object is alive, `all` points to `count` variants, and nil may be written over.
        unsafe { call(METHODS.emit_signal, self.0, all.as_ptr(), count, result.var_sys_mut().cast(), &raw mut error) };
    }
}

/// A hint that the node's transform will soon be read or written. It may have been freed, since nothing is read.
#[inline]
pub fn fetch_transform(node: *const u8) {
    /// Where a `Node3D` of Godot 4.6 keeps what that takes. In another build the hint is merely wasted.
    const FIELDS: [Range<usize>; 3] = [0x1b8..0x1c0, 0x2d8..0x2e0, 0x348..0x430];
    FIELDS.into_iter().for_each(|fields| fetch_bytes(node, fields));
}

/// The object, unless it was freed or is of another class. The wrapper's casts compare the names of classes.
pub fn object<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    if id.is_ref_counted() || TypeId::of::<T::Declarer>() != TypeId::of::<DeclEngine>() {
        return Gd::try_from_instance_id(id).ok();
    }
    let live = Live::with_id(NodeId(id.to_i64() as u64)).filter(Live::is::<T>)?;
    // SAFETY: it is a live `T`, with no count of references to keep.
    Gd::try_from_ffi(unsafe { GodotFfi::new_from_sys(live.0.cast_const().cast()) }).ok()
}

impl Live<Node3D> {
    #[inline]
    pub fn transform(&self) -> Transform3D {
        // SAFETY: as in `global_transform`.
        unsafe { self.get(METHODS.get_transform, Transform3D::IDENTITY) }
    }

    /// May run the node's script, so this uses it up.
    #[inline]
    pub fn set_transform(self, transform: &Transform3D) {
        // SAFETY: as in `global_transform`.
        unsafe { self.set(METHODS.set_transform, transform) }
    }

    #[inline]
    pub fn global_transform(&self) -> Transform3D {
        // SAFETY: the hash fixes the signature, and the engine's maths types are `repr(C)`.
        unsafe { self.get(METHODS.get_global_transform, Transform3D::IDENTITY) }
    }

    /// May run the node's script, so this uses it up.
    #[inline]
    pub fn set_global_transform(self, transform: &Transform3D) {
        // SAFETY: as in `global_transform`.
        unsafe { self.set(METHODS.set_global_transform, transform) }
    }
}

impl Live<CharacterBody3D> {
    #[inline]
    pub fn set_velocity(&self, velocity: Vector3) {
        // SAFETY: as in `global_transform`.
        unsafe { self.set(METHODS.set_velocity, &velocity) }
    }
}

impl Live<RayCast3D> {
    /// Whether the ray hits anything. The node must be unturned, with no `Node3D` for a parent.
    pub fn cast(&self, from: Vector3, step: Vector3) -> bool {
        // SAFETY: as in `global_transform`. The engine writes a `bool` as one byte, and ignores the result of an update.
        unsafe {
            self.set(METHODS.set_position, &from);
            self.set(METHODS.set_target_position, &step);
            self.get(METHODS.force_raycast_update, ());
            self.get(METHODS.is_colliding, 0_u8) != 0
        }
    }

    pub fn point_and_normal(&self) -> [Vector3; 2] {
        // SAFETY: as in `global_transform`.
        [METHODS.get_collision_point, METHODS.get_collision_normal].map(|get| unsafe { self.get(get, Vector3::ZERO) })
    }

    pub fn rid(&self) -> Rid {
        // SAFETY: the engine's `RID` is one 64-bit number.
        Rid::new(unsafe { self.get(METHODS.get_collider_rid, 0_u64) })
    }

    pub fn collider(&self) -> NodeId {
        // SAFETY: an `Object` comes as a plain pointer, which is null if it was freed.
        Live::<Object>::at(unsafe { self.get(METHODS.get_collider, null_mut()) }).map_or(NodeId::NONE, |it| it.id())
    }
}
