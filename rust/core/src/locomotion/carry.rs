//! Turning the velocity that an agent wants into what the engine does with its body.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::footing::{Footing, Place, STEP_HEIGHT};
use super::give_way::Occupant;
use super::map::Map;
use super::mover::{Crossing, Mover, News, REVIEW_INTERVAL};
use super::order::{Event, Progress};
use super::setup::{Action, Mode, Probe, Slid, Support};
use super::stuck::{self, Hindrance, Verdict};
use super::{flat, flat_distance};
use crate::navigation::navmesh::Spot;

/// How fast the ground stops a push, and how fast a placed body falls, in metres a second squared.
const FRICTION: f32 = 10.0;
const GRAVITY: f32 = 9.8;
/// Avoidance counts on being obeyed at once, so a dodge accelerates this hard, in metres a second squared.
const DODGING: f32 = 40.0;
/// A body that the game moves further than this many metres at once needs a new path.
const TELEPORT: f32 = 1.0;
/// A body this many metres over or under its spot has left that floor.
const OFF_FLOOR: f32 = 1.25;
/// Metres a second. A body at rest creeps by less, and one that falls faster is not going to land.
const CREEP: f32 = 0.05;
const PLUMMET: f32 = 30.0;
/// The longest that a body is held up while it moves onto a step, in seconds.
const LONGEST_STEP: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Carriage {
    pub footing: Footing,
    /// What is left of pushes, along the ground.
    pub knock: Vec3,
    /// Upward speed, while it is in the air.
    pub rise: f32,
    pub airborne: bool,
    /// The last order was to fly.
    pub flying: bool,
    /// Seconds for which it is still held up to move onto a step.
    stepping_for: f32,
    /// The body falls well short of its pace.
    blocked: bool,
}

impl Mover {
    /// Whether colliders stop the body.
    #[inline]
    pub(super) fn is_solid(&self) -> bool {
        self.mode == Mode::Manual || self.build.slides && self.mode != Mode::Glide
    }

    #[inline]
    pub(super) fn is_flying(&self) -> bool {
        self.carriage.flying || self.build.floats
    }

    pub(super) fn push(&mut self, velocity: Vec3) {
        if self.is_flying() {
            self.carriage.knock += velocity;
            return;
        }
        self.pace = Vec3::ZERO;
        self.carriage.knock += flat(velocity);
        if self.mode != Mode::Manual && (velocity.y > 0.0 || self.carriage.airborne) {
            self.carriage.rise += velocity.y;
            self.carriage.airborne = true;
        }
    }

    /// What a game that moves the body itself should give it.
    pub(super) fn desired_velocity(&self) -> Vec3 {
        if self.paused { Vec3::ZERO } else { self.pace + self.carriage.knock }
    }

    #[inline]
    pub(super) fn step(&mut self, map: &Map, delta: f32, probe: &mut impl Probe, news: &mut News) -> Action {
        if let Some(crossing) = self.crossing {
            return self.cross(crossing, map, delta, news);
        }
        if self.review_in <= 0.0 {
            self.review_in = (self.review_in + REVIEW_INTERVAL).max(0.0);
            self.check_progress(map, REVIEW_INTERVAL.max(delta), probe, news);
        }
        self.pace = match self.manners.dodge {
            Some(dodge) => self.pace.move_towards(dodge, self.acceleration.max(DODGING) * delta),
            None => self.pace.move_towards(self.wanted, self.acceleration * delta),
        };
        let turned = self.turn(delta, news);
        let mut velocity = self.root_speed.map_or(self.pace, |speed| self.pace.normalize_or_zero() * speed);
        let is_knocked = self.carriage.knock != Vec3::ZERO;
        if is_knocked {
            velocity += self.carriage.knock;
            self.strayed = true;
            if !self.carriage.airborne {
                self.carriage.knock = self.carriage.knock.move_towards(Vec3::ZERO, FRICTION * delta);
            }
        }
        match self.mode {
            Mode::Manual => Action::Leave,
            _ if !self.is_solid() => self.place(map, velocity, turned, delta, probe),
            _ if self.is_flying() => Action::Slide { velocity, forward: self.forward, support: Support::Held },
            _ if is_knocked || self.carriage.airborne => self.slide(velocity, Support::Nothing),
            _ => self.walk(map, velocity, turned, delta, probe),
        }
    }

    fn check_progress(&mut self, map: &Map, elapsed: f32, probe: &mut impl Probe, news: &mut News) {
        if !self.is_going()
            || self.wanted == Vec3::ZERO
            || self.carriage.airborne && (1.0..PLUMMET).contains(&self.velocity.y.abs())
        {
            return;
        }
        let is_slow = self.journey.watch.stalled() > 0.0;
        let occupant = if is_slow && self.manners.in_crush { self.goal_occupant(map) } else { Occupant::Nobody };
        let hindrance = Hindrance {
            blocked: self.carriage.blocked,
            crowded: self.manners.in_crush,
            speed: flat(self.velocity).length(),
            occupant,
            gathered: if occupant == Occupant::Person { self.gathered_at_goal(map) } else { 0 },
            radius: self.navigation.radius,
            girth: self.build.radius,
        };
        let walker = self.walker(map);
        match stuck::check(&mut self.journey, walker, hindrance, elapsed, probe) {
            Verdict::GoOn => self.strayed |= self.journey.watch.stalled() > 2.0 * elapsed,
            Verdict::AsNearAsItGets => self.end_journey(Progress::Arrived, news),
            Verdict::GiveUp(failure) => self.end_journey(Progress::Failed(failure), news),
        }
    }

    /// Where `step` leads without leaving the mesh. A body that is off it may come nearer, but not go further away.
    #[inline(always)]
    fn along_mesh(&self, map: &Map, step: Vec3) -> (Place, Option<Spot>) {
        let free = self.feet + step;
        let Some(from) = self.spot else { return (Place { feet: free, mesh_height: None }, None) };
        let to = map.mesh.slide(from, flat(free - from.point), self.navigation.layers);
        let (slack, beyond) = (flat(self.feet - from.point).length_squared(), flat(free - to.point));
        let leash = if slack < 1e-6 { Vec3::ZERO } else { beyond.clamp_length_max(slack.sqrt()) };
        (Place { feet: (to.point + leash).with_y(free.y), mesh_height: Some(to.point.y) }, Some(to))
    }

    /// Gives the place so many metres on from `to`, in the direction of `velocity`.
    #[inline]
    fn lookout<'a>(&self, map: &'a Map, to: Place, velocity: Vec3) -> impl FnOnce(f32) -> Place + use<'a> {
        let (spot, layers) = (self.spot, self.navigation.layers);
        move |distance| {
            let feet = to.feet + flat(velocity).normalize_or_zero() * distance;
            let end = spot.map(|spot| map.mesh.walk(spot, feet, layers).end.point);
            Place { feet: end.map_or(feet, |end| end.with_y(feet.y)), mesh_height: end.map(|end| end.y) }
        }
    }

    /// Moves a body that no collider stops.
    #[inline]
    fn place(&mut self, map: &Map, velocity: Vec3, turned: bool, delta: f32, probe: &mut impl Probe) -> Action {
        if self.is_flying() {
            return self.put(self.feet + velocity * delta, turned, delta);
        } else if velocity == Vec3::ZERO && !self.carriage.airborne {
            return self.put(self.feet, turned, delta);
        }
        let (to, spot) = self.along_mesh(map, velocity * delta);
        let ahead = self.lookout(map, to, velocity);
        let carriage = &mut self.carriage;
        let mut height = carriage.footing.ground_height(to, ahead, probe);
        if carriage.airborne || self.feet.y - height > STEP_HEIGHT + flat_distance(self.feet, to.feet) {
            carriage.rise -= GRAVITY * delta;
            let falling = self.feet.y + carriage.rise * delta;
            carriage.airborne = falling > height;
            (height, carriage.rise) = if carriage.airborne { (falling, carriage.rise) } else { (height, 0.0) };
        }
        self.spot = spot;
        self.put(to.feet.with_y(height), turned, delta)
    }

    /// Moves a solid body that is on the floor.
    #[inline]
    fn walk(&mut self, map: &Map, velocity: Vec3, turned: bool, delta: f32, probe: &mut impl Probe) -> Action {
        let (to, spot) = if velocity == Vec3::ZERO {
            (Place { feet: self.feet, mesh_height: None }, self.spot)
        } else {
            self.along_mesh(map, velocity * delta)
        };
        if self.carriage.stepping_for > 0.0 {
            self.carriage.stepping_for -= delta;
            return self.slide((to.feet - self.feet) / delta, Support::Held);
        }
        let ahead = self.lookout(map, to, velocity);
        if self.mode == Mode::Auto
            && let Some(height) =
                self.carriage.footing.safe_height((self.feet, to), ahead, self.build.radius, delta, probe)
        {
            self.spot = spot;
            return self.put(to.feet.with_y(height), turned, delta);
        }
        self.slide((to.feet - self.feet) / delta, Support::Feet)
    }

    fn slide(&mut self, velocity: Vec3, support: Support) -> Action {
        self.carriage.footing.lose();
        Action::Slide { velocity: velocity.with_y(self.carriage.rise), forward: self.forward, support }
    }

    #[inline]
    fn put(&mut self, feet: Vec3, turned: bool, delta: f32) -> Action {
        let was_still = self.velocity == Vec3::ZERO;
        (self.velocity, self.feet) = ((feet - self.feet) * delta.recip(), feet);
        self.carriage.blocked = false;
        if was_still && self.velocity == Vec3::ZERO && !turned { Action::Leave } else { Action::Place(self.pose()) }
    }

    pub(super) fn slid(&mut self, map: &Map, slid: Slid, delta: f32) {
        let feet = slid.position - Vec3::Y * self.build.lift;
        if slid.stepped_up {
            self.carriage.stepping_for = (self.build.radius / self.pace.length()).min(LONGEST_STEP);
        }
        let is_held = slid.on_floor || self.carriage.stepping_for > 0.0 || self.is_flying();
        (self.carriage.airborne, self.carriage.rise) = (!is_held, if is_held { 0.0 } else { slid.velocity.y });
        self.note_move(map, feet, delta);
        // Something carries or shoves it, even if that claims to be static.
        if self.pace == Vec3::ZERO && self.velocity.length_squared() > CREEP * CREEP {
            self.carriage.footing.keep_sliding();
        }
    }

    /// Takes note of a move that the game made, `delta` seconds after the last look.
    pub(super) fn observe(&mut self, map: &Map, position: Vec3, forward: Vec3, delta: f32) {
        let feet = position - Vec3::Y * self.build.lift;
        let is_carried = self.mode == Mode::Manual || self.crossing.is_some();
        let allowed = TELEPORT + if is_carried { self.desired_velocity().length() * delta } else { 0.0 };
        let is_teleport = feet.distance(self.feet) > allowed && self.crossing.is_none();
        let is_at_post = self.pose().position.distance(self.post.position) < TELEPORT;
        // One who is moved or turned while at its post has been given a new one.
        if is_at_post && (is_teleport || !is_carried && self.velocity == Vec3::ZERO) {
            (self.post.position, self.post.forward) = (position, forward);
        }
        if self.mode != Mode::Manual || is_teleport || self.heading().is_none() {
            self.forward = forward;
        }
        if is_teleport {
            self.land(map, feet);
            self.journey.restart();
        } else if is_carried {
            self.note_move(map, feet, delta);
        } else if feet != self.feet {
            let velocity = self.velocity;
            self.note_move(map, feet, 0.0);
            self.carriage.footing.lose();
            self.velocity = velocity;
        }
    }

    /// Starts afresh, at rest, from `feet`.
    pub(super) fn land(&mut self, map: &Map, feet: Vec3) {
        (self.feet, self.velocity, self.pace, self.wanted) = (feet, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        self.manners.dodge = None;
        self.carriage = Carriage { flying: self.carriage.flying, ..Carriage::default() };
        self.locate(map);
    }

    fn note_move(&mut self, map: &Map, feet: Vec3, delta: f32) {
        if delta > 0.0 {
            self.velocity = (feet - self.feet) / delta;
            let pace = self.root_speed.map_or(self.pace, |speed| self.pace.normalize_or_zero() * speed);
            self.carriage.blocked = self.velocity.dot(pace) < 0.3 * pace.length_squared();
        }
        self.strayed |= flat(self.velocity - self.pace).length_squared() > 0.1 || delta == 0.0;
        self.feet = feet;
        let spot = self.spot.filter(|&spot| map.mesh.holds(spot));
        let spot = spot.map(|spot| map.mesh.slide(spot, flat(feet - spot.point), self.navigation.layers));
        self.spot = spot.filter(|spot| (spot.point.y - feet.y).abs() < OFF_FLOOR || !self.is_solid());
    }

    fn cross(&mut self, crossing: Crossing, map: &Map, delta: f32, news: &mut News) -> Action {
        let (Crossing::Awaited { to, .. } | Crossing::Walked { to }) = crossing;
        if let Crossing::Awaited { link, .. } = crossing {
            if std::mem::take(&mut self.crosses_unheard) {
                let (from, to) = (self.pose().position, to + Vec3::Y * self.build.lift);
                news.events.push_back((self.agent, Event::LinkReached { link, from, to }));
            }
            self.pace = Vec3::ZERO;
            return Action::Leave;
        }
        let feet = self.feet.move_towards(to, self.journey.go.speed.max(1.0) * delta);
        self.pace = (feet - self.feet) / delta;
        self.wanted = self.pace;
        self.turn(delta, news);
        if self.mode == Mode::Manual {
            if flat_distance(self.feet, to) < self.build.radius / 2.0 && (self.feet.y - to.y).abs() < OFF_FLOOR {
                self.finish_link(map);
            }
            return Action::Leave;
        }
        let action = self.put(feet, true, delta);
        if feet == to {
            self.finish_link(map);
        }
        action
    }

    /// Goes on from wherever the body is now.
    pub(super) fn finish_link(&mut self, map: &Map) {
        let Some(Crossing::Awaited { to, .. } | Crossing::Walked { to }) = self.crossing.take() else { return };
        let pace = flat(self.pace);
        self.land(map, self.feet);
        self.pace = pace;
        if self.feet.distance(to) < TELEPORT && !self.journey.path.is_empty() {
            let walker = self.walker(map);
            self.journey.replace_path(self.feet, |path| {
                path.advance(walker);
                if path.after_next().is_some_and(|after| walker.sees(after) == Some(true)) && !path.is_at_link() {
                    path.advance(walker);
                }
            });
        } else {
            self.journey.restart();
        }
    }
}
