//! Finding an agent's neighbors, for flocking.

use glam::{Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use super::{MapId, Motion, Pose};
use crate::base::ids::AgentId;
use crate::base::spatial_hash::{BUCKETS_PER_ENTRY, SpatialHash};

/// Meters. It suits the usual radii; others only cost more.
const CELL_SIZE: f32 = 3.0;

/// Where the agents of each map are. A map is indexed at most once a frame, and only if somebody flocks in it.
#[derive(Default)]
pub struct Flocks(SecondaryMap<MapId, Index>);

#[derive(Default)]
struct Index {
    is_current: bool,
    agents: Vec<(AgentId, Pose)>,
    /// Holds indices into `agents`.
    grid: SpatialHash<u32>,
}

impl Flocks {
    /// The bodies are about to move.
    pub fn expire(&mut self, map: MapId) {
        if let Some(index) = self.0.get_mut(map) {
            index.is_current = false;
        }
    }
}

impl Motion {
    /// Visits the other agents of its map within `radius` of `centre`. `None` for an agent that has no body.
    pub fn neighbours(
        &mut self,
        agent: AgentId,
        centre: Vec3,
        radius: f32,
        mut visit: impl FnMut(AgentId, Pose),
    ) -> Option<()> {
        let map = self.movers.get(agent)?.map;
        let index = self.flocks.0.entry(map)?.or_default();
        if !std::mem::replace(&mut index.is_current, true) {
            index.agents.clear();
            index.agents.extend(self.maps[map].members().iter().map(|&agent| (agent, self.movers[agent].pose())));
            let positions = index.agents.iter().map(|agent| agent.1.position.xz());
            index.grid.fill(positions.zip(0..), CELL_SIZE, index.agents.len() * BUCKETS_PER_ENTRY);
        }
        index.grid.around(centre.xz(), radius, |&neighbour| {
            let (other, pose) = index.agents[neighbour as usize];
            if other != agent && pose.position.distance_squared(centre) < radius * radius {
                visit(other, pose);
            }
        });
        Some(())
    }
}
