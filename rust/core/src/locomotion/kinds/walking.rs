//! On foot: along the navmesh, over links and jumps, and turning on the spot.

use std::f32::consts::PI;
use std::task::Poll;

use glam::Vec3;

use super::Locomotion;
use crate::locomotion::abilities::approach_speed;
use crate::locomotion::journey::{Outcome, Plan};
use crate::locomotion::map::Map;
use crate::locomotion::mover::{DEFAULT_TURN_RATE, LEASH, Mover, Outbox, brisk};
use crate::locomotion::order::{Event, Progress};
use crate::locomotion::path::Walker;
use crate::locomotion::planning::Planner;
use crate::locomotion::setup::{Action, Probe};
use crate::locomotion::{flat, flat_distance};

/// However slowly a body turns, it may walk within this many radians of its facing.
const LEAST_SLIP: f32 = 0.35;

pub(crate) struct Walking;

impl Locomotion for Walking {
    #[inline]
    fn travel(&mut self, mover: &mut Mover, map: &mut Map, delta: f32, outbox: &mut Outbox) -> Option<Vec3> {
        let aim = mover.journey.path.aim;
        if mover.review_in <= 0.0 {
            let strayed = std::mem::take(&mut mover.strayed);
            mover.journey.review(mover.walker(map), strayed);
            mover.review_ticket(map);
        }
        if mover.journey.plan == Plan::Wanted {
            mover.plan(map, true, delta, outbox);
        }
        let outcome = mover.journey.follow(mover.walker(map), delta);
        if mover.navigation.reports_path && mover.journey.path.aim != aim && flat_distance(mover.feet, aim) < LEASH {
            outbox.events.push_back((mover.agent, Event::WaypointReached(aim)));
        }
        match outcome {
            Outcome::Walk(_) | Outcome::Link { .. } if mover.is_waiting_its_turn() => {
                return Some(mover.waiting_velocity());
            }
            Outcome::Walk(velocity) => {
                // Near its aim it must turn tightly, or it would circle it.
                let distance = flat_distance(mover.feet, mover.journey.path.aim).max(0.01);
                mover.acceleration = brisk(mover.journey.go.speed).max(2.0 * mover.pace.length_squared() / distance);
                if map.has_rails && mover.avoidance.dodge.is_none() {
                    let has_turned = mover.journey.path.aim != aim;
                    mover.pace = if has_turned { velocity } else { velocity.clamp_length_max(mover.pace.length()) };
                }
                if let Some(acceleration) = mover.abilities.acceleration {
                    return Some(velocity.clamp_length_max(mover.safe_speed(acceleration)));
                } else if mover.journey.path.aim != aim && mover.would_miss_turn(map, velocity) {
                    mover.pace = velocity.clamp_length_max(mover.pace.length());
                }
                return Some(velocity);
            }
            Outcome::Wait => {}
            Outcome::Link { link, from, to } => {
                if mover.may_enter_link(map, [from, to]) {
                    mover.start_crossing(link, [from, to], outbox);
                }
                return Some(Vec3::ZERO);
            }
            Outcome::Arrived => {
                mover.acceleration = brisk(mover.journey.go.speed);
                if mover.journey.go.stop {
                    // What speed is left must not carry it past the goal.
                    let room = flat_distance(mover.feet, mover.journey.go.goal).max(0.001);
                    mover.acceleration = mover.acceleration.max(mover.pace.length_squared() / room);
                }
                mover.end_journey(Progress::Arrived, outbox);
            }
            Outcome::Failed(failure) => mover.end_journey(Progress::Failed(failure), outbox),
        }
        None
    }

    fn search(&mut self, mover: &mut Mover, planner: &mut Planner) -> Poll<()> {
        planner.search_mesh(mover)
    }

    #[inline]
    fn step(
        &mut self,
        mover: &mut Mover,
        map: &Map,
        delta: f32,
        probe: &mut impl Probe,
        outbox: &mut Outbox,
    ) -> Action {
        if let Some(elapsed) = mover.review(delta) {
            mover.check_progress(map, elapsed, probe, outbox);
        }
        mover.accelerate(if mover.turns_slowly() { mover.share_while_turning() } else { 1.0 }, delta);
        let turned = mover.turn(delta, outbox);
        mover.move_body(map, turned, delta, probe)
    }
}

impl Mover {
    /// Such a body walks only the way that it faces, unless it is told to face elsewhere.
    #[inline]
    pub(in crate::locomotion) fn turns_slowly(&self) -> bool {
        self.turn_rate < DEFAULT_TURN_RATE && self.turn_rate > 0.0 && self.face_order.is_none()
    }

    /// The share of its wanted speed at which it may go, until it has turned further.
    pub(in crate::locomotion) fn share_while_turning(&self) -> f32 {
        let Some(way) = flat(self.wanted).try_normalize() else { return 1.0 };
        let slip = (PI * (self.turn_rate / DEFAULT_TURN_RATE).powi(2)).max(LEAST_SLIP);
        (2.0 - 2.0 * way.angle_between(self.forward) / slip).clamp(0.0, 1.0)
    }

    /// The fastest at which a heavy body can still turn to its aim, take the corner there, and stop at the end.
    fn safe_speed(&self, acceleration: f32) -> f32 {
        let (path, go) = (&self.journey.path, self.journey.go);
        let (way, distance) = flat(path.aim - self.feet).normalize_and_length();
        let cosine = match path.after_next() {
            Some(_) if path.is_at_link() => -1.0,
            Some(after) => way.dot(flat(after - path.aim).normalize_or(way)),
            None => 1.0,
        };
        let sine = self.pace.normalize_or(way).cross(way).length().max(1e-3);
        let room = if go.stop { (path.remaining(self.feet) - go.within).max(0.0) + 0.02 } else { f32::INFINITY };
        approach_speed(distance, cosine, acceleration).min((acceleration * (1.8 * room).min(distance / sine)).sqrt())
    }

    /// Whether its momentum would carry it past a narrow opening while it changes its pace to `wanted`.
    fn would_miss_turn(&self, map: &Map, wanted: Vec3) -> bool {
        /// A turn that takes fewer seconds than this drifts too little to be worth a look.
        const SLIGHT: f32 = 0.05;
        let (seconds, layers) = (self.pace.distance(wanted) / self.acceleration, self.navigation.layers);
        self.spot.filter(|_| seconds > SLIGHT && self.pace != Vec3::ZERO).is_some_and(|spot| {
            let drifted = map.mesh.walk(spot, self.feet + self.pace.midpoint(wanted) * seconds, layers).end;
            let aim = self.journey.path.aim;
            let walker = self.walker(map);
            Walker { spot: Some(drifted), ..walker }.sees(aim) == Some(false) && walker.sees(aim) == Some(true)
        })
    }
}
