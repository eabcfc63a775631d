//! Perception targets: the nodes that can be sensed, and the spatial index of their positions.

use std::sync::OnceLock;

use glam::Vec3;

use super::index::Index;
use super::{Name, ObserverId, PartId, Scene, Senses, filed_under};
use crate::base::geometry::Size;
use crate::base::ids::{NodeId, SpaceId};

/// Up to this many targets have their positions read in every frame. With more, a share is read in each frame, so that
/// all are read within `FRAMES_TO_READ_ALL`.
const ALWAYS_READ: usize = 128;
const FRAMES_TO_READ_ALL: usize = 8;

/// A target node's properties, as the extension gives them to core.
#[derive(Clone, Debug)]
pub struct TargetSetup {
    pub space: SpaceId,
    /// What is perceived: the part's parent.
    pub node: NodeId,
    /// The collider that rays to it ignore.
    pub solid: NodeId,
    /// [`Name::NONE`] stands for that of its brain's sensor, or else `player`.
    pub faction: Name,
    /// From 0 to 1. Scales the range at which it is seen, and how fast awareness of it rises.
    pub visibility: f32,
    /// Multiplies its priority when an observer chooses a target.
    pub threat: f32,
    /// Any name but [`Name::NONE`] makes it a thing of interest, such as a corpse: never an enemy, and noticed once.
    pub interest: Name,
    /// Further points to test for line of sight, in the part's local space.
    pub extra_points: Vec<Vec3>,
}

/// A registered target.
#[derive(Debug)]
pub(super) struct Target {
    pub setup: TargetSetup,
    /// Its index in [`Targets::parts`].
    pub place: usize,
    /// Measured when it is first seen.
    pub size: OnceLock<Size>,
    /// It takes its faction from its body's sensor.
    pub takes_sides: bool,
    pub is_dead: bool,
}

/// The targets of one space.
#[derive(Debug, Default)]
pub(super) struct Targets {
    pub parts: Vec<PartId>,
    pub index: Index,
    /// How far an extra point can be from its target.
    pub spread: f32,
    /// Where each of `parts` was when it was last read. Infinite until then.
    pub positions: Vec<Vec3>,
    pub next_to_read: usize,
}

impl Targets {
    pub fn gather(&mut self, scene: &impl Scene) {
        let count = self.parts.len();
        for _ in 0..count.div_ceil(FRAMES_TO_READ_ALL).max(ALWAYS_READ).min(count) {
            let place = self.next_to_read % count;
            (self.positions[place], self.next_to_read) = (scene.position(self.parts[place]), place + 1);
        }
        self.index.rebuild(self.positions.iter().copied());
    }

    /// Whether positions in the index may be a few frames old. A sense then uses it only to find candidates, and reads
    /// their true positions.
    pub fn lags(&self) -> bool {
        self.parts.len() > ALWAYS_READ
    }
}

impl Senses {
    /// Meters from `point` to the nearest target that is hostile to the agent, whether it knows of it or not. For level
    /// of detail only.
    pub fn nearest_hostile(&self, agent: crate::base::ids::AgentId, space: SpaceId, point: Vec3) -> Option<f32> {
        let (targets, faction) = (&self.spaces.get(space)?.targets, self.faction_of(agent));
        let mut nearest = f32::INFINITY;
        for (position, &part) in targets.positions.iter().zip(&targets.parts) {
            let is_hostile = || self.sides().relation(faction, part) == Some(super::Relation::Hostile);
            if position.distance_squared(point) < nearest && is_hostile() {
                nearest = position.distance_squared(point);
            }
        }
        nearest.is_finite().then(|| nearest.sqrt())
    }

    /// Adds a target or changes it. Its space and node stay the same until it is removed.
    pub fn set_target(&mut self, part: PartId, mut setup: TargetSetup) {
        let (bodies, takes_sides) = ([setup.node, setup.solid], setup.faction == Name::NONE);
        if takes_sides {
            setup.faction = self.side_of(bodies);
        }
        let spread = &mut self.open_space(setup.space).targets.spread;
        *spread = setup.extra_points.iter().map(|point| point.length()).fold(*spread, f32::max);
        match self.targets.get_mut(part) {
            Some(target) if target.setup.interest == setup.interest => {
                let side = (setup.faction, setup.threat);
                target.size.take();
                target.takes_sides = takes_sides;
                let before = std::mem::replace(&mut target.setup, setup);
                if (before.faction, before.threat) != side {
                    self.sides_changed();
                }
            }
            _ => {
                // When `interest` changes, as when an enemy becomes a corpse, observers must forget it and find it
                // anew.
                self.remove_target(part);
                let Targets { parts, positions, .. } = &mut self.open_space(setup.space).targets;
                let place = parts.len();
                parts.push(part);
                positions.push(Vec3::INFINITY);
                self.targets_by_node.insert((setup.node, part));
                self.targets.insert(part, Target { setup, place, size: OnceLock::new(), takes_sides, is_dead: false });
            }
        }
        self.targets_by_body.extend(bodies.map(|body| (body, part)));
        self.review_target(part);
    }

    /// The faction of a target that has none of its own.
    fn side_of(&self, bodies: [NodeId; 2]) -> Name {
        let observer =
            bodies.into_iter().find_map(|body| self.observers.get(self.brains[self.brain_of(body)?].observer?));
        observer.filter(|observer| !observer.sensors.is_empty()).map_or(Name::PLAYER, |observer| observer.faction)
    }

    /// Call it when the brain or the sensors of `body` have changed.
    pub(super) fn review_targets_of(&mut self, body: NodeId) {
        for part in filed_under(&self.targets_by_body, body).collect::<Vec<_>>() {
            self.review_target(part);
        }
    }

    fn review_target(&mut self, part: PartId) {
        let Target { setup: TargetSetup { node, solid, faction, .. }, takes_sides, .. } = self.targets[part];
        if let Some(agent) = self.brain_of(node).or_else(|| self.brain_of(solid)) {
            self.mortals.agents.insert(part, agent);
        } else {
            self.mortals.agents.remove(&part);
            self.targets[part].is_dead = false;
        }
        let side = if takes_sides { self.side_of([node, solid]) } else { faction };
        if side != faction {
            self.targets[part].setup.faction = side;
            self.sides_changed();
        }
    }

    /// Removes a target. Every observer forgets it at once.
    pub fn remove_target(&mut self, part: PartId) {
        let Some(Target { setup, place, .. }) = self.targets.remove(part) else { return };
        [setup.node, setup.solid].into_iter().for_each(|body| _ = self.targets_by_body.remove(&(body, part)));
        self.mortals.agents.remove(&part);
        self.targets_by_node.remove(&(setup.node, part));
        if let Some(space) = self.spaces.get_mut(setup.space) {
            space.targets.parts.swap_remove(place);
            space.targets.positions.swap_remove(place);
            if let Some(&moved) = space.targets.parts.get(place) {
                self.targets[moved].place = place;
            }
        }
        self.forget_everywhere(part);
    }

    pub(super) fn forget_everywhere(&mut self, part: PartId) {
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
