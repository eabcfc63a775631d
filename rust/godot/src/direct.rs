//! The engine calls that are made for every body, ray and signal, made without gdext's wrapper.
//!
//! The wrapper checks twice for each call that the object is alive, and each check takes a global lock to prepare an
//! error message. That costs more than the call. It also allocates for each signal. The functions here check once.
//!
//! Like gdext, they rely on the engine's rule that no thread frees a node while another uses it.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::sync::{LazyLock, OnceLock};

use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{CharacterBody3D, RayCast3D, World3D};
use godot::meta::GodotType;
use godot::prelude::*;
use godot::sys::{self, GDExtensionMethodBindPtr, GDExtensionObjectPtr, GodotFfi, interface_fn};
use wits_core::base::ids::NodeId;

/// The most arguments that a signal of Wits has.
const MOST_ARGUMENTS: usize = 3;
/// The size of the class name cache of [`object_of`]. Further classes go through gdext's slower cast.
const MOST_CLASSES: usize = 64;

type Method = GDExtensionMethodBindPtr;

/// The engine's method binds.
struct Methods {
    is_class: Method,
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

// SAFETY: a method bind belongs to no thread, and lives until the engine shuts down.
unsafe impl Send for Methods {}
// SAFETY: a method bind never changes once its class is registered.
unsafe impl Sync for Methods {}

/// The hashes identify the methods' signatures in Godot 4.5. Later versions keep those for compatibility.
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
        is_class: find("Object", "is_class", 3_927_539_163),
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

/// The name of a class, as `Object.is_class` takes it.
struct ClassName(GString);

// SAFETY: the string is never changed, and the engine counts the references to its text atomically.
unsafe impl Sync for ClassName {}

/// The cached name of `T`, or `None` when the cache is full. gdext takes a global lock each time it is asked for one.
fn class_name<T: GodotClass>() -> Option<&'static GString> {
    static NAMES: [OnceLock<(TypeId, ClassName)>; MOST_CLASSES] = [const { OnceLock::new() }; MOST_CLASSES];
    let entry = || (TypeId::of::<T>(), ClassName(T::class_id().to_gstring()));
    NAMES.iter().map(|slot| slot.get_or_init(entry)).find(|it| it.0 == TypeId::of::<T>()).map(|it| &it.1.0)
}

pub fn id_of<T: GodotClass>(object: &Gd<T>) -> NodeId {
    NodeId(object.instance_id_unchecked().to_i64() as u64)
}

/// The object, unless it was freed or is of another class.
pub fn object_of<T: GodotClass>(id: NodeId) -> Option<Gd<T>> {
    let instance = InstanceId::try_from_i64(id.0 as i64)?;
    let Some(class) = class_name::<T>().filter(|_| !instance.is_ref_counted()) else {
        return Gd::try_from_instance_id(instance).ok();
    };
    // SAFETY: asking for a class runs no script.
    let scope = unsafe { NoFreeing::promise() };
    let live = Live::with_id(&scope, id).filter(|live| live.is_class(class))?;
    // SAFETY: it is a live `T`, and is not reference-counted, so there is no count to increment.
    Gd::try_from_ffi(unsafe { GodotFfi::new_from_sys(live.object.cast_const().cast()) }).ok()
}

#[inline]
pub fn is_alive(id: NodeId) -> bool {
    !address_of(id).is_null()
}

/// Null if the object was freed.
#[inline]
fn address_of(id: NodeId) -> GDExtensionObjectPtr {
    // SAFETY: the engine takes any number, and checks it against its table of objects.
    unsafe { interface_fn!(object_get_instance_from_id)(id.0) }
}

/// Where the Rust instance of one of Wits' objects is. The engine gives a method this, and not the object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(pub usize);

pub fn instance_address<T: GodotClass>(object: &Gd<T>) -> Address {
    let object = address_of(id_of(object));
    assert!(!object.is_null(), "the object was freed");
    // SAFETY: the object is alive. gdext stores each instance as its object's binding, and with no callbacks none is made.
    Address(unsafe { interface_fn!(object_get_instance_binding)(object, sys::get_library().cast(), null()) }.addr())
}

/// Calls a method of the object's script, and gives null if that fails. It skips `Object.call`'s own two calls.
#[inline]
pub fn call_script(object: &Gd<Object>, method: &StringName, argument: Option<&Variant>) -> Variant {
    let (mut result, mut error) = (Variant::nil(), sys::default_call_error());
    let (count, argument) = (argument.is_some().into(), argument.map_or(null(), Variant::var_sys));
    let (call, object) = (interface_fn!(object_call_script_method), address_of(id_of(object)));
    if !object.is_null() {
        // SAFETY: the object is alive, `argument` points to a variant if there is one, and the result may be written over nil.
        unsafe {
            call(object, method.string_sys(), &raw const argument, count, result.var_sys_mut().cast(), &raw mut error)
        };
    }
    result
}

/// A node as a variant, unless it was freed.
#[inline]
pub fn node_variant(node: NodeId) -> Option<Variant> {
    // SAFETY: making a variant runs no script.
    let scope = unsafe { NoFreeing::promise() };
    Some(Live::with_id(&scope, node)?.to_variant())
}

/// The parent of a `Node` as a variant, unless it has none or was freed.
#[inline]
pub fn parent_variant(node: NodeId) -> Option<Variant> {
    // SAFETY: reading a parent runs no script.
    let scope = unsafe { NoFreeing::promise() };
    let node = Live::with_id(&scope, node)?;
    // SAFETY: `Node.get_parent` takes nothing, and returns null or a live `Node`.
    Some(unsafe { Live::<Object>::at(&scope, node.call(METHODS.get_parent, null(), null_mut())) }?.to_variant())
}

/// The promise that no object is freed while this exists. A [`Live`] borrows it, and so cannot outlast it.
pub struct NoFreeing(PhantomData<*const ()>);

impl NoFreeing {
    /// # Safety
    /// From the making of each [`Live`] that borrows this to its last use, nothing frees an object or runs a script.
    #[inline]
    pub unsafe fn promise() -> Self {
        Self(PhantomData)
    }
}

/// An object of class `T` that is alive for `'a`, so that calls on it need no check.
///
/// A method that may run a script takes `self`, and so is the last use.
pub struct Live<'a, T> {
    object: GDExtensionObjectPtr,
    class: PhantomData<(&'a NoFreeing, T)>,
}

impl<'a, T: GodotClass> Live<'a, T> {
    /// `None` if it was freed.
    #[inline]
    pub fn of(scope: &'a NoFreeing, object: &Gd<T>) -> Option<Self> {
        // SAFETY: an id is never reused, so the engine gives null or the object that the `Gd<T>` was made from.
        unsafe { Self::at(scope, address_of(id_of(object))) }
    }

    /// # Safety
    /// `object` is null, or a `T` that is alive now.
    #[inline]
    unsafe fn at(_scope: &'a NoFreeing, object: GDExtensionObjectPtr) -> Option<Self> {
        (!object.is_null()).then_some(Self { object, class: PhantomData })
    }

    fn id(&self) -> NodeId {
        // SAFETY: the object is alive.
        NodeId(unsafe { interface_fn!(object_get_instance_id)(self.object) })
    }

    /// Calls `method`, and gives `result` as the engine has left it.
    ///
    /// # Safety
    /// `method` is one of the object's. `argument` is null if it takes nothing, and otherwise points to its one
    /// argument. It returns nothing, or what has the layout of `R`. The engine's maths types are `repr(C)`, its `bool`
    /// is a `u8`, its `RID` a `u64`, and an object that is not reference-counted a plain pointer.
    #[inline]
    unsafe fn call<R>(&self, method: Method, argument: sys::GDExtensionConstTypePtr, mut result: R) -> R {
        let call = interface_fn!(object_method_bind_ptrcall);
        // SAFETY: the object is alive, and the caller vouches for the signature, which the method's hash fixes.
        unsafe { call(method, self.object, &raw const argument, from_mut(&mut result).cast()) };
        result
    }
}

impl<'a> Live<'a, Object> {
    #[inline]
    fn with_id(scope: &'a NoFreeing, id: NodeId) -> Option<Self> {
        // SAFETY: the engine gives null or a live object.
        unsafe { Self::at(scope, address_of(id)) }
    }

    #[inline]
    fn to_variant(&self) -> Variant {
        let (mut variant, mut object) = (Variant::nil(), self.object);
        // SAFETY: the conversion takes a pointer to a live object's pointer, and the result may be written over nil.
        unsafe { sys::builtin_fn!(object_to_variant)(variant.var_sys_mut().cast(), (&raw mut object).cast()) };
        variant
    }

    fn is_class(&self, class: &GString) -> bool {
        // SAFETY: `Object.is_class` takes a `String` and returns a `bool`.
        unsafe { self.call(METHODS.is_class, class.sys(), 0_u8) != 0 }
    }
}

impl Live<'_, Node3D> {
    #[inline]
    pub fn transform(&self) -> Transform3D {
        // SAFETY: `Node3D.get_transform` takes nothing and returns a `Transform3D`.
        unsafe { self.call(METHODS.get_transform, null(), Transform3D::IDENTITY) }
    }

    /// May run the node's script.
    #[inline]
    pub fn set_transform(self, transform: &Transform3D) {
        // SAFETY: `Node3D.set_transform` takes a `Transform3D` and returns nothing.
        unsafe { self.call(METHODS.set_transform, from_ref(transform).cast(), ()) }
    }
}

/// The nearest node above `node` that is one of `candidates`.
pub fn ancestor_among(node: NodeId, candidates: &[NodeId]) -> Option<NodeId> {
    // SAFETY: reading parents runs no script.
    let scope = unsafe { NoFreeing::promise() };
    let node = Live::of(&scope, &object_of::<Node>(node)?);
    // SAFETY: `Node.get_parent` takes nothing, and returns null or a live `Node`.
    let parent = |node: &Live<Node>| unsafe { Live::at(&scope, node.call(METHODS.get_parent, null(), null_mut())) };
    std::iter::successors(node, parent).skip(1).map(|node| node.id()).find(|above| candidates.contains(above))
}

/// False if the object was freed.
pub fn has_connections(object: NodeId, signal: &StringName) -> bool {
    // SAFETY: nothing runs between the liveness check and the only call on the object.
    let scope = unsafe { NoFreeing::promise() };
    // SAFETY: `Object.has_connections` takes a `StringName` and returns a `bool`.
    Live::with_id(&scope, object).is_some_and(|it| unsafe { it.call(METHODS.has_connections, signal.sys(), 0_u8) != 0 })
}

/// Emits the signal `name`, a `StringName`, unless the object was freed.
pub fn emit(object: NodeId, name: &Variant, arguments: &[Variant]) {
    let mut all = [name.var_sys(); 1 + MOST_ARGUMENTS];
    all[1..=arguments.len()].iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = argument.var_sys());
    let (mut result, mut error) = (Variant::nil(), sys::default_call_error());
    let (call, count, object) =
        (interface_fn!(object_method_bind_call), 1 + arguments.len() as i64, address_of(object));
    if !object.is_null() {
        // SAFETY: the object is alive and is not used afterwards, `all` points to `count` variants, and the result may
        // be written over nil.
        unsafe { call(METHODS.emit_signal, object, all.as_ptr(), count, result.var_sys_mut().cast(), &raw mut error) };
    }
}

/// `None` if the node was freed.
#[inline]
pub fn global_transform(node: &Gd<Node3D>) -> Option<Transform3D> {
    // SAFETY: nothing runs between the liveness check and the only call on the node.
    let scope = unsafe { NoFreeing::promise() };
    // SAFETY: `Node3D.get_global_transform` takes nothing and returns a `Transform3D`.
    Live::of(&scope, node).map(|it| unsafe { it.call(METHODS.get_global_transform, null(), Transform3D::IDENTITY) })
}

/// Does nothing to a node that was freed. May run the node's script.
#[inline]
pub fn set_global_transform(node: &Gd<Node3D>, transform: &Transform3D) {
    // SAFETY: nothing runs between the liveness check and the only call on the node.
    let scope = unsafe { NoFreeing::promise() };
    if let Some(node) = Live::of(&scope, node) {
        // SAFETY: `Node3D.set_global_transform` takes a `Transform3D` and returns nothing.
        unsafe { node.call(METHODS.set_global_transform, from_ref(transform).cast(), ()) }
    }
}

/// Does nothing to a body that was freed.
#[inline]
pub fn set_velocity(body: &Gd<CharacterBody3D>, velocity: Vector3) {
    // SAFETY: nothing runs between the liveness check and the only call on the body.
    let scope = unsafe { NoFreeing::promise() };
    if let Some(body) = Live::of(&scope, body) {
        // SAFETY: `CharacterBody3D.set_velocity` takes a `Vector3` and returns nothing.
        unsafe { body.call(METHODS.set_velocity, from_ref(&velocity).cast(), ()) }
    }
}

/// A `RayCast3D` of Wits' own, which has no script. It casts in global space while no `Node3D` is its parent.
pub struct RayNode(Gd<RayCast3D>);

impl RayNode {
    pub fn under(parent: &mut Node) -> Self {
        let mut node = RayCast3D::new_alloc();
        node.set_enabled(false);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        parent.add_child_ex(&node).internal(InternalMode::FRONT).done();
        Self(node)
    }

    /// `None` if it was freed.
    pub fn node(&mut self) -> Option<&mut Gd<RayCast3D>> {
        self.0.is_instance_valid().then_some(&mut self.0)
    }

    pub fn is_in(&self, world: &Gd<World3D>) -> bool {
        self.0.is_instance_valid() && self.0.is_inside_tree() && self.0.get_world_3d().as_ref() == Some(world)
    }

    /// Whether the ray from `from` to `from + step` hits anything.
    pub fn cast(&self, from: Vector3, step: Vector3) -> bool {
        // SAFETY: the node has no script and no children to notify when it moves, and casting a ray runs no script.
        let scope = unsafe { NoFreeing::promise() };
        let Some(node) = Live::of(&scope, &self.0) else { return false };
        // SAFETY: the setters take a `Vector3`, the update takes and returns nothing, and the last returns a `bool`.
        unsafe {
            node.call(METHODS.set_position, from_ref(&from).cast(), ());
            node.call(METHODS.set_target_position, from_ref(&step).cast(), ());
            node.call(METHODS.force_raycast_update, null(), ());
            node.call(METHODS.is_colliding, null(), 0_u8) != 0
        }
    }

    /// The position and normal of the last hit. `None` if the node was freed.
    pub fn point_and_normal(&self) -> Option<[Vector3; 2]> {
        // SAFETY: these getters run no script.
        let scope = unsafe { NoFreeing::promise() };
        let (node, getters) = (Live::of(&scope, &self.0)?, [METHODS.get_collision_point, METHODS.get_collision_normal]);
        // SAFETY: both take nothing and return a `Vector3`.
        Some(getters.map(|getter| unsafe { node.call(getter, null(), Vector3::ZERO) }))
    }

    /// The RID of the collider that was last hit. `None` if the node was freed.
    pub fn collider_rid(&self) -> Option<Rid> {
        // SAFETY: nothing runs between the liveness check and the only call on the node.
        let scope = unsafe { NoFreeing::promise() };
        // SAFETY: `RayCast3D.get_collider_rid` takes nothing and returns a `RID`.
        Live::of(&scope, &self.0).map(|node| Rid::new(unsafe { node.call(METHODS.get_collider_rid, null(), 0_u64) }))
    }

    /// The collider that was last hit, if any.
    pub fn collider(&self) -> Option<NodeId> {
        // SAFETY: these getters run no script.
        let scope = unsafe { NoFreeing::promise() };
        let node = Live::of(&scope, &self.0)?;
        // SAFETY: `RayCast3D.get_collider` takes nothing, and returns null or a live `Object`.
        unsafe { Live::<Object>::at(&scope, node.call(METHODS.get_collider, null(), null_mut())) }.map(|it| it.id())
    }
}
