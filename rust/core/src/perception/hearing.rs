//! Hearing, of noises and of allies' reports. Both are posted to a queue, the [`BroadcastQueue`], which each observer reads in
//! its own turn.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::index::{Entry, Index};
use super::kinds::{Scratch, Sense, SensorPose};
use super::memory::{Certainty, LastKnown, Level, RINGS_FOR};
use super::turn::{Sensing, closeness};
use super::{Name, PartId, Relation, Scene, Senses, Signal, filed_under};
use crate::base::ids::{NodeId, SpaceId};
use crate::base::time::Time;

/// Beyond this fraction of its radius a noise is faint, and the error in its perceived position grows.
const FAINT: f32 = 0.75;
/// Meters by which the occlusion ray stops short of a noise, so that the floor under it does not count as a wall.
const SURFACE_CLEARANCE: f32 = 0.25;
/// Seconds between removals of the broadcasts that every observer has read.
const SWEEP_INTERVAL: f64 = 0.25;
/// Bounds the board when a game makes noise faster than its sensors take turns. The oldest go first.
const MOST_BROADCASTS: usize = 16_384;
/// The most noises that one sensor attends to in a turn: the loudest.
const MOST_HEARD: usize = 16;

/// The sense of hearing: reads the noises and allies' reports that reach a sensor.
pub(super) struct Hearing;

impl Sense for Hearing {
    const WORD: &'static str = "hearing";

    fn sense(turn: &mut Sensing<impl Scene>, ears: &SensorPose, scratch: &mut Scratch) {
        turn.listen(ears, &mut scratch.nearby);
    }
}

/// A sound that sensors within `radius` meters can hear.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub position: Vec3,
    pub radius: f32,
    pub kind: Name,
    pub source: NodeId,
}

/// A sighting, as told to allies.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Report {
    pub node: NodeId,
    #[serde(skip)]
    pub part: PartId,
    pub last_known: LastKnown,
}

/// What a [`Broadcast`] carries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Message {
    /// `part` is the source's target, if it has one.
    Noise {
        kind: Name,
        source: NodeId,
        #[serde(skip)]
        part: Option<PartId>,
    },
    /// The sighting's time is on the space's clock, because each observer has a clock of its own.
    Report(Report),
}

/// A noise or a report, with where it comes from and how far it carries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Broadcast {
    pub position: Vec3,
    pub radius: f32,
    pub faction: Option<Name>,
    pub message: Message,
}

/// The queue of one space's broadcasts. Each has a serial number, and stays until every observer has read it.
#[derive(Debug, Default)]
pub(super) struct BroadcastQueue {
    pub broadcasts: VecDeque<Broadcast>,
    /// Posted in this frame. They become readable at the next [`BroadcastQueue::gather`].
    pub fresh: VecDeque<Broadcast>,
    pub first_serial: u64,
    index: Index,
    widest: f32,
    pub next_sweep: Time,
}

impl BroadcastQueue {
    /// The serial number that the next broadcast will get.
    pub fn next_serial(&self) -> u64 {
        self.readable_until() + self.fresh.len() as u64
    }

    pub fn readable_until(&self) -> u64 {
        self.first_serial + self.broadcasts.len() as u64
    }

    pub fn post(&mut self, broadcast: Broadcast) {
        if self.fresh.len() < MOST_BROADCASTS {
            self.fresh.push_back(broadcast);
        }
    }

    /// Makes posted broadcasts readable, and drops old ones. `first_unheard` gives the serial number of the oldest that
    /// some observer has not read.
    pub fn gather(&mut self, now: Time, first_unheard: impl FnOnce() -> u64) {
        let mut over = (self.broadcasts.len() + self.fresh.len()).saturating_sub(MOST_BROADCASTS);
        if !self.broadcasts.is_empty() && now >= self.next_sweep {
            self.next_sweep = now + Time::from_seconds(SWEEP_INTERVAL);
            over = over.max(first_unheard().min(self.readable_until()).saturating_sub(self.first_serial) as usize);
        }
        if over > 0 || !self.fresh.is_empty() {
            self.broadcasts.drain(..over);
            self.first_serial += over as u64;
            self.broadcasts.append(&mut self.fresh);
            self.reindex();
        }
    }

    pub fn reindex(&mut self) {
        self.index.rebuild(self.broadcasts.iter().map(|broadcast| broadcast.position));
        self.widest = self.broadcasts.iter().map(|broadcast| broadcast.radius).fold(0.0, f32::max);
    }
}

impl Senses {
    /// Posts a noise. Each sensor within its radius hears it in that sensor's next turn.
    pub fn make_noise(&mut self, space: SpaceId, Noise { position, radius, kind, source }: Noise) {
        let part = self.target_part(source);
        let faction = part.map(|part| self.targets[part].setup.faction).or_else(|| self.faction_of_body(source));
        if let Some(space) =
            self.spaces.get_mut(space).filter(|space| !space.round_robin.is_empty() || !space.held.is_empty())
        {
            space.board.post(Broadcast { position, radius, faction, message: Message::Noise { kind, source, part } });
        }
    }

    /// The faction of the sensors that `body` carries. `None` if it is only a distant ancestor of theirs, such as the
    /// level.
    fn faction_of_body(&self, body: NodeId) -> Option<Name> {
        let sensor = &self.sensors[filed_under(&self.sensors_by_ancestor, body).next()?];
        let observer = &self.observers[sensor.observer];
        [observer.body, sensor.setup.solid, sensor.parent].contains(&body).then_some(observer.faction)
    }
}

impl<S: Scene> Sensing<'_, S> {
    /// Reads the board through one sensor. `audible` is scratch space.
    fn listen(&mut self, ears: &SensorPose, audible: &mut Vec<Entry>) {
        let (board, hearing) = (&self.space.board, ears.sensor.tuning.hearing);
        if self.observer.unheard >= board.readable_until() {
            return;
        }
        let faintness = |place: u32| {
            let broadcast = &board.broadcasts[place as usize];
            let scale = if matches!(broadcast.message, Message::Noise { .. }) { hearing } else { 1.0 };
            broadcast.position.distance(ears.position) / (broadcast.radius * scale)
        };
        let first_unheard = self.observer.unheard.saturating_sub(board.first_serial);
        board
            .index
            .near(ears.position, board.widest * hearing.max(1.0), audible, |it| u64::from(it.1) >= first_unheard);
        audible
            .retain(|&(_, place)| faintness(place) <= 1.0 && self.cares_for(ears, &board.broadcasts[place as usize]));
        if audible.len() > MOST_HEARD {
            audible.sort_unstable_by(|a, b| faintness(a.1).total_cmp(&faintness(b.1)).then(a.1.cmp(&b.1)));
            audible.truncate(MOST_HEARD);
        }
        audible.sort_unstable_by_key(|entry| entry.1);
        for &(_, place) in audible.iter() {
            let serial = board.first_serial + u64::from(place);
            let broadcast = &board.broadcasts[place as usize];
            let received = !self.received.contains(&serial)
                && match broadcast.message {
                    Message::Report(report) => self.take_report(report),
                    Message::Noise { kind, source, part } => {
                        let noise = Noise { position: broadcast.position, radius: broadcast.radius, kind, source };
                        self.hear(ears, noise, part, faintness(place))
                    }
                };
            if received && self.observer.sensors.len() > 1 {
                self.received.push(serial);
            }
        }
    }

    fn cares_for(&self, ears: &SensorPose, broadcast: &Broadcast) -> bool {
        let relation = broadcast.faction.map(|faction| self.sides.factions.relation(self.observer.faction, faction));
        let from_friend = relation == Some(Relation::Friendly);
        match broadcast.message {
            Message::Report(_) => from_friend,
            Message::Noise { kind, source, .. } => {
                !(self.is_own(ears.sensor, source) || from_friend && kind == Name::FOOTSTEP)
            }
        }
    }

    /// Processes one noise. `faintness` is its distance over its audible range, ignoring walls. Returns false if a wall
    /// muffles it out of range.
    fn hear(&mut self, ears: &SensorPose, noise: Noise, part: Option<PartId>, mut faintness: f32) -> bool {
        let tuning = &ears.sensor.tuning;
        let muffled = faintness / (1.0 - tuning.wall_muffling).max(f32::MIN_POSITIVE);
        let end = noise.position.move_towards(ears.position, SURFACE_CLEARANCE);
        // Skip the occlusion ray for a noise that is loud even through a wall, or whose source is in view.
        let in_view = self.observer.memory.find(noise.source).is_some_and(|record| record.sight_rate.is_some());
        if muffled > faintness.max(FAINT) && !in_view && !self.is_clear(ears, end, noise.source) {
            faintness = muffled;
        }
        if faintness > 1.0 {
            return false;
        }
        let position = noise.position + self.scatter(tuning.hearing_error * (faintness - FAINT) / (1.0 - FAINT));
        self.news.signals.push(Signal::Heard { position, source: noise.source });
        if let Some(part) = part.filter(|&part| self.relation_to(part).is_some_and(|it| it != Relation::Friendly)) {
            let record = self.observer.memory.entry(noise.source, part);
            record.ringing = (tuning.hearing_gain * closeness(faintness), RINGS_FOR);
            if record.is_seen_in_this_turn() {
                return true;
            }
            record.place(LastKnown::still(position, position, Hearing::NAME, self.now), Certainty::Placed);
        }
        self.observer.memory.stimulate(position, noise.kind, noise.source, self.now, self.news);
        true
    }

    /// A random horizontal offset of at most `radius`.
    fn scatter(&mut self, radius: f32) -> Vec3 {
        if radius <= 0.0 {
            return Vec3::ZERO;
        }
        let (sin, cos) = self.observer.random.between(0.0, TAU).sin_cos();
        Vec3::new(cos as f32, 0.0, sin as f32) * radius * self.observer.random.unit().sqrt() as f32
    }

    fn take_report(&mut self, Report { node, part, last_known }: Report) -> bool {
        if self.relation_to(part) != Some(Relation::Hostile) {
            return false;
        }
        let last_known =
            LastKnown { at: self.now - (self.space.now - last_known.at), sense: Name::REPORT, ..last_known };
        let record = self.observer.memory.entry(node, part);
        // Only a newer sighting counts, which also makes a sender ignore its own report.
        if record.last_known.at < last_known.at {
            record.place(last_known, Certainty::Identified);
            record.awareness = record.awareness.max(Level::Alerted.threshold());
            self.draw_attention(last_known.origin, Name::REPORT, node);
        }
        true
    }
}
