//! Levels of detail, as a snapshot holds them.

use serde::{Deserialize, Serialize};

use super::{Detail, Level};
use crate::base::ids::{AgentId, SpaceId};
use crate::base::round_robin::{Order, Turn};
use crate::base::time::Time;
use crate::records::Part;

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

    fn save_agent(&self, agent: AgentId) -> Option<RawDetail> {
        let member = self.members.get(agent)?;
        let turn = self.rotas.get(member.space)?.turn(agent)?;
        Some(RawDetail { level: member.level, awake_until: member.awake_until, turn })
    }

    fn load_agent(&mut self, agent: AgentId, state: RawDetail) {
        let Self { members, rotas, .. } = self;
        if let Some(member) = members.get_mut(agent)
            && let Some(rota) = rotas.get_mut(member.space)
            && let Some(turn) = rota.turn(agent)
        {
            member.awake_until = state.awake_until;
            rota.join(agent, turn.resumed(state.turn));
        }
    }

    fn save_shared(&self, _is_deterministic: bool) -> Self::Shared {
        self.rotas.iter().filter(|(_, rota)| !rota.is_empty()).map(|(space, rota)| (space, rota.order())).collect()
    }

    fn load_shared(&mut self, orders: Self::Shared) {
        for (space, order) in orders {
            if let Some(rota) = self.rotas.get_mut(space) {
                rota.set_order(order);
            }
        }
    }
}
