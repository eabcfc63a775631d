//! Saving and loading the task state that is not in an agent's words, such as a custom task's variables. Both may run
//! scripts.

use serde::{Deserialize, Serialize};

use super::game::Access;
use super::host::Host;
use super::interpreter::Cx;
use super::resume::Resumption;
use super::think::settle;
use crate::base::ids::AgentId;
use crate::base::value::Value;
use crate::decide::program::TaskId;

/// The data that an agent's tasks returned from [`crate::decide::program::Behavior::save`], by task index.
#[derive(Default, Serialize, Deserialize)]
pub struct CustomTaskData(pub(super) Vec<(u32, Value)>);

/// Asks the agent's tasks for what they keep outside its words. May run scripts. The agent must not be thinking.
pub fn take_notes(access: &mut Access, host: &mut dyn Host, id: AgentId) -> CustomTaskData {
    // Values that the game sets after this are not initial values, so a load undoes them.
    access.brains.agents.get_mut(id).into_iter().for_each(|agent| agent.has_begun = true);
    let scratch = access.brains.agents.get(id).into_iter().flat_map(|agent| &agent.run.scratch);
    let mut tasks: Vec<TaskId> = scratch.map(|entry| entry.0).collect();
    tasks.sort_unstable();
    let mut notes = CustomTaskData::default();
    visit(access, host, id, tasks.into_iter().map(|task| (task, ())), |cx, task, ()| {
        notes.0.extend(cx.program[task].behavior.save(cx).map(|note| (task.0, note)));
    });
    let is_void = access.brains.agents.get(id).is_none_or(|agent| agent.run.scratch.is_empty());
    if is_void { CustomTaskData::default() } else { notes }
}

/// Drops the scratch of the tasks that have no note, and gives the others theirs. May run scripts.
pub fn give_notes(access: &mut Access, host: &mut dyn Host, id: AgentId, CustomTaskData(notes): CustomTaskData) {
    let Some(agent) = access.brains.agents.get_mut(id) else { return };
    let has_note = |task: TaskId| notes.iter().any(|note| note.0 == task.0);
    let mut stale: Vec<_> = agent.run.scratch.extract_if(.., |entry| !has_note(entry.0)).collect();
    visit(access, host, id, notes.into_iter().map(|(task, note)| (TaskId(task), note)), |cx, task, note| {
        cx.program[task].behavior.load(cx, note);
    });
    if !stale.is_empty() {
        // Freeing a script's object sends it a notification, which may run the game's code.
        host.lend(access, &mut || stale.clear());
    }
}

/// As [`give_notes`], for an agent that goes on from its own departure: its running scripts are told that they have
/// entered again, and every script keeps its variables.
pub fn reenter_scripts(access: &mut Access, host: &mut dyn Host, id: AgentId, CustomTaskData(notes): CustomTaskData) {
    let scratch = access.brains.agents.get(id).into_iter().flat_map(|agent| &agent.run.scratch);
    let mut tasks: Vec<(TaskId, ())> = scratch.map(|entry| (entry.0, ())).collect();
    tasks.sort_unstable();
    visit(access, host, id, tasks.into_iter(), |cx, task, ()| {
        if cx.is_running(task) {
            cx.program[task].behavior.reenter(cx);
        }
    });
    visit(access, host, id, notes.into_iter().map(|(task, note)| (TaskId(task), note)), |cx, task, note| {
        cx.program[task].behavior.load(cx, note);
    });
}

/// Lets the running tasks of an agent that was loaded from a save work out what that did not hold.
pub fn resume(access: &mut Access, host: &mut dyn Host, id: AgentId, resumption: &Resumption) {
    visit(access, host, id, [(TaskId::ROOT, ())].into_iter(), |cx, _, ()| resumption.finish(cx));
}

/// Calls `each` as a think would call a task, until a script asks for a change of tree.
fn visit<T>(
    access: &mut Access,
    host: &mut dyn Host,
    id: AgentId,
    tasks: impl ExactSizeIterator<Item = (TaskId, T)>,
    mut each: impl FnMut(&mut Cx, TaskId, T),
) {
    let agent = access.brains.agents.get(id).filter(|agent| tasks.len() > 0 && !agent.busy);
    let Some(program) = agent.and_then(|agent| agent.program.clone()) else { return };
    let mut cx = Cx::open(access, host, id, &program);
    for (task, given) in tasks {
        if !cx.halted && (task.0 as usize) < program.tasks.len() {
            each(&mut cx, task, given);
        }
    }
    let halted = cx.halted;
    drop(cx);
    if halted {
        settle(access, host, id);
    }
}
