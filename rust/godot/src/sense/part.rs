//! The registry of *parts*: the sensors, targets, emitters and zones in the scene tree, whose transforms core reads.

use std::cell::OnceCell;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use godot::prelude::*;
use slotmap::SlotMap;
use wits_core::base::geometry::Size;
use wits_core::base::ids::{NodeId, SpaceId};
use wits_core::base::physics::Physics;
use wits_core::perception::{PartId, Scene, SensorSetup};
use wits_core::world::World;

use super::id_or_none;
use super::mount::Mount;
use crate::convert::{id_of, object_of};
use crate::dimension::Dimension;
use crate::grid::WitsGrid;
use crate::physics::Rays;
use crate::runtime::{Slot, with_world};
use crate::spatial::{SpatialNode, ancestors};
use crate::{facing, motion, spaces};

/// The nodes whose transforms core reads for one part.
struct Nodes {
    own: SpatialNode,
    /// The parent, or the node itself when the parent is neither a `Node3D` nor a `Node2D`.
    parent: SpatialNode,
    ancestors: Box<[NodeId]>,
    /// A sensor's, found at its first look, when the rest of its character is there.
    mount: OnceCell<Option<Mount>>,
}

impl Nodes {
    #[inline]
    fn mount(&self) -> Option<&Mount> {
        self.mount.get_or_init(|| Mount::of(&self.own.node())).as_ref()
    }
}

static PARTS: Slot<SlotMap<PartId, Nodes>> = Slot::new();

/// A node's registration in a space. It is made on entering the scene tree, and must be ended with [`Part::leave`].
#[derive(Clone, Copy)]
pub struct Part {
    pub id: PartId,
    pub space: SpaceId,
    pub parent: NodeId,
}

impl Part {
    /// Registers `node`. `None` in the editor.
    pub fn enter(node: &Gd<Node>) -> Option<Self> {
        let (space, own, parent) = (spaces::space_of(node)?, SpatialNode::of(node)?, node.get_parent());
        let ancestors = ancestors(node).map(|node| id_of(&node)).collect();
        let nodes = Nodes {
            parent: parent.as_ref().and_then(SpatialNode::of).unwrap_or_else(|| own.clone()),
            own,
            ancestors,
            mount: OnceCell::new(),
        };
        Some(Self {
            id: PARTS.with_borrow_mut(|parts| parts.insert(nodes)),
            space,
            parent: id_or_none(parent.as_ref()),
        })
    }

    /// Unregisters the part. Remove it from core first, since core's reads of an unknown part panic.
    pub fn leave(self) {
        PARTS.with_borrow_mut(|parts| parts.remove(self.id));
    }
}

/// What the senses call for the parts' transforms and for rays.
pub struct EngineScene<'a> {
    parts: &'a SlotMap<PartId, Nodes>,
    rays: Rays,
}

impl Scene for EngineScene<'_> {
    fn pose(&self, part: PartId) -> Affine3A {
        facing::turned(self.parts[part].own.pose(), &self.parts[part].ancestors)
    }

    fn eyes(&self, sensor: PartId) -> Affine3A {
        let (nodes, pose) = (&self.parts[sensor], self.pose(sensor));
        nodes.mount().map_or(pose, |mount| mount.aimed(&nodes.own, pose))
    }

    fn carrier_of(&self, sensor: PartId) -> Option<Vec3> {
        self.parts[sensor].mount().map(Mount::middle)
    }

    fn size_of(&self, body: NodeId) -> Size {
        object_of(body).map_or(Size::PERSON, |body| motion::measure(&body).0)
    }

    fn position(&self, part: PartId) -> Vec3 {
        self.parts[part].own.position()
    }

    fn parent_pose(&self, part: PartId) -> Affine3A {
        facing::turned(self.parts[part].parent.pose(), &self.parts[part].ancestors)
    }

    fn physics(&mut self) -> &mut dyn Physics {
        &mut self.rays
    }

    fn sees_on_grid(&self, sensor: &SensorSetup, from: Vec3, to: Vec3) -> bool {
        object_of::<WitsGrid>(sensor.grid).is_none_or(|grid| {
            let grid = grid.bind();
            let layout = grid.placement(Dimension::of(sensor.node)).layout;
            grid.grid.sees(layout.cell_at(from.xz()), layout.cell_at(to.xz()))
        })
    }
}

/// Runs `work` on the world and on a view of the engine's nodes. It must run no script.
pub fn with_scene<R>(space: SpaceId, work: impl FnOnce(&mut World, &mut EngineScene) -> R) -> R {
    with_parts(space, |scene| with_world(|world| work(world, scene)))
}

pub fn with_parts<R>(space: SpaceId, work: impl FnOnce(&mut EngineScene) -> R) -> R {
    PARTS.with_borrow(|parts| work(&mut EngineScene { parts, rays: Rays::new(space) }))
}

pub fn part_nodes() -> Vec<Gd<Node>> {
    PARTS.with_borrow(|parts| parts.values().map(|nodes| nodes.own.node()).collect())
}
