//! Levels of detail, as a snapshot holds them.

use serde::{Deserialize, Serialize};

use super::{Detail, Level};
use crate::ids::{AgentId, SpaceId};
use crate::save::Part;
use crate::schedule::{Order, Turn};
use crate::time::Time;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct RawDetail {
    level: Level,
    awake_until: Time,
    turn: Turn,
}

impl RawDetail {
    /// The level sets the rates of the agent's other turns, so it is put back before they are.
    pub(crate) fn load_level(&self, detail: &mut Detail, agent: AgentId) {
        if detail.members.contains_key(agent) {
            detail.set_level(agent, self.level);
        }
    }
}

impl Part for Detail {
    type Agent = RawDetail;
    type Shared = Vec<(SpaceId, Order<AgentId>)>;

    fn save_agent(world: &World, agent: AgentId) -> Option<RawDetail> {
        let member = world.detail.members.get(agent)?;
        let turn = world.detail.rotas.get(member.space)?.turn(agent)?;
        Some(RawDetail { level: member.level, awake_until: member.awake_until, turn })
    }

    fn load_agent(world: &mut World, agent: AgentId, state: RawDetail) {
        let Self { members, rotas, .. } = &mut world.detail;
        if let Some(member) = members.get_mut(agent)
            && let Some(rota) = rotas.get_mut(member.space)
            && let Some(turn) = rota.turn(agent)
        {
            member.awake_until = state.awake_until;
            rota.join(agent, turn.resumed(state.turn));
        }
    }

    fn save_shared(world: &World) -> Self::Shared {
        world
            .detail
            .rotas
            .iter()
            .filter(|(_, rota)| !rota.is_empty())
            .map(|(space, rota)| (space, rota.order()))
            .collect()
    }

    fn load_shared(world: &mut World, orders: Self::Shared) {
        for (space, order) in orders {
            if let Some(rota) = world.detail.rotas.get_mut(space) {
                rota.set_order(order);
            }
        }
    }
}
