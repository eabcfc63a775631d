//! The agents, and when each is due to think.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use slotmap::{SecondaryMap, SlotMap};

use super::blackboard::Blackboard;
use super::departure::Departure;
use super::groups::Group;
use super::nested::Suspended;
use super::reservations::Reservations;
use super::signal::Signal;
use super::state::Run;
use super::think::Requests;
use super::trace::Trace;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::random::Random;
use crate::base::round_robin::{RoundRobin, Turn};
use crate::base::scratch::Scratch;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::program::{Program, Status, TaskId};

/// How many events can wait for one agent.
pub const MOST_EVENTS: usize = 256;

/// A named message for an agent, with optional data. Each think handles at most one from the agent's queue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: Rc<String>,
    pub data: Value,
}

/// One NPC's decision state: its program, blackboard, running tasks, events, clock and random stream.
pub struct Agent {
    pub brain: NodeId,
    pub body: NodeId,
    /// The space that it is in, even while it is paused. `None` outside the scene tree.
    pub space: Option<SpaceId>,
    /// The outermost scene that it was last in.
    pub scene: NodeId,
    pub random: Random,
    pub now: Time,
    pub board: Blackboard,
    /// Empty while it thinks: the interpreter has it then.
    pub run: Run,
    pub events: VecDeque<Event>,
    /// It has started in its space, and is neither paused nor switched off.
    pub is_on: bool,
    /// Whether any key is bound to the body.
    pub bound: bool,
    /// `Some` while the reasons for its decisions are recorded.
    pub trace: Option<Box<Trace>>,
    /// The name of its state, and that state's task while the same tree runs.
    pub state: Option<Rc<String>>,
    pub state_task: Option<TaskId>,
    /// The outermost named task that was entered in the last think that entered any, and when.
    pub entered: (Time, TaskId),
    pub(super) program: Option<Rc<Program>>,
    /// Values set under an earlier tree, which the present one has no key for.
    pub(super) carried: Vec<(String, Value)>,
    /// The values that the game set before the agent's first think, save or load. A load falls back on these.
    pub(super) initial: Vec<(String, Value)>,
    pub(super) has_begun: bool,
    pub(super) departure: Option<Box<Departure>>,
    pub(super) group: Option<Rc<str>>,
    pub(super) reservations: Reservations,
    /// Its tasks are being ticked or aborted, further up the stack.
    pub(super) busy: bool,
    pub(super) requests: Requests,
    place: Place,
}

/// Whether an agent is in a space's scheduler, or out of it with its schedule kept for later.
enum Place {
    Scheduled(SpaceId),
    Parked(Turn),
}

impl Agent {
    pub fn program(&self) -> Option<&Rc<Program>> {
        self.program.as_ref()
    }

    pub fn is_dead(&self) -> bool {
        let health = self.program().and_then(|program| self.board.values[program.health()?.0 as usize].as_number());
        health.is_some_and(|health| health <= 0.0)
    }

    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// Whether its blackboard is that of its tree: no other tree, and no value for one, is waiting.
    pub fn is_settled(&self) -> bool {
        self.requests.program.is_none() && self.board.early.is_empty()
    }

    /// Whether it has thought, or was saved or loaded. Until then, what the game sets are its initial values.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// Whether its state, a task around that, or any other running task has this name.
    pub fn is_in_state(&self, name: &str) -> bool {
        let named = |held: &Option<Rc<String>>| held.as_ref().is_some_and(|held| **held == name);
        named(&self.state)
            || self.program.as_ref().is_some_and(|program| {
                let around = self.state_task.into_iter().flat_map(|task| program.lineage(task));
                let running = program.task_ids().filter(|&task| self.run.status(task) == Some(Status::Running));
                around.chain(running).any(|task| named(&program[task].name))
            })
    }
}

/// All agents, with the schedulers that give them their thinks, their groups and their queued signals.
#[derive(Default)]
pub struct Brains {
    /// Agents with no seed of their own derive one from this and their id.
    pub seed: u64,
    pub agents: SlotMap<AgentId, Agent>,
    pub signals: VecDeque<Signal>,
    pub(super) round_robins: SecondaryMap<SpaceId, RoundRobin<AgentId>>,
    pub(super) groups: BTreeMap<String, Group>,
    /// The thinks that wait for a script with children, the innermost last.
    pub(super) suspended: Vec<Suspended>,
    /// Grows whenever a reservation, or who sees it, may have changed.
    pub(super) reservation_changes: u64,
    pub(crate) scratch: Scratch,
}

impl Brains {
    /// A new agent, with no tree, that thinks only when it is told to. Remove it with [`super::Change::Remove`].
    pub fn add(&mut self, brain: NodeId, body: NodeId, seed: u64, turn: Turn) -> AgentId {
        self.agents.insert(Agent {
            brain,
            body,
            space: None,
            scene: NodeId::NONE,
            random: Random::new(seed),
            now: Time::ZERO,
            board: Blackboard::default(),
            run: Run::default(),
            events: VecDeque::new(),
            is_on: false,
            bound: false,
            trace: None,
            state: None,
            state_task: None,
            entered: (Time::NEVER, TaskId::ROOT),
            program: None,
            carried: Vec::new(),
            initial: Vec::new(),
            has_begun: false,
            departure: None,
            group: None,
            reservations: Reservations::default(),
            busy: false,
            requests: Requests::default(),
            place: Place::Parked(turn),
        })
    }

    /// Schedules the agent's thinks in `space`. With `None` it is not scheduled, and its clock stops.
    pub fn schedule(&mut self, id: AgentId, space: Option<SpaceId>) {
        let Some(turn) = self.turn(id) else { return };
        let agent = &mut self.agents[id];
        match (&agent.place, space) {
            (Place::Scheduled(old), Some(new)) if *old == new => return,
            (Place::Scheduled(old), _) => _ = self.round_robins.get_mut(*old).map(|round_robin| round_robin.leave(id)),
            (Place::Parked(_), _) => {}
        }
        agent.place = match space.and_then(|space| Some((space, self.round_robins.entry(space)?.or_default()))) {
            Some((space, round_robin)) => {
                round_robin.join(id, turn);
                Place::Scheduled(space)
            }
            None => Place::Parked(turn),
        };
    }

    /// Whether the scheduler makes it think. False while it is paused or switched off.
    pub fn is_scheduled(&self, id: AgentId) -> bool {
        self.agents.get(id).is_some_and(|agent| matches!(agent.place, Place::Scheduled(_)))
    }

    pub fn turn(&self, id: AgentId) -> Option<Turn> {
        match self.agents.get(id)?.place {
            Place::Scheduled(space) => self.round_robins.get(space)?.turn(id),
            Place::Parked(turn) => Some(turn),
        }
    }

    /// The agent's clock, with the time that its next think will add.
    pub fn clock(&self, id: AgentId) -> Option<Time> {
        Some(self.turn(id)?.since_last + self.agents[id].now)
    }

    pub fn edit_turn(&mut self, id: AgentId, edit: impl FnOnce(&mut Turn)) {
        let Some(mut turn) = self.turn(id) else { return };
        edit(&mut turn);
        match &mut self.agents[id].place {
            Place::Scheduled(space) => self.round_robins[*space].join(id, turn),
            Place::Parked(parked) => *parked = turn,
        }
    }

    /// Asks for a think after `delay`, on top of the regular ones.
    #[inline]
    pub fn wake_in(&mut self, id: AgentId, delay: Time) {
        match self.agents.get_mut(id).map(|agent| &mut agent.place) {
            Some(Place::Scheduled(space)) => self.round_robins[*space].wake_in(id, delay),
            Some(Place::Parked(turn)) => turn.wake_in = turn.wake_in.min(delay),
            None => {}
        }
    }

    /// Queues an event and wakes the agent. False when the queue is full, and the event is dropped.
    pub fn send_event(&mut self, id: AgentId, event: Event) -> bool {
        let Some(agent) = self.agents.get_mut(id) else { return true };
        let has_room = agent.events.len() < MOST_EVENTS;
        if has_room {
            agent.events.push_back(event);
        }
        self.wake_in(id, Time::ZERO);
        has_room
    }

    /// Queues one of Wits' own events, such as `noise`, unless the same already waits.
    pub fn notify(&mut self, id: AgentId, name: &Rc<String>) {
        let event = Event { name: name.clone(), data: Value::Null };
        if self.agents.get(id).is_some_and(|agent| !agent.events.contains(&event)) {
            self.send_event(id, event);
        }
    }

    pub fn close_space(&mut self, space: SpaceId) {
        let members: Vec<AgentId> = self.round_robins.get(space).into_iter().flat_map(RoundRobin::keys).collect();
        members.into_iter().for_each(|id| self.schedule(id, None));
        self.round_robins.remove(space);
    }
}
