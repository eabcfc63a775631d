//! The colliders of a `TileMapLayer` or a 2D body, as convex solids in global meters.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use godot::classes::{
    CollisionObject2D, ConcavePolygonShape2D, Geometry2D, SegmentShape2D, SeparationRayShape2D, Shape2D, TileData,
    TileMapLayer, TileSet, TileSetAtlasSource, WorldBoundaryShape2D,
};
use godot::prelude::*;
use wits_core::navigation::ledges::Solid;

use crate::convert::{pixels_per_metre, to_core_2d};
use crate::motion::flat_probe::skeleton;

/// A world boundary is taken to reach this many meters to each side, and to be this thick.
const BOUNDARY: [f32; 2] = [1000.0, 8.0];

fn outline(points: impl IntoIterator<Item = Vector2>, transform: Transform2D) -> Arc<[Vec2]> {
    points.into_iter().map(|point| to_core_2d(transform.basis_xform(point)).xz()).collect()
}

/// Row by row.
pub fn of_tiles(layer: &Gd<TileMapLayer>) -> Vec<Solid> {
    let Some(set) = layer.get_tile_set().filter(|_| layer.is_enabled() && layer.is_collision_enabled()) else {
        return Vec::new();
    };
    let mut cells: Vec<Vector2i> =
        layer.get_used_cells().iter_shared().filter(|_| set.get_physics_layers_count() > 0).collect();
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
    let (transform, mut known, mut solids) = (layer.get_global_transform(), HashMap::new(), Vec::new());
    for cell in cells {
        let Some(tile) = layer.get_cell_tile_data(cell) else { continue };
        let flags = layer.get_cell_alternative_tile(cell);
        let own = known
            .entry((tile.instance_id(), flags))
            .or_insert_with(|| of_tile(&tile, &set, transform * flipped(flags)));
        if !own.is_empty() {
            let position = to_core_2d(transform * layer.map_to_local(cell)).xz();
            solids.extend(own.iter().map(|solid| Solid { position, ..solid.clone() }));
        }
    }
    solids
}

fn flipped(flags: i32) -> Transform2D {
    let sign = |flag: i32| if flags & flag == 0 { 1.0 } else { -1.0 };
    let is_transposed = flags & TileSetAtlasSource::TRANSFORM_TRANSPOSE != 0;
    let mirror = Vector2::new(sign(TileSetAtlasSource::TRANSFORM_FLIP_H), sign(TileSetAtlasSource::TRANSFORM_FLIP_V));
    let [a, b] = if is_transposed { [Vector2::DOWN, Vector2::RIGHT] } else { [Vector2::RIGHT, Vector2::DOWN] };
    Transform2D::from_cols(a * mirror, b * mirror, Vector2::ZERO)
}

fn of_tile(tile: &TileData, set: &TileSet, transform: Transform2D) -> Vec<Solid> {
    let mut solids = Vec::new();
    for layer in 0..set.get_physics_layers_count() {
        for polygon in 0..tile.get_collision_polygons_count(layer) {
            let (layers, is_one_way) =
                (set.get_physics_layer_collision_layer(layer), tile.is_collision_polygon_one_way(layer, polygon));
            let points = Some(tile.get_collision_polygon_points(layer, polygon)).filter(|points| points.len() > 2);
            let pieces =
                points.map(|points| Geometry2D::singleton().decompose_polygon_in_convex(&points)).unwrap_or_default();
            let outlines = pieces.iter_shared().map(|piece| outline(piece.to_vec(), transform));
            solids.extend(outlines.map(|outline| Solid {
                outline,
                position: Vec2::ZERO,
                radius: 0.0,
                is_one_way,
                layers,
            }));
        }
    }
    solids
}

/// As they would be if the body were at `transform`.
pub fn of_body(body: &mut Gd<CollisionObject2D>, transform: Transform2D) -> Vec<Solid> {
    let (layers, mut solids) = (body.get_collision_layer(), Vec::new());
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        let (at, is_one_way) =
            (transform * body.shape_owner_get_transform(owner), body.is_shape_owner_one_way_collision_enabled(owner));
        let count = if body.is_shape_owner_disabled(owner) { 0 } else { body.shape_owner_get_shape_count(owner) };
        for (points, radius) in (0..count).filter_map(|index| body.shape_owner_get_shape(owner, index)).flat_map(pieces)
        {
            let (position, radius) =
                (to_core_2d(at.origin).xz(), radius * at.a.length().max(at.b.length()) / pixels_per_metre());
            solids.push(Solid { outline: outline(points, at), position, radius, is_one_way, layers });
        }
    }
    solids
}

/// Each is a convex outline, and a margin round it.
fn pieces(shape: Gd<Shape2D>) -> Vec<(Vec<Vector2>, f32)> {
    match_class! { shape.clone(),
        line @ SegmentShape2D => vec![(vec![line.get_a(), line.get_b()], 0.0)],
        lines @ ConcavePolygonShape2D => lines.get_segments().as_slice().chunks_exact(2).map(|ends| (ends.to_vec(), 0.0)).collect(),
        plane @ WorldBoundaryShape2D => {
            let normal = plane.get_normal().normalized_or_zero();
            let (middle, [along, depth]) = (normal * plane.get_distance(), BOUNDARY.map(|metres| metres * pixels_per_metre()));
            let (along, depth) = (normal.orthogonal() * along, normal * depth);
            vec![(vec![middle - along, middle + along, middle + along - depth, middle - along - depth], 0.0)]
        },
        _ray @ SeparationRayShape2D => Vec::new(),
        _ => vec![skeleton(shape)],
    }
}
