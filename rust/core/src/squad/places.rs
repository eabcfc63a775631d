//! Where a tactic sends each member.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use super::{Order, Threat, Turn, centre, flat};
use crate::base::budget::Work;
use crate::base::ids::AgentId;
use crate::base::physics::Ray;

/// Meters that one advance covers, and the least distance that it keeps from the enemy.
const BOUND: f32 = 7.0;
const STAND_OFF: f32 = 8.0;
/// Meters. Nobody throws a grenade that would land this near to a member.
const BLAST_MARGIN: f32 = 6.0;
const THROW: RangeInclusive<f32> = BLAST_MARGIN..=22.0;
/// For a grenade's clearance rays: the height of both ends above the ground, in meters, and the arc's rise for each
/// meter of distance.
const SHOULDER: f32 = 1.6;
const LOFT: f32 = 0.25;
/// How far a retreat goes, in meters, and the directions that it compares, in radians from straight away from the
/// enemy.
const RETREAT: f32 = 18.0;
const WAYS_BACK: [f32; 5] = [0.0, 0.6, -0.6, 1.2, -1.2];
/// How far out the middle of a sector lies, as a share of the search's radius.
const SECTOR_MIDDLE: f32 = 0.55;

impl Turn<'_> {
    /// The reachable navmesh point nearest to `wish`, or `wish` itself if the agent has no navmesh.
    fn reachable(&self, agent: AgentId, wish: Vec3) -> Vec3 {
        let Some((mesh, here, layers)) = self.context.motion.mesh(agent) else { return wish };
        let nearest = mesh.nearest(wish, layers).filter(|&spot| mesh.connected(here, spot, layers));
        nearest.unwrap_or_else(|| mesh.walk(here, wish, layers).end).point
    }

    pub(super) fn bound(&self, index: usize, threat: Threat) -> Option<Vec3> {
        let agent = self.state.members[index].agent;
        let here = self.position(agent)?;
        let way = threat.origin - here;
        Some(self.reachable(agent, here + way.normalize_or_zero() * (way.length() - STAND_OFF).clamp(0.0, BOUND)))
    }

    pub(super) fn can_throw(&mut self, index: usize, threat: Threat) -> bool {
        let agent = self.state.members[index].agent;
        // It throws at its own target, which need not be the squad's.
        let is_its_target = self.context.senses.target_of(agent).is_some_and(|target| target.node == threat.node);
        let Some(here) = self.position(agent).filter(|_| is_its_target) else { return false };
        let distance = here.distance(threat.origin);
        let is_endangered = |place: Vec3| place.distance(threat.origin) < BLAST_MARGIN;
        if !THROW.contains(&distance)
            || self.state.null_if_freed().filter_map(|it| self.position(it)).any(is_endangered)
        {
            return false;
        }
        let [from, to] = [here, threat.origin].map(|end| end + Vec3::Y * SHOULDER);
        let (top, body) = (from.midpoint(to) + Vec3::Y * distance * LOFT, self.context.brains.agents[agent].body);
        [from, to].into_iter().all(|end| {
            self.context.budget.charge(Work::Ray);
            self.physics.is_clear(&Ray::new(end, top, u32::MAX).ignoring(body, threat.node))
        })
    }

    /// Gives each fit member a place to search: one the center, and the others a sector each. The first sector lies the
    /// way that the enemy went, and each goes to the nearest member that has none yet.
    pub(super) fn deal_sectors(&mut self, around: Vec3, heading: Vec3) {
        let away = centre(self.context.motion, self.context.senses, self.state.fit())
            .map_or(Vec3::ZERO, |middle| around - middle);
        let first = flat(heading).try_normalize().unwrap_or(flat(away).normalize_or(Vec3::NEG_Z));
        // One member searches the center, so there is one sector fewer than there are members.
        let slices = self.state.fit().count().saturating_sub(1);
        let middle = |slice: usize| Quat::from_rotation_y(TAU * slice as f32 / slices as f32) * first * SECTOR_MIDDLE;
        self.state.members.iter_mut().for_each(|member| member.assignment.order = Order::None);
        for offset in [Vec3::ZERO].into_iter().chain((0..slices).map(middle)) {
            let (wish, members) = (around + offset * self.settings.search_radius as f32, &self.state.members);
            let gap = |&index: &usize| self.position(members[index].agent).map_or(0.0, |it| it.distance(wish));
            let idle = (0..members.len())
                .filter(|&index| self.is_fit(index) && members[index].assignment.order == Order::None);
            let Some(index) = idle.min_by(|a, b| gap(a).total_cmp(&gap(b))) else { return };
            self.give(index, Order::Search, Some(self.reachable(members[index].agent, wish)));
        }
    }

    /// The place to retreat to.
    pub(super) fn refuge(&self, threat: Threat) -> Option<Vec3> {
        let (leader, middle) =
            self.state.leader().zip(centre(self.context.motion, self.context.senses, self.state.fit()))?;
        let away = flat(middle - threat.origin).normalize_or(Vec3::Z) * RETREAT;
        let places = WAYS_BACK.map(|angle| self.reachable(leader, middle + Quat::from_rotation_y(angle) * away));
        places.into_iter().max_by(|a, b| a.distance(threat.origin).total_cmp(&b.distance(threat.origin)))
    }
}
