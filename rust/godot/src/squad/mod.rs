//! The engine's side of squads.

mod node;

use godot::prelude::*;
use wits_core::ids::SpaceId;
use wits_core::squad;
use wits_core::time::Time;

use crate::convert::object_of;
use crate::physics::Rays;
use crate::report;
use crate::runtime::with_world;

pub fn run(space: SpaceId, delta: Time) {
    let warnings = with_world(|world| {
        squad::run(world, &mut Rays::new(space), space, delta);
        std::mem::take(&mut world.squads.warnings)
    });
    for (node, warning) in warnings {
        object_of::<Node>(node).inspect(|squad| report::warning(report::node_name(squad), warning));
    }
}
