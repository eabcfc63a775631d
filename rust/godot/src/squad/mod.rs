//! The engine's side of squads.

mod node;

use godot::prelude::*;
pub use node::WitsSquad;
use wits_core::ids::{AgentId, SpaceId};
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

/// For a brain that has entered the scene tree. It joins the nearest squad above it. With none it leaves the squad that
/// it was under, and stays in one that `add_member` put it in.
pub fn arrive(agent: AgentId, body: Option<Gd<Node>>, has_own_group: bool) {
    let Some((brain, present)) = with_world(|world| {
        let present = world.squads.id_of(agent).and_then(|id| world.squads.get(id)).map(|squad| squad.node);
        (!world.squads.is_empty()).then(|| (world.brains.agents[agent].brain, present))
    }) else {
        return;
    };
    let parent = std::iter::successors(body, |node| node.get_parent()).find_map(|it| it.try_cast::<WitsSquad>().ok());
    match (parent, present.and_then(object_of::<WitsSquad>)) {
        (_, Some(squad)) if squad.bind().has_invited(brain) => squad.bind().enlist(agent, has_own_group),
        (Some(squad), _) => squad.bind().enlist(agent, has_own_group),
        (None, Some(squad)) => squad.bind().dismiss(agent),
        (None, None) => {}
    }
}
