//! Turning the velocity that an agent wants into what the engine does with its body.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::abilities::Kind;
use super::crossing::Crossing;
use super::gliding::Gliding;
use super::ground::{Gait, GroundTracker, Place};
use super::kinds;
use super::map::Map;
use super::mover::{Mover, Outbox};
use super::order::Event;
use super::rigid::RigidState;
use super::setup::{Action, Mode, Probe, Slid, Support};
use super::{flat, flat_distance};
use crate::navigation::navmesh::Spot;

/// How fast the ground stops a push, and how fast a placed body falls, in meters a second squared.
const FRICTION: f32 = 10.0;
const GRAVITY: f32 = 9.8;
/// A body that the game moves further than this many meters at once needs a new path.
pub(super) const TELEPORT: f32 = 1.0;
/// A body this many meters over or under its spot has left that floor.
pub(super) const OFF_FLOOR: f32 = 1.25;
/// Meters a second. A body at rest creeps by less.
const CREEP: f32 = 0.05;
/// The slack in measuring a step, in meters.
const STEP_SLACK: f32 = 0.02;
/// Feet that are over the ground's height go to it at this many meters a second, and feet that are under it at this.
const SETTLING: f32 = 1.5;
const RISING: f32 = 4.0;
/// A body at rest is not moved by less than this many meters.
const SETTLED: f32 = 1e-4;
/// A body that the physics engine leaves within this many meters of level ground rests on that, and not on an edge.
const RESTING: f32 = 0.03;
/// A vehicle may leave the mesh by this many meters, so that a corner which it clips does not push it sideways.
const CORNER_CUT: f32 = 0.15;
/// A longer step, in meters, is taken in several, so that it follows the ground.
const LONGEST_SUBSTEP: f32 = 0.25;
const MOST_SUBSTEPS: f32 = 32.0;
/// A wall that takes less than this part of a body's speed only guides it, and is no step to climb.
const GLANCING: f32 = 0.2;
/// How many walls one step slides along, and how fast a collider that it is in pushes it out, in meters a second.
const MOST_SWEEPS: usize = 3;
const PUSH_OUT: f32 = 3.0;

/// What a body is doing, apart from where its agent wants to go.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BodyState {
    pub ground: GroundTracker,
    pub gliding: Gliding,
    pub rigid: RigidState,
    /// A level that moves has carried it in this frame, and at what velocity.
    pub is_aboard: bool,
    pub carried: Vec3,
    /// It has jumped, and the game has yet to hear that it has landed.
    pub owes_landing: bool,
    /// What is left of pushes, along the ground.
    pub knock: Vec3,
    /// Upward speed, while it is in the air.
    pub rise: f32,
    pub airborne: bool,
    /// The last order was to fly.
    pub flying: bool,
    /// The body falls well short of its pace.
    pub blocked: bool,
    /// Its feet have yet to settle on the ground's height.
    is_settling: bool,
    /// The normal of the wall that its last slide ran into.
    wall: Option<Vec3>,
}

impl Mover {
    /// Whether colliders stop the body.
    #[inline]
    pub(super) fn is_solid(&self) -> bool {
        self.is_moved_by_others() || self.info.slides && self.mode != Mode::Glide
    }

    #[inline]
    pub(crate) fn is_flying(&self) -> bool {
        self.body.flying || self.abilities.kind == Kind::Fly
    }

    /// Whether it has jumped, was thrown or has lost its footing.
    pub(super) fn is_falling(&self) -> bool {
        self.body.airborne || self.crossing.is_some_and(Crossing::is_jump)
    }

    /// Whether it is the game or the physics engine that moves the body, so that Wits only watches where it goes.
    #[inline]
    pub(super) fn is_moved_by_others(&self) -> bool {
        self.mode == Mode::Manual || self.info.is_rigid
    }

    pub(super) fn push(&mut self, velocity: Vec3) {
        if self.crossing.is_some_and(Crossing::is_jump) {
            self.abandon_jump();
        }
        if self.is_flying() || self.platformer.is_some() || self.info.is_rigid && self.mode != Mode::Manual {
            self.body.knock += velocity;
            return;
        }
        self.pace = Vec3::ZERO;
        self.body.knock += flat(velocity);
        if self.mode != Mode::Manual && (velocity.y > 0.0 || self.body.airborne) {
            self.body.rise += velocity.y;
            self.body.airborne = true;
        }
    }

    /// What a game that moves the body itself should give it.
    pub(super) fn desired_velocity(&self) -> Vec3 {
        if self.paused { Vec3::ZERO } else { self.pace + self.body.knock }
    }

    #[inline]
    pub(super) fn step(&mut self, map: &Map, delta: f32, probe: &mut impl Probe, outbox: &mut Outbox) -> Action {
        let mut action = match self.crossing {
            Some(crossing) => self.cross(crossing, map, delta, probe, outbox),
            None => kinds::step(self, map, delta, probe, outbox),
        };
        if self.body.is_aboard | self.body.owes_landing {
            if self.body.is_aboard && action == Action::Leave && !self.is_moved_by_others() {
                action = Action::Place(self.pose());
            }
            (self.body.is_aboard, self.body.carried) = (false, Vec3::ZERO);
            if self.body.owes_landing && self.crossing.is_none() && !self.body.airborne {
                self.body.owes_landing = false;
                outbox.events.push_back((self.agent, Event::Landed));
            }
        }
        action
    }

    /// Its pace, with root motion, what is left of a push, and its locked axes.
    #[inline]
    pub(super) fn body_velocity(&mut self, delta: f32) -> Vec3 {
        let mut velocity = self.root_speed.map_or(self.pace, |speed| self.pace.normalize_or_zero() * speed);
        if self.body.knock != Vec3::ZERO && !(self.info.is_rigid && self.mode != Mode::Manual) {
            velocity += self.body.knock;
            self.strayed = true;
            self.journey.monitor.start_again(self.journey.path.remaining(self.feet));
            if !self.body.airborne {
                self.body.knock = self.body.knock.move_towards(Vec3::ZERO, FRICTION * delta);
            }
        }
        if self.info.locked.any() { Vec3::select(self.info.locked, Vec3::ZERO, velocity) } else { velocity }
    }

    /// Moves a body that keeps to the ground at its pace. `turned` says that its facing has changed.
    #[inline]
    pub(super) fn move_body(&mut self, map: &Map, turned: bool, delta: f32, probe: &mut impl Probe) -> Action {
        let is_knocked = self.body.knock != Vec3::ZERO;
        let velocity = self.body_velocity(delta);
        match self.mode {
            Mode::Manual => Action::Leave,
            _ if self.info.is_rigid && self.is_flying() => self.push_rigid(velocity, Support::Held, delta, probe),
            _ if self.info.is_rigid => self.walk_rigid(map, velocity, delta, probe),
            // Sliding on a level that moves would add its motion a second time, and against colliders that lag behind it.
            _ if !self.is_solid() || self.body.is_aboard => self.place(map, velocity, turned, delta, probe),
            _ if self.is_flying() || self.info.locked.y => self.slide(map, velocity, Support::Held, delta),
            // The physics engine would part two bodies on one point upwards.
            _ if self.avoidance.is_inside_another => self.place(map, velocity, turned, delta, probe),
            _ if is_knocked || self.body.airborne => self.slide(map, velocity, Support::Nothing, delta),
            _ => self.walk(map, velocity, turned, delta, probe),
        }
    }

    #[inline]
    pub(super) fn gait(&self, map: &Map, is_solid: bool) -> Gait {
        let step_height = self.abilities.step_height.max(map.mesh.highest_climb()) + STEP_SLACK;
        Gait {
            step_height,
            height: self.info.height,
            radius: if is_solid { self.info.radius } else { 0.0 },
            rides: !self.is_solid() || self.body.is_aboard,
        }
    }

    /// Where `step` leads without leaving the mesh. A body that is off it may come nearer, but not go further away.
    #[inline(always)]
    fn along_mesh(&self, map: &Map, step: Vec3) -> (Place, Option<Spot>) {
        let free = self.feet + step;
        let Some(from) = self.spot else { return (Place { feet: free, mesh_height: None }, None) };
        let to = map.mesh.slide(from, flat(free - from.point), self.navigation.layers);
        let (slack, beyond) = (flat(self.feet - from.point).length_squared(), flat(free - to.point));
        let slack = if self.abilities.kind == Kind::Drive { slack.max(CORNER_CUT * CORNER_CUT) } else { slack };
        let leash = if slack < 1e-6 { Vec3::ZERO } else { beyond.clamp_length_max(slack.sqrt()) };
        (Place { feet: (to.point + leash).with_y(free.y), mesh_height: Some(to.point.y) }, Some(to))
    }

    /// Gives the place so many meters on from `to`, in the direction of `velocity`.
    #[inline]
    fn lookout<'a>(&self, map: &'a Map, to: Place, velocity: Vec3) -> impl Fn(f32) -> Place + use<'a> {
        let (spot, layers) = (self.spot, self.navigation.layers);
        move |distance| {
            let feet = to.feet + flat(velocity).normalize_or_zero() * distance;
            let end = spot.map(|spot| map.mesh.walk(spot, feet, layers).end.point);
            Place { feet: end.map_or(feet, |end| end.with_y(feet.y)), mesh_height: end.map(|end| end.y) }
        }
    }

    /// Takes the ground tracker one step along the mesh, and gives where that ends.
    #[inline(always)]
    fn track_step(
        &mut self,
        map: &Map,
        step: Vec3,
        gait: Gait,
        delta: f32,
        probe: &mut impl Probe,
    ) -> (Place, Option<Spot>) {
        let (to, spot) = match step == Vec3::ZERO {
            true => (Place { feet: self.feet, mesh_height: self.spot.map(|spot| spot.point.y) }, self.spot),
            false => self.along_mesh(map, step),
        };
        let ahead = self.lookout(map, to, step);
        self.body.ground.follow((self.feet, to), ahead, gait, delta, probe);
        (to, spot)
    }

    /// The height of feet that are `offset` meters over the ground's `height`, once they have settled for `delta` seconds.
    #[inline]
    fn settle(&mut self, height: f32, offset: f32, delta: f32) -> f32 {
        let left = offset - offset.clamp(-RISING * delta, SETTLING * delta);
        self.body.is_settling = left != 0.0;
        if (height + left - self.feet.y).abs() < SETTLED { self.feet.y } else { height + left }
    }

    /// Moves a body that no collider stops.
    #[inline]
    fn place(&mut self, map: &Map, velocity: Vec3, turned: bool, delta: f32, probe: &mut impl Probe) -> Action {
        let start = self.feet;
        let is_at_rest = !(self.body.airborne || self.body.is_settling || self.body.ground.is_uneven());
        if self.is_flying() || velocity == Vec3::ZERO && is_at_rest {
            return self.put(start, start + velocity * delta, turned, delta);
        }
        let (gait, (count, part)) = (self.gait(map, false), substeps(velocity, delta));
        for _ in 0..count {
            let (to, spot) = self.track_step(map, velocity * part, gait, part, probe);
            let (is_known, ground) = (self.body.ground.is_known(), &mut self.body.ground);
            let floor = if is_known { ground.height_at(to.feet) } else { ground.height_without_ground(to) };
            let offset = self.feet.y - if is_known { ground.height_at(self.feet) } else { floor };
            let height =
                if self.body.airborne || offset > gait.step_height + flat_distance(self.feet, to.feet) + RESTING {
                    self.fall(floor, part)
                } else {
                    self.settle(floor, if is_known && offset > -gait.step_height { offset } else { 0.0 }, part)
                };
            (self.feet, self.spot) = (to.feet.with_y(if self.info.locked.y { start.y } else { height }), spot);
        }
        self.body.blocked = false;
        self.put(start, self.feet, turned, delta)
    }

    /// The height of a placed body in the air after `delta` seconds.
    fn fall(&mut self, floor: f32, delta: f32) -> f32 {
        self.body.rise -= GRAVITY * delta;
        let height = self.feet.y + self.body.rise * delta;
        self.body.airborne = height > floor && !self.info.locked.y;
        if !self.body.airborne {
            self.body.rise = 0.0;
        }
        height.max(floor)
    }

    /// Moves a solid body that is on the floor.
    #[inline]
    fn walk(&mut self, map: &Map, velocity: Vec3, turned: bool, delta: f32, probe: &mut impl Probe) -> Action {
        let (gait, (count, part), start) = (self.gait(map, true), substeps(velocity, delta), (self.feet, self.spot));
        if let Some(normal) =
            self.body.wall.take().filter(|normal| normal.dot(velocity) < -GLANCING * velocity.length())
        {
            self.body.ground.feel_for_step(self.feet, normal, gait, probe);
        }
        self.body.blocked = false;
        if (0..count).all(|_| self.walk_step(map, velocity * part, gait, part, probe)) {
            return self.put(start.0, self.feet, turned, delta);
        }
        (self.feet, self.spot) = start;
        self.slide(map, velocity, Support::Feet, delta)
    }

    /// Takes one step on fixed ground: by gliding if nothing is near, and else by a sweep on slopes and stairs. False if
    /// the physics engine must move the body.
    #[inline]
    fn walk_step(&mut self, map: &Map, step: Vec3, gait: Gait, delta: f32, probe: &mut impl Probe) -> bool {
        let (to, spot) = self.track_step(map, step, gait, delta, probe);
        let ground = &self.body.ground;
        let offset = self.feet.y - ground.height_at(self.feet);
        let slack = if ground.is_level() { RESTING } else { ground.highest_within(gait.radius) + gait.radius / 2.0 };
        if !ground.is_known() || offset.abs() > slack || self.mode == Mode::Slide && !ground.has_steps() {
            return false;
        }
        let feet = to.feet.with_y(self.settle(self.body.ground.height_at(to.feet), offset, delta));
        let BodyState { ground, gliding, .. } = &mut self.body;
        if self.mode == Mode::Auto
            && gliding.allows((feet, flat_distance(self.feet, feet)), &self.info, ground, delta, probe)
        {
            (self.feet, self.spot) = (feet, spot);
        } else if ground.is_level() || !probe.is_held_down() {
            return false;
        } else {
            let wanted = flat(feet - self.feet);
            let moved = self.sweep_over_ground(wanted, probe).clamp_length_max(wanted.length() + PUSH_OUT * delta);
            let ground = &self.body.ground;
            let height = feet.y + ground.height_at(self.feet + moved) - ground.height_at(feet);
            self.note_move(map, (self.feet + moved).with_y(height), moved / delta);
        }
        true
    }

    /// How far the collider gets along `step` when it is lifted clear of the ground. Under a low ceiling it is lifted less.
    fn sweep_over_ground(&self, step: Vec3, probe: &mut impl Probe) -> Vec3 {
        let (lift, mut best) = (self.body.ground.highest_within(self.info.radius), Vec3::ZERO);
        for (attempt, share) in [1.0, 0.4, 0.0].into_iter().enumerate() {
            let (start, mut moved, mut rest, mut is_ceiling) =
                (self.feet + Vec3::Y * lift * share, Vec3::ZERO, step, false);
            for _ in 0..MOST_SWEEPS {
                let Some(hit) = probe.sweep(start + moved, rest) else {
                    moved += rest;
                    break;
                };
                is_ceiling |= hit.normal.y < -0.05 || hit.point.y > self.feet.y + self.info.height - RESTING;
                let normal = flat(hit.normal).normalize_or_zero();
                (moved, rest) = (moved + flat(hit.travel), rest - flat(hit.travel));
                rest -= normal * normal.dot(rest).min(0.0);
                if rest.dot(step) <= step.length_squared() * 1e-3 {
                    break;
                }
            }
            if attempt == 0 || moved.dot(step) > best.dot(step) {
                best = moved;
            }
            if !is_ceiling {
                break;
            }
        }
        best
    }

    /// Leaves the move to the physics engine. One who does not fly or fall is kept on the mesh.
    pub(super) fn slide(&mut self, map: &Map, velocity: Vec3, support: Support, delta: f32) -> Action {
        self.body.gliding.forget();
        let velocity = match support {
            Support::Held if self.is_flying() => velocity,
            Support::Nothing => velocity.with_y(self.body.rise),
            _ => self.kept_on_mesh(map, velocity, delta),
        };
        Action::Slide { velocity, forward: self.forward, support }
    }

    /// What is left of a level velocity that must not take the body off the mesh.
    pub(super) fn kept_on_mesh(&self, map: &Map, velocity: Vec3, delta: f32) -> Vec3 {
        if velocity == Vec3::ZERO {
            velocity
        } else {
            flat(self.along_mesh(map, velocity * delta).0.feet - self.feet) / delta
        }
    }

    #[inline]
    pub(super) fn put(&mut self, from: Vec3, to: Vec3, turned: bool, delta: f32) -> Action {
        let was_still = self.velocity == Vec3::ZERO;
        (self.velocity, self.feet) = ((to - from) * delta.recip(), to);
        if was_still && self.velocity == Vec3::ZERO && !turned { Action::Leave } else { Action::Place(self.pose()) }
    }

    pub(super) fn slid(&mut self, map: &Map, slid: Slid, delta: f32) {
        let feet = slid.position - Vec3::Y * self.info.lift;
        if self.platformer.is_some() {
            return self.note_move(map, feet, (feet - self.feet) / delta);
        }
        let is_held = slid.on_floor || self.is_flying() || self.info.locked.y;
        (self.body.airborne, self.body.rise) = (!is_held, if is_held { 0.0 } else { slid.velocity.y });
        if !is_held {
            self.body.knock += flat(slid.gravity) * delta;
            self.body.ground.forget();
        }
        self.body.wall = slid.wall;
        self.note_move(map, feet, (feet - self.feet) / delta);
        // Something carries or shoves it, even if that claims to be static.
        if self.pace == Vec3::ZERO && self.velocity.length_squared() > CREEP * CREEP {
            self.body.gliding.suspend();
            self.body.ground.forget();
        }
    }

    /// Takes note of a move that the game made, `delta` seconds after the last look.
    pub(super) fn observe(&mut self, map: &Map, position: Vec3, forward: Vec3, delta: f32) {
        let feet = position - Vec3::Y * self.info.lift;
        let is_carried = self.is_moved_by_others() || self.crossing.is_some();
        let allowed = TELEPORT
            + if is_carried { self.desired_velocity().length().max(self.velocity.length()) * delta } else { 0.0 };
        let is_teleport =
            feet.distance(self.feet) > allowed && !matches!(self.crossing, Some(Crossing::Awaited { .. }));
        let is_at_post = self.pose().position.distance(self.post.position) < TELEPORT;
        // One who is moved or turned while at its post has been given a new one.
        if is_at_post && (is_teleport || !is_carried && self.velocity == Vec3::ZERO) {
            (self.post.position, self.post.forward) = (position, forward);
        }
        // A facing that the body is to be turned to stays as it is.
        let is_a_wish = match self.abilities.kind {
            Kind::Drive => self.info.is_rigid && !self.info.has_wheels && self.mode != Mode::Manual,
            _ => {
                self.info.is_rigid && self.mode != Mode::Manual || self.mode == Mode::Manual && self.heading().is_some()
            }
        };
        if !is_a_wish || is_teleport {
            self.forward = forward;
        }
        if is_teleport {
            (self.crossing, self.last_heading) = (None, None);
            self.land(map, feet);
            self.journey.restart();
        } else if is_carried && delta > 0.0 {
            self.note_move(map, feet, (feet - self.feet) / delta);
        } else if feet != self.feet && !(self.body.is_aboard && feet.distance(self.feet) < RESTING) {
            self.follow_feet(map, feet);
            self.strayed = true;
            self.body.ground.forget();
            self.body.gliding.forget();
        }
    }

    /// Starts afresh, at rest, from `feet`.
    pub(super) fn land(&mut self, map: &Map, feet: Vec3) {
        (self.feet, self.velocity, self.pace, self.wanted) = (feet, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        self.avoidance.dodge = None;
        self.body =
            BodyState { flying: self.body.flying, owes_landing: self.body.owes_landing, ..BodyState::default() };
        self.locate(map);
    }

    /// The body has got to `feet` at `velocity`, which may not be what it wanted.
    fn note_move(&mut self, map: &Map, feet: Vec3, velocity: Vec3) {
        let pace = self.root_speed.map_or(self.pace, |speed| self.pace.normalize_or_zero() * speed);
        (self.velocity, self.body.blocked) = (velocity, velocity.dot(pace) < 0.3 * pace.length_squared());
        self.strayed |= flat(velocity - self.pace).length_squared() > 0.1;
        self.follow_feet(map, feet);
    }

    fn follow_feet(&mut self, map: &Map, feet: Vec3) {
        self.feet = feet;
        let spot = self.spot.filter(|&spot| map.mesh.holds(spot));
        let spot = spot.map(|spot| map.mesh.slide(spot, flat(feet - spot.point), self.navigation.layers));
        self.spot = spot.filter(|spot| (spot.point.y - feet.y).abs() < OFF_FLOOR || !self.is_solid());
    }
}

/// In how many steps a frame's move is taken, and the seconds of each.
#[inline]
fn substeps(velocity: Vec3, delta: f32) -> (u32, f32) {
    if velocity.length_squared() * delta * delta <= LONGEST_SUBSTEP * LONGEST_SUBSTEP {
        return (1, delta);
    }
    let count = (velocity.length() * delta / LONGEST_SUBSTEP).ceil().min(MOST_SUBSTEPS);
    (count as u32, delta / count)
}
