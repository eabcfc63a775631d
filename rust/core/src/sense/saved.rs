//! The senses in a saved game. Parts are named by their nodes, since their keys differ from one process to the next.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::footsteps::Steps;
use super::hearing::{Broadcast, Message, Report};
use super::memory::{Damage, Memory, Record, Stimulus};
use super::observers::Clock;
use super::{Factions, Name, ObserverId, Reason, Relation, Senses, filed_under};
use crate::ids::{AgentId, NodeId, SpaceId};
use crate::random::Random;
use crate::save::{Fit, Part};
use crate::schedule::{Order, Turn};
use crate::time::Time;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct SavedAgent {
    observer: Option<SavedObserver>,
    wakes: Vec<Reason>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSenses {
    darkness: f64,
    relations: Vec<(Name, Name, Relation)>,
    lone_sensors: Vec<(NodeId, SavedObserver)>,
    spaces: Vec<(SpaceId, SavedSpace)>,
}

#[derive(Serialize, Deserialize)]
struct SavedObserver {
    now: Time,
    turn: Turn,
    random: Random,
    position: Option<Vec3>,
    report: Option<(Report, Time)>,
    records: Vec<Record>,
    chosen: Option<(NodeId, Time)>,
    noticed: Vec<NodeId>,
    stimulus: Option<(Stimulus, Time)>,
    damage: Option<(Damage, Time)>,
}

/// An observer, by what outlasts the process.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Who {
    Brain(AgentId),
    LoneSensor(NodeId),
}

#[derive(Serialize, Deserialize)]
struct SavedSpace {
    /// What the moments below are measured on. Loading moves them to the space's present clock.
    now: Time,
    order: Order<Who>,
    readable: Vec<Broadcast>,
    fresh: Vec<Broadcast>,
    next_sweep: Time,
    /// How many of the broadcasts each has listened to.
    listened: Vec<(Who, u64)>,
    targets: Vec<(NodeId, Vec3)>,
    next_target: usize,
    walkers: Vec<(NodeId, Steps)>,
}

impl Part for Senses {
    type Agent = SavedAgent;
    type Shared = SavedSenses;

    fn save_agent(world: &World, agent: AgentId) -> Option<SavedAgent> {
        let senses = &world.senses;
        let observer = senses.brains.get(agent)?.observer.and_then(|id| senses.save_observer(id));
        let wakes = senses.woken.iter().filter(|woken| woken.0 == agent).map(|woken| woken.1).collect();
        Some(SavedAgent { observer, wakes })
    }

    fn load_agent(world: &mut World, agent: AgentId, state: SavedAgent, _fit: &Fit) {
        let senses = &mut world.senses;
        senses.woken.retain(|woken| woken.0 != agent);
        senses.woken.extend(state.wakes.into_iter().map(|reason| (agent, reason)));
        if let Some(saved) = state.observer {
            if let Some(id) = senses.observer_for(agent) {
                senses.load_observer(id, saved);
            }
        } else if let Some(id) = senses.observer_id(agent.into()) {
            senses.clear_observer(id);
        }
    }

    fn save_shared(world: &World) -> SavedSenses {
        let senses = &world.senses;
        let lone = |id| match senses.who(id)? {
            Who::LoneSensor(node) => Some((node, senses.save_observer(id)?)),
            Who::Brain(_) => None,
        };
        SavedSenses {
            darkness: senses.darkness,
            relations: senses.factions.table.iter().map(|(&(a, b), &relation)| (a, b, relation)).collect(),
            lone_sensors: senses.observers.keys().filter_map(lone).collect(),
            spaces: senses.spaces.keys().map(|space| (space, senses.save_space(space))).collect(),
        }
    }

    fn load_shared(world: &mut World, state: SavedSenses) {
        let senses = &mut world.senses;
        senses.signals.clear();
        senses.darkness = if (0.0..=1.0).contains(&state.darkness) { state.darkness } else { 0.0 };
        senses.factions = Factions::default();
        for (a, b, relation) in state.relations {
            senses.factions.set(a, b, relation);
        }
        senses.sides_changed();
        let alone = senses.sensors.values().filter(|sensor| !senses.observers[sensor.observer].body.is_some());
        let lone: BTreeMap<NodeId, ObserverId> = alone.map(|sensor| (sensor.setup.node, sensor.observer)).collect();
        for (node, saved) in state.lone_sensors {
            if let Some(&id) = lone.get(&node) {
                senses.load_observer(id, saved);
            }
        }
        for (space, saved) in state.spaces {
            if senses.spaces.contains_key(space) {
                senses.load_turns(space, &saved, &lone);
                senses.load_parts(space, saved);
            }
        }
    }
}

impl Senses {
    fn who(&self, id: ObserverId) -> Option<Who> {
        let observer = &self.observers[id];
        let lone = || Some(Who::LoneSensor(self.sensors[*observer.sensors.first()?].setup.node));
        self.brain_of(observer.body).map(Who::Brain).or_else(lone)
    }

    fn save_observer(&self, id: ObserverId) -> Option<SavedObserver> {
        let observer = &self.observers[id];
        let Memory { records, chosen, noticed, stimulus, damage } = &observer.memory;
        Some(SavedObserver {
            now: self.now_of(observer),
            turn: match observer.clock {
                Clock::Running { .. } => self.spaces.get(observer.space)?.rota.turn(id)?,
                Clock::Stopped { turn, .. } => turn,
            },
            random: observer.random.clone(),
            position: observer.position,
            report: observer.report,
            records: records.clone(),
            chosen: chosen.map(|(place, at)| (records[place].node, at)),
            noticed: noticed.iter().map(|&part| self.targets[part].setup.node).collect(),
            stimulus: *stimulus,
            damage: *damage,
        })
    }

    fn load_observer(&mut self, id: ObserverId, saved: SavedObserver) {
        let SavedObserver { mut records, stimulus, damage, .. } = saved;
        records.retain_mut(|record| self.target_part(record.node).map(|part| record.part = part).is_some());
        let chosen = saved.chosen.and_then(|(node, at)| Some((records.iter().position(|it| it.node == node)?, at)));
        let noticed = saved.noticed.iter().filter_map(|&node| self.target_part(node)).collect();
        let report = saved.report.and_then(|(report, due)| Some((self.resolve(report)?, due)));
        self.stop(id);
        let observer = &mut self.observers[id];
        observer.memory = Memory { records, chosen, noticed, stimulus, damage };
        (observer.random, observer.position, observer.report) = (saved.random, saved.position, report);
        observer.unheard = self.spaces.get(observer.space).map_or(0, |space| space.board.next_serial());
        if let Clock::Stopped { at, turn } = &mut observer.clock {
            (*at, *turn) = (saved.now, turn.resumed(saved.turn));
        }
        self.refresh(id);
    }

    /// For a brain that had no observer when it was saved.
    fn clear_observer(&mut self, id: ObserverId) {
        let observer = &mut self.observers[id];
        (observer.memory, observer.report) = (Memory::default(), None);
        if observer.sensors.is_empty() {
            for agent in filed_under(&self.brains_by_body, observer.body) {
                self.brains[agent].observer = None;
            }
            self.remove_observer(id);
        }
    }

    fn resolve(&self, report: Report) -> Option<Report> {
        Some(Report { part: self.target_part(report.node)?, ..report })
    }

    fn save_space(&self, id: SpaceId) -> SavedSpace {
        let space = &self.spaces[id];
        let (board, targets) = (&space.board, &space.targets);
        let here = self.observers.iter().filter(|(_, observer)| observer.space == id);
        let nodes = targets.parts.iter().map(|&part| self.targets[part].setup.node);
        SavedSpace {
            now: space.now,
            order: space.rota.order().map(|id| self.who(id)),
            readable: board.broadcasts.iter().copied().collect(),
            fresh: board.fresh.iter().copied().collect(),
            next_sweep: board.next_sweep,
            listened: here
                .filter_map(|(id, observer)| Some((self.who(id)?, observer.unheard.saturating_sub(board.first_serial))))
                .collect(),
            targets: nodes.zip(targets.positions.iter().copied()).collect(),
            next_target: targets.next_to_read,
            walkers: space.walkers.iter().map(|walker| (walker.gait.source, walker.steps)).collect(),
        }
    }

    /// Restores whose turn is next, and what each has yet to listen to.
    fn load_turns(&mut self, id: SpaceId, saved: &SavedSpace, lone: &BTreeMap<NodeId, ObserverId>) {
        let moved = |moment: Time| self.spaces[id].now - (saved.now - moment);
        let restore = |mut broadcast: Broadcast| {
            match &mut broadcast.message {
                Message::Noise { source, part, .. } => *part = self.target_part(*source),
                Message::Report(report) => {
                    (report.part, report.fix.at) =
                        (self.target_part(report.node).unwrap_or_default(), moved(report.fix.at));
                }
            }
            broadcast
        };
        let [readable, fresh] = [&saved.readable, &saved.fresh].map(|list| list.iter().copied().map(restore).collect());
        let next_sweep = moved(saved.next_sweep);
        let find = |who| match who {
            Who::Brain(agent) => self.observer_id(agent.into()),
            Who::LoneSensor(node) => lone.get(&node).copied(),
        };
        let listened: BTreeMap<_, _> = saved.listened.iter().filter_map(|it| Some((find(it.0)?, it.1))).collect();
        let order = saved.order.clone().map(find);
        let space = &mut self.spaces[id];
        space.rota.set_order(order);
        let board = &mut space.board;
        (board.broadcasts, board.fresh, board.next_sweep, board.first_serial) = (readable, fresh, next_sweep, 0);
        board.reindex();
        for (key, observer) in self.observers.iter_mut().filter(|(_, observer)| observer.space == id) {
            observer.unheard = listened.get(&key).copied().unwrap_or(u64::MAX).min(board.next_serial());
        }
    }

    /// Restores the order of targets and walkers, and what was last read of them.
    fn load_parts(&mut self, id: SpaceId, saved: SavedSpace) {
        let space = &mut self.spaces[id];
        let parts = std::mem::take(&mut space.targets.parts);
        space.targets.positions.clear();
        for (part, position) in pair_up(parts, |&part| self.targets[part].setup.node, saved.targets) {
            self.targets[part].place = space.targets.parts.len();
            space.targets.parts.push(part);
            space.targets.positions.push(position.unwrap_or(Vec3::INFINITY));
        }
        space.targets.next_to_read = saved.next_target;
        let walkers = std::mem::take(&mut space.walkers);
        for (mut walker, steps) in pair_up(walkers, |walker| walker.gait.source, saved.walkers) {
            walker.steps = steps.unwrap_or(walker.steps);
            space.walkers.push(walker);
        }
    }
}

/// Gives each item what was saved for its node, in the saved order. Items that are new since come last.
fn pair_up<T, S>(items: Vec<T>, node_of: impl Fn(&T) -> NodeId, saved: Vec<(NodeId, S)>) -> Vec<(T, Option<S>)> {
    let mut by_node = BTreeMap::<NodeId, VecDeque<(usize, S)>>::new();
    for (place, (node, state)) in saved.into_iter().enumerate() {
        by_node.entry(node).or_default().push_back((place, state));
    }
    let with_state = |item: T| (by_node.get_mut(&node_of(&item)).and_then(VecDeque::pop_front), item);
    let mut pairs: Vec<_> = items.into_iter().map(with_state).collect();
    pairs.sort_by_key(|(saved, _)| saved.as_ref().map_or(usize::MAX, |saved| saved.0));
    pairs.into_iter().map(|(saved, item)| (item, saved.map(|saved| saved.1))).collect()
}
