//! A think, which is one tick of an agent's tree, and the changes that are deferred until it is over.

use std::rc::Rc;
use std::time::Instant;

use super::game::Access;
use super::host::Host;
use super::interpreter::Cx;
use super::signal::{Argument, Signal};
use super::state::Run;
use crate::base::budget::Work;
use crate::base::ids::{AgentId, SpaceId};
use crate::base::prefetch::prefetch;
use crate::base::round_robin::Batch;
use crate::base::time::Time;
use crate::decide::program::{Program, Status, TaskId};

/// A request to abort, restart, swap or remove an agent's tree. Each first aborts the running tasks.
pub enum Change {
    /// Keeps cooldowns, machines' history and custom tasks' script instances.
    Abort,
    /// Only the blackboard stays.
    Restart,
    Swap(Option<Rc<Program>>),
    Remove,
}

/// The [`Change`]s that wait to be applied to an agent.
#[derive(Default)]
pub(super) struct Requests {
    pub abort: bool,
    restart: bool,
    pub program: Option<Option<Rc<Program>>>,
    remove: bool,
}

/// Applies `change` now or, when a task of the agent's asks for it, once that task has returned.
pub fn change(access: &mut Access, host: &mut dyn Host, id: AgentId, change: Change) {
    let Some(agent) = access.brains.agents.get_mut(id) else { return };
    (agent.requests.abort, agent.departure) = (true, None);
    match change {
        Change::Abort => {}
        Change::Restart => agent.requests.restart = true,
        Change::Swap(program) => agent.requests.program = Some(program),
        Change::Remove => agent.requests.remove = true,
    }
    if !agent.busy {
        settle(access, host, id);
    }
}

/// Gives the agents of `space` that are due their turn, within the budget.
pub fn think_due(access: &mut Access, host: &mut dyn Host, space: SpaceId, delta: Time) {
    let Some(round_robin) = access.brains.round_robins.get_mut(space) else { return };
    round_robin.start_frame(delta);
    access.budget.ration_searches();
    while let Some(round_robin) = access.brains.round_robins.get_mut(space) {
        let (batch, due) = (round_robin.next_batch(), round_robin.next_due());
        batch.inspect(|batch| fetch_thinks(access, batch));
        let Some((id, elapsed)) = due else { break };
        think(access, host, id, elapsed);
        if !access.budget.has_room() {
            break;
        }
    }
    access.budget.searches.stop_rationing();
}

fn fetch_thinks(access: &Access, batch: &Batch<AgentId>) {
    let agents = || batch.keys().filter_map(|id| access.brains.agents.get(id));
    agents().for_each(prefetch);
    access.game.prefetch(batch);
    for agent in agents() {
        prefetch(&*agent.run.flags);
        prefetch(&*agent.run.words);
        prefetch(&*agent.board.values);
    }
}

/// Advances the agent's clock and ticks its tree once. An agent that is thinking already does nothing.
pub fn think(access: &mut Access, host: &mut dyn Host, id: AgentId, delta: Time) {
    let Some(agent) = access.brains.agents.get_mut(id).filter(|agent| !agent.busy) else { return };
    agent.now += delta;
    let Some(program) = agent.program.clone().filter(|program| program.runs) else { return };
    (agent.has_begun, agent.departure) = (true, None);
    let (event, bound, brain) = (agent.events.pop_front(), agent.bound, agent.brain);
    access.budget.charge(Work::Think);
    let started = access.game.is_recording().then(|| {
        agent.trace.get_or_insert_default();
        Instant::now()
    });

    let mut cx = Cx::open(access, host, id, &program);
    (cx.delta, cx.event) = (delta, event);
    if bound {
        cx.with_host(|host, access| host.pull_bindings(access, id));
        cx.after_script();
    } else {
        cx.read_properties();
    }
    if !std::mem::replace(&mut cx.run.is_prepared, true) {
        program.tasks.iter().for_each(|task| task.behavior.prepare(&mut cx));
    }
    let status = cx.tick(TaskId::ROOT);
    if cx.reshaped && !cx.halted {
        note_state(&mut cx);
    }
    if started.is_some() {
        cx.read_facts();
    }
    // Many roots end in every think, so the signal is queued only for a listener.
    if status != Status::Running && cx.host.is_awaited(brain, "behavior_finished") {
        cx.emit("behavior_finished", [Argument::Value((status == Status::Success).into())]);
    }
    let wake = if cx.me().events.is_empty() { cx.wake } else { cx.now };
    let (delay, halted) = (wake - cx.now, cx.halted);
    drop(cx);

    if let Some(started) = started {
        access.game.think_ended(id, brain, started.elapsed());
    }
    if wake < Time::NEVER {
        access.brains.wake_in(id, delay);
    }
    if halted {
        settle(access, host, id);
    }
}

/// Lets `work` evaluate the expressions of `program`, whose keys must be the agent's, even in the middle of a think. It
/// may tick no task.
pub fn with_context<R>(
    access: &mut Access,
    host: &mut dyn Host,
    id: AgentId,
    program: &Program,
    work: impl FnOnce(&mut Cx) -> R,
) -> Option<R> {
    let was_busy = access.brains.agents.get(id)?.busy;
    let mut cx = Cx::open(access, host, id, program);
    cx.read_properties();
    let result = work(&mut cx);
    drop(cx);
    access.brains.agents[id].busy = was_busy;
    if !was_busy && access.brains.agents[id].requests.abort {
        settle(access, host, id);
    }
    Some(result)
}

fn note_state(cx: &mut Cx) {
    let Some(task) = innermost_named(cx, TaskId::ROOT) else { return };
    let (name, brains) = (&cx.program[task].name, &mut *cx.brains);
    let agent = &mut brains.agents[cx.agent];
    agent.state_task = Some(task);
    if agent.state != *name {
        let from = std::mem::replace(&mut agent.state, name.clone());
        let arguments = [Argument::Name(from), Argument::Name(name.clone())];
        // `state_changed` goes before the signals that the new state caused, such as `attack_started`.
        let place = cx.signals_before_state.min(brains.signals.len());
        brains.signals.insert(place, Signal::new(agent.brain, "state_changed", arguments));
    }
}

fn innermost_named(cx: &Cx, id: TaskId) -> Option<TaskId> {
    let task = cx.is_running(id).then(|| &cx.program[id])?;
    task.children.iter().find_map(|&child| innermost_named(cx, child)).or(task.name.as_ref().map(|_| id))
}

pub(super) fn settle(access: &mut Access, host: &mut dyn Host, id: AgentId) {
    let agent = &access.brains.agents[id];
    if let Some(program) = agent.program.clone().filter(|_| agent.run.has(TaskId::ROOT, Run::RUNNING)) {
        Cx::open(access, host, id, &program).abort(TaskId::ROOT);
    }
    let brains = &mut *access.brains;
    let requests = std::mem::take(&mut brains.agents[id].requests);
    let mut old = None;
    if requests.remove {
        brains.schedule(id, None);
        brains.set_group(id, "");
        old = brains.agents.remove(id).map(|agent| agent.run);
    } else if requests.restart || requests.program.is_some() {
        if let Some(next) = requests.program {
            let problems = brains.install(id, next);
            brains.agents[id].state_task = None;
            problems.iter().for_each(|problem| host.report(brains.agents[id].brain, problem));
        }
        let agent = &mut brains.agents[id];
        let fresh = agent.program.as_deref().map(Run::new).unwrap_or_default();
        if let Some(program) = &agent.program {
            // A subtree's private keys are running state, so a restart resets them.
            for key in program.key_ids(program.public_keys..program.keys.len()).filter(|&key| !program[key].shared) {
                agent.board.unset(program, key);
            }
        }
        old = Some(std::mem::replace(&mut agent.run, fresh));
    }
    brains.wake_in(id, Time::ZERO);
    if old.as_ref().is_some_and(|run| !run.scratch.is_empty()) {
        // Freeing a script's object sends it a notification, which may run the game's code.
        host.lend(access, &mut || old = None);
    }
}
