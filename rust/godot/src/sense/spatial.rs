//! Where a node is, in core's terms.

use glam::{Affine3A, Vec3};
use godot::classes::node::ProcessMode;
use godot::classes::{PhysicsBody2D, PhysicsBody3D, StaticBody2D, StaticBody3D};
use godot::prelude::*;

use crate::convert::{id_of, object_of, to_core, to_core_2d, to_godot, to_godot_2d};
use crate::dimension::Twin;

/// A node that has a place.
pub type Spatial = Twin<Node3D, Node2D>;

impl Spatial {
    pub fn position(&self) -> Vec3 {
        to_core(self.transform().unwrap_or_default().origin)
    }

    /// A 2D node's +X becomes −Z, which is ahead.
    pub fn pose(&self) -> Affine3A {
        let Transform3D { basis, origin } = self.transform().unwrap_or_default();
        let [x, y, z] = [basis.col_a(), basis.col_b(), basis.col_c()].map(|axis| to_core(axis).into());
        Affine3A::from_cols(x, y, z, to_core(origin).into())
    }

    /// A point in this node's own type and units.
    pub fn vector(&self, point: Vec3) -> Variant {
        self.dimension().vector(point)
    }
}

/// The engine's type for a point.
pub trait Point: Copy {
    fn from_metres(point: Vec3) -> Self;
    fn to_metres(self) -> Vec3;

    /// For a point that is relative to a node: along the axes of its [`Spatial::pose`].
    fn to_local(self) -> Vec3 {
        self.to_metres()
    }

    fn to_size(self) -> Vec3 {
        self.to_local()
    }
}

impl Point for Vector3 {
    fn from_metres(point: Vec3) -> Self {
        to_godot(point)
    }

    fn to_metres(self) -> Vec3 {
        to_core(self)
    }
}

impl Point for Vector2 {
    fn from_metres(point: Vec3) -> Self {
        to_godot_2d(point)
    }

    fn to_metres(self) -> Vec3 {
        to_core_2d(self)
    }

    fn to_local(self) -> Vec3 {
        to_core_2d(Self::new(self.y, -self.x))
    }

    /// Any height will do, since everything is on the ground.
    fn to_size(self) -> Vec3 {
        self.to_local().abs().with_y(1.0)
    }
}

/// The point, if `value` is a finite one.
pub fn point_of(value: &Variant) -> Option<Vec3> {
    let point = value.try_to_relaxed().map(to_core).or_else(|_| value.try_to_relaxed().map(to_core_2d));
    point.ok().filter(|point| point.is_finite())
}

/// The body that a part sits in: its parent, or a moving body farther up. A static one up there is the level.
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

/// The parent first.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// Whether the node's process mode, or the one that it inherits, is disabled: the usual way to pool.
pub fn is_disabled(node: &Gd<Node>) -> bool {
    let mut modes = std::iter::once(node.clone()).chain(ancestors(node)).map(|node| node.get_process_mode());
    modes.find(|mode| *mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
}
