//! An observer's memory: last known positions, awareness of each target, and the latest stimulus and damage.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::relations::CachedRelation;
use super::{Name, PartId, Reason, Signal, Tuning};
use crate::base::geometry::Size;
use crate::base::ids::NodeId;
use crate::base::time::Time;

pub(super) const FULL_AWARENESS: f32 = 100.0;
/// Seconds for which a noise, or another sense than sight, goes on raising awareness.
pub(super) const RINGS_FOR: f32 = 1.0;
/// How far awareness must fall below a level's threshold before the level drops.
const HYSTERESIS: f32 = 10.0;
/// The time of an event that has never happened.
pub(super) const NEVER: Time = Time(-Time::NEVER.0);

/// How alarmed an observer is by one target: its awareness, in steps with hysteresis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    #[default]
    Unaware,
    Suspicious,
    Alerted,
    Hostile,
}

impl Level {
    /// The awareness at which the level starts.
    pub fn threshold(self) -> f32 {
        match self {
            Self::Unaware => 0.0,
            Self::Suspicious => 20.0,
            Self::Alerted => 50.0,
            Self::Hostile => 80.0,
        }
    }

    fn after(self, awareness: f32) -> Self {
        let holds = |level: &Self| awareness >= level.threshold() - if *level <= self { HYSTERESIS } else { 0.0 };
        [Self::Hostile, Self::Alerted, Self::Suspicious].into_iter().find(holds).unwrap_or(Self::Unaware)
    }
}

/// What an agent knows of a target. Every value is the last known one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub node: NodeId,
    /// The point that was perceived.
    pub position: Vec3,
    /// The node's own origin, to walk to.
    pub origin: Vec3,
    pub velocity: Vec3,
    /// That of a person, until it has been seen.
    pub size: Size,
    pub visible: bool,
    /// Seconds; infinite if it was never seen.
    pub unseen_for: f32,
    /// Seconds that it has been visible without a break.
    pub seen_for: f32,
    /// Seconds since the position was last updated. Unlike `age`, it is not held at 0 while the target is visible.
    pub look_age: f32,
    /// From 0 to 100.
    pub awareness: f32,
    pub level: Level,
    /// Seconds since any sense located it; 0 while it is visible.
    pub age: f32,
    /// Falls from 1 to 0 over `memory_time`, after which the target is forgotten.
    pub confidence: f32,
    /// The sense that located it last.
    pub sense: Name,
}

/// Something to investigate: a noise, a glimpse, a hit, a report or a thing of interest. Trees read it as `noise`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stimulus {
    pub position: Vec3,
    pub kind: Name,
    pub source: NodeId,
    /// Seconds.
    pub age: f32,
}

/// The last hit that an agent took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    pub amount: f32,
    pub source: NodeId,
    pub position: Option<Vec3>,
    /// Seconds.
    pub age: f32,
}

/// How much an observer knows of a target, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Certainty {
    /// It raises awareness, but has no known position yet.
    Glimpsed,
    /// It has a known position, but cannot be chosen as the target yet.
    Placed,
    /// It can be chosen as the target.
    Identified,
}

/// Whether a target is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum View {
    Hidden,
    /// In view but not yet seen. Holds the seconds of reaction time that have passed.
    Reacting(f32),
    Seen,
}

/// A last known position: where a target was sensed, by which sense and when.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LastKnown {
    pub position: Vec3,
    pub origin: Vec3,
    pub velocity: Vec3,
    pub sense: Name,
    pub at: Time,
}

impl LastKnown {
    pub fn still(position: Vec3, origin: Vec3, sense: Name, at: Time) -> Self {
        Self { position, origin, velocity: Vec3::ZERO, sense, at }
    }
}

/// An observer's memory of one target. Games and trees read it as a [`Contact`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub node: NodeId,
    #[serde(skip)]
    pub part: PartId,
    #[serde(skip)]
    pub standing: CachedRelation,
    pub certainty: Certainty,
    pub view: View,
    pub last_known: LastKnown,
    /// The target's origin and facing at the last look that had it in view.
    pub sighted_origin: Vec3,
    pub facing: Vec3,
    pub size: Size,
    pub sighted_at: Time,
    pub seen_at: Time,
    /// When it last became visible.
    pub seen_since: Time,
    pub hurt_at: Time,
    pub awareness: f32,
    pub level: Level,
    /// The awareness per second that sight adds in this turn. `None` if no sensor has it in view.
    pub sight_rate: Option<f32>,
    /// The awareness per second from the latest sense other than sight, and the seconds for which it still applies.
    pub ringing: (f32, f32),
}

impl Record {
    /// Updates the last known position, unless a later one is known.
    pub fn place(&mut self, last_known: LastKnown, certainty: Certainty) {
        if last_known.at >= self.last_known.at {
            self.last_known = last_known;
        }
        self.certainty = self.certainty.max(certainty);
    }

    /// Raises awareness by `rate` a second for the next second, unless something is raising it faster already.
    pub fn raise_awareness(&mut self, rate: f32) {
        if self.ringing.1 <= 0.0 || self.ringing.0 <= rate {
            self.ringing = (rate, RINGS_FOR);
        }
    }

    /// Whether any of the observer's sensors has seen it in this turn. Less exact senses then leave its position alone.
    pub fn is_seen_in_this_turn(&self) -> bool {
        self.view == View::Seen && self.sight_rate.is_some()
    }

    pub fn contact(&self, now: Time, tuning: &Tuning) -> Contact {
        let visible = self.view == View::Seen;
        let LastKnown { position, origin, velocity, sense, at } = self.last_known;
        let (unseen_for, age) = if visible { (0.0, 0.0) } else { (since(self.seen_at, now), since(at, now)) };
        let confidence = if visible { 1.0 } else { (1.0 - age / tuning.memory_time).max(0.0) };
        let Self { node, awareness, level, size, .. } = *self;
        let (seen_for, look_age) = (if visible { since(self.seen_since, now) } else { 0.0 }, since(at, now));
        Contact {
            node,
            position,
            origin,
            velocity,
            size,
            visible,
            unseen_for,
            seen_for,
            look_age,
            awareness,
            level,
            age,
            confidence,
            sense,
        }
    }

    /// Advances awareness by `delta` seconds. Sight raises it, or else another sense does, or else it decays.
    pub fn integrate(&mut self, delta: f32, decay: f32) {
        let (hearing_rate, rings_for) = self.ringing;
        let rang = rings_for.min(delta);
        let change = self.sight_rate.map_or(hearing_rate * rang - decay * (delta - rang), |rate| rate * delta);
        self.ringing.1 -= rang;
        self.awareness = (self.awareness + change).clamp(0.0, FULL_AWARENESS);
    }

    pub fn update_level(&mut self, news: &mut News) {
        let level = self.level.after(self.awareness);
        if level != std::mem::replace(&mut self.level, level) {
            news.tell(Signal::LevelChanged { target: self.node, level }, Reason::Level);
        }
        if level == Level::Hostile && self.certainty == Certainty::Placed {
            self.certainty = Certainty::Identified;
        }
    }

    pub fn lose_sight(&mut self, news: &mut News) {
        if std::mem::replace(&mut self.view, View::Hidden) == View::Seen {
            news.tell(Signal::Lost(self.node), Reason::Lost);
        }
    }

    /// Emits the signals for a record that is being forgotten: lost, level changed and forgot.
    pub fn close(mut self, news: &mut News) {
        self.lose_sight(news);
        self.awareness = 0.0;
        self.update_level(news);
        if self.certainty > Certainty::Glimpsed {
            news.signals.push(Signal::Forgot(self.node));
        }
    }
}

/// Seconds from `then` to `now`.
pub(super) fn since(then: Time, now: Time) -> f32 {
    if then == NEVER { f32::INFINITY } else { (now - then).seconds() as f32 }
}

/// The signals that an observer's sensors must emit, and the reasons to wake its brain.
#[derive(Debug, Default)]
pub(super) struct News {
    pub signals: Vec<Signal>,
    pub reasons: Vec<Reason>,
}

impl News {
    pub fn tell(&mut self, signal: Signal, reason: Reason) {
        self.signals.push(signal);
        self.wake(reason);
    }

    pub fn wake(&mut self, reason: Reason) {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }
}

/// All that one observer remembers. Its times are on the observer's own clock, which stands still while it is paused.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    pub records: Vec<Record>,
    /// The chosen target's index in `records`, and when it was chosen.
    pub chosen: Option<(usize, Time)>,
    /// The things of interest that it has noticed. Each is noticed only once.
    pub noticed: Vec<PartId>,
    pub stimulus: Option<(Stimulus, Time)>,
    pub damage: Option<(Damage, Time)>,
}

impl Memory {
    pub fn find(&self, node: NodeId) -> Option<&Record> {
        self.records.iter().find(|record| record.node == node)
    }

    pub fn target(&self) -> Option<&Record> {
        self.records.get(self.chosen?.0)
    }

    /// The record of `node`, which is made if there is none.
    pub fn entry(&mut self, node: NodeId, part: PartId) -> &mut Record {
        let place = self.records.iter().position(|record| record.node == node).unwrap_or_else(|| {
            self.records.push(Record {
                node,
                part,
                standing: CachedRelation::Unjudged,
                certainty: Certainty::Glimpsed,
                view: View::Hidden,
                last_known: LastKnown::still(Vec3::ZERO, Vec3::ZERO, Name::NONE, NEVER),
                sighted_origin: Vec3::ZERO,
                facing: Vec3::ZERO,
                size: Size::PERSON,
                sighted_at: NEVER,
                seen_at: NEVER,
                seen_since: NEVER,
                hurt_at: NEVER,
                awareness: 0.0,
                level: Level::Unaware,
                sight_rate: None,
                ringing: (0.0, 0.0),
            });
            self.records.len() - 1
        });
        &mut self.records[place]
    }

    pub fn stimulate(&mut self, position: Vec3, kind: Name, source: NodeId, now: Time, news: &mut News) {
        self.stimulus = Some((Stimulus { position, kind, source, age: 0.0 }, now));
        news.wake(Reason::Noise);
    }

    pub fn mentions(&self, part: PartId) -> bool {
        self.records.iter().any(|record| record.part == part) || self.noticed.contains(&part)
    }

    pub fn drop_part(&mut self, part: PartId, news: &mut News) {
        self.noticed.retain(|noticed| *noticed != part);
        self.forget(news, |record| record.part == part);
    }

    /// Drops the records for which `over` is true, and the latest stimulus if it came from one of their targets.
    pub fn forget(&mut self, news: &mut News, over: impl Fn(&Record) -> bool) {
        for place in (0..self.records.len()).rev() {
            if !over(&self.records[place]) {
                continue;
            }
            let record = self.records.remove(place);
            if record.certainty > Certainty::Glimpsed {
                self.stimulus.take_if(|(stimulus, _)| stimulus.source == record.node);
            }
            record.close(news);
            if self.chosen.take_if(|chosen| chosen.0 == place).is_some() {
                news.wake(Reason::Target);
            } else if let Some((chosen, _)) = &mut self.chosen {
                *chosen -= usize::from(*chosen > place);
            }
        }
    }
}
