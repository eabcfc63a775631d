//! Entering, ticking and leaving tasks. Each task that is entered exits exactly once, before any that replaces it.

use super::brains::{Brains, Event};
use super::game::{Access, Game};
use super::host::Host;
use super::state::Run;
use crate::base::budget::Budget;
use crate::base::ids::AgentId;
use crate::base::time::Time;
use crate::decide::def::MOST_TASKS;
use crate::decide::program::{Program, Status, TaskId};

/// The most tasks that one think may enter, since nested loops could run for hours. The rest waits for the next frame.
const MOST_ENTRIES: u32 = 2 * MOST_TASKS as u32;

/// The context that a task's methods get: one agent in the middle of a think, and the systems that it may use.
pub struct Cx<'a> {
    pub brains: &'a mut Brains,
    pub budget: &'a mut Budget,
    pub game: &'a mut dyn Game,
    pub host: &'a mut dyn Host,
    pub agent: AgentId,
    pub program: &'a Program,
    /// The agent's clock, and how far it moved for this think.
    pub now: Time,
    pub delta: Time,
    pub(super) run: Run,
    pub(super) event: Option<Event>,
    /// Whether a task has acted on this think's event. See [`Cx::hears`].
    pub event_taken: bool,
    /// The earliest deadline that a task waits for.
    pub(super) wake: Time,
    /// A script has asked for a [`super::Change`], so nothing more is ticked.
    pub(super) halted: bool,
    /// Some task was entered or left.
    pub(super) reshaped: bool,
    /// How many signals were queued when a named task was last entered.
    pub(super) signals_before_state: usize,
    entries: u32,
}

/// The fields of a [`Cx`] that a think builds up.
pub(super) struct Progress {
    delta: Time,
    event: Option<Event>,
    event_taken: bool,
    wake: Time,
    halted: bool,
    reshaped: bool,
    signals_before_state: usize,
    entries: u32,
}

impl Drop for Cx<'_> {
    fn drop(&mut self) {
        if let Some(agent) = self.brains.agents.get_mut(self.agent) {
            agent.busy = false;
            std::mem::swap(&mut agent.run, &mut self.run);
        }
    }
}

impl<'a> Cx<'a> {
    #[inline]
    pub(super) fn open(access: &'a mut Access, host: &'a mut dyn Host, id: AgentId, program: &'a Program) -> Self {
        let agent = &mut access.brains.agents[id];
        agent.busy = true;
        Self {
            now: agent.now,
            run: std::mem::take(&mut agent.run),
            brains: access.brains,
            budget: access.budget,
            game: access.game,
            host,
            agent: id,
            program,
            delta: Time::ZERO,
            event: None,
            event_taken: false,
            wake: Time::NEVER,
            halted: false,
            reshaped: false,
            signals_before_state: usize::MAX,
            entries: 0,
        }
    }

    pub(super) fn take_progress(&mut self) -> Progress {
        let Self { delta, event_taken, wake, halted, reshaped, signals_before_state, entries, .. } = *self;
        Progress { delta, event: self.event.take(), event_taken, wake, halted, reshaped, signals_before_state, entries }
    }

    pub(super) fn put_progress(&mut self, progress: Progress) {
        Progress {
            delta: self.delta,
            event: self.event,
            event_taken: self.event_taken,
            wake: self.wake,
            halted: self.halted,
            reshaped: self.reshaped,
            signals_before_state: self.signals_before_state,
            entries: self.entries,
        } = progress;
    }

    /// For a call of the host that may run a script.
    pub(super) fn with_host(&mut self, call: impl FnOnce(&mut dyn Host, &mut Access)) {
        call(self.host, &mut Access { brains: self.brains, budget: self.budget, game: self.game });
    }

    /// Enters `task` unless it runs, and ticks it.
    ///
    /// When the think must stop early this gives [`Status::Running`] without entering. So a parent ticks the same child
    /// again in its next think, and does not assume that it was entered.
    pub fn tick(&mut self, id: TaskId) -> Status {
        if self.halted {
            return Status::Running;
        }
        let (task, flags) = (&self.program[id], self.run.flags[id.0 as usize]);
        if flags & Run::DONE != 0 {
            self.set_flags(id, Run::SUCCEEDED);
            return Status::Success;
        }
        let running = flags & Run::RUNNING != 0;
        if let Some(condition) = task.condition.as_ref().filter(|condition| !condition.test(self)) {
            if running {
                self.explain_condition(id, || format!("{} was aborted: not ({condition})", task.def.label()));
                self.abort(id);
            }
            self.set_flags(id, if running { Run::FAILED | Run::CUT_SHORT } else { Run::FAILED });
            return Status::Failure;
        }
        if !running && let Some(status) = self.enter(id) {
            return status;
        }
        let status = task.behavior.tick(self);
        match status {
            Status::Running => self.run.flags[id.0 as usize] &= !Run::FRESH,
            _ => self.leave(id, status),
        }
        status
    }

    /// Enters the task. Returns `None` if it should be ticked next, and otherwise the status to give its parent.
    fn enter(&mut self, id: TaskId) -> Option<Status> {
        let behavior = &self.program[id].behavior;
        if !behavior.admits(self) {
            self.set_flags(id, Run::FAILED);
            return Some(Status::Failure);
        }
        if self.halted || self.entries >= MOST_ENTRIES {
            self.wake_at(self.now);
            return Some(Status::Running);
        }
        (self.entries, self.reshaped) = (self.entries + 1, true);
        self.set_flags(id, Run::RUNNING | Run::FRESH);
        if self.program[id].name.is_some() {
            self.signals_before_state = self.brains.signals.len();
            let entered = &mut self.brains.agents[self.agent].entered;
            *entered = (self.now, if entered.0 == self.now { entered.1.min(id) } else { id });
        }
        if self.is_watched() {
            self.game.task_entered(self.me().brain, self.program, id);
        }
        behavior.enter(self);
        self.halted.then_some(Status::Running)
    }

    /// Stops `task` if it runs, its innermost children first.
    pub fn abort(&mut self, id: TaskId) {
        if self.is_running(id) {
            self.leave(id, Status::Running);
        }
    }

    fn leave(&mut self, id: TaskId, outcome: Status) {
        let task = &self.program[id];
        task.children.iter().for_each(|&child| self.abort(child));
        if self.run.has(id, Run::ABOVE_DONE) {
            self.forget_done(id);
        }
        let flags = match outcome {
            Status::Success => Run::SUCCEEDED,
            Status::Failure => Run::FAILED,
            Status::Running => 0,
        };
        self.set_flags(id, flags);
        self.reshaped = true;
        task.behavior.exit(self, outcome);
    }

    #[cold]
    fn forget_done(&mut self, id: TaskId) {
        for task in self.program.descendants(id).chain([id]) {
            self.run.flags[task.0 as usize] &= !(Run::DONE | Run::ABOVE_DONE);
        }
    }

    /// For [`crate::decide::program::Behavior::resume`]: the index at which to continue a sequence of steps. That is
    /// the running one, or else the last that had begun, since a finished one succeeds at once.
    pub fn step_to_resume(&self, steps: &[TaskId]) -> usize {
        let begun = || steps.iter().rposition(|&step| self.run.has(step, Run::DONE | Run::ABOVE_DONE));
        self.running_place(steps).or_else(begun).unwrap_or(0)
    }

    /// The index of the first of `tasks` that runs.
    pub fn running_place(&self, tasks: &[TaskId]) -> Option<usize> {
        tasks.iter().position(|&task| self.is_running(task))
    }

    /// Runs one of [`crate::decide::compile::Builder::actions`], even while the tree is being aborted.
    pub fn act(&mut self, action: TaskId) {
        let (halted, entries) = (std::mem::take(&mut self.halted), std::mem::take(&mut self.entries));
        self.tick(action);
        self.abort(action);
        self.halted |= halted;
        self.entries += entries;
    }

    /// Whether `task` passes its condition, leading checks, cooldown and `_check()`. Enters nothing.
    #[inline]
    pub fn could_start(&mut self, id: TaskId) -> bool {
        let task = &self.program[id];
        task.condition.as_ref().is_none_or(|condition| condition.test(self))
            && task.behavior.admits(self)
            && task.behavior.children_could_start(self)
    }

    #[inline]
    pub fn is_running(&self, task: TaskId) -> bool {
        self.run.has(task, Run::RUNNING)
    }

    /// Whether this is the task's first tick since it was entered.
    pub fn is_fresh(&self, task: TaskId) -> bool {
        self.run.has(task, Run::FRESH)
    }

    /// Whether its last failure was an abort by its own condition.
    pub fn was_cut_short(&self, task: TaskId) -> bool {
        self.run.has(task, Run::CUT_SHORT)
    }

    /// Running, or how it last ended. `None` if it never ran, or was aborted.
    pub fn status(&self, task: TaskId) -> Option<Status> {
        self.run.status(task)
    }

    /// Reads a child's mark: one bit of state, whose meaning is up to its parent.
    #[inline]
    pub fn is_marked(&self, child: TaskId) -> bool {
        self.run.has(child, Run::MARKED)
    }

    #[inline]
    pub fn set_mark(&mut self, child: TaskId, marked: bool) {
        let flags = &mut self.run.flags[child.0 as usize];
        *flags = *flags & !Run::MARKED | if marked { Run::MARKED } else { 0 };
    }

    #[inline]
    fn set_flags(&mut self, task: TaskId, new: u8) {
        let flags = &mut self.run.flags[task.0 as usize];
        *flags = *flags & (Run::MARKED | Run::ABOVE_DONE) | new;
    }
}
