//! What the interpreter knows of the rest of Wits: nothing but this trait.

use std::any::Any;
use std::time::Duration;

use glam::Vec3;

use super::brains::Brains;
use crate::base::budget::Budget;
use crate::base::ids::{AgentId, NodeId};
use crate::base::round_robin::Batch;
use crate::decide::program::{Program, TaskId};

/// The game systems. The task kinds that use them know their type, and get them back from a [`super::Cx`].
pub trait Game: Any {
    fn whereabouts(&self, agent: AgentId, node: NodeId) -> KnownPosition;

    /// A hint that these agents are about to think.
    fn prefetch(&self, agents: &Batch<AgentId>);

    /// Whether the next two are to be called.
    fn is_recording(&self) -> bool;

    fn task_entered(&mut self, brain: NodeId, program: &Program, task: TaskId);

    fn think_ended(&mut self, agent: AgentId, brain: NodeId, took: Duration);
}

/// What an agent knows of where a node is.
pub enum KnownPosition {
    LastKnown(Vec3),
    /// It would have to be sensed, and is not.
    Unknown,
    /// It needs no sensing, so the engine may be asked.
    Public,
}

/// All that a think may change.
pub struct Access<'a> {
    pub brains: &'a mut Brains,
    pub budget: &'a mut Budget,
    pub game: &'a mut dyn Game,
}
