//! Attack tokens: only so many agents attack one target at once, and the others take turns.
//!
//! Tokens are requested, never assigned. An agent gets one if the holders and the agents ahead of it in the queue are
//! fewer than the limit. The queue is ordered by who had a turn longest ago, so an agent keeps its place when it
//! changes tasks.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Combat, Context, Stat, View, is_in_play, is_staggered, target_node};
use crate::base::ids::{AgentId, NodeId};
use crate::base::time::Time;
use crate::locomotion::{Owner, Owners};
use crate::records::{self, Seconds};

/// An agent that has not asked again for this many seconds is passed over.
const ASKING_LASTS: f64 = 1.0;
/// For this many seconds past the end of its turn, an agent may still pass a token from one of its tasks to the next.
const HANDOVER_GRACE: f64 = 1.0;

/// A type of attack token. Each target has a separate limit and queue for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pool {
    Melee,
    Ranged,
}

impl Pool {
    pub const ALL: [Self; 2] = [Self::Melee, Self::Ranged];
    pub const NAMES: [&str; 2] = ["melee", "ranged"];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&pool| Self::NAMES[pool as usize] == name)
    }

    /// How many tokens the agent's profile gives each target.
    pub(crate) fn limit(self, view: View, agent: AgentId) -> usize {
        let stat = if self == Self::Melee { Stat::MeleeTokens } else { Stat::RangedTokens };
        view.combat.stat(agent, stat).round() as usize
    }
}

/// The token queue of each target and pool.
#[derive(Debug, Default)]
pub(crate) struct Queues {
    /// Never iterated, so the hash order cannot affect determinism.
    by_target: HashMap<(NodeId, Pool), Queue>,
    /// Queues that have emptied, kept for their memory.
    free_list: Vec<Queue>,
    pub last_rank: u64,
}

/// The agents that hold or wait for the tokens of one target and pool.
#[derive(Debug, Default)]
struct Queue {
    holders: Vec<AgentId>,
    /// By rank.
    waiting: Vec<(u64, AgentId)>,
}

impl Queue {
    fn set_waiting(&mut self, entry: (u64, AgentId), waits: bool) {
        match self.waiting.binary_search(&entry) {
            Ok(place) if !waits => _ = self.waiting.remove(place),
            Err(place) if waits => self.waiting.insert(place, entry),
            _ => {}
        }
    }
}

/// One agent's state in one token pool: its rank in the queue, and its claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ticket {
    /// Lower is served first. It is drawn when the agent first asks, and again at the end of each turn.
    pub rank: Option<u64>,
    claim: Option<Claim>,
    /// The claim that it gave back last, and when.
    last_released: Option<(Claim, Time)>,
}

/// A token that an agent holds or waits for, with its target and the task or script that asked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    target: NodeId,
    owner: Owner,
    stand: ClaimState,
}

impl Claim {
    pub fn is_held(&self) -> bool {
        matches!(self.stand, ClaimState::Holding { .. })
    }
}

/// Whether a claim waits or holds its token, with the time of its last request or of the start of its turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ClaimState {
    Waiting { asked: Time },
    Holding { since: Time },
}

/// An agent's request for a token to attack one target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub agent: AgentId,
    pub target: NodeId,
    pub pool: Pool,
    pub limit: usize,
    /// How long a turn lasts when others wait.
    pub turn: Time,
}

fn ticket(view: View, agent: AgentId, pool: Pool) -> Ticket {
    view.combat.fighters.get(agent).map(|fighter| fighter.tickets[pool as usize]).unwrap_or_default()
}

pub(crate) fn claim(view: View, agent: AgentId, pool: Pool) -> Option<Claim> {
    view.combat.fighters.get(agent)?.tickets[pool as usize].claim
}

impl Request {
    /// When its turn began, if it holds the token.
    pub fn held_since(self, view: View) -> Option<Time> {
        match claim(view, self.agent, self.pool) {
            Some(Claim { target, stand: ClaimState::Holding { since }, .. }) if target == self.target => Some(since),
            _ => None,
        }
    }

    /// If another of the agent's tasks released this token in this think and it can be handed over: when that turn
    /// began.
    fn handed_over(self, view: View) -> Option<Time> {
        let (Claim { target, stand: ClaimState::Holding { since }, .. }, at) =
            ticket(view, self.agent, self.pool).last_released?
        else {
            return None;
        };
        let (me, limit) = (&view.brains.agents[self.agent], since + self.turn + Time::from_seconds(HANDOVER_GRACE));
        (target == self.target && me.is_busy() && at == me.now && me.now < limit).then_some(since)
    }

    fn competes_with(self, view: View, other: AgentId) -> bool {
        let is_fresh = |now: Time| match claim(view, other, self.pool).map(|claim| claim.stand) {
            Some(ClaimState::Waiting { asked }) => now <= asked + Time::from_seconds(ASKING_LASTS),
            stand => stand.is_some(),
        };
        other != self.agent
            && view.brains.agents.get(other).is_some_and(|other| is_fresh(other.now))
            && is_in_play(view, other, self.agent)
    }

    /// Whether there is room beside the holders and those who wait with a rank below `rank`.
    fn has_room(self, view: View, rank: u64) -> bool {
        let Some(queue) = view.combat.queues.by_target.get(&(self.target, self.pool)) else { return self.limit > 0 };
        let ahead = queue.waiting.iter().take_while(|entry| entry.0 < rank).map(|entry| &entry.1);
        let rivals = queue.holders.iter().chain(ahead).filter(|&&other| self.competes_with(view, other));
        rivals.take(self.limit).count() < self.limit
    }

    pub fn would_be_granted(self, view: View) -> bool {
        let rank = match self.handed_over(view) {
            Some(_) => 0,
            None => ticket(view, self.agent, self.pool).rank.unwrap_or(u64::MAX),
        };
        self.held_since(view).is_some() || !is_staggered(view, self.agent) && self.has_room(view, rank)
    }

    /// Whether the other holders and the waiting agents fill the limit, so that this agent's token keeps one of them
    /// waiting.
    pub fn is_contested(self, view: View) -> bool {
        !self.has_room(view, u64::MAX)
    }

    /// Takes a token, or else a place in the queue. A claim on another target is given back first.
    pub fn ask(self, context: &mut Context, owner: Owner) -> bool {
        let Self { agent, target, pool, .. } = self;
        if self.held_since(context.view()).is_some() {
            return true;
        }
        if claim(context.view(), agent, pool).is_some_and(|claim| claim.target != target)
            || is_staggered(context.view(), agent)
        {
            give_back(context, agent, pool);
        }
        if is_staggered(context.view(), agent) {
            return false;
        }
        let (now, granted) = (context.brains.agents[agent].now, self.would_be_granted(context.view()));
        let since = self.handed_over(context.view()).unwrap_or(now);
        let rank = ticket(context.view(), agent, pool).rank.unwrap_or_else(|| context.combat.queues.draw_rank());
        let queue = context.combat.queues.open((target, pool));
        queue.set_waiting((rank, agent), !granted);
        let stand = if granted {
            queue.holders.push(agent);
            ClaimState::Holding { since }
        } else {
            ClaimState::Waiting { asked: now }
        };
        let ticket = &mut context.combat.fighter(agent).tickets[pool as usize];
        let owner = ticket.claim.map_or(owner, |claim| claim.owner);
        (ticket.rank, ticket.claim) = (Some(rank), Some(Claim { target, owner, stand }));
        granted
    }
}

impl Queues {
    fn draw_rank(&mut self) -> u64 {
        self.last_rank = self.last_rank.saturating_add(1);
        self.last_rank
    }

    fn open(&mut self, key: (NodeId, Pool)) -> &mut Queue {
        self.by_target.entry(key).or_insert_with(|| self.free_list.pop().unwrap_or_default())
    }

    /// Removes the agent from a queue, and returns the first agent that still waits.
    fn leave(&mut self, key: (NodeId, Pool), agent: AgentId, rank: Option<u64>) -> Option<AgentId> {
        let queue = self.by_target.get_mut(&key)?;
        queue.holders.retain(|&holder| holder != agent);
        queue.set_waiting((rank.unwrap_or_default(), agent), false);
        let next = queue.waiting.first().map(|entry| entry.1);
        if next.is_none() && queue.holders.is_empty() {
            self.free_list.extend(self.by_target.remove(&key));
        }
        next
    }

    pub fn holders(&self, target: NodeId) -> usize {
        Pool::ALL.iter().filter_map(|&pool| self.by_target.get(&(target, pool))).map(|queue| queue.holders.len()).sum()
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.by_target.is_empty()
    }
}

/// Gives up the agent's token or its place in the queue, whoever took it, and wakes the next in line.
fn give_back(context: &mut Context, agent: AgentId, pool: Pool) {
    let Some(ticket) = context.combat.fighters.get_mut(agent).map(|it| &mut it.tickets[pool as usize]) else { return };
    let Some(claim) = ticket.claim.take() else { return };
    let queues = &mut context.combat.queues;
    if let Some(next) = queues.leave((claim.target, pool), agent, ticket.rank) {
        context.brains.wake_in(next, Time::ZERO);
    }
    if claim.is_held() {
        ticket.rank = Some(queues.draw_rank());
        ticket.last_released = context.brains.agents.get(agent).map(|me| (claim, me.now));
    }
}

impl Ticket {
    pub fn record(&self) -> records::Token {
        let idle = records::Token { rank: self.rank, ..Default::default() };
        let Some(claim @ Claim { target, owner, stand }) = self.claim else { return idle };
        let (ClaimState::Holding { since } | ClaimState::Waiting { asked: since }) = stand;
        records::Token { target, held: claim.is_held(), since: Seconds(since), by: owner.task(), ..idle }
    }

    pub fn from_record(saved: &records::Token, owners: Owners) -> Self {
        let since = saved.since.0;
        let stand = if saved.held { ClaimState::Holding { since } } else { ClaimState::Waiting { asked: since } };
        Self {
            rank: saved.rank,
            claim: owners(saved.by).map(|owner| Claim { target: saved.target, owner, stand }),
            last_released: None,
        }
    }
}

/// Puts a saved ticket in place of the agent's own, and wakes nobody.
pub(super) fn load_ticket(combat: &mut Combat, agent: AgentId, pool: Pool, saved: Ticket) {
    let claim = saved.claim.filter(|claim| claim.target.is_some() && saved.rank.is_some());
    let old = std::mem::replace(&mut combat.fighter(agent).tickets[pool as usize], Ticket { claim, ..saved });
    let (queues, rank) = (&mut combat.queues, saved.rank.unwrap_or_default());
    if let Some(claim) = old.claim {
        queues.leave((claim.target, pool), agent, old.rank);
    }
    queues.last_rank = queues.last_rank.max(rank);
    if let Some(claim) = claim {
        let queue = queues.open((claim.target, pool));
        match claim.stand {
            ClaimState::Holding { .. } => queue.holders.push(agent),
            ClaimState::Waiting { .. } => queue.set_waiting((rank, agent), true),
        }
    }
}

/// Gives the token back for good: no other task of the agent's can take over this turn.
pub(crate) fn end_turn(context: &mut Context, agent: AgentId, pool: Pool) {
    give_back(context, agent, pool);
    context.combat.fighter(agent).tickets[pool as usize].last_released = None;
}

/// Asks for a token for the agent's target, which it holds until it is released. If there is none, the agent queues.
pub fn take_token(context: &mut Context, agent: AgentId, owner: Owner, pool: Pool) -> bool {
    let Some(target) = target_node(context.view(), agent).filter(|_| context.brains.agents.contains_key(agent)) else {
        release_token(context, agent, Some(owner), pool);
        return false;
    };
    Request { agent, target, pool, limit: pool.limit(context.view(), agent), turn: Time::ZERO }.ask(context, owner)
}

/// Whether the agent holds a token for its present target.
pub fn has_token(view: View, agent: AgentId, pool: Pool) -> bool {
    claim(view, agent, pool).filter(Claim::is_held).is_some_and(|claim| Some(claim.target) == target_node(view, agent))
}

/// Gives back what `owner` took from `pool`, or with `None` what anybody took.
pub fn release_token(context: &mut Context, agent: AgentId, owner: Option<Owner>, pool: Pool) {
    if claim(context.view(), agent, pool).is_some_and(|claim| owner.is_none_or(|owner| owner == claim.owner)) {
        give_back(context, agent, pool);
    }
}

pub(super) fn release_all_tokens(context: &mut Context, agent: AgentId) {
    Pool::ALL.into_iter().for_each(|pool| give_back(context, agent, pool));
}
