//! A body's collider, and the questions that gliding asks the physics engine.

use std::cell::LazyCell;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject2D, CollisionObject3D, CollisionPolygon3D, CollisionShape3D,
    ConvexPolygonShape3D, CylinderShape3D, PhysicsBody2D, PhysicsBody3D, PhysicsDirectSpaceState2D,
    PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult3D, ProjectSettings, Shape3D, SphereShape3D,
};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use wits_core::base::geometry::Size;
use wits_core::base::ids::SpaceId;
use wits_core::locomotion::{Ground, Momentum, Probe, Sweep};
use wits_core::navigation::level::Level;
use wits_core::navigation::navmesh::BodyShape;

use super::EngineWorld;
use super::body::Body;
use super::flat_probe::{FlatProbe, flat_bounds};
use super::level::Colliders;
use crate::convert::{id_of, to_core, to_godot};
use crate::dimension::{Dimension, Point, Twin, either};
use crate::physics::Rays;

pub type Solid = Twin<CollisionObject3D, CollisionObject2D>;

/// The thinnest cylinder that is asked about, in meters.
const THINNEST: f32 = 0.05;
/// Bodies that keep changing size would otherwise collect shapes for ever.
const MOST_SHAPES: usize = 256;

/// An upright cylinder about a body's origin that holds all its shapes, in meters.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bounds {
    pub radius: f32,
    pub bottom: f32,
    pub top: f32,
    /// A 2D body as it stands. Any other turns, and is the circle of `radius`.
    pub standing: Option<BodyShape>,
    /// How far it reaches to its sides, and before or behind it.
    pub half_size: Vec2,
}

/// A scale's last digit depends on how the body is turned. Its size must not, or a loaded game would drift.
pub const SCALE_STEP: f32 = 1.0 / 65536.0;

impl Default for Bounds {
    fn default() -> Self {
        Self { radius: 0.5, bottom: 0.0, top: 1.8, standing: None, half_size: Vec2::splat(0.5) }
    }
}

impl Bounds {
    /// For a flyer that has no collider.
    pub const SMALL_BALL: Self =
        Self { radius: 0.3, bottom: -0.3, top: 0.3, standing: None, half_size: Vec2::splat(0.3) };

    pub fn of(body: &Solid) -> Option<Self> {
        Self::of_shapes(body, false)
    }

    /// Of the shapes that are `disabled`, or else of those that are not.
    pub fn of_shapes(body: &Solid, disabled: bool) -> Option<Self> {
        let body = match body {
            Solid::Spatial(body) => body,
            Solid::Flat(body) => return flat_bounds(body, disabled),
        };
        let scale =
            Transform3D::IDENTITY.scaled(body.get_global_basis().get_scale().abs().snapped(Vector3::splat(SCALE_STEP)));
        let children = (0..body.get_child_count()).filter_map(|index| body.get_child(index));
        let of_child = |child: Gd<Node>| {
            match_class! { child,
                owner @ CollisionShape3D => {
                    Self::of_shape(owner.get_shape().filter(|_| owner.is_disabled() == disabled)?, scale * owner.get_transform())
                },
                outline @ CollisionPolygon3D => {
                    let (corners, depth) = (outline.get_polygon(), outline.get_depth() / 2.0);
                    let points = corners.as_slice().iter().flat_map(|at| [-depth, depth].map(|z| Vector3::new(at.x, at.y, z)));
                    Self::of_points(points, scale * outline.get_transform()).filter(|_| outline.is_disabled() == disabled)
                },
                _ => None,
            }
        };
        children.filter_map(of_child).reduce(Self::with)
    }

    fn with(self, other: Self) -> Self {
        Self {
            radius: self.radius.max(other.radius),
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
            half_size: self.half_size.max(other.half_size),
            ..self
        }
    }

    fn of_points(points: impl Iterator<Item = Vector3>, at: Transform3D) -> Option<Self> {
        let points = points.map(|point| to_core(at * point)).filter(|point| point.is_finite());
        points
            .map(|it| Self {
                radius: it.xz().length(),
                bottom: it.y,
                top: it.y,
                standing: None,
                half_size: it.xz().abs(),
            })
            .reduce(Self::with)
    }

    fn of_shape(shape: Gd<Shape3D>, at: Transform3D) -> Option<Self> {
        let centred = |size: Vector3| Aabb::new(-size / 2.0, size);
        let round = |radius: f32, height: f32| (centred(Vector3::new(2.0 * radius, height, 2.0 * radius)), true);
        let (local, is_round) = match_class! { shape.clone(),
            capsule @ CapsuleShape3D => round(capsule.get_radius(), capsule.get_height()),
            cylinder @ CylinderShape3D => round(cylinder.get_radius(), cylinder.get_height()),
            sphere @ SphereShape3D => round(sphere.get_radius(), 2.0 * sphere.get_radius()),
            cuboid @ BoxShape3D => {
                let corner = |index: i32| Vector3i::new(index & 1, index >> 1 & 1, index >> 2).to_vector3() - Vector3::splat(0.5);
                return Self::of_points((0..8).map(|index| corner(index) * cuboid.get_size()), at);
            },
            hull @ ConvexPolygonShape3D => return Self::of_points(hull.get_points().as_slice().iter().copied(), at),
            _ => (shape.get_debug_mesh()?.get_aabb(), false),
        };
        let all = at * local;
        let (centre, half) = (to_core(all.center()).with_y(0.0), to_core(all.size).with_y(0.0) / 2.0);
        let radius = if is_round { centre.length() + half.max_element() } else { (centre.abs() + half).length() };
        all.is_finite().then_some(Self {
            radius,
            bottom: all.position.y,
            top: all.end().y,
            standing: None,
            half_size: (centre.abs() + half).xz(),
        })
    }
}

/// What a [`Prober`] must know of a body.
#[derive(Clone, Copy, Default)]
pub struct Collider {
    /// Its own body, if its queries could hit that.
    pub own: Option<Rid>,
    pub mask: u32,
    pub radius: f32,
    /// From above. It is a point for a body with no collider.
    pub shape: BodyShape,
    pub lift: f32,
    /// It can stand on what moves.
    pub rides: bool,
}

/// The objects that queries need, made once and lazily: an export template for a 2D game may lack their classes.
pub struct Prober {
    overlap: LazyCell<Gd<PhysicsShapeQueryParameters3D>>,
    overlap_filter: Filter,
    motion: LazyCell<(Gd<PhysicsTestMotionParameters3D>, Gd<PhysicsTestMotionResult3D>)>,
    /// By radius and height, in centimeters.
    cylinders: Vec<([u32; 2], Gd<CylinderShape3D>)>,
    /// The one that `overlap` has.
    size: [u32; 2],
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    /// In a 2D world, in place of `space`.
    flat_space: Option<Gd<PhysicsDirectSpaceState2D>>,
    flat: Option<FlatProbe>,
    /// The last ground that was found to be fixed in this frame. Most rays hit the same.
    fixed: Rid,
    pub level: Colliders,
}

/// A query's mask and excluded body. Setting the latter allocates, so it is done only when it changes.
pub type Filter = (u32, Option<Rid>);

impl Default for Prober {
    fn default() -> Self {
        let prober = Self {
            motion: LazyCell::new(|| {
                let mut motion = PhysicsTestMotionParameters3D::new_gd();
                motion.set_recovery_as_collision_enabled(true);
                (motion, PhysicsTestMotionResult3D::new_gd())
            }),
            overlap: LazyCell::default(),
            overlap_filter: (u32::MAX, None),
            cylinders: Vec::new(),
            size: [0; 2],
            space: None,
            flat_space: None,
            flat: None,
            fixed: Rid::Invalid,
            level: Colliders::default(),
        };
        // Where they exist they are made now, so that no later frame allocates.
        if crate::engine::has_3d_physics() {
            _ = (&*prober.motion, &*prober.overlap, &*prober.level.spatial);
        }
        prober
    }
}

impl Prober {
    /// The state is good for one frame only.
    pub fn start_frame(&mut self, world: Option<(SpaceId, &EngineWorld)>) {
        (self.fixed, self.level.rays) = (Rid::Invalid, world.map(|(space, _)| Rays::new(space)));
        (self.space, self.flat_space) = match world.map(|(_, world)| world) {
            Some(Twin::Spatial(world)) => (world.get_direct_space_state(), None),
            Some(Twin::Flat(world)) => (None, world.get_direct_space_state()),
            None => (None, None),
        };
        self.level.space = self.space.clone().map(Twin::Spatial).or_else(|| self.flat_space.clone().map(Twin::Flat));
    }

    pub fn of<'a>(&'a mut self, body: &'a Body, collider: &'a Collider) -> impl Probe + 'a {
        BodyProbe { prober: self, body, collider }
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
        let hits = self.space.as_mut().map(|space| space.intersect_shape_ex(&*self.overlap).max_results(1).done());
        hits.is_none_or(|hits| !hits.is_empty())
    }
}

struct BodyProbe<'a> {
    prober: &'a mut Prober,
    body: &'a Body,
    collider: &'a Collider,
}

impl Probe for BodyProbe<'_> {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Ground> {
        if self.prober.flat_space.is_some() {
            return Some(FlatProbe::ground(from));
        }
        let (prober, &Collider { mask, own, rides, .. }) = (&mut *self.prober, self.collider);
        let caster = prober.level.rays.as_mut()?.caster()?;
        if !caster.cast(from, from - Vec3::Y * depth, mask, own.as_slice()) {
            return None;
        }
        let ([point, normal], body) = (caster.point_and_normal(from.y)?, caster.rid()?);
        let fixed = prober.is_fixed(body);
        (fixed || rides).then_some(Ground { point, normal, fixed })
    }

    fn is_clear(&mut self, feet: Vec3, heights: Range<f32>, margin: f32) -> bool {
        if let Some(space) = &mut self.prober.flat_space {
            return self.prober.flat.get_or_insert_default().is_clear(space, self.collider, feet, margin);
        }
        let (prober, &Collider { mask, own, radius, .. }) = (&mut *self.prober, self.collider);
        if std::mem::replace(&mut prober.overlap_filter, (mask, own)) != (mask, own) {
            prober.overlap.set_collision_mask(mask);
            prober.overlap.set_exclude(&own.into_iter().collect());
        }
        // Heights come in steps, so that few shapes are needed.
        let height = ((heights.end - heights.start) / THINNEST).floor().max(1.0) * THINNEST;
        let bottom = heights.start.max(heights.end - height);
        prober.use_cylinder(radius + margin, height);
        !prober.overlaps(Transform3D::IDENTITY.translated(to_godot(feet + Vec3::Y * (bottom + height / 2.0))))
    }

    fn sweep(&mut self, feet: Vec3, motion: Vec3) -> Option<Sweep> {
        let (body, (parameters, result)) = (self.body.character_3d()?.get_rid(), &mut *self.prober.motion);
        parameters.set_from(Transform3D::new(self.body.basis(), to_godot(feet + Vec3::Y * self.collider.lift)));
        parameters.set_motion(to_godot(motion));
        let hits = PhysicsServer3D::singleton().body_test_motion_ex(body, &*parameters).result(&*result).done();
        let [travel, point, normal] =
            hits.then(|| [result.get_travel(), result.get_collision_point(), result.get_collision_normal()])?;
        Some(Sweep { travel: to_core(travel), point: to_core(point), normal: to_core(normal) })
    }

    fn level(&mut self) -> &mut dyn Level {
        self.prober.level.on(self.collider.mask)
    }

    fn gravity(&mut self) -> f32 {
        let (body, dimension) =
            (Twin::<PhysicsBody3D, PhysicsBody2D>::of(&self.body.node()), Dimension::of(id_of(&self.body.node())));
        let own = body
            .map(|body| either!(body, |body| body.get_gravity().to_metres()).dot(dimension.pick(Vec3::NEG_Y, Vec3::Z)));
        // A character knows its gravity only once the physics engine has stepped it.
        own.filter(|&own| own != 0.0).unwrap_or_else(|| {
            let usual = ProjectSettings::singleton()
                .get_setting(dimension.pick("physics/3d/default_gravity", "physics/2d/default_gravity"));
            usual.try_to_relaxed::<f32>().unwrap_or_default() / dimension.units().y
        })
    }

    fn momentum(&mut self) -> Momentum {
        let [linear, angular] = self.body.momentum();
        Momentum { linear, angular, up: to_core(self.body.basis().col_b()).normalize_or(Vec3::Y) }
    }

    fn is_held_down(&mut self) -> bool {
        self.body.character_3d().is_none_or(|body| body.get_gravity().y <= 0.0)
    }
}

/// The size of any node's collider, and the way along the ground from its origin to the middle of that.
pub fn measure(body: &Gd<Node>) -> (Size, Vec3) {
    let Bounds { radius, bottom, top, standing, .. } =
        Solid::of(body).as_ref().and_then(Bounds::of).unwrap_or_default();
    let shape = standing.unwrap_or(BodyShape::circle(radius));
    (
        Size { radius: shape.half_size.x + shape.radius, height: top - bottom },
        Vec3::new(shape.centre.x, 0.0, shape.centre.y),
    )
}
