//! Read-only queries of an observer's memory, for behavior trees and scripts.

use glam::Vec3;

use super::memory::{Certainty, since};
use super::observers::Observer;
use super::{Contact, Damage, Level, Name, ObserverId, PartId, Relation, Senses, Stimulus, Tuning};
use crate::base::ids::{AgentId, NodeId, SpaceId};

/// The cosine of 60°: half the field of view that is assumed for a target with no sensors.
const ASSUMED_VIEW_COS: f32 = 0.5;

/// Selects a memory, by its agent or by one of its sensors.
#[derive(Clone, Copy, Debug)]
pub enum MemoryOwner {
    Agent(AgentId),
    Sensor(PartId),
}

impl From<AgentId> for MemoryOwner {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl From<PartId> for MemoryOwner {
    fn from(sensor: PartId) -> Self {
        Self::Sensor(sensor)
    }
}

/// What an observer knows of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knowledge {
    /// The node need not be sensed, so trees may read its true position.
    Public,
    Unknown,
    Known(Contact),
}

/// A friendly agent, or a friendly sensor that works alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ally {
    pub agent: Option<AgentId>,
    pub body: NodeId,
    /// The position of its first sensor at its last turn.
    pub position: Vec3,
}

impl Senses {
    /// The chosen hostile, for as long as it is remembered.
    #[inline]
    pub fn target_of(&self, who: impl Into<MemoryOwner>) -> Option<Contact> {
        let observer = self.observer(who)?;
        Some(observer.memory.target()?.contact(self.now_of(observer), &observer.tuning))
    }

    pub fn knowledge(&self, who: impl Into<MemoryOwner> + Copy, node: NodeId) -> Knowledge {
        match self.contacts_of(who).find(|contact| contact.node == node) {
            Some(contact) => Knowledge::Known(contact),
            None if self.must_sense(who, node) => Knowledge::Unknown,
            None => Knowledge::Public,
        }
    }

    /// Whether `node` is an enemy of an observer that has a sensor. Anything else is where it truly is.
    pub fn must_sense(&self, who: impl Into<MemoryOwner>, node: NodeId) -> bool {
        let observer = self.observer(who).filter(|observer| !observer.sensors.is_empty());
        let relation = |observer: &Observer| self.sides().relation(observer.faction, self.target_part(node)?);
        observer.and_then(relation) == Some(Relation::Hostile)
    }

    /// The first friendly target that has no brain.
    pub fn player_of(&self, agent: AgentId, space: SpaceId) -> Option<NodeId> {
        let mut friends =
            self.target_bodies(space).filter(|&body| self.relation_to(agent, body) == Some(Relation::Friendly));
        friends.find(|&body| !self.has_brain(body))
    }

    /// Every hostile or neutral target that has a last known position, oldest record first.
    pub fn contacts_of(&self, who: impl Into<MemoryOwner>) -> impl Iterator<Item = Contact> {
        self.observer(who).into_iter().flat_map(|observer| {
            let (now, records) = (self.now_of(observer), observer.memory.records.iter());
            records.filter(|it| it.certainty > Certainty::Glimpsed).map(move |it| it.contact(now, &observer.tuning))
        })
    }

    /// The awareness and level for `node`, or with `None` the highest for any target. Includes targets that were only
    /// glimpsed.
    pub fn awareness_of(&self, who: impl Into<MemoryOwner>, node: Option<NodeId>) -> (f32, Level) {
        let records = self.observer(who).into_iter().flat_map(|observer| &observer.memory.records);
        records
            .filter(|record| node.is_none_or(|node| node == record.node))
            .fold((0.0, Level::Unaware), |most, record| (record.awareness.max(most.0), record.level.max(most.1)))
    }

    /// The latest stimulus: the last thing heard or noticed that is worth investigating.
    #[inline]
    pub fn noise_of(&self, who: impl Into<MemoryOwner>) -> Option<Stimulus> {
        let observer = self.observer(who)?;
        observer.memory.stimulus.map(|(stimulus, at)| Stimulus { age: since(at, self.now_of(observer)), ..stimulus })
    }

    /// The place that it attends to, if any.
    pub fn focus_of(&self, agent: AgentId) -> Option<Vec3> {
        self.observer(agent).and_then(|observer| observer.focus(self.now_of(observer)))
    }

    pub fn damage_of(&self, who: impl Into<MemoryOwner>) -> Option<Damage> {
        let observer = self.observer(who)?;
        observer.memory.damage.map(|(damage, at)| Damage { age: since(at, self.now_of(observer)), ..damage })
    }

    /// Its first sensor's faction, or `enemy` if it has none.
    pub fn faction_of(&self, who: impl Into<MemoryOwner>) -> Name {
        self.observer(who).map_or(Name::ENEMY, |observer| observer.faction)
    }

    /// Where its first sensor was at its last turn.
    pub fn eyes_of(&self, who: impl Into<MemoryOwner>) -> Option<Vec3> {
        self.observer(who)?.position
    }

    /// The collision layers that block its first sensor's line of sight.
    pub fn occlusion_mask_of(&self, who: impl Into<MemoryOwner>) -> Option<u32> {
        Some(self.sensors.get(*self.observer(who)?.sensors.first()?)?.setup.occlusion_mask)
    }

    /// The way that a target faced when it was last in view; zero if it never was.
    pub fn facing_of(&self, who: impl Into<MemoryOwner>, node: NodeId) -> Option<Vec3> {
        Some(self.observer(who)?.memory.find(node)?.facing)
    }

    /// The bodies of a space's targets, for agents to keep clear of. Things of interest are left out.
    pub fn target_bodies(&self, space: SpaceId) -> impl Iterator<Item = NodeId> {
        let parts = self.spaces.get(space).into_iter().flat_map(|space| &space.targets.parts);
        let setups = parts.map(|&part| &self.targets[part].setup);
        setups.filter(|setup| setup.interest == Name::NONE).map(|setup| setup.node)
    }

    /// The settings of the agent's first sensor, with its profile's overrides.
    pub fn tuning_of_agent(&self, agent: AgentId) -> Option<&Tuning> {
        Some(&self.observer(agent)?.tuning)
    }

    /// The relation between the agent's faction and that of a perceivable node.
    pub fn relation_to(&self, who: impl Into<MemoryOwner>, node: NodeId) -> Option<Relation> {
        Some(self.factions.relation(self.faction_of(who), self.targets[self.target_part(node)?].setup.faction))
    }

    /// The friendly observers with sensors in the agent's space. It scans every observer, so avoid calling it in every
    /// think.
    pub fn allies_of(&self, agent: AgentId) -> impl Iterator<Item = Ally> {
        self.observer(agent).into_iter().flat_map(move |own| {
            self.observers.values().filter_map(move |other| {
                let friendly = self.factions.relation(own.faction, other.faction) == Relation::Friendly;
                let position = other.position.filter(|_| friendly && other.space == own.space)?;
                (other.body != own.body).then(|| Ally { agent: self.brain_of(other.body), body: other.body, position })
            })
        })
    }

    /// Whether the agent's target could know of it: by its own memory if it has a brain with sensors, or else because
    /// it hurt the agent or faced it when it was last in view.
    pub fn target_could_be_aware(&self, agent: AgentId) -> bool {
        let Some((own, record)) = self.observer(agent).and_then(|own| Some((own, own.memory.target()?))) else {
            return false;
        };
        let theirs = self.brain_of(record.node).and_then(|other| self.observer(other));
        if let Some(theirs) = theirs.filter(|theirs| !theirs.sensors.is_empty()) {
            return theirs.memory.find(own.body).is_some_and(|record| record.certainty == Certainty::Identified);
        }
        let along_ground = |vector: Vec3| vector.with_y(0.0).normalize_or_zero();
        let towards_agent = along_ground(own.position.map_or(Vec3::ZERO, |eyes| eyes - record.last_known.position));
        since(record.hurt_at, self.now_of(own)).is_finite()
            || along_ground(record.facing).dot(towards_agent) >= ASSUMED_VIEW_COS
    }

    #[inline]
    pub(super) fn observer_id(&self, who: MemoryOwner) -> Option<ObserverId> {
        match who {
            MemoryOwner::Agent(agent) => self.brains.get(agent)?.observer,
            MemoryOwner::Sensor(part) => Some(self.sensors.get(part)?.observer),
        }
    }

    #[inline]
    fn observer(&self, who: impl Into<MemoryOwner>) -> Option<&Observer> {
        self.observers.get(self.observer_id(who.into())?)
    }
}
