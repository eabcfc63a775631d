//! An agent's running tasks, blackboard, clock and turns, as a snapshot holds them.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::blackboard::Writer;
use super::brains::{Agent, Brains, Event, MOST_EVENTS};
use super::notes::CustomTaskData;
use super::reservations::Reservation;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::random::Random;
use crate::base::round_robin::{Order, Turn};
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::program::{KeyId, TaskId};
use crate::records::Part;

/// The state of an agent's tasks, as its tree lays it out.
#[derive(Serialize, Deserialize)]
pub(crate) struct RawRun {
    flags: Box<[u8]>,
    /// Words that hold a node id are zero here. The ids are in `nodes`.
    words: Box<[u64]>,
    nodes: Vec<(u32, NodeId)>,
    state: Option<Rc<String>>,
    state_task: Option<u32>,
}

impl RawRun {
    pub fn of(agent: &Agent) -> Self {
        let mut words = agent.run.words.clone();
        let node_words = agent.program.iter().flat_map(|program| &program.node_words);
        let nodes = node_words.filter_map(|&word| Some((word, NodeId(std::mem::take(words.get_mut(word as usize)?)))));
        Self {
            flags: agent.run.flags.clone(),
            nodes: nodes.filter(|(_, node)| node.is_some()).collect(),
            words,
            state: agent.state.clone(),
            state_task: agent.state_task.map(|task| task.0),
        }
    }

    /// How many tasks and words its tree had.
    pub fn size(&self) -> (usize, usize) {
        (self.flags.len(), self.words.len())
    }

    /// The agent's tree must be of that size.
    pub fn load(mut self, agent: &mut Agent) {
        for &(word, node) in &self.nodes {
            self.words.get_mut(word as usize).into_iter().for_each(|word| *word = node.0);
        }
        agent.state = self.state;
        agent.state_task = self.state_task.filter(|&task| (task as usize) < self.flags.len()).map(TaskId);
        (agent.run.flags, agent.run.words) = (self.flags, self.words);
    }
}

/// An agent's blackboard values and its custom tasks' data, in a snapshot.
#[derive(Serialize, Deserialize)]
pub(crate) struct RawValues {
    /// The keys that were set. The others have their defaults.
    keys: Vec<(u32, Writer, Value)>,
    early: Vec<(String, Value)>,
    carried: Vec<(String, Value)>,
    notes: CustomTaskData,
}

impl RawValues {
    pub fn of(agent: &Agent, notes: CustomTaskData) -> Self {
        let keys = (0..).zip(agent.board.writers.iter().zip(&agent.board.values));
        let keys = keys.filter(|it| *it.1.0 != Writer::Nobody).map(|(key, (&by, value))| (key, by, value.clone()));
        Self { keys: keys.collect(), early: agent.board.early.clone(), carried: agent.carried.clone(), notes }
    }

    pub fn load(self, brains: &mut Brains, id: AgentId) -> CustomTaskData {
        let agent = &mut brains.agents[id];
        (agent.board.early, agent.carried) = (self.early, self.carried);
        let Some(program) = agent.program.clone() else { return CustomTaskData::default() };
        program.key_ids(0..program.keys.len()).for_each(|key| agent.board.unset(&program, key));
        for (key, writer, value) in self.keys {
            if let Some(value) = program.keys.get(key as usize).and_then(|key| key.holds.fit(value, program.scale).ok())
            {
                agent.board.put(KeyId(key), value, writer);
            }
        }
        self.notes
    }
}

/// An agent's clock, random stream, think schedule, event queue and reservations, in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawBrain {
    now: Time,
    random: Random,
    turn: Turn,
    events: VecDeque<Event>,
    reservations: Vec<Reservation>,
}

impl Part for Brains {
    type Agent = RawBrain;
    type Shared = Vec<(SpaceId, Order<AgentId>)>;

    fn save_agent(&self, id: AgentId) -> Option<RawBrain> {
        let Agent { now, random, events, reservations, .. } = self.agents.get(id)?;
        let (random, events, reservations) = (random.clone(), events.clone(), reservations.own.clone());
        Some(RawBrain { now: *now, random, turn: self.turn(id)?, events, reservations })
    }

    fn load_agent(&mut self, id: AgentId, state: RawBrain) {
        let agent = &mut self.agents[id];
        (agent.random, agent.events) = (state.random, state.events);
        agent.events.truncate(MOST_EVENTS);
        self.set_clock(id, state.now);
        self.set_reservations(id, state.reservations);
        self.edit_turn(id, |turn| *turn = turn.resumed(state.turn));
    }

    fn save_shared(&self) -> Self::Shared {
        let used = self.round_robins.iter().filter(|(_, round_robin)| !round_robin.is_empty());
        used.map(|(space, round_robin)| (space, round_robin.order())).collect()
    }

    fn load_shared(&mut self, orders: Self::Shared) {
        for (space, order) in orders {
            if let Some(round_robin) = self.round_robins.get_mut(space) {
                round_robin.set_order(order);
            }
        }
    }
}
