//! Which animation state to show, and when a one-shot clip must restart although the agent's state has not changed.

use crate::base::ids::AgentId;
use crate::base::time::Time;
use crate::combat::Combat;
use crate::decide::program::{Program, TaskId};
use crate::decide::run::Brains;

/// The latest state entry and attack that an animator has seen of its agent, so that it can tell when there is a new
/// one.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cues {
    entered: Option<(Time, TaskId)>,
    windup: Option<(Time, TaskId)>,
}

impl Cues {
    /// Whether, since the last call, `state` was entered again or an attack within it began. One in another branch of
    /// a parallel does not count: a shot does not restart a roll.
    pub fn repeat(&mut self, brains: &Brains, combat: &Combat, agent: AgentId, state: Option<TaskId>) -> bool {
        let Some(brain) = brains.agents.get(agent) else { return false };
        let new = Self { entered: Some(brain.entered), windup: combat.last_windup(agent) };
        let old = std::mem::replace(self, new);
        let Some((program, state)) = brain.program().zip(state).filter(|_| old != new) else { return false };
        // A cue may be from a tree that has been swapped since.
        let holds = |outer: TaskId, inner: TaskId| {
            (inner.0 as usize) < program.tasks.len() && program.lineage(inner).any(|task| task == outer)
        };
        new.entered != old.entered && holds(brain.entered.1, state)
            || new.windup != old.windup && new.windup.is_some_and(|(_, attack)| holds(state, attack))
    }
}

/// The task whose name an animator shows while `task` is the agent's state: that task, or the nearest around it, for
/// which there is an animation state.
pub fn state_for(program: &Program, task: TaskId, has_state: impl Fn(&str) -> bool) -> Option<(TaskId, &str)> {
    let named = |id: TaskId| Some((id, program[id].name.as_ref()?.as_str()));
    program.lineage(task).filter_map(named).find(|(_, name)| has_state(name))
}
