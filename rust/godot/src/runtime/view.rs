//! The part of the world that any thread may use.

use glam::Vec3;
use godot::prelude::*;
use wits_core::animation::{self, Bearing, Mirror};
use wits_core::base::budget::Budget;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::random::Random;
use wits_core::base::round_robin::Turn;
use wits_core::combat::{self, Pool, Profile, Stat};
use wits_core::level_of_detail;
use wits_core::locomotion::Motion;
use wits_core::perception::{Contact, Level, MemoryOwner, Name, Relation};
use wits_core::squad::{self, SquadId};
use wits_core::tactics::Stance;
use wits_core::world::World;

use crate::values;

/// The world, for a caller on any thread.
///
/// The main thread changes the counts of the world's `Rc`s without the lock. So no method here may clone or drop an
/// `Rc` that the world already has, or hand out a type that holds one. The runtime is sound only while that holds.
pub struct View<'a>(&'a mut World);

/// Makes the compiler check that a returned part is `Sync`, and so holds no `Rc`.
fn checked<T: Sync>(part: &T) -> &T {
    part
}

impl<'a> View<'a> {
    pub(super) fn of(world: &'a mut World) -> Self {
        Self(world)
    }

    pub fn seed(&self) -> u64 {
        self.0.brains.seed
    }

    pub fn budget(&self) -> &Budget {
        checked(&self.0.budget)
    }

    pub fn motion(&self) -> &Motion {
        checked(&self.0.systems.motion)
    }

    pub fn squad(&self, squad: SquadId) -> Option<&squad::State> {
        self.0.systems.squads.get(squad).map(|squad| checked(&squad.state))
    }

    pub fn brain_of(&self, agent: AgentId) -> Option<NodeId> {
        Some(self.0.brains.agents.get(agent)?.brain)
    }

    /// `None` for an agent that is not in the scene tree.
    pub fn present_body_of(&self, agent: AgentId) -> Option<NodeId> {
        self.0.brains.agents.get(agent).filter(|agent| agent.space.is_some()).map(|agent| agent.body)
    }

    pub fn state(&self, agent: AgentId) -> Option<&str> {
        Some(self.0.brains.agents.get(agent)?.state.as_deref()?)
    }

    pub fn is_in_state(&self, agent: AgentId, name: &str) -> bool {
        self.0.brains.agents.get(agent).is_some_and(|agent| agent.is_in_state(name))
    }

    /// A key's value, with vectors in the type and units of `body`. An error is the cause and the fix.
    pub fn value(&self, agent: AgentId, key: &str, body: NodeId) -> Result<Variant, String> {
        let value = self.0.brains.value_ref(agent, key)?;
        Ok(value.map(|(value, key)| values::of_key(body, value, key.map(|key| key.holds))).unwrap_or_default())
    }

    pub fn random(&mut self, agent: AgentId) -> &mut Random {
        &mut self.0.brains.agents[agent].random
    }

    /// Sets the period of the agent's regular thinks, and the time until the next.
    pub fn set_regular_turn(&mut self, agent: AgentId, Turn { period, regular_in, .. }: Turn) {
        self.0.brains.edit_turn(agent, |turn| (turn.period, turn.regular_in) = (period, regular_in));
    }

    pub fn detail_level(&self, agent: AgentId) -> level_of_detail::Level {
        self.0.systems.detail.level(agent)
    }

    pub fn set_profile(&mut self, agent: AgentId, seed: u64, profile: Option<Profile>) {
        combat::set_profile(&mut self.0.combat(), agent, seed, profile);
    }

    pub fn profile_value(&self, agent: AgentId, stat: Stat) -> f64 {
        combat::profile_value(self.0.combat_view(), agent, stat)
    }

    pub fn aim_point(&self, agent: AgentId) -> Option<Vec3> {
        combat::aim_point(self.0.combat_view(), agent)
    }

    pub fn has_token(&self, agent: AgentId, pool: Pool) -> bool {
        combat::has_token(self.0.combat_view(), agent, pool)
    }

    pub fn stance(&self, agent: AgentId) -> Stance {
        self.0.systems.tactics.stance(agent)
    }

    /// The body that has reserved a `WitsPlace`.
    pub fn user_of(&self, space: SpaceId, place: NodeId) -> Option<NodeId> {
        Some(self.0.brains.agents.get(self.0.systems.tactics.claims.user(space, place)?)?.body)
    }

    pub fn keeper_of(&self, place: NodeId) -> Option<NodeId> {
        Some(self.0.brains.agents[self.0.systems.tactics.keeper_of(place, &self.0.brains)?].body)
    }

    pub fn hour(&self) -> Option<f64> {
        self.0.systems.hour
    }

    pub fn bearing(&self, agent: AgentId) -> Option<Bearing> {
        Bearing::of(self.0.combat_view(), &self.0.systems.mirrors, agent)
    }

    pub fn mirror(&self, agent: AgentId) -> Option<Mirror> {
        self.0.systems.mirrors.get(agent).copied()
    }

    pub fn attention(&self, agent: AgentId) -> Option<Vec3> {
        animation::attention(self.0.combat_view(), &self.0.systems.mirrors, agent)
    }

    pub fn look_point(&self, agent: AgentId) -> Option<Vec3> {
        animation::look_point(self.0.combat_view(), &self.0.systems.mirrors, agent)
    }

    pub fn target(&self, observer: impl Into<MemoryOwner>) -> Option<NodeId> {
        Some(self.0.systems.senses.target_of(observer)?.node)
    }

    pub fn contacts(&self, observer: impl Into<MemoryOwner>) -> impl Iterator<Item = Contact> {
        self.0.systems.senses.contacts_of(observer)
    }

    pub fn awareness(&self, observer: impl Into<MemoryOwner>, node: Option<NodeId>) -> (f32, Level) {
        self.0.systems.senses.awareness_of(observer, node)
    }

    pub fn text_of(&self, name: Name) -> &str {
        self.0.systems.senses.names.text(name)
    }

    pub fn relation(&mut self, faction: &str, other: &str) -> Relation {
        let senses = &mut self.0.systems.senses;
        let (faction, other) = (senses.names.intern(faction), senses.names.intern(other));
        senses.factions.relation(faction, other)
    }

    pub fn darkness(&self) -> f64 {
        self.0.systems.senses.darkness
    }
}
