//! On wheels, hooves or a keel: along the navmesh in arcs, never sideways, and never tighter than a turning radius.

use std::task::{Poll, ready};

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Locomotion;
use crate::base::budget::Work;
use crate::locomotion::flat_distance;
use crate::locomotion::journey::Plan;
use crate::locomotion::map::Map;
use crate::locomotion::mover::{Mover, Outbox};
use crate::locomotion::order::{Failure, Progress};
use crate::locomotion::planning::Planner;
use crate::locomotion::setup::{Action, Mode, Probe};
use crate::navigation::maneuver::{Bend, Surroundings, Vehicle};
use crate::navigation::navmesh::{Barrier, Displacement, Mesh};

/// In meters a second squared: along its way unless it is given another, and sideways in a bend.
const ACCELERATION: f32 = 5.0;
const CORNERING: f32 = 5.0;
/// How hard it brakes for somebody in its way.
const EMERGENCY: f32 = 20.0;
/// A swerve of less than this share of its lock is none.
const SLIGHT: f32 = 0.03;
/// The least turning radius in meters, and how much wider than its own it plans, so that it has lock left to correct with.
const LEAST_RADIUS: f32 = 0.2;
const PLANNED_RADII: [f32; 2] = [1.08, 1.2];
/// Meters that it likes to keep from borders. Each second figure is for a body that the game or the physics engine moves.
const ELBOW_ROOMS: [f32; 2] = [0.35, 1.6];
/// The upward part of the up of a vehicle that has overturned.
const OVERTURNED: f32 = 0.5;
/// A meter in reverse costs at least this many.
const LEAST_REVERSE_COST: f32 = 2.0;
/// Meters from its line at which it plans again, and this share of its radius more.
const OFF_LINE: [f32; 2] = [0.4, 0.15];
/// Meters from a link's start at which it has reached it.
const LINK_REACH: f32 = 0.6;
/// It ends this share of the way into the circle in which it has arrived.
const WELL_WITHIN: f32 = 0.6;
/// Meters a second at which it creeps up to a stop.
const CRAWL: f32 = 0.3;
/// Seconds without progress before it tries another line. It gives up after so many tries at one place, and in all.
const PATIENCE: f32 = 1.0;
const MOST_TRIES: [u8; 2] = [16, 80];
/// A place is left behind after this many meters.
const PAST_OBSTACLE: f32 = 8.0;
/// After running into colliders this often, it closes the way for the pathfinder too.
const OBSTACLES_FOR_A_BARRIER: usize = 4;
/// Meters a second under which another counts as standing in its way.
const STANDING: f32 = 0.3;
/// It backs off in this many pieces.
const BACKING_PIECES: usize = 6;
/// Radii from a goal within which others may hold it off.
const TAKEN_GOAL_RADII: f32 = 5.0;
const POSES_IN_A_SLICE: u32 = 24;
const SLICE_USEC: u32 = 50;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Driving {
    /// What is left of the maneuver, the last piece first.
    bends: Vec<Bend>,
    /// The meters of all but the present piece.
    rest: f32,
    /// The journey that they are for.
    serial: u32,
    /// What the maneuver calls for now. `None` when it only has a velocity to go by.
    curvature: Option<f32>,
    is_reversing: bool,
    /// Circles to keep out of: first what it has run into on this journey, and then those who stood near at its last search.
    obstacles: Vec<(Vec3, f32)>,
    collisions: usize,
    /// How often it has been held up at `held_at`, and on this journey.
    tries: [u8; 2],
    held_at: Vec3,
    /// The search has found the path, and is now at the maneuver.
    is_maneuvering: bool,
    /// The maneuver ends where the path does, or at its first link.
    is_whole: bool,
}

impl Mover {
    fn turn_radius(&self) -> f32 {
        self.abilities.turn_radius.max(LEAST_RADIUS)
    }

    fn braking(&self) -> f32 {
        self.abilities.acceleration.unwrap_or(ACCELERATION)
    }

    /// Along its facing, so it is negative in reverse.
    fn speed(&self) -> f32 {
        self.velocity.dot(self.forward)
    }

    /// Meters over which it steers back to its line.
    fn steering_distance(&self) -> f32 {
        let lag = if self.mode == Mode::Manual || self.info.is_rigid { 0.6 } else { 0.2 };
        (self.turn_radius() * lag).max(self.speed().abs() * lag).max(0.25)
    }
}

impl Locomotion for Driving {
    fn travel(&mut self, mover: &mut Mover, map: &mut Map, delta: f32, outbox: &mut Outbox) -> Option<Vec3> {
        if std::mem::replace(&mut self.serial, mover.journey.serial) != mover.journey.serial {
            self.bends.clear();
            (self.collisions, self.tries) = (0, [0; 2]);
        }
        if mover.review_in <= 0.0 && !mover.journey.path.is_empty() {
            let walker = mover.walker(map);
            mover.journey.path.pass_corners(walker);
            mover.review_ticket(map);
        }
        mover.journey.pass_time(delta);
        if mover.journey.version != map.version {
            mover.journey.want_path();
        }
        if mover.journey.plan == Plan::Wanted {
            mover.plan(map, false, delta, outbox);
        }
        let (journey, feet) = (&mut mover.journey, mover.feet);
        if journey.path.is_empty() {
            return None;
        }
        let link = journey.path.first_link();
        if link.is_none()
            && journey
                .has_arrived(feet, journey.path.distance_to_end(feet, mover.spot, &map.mesh, mover.navigation.layers))
        {
            mover.end_journey(Progress::Arrived, outbox);
            return None;
        } else if let Some((link, ends)) =
            link.filter(|(_, ends)| flat_distance(ends[0], feet) < LINK_REACH && (ends[0].y - feet.y).abs() < 1.0)
        {
            journey.path.skip_to_link();
            self.bends.clear();
            if mover.may_enter_link(map, ends) {
                mover.start_crossing(link, ends, outbox);
                mover.journey.want_path();
            }
            return None;
        }
        let velocity = self.track(mover);
        if mover.is_waiting_its_turn() && !self.is_reversing {
            return Some(Vec3::ZERO);
        } else if velocity.is_none() && mover.journey.plan == Plan::Current && mover.speed().abs() < CRAWL {
            let is_at_end =
                flat_distance(mover.feet, mover.journey.path.end) < 2.0 * LINK_REACH + mover.journey.go.within;
            let falls_short = if self.is_whole {
                link.is_none() && is_at_end && !mover.journey.leads_to_goal()
            } else {
                self.obstacles.is_empty()
            };
            if falls_short && mover.journey.planned_for == mover.journey.go.goal {
                mover.end_journey(Progress::Failed(Failure::Unreachable), outbox);
            }
            mover.journey.want_path();
        }
        velocity
    }

    fn search(&mut self, mover: &mut Mover, planner: &mut Planner) -> Poll<()> {
        self.is_maneuvering &= planner.slices > 0;
        if !self.is_maneuvering {
            let monitor = mover.journey.monitor;
            ready!(planner.search_mesh(mover));
            if mover.journey.path.is_empty() || !mover.is_going() || mover.crossing.is_some() {
                return Poll::Ready(());
            }
            (self.is_maneuvering, mover.journey.plan, mover.journey.monitor) = (true, Plan::Asked, monitor);
            self.start_maneuver(mover, planner.map);
        }
        planner.budget.charge(Work::Other(SLICE_USEC));
        let Map { mesh, maneuver, .. } = &mut *planner.map;
        let around = Surroundings { mesh, barriers: &mover.journey.barriers, obstacles: &self.obstacles };
        self.is_whole = ready!(maneuver.advance(around, POSES_IN_A_SLICE));
        let before = self.remaining(mover.feet);
        self.bends.clear();
        self.bends.extend(maneuver.bends.iter().rev().filter(|_| self.is_whole));
        if !self.is_whole && !self.obstacles.is_empty() {
            self.back_off(mover, mesh, planner.outbox);
        }
        self.rest = self.bends.iter().rev().skip(1).map(|bend| bend.length.abs()).sum();
        mover.journey.monitor.change_route(before, self.remaining(mover.feet));
        if !mover.is_going() {
            return Poll::Ready(());
        }
        mover.journey.plan = Plan::Current;
        mover.journey.update(mover.journey.go);
        Poll::Ready(())
    }

    fn step(
        &mut self,
        mover: &mut Mover,
        map: &Map,
        delta: f32,
        probe: &mut impl Probe,
        outbox: &mut Outbox,
    ) -> Action {
        if let Some(elapsed) = mover.review(delta) {
            self.judge(mover, map, elapsed, outbox);
        }
        if mover.info.has_wheels && mover.mode != Mode::Manual && probe.momentum().up.y < OVERTURNED {
            return mover.walk_rigid(map, Vec3::ZERO, delta, probe);
        }
        let (planned, lock) = (self.curvature.take(), mover.turn_radius().recip());
        let gear = if planned.is_some() && self.is_reversing { -1.0 } else { 1.0 };
        let (ahead, wanted) = (mover.forward.xz() * gear, mover.avoidance.dodge.unwrap_or(mover.wanted).xz());
        let swerve =
            wanted.try_normalize().map_or(0.0, |way| 2.0 * gear * ahead.angle_to(way) / mover.steering_distance());
        // While it swerves, its line may only make that sharper.
        let along_line = planned.filter(|&planned| swerve.abs() < SLIGHT * lock || planned * swerve > 0.0);
        let curvature = (along_line.unwrap_or(0.0) + swerve).clamp(-lock, lock);
        let mut speed = match planned {
            Some(_) => wanted.dot(ahead).clamp(0.0, mover.wanted.length()),
            None => wanted.length().min(mover.wanted.length()).min(room_ahead(mover, map, curvature)),
        };
        let safe = if mover.avoidance.dodge.is_some() { speed_behind_others(mover, map, ahead) } else { f32::INFINITY };
        speed = gear * speed.min((CORNERING / curvature.abs()).sqrt()).min(safe);
        let change = if safe < mover.pace.length() { mover.braking().max(EMERGENCY) } else { mover.braking() } * delta;
        let now = mover.pace.length().copysign(mover.pace.dot(mover.forward));
        let speed = now + (speed - now).clamp(-change, change);
        mover.face_order.iter_mut().for_each(|order| order.reached = true);
        if mover.mode == Mode::Manual || mover.info.has_wheels {
            // The game steers towards the velocity that it is given.
            let bend = (curvature * mover.turn_radius() / 2.0) * speed.signum() * f32::from(mover.mode == Mode::Manual);
            mover.pace = level(mover.forward.xz().rotate(Vec2::from_angle(bend))) * speed;
            return if mover.mode == Mode::Manual { Action::Leave } else { Action::Steer { speed, curvature } };
        }
        let rolled = if mover.body.blocked || mover.body.airborne {
            mover.speed().clamp(speed.min(0.0), speed.max(0.0))
        } else {
            speed
        };
        let forward = level(mover.forward.xz().rotate(Vec2::from_angle(curvature * rolled * delta)).normalize());
        let turned = curvature * rolled != 0.0;
        mover.forward = if turned { forward } else { mover.forward };
        mover.pace = mover.forward * speed;
        mover.move_body(map, turned, delta, probe)
    }

    fn route(&self, mover: &Mover) -> Vec<Vec3> {
        let after_link = mover.journey.path.points_after_link();
        self.bends.iter().rev().filter(|_| mover.is_going()).map(|bend| bend.point).chain(after_link).collect()
    }

    fn carry(&mut self, by: Displacement) {
        for bend in &mut self.bends {
            (bend.point, bend.forward) = (by.point(bend.point), by.direction(level(bend.forward)).xz());
        }
        self.obstacles.iter_mut().for_each(|obstacle| obstacle.0 = by.point(obstacle.0));
    }
}

impl Driving {
    fn remaining(&self, feet: Vec3) -> Option<f32> {
        self.bends.last().map(|next| flat_distance(feet, next.point) + self.rest)
    }

    fn start_maneuver(&mut self, mover: &Mover, map: &mut Map) {
        self.obstacles.truncate(self.collisions);
        if let Some(place) = mover.avoidance.place.filter(|_| self.tries[0] > 0) {
            map.crowd.others_near(place, mover.feet, PAST_OBSTACLE + 2.0 * mover.crowd_radius(), |_, other| {
                let reach = other.radius + mover.crowd_radius();
                let is_in_the_way =
                    other.velocity.length() < STANDING && other.position.distance(mover.journey.go.goal) > reach;
                self.obstacles.extend(is_in_the_way.then_some((other.position, reach)));
            });
        }
        let (abilities, go, path) = (&mover.abilities, mover.journey.go, &mover.journey.path);
        let is_loose = mover.mode == Mode::Manual || mover.info.is_rigid;
        let vehicle = Vehicle {
            turn_radius: mover.turn_radius() * PLANNED_RADII[usize::from(is_loose)],
            reverse_cost: (abilities.reverse_speed > 0.0)
                .then(|| (go.speed / abilities.reverse_speed).max(LEAST_REVERSE_COST)),
            shape: mover.info.shape,
            overhang: mover.info.overhang,
            elbow_room: ELBOW_ROOMS[usize::from(is_loose)],
            layers: mover.navigation.layers,
        };
        let spot = mover.spot.filter(|&spot| map.mesh.holds(spot) && !map.mesh.is_unread(go.goal));
        let rolling = if mover.speed().abs() > CRAWL { mover.speed() } else { 0.0 };
        let from = Bend {
            point: spot.map_or(mover.feet, |spot| spot.point),
            forward: mover.forward.xz(),
            curvature: 0.0,
            length: rolling,
        };
        let within =
            if path.first_link().is_some() { LINK_REACH } else { go.within - flat_distance(path.end, go.goal) };
        let within = if mover.journey.leads_to_goal() || within > 0.0 { within } else { LINK_REACH };
        map.maneuver.start(vehicle, (from, spot), path.points_to_link(), (within * WELL_WITHIN).max(0.03));
    }

    /// Follows the maneuver: sets the curvature, and gives the velocity. `None` at its end.
    fn track(&mut self, mover: &mut Mover) -> Option<Vec3> {
        let feet = mover.feet.xz();
        let left_of = |bend: &Bend| (bend.point.xz() - feet).dot(bend.forward) * bend.length.signum();
        while self.bends.pop_if(|bend| left_of(bend) < 0.01).is_some() {
            self.rest -= self.bends.last().map_or(0.0, |next| next.length.abs());
        }
        let bend = *self.bends.last()?;
        let (gear, left) = (bend.length.signum(), left_of(&bend).min(bend.length.abs()));
        let on_line = bend.then(bend.curvature, -gear * left);
        let (aside, askew) =
            (on_line.forward.perp_dot(feet - on_line.point.xz()), on_line.forward.angle_to(mover.forward.xz()));
        if aside.abs() > OFF_LINE[0] + OFF_LINE[1] * mover.turn_radius() || askew.abs() > 1.0 {
            mover.journey.want_path();
        }
        let (distance, braking, go) = (mover.steering_distance(), mover.braking(), mover.journey.go);
        // A body that answers late is given the bend that is coming.
        let lead = if mover.info.is_rigid || mover.mode == Mode::Manual { 0.2 * mover.speed().abs() } else { 0.0 };
        let (mut curvature, mut speed, mut ahead) = (bend.curvature, go.speed, left);
        let top = if gear < 0.0 { mover.abilities.reverse_speed.min(go.speed) } else { go.speed };
        let mut later = self.bends.iter().rev().skip(1);
        while braking * ahead < top * top {
            let next = later.next();
            let Some(next) = next.filter(|next| next.length * gear > 0.0) else {
                let rolls_on = next.is_none() && !go.stop && mover.journey.leads_to_goal();
                speed = if rolls_on { speed } else { speed.min((1.6 * braking * ahead).sqrt().max(CRAWL)) };
                break;
            };
            curvature = if ahead < lead { next.curvature } else { curvature };
            speed = speed.min((CORNERING / next.curvature.abs() + 1.6 * braking * ahead).sqrt());
            ahead += next.length.abs();
        }
        self.curvature = Some(curvature - aside / (distance * distance) - 2.0 * gear * askew / distance);
        self.is_reversing = gear < 0.0;
        Some(mover.forward * gear * speed.min(top))
    }

    /// Counts a try. False, and the journey has ended, if there have been too many.
    fn try_again(&mut self, mover: &mut Mover, outbox: &mut Outbox) -> bool {
        if self.tries[0] == 0 {
            self.held_at = mover.feet;
        }
        self.tries = self.tries.map(|tries| tries + 1);
        let may = self.tries[0] <= MOST_TRIES[0] && self.tries[1] <= MOST_TRIES[1];
        if !may {
            mover.end_journey(Progress::Failed(Failure::Stuck), outbox);
        }
        may
    }

    /// There is no way past what is near. It makes room, in case that is somebody who wants to come through.
    fn back_off(&mut self, mover: &mut Mover, mesh: &Mesh, outbox: &mut Outbox) {
        self.collisions /= 2;
        if !self.try_again(mover, outbox) {
            return;
        }
        let radius = mover.turn_radius() * PLANNED_RADII[0];
        let (lock, gear) = (
            [1.0, -1.0, 0.0][usize::from(self.tries[1]) % 3],
            if mover.abilities.reverse_speed > 0.0 { -1.0 } else { 0.0 },
        );
        let length = gear * (mover.crowd_radius() + radius / 2.0) * (1.0 + mover.phase) / BACKING_PIECES as f32;
        let here = Bend { point: mover.feet, forward: mover.forward.xz(), ..Bend::default() };
        let pieces = std::iter::successors(Some(here), |bend| Some(bend.then(lock / radius, length)))
            .skip(1)
            .take(BACKING_PIECES);
        let is_open = |bend: &Bend| {
            mover.spot.is_none_or(|spot| mesh.walk(spot, bend.point, mover.navigation.layers).wall.is_none())
        };
        self.bends.extend(pieces.take_while(|bend| length != 0.0 && is_open(bend)));
        self.bends.reverse();
    }

    /// One that gets nowhere looks for a line round what is in its way.
    fn judge(&mut self, mover: &mut Mover, map: &Map, elapsed: f32, outbox: &mut Outbox) {
        let Some(remaining) = self.remaining(mover.feet).filter(|_| mover.is_going() && !mover.body.airborne) else {
            return;
        };
        let (radius, patience) =
            (mover.info.radius, PATIENCE * (1.0 + mover.phase) + mover.pace.length() / mover.braking());
        let journey = &mut mover.journey;
        if self.held_at.distance(mover.feet) > PAST_OBSTACLE + 2.0 * mover.abilities.turn_radius {
            (self.tries[0], self.collisions) = (0, 0);
        }
        if journey.ticket.is_some_and(|ticket| ticket.must_wait && ticket.standstill < 3.0 * patience) {
            journey.monitor.start_again(remaining);
        }
        if journey.monitor.stalled_for(remaining, journey.go.speed.min(1.0), elapsed) < patience {
            return;
        }
        journey.monitor.start_again(remaining);
        let is_near = journey.leads_to_goal()
            && flat_distance(mover.feet, journey.go.goal) < journey.go.within + radius * TAKEN_GOAL_RADII;
        if is_near && mover.avoidance.in_crush && mover.goal_occupant(map).is_some() {
            return mover.end_journey(Progress::Arrived, outbox);
        } else if !self.try_again(mover, outbox) {
            return;
        } else if mover.is_waiting_its_turn() {
            // A queue that stands still may be waiting for it to get out of the way.
            self.bends.clear();
            self.back_off(mover, &map.mesh, outbox);
            self.rest = 0.0;
            return;
        }
        let (journey, ahead) = (&mut mover.journey, mover.forward * if self.is_reversing { -1.0 } else { 1.0 });
        if !mover.avoidance.in_crush {
            self.obstacles.truncate(self.collisions);
            self.obstacles.push((mover.feet + ahead * radius, 1.2 * radius));
            self.collisions += 1;
            if self.collisions.is_multiple_of(OBSTACLES_FOR_A_BARRIER) {
                let across = ahead.cross(Vec3::Y) * 2.0 * radius;
                journey.hindered_for = journey.go.goal;
                journey.avoid(Barrier([across, -across].map(|side| mover.feet + ahead * radius + side)));
            }
        }
        journey.want_path();
    }
}

/// The fastest from which it can stop at the mesh's border, for one that has no maneuver to follow.
fn room_ahead(mover: &Mover, map: &Map, curvature: f32) -> f32 {
    let Some(spot) = mover.spot.filter(|&spot| map.mesh.holds(spot)) else { return f32::INFINITY };
    let reach = (mover.pace.length_squared() / mover.braking()).clamp(0.2, 2.0 * mover.turn_radius());
    let end = Bend { point: spot.point, forward: mover.forward.xz(), ..Bend::default() }.then(curvature, reach);
    let walk = map.mesh.walk(spot, end.point, mover.navigation.layers);
    walk.wall.map_or(f32::INFINITY, |_| {
        (mover.braking() * (flat_distance(spot.point, walk.end.point) - 0.1).max(0.0)).sqrt()
    })
}

/// The fastest from which it can stop short of whoever is in its lane, even if they come as fast.
fn speed_behind_others(mover: &Mover, map: &Map, ahead: Vec2) -> f32 {
    let (radius, mut least) = (mover.crowd_radius(), f32::INFINITY);
    let Some(place) = mover.avoidance.place else { return least };
    map.crowd.others_near(
        place,
        mover.feet,
        4.0 * radius + 4.0 * mover.pace.length_squared() / EMERGENCY,
        |_, other| {
            let (offset, touching) = ((other.position - mover.feet).xz(), radius + other.radius);
            let gap = offset.dot(ahead) - (touching * touching - ahead.perp_dot(offset).powi(2)).sqrt();
            if offset.dot(ahead) > 0.0 && gap.is_finite() {
                least = least.min((EMERGENCY / 2.0 * gap.max(0.0)).sqrt() + other.velocity.xz().dot(ahead).max(0.0));
            }
        },
    );
    least
}

fn level(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}
