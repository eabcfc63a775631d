//! An agent's tasks, blackboard and clock, to and from the records of a save.

use std::rc::Rc;

use super::blackboard::{Writer, put, shared_keys};
use super::brains::{Agent, Brains, Event, MOST_EVENTS};
use super::fields::Format;
use super::notes::CustomTaskData;
use super::resume::{Resumption, TreeMatch, lay_out};
use super::state::Run;
use crate::base::ids::AgentId;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::program::{KeyId, Program, TaskId};
use crate::records::{self, Data, Named, Seconds, Status};

impl Brains {
    /// `notes` are what [`super::take_notes`] gave. The agent must not be thinking.
    pub fn record(&self, id: AgentId, notes: CustomTaskData) -> records::Mind {
        let agent = &self.agents[id];
        let mut keys = [&agent.carried[..], &agent.board.early].concat();
        for (name, value) in agent.program.iter().flat_map(|program| set_keys(agent, program)) {
            put(&mut keys, name, value.clone());
        }
        let event = |event: &Event| records::Event { name: event.name.to_string(), data: Data(event.data.clone()) };
        records::Mind {
            clock: Seconds(agent.now),
            since_think: Seconds(self.turn(id).map_or(Time::ZERO, |turn| turn.since_last)),
            random: (&agent.random).into(),
            state: agent.state.as_deref().cloned().unwrap_or_default(),
            state_task: agent.state_task.map(|task| task.0),
            keys: Named(keys),
            events: agent.events.iter().map(event).collect(),
            tasks: agent.program.as_ref().map_or_else(Vec::new, |program| record_tasks(agent, program, notes)),
        }
    }

    /// Loads the tasks and the clock. The agent thinks on its next frame, in which its timers request their wake-ups
    /// again.
    pub fn restore_tasks(&mut self, id: AgentId, mind: &records::Mind, fit: &TreeMatch) -> Resumption {
        self.set_clock(id, mind.clock.0);
        // Running actions reserve again when they resume.
        self.set_reservations(id, Vec::new());
        self.edit_turn(id, |turn| (turn.since_last, turn.wake_in) = (mind.since_think.0.max(Time::ZERO), Time::ZERO));
        let agent = &mut self.agents[id];
        let event = |event: &records::Event| Event { name: Rc::new(event.name.clone()), data: event.data.0.clone() };
        (agent.random, agent.events) = (mind.random.into(), mind.events.iter().take(MOST_EVENTS).map(event).collect());
        agent.state = (!mind.state.is_empty()).then(|| Rc::new(mind.state.clone()));
        agent.state_task = None;
        let Some(program) = &agent.program else { return Resumption::default() };
        let (run, resumption) = lay_out(program, fit, &mind.tasks);
        (agent.run.flags, agent.run.words) = (run.flags, run.words);
        if let Some(task) = mind.state_task.and_then(|task| fit.twin(task)).filter(|&it| program[it].name.is_some()) {
            (agent.state, agent.state_task) = (program[task].name.clone(), Some(task));
        }
        resumption
    }

    /// Loads the blackboard, and gives the custom tasks' data. Follow it with [`Brains::restore_groups`].
    ///
    /// A key that was never set goes back to what the agent was set up with. One that the saved tree did not have also
    /// keeps what the game has given it since.
    pub fn restore_keys(&mut self, id: AgentId, mind: &records::Mind, fit: &TreeMatch) -> CustomTaskData {
        let agent = &mut self.agents[id];
        agent.has_begun = true;
        let Some(program) = agent.program.clone() else {
            let waiting = if fit.tree.tasks.is_empty() { &mut agent.board.early } else { &mut agent.carried };
            mind.keys.0.iter().for_each(|(name, value)| put(waiting, name, value.clone()));
            return CustomTaskData::default();
        };
        for key in program.key_ids(0..program.keys.len()) {
            let (name, is_public) = (&*program[key].name, (key.0 as usize) < program.public_keys);
            let saved = mind.keys.0.iter().find(|saved| saved.0 == *name);
            let is_new = !fit.tree.keys.contains(name) || saved.is_some_and(|it| !program[key].takes(&it.1));
            if !(is_public && is_new && agent.board.writers[key.0 as usize] == Writer::Game) {
                agent.board.unset(&program, key);
                let initial = agent.initial.iter().find(|initial| is_public && initial.0 == *name);
                initial.map(|initial| agent.board.try_put(&program, key, &initial.1, Writer::Game));
            }
        }
        let mut fits = |(name, value): &(String, Value)| {
            program.key_named(name).is_some_and(|key| agent.board.try_put(&program, key, value, Writer::Save))
        };
        agent.carried = mind.keys.0.iter().filter(|saved| !fits(saved)).cloned().collect();
        let mut notes = CustomTaskData::default();
        for (saved, task) in mind.tasks.iter().filter_map(|saved| Some((saved, fit.twin(saved.task)?))) {
            notes.0.extend(saved.data.as_ref().map(|data| (task.0, data.0.clone())));
            for (name, value) in &saved.keys.0 {
                let key = own_keys(&program, task).find(|&key| *program[key].name == *name);
                key.map(|key| agent.board.try_put(&program, key, value, Writer::Save));
            }
        }
        notes
    }

    pub fn record_groups(&self) -> Vec<records::Group> {
        let groups = self.groups.iter();
        groups.map(|(name, group)| records::Group { name: name.clone(), keys: Named(group.values.clone()) }).collect()
    }

    /// Syncs the groups' shared keys with the `loaded` agents. With `saved`, from a save of the world, groups go back
    /// to their saved values. A loaded value of a key that has become shared goes to its group.
    pub fn restore_groups(&mut self, loaded: &[AgentId], saved: Option<&[records::Group]>) {
        let (queued, mut loaded) = (self.signals.len(), loaded.to_vec());
        loaded.sort_unstable();
        let scene = loaded.first().map(|&agent| self.agents[agent].scene).unwrap_or_default();
        saved.inspect(|saved| self.restore_empty_groups(saved, scene));
        for (name, group) in &mut self.groups {
            let saved = saved.and_then(|saved| saved.iter().find(|saved| saved.name == *name));
            saved.inspect(|saved| group.values.clone_from(&saved.keys.0));
            for member in group.members.iter().rev() {
                let (is_loaded, agent) = (loaded.binary_search(member).is_ok(), &mut self.agents[*member]);
                let Some(program) = &agent.program else { continue };
                for key in shared_keys(program) {
                    let (name, index) = (&*program[key].name, key.0 as usize);
                    let was_shared = saved.is_some_and(|saved| saved.keys.0.iter().any(|it| it.0 == *name));
                    if is_loaded && agent.board.writers[index] == Writer::Save && !was_shared {
                        put(&mut group.values, name, agent.board.values[index].clone());
                    } else if !is_loaded && saved.is_some() {
                        agent.board.unset(program, key);
                    }
                }
            }
        }
        let members: Vec<AgentId> = self.groups.values().flat_map(|group| &group.members).copied().collect();
        members.into_iter().for_each(|member| self.meet_group(member));
        self.signals.truncate(queued);
    }

    /// Sets the agent's clock for a load. It drops the agent's queued signals, and the reasons traced after `now`.
    pub(super) fn set_clock(&mut self, id: AgentId, now: Time) {
        let agent = &mut self.agents[id];
        (agent.now, agent.departure) = (now, None);
        agent.trace.iter_mut().for_each(|trace| trace.reasons.retain(|reason| reason.time <= now));
        let brain = agent.brain;
        self.signals.retain(|signal| signal.node != brain);
    }
}

/// The tree's own keys that were set.
pub(super) fn set_keys<'a>(agent: &'a Agent, program: &'a Program) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let set = program.key_ids(0..program.public_keys).filter(|key| agent.board.is_set(*key));
    set.map(|key| (program[key].name.as_str(), &agent.board.values[key.0 as usize]))
}

/// The private keys of a `subtree` task: those that are not mapped to keys of an outer tree.
pub(crate) fn own_keys(program: &Program, task: TaskId) -> impl Iterator<Item = KeyId> + '_ {
    let is_outer = move |key: KeyId| {
        let mut around = program.lineage(task).skip(1).filter_map(|outer| program.scopes.get(&outer));
        (key.0 as usize) < program.public_keys || around.any(|scope| scope.values().any(|outer| outer.0 == key))
    };
    program.scopes.get(&task).into_iter().flatten().map(|key| key.1.0).filter(move |&key| !is_outer(key))
}

fn record_tasks(agent: &Agent, program: &Program, mut notes: CustomTaskData) -> Vec<records::Task> {
    let run = &agent.run;
    let record = |id: TaskId| {
        let (task, is_running) = (&program[id], run.has(id, Run::RUNNING));
        let parent = task.parent.filter(|&parent| run.has(parent, Run::RUNNING));
        let passed = parent.is_some() && run.has(id, Run::MARKED);
        let is_behind = parent
            .zip(program.index_in_parent(id))
            .is_some_and(|it| it.1 < program[it.0].behavior.children_passed(run));
        let status = match () {
            () if is_running => Status::Running,
            () if run.has(id, Run::DONE) || (passed || is_behind) && run.has(id, Run::SUCCEEDED) => Status::Succeeded,
            () if (passed || is_behind) && run.has(id, Run::FAILED) => Status::Failed,
            () => Status::Idle,
        };
        let fields = task.fields.iter().filter(|field| {
            let has_expired = || field.format == Format::Time && run.words[field.word] as i64 <= agent.now.0;
            is_running || field.is_lasting && !has_expired()
        });
        let fields = fields.filter_map(|it| it.save(&run.words, &task.children).map(|value| (it.name.clone(), value)));
        let keys = own_keys(program, id).filter(|&key| agent.board.is_set(key));
        let keys = keys.map(|key| (program[key].name.to_string(), agent.board.values[key.0 as usize].clone()));
        let data = notes.0.extract_if(.., |note| note.0 == id.0).next().map(|note| Data(note.1));
        let (fields, keys) = (Named(fields.collect()), Named(keys.collect()));
        let record = records::Task { task: id.0, status, passed, fields, keys, data };
        (record != records::Task { task: id.0, ..Default::default() }).then_some(record)
    };
    program.task_ids().filter_map(record).collect()
}
