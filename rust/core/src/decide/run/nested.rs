//! Scripts that run their own children: the think is set aside for the script, and taken up again for each child.

use super::game::Access;
use super::host::Host;
use super::interpreter::{Cx, Progress};
use crate::base::ids::AgentId;
use crate::decide::program::TaskId;

/// A think that waits for the script of `task`.
pub(super) struct Suspended {
    agent: AgentId,
    task: TaskId,
    /// `None` while one of the task's children has it.
    progress: Option<Progress>,
}

impl Cx<'_> {
    /// As [`Cx::script`], for the script of `task`, which may call [`with_children`].
    pub fn parent_script<R: Default>(&mut self, task: TaskId, script: impl FnOnce() -> R) -> R {
        let (agent, depth, progress) = (self.agent, self.brains.suspended.len(), Some(self.take_progress()));
        self.brains.suspended.push(Suspended { agent, task, progress });
        std::mem::swap(&mut self.run, &mut self.brains.agents[agent].run);
        let result = self.lend(script);
        std::mem::swap(&mut self.run, &mut self.brains.agents[agent].run);
        let progress = self.brains.suspended.drain(depth..).next().and_then(|suspended| suspended.progress);
        progress.into_iter().for_each(|progress| self.put_progress(progress));
        self.after_script();
        result
    }
}

/// Lets `work` tick and abort the children of `task`. `None` unless the innermost [`Cx::parent_script`] is that task's,
/// and none of its children is being ticked.
pub fn with_children<R>(
    access: &mut Access,
    host: &mut dyn Host,
    agent: AgentId,
    task: TaskId,
    work: impl FnOnce(&mut Cx, &[TaskId]) -> R,
) -> Option<R> {
    let depth = access.brains.suspended.len().checked_sub(1)?;
    let program = access.brains.agents.get(agent)?.program.clone()?;
    let suspended = &mut access.brains.suspended[depth];
    let progress = suspended.progress.take_if(|_| (suspended.agent, suspended.task) == (agent, task))?;
    let mut cx = Cx::open(access, host, agent, &program);
    cx.put_progress(progress);
    cx.halted |= cx.me().requests.abort;
    // The script may have changed them.
    cx.read_properties();
    let result = work(&mut cx, &program[task].children);
    let progress = cx.take_progress();
    drop(cx);
    access.brains.agents[agent].busy = true;
    access.brains.suspended[depth].progress = Some(progress);
    Some(result)
}
