//! `WitsGrid`: baking from the static bodies of a physics space.

use glam::Vec2;
use godot::classes::{
    BoxShape3D, PhysicsServer2D, PhysicsServer3D, PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D,
    RectangleShape2D, Viewport, physics_server_2d, physics_server_3d,
};
use godot::global::Error;
use godot::prelude::*;
use wits_core::navigation::grid::{Grid, Shape};

use super::resource::WitsGrid;
use super::tiles::Baked;
use super::{Planar, Refusal, check_length, to_cell};
use crate::convert::to_layers;

/// The share of a cell's size that is ignored at each edge, so that a wall on a border does not block the next cell.
const SKIN: f32 = 0.02;
const ALL_LAYERS: i64 = u32::MAX as i64;
const NO_SPACE: &str = "the physics space cannot be read now. Bake from _physics_process().";

#[godot_api(secondary)]
impl WitsGrid {
    /// Makes solid each cell that a static 2D body overlaps, in the world that `node` is in, and opens the others.
    /// Cells whose center is within `agent_radius` pixels of those are solid too. Costs go back to 1.
    ///
    /// Set `size`, `origin` and `cell_size` first. Physics knows new bodies only after a physics frame.
    #[func]
    fn bake_colliders(
        &mut self,
        node: Option<Gd<Node>>,
        #[opt(default = 0.0)] agent_radius: f32,
        #[opt(default = ALL_LAYERS)] collision_mask: i64,
    ) -> Error {
        let baked = probe_2d(node, to_layers(collision_mask)).and_then(|probe| self.probed(probe));
        self.take_bake(agent_radius, baked)
    }

    /// Like `bake_colliders()`, for 3D and in meters. A body counts where it is between `step_height` and
    /// `agent_height` above `elevation`, so floors and ceilings do not.
    #[func]
    fn bake_colliders_3d(
        &mut self,
        node: Option<Gd<Node>>,
        #[opt(default = 0.0)] agent_radius: f32,
        #[opt(default = ALL_LAYERS)] collision_mask: i64,
        #[opt(default = 1.75)] agent_height: f32,
        #[opt(default = 0.25)] step_height: f32,
    ) -> Error {
        let ground = self.elevation;
        let probe = probe_3d(node, to_layers(collision_mask), ground, [step_height, agent_height]);
        let baked = probe.and_then(|probe| self.probed(probe));
        self.take_bake(agent_radius, baked)
    }
}

impl WitsGrid {
    /// Builds the cells from `touches`, which says whether a collider overlaps the rectangle with that center and size.
    fn probed(&self, mut touches: impl FnMut(Vec2, Vec2) -> bool) -> Result<Baked, Refusal> {
        if self.tiling.size().min_element() == 0 {
            return Err("it has no cells to bake colliders into. Set its size, origin and cell_size first.".into());
        }
        let (layout, tiling) = (self.layout(), self.tiling);
        let tiles = if layout.shape == Shape::Square {
            Grid::from_probe(tiling.size(), |first, size| {
                let centre = layout.centre(first).midpoint(layout.centre(first + size - 1));
                touches(centre, (size.as_vec2() - 2.0 * SKIN) * layout.cell_size)
            })
        } else {
            let inside = (if layout.shape == Shape::Isometric { 0.5 } else { 0.7 } - SKIN) * layout.cell_size;
            Grid::from_fn(tiling.size(), |tile| !touches(layout.centre(tiling.to_cell(tile)), inside))
        };
        Ok(Baked {
            tiles: tiles?,
            layout: self.tiles,
            kind: self.kind,
            first: to_cell(self.map_origin),
            elevation: None,
        })
    }
}

fn viewport_of(node: Option<Gd<Node>>) -> Result<Gd<Viewport>, Refusal> {
    let viewport = node.and_then(|node| node.get_viewport());
    Ok(viewport.ok_or("baking colliders needs a node in the scene tree. Pass one that is in the level.")?)
}

/// Whether a shape query hits a static body. Each other body that it hits is added to `moving`, the exclusion list, and
/// the query is repeated.
fn hits_static(
    moving: &mut Array<Rid>,
    mut first_hit: impl FnMut(&Array<Rid>) -> Array<VarDictionary>,
    is_static: impl Fn(Rid) -> bool,
) -> bool {
    while let Some(body) = first_hit(moving).front().and_then(|hit| hit.get("rid")?.try_to::<Rid>().ok()) {
        if is_static(body) {
            return true;
        }
        moving.push(body);
    }
    false
}

fn probe_2d(node: Option<Gd<Node>>, mask: u32) -> Result<impl FnMut(Vec2, Vec2) -> bool, Refusal> {
    let mut space =
        viewport_of(node)?.find_world_2d().and_then(|world| world.get_direct_space_state()).ok_or(NO_SPACE)?;
    let (mut shape, mut query) = (RectangleShape2D::new_gd(), PhysicsShapeQueryParameters2D::new_gd());
    query.set_shape(&shape);
    query.set_collision_mask(mask);
    let mut moving = Array::new();
    Ok(move |centre, size| {
        shape.set_size(Vector2::ZERO.moved_to(size));
        query.set_transform(Transform2D::IDENTITY.translated(Vector2::ZERO.moved_to(centre)));
        let first_hit = |moving: &Array<Rid>| {
            query.set_exclude(moving);
            space.intersect_shape_ex(&query).max_results(1).done()
        };
        let is_static = |body| PhysicsServer2D::singleton().body_get_mode(body) == physics_server_2d::BodyMode::STATIC;
        hits_static(&mut moving, first_hit, is_static)
    })
}

fn probe_3d(
    node: Option<Gd<Node>>,
    mask: u32,
    ground: f32,
    [low, high]: [f32; 2],
) -> Result<impl FnMut(Vec2, Vec2) -> bool, Refusal> {
    if check_length("agent_height", high)? <= check_length("step_height", low)? {
        return Err(format!("agent_height cannot be {high}. Make it more than step_height, which is {low}.").into());
    }
    let mut space =
        viewport_of(node)?.find_world_3d().and_then(|world| world.get_direct_space_state()).ok_or(NO_SPACE)?;
    let (mut shape, mut query) = (BoxShape3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
    // Jolt rounds a box's corners by its margin.
    shape.set_margin(0.0);
    query.set_shape(&shape);
    query.set_collision_mask(mask);
    let mut moving = Array::new();
    Ok(move |centre, size| {
        shape.set_size((Vector3::UP * (high - low)).moved_to(size));
        let middle = Vector3::UP * (ground + low.midpoint(high));
        query.set_transform(Transform3D::IDENTITY.translated(middle.moved_to(centre)));
        let first_hit = |moving: &Array<Rid>| {
            query.set_exclude(moving);
            space.intersect_shape_ex(&query).max_results(1).done()
        };
        let is_static = |body| PhysicsServer3D::singleton().body_get_mode(body) == physics_server_3d::BodyMode::STATIC;
        hits_static(&mut moving, first_hit, is_static)
    })
}
