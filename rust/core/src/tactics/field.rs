//! What tactical queries read of a level: the navmesh, lines of sight, and the characters that they measure against.

use glam::Vec3;

use super::{Tactics, heading};
use crate::decide::prelude::*;
use crate::decide::run::Host;
use crate::ids::{AgentId, NodeId, SpaceId};
use crate::motion::mesh::{Mesh, Spot};
use crate::motion::{MapId, Motion, is_place};
use crate::physics::{Hit, Ray};
use crate::schedule::{Budget, Work};
use crate::sense::Knowledge;

/// Metres over the ground: the eyes of one who stands, and the head of one who crouches.
pub const STANDING: f32 = 1.6;
pub const CROUCHING: f32 = 0.8;
/// Metres from the point at which a target is perceived, its chest, up to its eyes.
const CHEST_TO_EYES: f32 = 0.4;
/// The most metres by which a bake floats over the ground.
const MOST_FLOAT: f32 = 1.0;
/// How many bodies one ray passes through, and how many metres into each it starts again.
const MOST_BODIES_PASSED: usize = 8;
const SKIN: f32 = 0.02;

/// What tactics needs from the engine besides rays.
pub trait Scenery {
    /// False while the engine's colliders cannot be asked, so that every ray would seem clear.
    fn can_cast(&self) -> bool {
        true
    }

    /// Whether a collider is a character or a loose object. Rays pass through those: they are not cover, and hitting
    /// one would reveal something that the agent has not sensed.
    fn moves(&self, _collider: NodeId) -> bool {
        false
    }

    /// The way that a node faces.
    fn forward(&self, _node: NodeId) -> Option<Vec3> {
        None
    }

    /// The nodes of a group that are in `space`, in the scene tree's order.
    fn group(&self, _space: SpaceId, _name: &str) -> Vec<NodeId> {
        Vec::new()
    }

    /// Asks a method of `body` about a point. It runs the game's code. An error is the cause and the fix.
    fn ask(&self, _body: NodeId, _method: &str, _point: Vec3, _node: NodeId) -> Result<f32, String> {
        Ok(0.0)
    }
}

/// A level with no nodes.
pub struct Bare;

impl Scenery for Bare {}

/// Somebody or something that a point is measured against, as the agent believes it to be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Subject {
    pub node: NodeId,
    pub origin: Vec3,
    pub eyes: Vec3,
    /// Level, and of length 1. One whose facing is unknown is taken to face the agent.
    pub facing: Vec3,
    pub visible: bool,
}

impl Subject {
    pub fn of(cx: &mut Cx, place: &Option<Expression>) -> Option<Self> {
        let place = place.as_ref()?.value(cx);
        Self::at(cx, &place)
    }

    pub fn at(cx: &Cx, place: &Value) -> Option<Self> {
        let node = if let Value::Node(node) = *place { node } else { NodeId::NONE };
        if node.is_some() && node == cx.me().body {
            return Self::me(cx);
        }
        let senses = &cx.world.senses;
        let (origin, eyes, facing, visible) = match senses.knowledge(cx.agent, node) {
            Knowledge::Known(it) => {
                (it.origin, it.position + Vec3::Y * CHEST_TO_EYES, senses.facing_of(cx.agent, node), it.visible)
            }
            _ => cx.locate(place).map(|at| (at, at + Vec3::Y * STANDING, cx.host.scenery().forward(node), true))?,
        };
        let facing = facing.and_then(|facing| facing.with_y(0.0).try_normalize());
        let facing = facing.unwrap_or_else(|| Self::me(cx).map_or(Vec3::NEG_Z, |me| heading(origin, me.origin)));
        is_place(origin).then_some(Self { node, origin, eyes, facing, visible })
    }

    pub fn me(cx: &Cx) -> Option<Self> {
        let (node, pose) = (cx.me().body, cx.world.motion.pose(cx.agent));
        let origin = pose.map(|pose| pose.position).or_else(|| cx.host.position_of(node))?;
        let eyes = cx.world.senses.eyes_of(cx.agent).map_or(origin + Vec3::Y * STANDING, |eyes| origin.with_y(eyes.y));
        let facing = pose.map(|pose| pose.forward).or_else(|| cx.host.scenery().forward(node)).unwrap_or(Vec3::NEG_Z);
        Some(Self { node, origin, eyes, facing, visible: true })
    }

    pub fn target(cx: &Cx) -> Option<Self> {
        Self::at(cx, &Value::Node(cx.world.senses.target_of(cx.agent)?.node))
    }
}

/// Casts line-of-sight rays that only static level geometry stops.
pub(super) struct Sight<'a> {
    pub host: &'a mut dyn Host,
    pub budget: &'a mut Budget,
    pub space: SpaceId,
    pub mask: u32,
    pub body: NodeId,
}

impl<'a> Sight<'a> {
    pub fn of(cx: &'a mut Cx) -> Self {
        let (space, body, mask) = Self::settings(cx);
        Self { host: cx.host, budget: &mut cx.world.budget, space, mask, body }
    }

    fn settings(cx: &Cx) -> (SpaceId, NodeId, u32) {
        (space_of(cx), cx.me().body, cx.world.senses.occlusion_mask_of(cx.agent).unwrap_or(1))
    }

    pub fn can_cast(&self) -> bool {
        self.host.scenery().can_cast()
    }

    /// The first part of the level on the way, other than `through`.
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

    /// How far a point of the mesh is over the ground. In 2D there is no ground to hit, and that is 0.
    pub fn float_at(&mut self, point: Vec3) -> f32 {
        let hit = self.cast(point + Vec3::Y * CROUCHING / 2.0, point - Vec3::Y * MOST_FLOAT, NodeId::NONE);
        hit.map_or(0.0, |hit| point.y - hit.position.y)
    }
}

/// Where something that is dropped at `point` comes to rest on the level, passing `through` a node. `None` over an
/// abyss, and in 2D.
pub fn ground_under(cx: &mut Cx, point: Vec3, through: NodeId) -> Option<Vec3> {
    const DEEPEST: f32 = 100.0;
    Sight::of(cx).cast(point, point - Vec3::Y * DEEPEST, through).map(|hit| hit.position)
}

/// A navmesh, and the navigation layers of it that an agent may use.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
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
    pub fn edition(&self) -> Edition {
        (self.map, self.mesh.version())
    }
}

/// A map and the version of its navmesh. Caches compare it to notice a new bake.
pub(super) type Edition = (MapId, u64);

/// What a tactical query borrows from an agent's think: its navmesh, rays and the tactical caches.
pub(super) struct Field<'a> {
    pub ground: Ground<'a>,
    pub here: Spot,
    /// The agent's radius, in metres.
    pub radius: f32,
    pub sight: Sight<'a>,
    pub tactics: &'a mut Tactics,
}

impl<'a> Field<'a> {
    /// `None` for an agent with no mesh.
    pub fn of(cx: &'a mut Cx) -> Option<Self> {
        let (space, body, mask) = Sight::settings(cx);
        let world = &mut *cx.world;
        let (ground, here) = Ground::under(&world.motion, cx.agent)?;
        let sight = Sight { host: cx.host, budget: &mut world.budget, space, mask, body };
        let radius = world.motion.radius(cx.agent)?;
        Some(Self { ground, here, radius, sight, tactics: &mut world.tactics })
    }
}

pub(super) fn space_of(cx: &Cx) -> SpaceId {
    cx.me().space.unwrap_or_default()
}
