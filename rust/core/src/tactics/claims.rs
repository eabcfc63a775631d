//! Reservations of cover points and places. A claim holds a position, so it stays valid when the navmesh is baked
//! again.

use glam::Vec3;
use slotmap::SecondaryMap;

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::decide::program::TaskId;

/// Meters around a claimed point in which nobody else may claim one.
const ELBOW_ROOM: f32 = 1.2;

/// A task's reservation of a position, which keeps other agents from choosing it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Claim {
    pub task: TaskId,
    pub space: SpaceId,
    /// Where it stands, and where it peeks from.
    pub points: [Vec3; 2],
    /// The place that it uses, if any.
    pub node: NodeId,
}

/// Every agent's reservations.
#[derive(Clone, Debug, Default)]
pub struct Claims(SecondaryMap<AgentId, Vec<Claim>>);

impl Claims {
    /// Replaces that task's earlier claim.
    pub(crate) fn take(&mut self, agent: AgentId, claim: Claim) {
        let Some(own) = self.0.entry(agent).map(|entry| entry.or_default()) else { return };
        own.retain(|old| old.task != claim.task);
        own.push(claim);
    }

    pub(crate) fn release(&mut self, agent: AgentId, task: TaskId) {
        if let Some(own) = self.0.get_mut(agent) {
            own.retain(|claim| claim.task != task);
        }
    }

    /// Moves an agent's claims with their level.
    pub fn carry(&mut self, agent: AgentId, carried: &dyn Fn(Vec3) -> Vec3) {
        self.0.get_mut(agent).into_iter().flatten().for_each(|claim| claim.points = claim.points.map(carried));
    }

    pub(super) fn release_all(&mut self, agent: AgentId) {
        self.0.remove(agent);
    }

    pub(super) fn of(&self, agent: AgentId) -> &[Claim] {
        self.0.get(agent).map_or(&[], Vec::as_slice)
    }

    /// Where the agent is going or standing, for its latest claim.
    pub fn point_of(&self, agent: AgentId) -> Option<Vec3> {
        Some(self.of(agent).last()?.points[0])
    }

    /// The agent that has claimed exactly this point. A point near a claim is unavailable too, but has no holder.
    pub fn holder(&self, space: SpaceId, point: Vec3) -> Option<AgentId> {
        const SAME_POINT: f32 = 0.15;
        self.all(space).find(|(_, claim)| claim.points[0].distance(point) < SAME_POINT).map(|(agent, _)| agent)
    }

    pub fn user(&self, space: SpaceId, place: NodeId) -> Option<AgentId> {
        self.all(space).find(|(_, claim)| claim.node == place).map(|(agent, _)| agent)
    }

    pub(crate) fn is_taken(&self, space: SpaceId, asker: AgentId, point: Vec3) -> bool {
        self.all(space).any(|(agent, claim)| agent != asker && crowds(&claim.points, point))
    }

    /// The points claimed by other agents that could block one within `radius` of `centre`. Test against them with
    /// [`crowds`].
    pub(crate) fn near(&self, space: SpaceId, asker: AgentId, centre: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
        let points = self.all(space).filter(move |(agent, _)| *agent != asker).flat_map(|(_, claim)| claim.points);
        points.filter(move |point| point.distance(centre) <= radius + ELBOW_ROOM)
    }

    fn all(&self, space: SpaceId) -> impl Iterator<Item = (AgentId, &Claim)> {
        let claims = self.0.iter().flat_map(|(agent, own)| own.iter().map(move |claim| (agent, claim)));
        claims.filter(move |(_, claim)| claim.space == space)
    }
}

#[inline]
pub(crate) fn crowds(claimed: &[Vec3], point: Vec3) -> bool {
    claimed.iter().any(|claimed| claimed.distance_squared(point) < ELBOW_ROOM * ELBOW_ROOM)
}
