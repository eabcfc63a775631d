//! Combat state in a snapshot. The token queues are rebuilt from each agent's tickets.

use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::barks::Utterance;
use super::tokens::{self, Ticket};
use super::{Combat, Pool};
use crate::base::ids::{AgentId, NodeId};
use crate::base::time::Time;
use crate::records::Part;

/// One agent's combat state in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawFighter {
    tickets: [Ticket; Pool::ALL.len()],
    attacks: u32,
    staggered_until: Time,
    aim: Option<Aim>,
    last_shot: Option<(NodeId, Time)>,
}

/// The combat state that all agents share, in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct RawCombat {
    last_rank: u64,
    said: Vec<Utterance>,
}

impl Part for Combat {
    type Agent = RawFighter;
    type Shared = RawCombat;

    fn save_agent(&self, agent: AgentId) -> Option<RawFighter> {
        let fighter = self.fighters.get(agent).cloned().unwrap_or_default();
        let super::Fighter { tickets, attacks, staggered_until, aim, last_shot } = fighter;
        Some(RawFighter { tickets, attacks, staggered_until, aim, last_shot })
    }

    fn load_agent(&mut self, agent: AgentId, state: RawFighter) {
        for (pool, ticket) in Pool::ALL.into_iter().zip(state.tickets) {
            tokens::load_ticket(self, agent, pool, ticket);
        }
        // The agent's clock has jumped, so its recent barks would block its allies for too long.
        self.said.retain(|utterance| utterance.speaker != agent);
        let fighter = self.fighter(agent);
        (fighter.staggered_until, fighter.last_shot) = (state.staggered_until, state.last_shot);
        (fighter.attacks, fighter.aim) = (state.attacks, state.aim.filter(Aim::is_valid));
    }

    fn save_shared(&self) -> RawCombat {
        let Self { queues, said, .. } = self;
        RawCombat { last_rank: queues.last_rank, said: said.clone() }
    }

    fn load_shared(&mut self, state: RawCombat) {
        // An agent added after the snapshot keeps its rank, so new ranks must start above that too.
        let ranks = self.fighters.values().flat_map(|fighter| fighter.tickets).filter_map(|ticket| ticket.rank);
        self.queues.last_rank = ranks.fold(state.last_rank, u64::max);
        self.said = state.said;
    }
}
