//! The custom task whose script is running, if any. It owns the move orders, attack tokens and waits that the script
//! asks the brain for.

use std::cell::Cell;

use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::decide::program::TaskId;

use crate::direct::{self, Address};

/// One agent's custom task.
#[derive(Clone, Copy)]
pub struct Running {
    pub agent: AgentId,
    pub task: TaskId,
    pub brain: NodeId,
    /// The agent's copy of the task's resource.
    pub copy: Address,
    /// The script has a `_run`.
    pub awaits: bool,
}

thread_local! {
    static RUNNING: Cell<Option<Running>> = const { Cell::new(None) };
}

/// Calls `script` with `task` as the one that is running.
#[inline]
pub(super) fn within<R>(task: Option<Running>, script: impl FnOnce() -> R) -> R {
    let outer = RUNNING.replace(task);
    let result = script();
    RUNNING.set(outer);
    result
}

#[inline]
pub fn of_agent(agent: AgentId) -> Option<Running> {
    RUNNING.get().filter(|running| running.agent == agent)
}

#[inline]
pub fn of_copy(copy: Address) -> Option<Running> {
    RUNNING.get().filter(|running| running.copy == copy)
}

#[inline]
pub fn running_script(agent: AgentId) -> Option<TaskId> {
    of_agent(agent).map(|running| running.task)
}

/// The shortcut for a task's `brain`.
pub fn brain_of(copy: Address) -> Option<Variant> {
    direct::node_variant(of_copy(copy)?.brain)
}

/// The shortcut for a task's `body`.
pub fn body_of(copy: Address) -> Option<Variant> {
    direct::parent_variant(of_copy(copy)?.brain)
}
