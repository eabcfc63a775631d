//! Core's [`Level`] on the engine's physics: queries that see walls, floors and doors, and pass through whatever moves about.
//!
//! The engine cannot filter by that. So each collider is judged when a query first meets it, and is then excluded if need be.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{
    BoxShape3D, CircleShape2D, CylinderShape3D, PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D,
    PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters2D,
    PhysicsShapeQueryParameters3D, RectangleShape2D, Shape2D, Shape3D,
};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::navigation::level::{Hull, Level};

use super::rigid::Rigid;
use crate::convert::{object_of, pixels_per_metre, to_godot, to_godot_2d};
use crate::dimension::{Point, Twin};
use crate::direct;
use crate::physics::Rays;

pub type Space = Twin<PhysicsDirectSpaceState3D, PhysicsDirectSpaceState2D>;

/// Whether a shape is flat and round, and its half size in thousandths.
type ShapeKey = (bool, bool, [i32; 3]);

/// Caches are thinned out each time they have gained this many.
const BATCH: usize = 256;
/// A parent with more children than this is a level, and no agent.
const MOST_PARTS: i32 = 32;
/// The classes of body that go where they like.
const LOOSE: [&str; 5] = ["CharacterBody3D", "CharacterBody2D", "PhysicalBone3D", "PhysicalBone2D", "SoftBody3D"];

#[derive(Default)]
pub struct Colliders {
    pub space: Option<Space>,
    /// Quicker than the space's own rays, but it excludes nothing. The editor has none.
    pub rays: Option<Rays>,
    mask: u32,
    /// Made on first use, since an export template for a 2D game may lack the classes.
    pub(super) spatial: LazyCell<(Gd<PhysicsShapeQueryParameters3D>, Gd<PhysicsRayQueryParameters3D>)>,
    flat: (Gd<PhysicsShapeQueryParameters2D>, Gd<PhysicsRayQueryParameters2D>),
    shapes: HashMap<ShapeKey, Twin<Shape3D, Shape2D>>,
    shape_in_use: Option<ShapeKey>,
    excluded: Vec<(NodeId, Rid)>,
    fixed: HashSet<NodeId>,
    collider_key: ColliderKey,
    /// The last part of the level that a query has met.
    pub last_met: NodeId,
}

/// Made once, since most answers are read only for this.
struct ColliderKey(Variant);

impl Default for ColliderKey {
    fn default() -> Self {
        Self("collider_id".to_variant())
    }
}

/// Runs `$work` with the space and the parameters of its dimension. With no space it gives `None`.
macro_rules! query {
    ($own:expr, |$space:ident, $parameters:pat_param| $work:expr) => {
        match &mut $own.space {
            Some(Twin::Spatial($space)) => {
                let $parameters = &mut *$own.spatial;
                Some($work)
            }
            Some(Twin::Flat($space)) => {
                let $parameters = &mut $own.flat;
                Some($work)
            }
            None => None,
        }
    };
}

impl Colliders {
    pub fn on(&mut self, mask: u32) -> &mut Self {
        if std::mem::replace(&mut self.mask, mask) != mask {
            if crate::engine::has_3d_physics() {
                self.spatial.0.set_collision_mask(mask);
                self.spatial.1.set_collision_mask(mask);
            }
            self.flat.0.set_collision_mask(mask);
            self.flat.1.set_collision_mask(mask);
        }
        self
    }

    /// Whether a query's result is part of the level. If not, no query meets it again.
    fn is_fixed(&mut self, hit: &VarDictionary) -> bool {
        let node = NodeId(hit.get(&self.collider_key.0).and_then(|id| id.try_to::<i64>().ok()).unwrap_or(0) as u64);
        if !self.fixed.contains(&node) {
            if moves_about(node) {
                return !self.exclude(node, hit.get("rid").and_then(|rid| rid.try_to().ok()).unwrap_or(Rid::Invalid));
            } else if self.fixed.len().is_multiple_of(BATCH) {
                self.fixed.retain(|&node| direct::is_alive(node));
            }
            self.fixed.insert(node);
        }
        self.last_met = node;
        true
    }

    /// False if it was excluded already, so that asking again would not help.
    fn exclude(&mut self, node: NodeId, rid: Rid) -> bool {
        if self.excluded.contains(&(node, rid)) {
            return false;
        } else if self.excluded.len().is_multiple_of(BATCH) {
            self.excluded.retain(|&(node, _)| direct::is_alive(node));
        }
        self.excluded.push((node, rid));
        let rids: Array<Rid> = self.excluded.iter().map(|&(_, rid)| rid).collect();
        query!(self, |_space, (shape, ray)| (shape.set_exclude(&rids), ray.set_exclude(&rids)));
        true
    }

    fn place_shape(&mut self, centre: Vec3, half_size: Vec3, is_round: bool) {
        let is_flat = matches!(self.space, Some(Twin::Flat(_)));
        if self.shapes.len() >= BATCH {
            (self.shapes, self.shape_in_use) = Default::default();
        }
        let half_size = half_size.max(Vec3::splat(0.01));
        let size = (half_size * 1000.0 * if is_flat { pixels_per_metre() } else { 1.0 }).as_ivec3().to_array();
        let key = (is_flat, is_round, size);
        if self.shape_in_use.replace(key) != Some(key) {
            match self.shapes.entry(key).or_insert_with(|| new_shape(half_size, is_round, is_flat)) {
                Twin::Spatial(shape) => self.spatial.0.set_shape_rid(shape.get_rid()),
                Twin::Flat(shape) => self.flat.0.set_shape_rid(shape.get_rid()),
            }
        }
        match is_flat {
            false => self.spatial.0.set_transform(Transform3D::IDENTITY.translated(to_godot(centre))),
            true => self.flat.0.set_transform(Transform2D::IDENTITY.translated(to_godot_2d(centre))),
        }
    }

    /// Whether the shape touches the level. `None` if it touches nothing at all.
    fn touch(&mut self) -> Option<bool> {
        let hits = query!(self, |space, (shape, _)| space.intersect_shape_ex(&*shape).max_results(1).done())?;
        Some(self.is_fixed(&hits.front()?))
    }

    fn sweep_one_way(&mut self, from: Vec3, to: Vec3, hull: Hull) -> Option<f32> {
        loop {
            self.place_shape(from, hull.half_size(), hull.is_round());
            let shares = query!(self, |space, (shape, _)| {
                shape.set_motion(Point::from_metres(to - from));
                let shares = space.cast_motion(&*shape);
                shape.set_motion(Default::default());
                shares
            })?;
            let (safe, touching) = shares.get(0).zip(shares.get(1)).filter(|&(safe, _)| safe < 1.0)?;
            // The engine does not say what stopped it.
            self.place_shape(from.lerp(to, touching), hull.grown(0.02).half_size(), hull.is_round());
            let excluded = self.excluded.len();
            while self.touch() == Some(false) {}
            if self.excluded.len() == excluded {
                return Some(safe);
            }
        }
    }

    fn overlaps(&mut self, centre: Vec3, half_size: Vec3, is_round: bool) -> bool {
        self.place_shape(centre, half_size, is_round);
        std::iter::from_fn(|| self.touch()).any(|is_fixed| is_fixed)
    }
}

impl Level for Colliders {
    fn fills_box(&mut self, centre: Vec3, half_size: Vec3) -> bool {
        self.overlaps(centre, half_size, false)
    }

    fn fills(&mut self, centre: Vec3, hull: Hull) -> bool {
        self.overlaps(centre, hull.half_size(), hull.is_round())
    }

    /// Jolt skips a mesh's triangles whose planes have the start behind them, as a crest's have from a valley. One end of a
    /// line is always in front.
    fn sweep(&mut self, from: Vec3, to: Vec3, hull: Hull) -> Option<f32> {
        let is_long = from.distance(to) > hull.radius;
        self.sweep_one_way(from, to, hull)
            .or_else(|| is_long.then(|| self.sweep_one_way(to, from, hull)).flatten().map(|_| 0.0))
    }

    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let is_flat = matches!(self.space, Some(Twin::Flat(_)));
        if from == to || is_flat && from.xz() == to.xz() {
            return None;
        }
        if let Some(caster) = self.rays.as_mut().and_then(Rays::caster) {
            let ([point, _], node) = caster
                .cast(from, to, self.mask, &[])
                .then(|| caster.point_and_normal(from.y).zip(Some(caster.collider())))??;
            if self.fixed.contains(&node) {
                return Some(point);
            }
        }
        loop {
            let hit = query!(self, |space, (_, ray)| {
                ray.set_from(Point::from_metres(from));
                ray.set_to(Point::from_metres(to));
                space.intersect_ray(&*ray)
            })?;
            let position = (!hit.is_empty()).then(|| hit.get("position")).flatten()?;
            if self.is_fixed(&hit) {
                let point = self.space.as_ref()?.dimension().read(&position)?;
                return Some(if is_flat { point.with_y(from.y) } else { point });
            }
        }
    }
}

fn new_shape(half_size: Vec3, is_round: bool, is_flat: bool) -> Twin<Shape3D, Shape2D> {
    let mut shape: Gd<Shape3D> = match (is_flat, is_round) {
        (true, true) => {
            let mut circle = CircleShape2D::new_gd();
            circle.set_radius(half_size.x * pixels_per_metre());
            return Twin::Flat(circle.upcast());
        }
        (true, false) => {
            let mut rectangle = RectangleShape2D::new_gd();
            rectangle.set_size(to_godot_2d(half_size * 2.0));
            return Twin::Flat(rectangle.upcast());
        }
        (false, true) => {
            let mut cylinder = CylinderShape3D::new_gd();
            cylinder.set_radius(half_size.x);
            cylinder.set_height(half_size.y * 2.0);
            cylinder.upcast()
        }
        (false, false) => {
            let mut cuboid = BoxShape3D::new_gd();
            cuboid.set_size(to_godot(half_size * 2.0));
            cuboid.upcast()
        }
    };
    // Jolt rounds a shape's edges by its margin.
    shape.set_margin(0.005);
    Twin::Spatial(shape)
}

/// Whether a collider is a character, a loose thing, or the hitbox of an agent.
pub fn moves_about(collider: NodeId) -> bool {
    let Some(node) = object_of::<Node>(collider) else { return false };
    let scene =
        node.get_tree_or_null().and_then(|tree| tree.get_current_scene().or_else(|| tree.get_edited_scene_root()));
    let is_agent = |node: &Gd<Node>| {
        Some(node) != scene.as_ref() && node.get_children().iter_shared().any(|child| child.is_class("AIBrain"))
    };
    let is_loose = |node: &Gd<Node>| {
        LOOSE.iter().any(|&class| node.is_class(class)) || Rigid::unless_frozen(node).is_some() || is_agent(node)
    };
    let parent = node.get_parent().filter(|parent| parent.get_child_count() <= MOST_PARTS);
    is_loose(&node) || parent.is_some_and(|parent| is_loose(&parent))
}
