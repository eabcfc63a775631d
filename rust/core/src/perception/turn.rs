//! One frame of sensing, and one observer's turn in it.

use glam::{FloatExt, Vec3};

use super::hearing::{Broadcast, Message, Report};
use super::kinds::{self, SensorPose};
use super::memory::{Certainty, LastKnown, News, Record, View, since};
use super::observers::{Clock, Observer, Sensor, SensorSetup};
use super::relations::{CachedRelation, Relations};
use super::{Name, ObserverId, PartId, Reason, Relation, Scene, Senses, Space, filed_under};
use crate::base::budget::{Budget, Work};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::Ray;
use crate::base::prefetch::prefetch;
use crate::base::round_robin::Batch;
use crate::base::time::Time;

/// How fast awareness rises at the edge of a sense's reach, compared with right beside it.
const GAIN_AT_EDGE: f32 = 0.5;
/// Seconds before a continuing stimulus of the same kind wakes the brain again.
const REMINDER_INTERVAL: f32 = 0.5;

/// To replace the chosen target, another must be this many times as threatening, and this many seconds must have passed
/// since the choice.
const SWITCH_MARGIN: f32 = 1.3;
const SWITCH_DELAY: f32 = 1.0;
/// The distance, in meters, at which a target's threat is halved.
const HALF_THREAT_DISTANCE: f32 = 8.0;
const HIDDEN_THREAT: f32 = 0.3;
/// A target that has just hurt the agent has its threat multiplied by this. The effect fades over `GRUDGE_TIME`
/// seconds.
const ATTACKER_THREAT: f32 = 4.0;
const GRUDGE_TIME: f32 = 6.0;

/// The factor on awareness gain at a distance, which is given as a fraction of the sense's range.
pub(super) fn closeness(part_of_reach: f32) -> f32 {
    1.0.lerp(GAIN_AT_EDGE, part_of_reach.min(1.0))
}

/// The context of one observer's turn: its memory, and everything that a sense may read.
pub(super) struct Sensing<'a, S> {
    pub observer: &'a mut Observer,
    pub now: Time,
    pub news: &'a mut News,
    pub space: &'a Space,
    pub sides: Relations<'a>,
    pub light: f32,
    pub scene: &'a mut S,
    pub budget: &'a mut Budget,
    /// Seconds until the observer needs an extra turn, because a reaction time or a report's delay ends then.
    pub look_again_in: f32,
    /// The serial numbers of the broadcasts received in this turn, so that two sensors do not both process one.
    pub received: Vec<u64>,
}

impl<S: Scene> Sensing<'_, S> {
    pub fn is_clear(&mut self, eyes: &SensorPose, point: Vec3, body: NodeId) -> bool {
        let setup = &eyes.sensor.setup;
        if setup.grid.is_some() {
            return self.scene.sees_on_grid(setup, eyes.position, point);
        }
        setup.occlusion_mask == 0 || {
            let from = eyes.ray_start.get().unwrap_or_else(|| self.ray_start(eyes));
            self.is_open(setup, [from, point], body)
        }
    }

    fn is_open(&mut self, setup: &SensorSetup, [from, to]: [Vec3; 2], body: NodeId) -> bool {
        let own = if self.observer.body.is_some() { self.observer.body } else { setup.solid };
        self.budget.charge(Work::Ray);
        self.scene.physics().is_clear(&Ray::new(from, to, setup.occlusion_mask).ignoring(own, body))
    }

    /// The eyes, unless they poke into or through a wall. Rays then start in the middle of the body.
    fn ray_start(&mut self, eyes: &SensorPose) -> Vec3 {
        /// Eyes that are within this many meters of the middle are inside the body.
        const INSIDE: f32 = 0.05;
        let middle = self.scene.carrier_of(eyes.part).map_or(eyes.position, |origin| origin.with_y(eyes.position.y));
        let is_free = middle.distance_squared(eyes.position) < INSIDE * INSIDE
            || self.is_open(&eyes.sensor.setup, [middle, eyes.position], eyes.sensor.setup.solid);
        let start = if is_free { eyes.position } else { middle };
        eyes.ray_start.set(Some(start));
        start
    }

    pub fn is_own(&self, sensor: &Sensor, node: NodeId) -> bool {
        let body = if self.observer.body.is_some() { self.observer.body } else { sensor.parent };
        node.is_some() && [body, sensor.setup.solid].contains(&node)
    }

    pub fn relation_to(&self, part: PartId) -> Option<Relation> {
        self.sides.relation(self.observer.faction, part)
    }

    /// Makes `position` the agent's latest `noise`. A cause that lasts for many turns wakes the brain only now and
    /// then.
    pub fn draw_attention(&mut self, position: Vec3, kind: Name, source: NodeId) {
        let memory = &mut self.observer.memory;
        if !memory.stimulus.is_some_and(|(last, at)| last.kind == kind && since(at, self.now) < REMINDER_INTERVAL) {
            memory.stimulate(position, kind, source, self.now, self.news);
        }
    }

    /// Updates awareness of each target, and forgets those that have faded or become friends.
    fn remember(&mut self, delta: f32) {
        self.observer.update_relations(self.sides);
        let Observer { memory, tuning, .. } = &mut *self.observer;
        for record in &mut memory.records {
            if record.sight_rate.is_none() {
                record.lose_sight(self.news);
            }
            record.integrate(delta, tuning.awareness_decay);
            record.sight_rate = None;
        }
        memory.forget(self.news, |record| {
            let faded = match record.certainty {
                Certainty::Glimpsed => record.awareness <= 0.0,
                _ => since(record.last_known.at, self.now) > tuning.memory_time,
            };
            faded && record.view == View::Hidden || record.standing == CachedRelation::Friend
        });
    }

    /// Starts a report of the target while it is in sight, and returns one whose delay is over.
    fn report(&mut self) -> Option<Broadcast> {
        let Observer { memory, tuning, report, position, faction, .. } = &mut *self.observer;
        if tuning.report_range > 0.0 && report.is_none() {
            let due = self.now + Time::from_seconds(tuning.report_delay.into());
            let seen = memory.target().filter(|record| record.view == View::Seen);
            *report = seen
                .map(|record| (Report { node: record.node, part: record.part, last_known: record.last_known }, due));
        }
        let (Report { node, part, last_known }, due) = (*report)?;
        if !self.now.reached(due) {
            self.look_again_in = self.look_again_in.min(since(self.now, due));
            return None;
        }
        *report = None;
        let last_known = LastKnown { at: self.space.now - (self.now - last_known.at), ..last_known };
        let message = Message::Report(Report { node, part, last_known });
        Some(Broadcast { position: (*position)?, radius: tuning.report_range, faction: Some(*faction), message })
    }
}

impl Senses {
    /// Gives the observers that are due their turns, while the budget has room.
    pub fn run(&mut self, space: SpaceId, delta: Time, budget: &mut Budget, scene: &mut impl Scene) {
        let Some(here) = self.spaces.get_mut(space) else { return };
        here.now += delta;
        here.round_robin.start_frame(delta);
        self.make_footsteps(space, delta, scene);
        let mut gathered = false;
        loop {
            if let Some(batch) = self.spaces[space].round_robin.next_batch() {
                self.prefetch_turns(&batch);
            }
            let Some((id, elapsed)) = self.spaces[space].round_robin.next_due() else { break };
            if !std::mem::replace(&mut gathered, true) {
                self.gather(space, scene);
            }
            self.take_turn(id, elapsed, budget, scene);
            if !budget.has_room() {
                break;
            }
        }
    }

    /// Lets `delta` pass for one brain, which senses now. In a long turn it looks twice, so that it has time to react.
    pub fn advance_alone(&mut self, agent: AgentId, delta: Time, budget: &mut Budget, scene: &mut impl Scene) {
        /// In seconds.
        const LONG_TURN: f64 = 0.2;
        const FIRST_LOOK: f64 = 1e-3;
        let Some(id) = self.brains.get(agent).and_then(|brain| brain.observer) else { return };
        self.stop(id);
        self.gather(self.observers[id].space, scene);
        let first = (delta.seconds() >= LONG_TURN).then(|| Time::from_seconds(FIRST_LOOK));
        for part in first.into_iter().chain([delta - first.unwrap_or(Time::ZERO)]) {
            if let Clock::Stopped { at, .. } = &mut self.observers[id].clock {
                *at += part;
            }
            self.take_turn(id, part, budget, scene);
        }
        self.refresh(id);
    }

    /// Prefetches what a batch of turns will read. Each loop follows pointers in the memory that the loop before
    /// fetched.
    fn prefetch_turns(&self, batch: &Batch<ObserverId>) {
        let observers = || batch.keys().filter_map(|id| self.observers.get(id));
        observers().for_each(prefetch);
        for observer in observers() {
            prefetch(&observer.sensors[..]);
            prefetch(&observer.memory.records[..]);
        }
        for &part in observers().flat_map(|observer| &observer.sensors) {
            prefetch(&self.sensors[part]);
        }
        for record in observers().flat_map(|observer| &observer.memory.records) {
            self.targets.get(record.part).filter(|_| record.view != View::Hidden).map(prefetch);
        }
    }

    /// Prefetches the memory of an agent that is about to think.
    pub fn prefetch_memory(&self, agent: AgentId) {
        if let Some(observer) = self.brains.get(agent).and_then(|brain| self.observers.get(brain.observer?)) {
            prefetch(observer);
        }
    }

    fn gather(&mut self, space: SpaceId, scene: &impl Scene) {
        let Space { now, round_robin, targets, board, zones, held, .. } = &mut self.spaces[space];
        targets.gather(scene);
        zones.gather(scene);
        let held = held.iter().filter_map(|&agent| self.brains[agent].observer);
        board.gather(*now, || {
            round_robin.keys().chain(held).map(|id| self.observers[id].unheard).min().unwrap_or(u64::MAX)
        });
    }

    fn take_turn(&mut self, id: ObserverId, elapsed: Time, budget: &mut Budget, scene: &mut impl Scene) {
        let (now, space) = (self.now_of(&self.observers[id]), self.observers[id].space);
        let mut sensing = Sensing {
            observer: &mut self.observers[id],
            now,
            news: &mut self.news,
            space: &self.spaces[space],
            sides: Relations { targets: &self.targets, factions: &self.factions, revision: self.sides_revision },
            light: 1.0 - self.darkness as f32,
            scene,
            budget,
            look_again_in: f32::INFINITY,
            received: Vec::new(),
        };
        let (mut sensed, focus) = (false, sensing.observer.focus(now).filter(|_| sensing.observer.body.is_some()));
        // In reverse, so that the observer's position ends up as that of its first sensor.
        for place in (0..sensing.observer.sensors.len()).rev() {
            let part = sensing.observer.sensors[place];
            let sensor = &self.sensors[part];
            if sensor.setup.enabled && !sensor.setup.paused {
                let eyes = SensorPose::new(part, sensor, sensing.scene.eyes(part), focus);
                sensing.observer.position = Some(eyes.position);
                sensed = true;
                sensing.budget.charge(Work::Look);
                kinds::run_all(&mut sensing, &eyes, &mut self.scratch);
            }
        }
        if !sensed {
            sensing.observer.report = None;
        }
        sensing.observer.unheard = sensing.space.board.readable_until();
        sensing.remember(elapsed.seconds() as f32);
        sensing.observer.review(now, sensing.news);
        let (report, look_again_in) = (sensing.report(), sensing.look_again_in);
        let space = &mut self.spaces[space];
        if let Some(report) = report {
            space.board.post(report);
        }
        if look_again_in.is_finite() {
            space.round_robin.wake_in(id, Time::from_seconds(look_again_in.into()));
        }
        self.publish(id);
    }

    /// Updates levels and the target, and queues signals, after a memory was changed outside its turn.
    pub(super) fn settle(&mut self, id: ObserverId) {
        let now = self.now_of(&self.observers[id]);
        let sides = Relations { targets: &self.targets, factions: &self.factions, revision: self.sides_revision };
        self.observers[id].update_relations(sides);
        self.observers[id].review(now, &mut self.news);
        self.publish(id);
    }

    fn publish(&mut self, id: ObserverId) {
        let observer = &self.observers[id];
        for signal in self.news.signals.drain(..) {
            self.signals.extend(observer.sensors.iter().map(|&part| (self.sensors[part].setup.node, signal)));
        }
        for reason in self.news.reasons.drain(..) {
            self.woken.extend(filed_under(&self.brains_by_body, observer.body).map(|agent| (agent, reason)));
        }
    }
}

impl Observer {
    /// What it attends to: its target while that is fresh, or else the latest thing that is worth a look.
    #[inline]
    pub(super) fn focus(&self, now: Time) -> Option<Vec3> {
        /// In seconds.
        const ATTENTION_SPAN: f32 = 3.0;
        /// Meters over a noise at which whoever made it is looked for.
        const CHEST: f32 = 1.0;
        let is_fresh = |at: Time| since(at, now) < ATTENTION_SPAN;
        let target = self.memory.target().map(|record| record.last_known).filter(|known| is_fresh(known.at));
        let noise = || Some(self.memory.stimulus.filter(|it| is_fresh(it.1))?.0.position + Vec3::Y * CHEST);
        target.map(|known| known.position).or_else(noise)
    }

    /// Updates awareness levels, and chooses the greatest threat as the target. Call [`Observer::update_relations`] first.
    fn review(&mut self, now: Time, news: &mut News) {
        self.memory.records.iter_mut().for_each(|record| record.update_level(news));
        let threat = |record: &Record| match (record.standing, record.certainty) {
            (CachedRelation::Enemy { threat }, Certainty::Identified) => Some(self.threat_of(record, now) * threat),
            _ => None,
        };
        let threats = self.memory.records.iter().enumerate().filter_map(|(place, it)| Some((place, threat(it)?)));
        let greatest = threats.reduce(|best, next| if next.1 > best.1 { next } else { best });
        let stays = match (self.memory.chosen, self.memory.target().and_then(threat), greatest) {
            (Some((_, chosen_at)), Some(current), Some((_, rival))) => {
                rival <= current * SWITCH_MARGIN || since(chosen_at, now) < SWITCH_DELAY
            }
            (chosen, _, greatest) => chosen.is_none() && greatest.is_none(),
        };
        if !stays {
            self.memory.chosen = greatest.map(|(place, _)| (place, now));
            news.wake(Reason::Target);
        }
    }

    fn threat_of(&self, record: &Record, now: Time) -> f32 {
        let contact = record.contact(now, &self.tuning);
        let distance = self.position.map_or(0.0, |position| position.distance(contact.position));
        let presence = if contact.visible { 1.0 } else { HIDDEN_THREAT * contact.confidence };
        let grudge = ATTACKER_THREAT * (1.0 - since(record.hurt_at, now) / GRUDGE_TIME).max(0.0);
        presence.max(grudge) / (1.0 + distance / HALF_THREAT_DISTANCE)
    }
}
