//! Recording what agents do, to look at later.
//!
//! A [`Recorder`] compares each agent with what it last recorded of it, and gives the changes in [`Batch`]es. A
//! [`Recording`] stores those in one track for each aspect of each agent, so any moment is a few binary searches away.
//! Batches cross the debugger's connection through [`wire`], and a recording is saved by [`mod@file`].

mod aspects;
mod breaks;
mod decisions;
pub mod file;
mod recording;
mod sampling;
mod surroundings;
#[cfg(test)]
mod tests;
mod track;
mod walls;
pub mod wire;
mod wording;

pub use aspects::*;
pub use breaks::{Breakpoint, Breaks, Halt};
use glam::{Affine3A, Vec3};
pub use recording::{Batch, Entry, Recording, Scenery, USUAL_SECONDS};
pub use sampling::Recorder;
pub use track::{Millis, Track};
pub use walls::walls;

use crate::base::ids::NodeId;
use crate::base::value::Foreign;
use crate::decide::TaskDef;
use crate::decide::run::Brains;
use crate::locomotion::Motion;
use crate::perception::{PartId, Senses};
use crate::tactics::Tactics;

/// The engine, as the recorder needs it: the names and positions of nodes. It must run no script.
pub trait SceneInfo {
    fn name(&self, node: NodeId) -> Option<String>;
    fn path(&self, node: NodeId) -> String;
    fn position(&self, node: NodeId) -> Option<Vec3>;
    fn sensor_pose(&self, sensor: PartId) -> Affine3A;
    fn describe(&self, value: &Foreign) -> String;
    /// A task's condition and parameters, in a line.
    fn summarise(&self, task: &TaskDef) -> String;
}

/// What the recorder reads.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub brains: &'a Brains,
    pub senses: &'a Senses,
    pub motion: &'a Motion,
    pub tactics: &'a Tactics,
}
