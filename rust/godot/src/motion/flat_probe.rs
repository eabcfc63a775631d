//! The physics world as a 2D body meets it: level ground everywhere, and colliders of any height.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{
    CircleShape2D, CollisionObject2D, CollisionPolygon2D, CollisionShape2D, ConvexPolygonShape2D,
    PhysicsDirectSpaceState2D, PhysicsShapeQueryParameters2D, RectangleShape2D, Shape2D,
};
use godot::prelude::*;
use wits_core::locomotion::Ground;
use wits_core::navigation::navmesh::BodyShape;

use super::collider::{Bounds, Collider, Filter, SCALE_STEP};
use crate::convert::{pixels_per_metre, to_core_2d, to_godot_2d};

/// Of the body's shapes that are `disabled`, or else of those that are not.
pub fn flat_bounds(body: &Gd<CollisionObject2D>, disabled: bool) -> Option<Bounds> {
    let own = body.get_global_transform();
    let snapped = |axis: Vector2| axis.snapped(Vector2::splat(SCALE_STEP));
    let scale = Transform2D::IDENTITY.scaled(snapped(own.scale().abs()));
    let standing = Transform2D::from_cols(snapped(own.a), snapped(own.b), Vector2::ZERO);
    let of_child = |child: Gd<Node>| {
        let at = child.clone().try_cast::<Node2D>().ok()?.get_transform();
        // Each shape is some points, and a margin round them.
        let (points, margin) = match_class! { child,
            outline @ CollisionPolygon2D => (outline.is_disabled() == disabled).then(|| (outline.get_polygon().to_vec(), 0.0))?,
            owner @ CollisionShape2D => skeleton(owner.get_shape().filter(|_| owner.is_disabled() == disabled)?),
            _ => return None,
        };
        let margin = margin * (scale * at).a.length().max((scale * at).b.length());
        let furthest = points.iter().map(|&point| (scale * at * point).length()).reduce(f32::max)?;
        let corners = points.iter().map(|&point| Rect2::new(standing * at * point, Vector2::ZERO));
        let extent =
            points.iter().map(|&point| (scale * at * point).abs()).reduce(Vector2::coord_max)? + Vector2::splat(margin);
        Some((furthest + margin, corners.reduce(Rect2::merge)?, margin, extent))
    };
    // Several shapes count as the box round them all.
    let children = body.get_children();
    let shapes = children.iter_shared().filter_map(of_child);
    let (reach, inner, margin, extent) =
        shapes.reduce(|a, b| (a.0.max(b.0), a.1.grow(a.2).merge(b.1.grow(b.2)), 0.0, a.3.coord_max(b.3)))?;
    let [centre, half_size] = [inner.center(), inner.size / 2.0].map(|it| to_core_2d(it).xz());
    // Where the ground is foreshortened, a circle on the screen is an ellipse on the ground. A capsule holds that.
    let rounding = to_core_2d(Vector2::splat(margin)).xz();
    let radius = rounding.min_element();
    let standing = Some(BodyShape { centre, half_size: half_size + (rounding - radius), radius });
    // Its own +X is ahead.
    let half_size = Vec2::new(extent.y, extent.x) / pixels_per_metre();
    reach.is_finite().then(|| Bounds { radius: reach / pixels_per_metre(), standing, half_size, ..Bounds::default() })
}

/// A convex outline, and a margin round it.
pub fn skeleton(shape: Gd<Shape2D>) -> (Vec<Vector2>, f32) {
    let bounds = shape.get_rect();
    let (low, high) = (bounds.position, bounds.end());
    if shape.is_class("CircleShape2D") || shape.is_class("CapsuleShape2D") {
        let end = Vector2::new(0.0, high.y - high.x);
        (vec![end, -end], high.x)
    } else if let Ok(hull) = shape.try_cast::<ConvexPolygonShape2D>() {
        (hull.get_points().to_vec(), 0.0)
    } else {
        (vec![low, Vector2::new(high.x, low.y), high, Vector2::new(low.x, high.y)], 0.0)
    }
}

/// The objects that 2D queries need, made once.
pub struct FlatProbe {
    overlap: Gd<PhysicsShapeQueryParameters2D>,
    filter: Filter,
    circle: Gd<CircleShape2D>,
    rectangle: Gd<RectangleShape2D>,
}

impl Default for FlatProbe {
    fn default() -> Self {
        Self { overlap: Gd::default(), filter: (u32::MAX, None), circle: Gd::default(), rectangle: Gd::default() }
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
        let BodyShape { centre, half_size, radius } = body.shape;
        let pixels = |metres: Vec2| to_godot_2d(Vec3::new(metres.x, 0.0, metres.y));
        let size = pixels(half_size + (radius + margin).max(-half_size.min_element() / 2.0));
        if half_size == Vec2::ZERO {
            self.circle.set_radius(size.x);
            self.overlap.set_shape_rid(self.circle.get_rid());
        } else {
            self.rectangle.set_size(size * 2.0);
            self.overlap.set_shape_rid(self.rectangle.get_rid());
        }
        self.overlap.set_transform(Transform2D::IDENTITY.translated(pixels(at.xz() + centre)));
        space.intersect_shape_ex(&self.overlap).max_results(1).done().is_empty()
    }
}
