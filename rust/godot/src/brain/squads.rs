//! Which squad a brain belongs to.

use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::squad::{self, SquadId};

use crate::convert::id_of;
use crate::runtime::{Slot, with_world};

/// The roster of every `WitsSquad` that has entered the scene tree and is not freed.
static ROSTERS: Slot<Vec<Roster>> = Slot::new();

/// What a brain needs to know of a squad in order to join or leave it.
pub struct Roster {
    pub id: SquadId,
    pub node: NodeId,
    /// The `AIBrain.group` for members that have none: the squad's first node path, which is the same in every run.
    pub group: String,
    /// The brains that `add_member` was given.
    pub invited: Vec<NodeId>,
}

/// Adds a squad's roster, or replaces it.
pub fn publish(roster: Roster) {
    ROSTERS.with_borrow_mut(|rosters| {
        rosters.retain(|other| other.id != roster.id);
        rosters.push(roster);
    });
}

/// Removes all of the squad's members, and then the squad and the keys that they shared through it.
pub fn disband(id: SquadId) {
    let members: Vec<AgentId> =
        with_world(|world| world.systems.squads.get(id).iter().flat_map(|it| it.state.agents()).collect());
    members.into_iter().for_each(|agent| dismiss(id, agent));
    with_roster(id, |roster| with_world(|world| world.brains.drop_group(&roster.group)));
    ROSTERS.with_borrow_mut(|rosters| rosters.retain(|roster| roster.id != id));
    with_world(|world| squad::disband(&mut world.systems.squads, &mut world.brains, id));
}

pub fn enlist(id: SquadId, agent: AgentId, has_own_group: bool) {
    with_roster(id, |roster| {
        with_world(|world| {
            squad::join(&mut world.systems.squads, &mut world.brains, id, agent);
            if !has_own_group {
                world.brains.set_group(agent, &roster.group);
            }
        });
    });
}

pub fn dismiss(id: SquadId, agent: AgentId) {
    with_roster(id, |roster| {
        with_world(|world| {
            squad::leave(&mut world.systems.squads, &mut world.brains, agent);
            if world.brains.agents.get(agent).is_some_and(|it| it.group() == Some(&roster.group)) {
                world.brains.set_group(agent, "");
            }
        });
    });
}

/// Chooses the squad of a brain that has entered the scene tree. It stays in one that `add_member` put it in. Otherwise
/// it joins the nearest squad above it, or leaves its squad if there is none.
pub(super) fn arrive(agent: AgentId, body: Option<Gd<Node>>, has_own_group: bool) {
    if ROSTERS.with_borrow(Vec::is_empty) {
        return;
    }
    let (brain, present) = with_world(|world| (world.brains.agents[agent].brain, world.systems.squads.id_of(agent)));
    let inviting = present.filter(|&id| with_roster(id, |roster| roster.invited.contains(&brain)) == Some(true));
    let squad_at = |node: Gd<Node>| ROSTERS.with_borrow(|all| Some(all.iter().find(|it| it.node == id_of(&node))?.id));
    let above = || std::iter::successors(body, |node| node.get_parent()).find_map(squad_at);
    match (inviting.or_else(above), present) {
        (Some(squad), _) => enlist(squad, agent, has_own_group),
        (None, Some(squad)) => dismiss(squad, agent),
        (None, None) => {}
    }
}

fn with_roster<R>(id: SquadId, work: impl FnOnce(&Roster) -> R) -> Option<R> {
    ROSTERS.with_borrow(|rosters| rosters.iter().find(|roster| roster.id == id).map(work))
}
