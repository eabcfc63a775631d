//! Joining a group, whose shared keys last as long as the scene that its members were in.

use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::world::World;

use crate::convert::id_of;
use crate::direct;

/// Makes `agent` a member of the group called `name`, or of none if that is empty.
pub fn join(world: &mut World, agent: AgentId, name: &str) {
    drop_abandoned(world);
    world.brains.set_group(agent, name);
}

pub fn drop_abandoned(world: &mut World) {
    world.brains.drop_abandoned_groups(direct::is_alive);
}

/// The child of the root window that holds `body`, as the current scene is. A body that is such a child itself, and so is
/// in no scene, gets the window.
pub fn scene_of(body: &Gd<Node>) -> NodeId {
    let (mut inner, mut outer) = (NodeId::NONE, NodeId::NONE);
    for node in std::iter::successors(body.get_parent(), |node| node.get_parent()) {
        (inner, outer) = (outer, id_of(&node));
    }
    if inner.is_some() { inner } else { outer }
}
