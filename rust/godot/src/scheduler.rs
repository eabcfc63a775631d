//! The one `_physics_process` of each world: gather, think, act, signal.

use std::sync::LazyLock;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{Engine, Window, World2D, World3D};
use godot::prelude::*;
use wits_core::ids::SpaceId;
use wits_core::time::Time;

use crate::runtime::{self, Slot, threads, with_world};
use crate::{brain, debug, motion, physics, sense, tactics};

/// The part of the frame's budget that may be used up when each stage ends.
const SENSES_SHARE: f32 = 0.4;
const BRAINS_SHARE: f32 = 0.7;
const PATHS_SHARE: f32 = 1.0;

/// Each space with its `World3D` or `World2D`.
static SPACES: Slot<Vec<(SpaceId, InstanceId)>> = Slot::new();

pub fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IS_EDITOR
}

/// The space of a node in the scene tree. Its scheduler appears by itself. `None` in the editor, where nothing runs.
pub fn space_of(node: &Node) -> Option<SpaceId> {
    space_in(node, node.is_class("Node2D"))
}

/// The 2D space of a node's viewport if `flat`, or else the 3D one.
pub fn space_in(node: &Node, flat: bool) -> Option<SpaceId> {
    if is_editor() {
        return None;
    }
    let viewport = node.get_viewport()?;
    let world = if flat { viewport.find_world_2d()?.instance_id() } else { viewport.find_world_3d()?.instance_id() };
    let known = SPACES.with_borrow(|spaces| spaces.iter().find(|entry| entry.1 == world).map(|entry| entry.0));
    Some(known.unwrap_or_else(|| open_space(world)))
}

pub fn world_of(space: SpaceId) -> Option<Gd<World3D>> {
    resource_of(space)
}

pub fn world_2d_of(space: SpaceId) -> Option<Gd<World2D>> {
    resource_of(space)
}

fn resource_of<T: GodotClass>(space: SpaceId) -> Option<Gd<T>> {
    let world = SPACES.with_borrow(|spaces| spaces.iter().find(|entry| entry.0 == space).map(|entry| entry.1))?;
    Gd::try_from_instance_id(world).ok()
}

/// A scheduler that is added on demand can miss a frame, and then a game's first level would run otherwise than the same
/// level played again.
pub fn open_main_spaces() {
    let Some(root) = root().filter(|_| !is_editor()) else { return };
    let worlds = [root.get_world_3d().map(|it| it.instance_id()), root.get_world_2d().map(|it| it.instance_id())];
    let is_new = |world: &InstanceId| SPACES.with_borrow(|spaces| spaces.iter().all(|entry| entry.1 != *world));
    if !root.is_inside_tree() {
        worlds.into_iter().flatten().filter(is_new).map(register_space).for_each(add_scheduler);
    }
}

pub fn root() -> Option<Gd<Window>> {
    Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?.get_root()
}

fn register_space(world: InstanceId) -> SpaceId {
    let space = with_world(|world| world.spaces.insert(()));
    SPACES.with_borrow_mut(|spaces| spaces.push((space, world)));
    space
}

fn open_space(world: InstanceId) -> SpaceId {
    let space = register_space(world);
    // The root refuses new children while a scene enters it.
    Callable::from_fn("add_wits_scheduler", move |_| add_scheduler(space)).call_deferred(&[]);
    space
}

fn add_scheduler(space: SpaceId) {
    let Some(mut root) = root() else { return };
    let mut scheduler = Gd::from_init_fn(|base| WitsScheduler { space, base });
    // Each node decides for itself whether it is paused.
    scheduler.set_process_mode(ProcessMode::ALWAYS);
    if root.get_world_3d().is_some_and(|main| world_of(space) == Some(main)) {
        physics::add_ray_node(space, scheduler.upcast_mut());
    }
    root.add_child_ex(&scheduler).internal(InternalMode::FRONT).done();
}

#[derive(GodotClass)]
#[class(base = Node, init, internal)]
struct WitsScheduler {
    space: SpaceId,
    base: Base<Node>,
}

#[cfg(feature = "count-allocations")]
#[godot_api]
impl WitsScheduler {
    /// For the fuzzer, which mends the checksum of what it has damaged.
    #[func]
    fn checksum(bytes: PackedByteArray) -> i64 {
        wits_core::base::checksum(bytes.as_slice()) as i64
    }

    /// For tests and benchmarks.
    #[func]
    fn count_allocations() -> i64 {
        crate::allocations::count() as i64
    }
}

#[godot_api]
impl INode for WitsScheduler {
    fn process(&mut self, _delta: f64) {
        threads::run_deferred();
    }

    fn physics_process(&mut self, delta: f64) {
        threads::run_deferred();
        if resource_of::<Resource>(self.space).is_some() {
            run_frame(self.space, Time::from_seconds(delta));
        } else {
            close_space(self.space);
            self.base_mut().queue_free();
        }
    }
}

fn run_frame(space: SpaceId, delta: Time) {
    crate::exits::finish_all();
    physics::start_frame();
    brain::start_new();
    brain::poll_authority();
    motion::gather(space, delta);
    with_world(|world| {
        world.budget.start_frame();
        world.budget.allow_up_to(SENSES_SHARE);
    });
    crate::squad::run(space, delta);
    sense::run(space, delta);
    brain::review_detail(space, delta);
    with_world(|world| world.budget.allow_up_to(BRAINS_SHARE));
    brain::think_due(space, delta);
    with_world(|world| world.budget.allow_up_to(PATHS_SHARE));
    motion::act(space, delta);
    tactics::run(space, delta);
    runtime::emit_signals();
    debug::end_frame(space, delta);
}

fn close_space(space: SpaceId) {
    sense::close_space(space);
    motion::close_space(space);
    physics::close_space(space);
    SPACES.with_borrow_mut(|spaces| spaces.retain(|entry| entry.0 != space));
    with_world(|world| {
        world.brains.close_space(space);
        world.tactics.close_space(space);
        world.detail.close_space(space);
        world.spaces.remove(space);
    });
}
