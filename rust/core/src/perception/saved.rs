//! Converts memories and pending sounds to and from save records. Records hold ages, so no clock is saved.

use std::collections::BTreeMap;

use super::hearing::{Broadcast, Message, Report};
use super::memory::{Certainty, Damage, FULL_AWARENESS, LastKnown, Memory, NEVER, Record, Stimulus, View};
use super::observers::Clock;
use super::{Factions, Level, Name, ObserverId, Reason, Relation, Senses, filed_under};
use crate::base::ids::{AgentId, NodeId};
use crate::base::time::Time;
use crate::records::{self, Point, Real, Seconds, same_words};

same_words!(records::Certainty, Certainty: Glimpsed, Placed, Identified);
same_words!(records::Level, Level: Unaware, Suspicious, Alerted, Hostile);
same_words!(records::Relation, Relation: Neutral, Friendly, Hostile);

fn age(moment: Time, now: Time) -> Option<Seconds> {
    (moment != NEVER).then(|| Seconds(now - moment))
}

fn moment(age: Option<Seconds>, now: Time) -> Time {
    age.map_or(NEVER, |age| now - age.0)
}

impl Senses {
    /// `None` for a brain that has no sensor, and was never told anything.
    pub fn record(&self, agent: AgentId) -> Option<records::Senses> {
        self.brains.get(agent)?.observer.map(|id| self.record_observer(id))
    }

    /// Why the agent's brain is about to be woken.
    pub fn reasons_to_wake(&self, agent: AgentId) -> impl Iterator<Item = Reason> + '_ {
        self.woken.iter().filter(move |woken| woken.0 == agent).map(|woken| woken.1)
    }

    /// Restores an agent's memory. `with_sounds` is true if [`Senses::restore_shared`] has restored the sounds that it
    /// had not heard yet.
    pub fn restore(&mut self, agent: AgentId, saved: Option<&records::Senses>, with_sounds: bool) {
        self.woken.retain(|woken| woken.0 != agent);
        match saved {
            Some(saved) => self.observer_for(agent).map(|id| self.restore_observer(id, saved, with_sounds)),
            None => self.observer_id(agent.into()).map(|id| self.clear_observer(id)),
        };
    }

    pub fn record_shared(&self, world: &mut records::World) {
        world.darkness = self.darkness;
        let pair = |(&(of, to), &relation): (_, &Relation)| records::FactionPair {
            of: self.word(of),
            to: self.word(to),
            relation: relation.into(),
        };
        world.relations = self.factions.table.iter().map(pair).collect();
        let lone = self.lone_sensors().into_iter();
        world.sensors = lone.map(|(node, id)| records::LoneSensor { node, senses: self.record_observer(id) }).collect();
        for (id, space) in self.spaces.iter().filter(|(_, space)| space.board.next_serial() > space.board.first_serial)
        {
            let sounds = space.board.broadcasts.iter().chain(&space.board.fresh);
            let sounds = sounds.map(|broadcast| self.record_sound(broadcast, space.now)).collect();
            world.sounds.push(records::Sounds { space: id, sounds });
        }
    }

    /// Restores the perception state that belongs to no agent. Call it before the agents are restored.
    pub fn restore_shared(&mut self, saved: &records::World) {
        let pair = |pair: &records::FactionPair| {
            (self.names.intern(&pair.of), self.names.intern(&pair.to), pair.relation.into())
        };
        let relations = saved.relations.iter().map(pair).collect();
        self.restore_settings(saved.darkness, relations);
        for space in self.spaces.values_mut() {
            space.board.broadcasts.clear();
            space.board.fresh.clear();
            space.board.reindex();
        }
        for saved in &saved.sounds {
            let Some(now) = self.spaces.get(saved.space).map(|space| space.now) else { continue };
            for sound in &saved.sounds {
                let broadcast = self.restore_sound(sound, now);
                self.spaces[saved.space].board.post(broadcast);
            }
        }
        for observer in self.observers.values_mut() {
            observer.unheard = self.spaces.get(observer.space).map_or(0, |space| space.board.next_serial());
        }
        let lone = self.lone_sensors();
        for sensor in &saved.sensors {
            lone.get(&sensor.node).inspect(|&&id| self.restore_observer(id, &sensor.senses, true));
        }
    }

    pub(super) fn restore_settings(&mut self, darkness: f64, relations: Vec<(Name, Name, Relation)>) {
        self.signals.clear();
        self.darkness = if (0.0..=1.0).contains(&darkness) { darkness } else { 0.0 };
        self.factions = Factions::default();
        relations.into_iter().for_each(|(of, to, relation)| self.factions.set(of, to, relation));
        self.sides_changed();
    }

    pub(super) fn lone_sensors(&self) -> BTreeMap<NodeId, ObserverId> {
        let alone = self.sensors.values().filter(|sensor| !self.observers[sensor.observer].body.is_some());
        alone.map(|sensor| (sensor.setup.node, sensor.observer)).collect()
    }

    /// Empties an observer's memory, when loading a brain that had no observer at the save.
    pub(super) fn clear_observer(&mut self, id: ObserverId) {
        let observer = &mut self.observers[id];
        (observer.memory, observer.report) = (Memory::default(), None);
        if observer.sensors.is_empty() {
            for agent in filed_under(&self.brains_by_body, observer.body) {
                self.brains[agent].observer = None;
            }
            self.remove_observer(id);
        }
    }

    fn word(&self, name: Name) -> String {
        self.names.text(name).to_string()
    }

    fn record_observer(&self, id: ObserverId) -> records::Senses {
        let (observer, now) = (&self.observers[id], self.now_of(&self.observers[id]));
        let Memory { records, chosen, noticed, stimulus, damage } = &observer.memory;
        records::Senses {
            random: (&observer.random).into(),
            eyes: observer.position.map(Point),
            memories: records.iter().map(|record| self.record_memory(record, now)).collect(),
            target: observer.memory.target().map_or(NodeId::NONE, |target| target.node),
            target_age: chosen.map(|chosen| Seconds(now - chosen.1)).unwrap_or_default(),
            noticed: noticed.iter().map(|&part| self.targets[part].setup.node).collect(),
            stimulus: stimulus.map(|(Stimulus { position, kind, source, .. }, at)| records::Stimulus {
                position: Point(position),
                kind: self.word(kind),
                source,
                age: Seconds(now - at),
            }),
            damage: damage.map(|(Damage { amount, source, position, .. }, at)| records::Damage {
                amount: Real(amount),
                source,
                position: position.map(Point),
                age: Seconds(now - at),
            }),
            report: observer.report.map(|report| self.record_report(&report.0, now)),
            report_in: observer.report.map(|report| Seconds(report.1 - now)).unwrap_or_default(),
            unheard: self
                .spaces
                .get(observer.space)
                .map_or(0, |it| it.board.next_serial().saturating_sub(observer.unheard)),
        }
    }

    fn restore_observer(&mut self, id: ObserverId, saved: &records::Senses, with_sounds: bool) {
        self.mortals.memories_were_loaded = true;
        self.stop(id);
        let (now, mut memory) = (self.now_of(&self.observers[id]), Memory::default());
        saved.memories.iter().for_each(|saved| self.restore_memory(saved, now, &mut memory));
        let target = memory.records.iter().position(|record| record.node == saved.target);
        memory.chosen = target.map(|place| (place, now - saved.target_age.0));
        memory.noticed = saved.noticed.iter().filter_map(|&node| self.target_part(node)).collect();
        memory.stimulus = saved.stimulus.as_ref().map(|it| {
            let (position, kind) = (it.position.0, self.names.intern(&it.kind));
            (Stimulus { position, kind, source: it.source, age: 0.0 }, now - it.age.0)
        });
        memory.damage = saved.damage.as_ref().map(|it| {
            let position = it.position.map(|position| position.0);
            (Damage { amount: it.amount.0, source: it.source, position, age: 0.0 }, now - it.age.0)
        });
        let report = saved.report.as_ref().filter(|report| self.target_part(report.node).is_some());
        let report = report.map(|report| (self.restore_report(report, now), now + saved.report_in.0));
        let observer = &mut self.observers[id];
        (observer.memory, observer.report) = (memory, report);
        (observer.random, observer.position) = (saved.random.into(), saved.eyes.map(|eyes| eyes.0));
        let next = self.spaces.get(observer.space).map_or(0, |space| space.board.next_serial());
        observer.unheard = next.saturating_sub(if with_sounds { saved.unheard } else { 0 });
        if let Clock::Stopped { turn, .. } = &mut observer.clock {
            turn.since_last = Time::ZERO;
        }
        self.refresh(id);
    }

    fn record_memory(&self, record: &Record, now: Time) -> records::Memory {
        let (noise_gain, noise_left) = if record.ringing.1 > 0.0 { record.ringing } else { (0.0, 0.0) };
        records::Memory {
            node: record.node,
            certainty: record.certainty.into(),
            awareness: Real(record.awareness),
            level: record.level.into(),
            visible: record.view == View::Seen,
            reacting: if let View::Reacting(seconds) = record.view { Some(Real(seconds)) } else { None },
            last_known: self.record_last_known(&record.last_known, now),
            viewed_origin: Point(record.sighted_origin),
            viewed_facing: Point(record.facing),
            viewed_age: age(record.sighted_at, now),
            seen_age: age(record.seen_at, now),
            appeared_age: age(record.seen_since, now),
            hurt_age: age(record.hurt_at, now),
            noise_gain: Real(noise_gain),
            noise_left: Real(noise_left),
        }
    }

    /// A target that is no longer in the scene is forgotten.
    fn restore_memory(&mut self, saved: &records::Memory, now: Time, memory: &mut Memory) {
        let Some(part) = self.target_part(saved.node) else { return };
        let record = memory.entry(saved.node, part);
        (record.certainty, record.level) = (saved.certainty.into(), saved.level.into());
        record.awareness = if saved.awareness.0 > 0.0 { saved.awareness.0.min(FULL_AWARENESS) } else { 0.0 };
        record.view =
            if saved.visible { View::Seen } else { saved.reacting.map_or(View::Hidden, |it| View::Reacting(it.0)) };
        record.last_known = self.restore_last_known(&saved.last_known, now);
        (record.sighted_origin, record.facing) = (saved.viewed_origin.0, saved.viewed_facing.0);
        [record.sighted_at, record.seen_at, record.seen_since, record.hurt_at] =
            [saved.viewed_age, saved.seen_age, saved.appeared_age, saved.hurt_age].map(|age| moment(age, now));
        record.ringing = (saved.noise_gain.0, saved.noise_left.0);
    }

    fn record_last_known(&self, last_known: &LastKnown, now: Time) -> records::Sighting {
        let [position, origin, velocity] = [last_known.position, last_known.origin, last_known.velocity].map(Point);
        records::Sighting {
            position,
            origin,
            velocity,
            sense: self.word(last_known.sense),
            age: age(last_known.at, now),
        }
    }

    fn restore_last_known(&mut self, saved: &records::Sighting, now: Time) -> LastKnown {
        let [position, origin, velocity] = [saved.position.0, saved.origin.0, saved.velocity.0];
        LastKnown { position, origin, velocity, sense: self.names.intern(&saved.sense), at: moment(saved.age, now) }
    }

    fn record_report(&self, report: &Report, now: Time) -> records::Report {
        records::Report { node: report.node, sighting: self.record_last_known(&report.last_known, now) }
    }

    fn restore_report(&mut self, saved: &records::Report, now: Time) -> Report {
        let part = self.target_part(saved.node).unwrap_or_default();
        Report { node: saved.node, part, last_known: self.restore_last_known(&saved.sighting, now) }
    }

    fn record_sound(&self, broadcast: &Broadcast, now: Time) -> records::Sound {
        let (position, radius) = (Point(broadcast.position), Real(broadcast.radius));
        let sound = records::Sound {
            position,
            radius,
            faction: broadcast.faction.map(|it| self.word(it)),
            ..Default::default()
        };
        match broadcast.message {
            Message::Noise { kind, source, .. } => records::Sound { kind: self.word(kind), source, ..sound },
            Message::Report(report) => records::Sound { report: Some(self.record_report(&report, now)), ..sound },
        }
    }

    fn restore_sound(&mut self, saved: &records::Sound, now: Time) -> Broadcast {
        let message = match &saved.report {
            Some(report) => Message::Report(self.restore_report(report, now)),
            None => {
                let (kind, part) = (self.names.intern(&saved.kind), self.target_part(saved.source));
                Message::Noise { kind, source: saved.source, part }
            }
        };
        let faction = saved.faction.as_ref().map(|faction| self.names.intern(faction));
        Broadcast { position: saved.position.0, radius: saved.radius.0, faction, message }
    }
}
