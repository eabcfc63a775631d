//! One agent's orders, and the velocity and facing that it wants because of them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::avoidance::AvoidanceState;
use super::crossing::Crossing;
use super::journey::{Journey, Outcome, Plan};
use super::map::{Map, MapId};
use super::order::{Drive, Event, Face, Owner, Progress};
use super::path::Walker;
use super::patrol::{Post, Route};
use super::setup::{BodyInfo, Mode, Navigation, Pose};
use super::walk::BodyState;
use super::{FARTHEST, TRAJECTORY_INTERVAL, TRAJECTORY_POINTS, flat, flat_distance};
use crate::base::ids::AgentId;
use crate::navigation::navmesh::Spot;

/// Seconds between two looks at the path and at progress along it.
pub(super) const REVIEW_INTERVAL: f32 = 0.1;
/// Seconds from a stand to the ordered speed, and the least acceleration in metres a second squared.
const RUN_UP: f32 = 0.2;
const LEAST_ACCELERATION: f32 = 10.0;
/// Seconds for which an agent that arrived without stopping keeps its speed, while its next order and path come.
const COAST: f32 = 0.15;
const DEFAULT_TURN_RATE: f32 = 360.0;
/// A turn slows down over its last this many seconds.
const TURN_EASING: f32 = 0.08;
/// An angle in radians.
const SMALL: f32 = 0.25;
/// The cosine of the angle within which it faces a point: 2°.
const FACING: f32 = 0.9994;
/// A body further than this many metres from the mesh is not held to it.
const LEASH: f32 = 1.5;

/// The order to move that an agent has, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Activity {
    Idle,
    Going(Owner),
    Driving(Owner, Drive),
    /// The order has ended, and its owner has not yet given it back.
    Done(Owner, Progress),
}

/// An order to look somewhere else than along the way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FaceOrder {
    pub owner: Owner,
    pub face: Face,
    pub reached: bool,
}

/// What movers have to tell the game and their brains.
#[derive(Default)]
pub(crate) struct Outbox {
    pub events: std::collections::VecDeque<(AgentId, Event)>,
    pub woken: Vec<AgentId>,
    /// A search for a detour asks the physics engine hundreds of questions, so each frame allows only one.
    pub may_search_for_detour: bool,
}

/// One agent's movement: its settings, its body's state, and its orders.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mover {
    #[serde(skip)]
    pub agent: AgentId,
    #[serde(skip)]
    pub map: MapId,
    #[serde(skip)]
    pub mode: Mode,
    #[serde(skip)]
    pub paused: bool,
    #[serde(skip)]
    pub info: BodyInfo,
    #[serde(skip)]
    pub navigation: Navigation,

    pub feet: Vec3,
    /// What the body really does.
    pub velocity: Vec3,
    pub forward: Vec3,
    #[serde(skip)]
    pub spot: Option<Spot>,
    pub body: BodyState,
    pub avoidance: AvoidanceState,

    pub activity: Activity,
    pub journey: Journey,
    pub face_order: Option<FaceOrder>,
    pub crossing: Option<Crossing>,
    /// It was loaded on a link, and the game has yet to hear of that.
    #[serde(skip)]
    pub crosses_unheard: bool,
    /// What the order asks for.
    pub wanted: Vec3,
    /// What it is trying to do, after avoidance and acceleration.
    pub pace: Vec3,
    pub acceleration: f32,
    pub coast_for: f32,
    /// Radians a second.
    #[serde(skip)]
    pub turn_rate: f32,
    pub root_speed: Option<f32>,
    pub review_in: f32,
    /// Something has moved it off its line since the last review.
    pub strayed: bool,
    /// From 0 to 1, and its own: it staggers work, and picks a lane.
    pub phase: f32,

    pub post: Post,
    pub route: Route,
}

impl Mover {
    pub fn new(agent: AgentId, map: MapId, mode: Mode, pose: Pose, phase: f32) -> Self {
        Self {
            agent,
            map,
            mode,
            paused: false,
            info: BodyInfo::default(),
            navigation: Navigation::default(),
            feet: pose.position,
            velocity: Vec3::ZERO,
            forward: pose.forward,
            spot: None,
            body: BodyState::default(),
            avoidance: AvoidanceState::default(),
            activity: Activity::Idle,
            journey: Journey::default(),
            face_order: None,
            crossing: None,
            crosses_unheard: false,
            wanted: Vec3::ZERO,
            pace: Vec3::ZERO,
            acceleration: LEAST_ACCELERATION,
            coast_for: 0.0,
            turn_rate: DEFAULT_TURN_RATE.to_radians(),
            root_speed: None,
            review_in: phase * REVIEW_INTERVAL,
            strayed: false,
            phase,
            post: Post { position: pose.position, forward: pose.forward },
            route: Route::default(),
        }
    }

    #[inline]
    pub fn pose(&self) -> Pose {
        Pose { position: self.feet + Vec3::Y * self.info.lift, velocity: self.velocity, forward: self.forward }
    }

    #[inline]
    pub fn walker<'a>(&self, map: &'a Map) -> Walker<'a> {
        let lane = self.avoidance.in_group.then_some(self.phase);
        Walker { map, feet: self.feet, spot: self.spot, layers: self.navigation.layers, shape: self.info.shape, lane }
    }

    #[inline]
    pub fn is_going(&self) -> bool {
        matches!(self.activity, Activity::Going(_))
    }

    /// Finds the body on the mesh afresh.
    pub fn locate(&mut self, map: &Map) {
        /// The mesh floats, so the search starts this many metres over the feet.
        const KNEE: f32 = 0.3;
        // A body that is only placed cannot fall to a mesh far below, so it is put there once it has somewhere to go.
        let distance = if self.is_going() && !self.is_solid() { f32::INFINITY } else { LEASH };
        let nearest = map.mesh.locate(self.feet + Vec3::Y * KNEE, distance, self.navigation.layers);
        let is_free = self.is_flying() || map.mesh.is_unread(self.feet);
        self.spot = nearest.filter(|spot| flat_distance(spot.point, self.feet) < LEASH && !is_free);
    }

    /// Drops the journey or drive.
    pub fn halt(&mut self, activity: Activity) {
        self.activity = activity;
        self.acceleration = self.acceleration.max(LEAST_ACCELERATION);
        self.journey.restart();
    }

    pub fn end_journey(&mut self, progress: Progress, outbox: &mut Outbox) {
        let Activity::Going(owner) = self.activity else { return };
        self.activity = Activity::Done(owner, progress);
        self.journey.restart();
        let event = if let Progress::Failed(failure) = progress { Event::Failed(failure) } else { Event::Arrived };
        self.coast_for = if event == Event::Arrived && !self.journey.go.stop { COAST } else { 0.0 };
        if event != Event::Arrived || !self.route.only_passes(self.journey.go.goal) {
            outbox.events.push_back((self.agent, event));
        }
        outbox.woken.push(self.agent);
    }

    /// Works out `wanted` for this frame.
    #[inline]
    pub fn steer(&mut self, map: &mut Map, delta: f32, outbox: &mut Outbox) {
        self.review_in -= delta;
        self.coast_for -= delta;
        let is_lost = |spot: Spot| flat(spot.point - self.feet).length_squared() > 1e-4;
        if self.spot.is_some_and(|spot| !map.mesh.holds(spot) || map.mesh.is_unread(self.feet))
            || self.review_in <= 0.0 && self.spot.is_none_or(is_lost)
        {
            self.locate(map);
        }
        let wanted = match self.activity {
            _ if self.crossing.is_some() => Some(Vec3::ZERO),
            Activity::Going(_) => self.travel(map, delta, outbox),
            Activity::Driving(_, drive) => {
                self.acceleration = drive.acceleration.unwrap_or(brisk(drive.velocity.length()));
                Some(if self.is_flying() { drive.velocity } else { flat(drive.velocity) })
            }
            Activity::Idle | Activity::Done(..) => None,
        };
        self.wanted = wanted.unwrap_or(if self.coast_for > 0.0 { self.wanted } else { Vec3::ZERO });
    }

    #[inline]
    fn travel(&mut self, map: &mut Map, delta: f32, outbox: &mut Outbox) -> Option<Vec3> {
        let aim = self.journey.path.aim;
        if self.review_in <= 0.0 {
            let strayed = std::mem::take(&mut self.strayed);
            self.journey.review(self.walker(map), strayed);
            self.review_ticket(map);
        }
        if self.journey.plan == Plan::Wanted {
            self.plan(map, delta, outbox);
        }
        let outcome = self.journey.follow(self.walker(map), delta);
        if self.navigation.reports_path && self.journey.path.aim != aim && flat_distance(self.feet, aim) < LEASH {
            outbox.events.push_back((self.agent, Event::WaypointReached(aim)));
        }
        match outcome {
            Outcome::Walk(_) | Outcome::Link { .. } if self.is_waiting_its_turn() => {
                return Some(self.waiting_velocity());
            }
            Outcome::Walk(velocity) => {
                // Near its aim it must turn tightly, or it would circle it.
                let distance = flat_distance(self.feet, self.journey.path.aim).max(0.01);
                self.acceleration = brisk(self.journey.go.speed).max(2.0 * self.pace.length_squared() / distance);
                if self.journey.path.aim != aim && self.would_miss_turn(map, velocity) {
                    self.pace = velocity.clamp_length_max(self.pace.length());
                }
                let climb = if self.is_flying() { (self.journey.path.aim.y - self.feet.y) / distance } else { 0.0 };
                return Some(velocity.with_y(climb * velocity.length()).clamp_length_max(self.journey.go.speed));
            }
            Outcome::Wait => {}
            Outcome::Link { link, from, to } => {
                if self.may_enter_link(map, [from, to]) {
                    self.start_crossing(link, [from, to], outbox);
                }
                return Some(Vec3::ZERO);
            }
            Outcome::Arrived => {
                self.acceleration = brisk(self.journey.go.speed);
                if self.journey.go.stop {
                    // What speed is left must not carry it past the goal.
                    let room = flat_distance(self.feet, self.journey.go.goal).max(0.001);
                    self.acceleration = self.acceleration.max(self.pace.length_squared() / room);
                }
                self.end_journey(Progress::Arrived, outbox);
            }
            Outcome::Failed(failure) => self.end_journey(Progress::Failed(failure), outbox),
        }
        None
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

    fn plan(&mut self, map: &mut Map, delta: f32, outbox: &mut Outbox) {
        if self.spot.is_none() {
            self.locate(map);
        }
        let walker = self.walker(map);
        if self.is_flying() {
            self.journey.go_straight(self.journey.go.goal - Vec3::Y * self.info.lift, walker);
        } else if let Some(failure) = self.journey.make_plan(walker, &self.navigation, delta) {
            self.end_journey(Progress::Failed(failure), outbox);
        } else if self.journey.plan == Plan::Asked {
            map.queue.push_back(self.agent);
        } else if self.journey.plan == Plan::Current && self.navigation.reports_path {
            outbox.events.push_back((self.agent, Event::PathChanged));
        }
    }

    /// The direction that it would like to face, if it has a wish.
    #[inline]
    pub fn heading(&self) -> Option<Vec3> {
        const CRAWL: f32 = 0.05;
        match self.face_order.map(|face_order| face_order.face) {
            Some(Face::Point(point)) => flat(point - self.feet).try_normalize(),
            Some(Face::Direction(direction)) => flat(direction).try_normalize(),
            // One who only steps aside for another does not turn.
            None if self.wanted == Vec3::ZERO || self.pace.length_squared() < CRAWL * CRAWL => None,
            // One who is jostled keeps looking where it means to go.
            None if self.avoidance.dodge.is_some() => flat(self.pace + self.wanted * 0.5).try_normalize(),
            None => flat(self.pace).try_normalize(),
        }
    }

    pub fn is_facing(&self) -> bool {
        self.turn_rate == 0.0 || self.heading().is_none_or(|heading| heading.dot(self.forward) > FACING)
    }

    /// Returns whether the facing changed.
    #[inline]
    pub fn turn(&mut self, delta: f32, outbox: &mut Outbox) -> bool {
        let heading = self.heading().filter(|_| self.turn_rate > 0.0).unwrap_or(self.forward);
        let (cosine, sine) = (self.forward.dot(heading), self.forward.cross(heading).y);
        if let Some(face_order) = &mut self.face_order {
            if cosine > FACING && !face_order.reached {
                outbox.woken.push(self.agent);
            }
            face_order.reached = cosine > FACING;
        }
        if cosine > 0.0 && sine.abs() < 1e-3 {
            return false;
        }
        // Most frames of a turn are its slow end, where two terms of each series are exact enough. This runs for each
        // turning agent in each frame, and takes about 140 instructions; it takes 235 with `std`'s functions alone, and
        // 210 with `libm`'s.
        let angle =
            if cosine > 1.0 - SMALL * SMALL / 2.0 { sine + sine * sine * sine / 6.0 } else { sine.atan2(cosine) };
        let most = self.turn_rate * delta;
        let step = (angle * (delta / TURN_EASING).min(1.0)).clamp(-most, most);
        let series = (step - step * step * step / 6.0, 1.0 - step * step / 2.0);
        let (sine, cosine) = if step.abs() < SMALL { series } else { step.sin_cos() };
        let Vec3 { x, z, .. } = self.forward;
        self.forward = Vec3::new(x * cosine + z * sine, 0.0, z * cosine - x * sine).normalize();
        true
    }

    /// Plays the order forward, as if nobody were in the way.
    pub fn predict(&self, map: &Map) -> [Vec3; TRAJECTORY_POINTS] {
        const SUBSTEPS: u8 = 3;
        let delta = TRAJECTORY_INTERVAL / f32::from(SUBSTEPS);
        let mut journey = (self.is_going() && !self.journey.path.is_empty()).then(|| self.journey.clone());
        let is_still = self.paused || self.crossing.is_some();
        let (mut walker, mut pace) = (self.walker(map), self.pace);
        walker.spot = walker.spot.filter(|&spot| map.mesh.holds(spot));
        std::array::from_fn(|_| {
            for _ in 0..if is_still { 0 } else { SUBSTEPS } {
                let wanted = match journey.as_mut().map(|journey| (journey.follow(walker, delta), journey.go.stop)) {
                    Some((Outcome::Walk(velocity), _)) => velocity,
                    Some((Outcome::Arrived, false)) => {
                        // It passes this goal, and nothing is known of the next.
                        walker.feet += pace * delta;
                        journey.iter_mut().for_each(|journey| journey.go.within = FARTHEST);
                        continue;
                    }
                    Some(_) => Vec3::ZERO,
                    None => self.wanted,
                };
                pace = pace.move_towards(wanted, self.acceleration * delta);
                walker.feet += pace * delta;
                if let Some(from) = walker.spot {
                    let to = map.mesh.slide(from, flat(walker.feet - from.point), walker.layers);
                    (walker.spot, walker.feet) = (Some(to), to.point.with_y(walker.feet.y + to.point.y - from.point.y));
                }
            }
            walker.feet + Vec3::Y * self.info.lift
        })
    }
}

/// The acceleration of one who is to move at `speed`.
#[inline]
pub(super) fn brisk(speed: f32) -> f32 {
    (speed / RUN_UP).max(LEAST_ACCELERATION)
}
