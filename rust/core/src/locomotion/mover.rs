//! One agent's orders, and the velocity and facing that it wants because of them.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::abilities::{Abilities, Kind};
use super::avoidance::AvoidanceState;
use super::crossing::Crossing;
use super::journey::{Journey, Outcome};
use super::kinds::{self, AnyLocomotion};
use super::map::{Map, MapId};
use super::order::{Drive, Event, Face, Owner, Progress};
use super::path::Walker;
use super::patrol::{Post, Route};
use super::setup::{BodyInfo, Mode, Navigation, Pose};
use super::walk::BodyState;
use super::{FARTHEST, TRAJECTORY_INTERVAL, TRAJECTORY_POINTS, flat, flat_distance};
use crate::base::ids::AgentId;
use crate::navigation::air::Area;
use crate::navigation::ledges::Platformer;
use crate::navigation::level::Hull;
use crate::navigation::navmesh::Spot;

/// Seconds between two looks at the path and at progress along it.
pub(super) const REVIEW_INTERVAL: f32 = 0.1;
/// Seconds from a stand to the ordered speed, and the least acceleration in meters a second squared.
const RUN_UP: f32 = 0.2;
const LEAST_ACCELERATION: f32 = 10.0;
/// Seconds for which an agent that arrived without stopping keeps its speed, while its next order and path come.
const COAST: f32 = 0.15;
/// Radians a second.
pub(super) const DEFAULT_TURN_RATE: f32 = std::f32::consts::TAU;
/// Avoidance counts on being obeyed at once, so a dodge accelerates this hard, in meters a second squared.
const DODGING: f32 = 40.0;
/// A turn slows down over its last this many seconds.
const TURN_EASING: f32 = 0.08;
/// An angle in radians.
const SMALL: f32 = 0.25;
/// The cosine of the angle within which it faces a point: 2°.
const FACING: f32 = 0.9994;
/// A body further than this many meters from the mesh is not held to it.
pub(super) const LEASH: f32 = 1.5;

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
    /// The greatest height that its collider has had at this width. A game shortens that to crouch.
    pub standing_height: f32,
    #[serde(skip)]
    pub navigation: Navigation,
    #[serde(skip)]
    pub abilities: Abilities,
    /// What a flyer must stay in.
    #[serde(skip)]
    pub area: Option<Arc<Area>>,
    #[serde(skip)]
    pub platformer: Option<Box<Platformer>>,
    /// Frames pass it by, and it moves only in [`Motion::advance_alone`](super::Motion::advance_alone).
    #[serde(skip)]
    pub is_held: bool,

    pub locomotion: AnyLocomotion,
    pub feet: Vec3,
    /// What the body really does.
    pub velocity: Vec3,
    pub forward: Vec3,
    /// The last way that it wanted to face.
    pub last_heading: Option<Vec3>,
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
            standing_height: 0.0,
            navigation: Navigation::default(),
            abilities: Abilities::WALKER,
            area: None,
            platformer: None,
            is_held: false,
            last_heading: None,
            locomotion: AnyLocomotion::Walking,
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
            turn_rate: DEFAULT_TURN_RATE,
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

    /// What holds its collider.
    pub fn hull(&self) -> Hull {
        let BodyInfo { radius, height, shape, is_flat, .. } = self.info;
        let size = shape.half_size + shape.radius;
        match is_flat && shape.half_size != Vec2::ZERO {
            true => Hull { radius: size.x, half_height: height / 2.0, half_depth: Some(size.y) },
            false => Hull::cylinder(radius, height / 2.0),
        }
    }

    /// From its feet to the middle of its hull.
    pub fn to_centre(&self) -> Vec3 {
        Vec3::new(self.info.shape.centre.x, self.info.height / 2.0, self.info.shape.centre.y)
    }

    #[inline]
    pub fn is_going(&self) -> bool {
        matches!(self.activity, Activity::Going(_))
    }

    #[inline]
    pub fn uses_mesh(&self) -> bool {
        matches!(self.abilities.kind, Kind::Walk | Kind::Drive)
    }

    /// Whether it sits out the frames.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.paused | self.is_held
    }

    /// Finds the body on the mesh afresh.
    pub fn locate(&mut self, map: &Map) {
        /// The mesh floats, so the search starts this many meters over the feet.
        const KNEE: f32 = 0.3;
        // A body that is only placed cannot fall to a mesh far below, so it is put there once it has somewhere to go.
        let distance = if self.is_going() && !self.is_solid() { f32::INFINITY } else { LEASH };
        let is_held = self.uses_mesh() && !self.is_flying() && !map.mesh.is_unread(self.feet);
        let nearest = is_held.then(|| map.mesh.locate(self.feet + Vec3::Y * KNEE, distance, self.navigation.layers));
        self.spot = nearest.flatten().filter(|spot| flat_distance(spot.point, self.feet) < LEASH);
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
            || self.review_in <= 0.0 && self.spot.is_none_or(is_lost) && self.crossing.is_none()
        {
            self.locate(map);
        }
        if let Some(body) = &self.platformer {
            map.ledges.prepare(body);
        }
        let wanted = match self.activity {
            _ if self.crossing.is_some() => Some(Vec3::ZERO),
            Activity::Going(_) => kinds::travel(self, map, delta, outbox),
            Activity::Driving(_, drive) => {
                self.acceleration = drive.acceleration.unwrap_or(brisk(drive.velocity.length()));
                Some(if self.is_flying() { drive.velocity } else { flat(drive.velocity) })
            }
            Activity::Idle | Activity::Done(..) => None,
        };
        self.wanted = wanted.unwrap_or(if self.coast_for > 0.0 { self.wanted } else { Vec3::ZERO });
    }

    /// The seconds since the last review, if it is time for the next.
    #[inline]
    pub fn review(&mut self, delta: f32) -> Option<f32> {
        (self.review_in <= 0.0).then(|| {
            self.review_in = (self.review_in + REVIEW_INTERVAL).max(0.0);
            REVIEW_INTERVAL.max(delta)
        })
    }

    /// Brings its pace nearer to a `share` of the velocity that it wants.
    #[inline]
    pub fn accelerate(&mut self, share: f32, delta: f32) {
        let own = self.abilities.acceleration;
        self.pace = match self.avoidance.dodge {
            // A heavy body swerves as lazily as it starts, until it is about to touch somebody.
            Some(dodge) if own.is_none() || self.avoidance.in_crush => {
                self.pace.move_towards(dodge * share, own.unwrap_or(self.acceleration).max(DODGING) * delta)
            }
            dodge => {
                self.pace.move_towards(dodge.unwrap_or(self.wanted) * share, own.unwrap_or(self.acceleration) * delta)
            }
        };
    }

    /// The direction that it would like to face, if it has a wish.
    #[inline]
    pub fn heading(&self) -> Option<Vec3> {
        const CRAWL: f32 = 0.05;
        match self.face_order.map(|face_order| face_order.face) {
            _ if self.abilities.kind == Kind::Drive && self.crossing.is_none() => {
                flat(self.pace * self.pace.dot(self.forward).signum()).try_normalize()
            }
            face if self.abilities.kind == Kind::Platform => {
                let across = match face {
                    Some(Face::Point(point)) => point.x - self.feet.x,
                    Some(Face::Direction(direction)) => direction.x,
                    None if self.wanted.x == 0.0 => 0.0,
                    None => self.pace.x,
                };
                (across.abs() > 1e-3).then(|| Vec3::X * across.signum())
            }
            Some(Face::Point(point)) => flat(point - self.feet).try_normalize(),
            Some(Face::Direction(direction)) => flat(direction).try_normalize(),
            None if self.turns_slowly() => flat(self.avoidance.dodge.unwrap_or_default() + self.wanted)
                .try_normalize()
                .filter(|_| self.wanted != Vec3::ZERO),
            // One who only steps aside for another does not turn.
            None if self.wanted == Vec3::ZERO || self.pace.length_squared() < CRAWL * CRAWL => None,
            // One who is jostled keeps looking where it means to go.
            None if self.avoidance.dodge.is_some() => flat(self.pace + self.wanted * 0.5).try_normalize(),
            None => flat(self.pace).try_normalize(),
        }
    }

    pub fn is_facing(&self) -> bool {
        self.turn_rate == 0.0
            || self.abilities.kind == Kind::Drive
            || self.heading().is_none_or(|heading| heading.dot(self.forward) > FACING)
    }

    /// Notes its heading, and gives that. It takes it at once if it has no body to turn at any rate, or only two ways to face.
    #[inline]
    pub fn turn_at_once(&mut self) -> Option<Vec3> {
        let heading = self.heading()?;
        self.last_heading = Some(heading);
        if self.info.is_upright && (self.turn_rate == 0.0 || self.platformer.is_some()) {
            self.forward = heading;
        }
        Some(heading)
    }

    /// Returns whether its body must be turned.
    #[inline]
    pub fn turn(&mut self, delta: f32, outbox: &mut Outbox) -> bool {
        let heading = self.turn_at_once().filter(|_| self.turn_rate > 0.0).unwrap_or(self.forward);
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
        if self.abilities.kind != Kind::Walk {
            return self.predict_along_route();
        }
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

    /// The same, for a kind whose route is already as smooth as it moves.
    fn predict_along_route(&self) -> [Vec3; TRAJECTORY_POINTS] {
        let (mut position, mut speed, route) = (self.pose().position, self.pace.length(), kinds::route(self));
        let mut points = route
            .iter()
            .map(|&point| if self.is_flying() { point } else { point.with_y(self.pose().position.y) })
            .peekable();
        std::array::from_fn(|_| {
            speed = (speed + self.acceleration * TRAJECTORY_INTERVAL).min(self.wanted.length());
            let mut left = speed * TRAJECTORY_INTERVAL * f32::from(!self.paused);
            while let Some(point) = points.next_if(|point| point.distance(position) < left) {
                (left, position) = (left - point.distance(position), point);
            }
            let onward = if self.is_going() { position } else { position + self.wanted };
            position = position.move_towards(points.peek().copied().unwrap_or(onward), left);
            position
        })
    }
}

/// The acceleration of one who is to move at `speed`.
#[inline]
pub(super) fn brisk(speed: f32) -> f32 {
    (speed / RUN_UP).max(LEAST_ACCELERATION)
}
