//! An agent's running tasks, blackboard, clock and turns, as a saved game holds them.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::brains::{Agent, Brains, Event, MOST_EVENTS};
use super::host::Host;
use super::interpreter::Cx;
use super::state::Run;
use super::think::settle;
use crate::decide::program::{KeyId, Program, TaskId};
use crate::decide::value::Value;
use crate::ids::{AgentId, NodeId, SpaceId};
use crate::random::Random;
use crate::save::{Fit, Kept, Part};
use crate::schedule::{Order, Turn};
use crate::time::Time;
use crate::world::World;

/// What tasks say of their scratch, through [`crate::decide::program::Behavior::save`].
#[derive(Default, Serialize, Deserialize)]
pub struct Notes(Vec<(u32, Value)>);

/// All of an agent that is laid out by its tree.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRun {
    flags: Box<[u8]>,
    /// Those that hold a node are zero here.
    words: Box<[u64]>,
    nodes: Vec<(u32, NodeId)>,
    notes: Notes,
    /// The keys that were set. The others follow their defaults.
    values: Vec<(u32, Value)>,
    state: Option<Rc<String>>,
    state_task: Option<u32>,
}

impl SavedRun {
    pub fn of(agent: &Agent, notes: Notes) -> Self {
        let mut words = agent.run.words.clone();
        let node_words = agent.program.iter().flat_map(|program| &program.node_words);
        let nodes = node_words.filter_map(|&word| Some((word, NodeId(std::mem::take(words.get_mut(word as usize)?)))));
        let values = (0..).zip(&agent.board.values).filter(|(key, _)| agent.board.written[*key as usize]);
        Self {
            flags: agent.run.flags.clone(),
            nodes: nodes.filter(|(_, node)| node.is_some()).collect(),
            words,
            notes,
            values: values.map(|(key, value)| (key, value.clone())).collect(),
            state: agent.state.clone(),
            state_task: agent.state_task.map(|task| task.0),
        }
    }

    /// How many tasks and words its tree had.
    pub fn size(&self) -> (usize, usize) {
        (self.flags.len(), self.words.len())
    }

    pub fn is_running(&self, task: usize) -> bool {
        self.flags[task] & Run::RUNNING != 0
    }

    pub fn load(mut self, brains: &mut Brains, id: AgentId, fit: &Fit) -> Notes {
        let agent = &mut brains.agents[id];
        agent.state = self.state.take();
        let Some(program) = agent.program.clone() else { return Notes::default() };
        for &(word, node) in &self.nodes {
            self.words.get_mut(word as usize).into_iter().for_each(|word| *word = node.0);
        }
        let present = |task: u32| fit.task(TaskId(task)).filter(|task| (task.0 as usize) < program.tasks.len());
        agent.state_task = self.state_task.and_then(present);
        (agent.run.flags, agent.run.words) = match &fit.edit {
            None => (self.flags, self.words),
            Some(edit) => self.rearranged(&program, &edit.tasks),
        };
        let key_of = |key: u32| fit.edit.as_ref().map_or(Some(key as usize), |edit| *edit.keys.get(key as usize)?);
        let values = self.values.into_iter().filter_map(|(key, value)| Some((key_of(key)?, value)));
        load_values(brains, id, &program, values);
        Notes(self.notes.0.into_iter().filter_map(|(task, note)| Some((present(task)?.0, note))).collect())
    }

    fn rearranged(&self, program: &Program, tasks: &[Option<Kept>]) -> (Box<[u8]>, Box<[u64]>) {
        let Run { mut flags, mut words, .. } = Run::new(program);
        for (saved, kept) in tasks.iter().enumerate().filter_map(|(saved, kept)| Some((saved, kept.as_ref()?))) {
            flags[kept.task.0 as usize] = self.flags[saved];
            kept.words.iter().for_each(|&(old, new)| words[new] = self.words[old]);
            if let Some((place, &(_, first))) = kept.new_place.zip(kept.words.first()) {
                words[first] = place as u64;
            }
        }
        (flags, words)
    }
}

fn load_values(brains: &mut Brains, id: AgentId, program: &Program, values: impl Iterator<Item = (usize, Value)>) {
    let (queued, board) = (brains.signals.len(), &mut brains.agents[id].board);
    board.written.fill(false);
    board.values.iter_mut().zip(&program.keys).for_each(|(value, key)| value.clone_from(&key.default));
    for (key, value) in values {
        if let Some(value) = program.keys.get(key).and_then(|key| value.fit(key.ty).ok()) {
            brains.write(id, KeyId(key as u32), value);
        }
    }
    brains.meet_group(id);
    brains.signals.truncate(queued);
}

/// Asks the agent's tasks for what they keep outside its words. May run scripts. The agent must not be thinking.
pub fn take_notes(world: &mut World, host: &mut dyn Host, id: AgentId) -> Notes {
    let scratch = world.brains.agents.get(id).into_iter().flat_map(|agent| &agent.run.scratch);
    let mut tasks: Vec<TaskId> = scratch.map(|entry| entry.0).collect();
    tasks.sort_unstable();
    let mut notes = Notes::default();
    visit(world, host, id, tasks.into_iter().map(|task| (task, ())), |cx, task, ()| {
        notes.0.extend(cx.program[task].behavior.save(cx).map(|note| (task.0, note)));
    });
    let is_void = world.brains.agents.get(id).is_none_or(|agent| agent.run.scratch.is_empty());
    if is_void { Notes::default() } else { notes }
}

/// Drops the scratch of the tasks that have no note, and gives the others theirs. May run scripts.
pub fn give_notes(world: &mut World, host: &mut dyn Host, id: AgentId, Notes(notes): Notes) {
    let Some(agent) = world.brains.agents.get_mut(id) else { return };
    let has_note = |task: TaskId| notes.iter().any(|note| note.0 == task.0);
    let mut stale: Vec<_> = agent.run.scratch.extract_if(.., |entry| !has_note(entry.0)).collect();
    visit(world, host, id, notes.into_iter().map(|(task, note)| (TaskId(task), note)), |cx, task, note| {
        cx.program[task].behavior.load(cx, note);
    });
    if !stale.is_empty() {
        // A script is told when it is freed.
        host.lend(world, &mut || stale.clear());
    }
}

/// Calls `each` as a think would call a task, until a script asks for a change of tree.
fn visit<T>(
    world: &mut World,
    host: &mut dyn Host,
    id: AgentId,
    tasks: impl ExactSizeIterator<Item = (TaskId, T)>,
    mut each: impl FnMut(&mut Cx, TaskId, T),
) {
    let agent = world.brains.agents.get(id).filter(|agent| tasks.len() > 0 && !agent.busy);
    let Some(program) = agent.and_then(|agent| agent.program.clone()) else { return };
    let mut cx = Cx::open(world, host, id, &program);
    for (task, given) in tasks {
        if !cx.halted && (task.0 as usize) < program.tasks.len() {
            each(&mut cx, task, given);
        }
    }
    let halted = cx.halted;
    drop(cx);
    if halted {
        settle(world, host, id);
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedBrain {
    now: Time,
    random: Random,
    turn: Turn,
    events: VecDeque<Event>,
    early: Vec<(String, Value)>,
    carried: Vec<(String, Value)>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedBrains {
    rotas: Vec<(SpaceId, Order<AgentId>)>,
    groups: Vec<(String, Vec<(String, Value)>)>,
}

impl Part for Brains {
    type Agent = SavedBrain;
    type Shared = SavedBrains;

    fn save_agent(world: &World, id: AgentId) -> Option<SavedBrain> {
        let Agent { now, random, events, board, carried, .. } = world.brains.agents.get(id)?;
        let (early, carried, turn) = (board.early.clone(), carried.clone(), world.brains.turn(id)?);
        Some(SavedBrain { now: *now, random: random.clone(), turn, events: events.clone(), early, carried })
    }

    fn load_agent(world: &mut World, id: AgentId, state: SavedBrain, _fit: &Fit) {
        let agent = &mut world.brains.agents[id];
        (agent.now, agent.random, agent.events) = (state.now, state.random, state.events);
        (agent.board.early, agent.carried) = (state.early, state.carried);
        agent.events.truncate(MOST_EVENTS);
        agent.trace.iter_mut().for_each(|trace| trace.reasons.retain(|reason| reason.time <= state.now));
        let brain = agent.brain;
        world.brains.signals.retain(|signal| signal.node != brain);
        world.brains.edit_turn(id, |turn| *turn = turn.resumed(state.turn));
    }

    fn save_shared(world: &World) -> SavedBrains {
        let Self { rotas, groups, .. } = &world.brains;
        SavedBrains {
            rotas: rotas
                .iter()
                .filter(|(_, rota)| !rota.is_empty())
                .map(|(space, rota)| (space, rota.order()))
                .collect(),
            groups: groups.iter().map(|(name, group)| (name.clone(), group.values.clone())).collect(),
        }
    }

    fn load_shared(world: &mut World, state: SavedBrains) {
        let brains = &mut world.brains;
        for (space, order) in state.rotas {
            if let Some(rota) = brains.rotas.get_mut(space) {
                rota.set_order(order);
            }
        }
        state.groups.into_iter().for_each(|(name, values)| brains.reset_group(&name, values));
        brains.signals.clear();
    }
}
