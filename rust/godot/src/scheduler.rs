//! The one `_physics_process` of each world: gather, think, act, signal.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use wits_core::ids::SpaceId;
use wits_core::time::Time;

use crate::runtime::{threads, with_world};
use crate::{brain, debug, engine, events, motion, physics, sense, spaces, squad, tactics};

/// The part of the frame's budget that may be used up when each stage ends.
const SENSES_SHARE: f32 = 0.4;
const BRAINS_SHARE: f32 = 0.7;
const PATHS_SHARE: f32 = 1.0;

/// Adds the scheduler of `space` to the root, as an internal node.
pub fn add(space: SpaceId) {
    let Some(mut root) = engine::root() else { return };
    let mut scheduler = Gd::from_init_fn(|base| WitsScheduler { space, base });
    // Each node decides for itself whether it is paused.
    scheduler.set_process_mode(ProcessMode::ALWAYS);
    if root.get_world_3d().is_some_and(|main| spaces::world_of(space) == Some(main)) {
        physics::add_ray_node(space, scheduler.upcast_mut());
    }
    root.add_child_ex(&scheduler).internal(InternalMode::FRONT).done();
}

/// The hidden node that runs one space's frames.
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
        if spaces::exists(self.space) {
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
    squad::run(space, delta);
    sense::run(space, delta);
    brain::review_detail(space, delta);
    with_world(|world| world.budget.allow_up_to(BRAINS_SHARE));
    brain::think_due(space, delta);
    with_world(|world| world.budget.allow_up_to(PATHS_SHARE));
    motion::act(space, delta);
    tactics::run(space, delta);
    events::emit_signals();
    debug::end_frame(space, delta);
}

fn close_space(space: SpaceId) {
    sense::close_space(space);
    motion::close_space(space);
    physics::close_space(space);
    with_world(|world| {
        world.brains.close_space(space);
        world.tactics.close_space(space);
        world.detail.close_space(space);
    });
    spaces::close(space);
}
