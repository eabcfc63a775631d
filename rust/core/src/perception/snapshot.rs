//! The senses in a snapshot. Parts are named by their nodes, since their keys differ from one process to the next.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::footsteps::Steps;
use super::hearing::{Broadcast, Message, Report};
use super::memory::{Damage, Memory, Record, Stimulus};
use super::observers::Clock;
use super::{Name, ObserverId, Reason, Relation, Senses};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::random::Random;
use crate::base::round_robin::{Order, Turn};
use crate::base::time::Time;
use crate::records::Part;
use crate::records::handles::directory;

/// One agent's perception state in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawAgent {
    observer: Option<RawObserver>,
    wakes: Vec<Reason>,
}

/// The perception state that belongs to no agent, in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawSenses {
    darkness: f64,
    relations: Vec<(Name, Name, Relation)>,
    lone_sensors: Vec<(NodeId, RawObserver)>,
    spaces: Vec<(SpaceId, RawSpace)>,
}

/// An observer's memory, clock and random numbers in a snapshot.
#[derive(Serialize, Deserialize)]
struct RawObserver {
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

/// Identifies an observer by its brain or its sensor's node, which stay valid in another process.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Who {
    Brain(AgentId),
    LoneSensor(NodeId),
}

/// One space's turn order, broadcasts, target positions and footsteps in a snapshot.
#[derive(Serialize, Deserialize)]
struct RawSpace {
    /// The space's clock when it was saved. Loading shifts the times below to its present clock.
    now: Time,
    order: Order<Who>,
    readable: Vec<Broadcast>,
    fresh: Vec<Broadcast>,
    next_sweep: Time,
    /// How many of the broadcasts each observer has read.
    listened: Vec<(Who, u64)>,
    targets: Vec<(NodeId, Vec3)>,
    next_target: usize,
    walkers: Vec<(NodeId, Steps)>,
}

impl Part for Senses {
    type Agent = RawAgent;
    type Shared = RawSenses;

    fn save_agent(&self, agent: AgentId) -> Option<RawAgent> {
        let observer = self.brains.get(agent)?.observer.and_then(|id| self.save_observer(id));
        let wakes = self.woken.iter().filter(|woken| woken.0 == agent).map(|woken| woken.1).collect();
        Some(RawAgent { observer, wakes })
    }

    fn load_agent(&mut self, agent: AgentId, state: RawAgent) {
        self.woken.retain(|woken| woken.0 != agent);
        self.woken.extend(state.wakes.into_iter().map(|reason| (agent, reason)));
        if let Some(saved) = state.observer {
            if let Some(id) = self.observer_for(agent) {
                self.load_observer(id, saved);
            }
        } else if let Some(id) = self.observer_id(agent.into()) {
            self.clear_observer(id);
        }
    }

    fn save_shared(&self) -> RawSenses {
        let lone = |id| match self.who(id)? {
            Who::LoneSensor(node) => Some((node, self.save_observer(id)?)),
            Who::Brain(_) => None,
        };
        RawSenses {
            darkness: self.darkness,
            relations: self.factions.table.iter().map(|(&(a, b), &relation)| (a, b, relation)).collect(),
            lone_sensors: self.observers.keys().filter_map(lone).collect(),
            spaces: self.spaces.keys().map(|space| (space, self.save_space(space))).collect(),
        }
    }

    fn load_shared(&mut self, state: RawSenses) {
        self.restore_settings(state.darkness, state.relations);
        let lone = self.lone_sensors();
        for (node, saved) in state.lone_sensors {
            if let Some(&id) = lone.get(&node) {
                self.load_observer(id, saved);
            }
        }
        for (space, saved) in state.spaces {
            if self.spaces.contains_key(space) {
                self.load_turns(space, &saved, &lone);
                self.load_parts(space, saved);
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

    fn save_observer(&self, id: ObserverId) -> Option<RawObserver> {
        let observer = &self.observers[id];
        let Memory { records, chosen, noticed, stimulus, damage } = &observer.memory;
        Some(RawObserver {
            now: self.now_of(observer),
            turn: match observer.clock {
                Clock::Running { .. } => self.spaces.get(observer.space)?.round_robin.turn(id)?,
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

    fn load_observer(&mut self, id: ObserverId, saved: RawObserver) {
        self.mortals.memories_were_loaded = true;
        let RawObserver { mut records, stimulus, damage, .. } = saved;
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

    fn resolve(&self, report: Report) -> Option<Report> {
        Some(Report { part: self.target_part(report.node)?, ..report })
    }

    fn save_space(&self, id: SpaceId) -> RawSpace {
        let space = &self.spaces[id];
        let (board, targets) = (&space.board, &space.targets);
        let here = self.observers.iter().filter(|(_, observer)| observer.space == id);
        let nodes = targets.parts.iter().map(|&part| self.targets[part].setup.node);
        RawSpace {
            now: space.now,
            order: space.round_robin.order().map(|id| self.who(id)),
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
    fn load_turns(&mut self, id: SpaceId, saved: &RawSpace, lone: &BTreeMap<NodeId, ObserverId>) {
        let moved = |moment: Time| self.spaces[id].now - (saved.now - moment);
        let restore = |mut broadcast: Broadcast| {
            match &mut broadcast.message {
                Message::Noise { source, part, .. } => *part = self.target_part(*source),
                Message::Report(report) => {
                    (report.part, report.last_known.at) =
                        (self.target_part(report.node).unwrap_or_default(), moved(report.last_known.at));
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
        space.round_robin.set_order(order);
        let board = &mut space.board;
        (board.broadcasts, board.fresh, board.next_sweep, board.first_serial) = (readable, fresh, next_sweep, 0);
        board.reindex();
        for (key, observer) in self.observers.iter_mut().filter(|(_, observer)| observer.space == id) {
            observer.unheard = listened.get(&key).copied().unwrap_or(u64::MAX).min(board.next_serial());
        }
    }

    /// Restores the order of targets and walkers, with their last sampled positions.
    fn load_parts(&mut self, id: SpaceId, saved: RawSpace) {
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

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        directory().word(self.0).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self(directory().intern(&String::deserialize(input)?)))
    }
}
