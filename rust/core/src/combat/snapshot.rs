//! The fight as a snapshot holds it. The queues for tokens follow from each agent's tickets.

use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::barks::Utterance;
use super::tokens::{self, Ticket};
use super::{Combat, Pool, profile};
use crate::ids::{AgentId, NodeId};
use crate::save::Part;
use crate::time::Time;
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub struct RawFighter {
    /// What its profile's ranges are rolled from.
    seed: u64,
    tickets: [Ticket; Pool::ALL.len()],
    attacks: u32,
    staggered_until: Time,
    aim: Option<Aim>,
    last_shot: Option<(NodeId, Time)>,
}

#[derive(Serialize, Deserialize)]
pub struct RawCombat {
    last_rank: u64,
    said: Vec<Utterance>,
    pressure: f32,
}

impl Part for Combat {
    type Agent = RawFighter;
    type Shared = RawCombat;

    fn save_agent(world: &World, agent: AgentId) -> Option<RawFighter> {
        let seed = world.combat.characters.get(agent).map_or(0, |character| character.seed);
        let fighter = world.combat.fighters.get(agent).cloned().unwrap_or_default();
        let super::Fighter { tickets, attacks, staggered_until, aim, last_shot } = fighter;
        Some(RawFighter { seed, tickets, attacks, staggered_until, aim, last_shot })
    }

    fn load_agent(world: &mut World, agent: AgentId, state: RawFighter) {
        for (pool, ticket) in Pool::ALL.into_iter().zip(state.tickets) {
            tokens::load_ticket(&mut world.combat, agent, pool, ticket);
        }
        // Its clock has jumped, so what it said since would hold the others up for too long.
        world.combat.said.retain(|utterance| utterance.speaker != agent);
        let fighter = world.combat.fighter(agent);
        (fighter.staggered_until, fighter.last_shot) = (state.staggered_until, state.last_shot);
        (fighter.attacks, fighter.aim) = (state.attacks, state.aim.filter(Aim::is_sound));
        profile::reseed(world, agent, state.seed);
    }

    fn save_shared(world: &World) -> RawCombat {
        let Self { queues, said, difficulty, .. } = &world.combat;
        RawCombat { last_rank: queues.last_rank, said: said.clone(), pressure: difficulty.pressure }
    }

    fn load_shared(world: &mut World, state: RawCombat) {
        let combat = &mut world.combat;
        // An agent that came after the save keeps its rank, and no later one may draw the same.
        let ranks = combat.fighters.values().flat_map(|fighter| fighter.tickets).filter_map(|ticket| ticket.rank);
        combat.queues.last_rank = ranks.fold(state.last_rank, u64::max);
        combat.said = state.said;
        profile::set_pressure(world, state.pressure);
    }
}
