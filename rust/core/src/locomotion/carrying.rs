//! Levels that move: what stands on one, or is remembered there, goes with it.

use glam::Vec3;

use super::Motion;
use super::crossing::Crossing;
use super::kinds;
use super::map::{Map, MapId};
use super::mover::{Activity, Mover};
use super::order::Face;
use super::patrol::Halt;
use crate::base::ids::AgentId;
use crate::navigation::navmesh::{Displacement, Shift};

/// Says what carries a place.
pub type Carrier<'a> = &'a dyn Fn(Vec3) -> Option<Displacement>;

/// Where a place is once it has been carried.
pub fn carried(point: Vec3, carrier: Carrier) -> Vec3 {
    carrier(point).map_or(point, |by| by.point(point))
}

impl Motion {
    /// Moves an agent's goal, path, post and route with what they are on. Its body is at `position` now.
    ///
    /// Returns false, and moves nothing, if the level has leapt and left the body behind.
    pub fn carry(&mut self, agent: AgentId, position: Vec3, carrier: Carrier, delta: f32) -> bool {
        self.movers.get_mut(agent).is_some_and(|mover| mover.carry(position, carrier, delta))
    }

    /// Moves regions of a map, after its members have been [carried](Self::carry).
    pub fn shift_map(&mut self, id: MapId, shift: &Shift) {
        let Some(map) = self.maps.get_mut(id) else { return };
        for &agent in &map.members {
            let mover = &mut self.movers[agent];
            mover.spot = mover.spot.map(|spot| shift.spot(spot)).filter(|spot| spot.point.distance(mover.feet) < 3.0);
        }
        map.jumps.iter_mut().for_each(|(_, finder)| finder.carry(&map.mesh, shift));
        map.gates.carry(|point| shift.at(&map.mesh, point));
        if map.mesh.apply(shift) {
            map.restart_jumps();
            map.invalidate_paths();
        }
        map.is_moving = true;
        map.forget_air();
    }
}

impl Map {
    /// For a level whose colliders have all moved.
    pub fn forget_air(&mut self) {
        self.air.forget();
        self.search.take().into_iter().for_each(|search| self.queue.push_front(search.agent));
    }
}

impl Mover {
    fn carry(&mut self, position: Vec3, carrier: Carrier, delta: f32) -> bool {
        let (known, under) = (self.pose().position, carrier(self.feet));
        if let Some(by) = under {
            let has_gone_along = position.distance(by.point(known)) < position.distance(known);
            if by.is_leap_at(known) && !has_gone_along {
                return false;
            }
            // A flyer stays where it is unless its parent takes it.
            if has_gone_along || !self.is_flying() && !self.paused {
                self.carry_body(by, delta);
            }
        }
        let post = self.post.position;
        carrier(post)
            .into_iter()
            .for_each(|by| (self.post.position, self.post.forward) = (by.point(post), by.direction(self.post.forward)));
        for waypoint in &mut self.route.waypoints {
            let Some(by) = carrier(waypoint.point) else { continue };
            waypoint.point = by.point(waypoint.point);
            if let Halt::Wait { facing, .. } = &mut waypoint.halt {
                *facing = by.direction(*facing);
            }
        }
        match self.face_order.as_mut().map(|order| &mut order.face) {
            Some(Face::Point(point)) => *point = carried(*point, carrier),
            Some(Face::Direction(direction)) => *direction = under.map_or(*direction, |by| by.direction(*direction)),
            None => {}
        }
        if self.is_going() {
            self.journey.carry(self.feet, carrier);
        }
        if let Some(to) = self.crossing.as_mut().map(Crossing::end) {
            *to = carried(*to, carrier);
        }
        true
    }

    fn carry_body(&mut self, by: Displacement, delta: f32) {
        let (before, lift) = (self.feet, Vec3::Y * self.info.lift);
        self.feet = by.point(before + lift) - lift;
        self.forward = by.direction(self.forward).normalize_or(self.forward);
        let Self { pace, wanted, velocity, body, avoidance, activity, .. } = self;
        let driven = if let Activity::Driving(_, drive) = activity { Some(&mut drive.velocity) } else { None };
        for vector in [pace, wanted, velocity, &mut body.knock].into_iter().chain(&mut avoidance.dodge).chain(driven) {
            *vector = by.direction(*vector);
        }
        body.carried = if by.is_leap_at(before) { Vec3::ZERO } else { (self.feet - before) / delta };
        body.is_aboard = true;
        body.ground.carry(by);
        body.gliding.forget();
        kinds::carry(self, by);
    }
}
