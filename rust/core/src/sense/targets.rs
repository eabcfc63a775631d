//! What can be perceived.

use glam::Vec3;
use slotmap::SecondaryMap;

use super::index::Index;
use super::{Name, ObserverId, PartId, Scene, Senses, filed_under};
use crate::ids::{NodeId, SpaceId};

#[derive(Clone, Debug)]
pub struct TargetSetup {
    pub space: SpaceId,
    /// What is perceived: the part's parent.
    pub node: NodeId,
    /// The body that hides nothing of it.
    pub solid: NodeId,
    pub faction: Name,
    /// From 0 to 1. Scales the range at which it is seen, and how fast awareness of it rises.
    pub visibility: f32,
    /// Weighs it against other targets.
    pub threat: f32,
    /// Unless this is [`Name::NONE`] it is no one's enemy, but a thing to notice once.
    pub interest: Name,
    /// More points to see, in the part's own space.
    pub extra_points: Vec<Vec3>,
}

#[derive(Debug)]
pub(super) struct Target {
    pub setup: TargetSetup,
    /// As of the last frame in which anybody looked.
    pub position: Vec3,
    /// Its place in [`Targets::parts`].
    place: usize,
}

/// The targets of one space.
#[derive(Debug, Default)]
pub(super) struct Targets {
    pub parts: Vec<PartId>,
    pub index: Index,
    /// How far an extra point can be from its target.
    pub spread: f32,
    positions: Vec<Vec3>,
}

impl Targets {
    pub fn gather(&mut self, targets: &mut SecondaryMap<PartId, Target>, scene: &impl Scene) {
        self.positions.clear();
        self.spread = 0.0;
        for &part in &self.parts {
            let target = &mut targets[part];
            target.position = scene.position(part);
            self.positions.push(target.position);
            self.spread = target.setup.extra_points.iter().map(|point| point.length()).fold(self.spread, f32::max);
        }
        self.index.rebuild(self.positions.iter().copied());
    }
}

impl Senses {
    /// Adds a target or changes it. Its space and node stay the same until it is removed.
    pub fn set_target(&mut self, part: PartId, setup: TargetSetup) {
        match self.targets.get_mut(part) {
            Some(target) if target.setup.interest == setup.interest => target.setup = setup,
            _ => {
                // An enemy that has become a corpse is another thing.
                self.remove_target(part);
                let parts = &mut self.open_space(setup.space).targets.parts;
                let place = parts.len();
                parts.push(part);
                self.targets_by_node.insert((setup.node, part));
                self.targets.insert(part, Target { setup, position: Vec3::INFINITY, place });
            }
        }
    }

    /// Everybody forgets it at once.
    pub fn remove_target(&mut self, part: PartId) {
        let Some(Target { setup, place, .. }) = self.targets.remove(part) else { return };
        self.targets_by_node.remove(&(setup.node, part));
        if let Some(space) = self.spaces.get_mut(setup.space) {
            space.targets.parts.swap_remove(place);
            if let Some(&moved) = space.targets.parts.get(place) {
                self.targets[moved].place = place;
            }
        }
        let knowers = self.observers.iter().filter(|(_, observer)| observer.memory.mentions(part));
        for id in knowers.map(|(id, _)| id).collect::<Vec<ObserverId>>() {
            self.observers[id].memory.drop_part(part, &mut self.news);
            self.settle(id);
        }
    }

    /// The part that makes `node` perceivable.
    pub(super) fn target_part(&self, node: NodeId) -> Option<PartId> {
        filed_under(&self.targets_by_node, node).next()
    }
}
