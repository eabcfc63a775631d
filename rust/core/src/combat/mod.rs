//! Fair combat: profiles, attack tokens, aim and barks. Wits decides and signals; the game deals the damage.

mod aim;
mod barks;
mod director;
mod facts;
mod profile;
mod saved;
mod snapshot;
mod tasks;
#[cfg(test)]
mod tests;
mod tokens;

use slotmap::SecondaryMap;

pub use self::aim::aim_point;
pub use self::barks::{BEARING, BEARINGS, Bark, Topic, bark};
pub use self::director::Director;
pub use self::facts::FACTS;
pub use self::profile::{PROFILE_FACTS, Profile, Span, Stat, profile_value, set_difficulty, set_pressure, set_profile};
pub use self::saved::restore;
pub use self::tasks::KINDS;
use self::tokens::release_all_tokens;
pub use self::tokens::{Pool, has_token, release_token, take_token};
use crate::decide::program::TaskId;
use crate::ids::{AgentId, NodeId};
use crate::sense::Contact;
use crate::time::Time;
use crate::world::World;

/// What all agents share, and each one's part in the fight.
#[derive(Default)]
pub struct Combat {
    characters: SecondaryMap<AgentId, profile::Character>,
    /// Made when an agent first fights, since many never do.
    fighters: SecondaryMap<AgentId, Fighter>,
    /// When each agent last began a windup, and in which task. Only its animation goes by this, so no save holds it.
    windups: SecondaryMap<AgentId, (Time, TaskId)>,
    queues: tokens::Queues,
    difficulty: profile::Difficulty,
    said: Vec<barks::Utterance>,
}

/// One agent's running state. Its moments are on the agent's own clock.
#[derive(Clone, Debug, Default, PartialEq)]
struct Fighter {
    tickets: [tokens::Ticket; Pool::ALL.len()],
    /// How many of its tasks are in an attack, from the windup to the end of a blow's recovery or of a burst.
    attacks: u32,
    staggered_until: Time,
    aim: Option<aim::Aim>,
    /// At whom, and when.
    last_shot: Option<(NodeId, Time)>,
}

impl Combat {
    pub fn last_windup(&self, agent: AgentId) -> Option<(Time, TaskId)> {
        self.windups.get(agent).copied()
    }

    fn fighter(&mut self, agent: AgentId) -> &mut Fighter {
        if !self.fighters.contains_key(agent) {
            self.fighters.insert(agent, Fighter::default());
        }
        &mut self.fighters[agent]
    }

    fn is_attacking(&self, agent: AgentId) -> bool {
        self.fighters.get(agent).is_some_and(|fighter| fighter.attacks > 0)
    }
}

/// The agent's clock in this frame, also between its thinks.
fn clock(world: &World, agent: AgentId) -> Time {
    let since_think = world.brains.turn(agent).map_or(Time::ZERO, |turn| turn.since_last);
    world.brains.agents.get(agent).map_or(Time::ZERO, |me| if me.is_busy() { me.now } else { me.now + since_think })
}

fn target_node(world: &World, agent: AgentId) -> Option<NodeId> {
    world.senses.target_of(agent).map(|contact| contact.node)
}

/// A target in view is moved on to where it should be by now, since looks are some frames apart.
fn up_to_date(contact: Contact) -> Contact {
    /// Seconds. Under load a look can be late, and a guess gets no better with time.
    const LONGEST_GUESS: f32 = 0.3;
    let moved = contact.velocity * if contact.visible { contact.look_age.min(LONGEST_GUESS) } else { 0.0 };
    Contact { position: contact.position + moved, origin: contact.origin + moved, ..contact }
}

/// Whether `other` counts for `agent`. One that is switched off must not hold up those that are on; but where a game
/// steps its brains by hand, all are off.
fn is_in_play(world: &World, other: AgentId, agent: AgentId) -> bool {
    world.brains.is_scheduled(other) || !world.brains.is_scheduled(agent)
}

/// Cancels the agent's attack at its next think, takes its tokens, and keeps it from attacking for a while.
pub fn stagger(world: &mut World, agent: AgentId, duration: Time) {
    if !world.brains.agents.contains_key(agent) {
        return;
    }
    let until = clock(world, agent) + duration;
    let fighter = world.combat.fighter(agent);
    fighter.staggered_until = fighter.staggered_until.max(until);
    release_all_tokens(world, agent);
    world.brains.wake_in(agent, Time::ZERO);
}

fn is_staggered(world: &World, agent: AgentId) -> bool {
    let until = world.combat.fighters.get(agent).map_or(Time::ZERO, |fighter| fighter.staggered_until);
    until > Time::ZERO && !clock(world, agent).reached(until)
}

/// Call this when the agent leaves the scene, once its tasks have exited. A pooled agent comes back rested.
pub fn leave(world: &mut World, agent: AgentId) {
    release_all_tokens(world, agent);
    world.combat.said.retain(|utterance| utterance.speaker != agent);
    world.combat.fighters.remove(agent);
}

/// Call this when the agent's node is freed.
pub fn remove(world: &mut World, agent: AgentId) {
    leave(world, agent);
    world.combat.characters.remove(agent);
}
