//! Movers and their maps, as a snapshot holds them.

use std::collections::HashMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::crossing::Crossing;
use super::journey::Plan;
use super::map::Map;
use super::mover::{Activity, Mover};
use super::patrol::Route;
use super::{Motion, Obstacle, is_place};
use crate::base::ids::AgentId;
use crate::crowd::Gates;
use crate::records::Part;

#[derive(Serialize, Deserialize)]
pub struct RawMover {
    mover: Mover,
    /// Its point on the mesh, and the number of that point's triangle in its region.
    spot: Option<(Vec3, u32)>,
    /// The fingerprint of the mesh that its path is good for.
    path_fits: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct RawMotion {
    maps: Vec<RawMap>,
    woken: Vec<AgentId>,
}

/// A map is known by its members.
#[derive(Serialize, Deserialize)]
struct RawMap {
    members: Vec<AgentId>,
    queue: Vec<AgentId>,
    obstacles: Vec<Obstacle>,
    has_crowd: bool,
    gates: Gates,
}

impl Part for Motion {
    type Agent = RawMover;
    type Shared = RawMotion;

    fn save_agent(&self, agent: AgentId) -> Option<RawMover> {
        let mover = self.movers.get(agent)?;
        let map = &self.maps[mover.map];
        Some(RawMover {
            mover: mover.clone(),
            spot: mover.spot.filter(|&spot| map.mesh.holds(spot)).map(|spot| (spot.point, spot.triangle_number())),
            path_fits: (mover.journey.version == map.version).then(|| map.mesh.fingerprint()),
        })
    }

    fn load_agent(&mut self, agent: AgentId, state: RawMover) {
        let Self { movers, maps, outbox, .. } = self;
        let Some(mover) = movers.get_mut(agent) else { return };
        let map = &mut maps[mover.map];
        map.search.take_if(|search| search.agent == agent);
        mover.resume(state.mover);
        mover.spot = state.spot.and_then(|(point, number)| map.mesh.find_again(point, number, mover.navigation.layers));
        mover.journey.version = map.version.wrapping_sub((state.path_fits != Some(map.mesh.fingerprint())).into());
        if mover.journey.plan == Plan::Asked && !map.queue.contains(&agent) {
            map.queue.push_back(agent);
        }
        outbox.events.retain(|event| event.0 != agent);
    }

    fn save_shared(&self) -> RawMotion {
        let saved = |map: &Map| RawMap {
            members: map.members.clone(),
            queue: map.queue.iter().copied().collect(),
            obstacles: map.obstacles.clone(),
            has_crowd: map.has_crowd,
            gates: map.gates.clone(),
        };
        let maps = self.maps.values().filter(|map| !map.members.is_empty());
        RawMotion { maps: maps.map(saved).collect(), woken: self.outbox.woken.clone() }
    }

    fn load_shared(&mut self, state: RawMotion) {
        let Self { movers, maps, outbox, flocks, .. } = self;
        for saved in state.maps {
            let Some(id) = saved.members.iter().find_map(|&agent| Some(movers.get(agent)?.map)) else { continue };
            let map = &mut maps[id];
            put_first(&mut map.members, &saved.members);
            map.queue.retain(|&agent| movers.get(agent).is_some_and(|mover| mover.journey.plan == Plan::Asked));
            put_first(map.queue.make_contiguous(), &saved.queue);
            (map.obstacles, map.has_crowd) = (saved.obstacles, saved.has_crowd);
            map.gates = saved.gates;
            flocks.expire(id);
        }
        outbox.events.clear();
        outbox.woken = state.woken;
    }
}

impl Mover {
    /// Becomes `saved`, but for what the game and the engine have set up.
    fn resume(&mut self, saved: Self) {
        if ![saved.feet, saved.velocity, saved.pace, saved.wanted, saved.forward].into_iter().all(is_place) {
            return self.halt(Activity::Idle);
        }
        let Self { agent, map, mode, paused, is_held, info, navigation, abilities, turn_rate, .. } = *self;
        let (area, platformer) = (self.area.take(), self.platformer.take());
        let present = std::mem::replace(
            self,
            Self {
                agent,
                map,
                mode,
                paused,
                is_held,
                info,
                navigation,
                abilities,
                area,
                platformer,
                turn_rate,
                ..saved
            },
        );
        if !self.locomotion.is(abilities.kind) {
            self.locomotion = present.locomotion;
            self.journey.restart();
        }
        let is_awaited = |mover: &Self| matches!(mover.crossing, Some(Crossing::Awaited { .. }));
        self.crosses_unheard = is_awaited(self) && (present.crossing != self.crossing || present.crosses_unheard);
        self.avoidance.interval = present.avoidance.interval;
        let count = present.route.waypoints.len();
        if self.route.waypoints.len() != count || self.route.next.is_some_and(|next| next >= count) {
            self.route = Route { next: None, backwards: false, ..present.route };
        }
    }
}

/// Puts those that `order` names first, in that order.
fn put_first(agents: &mut [AgentId], order: &[AgentId]) {
    if agents != order {
        let ranks: HashMap<AgentId, usize> = order.iter().copied().zip(0..).collect();
        agents.sort_by_key(|&agent| ranks.get(&agent).copied().unwrap_or(usize::MAX));
    }
}
