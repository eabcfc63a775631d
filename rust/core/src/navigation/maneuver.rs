//! A way along a path for what cannot turn on the spot: hybrid A* over short arcs, forwards and in reverse.
//!
//! The path's corners give the estimate, so the search follows the route that the pathfinder chose.

use std::f32::consts::TAU;
use std::task::Poll;

use foldhash::HashMap;
use glam::{IVec4, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::navmesh::{Barrier, BodyShape, Mesh, Spot};
use crate::base::open_list::{OpenList, Priority};

/// The length of one arc as a share of the turning radius: at first, and if that finds no way. Then its limits in meters.
const STRIDES: [f32; 2] = [0.35, 0.14];
const STRIDE_LIMITS: [f32; 2] = [0.12, 2.5];
/// How many directions count as different.
const HEADINGS: f32 = 40.0;
const GREED: f32 = 1.5;
/// Each try gives up after this many poses.
const MOST_POSES: usize = 30_000;
/// What a meter costs more: at full lock, right beside a border, and with the body touching a wall.
const STEERING_COST: f32 = 0.1;
const NEAR_WALL_COST: f32 = 1.5;
const TOUCHING_COST: f32 = 25.0;
/// Meters by which its middle may leave the mesh, at the cost of touching. One that stands on a border could not move otherwise.
const OVERSTEP: f32 = 0.08;
/// In turning radii: a change of gear, and a stop from which one who cannot reverse would not get away.
const GEAR_COST: f32 = 1.0;
const DEAD_END_COST: f32 = 12.0;
/// In turning radii: what each corner that is left adds to the estimate.
const CORNER_COST: f32 = 0.7;
const END: usize = 0;
const START: usize = 1;

/// A vehicle, in meters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vehicle {
    pub turn_radius: f32,
    /// What a meter in reverse costs, if it can reverse.
    pub reverse_cost: Option<f32>,
    /// Its width, and how far that goes on before and behind its middle.
    pub shape: BodyShape,
    pub overhang: f32,
    /// How far it likes to keep from the mesh's borders.
    pub elbow_room: f32,
    pub layers: u32,
}

/// One piece of a maneuver, given by its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bend {
    pub point: Vec3,
    pub forward: Vec2,
    /// Radians for each meter forward, from X towards Z.
    pub curvature: f32,
    /// Negative in reverse.
    pub length: f32,
}

impl Bend {
    /// The piece that follows this one.
    pub fn then(&self, curvature: f32, length: f32) -> Self {
        let half = Vec2::from_angle(curvature * length / 2.0);
        let chord = self.forward.rotate(half) * if half.y.abs() < 1e-4 { length } else { 2.0 * half.y / curvature };
        let forward = self.forward.rotate(half).rotate(half).normalize();
        Self { point: self.point + Vec3::new(chord.x, 0.0, chord.y), forward, curvature, length }
    }

    /// The shortest turn and straight that come within `within` of `goal`, as the curvature and the two lengths.
    fn turn_towards(&self, goal: Vec2, within: f32, radius: f32, gear: f32) -> (f32, [f32; 2]) {
        let (ahead, offset) = (self.forward * gear, goal - self.point.xz());
        let (along, aside) = (ahead.dot(offset), ahead.perp_dot(offset));
        let by_side = [1.0f32, -1.0].map(|side| {
            let from_centre = Vec2::new(radius - aside * side, along);
            let straight = (from_centre.length_squared() - radius * radius).max(0.0).sqrt();
            let angle = (from_centre.to_angle() - straight.atan2(radius) + 1e-3).rem_euclid(TAU) - 1e-3;
            let is_possible = from_centre.length() > radius - within;
            (side * gear / radius, [if is_possible { angle.max(0.0) * radius } else { f32::INFINITY }, straight])
        });
        by_side[usize::from(by_side[1].1[0] + by_side[1].1[1] < by_side[0].1[0] + by_side[0].1[1])]
    }
}

#[derive(Clone, Copy, Default)]
struct Pose {
    bend: Bend,
    spot: Option<Spot>,
    parent: u32,
    /// The corner of the path that it is heading for.
    corner: u32,
}

/// What a search must keep out of.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub mesh: &'a Mesh,
    pub barriers: &'a [Barrier],
    /// Circles, as center and radius, that the vehicle's middle must not get deeper into.
    pub obstacles: &'a [(Vec3, f32)],
}

/// Finds one maneuver at a time, in slices. It keeps its buffers.
#[derive(Default)]
pub struct ManeuverSearch {
    vehicle: Vehicle,
    /// Each with an estimate of the cost from it to the end.
    corners: Vec<(Vec3, f32)>,
    within: f32,
    first: Pose,
    attempt: usize,
    open: OpenList<Pose>,
    nodes: HashMap<IVec4, usize>,
    /// The answer, in driving order.
    pub bends: Vec<Bend>,
}

impl ManeuverSearch {
    /// `from` has the vehicle's place, its facing, and in its `length` the sign of its speed. `corners` must not be empty.
    pub fn start(
        &mut self,
        vehicle: Vehicle,
        (from, spot): (Bend, Option<Spot>),
        corners: impl Iterator<Item = Vec3>,
        within: f32,
    ) {
        self.corners.clear();
        self.corners.extend(corners.map(|corner| (corner, 0.0)));
        for index in (1..self.corners.len()).rev() {
            let (next, rest) = self.corners[index];
            let (corner, radius) = (self.corners[index - 1].0, vehicle.turn_radius);
            // The estimate must not rise when a corner is passed, or every pose before it would be tried first.
            let turn = if rest == 0.0 { TAU * radius } else { CORNER_COST * radius };
            self.corners[index - 1].1 = rest + next.distance(corner) + turn;
        }
        (self.vehicle, self.within, self.first) = (vehicle, within, Pose { bend: from, spot, parent: 0, corner: 0 });
        self.restart(0);
    }

    fn restart(&mut self, attempt: usize) {
        self.attempt = attempt;
        self.nodes.clear();
        self.open.clear();
        self.open.grow(START + 1);
        self.open.offer(START, 0.0, self.first, || Priority { total: 0.0, tie_break: 0 });
    }

    fn stride(&self) -> f32 {
        (self.vehicle.turn_radius * STRIDES[self.attempt])
            .clamp(STRIDE_LIMITS[0], STRIDE_LIMITS[1] / (1 + self.attempt) as f32)
    }

    /// Expands at most `most` poses. When it is ready, it says whether there is a way.
    pub fn advance(&mut self, around: Surroundings, most: u32) -> Poll<bool> {
        for _ in 0..most {
            match self.open.pop().filter(|&(node, _)| node != END && self.nodes.len() < MOST_POSES) {
                Some((node, cost)) => self.expand(around, node, cost as f32),
                None if self.open.way(END).is_none() && self.attempt + 1 < STRIDES.len() => {
                    self.restart(self.attempt + 1)
                }
                None => return Poll::Ready(self.trace(around)),
            }
        }
        Poll::Pending
    }

    fn gears(&self) -> impl Iterator<Item = (f32, f32)> + use<> {
        [(1.0, 1.0)].into_iter().chain(self.vehicle.reverse_cost.map(|cost| (-1.0, cost)))
    }

    fn expand(&mut self, around: Surroundings, node: usize, cost: f32) {
        let Some(pose) = self.open.way(node) else { return };
        let (radius, stride) = (self.vehicle.turn_radius, self.stride());
        for (gear, rate) in self.gears() {
            let cost = cost + if pose.bend.length * gear < 0.0 { GEAR_COST * radius } else { 0.0 };
            if pose.corner as usize + 1 == self.corners.len()
                && let Some((end, extra)) = self.finish(around, pose, (gear, rate), |_| {})
            {
                let is_trapped = self.vehicle.reverse_cost.is_none() && !self.can_turn_round(around, end);
                let total = f64::from(cost + extra + if is_trapped { DEAD_END_COST * radius } else { 0.0 });
                // The end keeps its gear. The last turn and straight are worked out again from its parent.
                let way = Pose { bend: Bend { length: gear, ..end.bend }, parent: node as u32, ..end };
                self.open.offer(END, total, way, || Priority { total, tie_break: 0 });
            }
            for lock in [0.0, 0.5, -0.5, 1.0, -1.0] {
                let Some((next, extra)) = self.drive(around, pose, lock / radius, gear * stride) else { continue };
                let next = Pose { parent: node as u32, corner: self.corner_for(around.mesh, &next), ..next };
                let cell = (next.bend.point / Vec3::new(0.7 * stride, 2.0, 0.7 * stride)).round().as_ivec3();
                let heading = (next.bend.forward.to_angle() / TAU * HEADINGS).round() as i32;
                let fresh = self.nodes.len() + START + 1;
                let child = *self.nodes.entry(cell.extend(2 * heading + i32::from(gear < 0.0))).or_insert(fresh);
                let cost = cost + stride * rate + extra;
                self.open.grow(child + 1);
                if self.open.improves(child, cost.into()) {
                    let total = f64::from(cost + self.estimate(&next) * GREED);
                    self.open.offer(child, cost.into(), next, || Priority { total, tie_break: 0 });
                }
            }
        }
    }

    /// One piece, if it may be driven, and what it costs beyond its length.
    fn drive(&self, around: Surroundings, from: Pose, curvature: f32, length: f32) -> Option<(Pose, f32)> {
        let (mut bend, Vehicle { layers, shape, overhang, turn_radius, elbow_room, .. }) =
            (from.bend.then(curvature, length), self.vehicle);
        let (mesh, [start, end]) = (around.mesh, [from.bend.point, bend.point]);
        let enters = |&(centre, radius): &(Vec3, f32)| {
            let distance = centre.xz().distance(end.xz());
            distance < radius.min(centre.xz().distance(start.xz())) && (centre.y - end.y).abs() < 2.0
        };
        if around.obstacles.iter().any(enters) || around.barriers.iter().any(|it| it.stops(start.xz(), end.xz(), end.y))
        {
            return None;
        }
        let (mut rate, mut spot) = (STEERING_COST * curvature.abs() * turn_radius, None);
        if let Some(start) = from.spot {
            let on_mesh = mesh.slide(start, (end - start.point).with_y(0.0), layers);
            let overstep = on_mesh.point.xz().distance(end.xz());
            if overstep > OVERSTEP {
                return None;
            }
            (spot, bend.point.y) = (Some(on_mesh), on_mesh.point.y);
            let [ahead, aside] =
                [bend.forward * overhang, bend.forward.perp() * elbow_room].map(|it| Vec3::new(it.x, 0.0, it.y));
            // From 0 with room on both sides, to 1 at a border.
            let nearness = |offset: Vec3| {
                let walks = [offset, -offset]
                    .map(|it| mesh.walk(on_mesh, end + it, layers))
                    .into_iter()
                    .filter(|walk| walk.wall.is_some());
                walks.map(|walk| 1.0 - walk.end.point.xz().distance(end.xz()) / offset.length()).fold(0.0, f32::max)
            };
            let touches = overstep > 1e-3
                || overhang > 0.0 && nearness(ahead) > 0.0
                || !mesh.has_room(bend.point - ahead, bend.point + ahead, shape, layers);
            rate += if touches { TOUCHING_COST } else { NEAR_WALL_COST * nearness(aside) };
        }
        Some((Pose { bend, spot, ..from }, rate * length.abs()))
    }

    /// Drives `length` meters in pieces. `each` is given them, with what they cost beyond their lengths.
    fn drive_far(
        &self,
        around: Surroundings,
        mut pose: Pose,
        (curvature, length): (f32, f32),
        mut each: impl FnMut(Bend, f32),
    ) -> Option<Pose> {
        let count = (length.abs() / self.stride()).ceil();
        for _ in 0..count as u32 {
            let extra;
            (pose, extra) = self.drive(around, pose, curvature, length / count)?;
            each(pose.bend, extra);
        }
        Some(pose)
    }

    /// Turns towards the goal and goes straight to it. Gives the last pose and the cost.
    fn finish(
        &self,
        around: Surroundings,
        pose: Pose,
        (gear, rate): (f32, f32),
        mut each: impl FnMut(Bend),
    ) -> Option<(Pose, f32)> {
        let goal = self.corners[self.corners.len() - 1].0;
        let (curvature, [turn, straight]) =
            pose.bend.turn_towards(goal.xz(), self.within, self.vehicle.turn_radius, gear);
        let (turn, straight) = match pose.bend.point.xz().distance(goal.xz()) <= self.within {
            true => (0.0, 0.0),
            false => (Some(turn).filter(|turn| turn.is_finite())?, (straight - self.within).max(0.0)),
        };
        let mut cost = (turn + straight) * rate;
        let mut add = |bend, extra| {
            cost += extra;
            each(bend);
        };
        let turned = self.drive_far(around, pose, (curvature, gear * turn), &mut add)?;
        let end = self.drive_far(around, turned, (0.0, gear * straight), &mut add)?;
        (end.spot.is_none() || (end.bend.point.y - goal.y).abs() < 1.5 + self.within).then_some((end, cost))
    }

    fn can_turn_round(&self, around: Surroundings, pose: Pose) -> bool {
        let radius = self.vehicle.turn_radius;
        let mut starts = [0.0, radius, 3.0 * radius]
            .into_iter()
            .map_while(|run| self.drive_far(around, pose, (0.0, run), |_, _| {}));
        starts.any(|start| {
            [radius, -radius]
                .iter()
                .any(|it| self.drive_far(around, start, (it.recip(), TAU * radius), |_, _| {}).is_some())
        })
    }

    /// A pose heads for the next corner once it can see that. Where places differ in cost, it must be near its own too.
    fn corner_for(&self, mesh: &Mesh, pose: &Pose) -> u32 {
        let (mut corner, here) = (pose.corner as usize, pose.bend.point);
        while let Some(&(next, _)) = self.corners.get(corner + 1) {
            let is_near = self.corners[corner].0.xz().distance(here.xz()) < 2.0 * self.vehicle.turn_radius;
            let is_seen =
                |spot| (is_near || mesh.has_even_costs()) && mesh.is_straight(spot, next, self.vehicle.layers);
            if !pose.spot.map_or(is_near, is_seen) {
                break;
            }
            corner += 1;
        }
        corner as u32
    }

    fn estimate(&self, pose: &Pose) -> f32 {
        let ((corner, rest), radius) = (self.corners[pose.corner as usize], self.vehicle.turn_radius);
        let (way, distance) = (corner - pose.bend.point).xz().normalize_and_length();
        let by_gear = self.gears().map(|(gear, rate)| {
            if rest == 0.0 {
                let [turn, straight] = pose.bend.turn_towards(corner.xz(), self.within, radius, gear).1;
                return (turn + straight) * rate;
            }
            // A corner need only be gone round, so a near one asks for less of a turn.
            let angle = (way.dot(pose.bend.forward) * gear).clamp(-1.0, 1.0).acos();
            (distance + (angle - angle.sin()) * radius.min(distance)) * rate
        });
        by_gear.fold(f32::INFINITY, f32::min) + rest
    }

    fn trace(&mut self, around: Surroundings) -> bool {
        let Some(end) = self.open.way(END) else { return false };
        let mut bends = std::mem::take(&mut self.bends);
        let nodes = std::iter::successors(Some(end.parent), |&node| Some(self.open.way(node as usize)?.parent));
        bends.clear();
        bends.extend(
            nodes
                .take_while(|&node| node as usize != START)
                .filter_map(|node| Some(self.open.way(node as usize)?.bend)),
        );
        bends.reverse();
        if let Some(last) = self.open.way(end.parent as usize) {
            self.finish(around, last, (end.bend.length, 1.0), |bend| bends.push(bend));
        }
        self.bends = bends;
        true
    }
}
