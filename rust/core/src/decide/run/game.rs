//! The interpreter's only interface to the game systems, such as perception and locomotion.

use std::any::Any;
use std::time::Duration;

use glam::{IVec2, Vec3};

use super::brains::Brains;
use crate::base::budget::Budget;
use crate::base::ids::{AgentId, NodeId};
use crate::base::round_robin::Batch;
use crate::decide::program::{Program, TaskId};

/// The game systems, as an opaque type. The task kinds that use them downcast it from a [`super::Cx`].
pub trait Game: Any {
    fn known_position(&self, agent: AgentId, node: NodeId) -> KnownPosition;

    /// `None` for an agent that is on no grid.
    fn cell_centre(&self, agent: AgentId, cell: IVec2) -> Option<Vec3>;

    /// A hint that these agents are about to think.
    fn prefetch(&self, agents: &Batch<AgentId>);

    /// Whether to call `task_entered` and `think_ended`.
    fn is_recording(&self) -> bool;

    fn task_entered(&mut self, brain: NodeId, program: &Program, task: TaskId);

    fn think_ended(&mut self, agent: AgentId, brain: NodeId, took: Duration);
}

/// What an agent knows of where a node is.
pub enum KnownPosition {
    LastKnown(Vec3),
    /// The node is perceivable, and the agent has no memory of it.
    Unknown,
    /// The node is not subject to perception, so its true position may be read from the engine.
    Public,
}

/// Mutable borrows of everything that a think may change.
pub struct Access<'a> {
    pub brains: &'a mut Brains,
    pub budget: &'a mut Budget,
    pub game: &'a mut dyn Game,
}
