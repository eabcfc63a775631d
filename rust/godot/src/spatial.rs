//! Where a 3D or 2D node is, in core's terms, and what is above it in the scene tree.

use glam::{Affine3A, Vec3};
use godot::classes::node::ProcessMode;
use godot::classes::{PhysicsBody2D, PhysicsBody3D, StaticBody2D, StaticBody3D};
use godot::prelude::*;
use wits_core::base::ids::NodeId;

use crate::convert::{id_of, object_of, to_core};
use crate::dimension::{Placement, Point, Twin, either, to_flat};
use crate::direct;

/// A `Node3D` or a `Node2D`. Its transform is read and written in meters, as if it were 3D.
pub type SpatialNode = Twin<Node3D, Node2D>;

impl SpatialNode {
    /// The global transform. `None` if it was freed.
    #[inline]
    pub fn transform(&self) -> Option<Transform3D> {
        match self {
            Self::Spatial(node) => direct::global_transform(node),
            Self::Flat(node) => node.is_instance_valid().then(|| node.get_global_transform().to_spatial()),
        }
    }

    /// Does nothing to a node that was freed.
    #[inline]
    pub fn set_transform(&mut self, transform: &Transform3D) {
        match self {
            Self::Spatial(node) => direct::set_global_transform(node, transform),
            Self::Flat(node) if node.is_instance_valid() => node.set_global_transform(to_flat(transform)),
            Self::Flat(_) => {}
        }
    }

    pub fn position(&self) -> Vec3 {
        to_core(self.transform().unwrap_or_default().origin)
    }

    /// The global transform in core's terms. A 2D node's +X becomes −Z, which is ahead.
    pub fn pose(&self) -> Affine3A {
        affine_of(self.transform().unwrap_or_default())
    }

    /// Converts one of core's points to this node's vector type and units.
    pub fn vector(&self, point: Vec3) -> Variant {
        self.dimension().vector(point)
    }
}

pub fn affine_of(Transform3D { basis, origin }: Transform3D) -> Affine3A {
    let [x, y, z] = [basis.col_a(), basis.col_b(), basis.col_c()].map(|axis| to_core(axis).into());
    Affine3A::from_cols(x, y, z, to_core(origin).into())
}

/// A node's global position in meters. `None` unless it is a `Node3D` or `Node2D` in the scene tree.
pub fn position_of(node: NodeId) -> Option<Vec3> {
    let node = SpatialNode::with_id(node)?;
    either!(node, |node| node.is_inside_tree().then(|| node.get_global_position().to_metres()))
}

/// Caches whether a body's parent has the identity transform, as a level usually does. The body's local transform is
/// then its global one, and much cheaper to read and write. Keep it only while no script can run.
#[derive(Default)]
pub struct Parents {
    last: Option<(NodeId, bool)>,
}

impl Parents {
    #[inline]
    pub fn is_plain(&mut self, parent: NodeId) -> bool {
        match self.last {
            Some((last, is_plain)) if last == parent => is_plain,
            _ => self.last.insert((parent, is_plain(parent))).1,
        }
    }
}

pub fn is_plain(parent: NodeId) -> bool {
    let parent = object_of::<Node3D>(parent).as_ref().and_then(direct::global_transform);
    parent.is_none_or(|transform| transform == Transform3D::IDENTITY)
}

/// The physics body that a sensor or target belongs to: its parent, or else the nearest ancestor that is a moving body.
/// A static body farther up is taken for the level.
pub fn solid_around(part: &Node) -> Option<Gd<Node>> {
    let is_solid = |(depth, node): &(usize, Gd<Node>)| {
        (is::<PhysicsBody3D>(node) || is::<PhysicsBody2D>(node))
            && (*depth == 0 || !(is::<StaticBody3D>(node) || is::<StaticBody2D>(node)))
    };
    ancestors(part).enumerate().find(is_solid).map(|(_, body)| body)
}

fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    object_of::<T>(id_of(node)).is_some()
}

/// The node's ancestors, nearest first.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// Whether the node's own or inherited process mode is disabled, which is how games usually park pooled nodes.
pub fn is_disabled(node: &Gd<Node>) -> bool {
    let mut modes = std::iter::once(node.clone()).chain(ancestors(node)).map(|node| node.get_process_mode());
    modes.find(|mode| *mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
}
