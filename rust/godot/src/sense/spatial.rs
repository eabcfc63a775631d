//! Where a node is, in core's terms.

use glam::{Affine3A, Vec3};
use godot::classes::node::ProcessMode;
use godot::classes::{PhysicsBody3D, StaticBody3D};
use godot::prelude::*;

use crate::convert::{to_core, to_godot};

/// A node that has a place.
#[derive(Clone)]
pub struct Spatial(Gd<Node3D>);

impl Spatial {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        node.clone().try_cast().ok().map(Self)
    }

    pub fn position(&self) -> Vec3 {
        to_core(self.0.get_global_position())
    }

    pub fn pose(&self) -> Affine3A {
        let Transform3D { basis, origin } = self.0.get_global_transform();
        let [x, y, z, origin] = [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|it| to_core(it).into());
        Affine3A::from_cols(x, y, z, origin)
    }

    /// A point in this node's own type and units.
    pub fn vector(&self, point: Vec3) -> Variant {
        point_to::<Vector3>(point).to_variant()
    }
}

/// The engine's type for a point.
pub trait Point: Copy {
    fn to_metres(self) -> Vec3;
    fn from_metres(point: Vec3) -> Self;
}

impl Point for Vector3 {
    fn to_metres(self) -> Vec3 {
        to_core(self)
    }

    fn from_metres(point: Vec3) -> Self {
        to_godot(point)
    }
}

fn point_to<P: Point>(point: Vec3) -> P {
    P::from_metres(point)
}

/// The point, if `value` is a finite one.
pub fn point_of(value: &Variant) -> Option<Vec3> {
    value.try_to_relaxed::<Vector3>().ok().map(Point::to_metres).filter(|point| point.is_finite())
}

/// The body that a part sits in: its parent, or a moving body farther up. A static one up there is the level.
pub fn solid_around(part: &Node) -> Option<Gd<Node>> {
    let is_solid = |(depth, node): &(usize, Gd<Node>)| {
        node.clone()
            .try_cast::<PhysicsBody3D>()
            .is_ok_and(|body| *depth == 0 || body.try_cast::<StaticBody3D>().is_err())
    };
    ancestors(part).enumerate().find(is_solid).map(|(_, body)| body)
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
