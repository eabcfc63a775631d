//! The hidden node of each world whose `_physics_process` calls `World::step`.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use wits_core::base::ids::SpaceId;
use wits_core::base::time::Time;

use crate::frame::{self, Godot};
use crate::runtime::{self, threads};
use crate::{engine, physics, spaces};

/// Adds the scheduler of `space` to the root, as an internal node.
pub fn add(space: SpaceId) {
    let Some(mut root) = engine::root() else { return };
    let mut scheduler = Gd::from_init_fn(|base| WitsScheduler { space, base });
    // It runs while the game is paused too, since each brain and sensor follows its own process mode.
    scheduler.set_process_mode(ProcessMode::ALWAYS);
    if spaces::world_of(space).is_some_and(|world| root.get_world_3d() == Some(world)) && engine::can_make("RayCast3D")
    {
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
    /// For the fuzzer, which recomputes the checksum of the data that it has corrupted.
    #[func]
    fn checksum(bytes: PackedByteArray) -> i64 {
        wits_core::base::checksum(bytes.as_slice()) as i64
    }

    /// For tests of other 2D scales. No agent may exist.
    #[func]
    fn read_scale() {
        crate::convert::read_scale();
    }

    /// The number of Rust allocations so far, for tests and benchmarks.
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
            runtime::drive(|world| world.step(&mut Godot::default(), self.space, Time::from_seconds(delta)));
        } else {
            frame::close_space(self.space);
            self.base_mut().queue_free();
        }
    }
}
