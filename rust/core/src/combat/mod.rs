//! Fair combat: profiles, attack tokens, aim and barks. Wits decides and signals; the game deals the damage.

pub(crate) mod aim;
pub(crate) mod barks;
mod director;
mod profile;
mod saved;
mod snapshot;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;

use slotmap::SecondaryMap;

pub use self::aim::aim_point;
pub use self::barks::{BEARING, BEARINGS, Bark, Topic, bark};
pub use self::director::Director;
pub(crate) use self::profile::with_stats;
pub use self::profile::{Profile, Span, Stat, profile_value, reseed, set_difficulty, set_pressure, set_profile};
pub use self::saved::restore;
use self::tokens::release_all_tokens;
pub use self::tokens::{Pool, has_token, release_token, take_token};
use crate::base::ids::{AgentId, NodeId};
use crate::base::time::Time;
use crate::decide::program::TaskId;
use crate::decide::run::Brains;
use crate::locomotion::Motion;
use crate::perception::{Contact, Senses};

/// All combat state: each agent's stats, aim and tokens, and the shared token queues, difficulty and recent barks.
#[derive(Default)]
pub struct Combat {
    characters: SecondaryMap<AgentId, profile::AgentStats>,
    /// Made when an agent first fights, since many never do.
    fighters: SecondaryMap<AgentId, Fighter>,
    /// When each agent last began a windup, and in which task. Only animation reads this, so it is not saved.
    pub(crate) windups: SecondaryMap<AgentId, (Time, TaskId)>,
    /// How often each has been staggered, for animation too.
    pub(crate) staggers: SecondaryMap<AgentId, u32>,
    pub(crate) queues: tokens::Queues,
    difficulty: profile::Difficulty,
    said: Vec<barks::Utterance>,
}

/// Combat, with the systems that it acts on: it wakes brains, and sets sensors and turn rates from profiles.
pub struct Context<'a> {
    pub combat: &'a mut Combat,
    pub brains: &'a mut Brains,
    pub senses: &'a mut Senses,
    pub motion: &'a mut Motion,
}

/// A read-only [`Context`].
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub combat: &'a Combat,
    pub brains: &'a Brains,
    pub senses: &'a Senses,
    pub motion: &'a Motion,
}

impl Context<'_> {
    pub fn view(&self) -> View<'_> {
        View { combat: self.combat, brains: self.brains, senses: self.senses, motion: self.motion }
    }
}

/// One agent's combat state: its tokens, attacks, stagger and aim. Its times are on the agent's own clock.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fighter {
    tickets: [tokens::Ticket; Pool::ALL.len()],
    /// How many of its tasks are in an attack, from the windup to the end of a blow's recovery or of a burst.
    pub(crate) attacks: u32,
    staggered_until: Time,
    pub(crate) aim: Option<aim::Aim>,
    /// The target and the time of its last shot.
    pub(crate) last_shot: Option<(NodeId, Time)>,
}

impl Combat {
    pub(crate) fn fighter(&mut self, agent: AgentId) -> &mut Fighter {
        if !self.fighters.contains_key(agent) {
            self.fighters.insert(agent, Fighter::default());
        }
        &mut self.fighters[agent]
    }

    pub(crate) fn is_attacking(&self, agent: AgentId) -> bool {
        self.fighters.get(agent).is_some_and(|fighter| fighter.attacks > 0)
    }
}

/// The agent's clock in this frame, also between its thinks.
fn clock(view: View, agent: AgentId) -> Time {
    let since_think = view.brains.turn(agent).map_or(Time::ZERO, |turn| turn.since_last);
    view.brains.agents.get(agent).map_or(Time::ZERO, |me| if me.is_busy() { me.now } else { me.now + since_think })
}

pub(crate) fn target_node(view: View, agent: AgentId) -> Option<NodeId> {
    view.senses.target_of(agent).map(|contact| contact.node)
}

/// Extrapolates a visible target to the present, since sensor updates are some frames apart.
pub(crate) fn up_to_date(contact: Contact) -> Contact {
    /// Seconds. The limit on extrapolation: under load a sensor update can be late, and the error grows with time.
    const LONGEST_GUESS: f32 = 0.3;
    let moved = contact.velocity * if contact.visible { contact.look_age.min(LONGEST_GUESS) } else { 0.0 };
    Contact { position: contact.position + moved, origin: contact.origin + moved, ..contact }
}

/// Whether `other` can block `agent`'s tokens and barks. An unscheduled agent must not block scheduled ones. But where
/// a game steps its brains by hand none is scheduled, so unscheduled agents do block each other.
fn is_in_play(view: View, other: AgentId, agent: AgentId) -> bool {
    view.brains.is_scheduled(other) || !view.brains.is_scheduled(agent)
}

/// Cancels the agent's attack at its next think, takes its tokens, and keeps it from attacking for a while.
pub fn stagger(context: &mut Context, agent: AgentId, duration: Time) {
    if !context.brains.agents.contains_key(agent) {
        return;
    }
    let until = clock(context.view(), agent) + duration;
    let fighter = context.combat.fighter(agent);
    fighter.staggered_until = fighter.staggered_until.max(until);
    let staggers = &mut context.combat.staggers;
    staggers.insert(agent, staggers.get(agent).map_or(1, |count| count.wrapping_add(1)));
    release_all_tokens(context, agent);
    context.brains.wake_in(agent, Time::ZERO);
}

pub(crate) fn is_staggered(view: View, agent: AgentId) -> bool {
    let until = view.combat.fighters.get(agent).map_or(Time::ZERO, |fighter| fighter.staggered_until);
    until > Time::ZERO && !clock(view, agent).reached(until)
}

/// Call this when the agent leaves the scene, once its tasks have exited. A pooled agent comes back with no
/// tokens, stagger, aim or bark cooldowns.
pub fn leave(context: &mut Context, agent: AgentId) {
    release_all_tokens(context, agent);
    context.combat.said.retain(|utterance| utterance.speaker != agent);
    context.combat.fighters.remove(agent);
    context.combat.windups.remove(agent);
}

/// Call this when the agent's node is freed.
pub fn remove(context: &mut Context, agent: AgentId) {
    leave(context, agent);
    context.combat.characters.remove(agent);
}
