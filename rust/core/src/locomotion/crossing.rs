//! Crossing a navigation link.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::flat_distance;
use super::map::Map;
use super::mover::{Mover, Outbox};
use super::order::Event;
use super::setup::{Action, Mode};
use super::walk::{OFF_FLOOR, TELEPORT};
use crate::base::ids::NodeId;

/// The slowest that an agent crosses by itself, in metres a second.
const SLOWEST: f32 = 1.0;
/// The next may enter a link once the one before is this many radii along it.
const HEADWAY_RADII: f32 = 3.0;

/// Who takes the body across, and where its feet will be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Crossing {
    /// The game has the body.
    Awaited {
        link: NodeId,
        to: Vec3,
    },
    Walked {
        to: Vec3,
    },
}

impl Mover {
    /// `ends` are on the mesh, which floats over the ground.
    pub(super) fn start_crossing(&mut self, link: NodeId, ends: [Vec3; 2], outbox: &mut Outbox) {
        let [from, to] = ends.map(|end| end - Vec3::Y * (ends[0].y - self.feet.y));
        (self.crossing, self.velocity) = (Some(Crossing::Awaited { link, to }), Vec3::ZERO);
        let lift = Vec3::Y * self.info.lift;
        outbox.events.push_back((self.agent, Event::LinkReached { link, from: from + lift, to: to + lift }));
    }

    pub(super) fn cross(&mut self, crossing: Crossing, map: &Map, delta: f32, outbox: &mut Outbox) -> Action {
        let (Crossing::Awaited { to, .. } | Crossing::Walked { to }) = crossing;
        if let Crossing::Awaited { link, .. } = crossing {
            if std::mem::take(&mut self.crosses_unheard) {
                let (from, to) = (self.pose().position, to + Vec3::Y * self.info.lift);
                outbox.events.push_back((self.agent, Event::LinkReached { link, from, to }));
            }
            self.pace = Vec3::ZERO;
            return if self.mode == Mode::Manual { Action::Leave } else { Action::ShowVelocity(self.velocity) };
        }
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
        let action = self.put(self.feet, feet, true, delta);
        if feet == to {
            self.finish_link(map);
        }
        action
    }

    /// Goes on from wherever the body is now.
    pub(super) fn finish_link(&mut self, map: &Map) {
        let Some(Crossing::Awaited { to, .. } | Crossing::Walked { to }) = self.crossing.take() else { return };
        let (pace, velocity) = (self.pace.with_y(0.0), self.velocity);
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
