//! What core must know of a body: its size, its layers and how it may move.

use glam::BVec3;
use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{PhysicsBody2D, PhysicsBody3D};
use wits_core::locomotion::{Abilities, BodyInfo, Kind};
use wits_core::navigation::navmesh::BodyShape;

use super::{Body, Turning};
use crate::convert::id_of;
use crate::dimension::{Dimension, Twin, either};
use crate::motion::collider::{Bounds, Collider, Solid};
use crate::motion::rigid::{Rigid, Wheels};
use crate::spatial::is_plain;

/// Paths take a vehicle for a capsule, whose ends are set back by this share of its half width, so it covers most of its corners.
const ROUND_END: f32 = 0.6;

impl Body {
    /// Measures the collider. A body with none has its origin at its feet.
    pub fn measure(&mut self, abilities: &Abilities) -> (BodyInfo, Collider) {
        self.runs_script = either!(&self.node, |node| node.is_local_transform_notification_enabled());
        let node = self.node();
        let own = Solid::of(&node);
        if self.character.is_none() && own.is_some() {
            (self.rigid, self.wheels) = (Rigid::unless_frozen(&node), Wheels::of(&node));
        }
        let (is_flat, drives) = (self.node.dimension() == Dimension::Flat, abilities.kind == Kind::Drive);
        let banks = !is_flat && (abilities.kind == Kind::Fly && abilities.bank > 0.0 || self.roll != 0.0);
        if !std::mem::replace(&mut self.banks, banks) && banks {
            self.take_lean();
        }
        self.plain_parent = node.get_parent().as_ref().map(id_of).filter(|&parent| is_plain(parent));
        let solid =
            own.clone().or_else(|| Solid::of(&Twin::<PhysicsBody3D, PhysicsBody2D>::children_of(&node).next()?.node()));
        let bounds = own.as_ref().and_then(Bounds::of);
        let mask = self.mask();
        // A corpse's feet are where they were before its shapes were disabled.
        let size = bounds.or_else(|| Bounds::of_shapes(own.as_ref()?, true));
        let unmeasured = if abilities.kind == Kind::Fly { Bounds::SMALL_BALL } else { Bounds::default() };
        let Bounds { radius, mut bottom, top, standing, half_size } = size.unwrap_or(unmeasured);
        bottom = self.wheels.map_or(bottom, |wheels| bottom.min(wheels.bottom));
        let physical = Twin::<PhysicsBody3D, PhysicsBody2D>::of(&node);
        let is_locked = |axis| matches!(&physical, Some(Twin::Spatial(body)) if body.get_axis_lock(axis));
        let locked = BVec3::from([BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z].map(is_locked));
        self.is_platformer = abilities.kind == Kind::Platform;
        let is_upright = match self.turning {
            _ if self.is_platformer => true,
            Turning::Auto => is_flat && !drives || is_locked(BodyAxis::ANGULAR_Y),
            turning => turning == Turning::None,
        };
        self.set_upright(is_upright);
        let standing = standing.filter(|_| is_upright);
        let shape = standing.unwrap_or(BodyShape::circle(match (size, drives) {
            (None, _) => 0.0,
            (Some(_), true) => half_size.x,
            (Some(_), false) => radius,
        }));
        let radius = standing.map_or(radius, |shape| shape.half_size.length() + shape.radius);
        let collider = Collider {
            own: solid.and_then(|it| either!(it, |it| (it.get_collision_layer() & mask != 0).then(|| it.get_rid()))),
            mask,
            radius,
            shape,
            lift: -bottom,
            rides: self.character.is_some() || self.rigid.is_some(),
        };
        let collision_layer =
            physical.filter(|_| bounds.is_some()).map_or(0, |body| either!(body, |body| body.get_collision_layer()));
        let collides = self.own_mask().is_some() && bounds.is_some();
        let (slides, is_rigid) = (collides && self.character.is_some(), self.rigid.is_some());
        let meets_nothing = |body: &Solid| either!(body, |it| it.get_collision_layer() | it.get_collision_mask() == 0);
        let limp = size.is_some() && (bounds.is_none() || own.as_ref().is_some_and(meets_nothing));
        let (node, height, collision_mask) = (id_of(&node), top - bottom, if collides { mask } else { 0 });
        let lift = -bottom;
        (
            BodyInfo {
                node,
                radius,
                height,
                shape,
                collision_layer,
                collision_mask,
                locked,
                lift,
                slides,
                is_rigid,
                has_wheels: is_rigid && self.wheels.is_some(),
                is_flat,
                overhang: if drives && standing.is_none() {
                    (half_size.y - half_size.x * ROUND_END).max(0.0)
                } else {
                    0.0
                },
                is_upright,
                steepest: self
                    .character
                    .as_ref()
                    .map_or(BodyInfo::default().steepest, |it| either!(it, |it| it.get_floor_max_angle())),
                limp,
            },
            collider,
        )
    }
}
