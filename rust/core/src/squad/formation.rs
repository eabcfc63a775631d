//! Formation movement. Slots are measured along the leader's trail, so a formation follows it round corners and does
//! not cut through walls.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Order, Turn, flat};
use crate::base::geometry::gap;
use crate::base::ids::AgentId;
use crate::navigation::navmesh::{Mesh, Spot};

/// Meters between the points of the trail. A doorway on the navmesh is deeper than this, so none is missed.
const STRIDE: f32 = 0.6;
/// Meters. A leader that is this far from its trail was teleported.
const LEAP: f32 = 8.0;
/// How many trail steps ahead of the leader are checked for a narrow passage.
const FORESIGHT: usize = 6;
/// A passage is narrow, and the squad forms a column, where the navmesh is less than this many spacings wide.
const NARROW: f32 = 1.5;
/// A wedge's rows are this many spacings apart, sideways and backwards.
const WEDGE_STEP: f32 = 0.75;
/// Meters a second below which the leader stands, and meters within which it has arrived.
const STANDING: f32 = 0.3;
const ARRIVED_WITHIN: f32 = 1.0;
/// Seconds by which formation slots are placed ahead of the leader, because they are updated only in the squad's turns.
const LEAD: f32 = 0.5;

/// The shape in which followers march round their leader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formation {
    Line,
    Wedge,
    Column,
    Circle,
    Box,
}

impl Formation {
    pub const ALL: [Self; 5] = [Self::Line, Self::Wedge, Self::Column, Self::Circle, Self::Box];

    /// For the follower of this rank, from 0: how many spacings it is to the right of the leader, and behind it.
    fn offset(self, rank: usize, followers: usize) -> Vec2 {
        let (row, side) = ((rank / 2 + 1) as f32, if rank.is_multiple_of(2) { 1.0 } else { -1.0 });
        match self {
            Self::Line => Vec2::new(row * side, 0.0),
            Self::Wedge => Vec2::new(row * side, row) * WEDGE_STEP,
            Self::Column => Vec2::new(0.0, rank as f32 + 1.0),
            Self::Box => {
                // The leader is the first of the front row, and each row fills from its middle outwards.
                let (width, place) = (followers.isqrt() + 1, rank + 1);
                let aside = (place % width).div_ceil(2) as f32 * if place % width % 2 == 1 { 1.0 } else { -1.0 };
                Vec2::new(aside, (place / width) as f32)
            }
            Self::Circle => {
                // The gap between two is straight ahead, for the leader to walk through.
                let (sin, cos) = (TAU * (rank as f32 + 0.5) / followers as f32).sin_cos();
                Vec2::new(sin, -cos) * (followers as f32 / TAU).max(1.0)
            }
        }
    }
}

/// The state of a march: the destination, and the leader's trail.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct March {
    pub destination: Option<Destination>,
    /// Where the leader has been, the newest first.
    pub trail: VecDeque<Footprint>,
    pub leader: Option<AgentId>,
}

/// Where the game has sent the squad, and how fast.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Destination {
    pub place: Vec3,
    pub speed: f32,
    pub reached: bool,
}

/// A point of the leader's trail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Footprint {
    pub place: Vec3,
    pub heading: Vec3,
    pub narrow: bool,
}

impl March {
    pub fn set_destination(&mut self, destination: Option<(Vec3, f32)>) {
        self.destination = destination.map(|(place, speed)| Destination { place, speed, reached: false });
    }

    pub fn has_destination(&self) -> bool {
        self.destination.is_some()
    }

    pub fn break_up(&mut self) {
        self.leader = None;
    }

    /// Brings the trail up to `here`, and keeps `length` meters of it.
    fn extend(&mut self, ground: &Ground, leader: AgentId, here: Vec3, forward: Vec3, length: f32) {
        let has_leapt = self.trail.front().is_none_or(|last| !(0.0..=LEAP).contains(&last.place.distance(here)));
        if self.leader.replace(leader) != Some(leader) || has_leapt {
            self.trail.clear();
            self.trail.push_front(Footprint { place: here, heading: forward, narrow: false });
        }
        while let Some(last) = self.trail.front().filter(|last| flat(here - last.place).length() >= STRIDE) {
            let way = here - last.place;
            let (place, heading) = (last.place + way * (STRIDE / flat(way).length()), flat(way).normalize());
            self.trail.push_front(Footprint { place, heading, narrow: ground.is_narrow(place, heading) });
        }
        self.trail.truncate((length / STRIDE) as usize + 2);
    }

    /// The slot that is `offset.x` meters to the right of the trail and `offset.y` back along it from `here`, and the
    /// trail's heading there.
    fn place(&self, ground: &Ground, here: Vec3, offset: Vec2) -> (Vec3, Vec3) {
        let along = offset.y - flat(here - self.trail[0].place).length();
        let strides = ((along / STRIDE).max(0.0) as usize).min(self.trail.len() - 1);
        let Footprint { place, heading, .. } = self.trail[strides];
        let step = heading.cross(Vec3::Y) * offset.x - heading * (along - strides as f32 * STRIDE);
        (ground.walk(place, step), heading)
    }
}

/// The leader's navmesh, if it has one, for keeping slots out of walls and finding narrow passages.
struct Ground<'a> {
    mesh: Option<(&'a Mesh, Spot, u32)>,
    spacing: f32,
}

impl Ground<'_> {
    /// Where a step ends, if it stops at the first wall.
    fn walk(&self, from: Vec3, step: Vec3) -> Vec3 {
        let start = self.mesh.and_then(|(mesh, _, layers)| Some((mesh, mesh.locate(from, LEAP, layers)?, layers)));
        start.map_or(from + step, |(mesh, spot, layers)| mesh.walk(spot, from + step, layers).end.point)
    }

    fn is_narrow(&self, place: Vec3, heading: Vec3) -> bool {
        let reach = heading.cross(Vec3::Y) * self.spacing * NARROW;
        // Each side is searched well past the limit, since a walk along a wall has all its room on one side.
        self.walk(place, reach * 2.0).distance(self.walk(place, reach * -2.0)) < self.spacing * NARROW
    }

    /// Whether the next strides along `path` come to a narrow place.
    fn narrows_along(&self, mut place: Vec3, path: impl Iterator<Item = Vec3>) -> bool {
        let mut strides = 0;
        for corner in path {
            while let Some(way) = Some(corner - place).filter(|&way| flat(way).length() >= STRIDE) {
                place += way * (STRIDE / flat(way).length());
                strides += 1;
                if strides > FORESIGHT {
                    return false;
                } else if self.is_narrow(place, flat(way).normalize()) {
                    return true;
                }
            }
        }
        false
    }
}

impl Turn<'_> {
    pub(super) fn march(&mut self) {
        let Some(leader) = self.state.leader() else { return };
        let (pose, spacing) = (self.context.motion.pose(leader), self.settings.spacing as f32);
        let followers = self.state.fit().count() - 1;
        let mut formation = self.settings.formation;
        if let Some(pose) = pose {
            let ground = Ground { mesh: self.context.motion.mesh(leader), spacing };
            let march = &mut self.state.march;
            march.extend(&ground, leader, pose.position, pose.forward, spacing * followers as f32);
            // The trail is as long as a column, so the formation opens when the last member is through.
            if march.trail.iter().any(|footprint| footprint.narrow)
                || followers > 0 && ground.narrows_along(pose.position, self.context.motion.path_points(leader))
            {
                formation = Formation::Column;
            }
        }
        let mut ranks = 0..;
        for index in 0..self.state.members.len() {
            if self.state.members[index].agent == leader {
                self.lead(index);
            } else if let Some(pose) = pose.filter(|_| self.is_fit(index)) {
                let offset = formation.offset(ranks.next().unwrap_or_default(), followers) * spacing;
                let pace = Some(flat(pose.velocity).length()).filter(|&pace| pace > STANDING).unwrap_or_default();
                let ground = Ground { mesh: self.context.motion.mesh(leader), spacing };
                let (place, heading) = self.state.march.place(&ground, pose.position, offset - Vec2::Y * pace * LEAD);
                let outwards = flat(place - pose.position).try_normalize().filter(|_| formation == Formation::Circle);
                self.keep(index, Order::Move, Some(place));
                let assignment = &mut self.state.members[index].assignment;
                (assignment.pace, assignment.facing) = (pace, Some(outwards.unwrap_or(heading)));
            } else if self.is_fit(index) {
                self.keep(index, Order::None, None);
            }
        }
    }

    fn lead(&mut self, index: usize) {
        let Some(destination) = self.state.march.destination else { return self.keep(index, Order::None, None) };
        let agent = self.state.members[index].agent;
        self.keep(index, Order::Move, Some(destination.place));
        let assignment = &mut self.state.members[index].assignment;
        (assignment.pace, assignment.facing) = (destination.speed, None);
        let is_there = |here| gap(here, destination.place) <= ARRIVED_WITHIN;
        if !destination.reached && self.position(agent).is_some_and(is_there) {
            self.state.march.destination = Some(Destination { reached: true, ..destination });
            self.emit("arrived", []);
        }
    }
}
