//! Levels of detail, as a snapshot holds them.

use serde::{Deserialize, Serialize};

use super::{Detail, Level};
use crate::base::ids::{AgentId, SpaceId};
use crate::base::round_robin::{Order, Turn};
use crate::base::time::Time;
use crate::records::Part;

/// One agent's level of detail and review schedule, in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawDetail {
    level: Level,
    awake_until: Time,
    turn: Turn,
}

impl RawDetail {
    /// Call this before the agent's think and sensor schedules are restored, since the level sets their rates.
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
        let turn = self.round_robins.get(member.space)?.turn(agent)?;
        Some(RawDetail { level: member.level, awake_until: member.awake_until, turn })
    }

    fn load_agent(&mut self, agent: AgentId, state: RawDetail) {
        let Self { members, round_robins, .. } = self;
        if let Some(member) = members.get_mut(agent)
            && let Some(round_robin) = round_robins.get_mut(member.space)
            && let Some(turn) = round_robin.turn(agent)
        {
            member.awake_until = state.awake_until;
            round_robin.join(agent, turn.resumed(state.turn));
        }
    }

    fn save_shared(&self) -> Self::Shared {
        self.round_robins
            .iter()
            .filter(|(_, round_robin)| !round_robin.is_empty())
            .map(|(space, round_robin)| (space, round_robin.order()))
            .collect()
    }

    fn load_shared(&mut self, orders: Self::Shared) {
        for (space, order) in orders {
            if let Some(round_robin) = self.round_robins.get_mut(space) {
                round_robin.set_order(order);
            }
        }
    }
}
