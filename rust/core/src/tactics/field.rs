//! What tactical queries read of a level: the navmesh, lines of sight, and the characters that they measure against.

use glam::Vec3;

use super::Tactics;
use crate::base::budget::{Budget, Work};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::{Hit, Ray};
use crate::decide::run::Host;
use crate::locomotion::{MapId, Motion};
use crate::navigation::navmesh::{Mesh, Spot};

/// Heights above the ground, in meters: a standing person's eyes, and a crouching person's head.
pub const STANDING: f32 = 1.6;
pub const CROUCHING: f32 = 0.8;
/// Meters from the point at which a target is perceived, its chest, up to its eyes.
pub(crate) const CHEST_TO_EYES: f32 = 0.4;
/// The greatest height, in meters, of a baked navmesh above the ground.
const MOST_FLOAT: f32 = 1.0;
/// The most bodies that one ray passes through, and the meters past each hit at which the ray restarts.
const MOST_BODIES_PASSED: usize = 8;
const SKIN: f32 = 0.02;

/// Somebody or something that a point is measured against, as the agent believes it to be.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Subject {
    pub node: NodeId,
    pub origin: Vec3,
    pub eyes: Vec3,
    /// A horizontal unit vector. A subject whose facing is unknown is assumed to face the agent.
    pub facing: Vec3,
    pub visible: bool,
}

/// Casts line-of-sight rays that only static level geometry stops.
pub(crate) struct Sight<'a> {
    pub host: &'a mut dyn Host,
    pub budget: &'a mut Budget,
    pub space: SpaceId,
    pub mask: u32,
    pub body: NodeId,
    /// The agent's height beside a person's.
    pub stature: f32,
}

/// For a body that is so many meters high. It is rounded, so that similar bodies share their cover.
pub(crate) fn stature_of(height: f32) -> f32 {
    const PERSON: f32 = 1.8;
    let share = height / PERSON;
    if (0.6..1.5).contains(&share) { 1.0 } else { (2.0 * share.clamp(0.06, 16.0).log2()).round().exp2().sqrt() }
}

impl Sight<'_> {
    /// From the agent's feet to its eyes, and to its head while it crouches.
    pub fn standing(&self) -> Vec3 {
        Vec3::Y * STANDING * self.stature
    }

    pub fn crouching(&self) -> Vec3 {
        Vec3::Y * CROUCHING * self.stature
    }

    pub fn head(&self, stands: bool) -> Vec3 {
        if stands { self.standing() } else { self.crouching() }
    }

    pub fn can_cast(&self) -> bool {
        self.host.scenery().can_cast()
    }

    /// The first hit on static geometry. The agent's own body, moving bodies and the node `through` are ignored.
    pub fn cast(&mut self, mut from: Vec3, to: Vec3, through: NodeId) -> Option<Hit> {
        for _ in 0..MOST_BODIES_PASSED {
            self.budget.charge(Work::Ray);
            let hit = self.host.physics(self.space).cast(&Ray::new(from, to, self.mask))?;
            let is_own = hit.collider.is_some() && [self.body, through].contains(&hit.collider);
            if !is_own && !self.host.scenery().moves(hit.collider) {
                return Some(hit);
            }
            from = hit.position.move_towards(to, SKIN);
        }
        None
    }

    pub fn sees(&mut self, viewer: &Subject, point: Vec3) -> bool {
        self.cast(viewer.eyes, point, viewer.node).is_none()
    }

    /// Whether eyes at `point` would see the chest of `seen`.
    pub fn has_shot(&mut self, point: Vec3, seen: &Subject) -> bool {
        self.cast(point, seen.eyes - Vec3::Y * CHEST_TO_EYES, seen.node).is_none()
    }

    /// The same for the agent, as it would stand at `feet`.
    pub fn has_shot_from(&mut self, feet: Vec3, seen: &Subject) -> bool {
        self.has_shot(feet + self.standing(), seen)
    }

    /// The height of a navmesh point above the ground. It is 0 in 2D, where there is no ground to hit.
    pub fn float_at(&mut self, point: Vec3) -> f32 {
        let hit = self.cast(point + Vec3::Y * CROUCHING / 2.0, point - Vec3::Y * MOST_FLOAT, NodeId::NONE);
        hit.map_or(0.0, |hit| point.y - hit.position.y)
    }
}

/// A navmesh, and the navigation layers of it that an agent may use.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub mesh: &'a Mesh,
    pub map: MapId,
    pub layers: u32,
}

impl<'a> Ground<'a> {
    /// The mesh under an agent, and its spot on that.
    pub fn under(motion: &'a Motion, agent: AgentId) -> Option<(Self, Spot)> {
        let (mesh, here, layers) = motion.mesh(agent)?;
        let map = motion.maps.iter().find(|(_, map)| std::ptr::eq(&map.mesh, mesh))?.0;
        Some((Self { mesh, map, layers }, here))
    }

    /// The spot for a point on the ground or at chest height, unless it is far from the mesh.
    pub fn locate(&self, point: Vec3) -> Option<Spot> {
        const LEEWAY: f32 = 2.0;
        self.mesh.locate(point, LEEWAY, self.layers)
    }

    pub fn reaches(&self, from: Spot, to: Spot) -> bool {
        self.mesh.reaches(from, to, self.layers)
    }

    /// Differs from any earlier one once the mesh has changed.
    pub fn mesh_version(&self) -> MeshVersion {
        (self.map, self.mesh.version())
    }
}

/// A map and the version of its navmesh. Caches compare it to notice a new bake.
pub(crate) type MeshVersion = (MapId, u64);

/// What a tactical query borrows from an agent's think: its navmesh, rays and the tactical caches.
pub(crate) struct Field<'a> {
    pub ground: Ground<'a>,
    pub here: Spot,
    /// The agent's radius, in meters.
    pub radius: f32,
    pub sight: Sight<'a>,
    pub tactics: &'a mut Tactics,
}
