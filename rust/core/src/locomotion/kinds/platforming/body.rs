//! A platformer's body: standing, leaping or falling.
//!
//! Core works out where it should be after each frame. An automatic body is put there. Any other is given the velocity for
//! that, and the next frame starts from where it has really got to.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Platforming;
use crate::locomotion::mover::{Mover, Outbox};
use crate::locomotion::order::Event;
use crate::locomotion::setup::{Action, Mode, Probe, Support};
use crate::locomotion::side_view::lifted;
use crate::navigation::ledges::{Graph, SideView, Spot, Trajectory};

/// How fast the ground stops a push, in meters a second squared.
const FRICTION: f32 = 10.0;
/// In meters a second, and in meters a second squared.
const TERMINAL_SPEED: f32 = 100.0;
const LEAST_GRAVITY: f32 = 0.1;
/// Meters a second at which it runs off an edge, at the least.
const SLOWEST_RUN: f32 = 1.0;
/// A fall is taken in at most this many steps in each frame.
const MOST_STEPS: f32 = 64.0;
/// A body that the engine holds on a one-way ledge is put through it, once its drop is this many columns ahead.
const THROUGH: f32 = 3.0;
/// Seconds in which a body that a script moves is to make up for a miss.
const CATCHING_UP: f32 = 0.05;

type World<'a> = (&'a Graph, &'a SideView);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) enum Stance {
    /// It has yet to look for the ground.
    #[default]
    Unknown,
    Standing(Spot),
    Leaping(Flight),
    Falling,
}

impl Stance {
    pub fn spot(&self) -> Option<Spot> {
        match self {
            Self::Standing(spot) => Some(*spot),
            Self::Leaping(flight) => flight.landing.map(|landing| landing.0),
            Self::Unknown | Self::Falling => None,
        }
    }

    pub fn forget_spot(&mut self) {
        match self {
            Self::Standing(_) => *self = Self::Unknown,
            Self::Leaping(flight) => flight.landing = None,
            Self::Unknown | Self::Falling => {}
        }
    }
}

/// A leap that is under way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Flight {
    pub trajectory: Trajectory,
    /// The spot that it is for, and how far it has been steered after that as it has moved.
    landing: Option<(Spot, Vec2)>,
    /// Where it began, and the seconds that it takes from there to the trajectory's start.
    start: Vec2,
    run_up: f32,
    seconds: f32,
    /// Negative during the run-up.
    elapsed: f32,
    /// Where it should be now.
    point: Vec2,
}

impl Flight {
    pub fn new(
        start: Vec2,
        mut trajectory: Trajectory,
        (to, (graph, _)): (Spot, World),
        speed: f32,
        gravity: f32,
    ) -> Self {
        let ahead = (trajectory.from.x - start.x).abs();
        let runs_off = trajectory.rise == 0.0 && ahead > graph.body.spacing();
        if !runs_off {
            trajectory.from.x = start.x;
        }
        let (run_up, seconds) =
            (if runs_off { ahead / speed.max(SLOWEST_RUN) } else { 0.0 }, trajectory.seconds(gravity));
        let point = if runs_off { start } else { trajectory.from };
        Self { trajectory, landing: Some((to, Vec2::ZERO)), start, run_up, seconds, elapsed: -run_up, point }
    }

    pub fn share(&self) -> f32 {
        (self.elapsed / self.seconds).clamp(0.0, 1.0)
    }

    fn advance(&mut self, (graph, level): World, delta: f32) {
        self.elapsed += delta;
        let (share, left) = (self.share(), (self.seconds - self.elapsed).max(0.0));
        if let Some((spot, steered)) = self.landing.as_mut().filter(|landing| landing.0.ledge.part != 0) {
            let miss = graph.position(level, *spot) + level.velocity(spot.ledge.part) * left - self.trajectory.to;
            *steered = steered.lerp(miss, delta / (left + delta));
        }
        self.point = match self.elapsed < 0.0 {
            true => self.trajectory.from.lerp(self.start, -self.elapsed / self.run_up),
            false => self.trajectory.point(share) + self.landing.map_or(Vec2::ZERO, |landing| landing.1),
        };
    }
}

impl Mover {
    /// Whether core puts its body in its place.
    #[inline]
    fn is_placed(&self) -> bool {
        !(self.is_moved_by_others() || self.mode == Mode::Slide && self.info.slides)
    }
}

impl Platforming {
    #[inline]
    pub(super) fn move_body(
        &mut self,
        mover: &mut Mover,
        world: World,
        delta: f32,
        probe: &mut impl Probe,
        outbox: &mut Outbox,
    ) -> Action {
        let (at, was_airborne) = (mover.feet.xz(), mover.body.airborne);
        self.take_stance(mover, world);
        if let (Stance::Standing(_), Some(flight)) = (self.stance, self.take_off.take()) {
            (self.stance, mover.body.owes_landing) = (Stance::Leaping(flight), true);
            outbox
                .events
                .push_back((mover.agent, Event::Jumped { from: mover.feet, to: lifted(flight.trajectory.to) }));
        }
        if self.gravity == 0.0 || !was_airborne && !matches!(self.stance, Stance::Standing(_)) {
            self.gravity = probe.gravity().max(LEAST_GRAVITY);
        }
        let (mut carried, mut drops_through) = (Vec2::ZERO, false);
        let next = match self.stance {
            Stance::Standing(spot) => {
                carried = world.1.step(spot.ledge.part);
                self.walk(spot, mover, world, delta)
            }
            Stance::Leaping(mut flight) => {
                flight.advance(world, delta);
                let next = self.leap(flight, mover, world, delta);
                let is_held = next.y - at.y > THROUGH * world.0.body.spacing() && mover.velocity.z < mover.pace.z / 2.0;
                drops_through = is_held && flight.trajectory.rise == 0.0;
                next
            }
            Stance::Unknown | Stance::Falling => self.fall(at, mover, world, delta),
        };
        mover.body.airborne = !matches!(self.stance, Stance::Standing(_));
        if !mover.body.airborne && !std::mem::replace(&mut self.has_landed, true) && mover.post.position.x == next.x {
            mover.post.position = lifted(next);
        }
        let (turned, velocity) = (mover.turn(delta, outbox), lifted(next - at) / delta);
        let support = if mover.body.airborne { Support::Nothing } else { Support::Feet };
        if mover.is_placed() {
            let action = mover.put(mover.feet, lifted(next), turned, delta);
            mover.velocity -= lifted(carried) / delta;
            if action == Action::Leave { action } else { Action::Place(mover.pose()) }
        } else if drops_through {
            mover.feet = lifted(next);
            Action::Place(mover.pose())
        } else if mover.mode == Mode::Manual {
            Action::Leave
        } else if mover.info.is_rigid {
            Action::Force {
                velocity: velocity + lifted(carried) / delta,
                forward: Some(mover.forward),
                support: if matches!(self.stance, Stance::Falling) { Support::Nothing } else { Support::Held },
            }
        } else {
            Action::Slide {
                velocity: if mover.body.airborne { velocity } else { velocity.with_z(0.0) },
                forward: mover.forward,
                support,
            }
        }
    }

    /// Makes its stance agree with where the body is, and with a push that it has had.
    #[inline]
    fn take_stance(&mut self, mover: &mut Mover, (graph, level): World) {
        let (at, half_size) = (mover.feet.xz(), graph.body.half_size());
        let slack =
            if mover.is_placed() { graph.body.spacing() } else { 2.0 * graph.body.spacing() + half_size.y / 4.0 };
        let is_in_place =
            |spot: Spot| (graph.position(level, spot) - level.step(spot.ledge.part)).abs_diff_eq(at, 1e-3);
        let is_thrown = mover.body.knock.z < 0.0 || mover.body.airborne && mover.body.knock != Vec3::ZERO;
        self.stance = match self.stance {
            _ if is_thrown => {
                mover.pace += std::mem::take(&mut mover.body.knock);
                Stance::Falling
            }
            Stance::Standing(spot) if mover.is_placed() && is_in_place(spot) => return,
            Stance::Leaping(flight)
                if mover.body.airborne && (flight.point.distance(at) < half_size.x || !mover.is_placed()) =>
            {
                return;
            }
            _ if mover.body.airborne && (mover.pace.z < 0.0 || mover.is_placed()) => Stance::Falling,
            _ => graph.spot_at(level, at, slack).map_or(Stance::Falling, Stance::Standing),
        };
        match self.stance {
            Stance::Standing(_) => (mover.pace.z, mover.body.knock.z) = (0.0, 0.0),
            _ => mover.pace.x += std::mem::take(&mut mover.body.knock).x,
        }
    }

    /// One frame along a ledge. Only a push takes it over the edge.
    #[inline]
    fn walk(&mut self, spot: Spot, mover: &mut Mover, world: World, delta: f32) -> Vec2 {
        let (graph, level) = world;
        mover.wanted.z = 0.0;
        mover.accelerate(1.0, delta);
        let (room, knock) = (std::mem::replace(&mut self.room, f32::INFINITY), mover.body.knock.x);
        let own = mover
            .root_speed
            .map_or(mover.pace.x, |speed| speed.copysign(mover.pace.x) * f32::from(mover.pace.x != 0.0));
        let own =
            if own * mover.wanted.x > 0.0 && mover.is_going() { (own * delta).clamp(-room, room) } else { own * delta };
        mover.body.knock = Vec3::X * (knock.abs() - FRICTION * delta).max(0.0).copysign(knock);
        let [left, right] = graph.ends(spot.ledge, if mover.is_going() || knock != 0.0 { 0.0 } else { 1.0 });
        let (free, from) = (spot.x + own + knock * delta, graph.position(level, spot));
        let mut to = Spot { x: free.clamp(left.min(spot.x), right.max(spot.x)), ..spot };
        let step = self.unblocked(from, to.x - spot.x, mover, world);
        to.x = spot.x + step;
        let in_the_way = |spot: Spot| {
            graph.solid_at(level, graph.position(level, spot), graph.body.spacing(), Some(spot.ledge.part))
        };
        if level.has_platforms() && in_the_way(to).is_some() {
            // A platform that takes it into a wall leaves it behind, and one that takes it into a floor leaves it there.
            let behind = Spot { x: spot.x - level.step(spot.ledge.part).x, ..spot };
            let floor = || {
                graph.ground(level, from - Vec2::Y * graph.body.half_size().y, from.y - graph.body.spacing() / 2.0)?.1
            };
            to = if in_the_way(behind).is_none() { behind } else { floor().unwrap_or(to) };
        }
        let is_short = (to.x - spot.x).abs() * 2.0 < own.abs();
        mover.body.blocked = is_short
            || !mover.is_placed()
                && (mover.velocity.x - level.velocity(spot.ledge.part).x).abs() * 4.0 < mover.pace.x.abs();
        let [left, right] = graph.ends(to.ledge, 0.0);
        let beyond = graph.position(level, to) + Vec2::X * (free - to.x);
        let is_pushed_off = knock != 0.0
            && !(left..=right).contains(&free)
            && graph.solid_at(level, beyond + Vec2::X * graph.body.spacing().copysign(knock), 0.0, None).is_none();
        if is_pushed_off || !(left - graph.body.spacing()..=right + graph.body.spacing()).contains(&to.x) {
            (self.stance, mover.pace.x) = (Stance::Falling, mover.pace.x + std::mem::take(&mut mover.body.knock).x);
            return if is_pushed_off { beyond } else { graph.position(level, to) };
        }
        self.stance = Stance::Standing(to);
        graph.position(level, to)
    }

    /// As much of a step to the right as characters and loose things leave room for.
    #[inline]
    fn unblocked(&mut self, from: Vec2, mut step: f32, mover: &Mover, (graph, level): World) -> f32 {
        self.stopped_by = None;
        let mask = if mover.is_solid() && step != 0.0 { mover.info.collision_mask } else { 0 };
        for blocker in level.blockers.iter().filter(|blocker| blocker.layers & mask != 0) {
            let (middle, half) = (blocker.centre - graph.body.shape.centre, blocker.half_size + graph.body.half_size());
            let (ahead, skin) = ((middle.x - from.x) * step.signum(), graph.body.spacing() / 2.0);
            if (middle.y - from.y).abs() < half.y - graph.body.spacing()
                && ahead > half.x / 2.0
                && ahead - half.x - skin < step.abs()
            {
                (step, self.stopped_by) = ((ahead - half.x - skin).max(0.0).copysign(step), Some([middle, half]));
            }
        }
        step
    }

    fn leap(&mut self, flight: Flight, mover: &mut Mover, world: World, delta: f32) -> Vec2 {
        let Stance::Leaping(before) = std::mem::replace(&mut self.stance, Stance::Leaping(flight)) else {
            return flight.point;
        };
        let (graph, level) = world;
        // A script that moves the body is steered back to the trajectory.
        let (behind, own) = (before.point - mover.feet.xz(), (flight.point - before.point) / delta);
        let across = own.x + behind.x / if mover.is_placed() { delta } else { delta.max(CATCHING_UP) };
        mover.pace = Vec3::new(across, 0.0, own.y);
        mover.wanted = Vec3::X * (flight.trajectory.to.x - flight.start.x).clamp(-1.0, 1.0) * mover.journey.go.speed;
        if flight.landing.is_none() && graph.solid_at(level, flight.point, 2.0 * graph.body.spacing(), None).is_some() {
            self.stance = Stance::Falling;
            return before.point;
        } else if flight.elapsed < flight.seconds {
            return flight.point;
        }
        let spot = flight
            .landing
            .map(|landing| landing.0)
            .or_else(|| graph.spot_at(level, flight.point, graph.body.spacing()));
        self.stance = spot.filter(|_| mover.is_placed()).map_or(Stance::Falling, Stance::Standing);
        let onward = if mover.is_going() && mover.is_placed() { mover.journey.go.speed } else { 0.0 };
        mover.pace = Vec3::new(across.clamp(-onward, onward), 0.0, if spot.is_some() { 0.0 } else { mover.pace.z });
        spot.map_or(flight.point, |spot| graph.position(level, spot))
    }

    /// One frame under gravity, from `at`.
    fn fall(&mut self, mut at: Vec2, mover: &mut Mover, (graph, level): World, delta: f32) -> Vec2 {
        let (spacing, mut velocity) = (graph.body.spacing(), mover.pace.xz());
        self.stance = Stance::Falling;
        if !mover.is_placed() {
            // What it does not know of, such as a crate, may be holding it up. It then walks off that.
            let is_held =
                mover.velocity.z.abs() < self.gravity * delta / 2.0 && velocity.y > 4.0 * self.gravity * delta;
            let across = if is_held {
                mover.forward.x * mover.journey.go.speed * f32::from(mover.is_going())
            } else {
                velocity.x
            };
            let down = if is_held { 4.0 * self.gravity * delta } else { velocity.y };
            mover.pace = Vec3::new(across, 0.0, (down + self.gravity * delta).min(TERMINAL_SPEED));
            return at + mover.pace.xz() * delta;
        } else if let Some([top, bottom]) = graph.solid_at(level, at, 0.0, None) {
            // It started in a collider, or one has come to it.
            at.y = if at.y - top <= bottom - at.y + 2.0 * graph.body.half_size().y { top } else { bottom };
        }
        let steps = ((velocity.length() + self.gravity * delta) * delta / spacing).ceil().clamp(1.0, MOST_STEPS);
        for _ in 0..steps as u32 {
            velocity.y = (velocity.y + self.gravity * delta / steps).min(TERMINAL_SPEED);
            let next = at + velocity * delta / steps;
            match graph.solid_at(level, at.with_x(next.x), 0.0, None) {
                Some([top, _]) if at.y - top > 2.0 * spacing => velocity.x = 0.0,
                floor => at = Vec2::new(next.x, floor.map_or(at.y, |[top, _]| top)),
            }
            match graph.ground(level, at - Vec2::Y * 1e-4, next.y).filter(|_| velocity.y > 0.0) {
                Some((_, Some(spot))) => {
                    (self.stance, mover.pace, mover.body.knock) =
                        (Stance::Standing(spot), Vec3::ZERO, Vec3::X * velocity.x / 2.0);
                    return graph.position(level, spot);
                }
                // It slips down a slope that is too steep to stand on. In a cleft it stays.
                Some((top, None)) => {
                    let is_lower = |x: &f32| graph.solid_at(level, Vec2::new(*x, top + 1e-4), 0.0, None).is_none();
                    let side = [at.x - spacing, at.x + spacing].into_iter().find(is_lower);
                    (at, velocity) =
                        (Vec2::new(side.unwrap_or(at.x), top), velocity * Vec2::Y * f32::from(side.is_some()));
                }
                None if graph.solid_at(level, at.with_y(next.y), 0.0, None).is_some() => velocity.y = 0.0,
                None => at.y = next.y,
            }
        }
        mover.pace = lifted(velocity);
        at
    }
}
