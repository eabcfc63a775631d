//! Recording what agents do, to look at later.
//!
//! A [`Recorder`] compares each agent with what it last recorded of it, and gives the changes in [`Batch`]es. A
//! [`Recording`] stores those in one track for each aspect of each agent, so any moment is a few binary searches away.
//! Batches cross the debugger's connection through [`wire`], and a recording is saved by [`mod@file`].

mod aspects;
mod breaks;
pub mod file;
mod mind;
mod recorder;
mod recording;
mod surroundings;
#[cfg(test)]
mod tests;
mod track;
mod walls;
pub mod wire;

use std::time::Instant;

pub use aspects::*;
pub use breaks::{Breakpoint, Breaks, Halt};
use glam::{Affine3A, Vec3};
pub use recorder::Recorder;
pub use recording::{Batch, Entry, Recording, Scenery, USUAL_SECONDS};
pub use track::{Millis, Track};
pub use walls::walls;

use crate::decide::TaskDef;
use crate::decide::run::Signal;
use crate::decide::value::Foreign;
use crate::ids::{AgentId, NodeId, SpaceId};
use crate::sense::PartId;
use crate::world::World;

/// The engine, as the recorder needs it: the names and positions of nodes. It must run no script.
pub trait Stage {
    fn name(&self, node: NodeId) -> Option<String>;
    fn path(&self, node: NodeId) -> String;
    fn position(&self, node: NodeId) -> Option<Vec3>;
    fn sensor_pose(&self, sensor: PartId) -> Affine3A;
    fn describe(&self, value: &Foreign) -> String;
    /// A task's condition and parameters, in a line.
    fn summarise(&self, task: &TaskDef) -> String;
}

/// Notes what has changed in `space`, if there is a recorder.
pub fn sample(world: &mut World, space: SpaceId, stage: &dyn Stage) {
    if let Some(mut recorder) = world.recorder.take() {
        recorder.sample(world, space, stage);
        world.recorder = Some(recorder);
    }
}

/// Takes the brains' oldest signal, and shows it to the recorder.
pub fn pop_signal(world: &mut World) -> Option<Signal> {
    let signal = world.brains.signals.pop_front()?;
    if let Some(recorder) = &mut world.recorder {
        recorder.hear(&signal);
    }
    Some(signal)
}

/// Times a think for the recorder, if there is one.
#[inline]
pub(crate) fn start_think(world: &mut World, id: AgentId) -> Option<Instant> {
    world.recorder.as_ref()?;
    world.brains.agents[id].trace.get_or_insert_default();
    Some(Instant::now())
}

#[cold]
pub(crate) fn end_think(world: &mut World, id: AgentId, started: Instant) {
    if let Some((recorder, agent)) = world.recorder.as_mut().zip(world.brains.agents.get(id)) {
        recorder.thought(id, agent.brain, started.elapsed());
    }
}
