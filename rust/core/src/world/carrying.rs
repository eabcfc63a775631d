//! Telling every system that a level has moved.

use glam::Vec3;

use super::World;
use crate::base::ids::AgentId;
use crate::locomotion::{Carrier, MapId, carried};
use crate::navigation::navmesh::{Displacement, Shift};
use crate::tasks::Systems;

impl World {
    /// Moves regions of a map, with all that its agents have on them. `of_region` takes a region's id, and `body_of` says
    /// where the game has an agent's body now.
    pub fn move_regions(
        &mut self,
        map: MapId,
        of_region: impl Fn(u64) -> Option<Displacement>,
        body_of: impl Fn(AgentId) -> Option<Vec3>,
        delta: f32,
    ) {
        let Some(own) = self.systems.motion.maps.get_mut(map) else { return };
        let (mesh, mut agents) = (std::mem::take(&mut own.mesh), own.members().to_vec());
        let shift = Shift::new(&mesh, of_region);
        let carrier = &|point| shift.at(&mesh, point);
        agents.retain(|&agent| body_of(agent).is_some_and(|body| self.carry_agent(agent, body, carrier, delta)));
        self.systems.squads.carry(&agents, &|point| carried(point, carrier));
        self.systems.motion.maps[map].mesh = mesh;
        self.systems.motion.shift_map(map, &shift);
    }

    /// Moves all that an agent has, for a shift of the world's origin that no region shows.
    pub fn shift_agent(&mut self, agent: AgentId, body: Vec3, by: Displacement) {
        if self.carry_agent(agent, body, &|_| Some(by), f32::INFINITY) {
            self.systems.squads.carry(&[agent], &|point| by.point(point));
        }
    }

    fn carry_agent(&mut self, agent: AgentId, body: Vec3, carrier: Carrier, delta: f32) -> bool {
        let Systems { motion, senses, tactics, .. } = &mut *self.systems;
        let goes_along = motion.carry(agent, body, carrier, delta);
        if goes_along {
            senses.carry(agent, &|point| carried(point, carrier));
            tactics.claims.carry(agent, &|point| carried(point, carrier));
        }
        goes_along
    }
}
