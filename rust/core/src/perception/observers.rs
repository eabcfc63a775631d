//! Groups sensors and brains into observers, in whichever order they are added and removed.

use glam::Vec3;

use super::hearing::Report;
use super::memory::{Memory, View};
use super::sight::Cones;
use super::{Name, ObserverId, Overrides, PartId, Reason, Senses, Signal, Tuning, filed_under};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::random::Random;
use crate::base::round_robin::Turn;
use crate::base::time::Time;

/// Turns a second, unless a brain sets another rate.
const DEFAULT_RATE: f64 = 8.0;

/// A sensor node's properties, as the extension gives them to core.
#[derive(Clone, Copy, Debug)]
pub struct SensorSetup {
    pub space: SpaceId,
    /// The sensor's own node, which emits its signals.
    pub node: NodeId,
    /// The physics body that contains the sensor, if known. Rays ignore it when there is no brain.
    pub solid: NodeId,
    pub faction: Name,
    pub occlusion_mask: u32,
    /// The grid whose solid cells block it, in place of colliders, or [`NodeId::NONE`].
    pub grid: NodeId,
    pub tuning: Tuning,
    /// When false it senses nothing, but its memory still ages.
    pub enabled: bool,
    pub paused: bool,
}

/// A registered sensor, with the settings that are in force for it.
#[derive(Debug)]
pub(super) struct Sensor {
    pub setup: SensorSetup,
    /// Its own settings, with the overrides of its brain's profile.
    pub tuning: Tuning,
    pub cones: Cones,
    pub observer: ObserverId,
    pub parent: NodeId,
    /// The nodes above it in the scene tree, its parent first.
    pub ancestors: Vec<NodeId>,
    /// Seeds its observer's random numbers when it has no brain.
    seed: u64,
}

/// Perception's state for one brain. It has no observer until it has a sensor or is given knowledge directly.
#[derive(Debug)]
pub(super) struct Brain {
    pub body: NodeId,
    pub observer: Option<ObserverId>,
    space: SpaceId,
    seed: u64,
    rate: f64,
    paused: bool,
    overrides: Option<Box<Overrides>>,
}

/// An observer's own clock, which stops while the observer is paused.
#[derive(Clone, Copy, Debug)]
pub(super) enum Clock {
    /// `behind` is how far it lags its space's clock.
    Running {
        behind: Time,
    },
    Stopped {
        at: Time,
        turn: Turn,
    },
}

/// One memory and the sensors that feed it: all those under a brain's body, or one sensor that has no brain.
#[derive(Debug)]
pub(super) struct Observer {
    pub space: SpaceId,
    /// The brain's body; [`NodeId::NONE`] for a sensor that works alone.
    pub body: NodeId,
    pub sensors: Vec<PartId>,
    /// The faction and settings of its first sensor.
    pub faction: Name,
    pub tuning: Tuning,
    /// Where its first sensor was at its last turn.
    pub position: Option<Vec3>,
    pub clock: Clock,
    pub random: Random,
    /// The serial number of the first broadcast that it has not listened to.
    pub unheard: u64,
    /// The report that it will send to its allies, and when that is due.
    pub report: Option<(Report, Time)>,
    pub memory: Memory,
    /// [`Relations::revision`](super::relations::Relations::revision) and its own faction when it last updated its records'
    /// cached relations.
    pub judged_on: (u64, Name),
}

impl Senses {
    /// Moves the places that an agent remembers with their level.
    pub fn carry(&mut self, agent: AgentId, carried: &dyn Fn(Vec3) -> Vec3) {
        let Some(id) = self.brains.get(agent).and_then(|brain| brain.observer) else { return };
        let memory = &mut self.observers[id].memory;
        for record in &mut memory.records {
            // The point that was perceived may be high over the floor, so it goes by the origin.
            let known = &mut record.last_known;
            let origin = carried(known.origin);
            (known.position, known.origin) = (known.position + origin - known.origin, origin);
            record.sighted_origin = carried(record.sighted_origin);
        }
        let stimulus = memory.stimulus.as_mut().map(|(stimulus, _)| &mut stimulus.position);
        let damage = memory.damage.as_mut().and_then(|(damage, _)| damage.position.as_mut());
        stimulus.into_iter().chain(damage).for_each(|place| *place = carried(*place));
    }

    /// `ancestors` starts with the sensor's parent. The nearest that is a brain's body takes the sensor.
    pub fn add_sensor(&mut self, part: PartId, setup: SensorSetup, ancestors: Vec<NodeId>, seed: u64) {
        self.sensors_by_ancestor.extend(ancestors.iter().map(|&ancestor| (ancestor, part)));
        let (tuning, observer) = (setup.tuning, ObserverId::default());
        let (cones, parent) = (Cones::new(&tuning), ancestors.first().copied().unwrap_or(NodeId::NONE));
        self.sensors.insert(part, Sensor { setup, tuning, cones, observer, parent, ancestors, seed });
        self.assign_observer(part);
    }

    /// Changes a sensor's settings. Its space must stay the same until it is removed.
    pub fn set_sensor(&mut self, part: PartId, setup: SensorSetup) {
        let Some(sensor) = self.sensors.get_mut(part) else { return };
        sensor.setup = setup;
        let observer = sensor.observer;
        self.refresh(observer);
    }

    pub fn remove_sensor(&mut self, part: PartId) {
        self.leave_observer(part);
        for ancestor in self.sensors.remove(part).into_iter().flat_map(|sensor| sensor.ancestors) {
            self.sensors_by_ancestor.remove(&(ancestor, part));
        }
    }

    /// Joins a brain to the sensors under its body, now and later. Brains of one body share its memory.
    pub fn attach(&mut self, agent: AgentId, space: SpaceId, body: NodeId, seed: u64) {
        self.detach(agent);
        let observer = self.brain_of(body).and_then(|other| self.brains[other].observer);
        let brain = Brain { body, observer, space, seed, rate: DEFAULT_RATE, paused: false, overrides: None };
        self.brains.insert(agent, brain);
        self.brains_by_body.insert((body, agent));
        self.rehome_under(body);
        self.review_targets_of(body);
    }

    /// Drops the brain's memory, rate and overrides. Its sensors keep working without a brain.
    pub fn detach(&mut self, agent: AgentId) {
        let Some(brain) = self.brains.remove(agent) else { return };
        self.brains_by_body.remove(&(brain.body, agent));
        self.spaces.get_mut(brain.space).into_iter().for_each(|space| _ = space.held.remove(&agent));
        if let Some(observer) = brain.observer.filter(|_| self.brain_of(brain.body).is_none()) {
            self.rehome_under(brain.body);
            self.remove_observer(observer);
        }
        self.review_targets_of(brain.body);
    }

    /// Turns a second for an attached brain's sensors; 0 is every frame.
    pub fn set_rate(&mut self, agent: AgentId, rate: f64) {
        let Some(brain) = self.brains.get_mut(agent) else { return };
        brain.rate = rate;
        let Some(id) = brain.observer else { return };
        self.stop(id);
        if let Clock::Stopped { turn, .. } = &mut self.observers[id].clock {
            turn.set_rate(rate);
        }
        self.refresh(id);
    }

    pub fn set_overrides(&mut self, agent: AgentId, overrides: Overrides) {
        self.change_brain(agent, |brain| brain.overrides = Some(Box::new(overrides)));
    }

    /// Pauses the memory of a brain that has no sensor. A sensor is paused through its own [`SensorSetup`].
    pub fn set_paused(&mut self, agent: AgentId, paused: bool) {
        self.change_brain(agent, |brain| brain.paused = paused);
    }

    /// A held brain senses, and its memory ages, only in [`Self::advance_alone`].
    pub fn set_held(&mut self, agent: AgentId, is_held: bool) {
        let Some(space) = self.brains.get(agent).map(|brain| brain.space) else { return };
        let held = &mut self.open_space(space).held;
        if if is_held { held.insert(agent) } else { held.remove(&agent) } {
            self.change_brain(agent, |_| {});
        }
    }

    pub fn is_held(&self, agent: AgentId) -> bool {
        self.brains
            .get(agent)
            .and_then(|brain| self.spaces.get(brain.space))
            .is_some_and(|space| space.held.contains(&agent))
    }

    fn change_brain(&mut self, agent: AgentId, change: impl FnOnce(&mut Brain)) {
        let Some(brain) = self.brains.get_mut(agent) else { return };
        change(brain);
        if let Some(observer) = brain.observer {
            self.refresh(observer);
        }
    }

    pub fn has_brain(&self, body: NodeId) -> bool {
        self.brain_of(body).is_some()
    }

    pub(super) fn brain_of(&self, body: NodeId) -> Option<AgentId> {
        filed_under(&self.brains_by_body, body).next()
    }

    /// The brain's observer, which is made if it has none.
    pub(super) fn observer_for(&mut self, agent: AgentId) -> Option<ObserverId> {
        let &Brain { body, observer, space, seed, rate, .. } = self.brains.get(agent)?;
        observer.or_else(|| {
            let id = self.add_observer(space, body, seed, rate);
            self.give_to_brains(id);
            Some(id)
        })
    }

    /// The time on the observer's own clock.
    #[inline]
    pub(super) fn now_of(&self, observer: &Observer) -> Time {
        match observer.clock {
            Clock::Running { behind } => self.spaces.get(observer.space).map_or(behind, |space| space.now) - behind,
            Clock::Stopped { at, .. } => at,
        }
    }

    fn add_observer(&mut self, space: SpaceId, body: NodeId, seed: u64, rate: f64) -> ObserverId {
        let (random, turn) = start_from(seed, rate);
        let unheard = self.open_space(space).board.next_serial();
        self.observers.insert(Observer {
            space,
            body,
            sensors: Vec::new(),
            faction: Name::ENEMY,
            tuning: Tuning::DEFAULT,
            position: None,
            clock: Clock::Stopped { at: Time::ZERO, turn },
            random,
            unheard,
            report: None,
            memory: Memory::default(),
            judged_on: (0, Name::NONE),
        })
    }

    pub(super) fn remove_observer(&mut self, id: ObserverId) {
        self.stop(id);
        self.observers.remove(id);
    }

    fn rehome_under(&mut self, body: NodeId) {
        for part in filed_under(&self.sensors_by_ancestor, body).collect::<Vec<_>>() {
            self.assign_observer(part);
        }
    }

    /// Gives a sensor to the nearest brain above it in its space, or an observer of its own.
    fn assign_observer(&mut self, part: PartId) {
        let sensor = &self.sensors[part];
        let (space, seed, node) = (sensor.setup.space, sensor.seed, sensor.setup.node);
        let mut brains = sensor.ancestors.iter().filter_map(|&ancestor| self.brain_of(ancestor));
        let agent = brains.find(|&agent| self.brains[agent].space == space);
        let body = agent.map_or(NodeId::NONE, |agent| self.brains[agent].body);
        if self.observers.get(sensor.observer).is_some_and(|observer| observer.body == body) {
            return;
        }
        let alone = self.observers.get(sensor.observer).is_some_and(|observer| !observer.body.is_some());
        if let Some(agent) = agent.filter(|&agent| alone && self.brains[agent].observer.is_none()) {
            return self.adopt(agent, sensor.observer);
        }
        self.leave_observer(part);
        let shared = agent.and_then(|agent| self.observer_for(agent));
        let id = shared.unwrap_or_else(|| self.add_observer(space, body, seed, DEFAULT_RATE));
        self.sensors[part].observer = id;
        self.observers[id].sensors.push(part);
        self.signals.extend(seen_by(&self.observers[id]).map(|target| (node, Signal::Seen(target))));
        self.refresh(id);
    }

    /// Gives a lone sensor's observer to a brain, memory included. A brain starts a frame after its sensor, and must
    /// not miss what the sensor heard or was told in that frame.
    fn adopt(&mut self, agent: AgentId, id: ObserverId) {
        self.stop(id);
        let Brain { body, seed, rate, .. } = self.brains[agent];
        let (observer, (random, turn)) = (&mut self.observers[id], start_from(seed, rate));
        (observer.body, observer.random) = (body, random);
        if let Clock::Stopped { turn: own, .. } = &mut observer.clock {
            *own = Turn { since_last: own.since_last, ..turn };
        }
        self.woken.extend(observer.memory.stimulus.map(|_| (agent, Reason::Noise)));
        self.give_to_brains(id);
    }

    fn give_to_brains(&mut self, id: ObserverId) {
        for agent in filed_under(&self.brains_by_body, self.observers[id].body) {
            self.brains[agent].observer = Some(id);
        }
        self.refresh(id);
    }

    fn leave_observer(&mut self, part: PartId) {
        let Some(sensor) = self.sensors.get_mut(part) else { return };
        let (id, node) = (std::mem::take(&mut sensor.observer), sensor.setup.node);
        let Some(observer) = self.observers.get_mut(id) else { return };
        observer.sensors.retain(|other| *other != part);
        self.signals.extend(seen_by(observer).map(|target| (node, Signal::Lost(target))));
        if observer.body.is_some() { self.refresh(id) } else { self.remove_observer(id) }
    }

    /// Recomputes an observer's faction, settings and paused state from its sensors and its brain.
    pub(super) fn refresh(&mut self, id: ObserverId) {
        let brain = self.brain_of(self.observers[id].body).map(|agent| &self.brains[agent]);
        let overrides = brain.and_then(|brain| brain.overrides.as_deref());
        let tune = |own: &Tuning| overrides.map_or(*own, |overrides| overrides.apply(own));
        let observer = &mut self.observers[id];
        observer.tuning = tune(&Tuning::DEFAULT);
        let mut runs = observer.sensors.is_empty() && brain.is_some_and(|brain| !brain.paused);
        for &part in observer.sensors.iter().rev() {
            let sensor = &mut self.sensors[part];
            sensor.tuning = tune(&sensor.setup.tuning);
            sensor.cones = Cones::new(&sensor.tuning);
            (observer.faction, observer.tuning) = (sensor.setup.faction, sensor.tuning);
            runs |= !sensor.setup.paused;
        }
        let is_held = self.brain_of(self.observers[id].body).is_some_and(|agent| self.is_held(agent));
        self.review_targets_of(self.observers[id].body);
        if runs && !is_held { self.start(id) } else { self.stop(id) }
    }

    fn start(&mut self, id: ObserverId) {
        let observer = &mut self.observers[id];
        if let (Clock::Stopped { at, turn }, Some(space)) = (observer.clock, self.spaces.get_mut(observer.space)) {
            space.round_robin.join(id, turn);
            observer.clock = Clock::Running { behind: space.now - at };
        }
    }

    pub(super) fn stop(&mut self, id: ObserverId) {
        let at = self.now_of(&self.observers[id]);
        let observer = &mut self.observers[id];
        if let Some(turn) = self.spaces.get_mut(observer.space).and_then(|space| space.round_robin.leave(id)) {
            observer.clock = Clock::Stopped { at, turn };
        }
    }
}

/// An observer's random numbers, and a first turn at a random phase so that observers are staggered.
fn start_from(seed: u64, rate: f64) -> (Random, Turn) {
    let mut random = Random::new(seed);
    let turn = Turn::new(rate, random.unit());
    (random, turn)
}

fn seen_by(observer: &Observer) -> impl Iterator<Item = NodeId> + '_ {
    observer.memory.records.iter().filter(|record| record.view == View::Seen).map(|record| record.node)
}
