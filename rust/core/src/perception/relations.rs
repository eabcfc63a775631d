//! Whether a target is a friend, an enemy or neither to an observer.
//!
//! Each memory record caches the answer, because looking up every remembered target in every turn misses the
//! processor's cache in a large level.

use slotmap::SecondaryMap;

use super::observers::Observer;
use super::targets::Target;
use super::{Factions, Name, PartId, Relation, Senses};

/// The cached relation of an observer to one target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum CachedRelation {
    /// The record is new, or was just loaded.
    #[default]
    Unjudged,
    Friend,
    /// A neutral, or a thing of interest.
    Bystander,
    Enemy {
        threat: f32,
    },
}

/// The factions and targets from which a [`CachedRelation`] is worked out.
#[derive(Clone, Copy)]
pub(super) struct Relations<'a> {
    pub targets: &'a SecondaryMap<PartId, Target>,
    pub factions: &'a Factions,
    /// Rises with each call of [`Senses::sides_changed`].
    pub revision: u64,
}

impl Relations<'_> {
    /// `None` for a thing of interest, and for a target that is dead or gone.
    pub fn relation(self, faction: Name, part: PartId) -> Option<Relation> {
        let Target { setup, is_dead, .. } = self.targets.get(part)?;
        (setup.interest == Name::NONE && !is_dead).then(|| self.factions.relation(faction, setup.faction))
    }

    fn standing(self, faction: Name, part: PartId) -> CachedRelation {
        match self.relation(faction, part) {
            Some(Relation::Friendly) => CachedRelation::Friend,
            Some(Relation::Hostile) => CachedRelation::Enemy { threat: self.targets[part].setup.threat },
            Some(Relation::Neutral) | None => CachedRelation::Bystander,
        }
    }
}

impl Observer {
    /// Brings the standing in each record up to date.
    pub(super) fn update_relations(&mut self, sides: Relations) {
        let grounds = (sides.revision, self.faction);
        let outdated = std::mem::replace(&mut self.judged_on, grounds) != grounds;
        for record in self.memory.records.iter_mut().filter(|it| outdated || it.standing == CachedRelation::Unjudged) {
            record.standing = sides.standing(self.faction, record.part);
        }
    }
}

impl Senses {
    /// Sets the relation between two factions, in both directions.
    pub fn set_relation(&mut self, a: Name, b: Name, relation: Relation) {
        self.factions.set(a, b, relation);
        self.sides_changed();
    }

    pub(super) fn sides(&self) -> Relations<'_> {
        Relations { targets: &self.targets, factions: &self.factions, revision: self.sides_revision }
    }

    /// Marks every cached standing as out of date. Call it when a relation, or a target's faction or threat, changes.
    pub(super) fn sides_changed(&mut self) {
        self.sides_revision += 1;
    }
}
