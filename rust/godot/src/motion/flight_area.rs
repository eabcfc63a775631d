//! Reading the `Area3D` that a flyer must stay in.

use glam::{Affine3A, Vec3};
use godot::classes::{Area3D, BoxShape3D, CapsuleShape3D, CollisionShape3D, CylinderShape3D, SphereShape3D};
use godot::prelude::*;
use wits_core::navigation::air::{Area, Zone};

use crate::convert::to_core;
use crate::spatial::SpatialNode;

pub fn shapes(area: &Gd<Area3D>) -> impl Iterator<Item = Gd<CollisionShape3D>> + use<> {
    let children: Vec<_> = area.get_children().iter_shared().collect();
    children
        .into_iter()
        .filter_map(|child| child.try_cast::<CollisionShape3D>().ok())
        .filter(|it| !it.is_disabled() && it.get_shape().is_some())
}

/// `None` if it has no shape, or is not in the scene. The body's center keeps `inset` meters inside.
pub fn read(area: &Gd<Area3D>, inset: f32) -> Option<Area> {
    let zones: Vec<_> = shapes(area).filter(|_| area.is_inside_tree()).filter_map(zone_of).collect();
    (!zones.is_empty()).then_some(Area { zones, inset })
}

/// Any other shape than these four counts as the box round it.
fn zone_of(owner: Gd<CollisionShape3D>) -> Option<Zone> {
    let shape = owner.get_shape()?;
    let (centre, half_size, is_round, margin) = match_class! { shape.clone(),
        cuboid @ BoxShape3D => (Vec3::ZERO, to_core(cuboid.get_size()) / 2.0, false, 0.0),
        sphere @ SphereShape3D => (Vec3::ZERO, Vec3::ZERO, false, sphere.get_radius()),
        capsule @ CapsuleShape3D => (Vec3::ZERO, Vec3::Y * capsule.get_mid_height() / 2.0, false, capsule.get_radius()),
        cylinder @ CylinderShape3D => (Vec3::ZERO, Vec3::new(cylinder.get_radius(), cylinder.get_height() / 2.0, 0.0), true, 0.0),
        _ => {
            let bounds = shape.get_debug_mesh()?.get_aabb();
            (to_core(bounds.center()), to_core(bounds.size) / 2.0, false, 0.0)
        },
    };
    let pose = SpatialNode::Spatial(owner.upcast()).pose();
    let (scale, rotation, _) = pose.to_scale_rotation_translation();
    let from_world = Affine3A::from_rotation_translation(rotation, pose.transform_point3(centre)).inverse();
    let zone =
        Zone { from_world, half_size: half_size * scale.abs(), is_round, margin: margin * scale.abs().min_element() };
    from_world.is_finite().then_some(zone)
}
