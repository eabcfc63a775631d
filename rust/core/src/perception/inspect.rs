//! Queries for the debugger's recorder. They give the true state of the world, which agents must not read.

use glam::Vec3;

use super::hearing::Message;
use super::{PartId, Senses, Tuning};
use crate::base::ids::{AgentId, NodeId, SpaceId};

impl Senses {
    /// The agent's sensors that are enabled.
    pub fn working_sensors_of(&self, agent: AgentId) -> impl Iterator<Item = (PartId, &Tuning)> {
        let observer = self.observer_id(agent.into()).and_then(|observer| self.observers.get(observer));
        let sensors =
            observer.into_iter().flat_map(|observer| &observer.sensors).map(|&part| (part, &self.sensors[part]));
        sensors.filter(|(_, sensor)| sensor.setup.enabled).map(|(part, sensor)| (part, &sensor.tuning))
    }

    pub fn brainless_targets(&self, space: SpaceId) -> impl Iterator<Item = NodeId> {
        self.target_bodies(space).filter(|&body| self.brain_of(body).is_none())
    }

    /// The place and radius of each noise from this serial number on, and the number that the next will get.
    pub fn noises_since(&self, space: SpaceId, serial: u64) -> (impl Iterator<Item = (Vec3, f32)>, u64) {
        let board = self.spaces.get(space).map(|space| &space.board);
        let new = board.into_iter().flat_map(move |board| {
            let known = usize::try_from(serial.saturating_sub(board.first_serial)).unwrap_or(usize::MAX);
            board.broadcasts.iter().chain(&board.fresh).skip(known)
        });
        let noises = new.filter(|broadcast| matches!(broadcast.message, Message::Noise { .. }));
        (noises.map(|noise| (noise.position, noise.radius)), board.map_or(0, |board| board.next_serial()))
    }
}
