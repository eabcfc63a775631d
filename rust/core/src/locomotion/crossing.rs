//! Crossing a navigation link.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::flat_distance;
use super::jumping::barrier_across_jump;
use super::map::Map;
use super::mover::{Mover, Outbox};
use super::order::Event;
use super::setup::{Action, Mode, Probe};
use super::walk::{OFF_FLOOR, TELEPORT};
use crate::base::ids::{AgentId, NodeId};
use crate::navigation::OffMesh;

/// The slowest that an agent crosses by itself, in meters a second.
const SLOWEST: f32 = 1.0;
/// Meters from where it rests at which the game has moved it.
const MOVED: f32 = 0.1;
/// The next may enter a link once the one before is this many radii along it.
pub(super) const HEADWAY_RADII: f32 = 3.0;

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
    /// Through whatever is in the way, in the seconds that are `left`. It is no journey, and nothing is told of it.
    Glided {
        to: Vec3,
        left: f32,
        /// Then it rests there.
        stays: bool,
    },
    /// Held where its collider could not be, as on a chair, until it goes somewhere or is pushed or moved.
    Resting {
        to: Vec3,
    },
    /// With no gravity, it is a step from one cell to the next.
    Jumped {
        to: Vec3,
        /// Its upward speed, the pull against that, and the seconds until it lands.
        rise: f32,
        gravity: f32,
        left: f32,
    },
}

impl Crossing {
    pub fn is_jump(self) -> bool {
        matches!(self, Self::Jumped { gravity, .. } if gravity != 0.0)
    }

    pub fn end(&mut self) -> &mut Vec3 {
        let (Self::Awaited { to, .. }
        | Self::Starting { to, .. }
        | Self::Walked { to }
        | Self::Glided { to, .. }
        | Self::Resting { to }
        | Self::Jumped { to, .. }) = self;
        to
    }
}

impl super::Motion {
    /// Puts the body's feet on a place after `seconds`, unless it is on a link or in a jump. One that `stays` is not
    /// pushed out of what it overlaps.
    pub fn glide_to(&mut self, agent: AgentId, feet: Vec3, seconds: f32, stays: bool) {
        let is_free = |mover: &&mut Mover| {
            matches!(mover.crossing, None | Some(Crossing::Glided { .. } | Crossing::Resting { .. }))
        };
        if let Some(mover) = self.movers.get_mut(agent).filter(is_free).filter(|_| super::is_place(feet)) {
            (mover.crossing, mover.pace) = (Some(Crossing::Glided { to: feet, left: seconds, stays }), Vec3::ZERO);
        }
    }

    /// Of a body that can be put on a spot and turned there: any but a vehicle, and one that a script or forces move.
    pub fn nimble_feet(&self, agent: AgentId) -> Option<Vec3> {
        let is_nimble = |it: &&Mover| !it.is_moved_by_others() && it.abilities.kind != super::Kind::Drive;
        self.movers.get(agent).filter(is_nimble).map(|mover| mover.feet)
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
            Crossing::Resting { to } => {
                self.crossing = self
                    .crossing
                    .filter(|_| !self.is_going() && self.body.knock == Vec3::ZERO && self.feet.distance(to) < MOVED);
                let turned = self.turn(delta, outbox);
                self.put(self.feet, self.feet, turned, delta)
            }
            Crossing::Glided { to, left, stays } => {
                self.crossing = (left > delta).then_some(Crossing::Glided { to, left: left - delta, stays });
                let (feet, turned) = (self.feet.lerp(to, (delta / left).min(1.0)), self.turn(delta, outbox));
                let action = self.put(if left > 0.0 { self.feet } else { feet }, feet, turned || left == 0.0, delta);
                if self.crossing.is_none() {
                    self.land(map, feet);
                    self.journey.restart();
                    outbox.woken.push(self.agent);
                    self.crossing = stays.then_some(Crossing::Resting { to });
                    return Action::Place(self.pose());
                }
                action
            }
            Crossing::Jumped { gravity: 0.0, to, left, .. } => self.step_to_cell(to, left, map, delta, outbox),
            Crossing::Jumped { .. } => self.fly_arc(map, delta, outbox),
        }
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
