//! The physics world as a 2D body meets it: level ground everywhere, and colliders of any height.

use glam::Vec3;
use godot::classes::{
    CircleShape2D, CollisionObject2D, CollisionPolygon2D, CollisionShape2D, PhysicsDirectSpaceState2D,
    PhysicsShapeQueryParameters2D, Shape2D,
};
use godot::prelude::*;
use wits_core::locomotion::Ground;

use super::collider::{Collider, Filter, SCALE_STEP};
use crate::convert::{pixels_per_metre, to_godot_2d};

/// The radius in metres of a circle about the body's origin that holds its shapes: those that are `disabled`, or else
/// those that are not.
pub fn flat_radius(body: &Gd<CollisionObject2D>, disabled: bool) -> Option<f32> {
    let scale = Transform2D::IDENTITY.scaled(body.get_global_scale().abs().snapped(Vector2::splat(SCALE_STEP)));
    let reach = |child: Gd<Node>| {
        let at = scale * child.clone().try_cast::<Node2D>().ok()?.get_transform();
        // Each shape is some points, and a margin round them.
        let (points, margin) = match_class! { child,
            outline @ CollisionPolygon2D => (outline.is_disabled() == disabled).then(|| (outline.get_polygon().to_vec(), 0.0))?,
            owner @ CollisionShape2D => skeleton(owner.get_shape().filter(|_| owner.is_disabled() == disabled)?),
            _ => return None,
        };
        let furthest = points.into_iter().map(|point| (at * point).length()).reduce(f32::max)?;
        Some(furthest + margin * at.a.length().max(at.b.length()))
    };
    let pixels = body.get_children().iter_shared().filter_map(reach).reduce(f32::max)?;
    pixels.is_finite().then(|| pixels / pixels_per_metre())
}

fn skeleton(shape: Gd<Shape2D>) -> (Vec<Vector2>, f32) {
    let bounds = shape.get_rect();
    let (low, high) = (bounds.position, bounds.end());
    if shape.is_class("CircleShape2D") || shape.is_class("CapsuleShape2D") {
        let end = Vector2::new(0.0, high.y - high.x);
        (vec![end, -end], high.x)
    } else {
        (vec![low, high, Vector2::new(low.x, high.y), Vector2::new(high.x, low.y)], 0.0)
    }
}

pub struct FlatProbe {
    overlap: Gd<PhysicsShapeQueryParameters2D>,
    filter: Filter,
    circle: Gd<CircleShape2D>,
}

impl Default for FlatProbe {
    fn default() -> Self {
        let (mut overlap, circle) = (PhysicsShapeQueryParameters2D::new_gd(), CircleShape2D::new_gd());
        overlap.set_shape(&circle);
        Self { overlap, filter: (u32::MAX, None), circle }
    }
}

impl FlatProbe {
    pub fn ground(from: Vec3) -> Ground {
        Ground { point: from.with_y(0.0), normal: Vec3::Y, fixed: true }
    }

    pub fn is_clear(&mut self, space: &mut PhysicsDirectSpaceState2D, body: &Collider, at: Vec3, margin: f32) -> bool {
        if std::mem::replace(&mut self.filter, (body.mask, body.own)) != (body.mask, body.own) {
            self.overlap.set_collision_mask(body.mask);
            self.overlap.set_exclude(&body.own.into_iter().collect());
        }
        self.circle.set_radius((body.radius + margin) * pixels_per_metre());
        self.overlap.set_transform(Transform2D::IDENTITY.translated(to_godot_2d(at)));
        space.intersect_shape_ex(&self.overlap).max_results(1).done().is_empty()
    }
}
