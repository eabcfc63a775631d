//! Crossing a navigation link, and jumping.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::map::Map;
use super::mover::{Mover, Outbox};
use super::order::Event;
use super::setup::{Action, Mode, Probe, Support};
use super::walk::{OFF_FLOOR, TELEPORT};
use super::{flat, flat_distance};
use crate::base::ids::NodeId;
use crate::navigation::OffMesh;
use crate::navigation::arc::Arc;
use crate::navigation::navmesh::{Barrier, on_ground};

/// The slowest that an agent crosses by itself, in metres a second.
const SLOWEST: f32 = 1.0;
/// The next may enter a link once the one before is this many radii along it.
const HEADWAY_RADII: f32 = 3.0;

/// An arc over a link may be this many metres higher than the usual one.
const LINK_HEADROOM: f32 = 1.2;
/// A link is walked if there is ground within a step of it at every this many metres.
const FOOTHOLDS: f32 = 0.5;
/// Seconds that a body which others move may be late for its landing.
const LATE: f32 = 0.4;

/// Who takes the body across, and where its feet will be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Crossing {
    /// The game has the body.
    Awaited {
        link: NodeId,
        to: Vec3,
    },
    /// It has yet to see whether there is room for an arc. Only a link is crossed without one.
    Starting {
        to: Vec3,
        is_jump: bool,
    },
    Walked {
        to: Vec3,
    },
    Jumped {
        to: Vec3,
        /// Its upward speed, the pull against that, and the seconds until it lands.
        rise: f32,
        gravity: f32,
        left: f32,
    },
}

impl Crossing {
    pub fn end(&mut self) -> &mut Vec3 {
        let (Self::Awaited { to, .. } | Self::Starting { to, .. } | Self::Walked { to } | Self::Jumped { to, .. }) =
            self;
        to
    }
}

impl Mover {
    /// `ends` are on the mesh, which floats over the ground.
    pub(super) fn start_crossing(&mut self, link: OffMesh, ends: [Vec3; 2], outbox: &mut Outbox) {
        let [from, to] = ends.map(|end| end - Vec3::Y * (ends[0].y - self.feet.y));
        let OffMesh::Link(link) = link else {
            self.crossing = Some(Crossing::Starting { to: ends[1], is_jump: true });
            return;
        };
        (self.crossing, self.velocity) = (Some(Crossing::Awaited { link, to }), Vec3::ZERO);
        let lift = Vec3::Y * self.info.lift;
        outbox.events.push_back((self.agent, Event::LinkReached { link, from: from + lift, to: to + lift }));
    }

    pub(super) fn cross(
        &mut self,
        crossing: Crossing,
        map: &Map,
        delta: f32,
        probe: &mut impl Probe,
        outbox: &mut Outbox,
    ) -> Action {
        match crossing {
            Crossing::Awaited { link, to } => {
                if std::mem::take(&mut self.crosses_unheard) {
                    let (from, to) = (self.pose().position, to + Vec3::Y * self.info.lift);
                    outbox.events.push_back((self.agent, Event::LinkReached { link, from, to }));
                }
                self.pace = Vec3::ZERO;
                if self.is_moved_by_others() { Action::Leave } else { Action::ShowVelocity(self.velocity) }
            }
            Crossing::Starting { to, is_jump } => {
                self.crossing =
                    self.take_off(map, to, is_jump, probe, outbox).or((!is_jump).then_some(Crossing::Walked { to }));
                let Some(crossing) = self.crossing else {
                    // Something has come in the way since the jump was found.
                    self.journey.hindered_for = self.journey.go.goal;
                    self.journey.avoid(barrier_across_jump([self.feet, to], self.info.radius));
                    self.journey.path.clear();
                    self.refuse_jump(outbox);
                    return Action::Leave;
                };
                self.cross(crossing, map, delta, probe, outbox)
            }
            Crossing::Walked { to } => self.walk_across(to, map, delta, outbox),
            Crossing::Jumped { to, rise, gravity, left } => {
                let seconds = delta.min(left.max(0.0));
                let next = Crossing::Jumped { to, rise: rise - gravity * delta, gravity, left: left - delta };
                // The height is worked out back from the landing, so that a body which lags is brought back to the arc.
                let (rest, rise) = (left - seconds, rise - gravity * seconds);
                let feet = self
                    .feet
                    .lerp(to, seconds / left.max(f32::EPSILON))
                    .with_y(to.y - rise * rest + gravity * rest * rest / 2.0);
                self.crossing = Some(next);
                self.fly_arc(if rest > 0.0 { feet } else { to }, left - delta, map, delta, outbox)
            }
        }
    }

    /// Starts an arc to `to`, if there is room for one and a need.
    fn take_off(
        &mut self,
        map: &Map,
        to: Vec3,
        is_jump: bool,
        probe: &mut impl Probe,
        outbox: &mut Outbox,
    ) -> Option<Crossing> {
        let (gravity, step_height) = (probe.gravity(), self.gait(map, true).step_height);
        // A script that moves the body knows nothing of jumps, unless the body was given some.
        if self.info.is_flat
            || gravity <= 0.0
            || self.info.locked.any()
            || self.mode == Mode::Manual && !self.abilities.jumps()
        {
            return None;
        }
        let (level, from, count) =
            (probe.level(), self.feet, (flat_distance(self.feet, to) / FOOTHOLDS).ceil().max(2.0));
        let to = on_ground(if is_jump { to } else { to + Vec3::Y * step_height / 2.0 }, level)?;
        let mut footholds = (1..count as u32).map(|index| from.lerp(to, index as f32 / count) + Vec3::Y * step_height);
        if !is_jump
            && (to.y - from.y).abs() < flat_distance(from, to)
            && footholds.all(|point| level.ground(point, 2.0 * step_height).is_some())
        {
            return None;
        }
        let arc = Arc::find(
            from,
            to,
            if is_jump { self.abilities.jump_height + LINK_HEADROOM } else { LINK_HEADROOM },
            self.hull(),
            level,
        )?;
        let ((rise, left), lift) = (arc.launch(gravity), Vec3::Y * self.info.lift);
        (self.pace, self.body.owes_landing, self.spot) = ((flat(to - from) / left).with_y(rise), true, None);
        outbox.events.push_back((self.agent, Event::Jumped { from: from + lift, to: to + lift }));
        Some(Crossing::Jumped { to, rise, gravity, left })
    }

    /// Takes the body to `feet`, `left` seconds before it is due to land.
    fn fly_arc(&mut self, feet: Vec3, left: f32, map: &Map, delta: f32, outbox: &mut Outbox) -> Action {
        let Some(Crossing::Jumped { to, rise, .. }) = self.crossing else { return Action::Leave };
        let headway = HEADWAY_RADII * self.crowd_radius();
        if let Some(ticket) = &mut self.journey.ticket {
            ticket.leads_at = (self.feet.distance(ticket.passage.entry.point) > headway).then_some(f32::INFINITY);
        }
        let velocity = (feet - self.feet) / delta;
        self.pace =
            if self.mode == Mode::Manual { (flat(to - self.feet) / left.max(0.1)).with_y(rise) } else { velocity };
        self.wanted = flat(self.pace);
        self.turn(delta, outbox);
        if !self.is_moved_by_others() {
            let action = self.put(self.feet, feet, true, delta);
            if left <= 0.0 {
                self.finish_link(map);
            }
            return action;
        }
        let has_landed = rise < 0.0 && (self.feet.y - to.y).abs() < 0.1 && left < LATE / 2.0;
        let is_knocked_off = self.mode != Mode::Manual && self.feet.distance(feet) > TELEPORT;
        if has_landed || left < -LATE || is_knocked_off {
            self.finish_link(map);
        }
        match self.mode == Mode::Manual || is_knocked_off {
            true => Action::Leave,
            false => Action::Force { velocity, forward: Some(self.forward), support: Support::Held },
        }
    }

    /// A push has spoilt its jump. It falls as a thrown body does, and finds a new way from where it lands.
    pub(super) fn abandon_jump(&mut self) {
        (self.crossing, self.body.airborne, self.body.rise) = (None, true, self.pace.y);
        if !self.is_moved_by_others() {
            self.body.knock += flat(self.pace);
        }
        self.body.ground.forget();
        self.journey.restart();
    }

    fn walk_across(&mut self, to: Vec3, map: &Map, delta: f32, outbox: &mut Outbox) -> Action {
        let (mut speed, headway) = (self.journey.go.speed.max(SLOWEST), HEADWAY_RADII * self.crowd_radius());
        if let Some(ticket) = &mut self.journey.ticket {
            speed = speed.min(ticket.speed_limit);
            ticket.leads_at = (flat_distance(self.feet, ticket.passage.entry.point)
                .max((self.feet.y - ticket.passage.entry.point.y).abs() - self.info.height)
                > headway)
                .then_some(speed);
        }
        let feet = self.feet.move_towards(to, speed * delta);
        self.pace = (feet - self.feet) / delta;
        self.wanted = self.pace;
        self.turn(delta, outbox);
        if self.mode == Mode::Manual {
            if flat_distance(self.feet, to) < self.info.radius / 2.0 && (self.feet.y - to.y).abs() < OFF_FLOOR {
                self.finish_link(map);
            }
            return Action::Leave;
        }
        // No force would take a rigid body through what lies between.
        let action = self.put(self.feet, feet, true, delta);
        if feet == to {
            self.finish_link(map);
        }
        action
    }

    /// Goes on from wherever the body is now.
    pub(super) fn finish_link(&mut self, map: &Map) {
        let Some(to) = self.crossing.take().as_mut().map(|crossing| *crossing.end()) else { return };
        let (pace, velocity) = (self.pace.with_y(0.0).clamp_length_max(self.journey.go.speed), self.velocity);
        self.land(map, self.feet);
        (self.pace, self.velocity, self.journey.ticket) = (pace, velocity, None);
        if self.feet.distance(to) < TELEPORT && !self.journey.path.is_empty() {
            let walker = self.walker(map);
            self.journey.replace_path(self.feet, |path| {
                path.advance(walker);
                if path.after_next().is_some_and(|after| walker.sees(after) == Some(true)) && !path.is_at_link() {
                    path.advance(walker);
                }
            });
            self.journey.monitor.start_again(self.journey.path.remaining(self.feet));
        } else {
            self.journey.restart();
        }
    }
}

/// Closes a jump, and those right beside it.
pub(super) fn barrier_across_jump([from, to]: [Vec3; 2], radius: f32) -> Barrier {
    let across = flat(to - from).normalize_or_zero().cross(Vec3::Y) * 2.0 * radius;
    Barrier([across, -across].map(|side| from.midpoint(to).with_y(from.y) + side))
}
