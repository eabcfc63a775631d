//! Which animation state to show, and when a one-shot clip must restart although the agent's state has not changed.

use serde::{Deserialize, Serialize};

use crate::base::ids::AgentId;
use crate::base::time::Time;
use crate::combat::Combat;
use crate::decide::program::{Program, TaskId};
use crate::decide::run::Agent;

/// An agent's state, and its latest entry into one, attack and stagger. An animator compares them from frame to frame.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Cues {
    state: Option<u32>,
    entered: Option<(Time, u32)>,
    windup: Option<(Time, u32)>,
    staggers: u32,
}

impl Cues {
    pub(super) fn of(agent: AgentId, brain: &Agent, combat: &Combat) -> Self {
        let plain = |(at, task): (Time, TaskId)| (at, task.0);
        Self {
            state: brain.state_task.map(|task| task.0),
            entered: Some(plain(brain.entered)),
            windup: combat.windups.get(agent).copied().map(plain),
            staggers: combat.staggers.get(agent).copied().unwrap_or_default(),
        }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        postcard::to_extend(&self, Vec::new()).unwrap_or_default()
    }

    /// Anything else than what [`Self::to_bytes`] gave is no cue.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).unwrap_or_default()
    }

    /// The task of its state. A cue may be from another tree than `program`.
    pub fn state(&self, program: &Program) -> Option<TaskId> {
        self.state.filter(|&task| (task as usize) < program.tasks.len()).map(TaskId)
    }

    /// Whether, since `old`, `state` was entered again, an attack within it began, or it is for a stagger and there has been
    /// another. An attack in another branch of a parallel does not count: a shot does not restart a roll.
    pub fn repeat(&self, old: &Self, program: &Program, state: TaskId) -> bool {
        let lineage = |task: u32| ((task as usize) < program.tasks.len()).then(|| program.lineage(TaskId(task)));
        let holds = |outer: u32, inner: u32| lineage(inner).is_some_and(|mut tasks| tasks.any(|task| task.0 == outer));
        let is_for_staggers = |task: TaskId| {
            program[task].name.as_deref().is_some_and(|name| name == "stagger")
                || program[task].condition.as_ref().is_some_and(|it| it.to_string().starts_with("self.staggered"))
        };
        self.entered != old.entered && self.entered.is_some_and(|(_, task)| holds(task, state.0))
            || self.windup != old.windup && self.windup.is_some_and(|(_, attack)| holds(state.0, attack))
            || self.staggers != old.staggers && lineage(state.0).is_some_and(|mut tasks| tasks.any(is_for_staggers))
    }
}

/// The task whose name an animator shows while `task` is the agent's state: that task, or the nearest around it, for
/// which there is an animation state.
pub fn state_for(program: &Program, task: TaskId, has_state: impl Fn(&str) -> bool) -> Option<(TaskId, &str)> {
    let named = |id: TaskId| Some((id, program[id].name.as_ref()?.as_str()));
    program.lineage(task).filter_map(named).find(|(_, name)| has_state(name))
}
