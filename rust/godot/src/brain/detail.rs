//! A brain's level of detail.

use godot::prelude::*;

use super::AIBrain;
use crate::convert::object_of;
use crate::runtime::{threads, view, with_world};

#[godot_api(secondary)]
impl AIBrain {
    /// Its level of detail: 0 is full, 1 half, 2 a quarter and 3 asleep. See `detail_distance`.
    #[func]
    fn get_detail_level(&self) -> i64 {
        self.started().map_or(0, |agent| view(|world| world.detail_level(agent)) as i64)
    }
}

impl AIBrain {
    /// Registers the agent for level of detail if `detail_distance` is above 0, and unregisters it otherwise.
    pub(super) fn join_detail(&self) {
        let Some(agent) = self.started() else { return };
        if threads::defers(self, |brain| brain.join_detail()) {
            return;
        }
        with_world(|world| match world.brains.agents[agent].space.filter(|_| self.detail_distance > 0.0) {
            Some(space) => world.systems.detail.join(agent, space, self.detail_distance as f32, self.phase()),
            None => world.systems.detail.leave(agent),
        });
    }
}

/// Updates the sense, think and avoidance rates of the brains whose level of detail has changed.
pub fn follow_detail() {
    while let Some(brain) =
        with_world(|world| Some(world.brains.agents.get(world.systems.detail.changed.pop()?).map(|it| it.brain)))
    {
        brain.and_then(object_of::<AIBrain>).inspect(|brain| brain.bind().sync_rates());
    }
}
