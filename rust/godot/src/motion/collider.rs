//! A body's collider, and the questions that gliding asks the physics engine.

use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject2D, CollisionObject3D, CollisionShape3D, CylinderShape3D,
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, Shape3D,
    SphereShape3D,
};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use wits_core::base::ids::SpaceId;
use wits_core::locomotion::{Ground, Probe};

use super::EngineWorld;
use super::flat_probe::{FlatProbe, flat_radius};
use crate::convert::{to_core, to_godot};
use crate::dimension::Twin;
use crate::physics::Rays;

pub type Solid = Twin<CollisionObject3D, CollisionObject2D>;

/// What is lower than this many metres is ground, not an obstacle.
const ANKLE: f32 = 0.1;
/// The upward part of the normal of ground that counts as level.
const LEVEL: f32 = 0.998;
/// Bodies that keep changing size would otherwise collect shapes for ever.
const MOST_SHAPES: usize = 64;

/// An upright cylinder about a body's origin that holds all its shapes, in metres.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bounds {
    pub radius: f32,
    pub bottom: f32,
    pub top: f32,
}

/// A scale's last digit depends on how the body is turned. Its size must not, or a loaded game would drift.
pub const SCALE_STEP: f32 = 1.0 / 65536.0;

impl Default for Bounds {
    fn default() -> Self {
        Self { radius: 0.5, bottom: 0.0, top: 1.8 }
    }
}

impl Bounds {
    pub fn of(body: &Solid) -> Option<Self> {
        Self::of_shapes(body, false)
    }

    /// Of the shapes that are `disabled`, or else of those that are not.
    pub fn of_shapes(body: &Solid, disabled: bool) -> Option<Self> {
        let body = match body {
            Solid::Spatial(body) => body,
            Solid::Flat(body) => return flat_radius(body, disabled).map(|radius| Self { radius, ..Self::default() }),
        };
        let scale =
            Transform3D::IDENTITY.scaled(body.get_global_basis().get_scale().abs().snapped(Vector3::splat(SCALE_STEP)));
        let children = (0..body.get_child_count()).filter_map(|index| body.get_child(index));
        let owners = children.filter_map(|child| child.try_cast::<CollisionShape3D>().ok());
        let each = owners.filter(|owner| owner.is_disabled() == disabled);
        each.filter_map(|owner| Self::of_shape(owner.get_shape()?, scale * owner.get_transform())).reduce(|a, b| Self {
            radius: a.radius.max(b.radius),
            bottom: a.bottom.min(b.bottom),
            top: a.top.max(b.top),
        })
    }

    fn of_shape(shape: Gd<Shape3D>, at: Transform3D) -> Option<Self> {
        let centred = |size: Vector3| Aabb::new(-size / 2.0, size);
        let round = |radius: f32, height: f32| (centred(Vector3::new(2.0 * radius, height, 2.0 * radius)), true);
        let (local, is_round) = match_class! { shape.clone(),
            capsule @ CapsuleShape3D => round(capsule.get_radius(), capsule.get_height()),
            cylinder @ CylinderShape3D => round(cylinder.get_radius(), cylinder.get_height()),
            sphere @ SphereShape3D => round(sphere.get_radius(), 2.0 * sphere.get_radius()),
            cuboid @ BoxShape3D => (centred(cuboid.get_size()), false),
            _ => (shape.get_debug_mesh()?.get_aabb(), false),
        };
        let all = at * local;
        let (centre, half) = (to_core(all.center()).with_y(0.0), to_core(all.size).with_y(0.0) / 2.0);
        let radius = if is_round { centre.length() + half.max_element() } else { (centre.abs() + half).length() };
        all.is_finite().then_some(Self { radius, bottom: all.position.y, top: all.end().y })
    }
}

/// What a [`Prober`] must know of a body.
#[derive(Clone, Copy, Default)]
pub struct Collider {
    /// Its own body, if its queries could hit that.
    pub own: Option<Rid>,
    pub mask: u32,
    pub radius: f32,
    pub height: f32,
    pub lift: f32,
    /// Without one, its size is a guess.
    pub has_shape: bool,
    /// It can stand on what moves.
    pub rides: bool,
}

/// The objects that queries need, made once.
pub struct Prober {
    rays: Option<Rays>,
    overlap: Gd<PhysicsShapeQueryParameters3D>,
    overlap_filter: Filter,
    /// By radius and height, in centimetres.
    cylinders: Vec<([u32; 2], Gd<CylinderShape3D>)>,
    /// The one that `overlap` has.
    size: [u32; 2],
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    /// In a 2D world, in place of `space`.
    flat_space: Option<Gd<PhysicsDirectSpaceState2D>>,
    flat: Option<FlatProbe>,
    /// The last ground that was found to be fixed in this frame. Most rays hit the same.
    fixed: Rid,
}

/// A query's mask and excluded body. Setting the latter allocates, so it is done only when it changes.
pub type Filter = (u32, Option<Rid>);

impl Default for Prober {
    fn default() -> Self {
        Self {
            rays: None,
            overlap: PhysicsShapeQueryParameters3D::new_gd(),
            overlap_filter: (u32::MAX, None),
            cylinders: Vec::new(),
            size: [0; 2],
            space: None,
            flat_space: None,
            flat: None,
            fixed: Rid::Invalid,
        }
    }
}

impl Prober {
    /// The state is good for one frame only.
    pub fn start_frame(&mut self, world: Option<(SpaceId, &EngineWorld)>) {
        (self.fixed, self.rays) = (Rid::Invalid, world.map(|(space, _)| Rays::new(space)));
        (self.space, self.flat_space) = match world.map(|(_, world)| world) {
            Some(Twin::Spatial(world)) => (world.get_direct_space_state(), None),
            Some(Twin::Flat(world)) => (None, world.get_direct_space_state()),
            None => (None, None),
        };
    }

    pub fn of<'a>(&'a mut self, collider: &'a Collider) -> impl Probe + 'a {
        BodyProbe { prober: self, collider }
    }

    fn is_fixed(&mut self, body: Rid) -> bool {
        if body != self.fixed {
            let server = PhysicsServer3D::singleton();
            let is_still = |state| server.body_get_state(body, state).try_to::<Vector3>().ok() == Some(Vector3::ZERO);
            if server.body_get_mode(body) != BodyMode::STATIC
                || !is_still(BodyState::LINEAR_VELOCITY)
                || !is_still(BodyState::ANGULAR_VELOCITY)
            {
                return false;
            }
            self.fixed = body;
        }
        true
    }

    fn use_cylinder(&mut self, radius: f32, height: f32) {
        let size = [radius, height].map(|metres| ((metres * 100.0).round() as u32).max(1));
        if std::mem::replace(&mut self.size, size) == size {
            return;
        }
        if let Some((_, shape)) = self.cylinders.iter().find(|known| known.0 == size) {
            return self.overlap.set_shape_rid(shape.get_rid());
        }
        if self.cylinders.len() >= MOST_SHAPES {
            self.cylinders.clear();
        }
        let mut shape = CylinderShape3D::new_gd();
        shape.set_radius(size[0] as f32 / 100.0);
        shape.set_height(size[1] as f32 / 100.0);
        self.overlap.set_shape_rid(shape.get_rid());
        self.cylinders.push((size, shape));
    }

    fn overlaps(&mut self, at: Transform3D) -> bool {
        self.overlap.set_transform(at);
        let hits = self.space.as_mut().map(|space| space.intersect_shape_ex(&self.overlap).max_results(1).done());
        hits.is_none_or(|hits| !hits.is_empty())
    }
}

struct BodyProbe<'a> {
    prober: &'a mut Prober,
    collider: &'a Collider,
}

impl Probe for BodyProbe<'_> {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Ground> {
        if self.prober.flat_space.is_some() {
            return Some(FlatProbe::ground(from));
        }
        let (prober, &Collider { mask, own, rides, .. }) = (&mut *self.prober, self.collider);
        let caster = prober.rays.as_mut()?.caster()?;
        if !caster.cast(from, from - Vec3::Y * depth, mask, own.as_slice()) {
            return None;
        }
        let ([point, normal], body) = (caster.point_and_normal(from.y)?, caster.rid()?);
        let fixed = prober.is_fixed(body);
        (fixed || rides).then_some(Ground { point, normal, fixed })
    }

    fn is_clear(&mut self, feet: Vec3, up: Vec3, margin: f32) -> bool {
        if let Some(space) = &mut self.prober.flat_space {
            return self.prober.flat.get_or_insert_default().is_clear(space, self.collider, feet, margin);
        }
        let (prober, &Collider { mask, own, radius, height, .. }) = (&mut *self.prober, self.collider);
        if std::mem::replace(&mut prober.overlap_filter, (mask, own)) != (mask, own) {
            prober.overlap.set_collision_mask(mask);
            prober.overlap.set_exclude(&own.into_iter().collect());
        }
        let (radius, height) = (radius + margin, (height - ANKLE).max(ANKLE));
        prober.use_cylinder(radius, height);
        let centre = ANKLE + height / 2.0;
        if up.y > LEVEL {
            return !prober.overlaps(Transform3D::IDENTITY.translated(to_godot(feet + Vec3::Y * centre)));
        }
        // On a slope, one cylinder stands square on the ground for what is low, and one upright for what is high.
        let tilt = glam::Quat::from_rotation_arc(Vec3::Y, up.normalize());
        let tilt = Basis::from_quaternion(Quaternion::new(tilt.x, tilt.y, tilt.z, tilt.w));
        let clearance = radius * up.with_y(0.0).length() / up.y;
        !prober.overlaps(Transform3D::new(tilt, to_godot(feet + up * centre)))
            && !prober.overlaps(Transform3D::IDENTITY.translated(to_godot(feet + Vec3::Y * (centre + clearance))))
    }
}
