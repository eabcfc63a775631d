//! The navigation polygons of one cell of a `TileMapLayer` or a `GridMap`. Each cell is a region in the server.

use godot::classes::{GridMap, NavigationMesh, NavigationServer2D, TileMapLayer};
use godot::prelude::*;

use super::polygons::Baked;

/// The polygons that the tile at a global position has on exactly these navigation layers.
pub fn of_tile(tiles: &Gd<TileMapLayer>, position: Vector2, layers: u32) -> Option<Vec<Baked>> {
    let (set, cell) = (tiles.get_tile_set()?, tiles.local_to_map(tiles.to_local(position)));
    // The server keeps the region of a tile that was erased until the end of the frame.
    let Some(tile) = tiles.get_cell_tile_data(cell) else { return Some(Vec::new()) };
    let polygon = |index| {
        let flipped = tile.get_navigation_polygon_ex(index).flip_h(tiles.is_cell_flipped_h(cell));
        flipped.flip_v(tiles.is_cell_flipped_v(cell)).transpose(tiles.is_cell_transposed(cell)).done()
    };
    let indices =
        (0..set.get_navigation_layers_count()).filter(|&index| set.get_navigation_layer_layers(index) == layers);
    Some(indices.filter_map(polygon).map(Baked::Flat).collect())
}

/// The mesh of the item whose region has this global transform.
pub fn of_grid_map(grid: &Gd<GridMap>, transform: Transform3D) -> Option<Gd<NavigationMesh>> {
    let (library, local) = (grid.get_mesh_library()?, grid.get_global_transform().affine_inverse() * transform);
    let (first_cell, size) = (grid.map_to_local(Vector3i::ZERO), grid.get_cell_size());
    // Each item shifts its mesh by a transform of its own, so each is tried.
    library.get_item_list().as_slice().iter().find_map(|&item| {
        let origin = (local * library.get_item_navigation_mesh_transform(item).affine_inverse()).origin;
        let cell = (origin - first_cell) / size;
        let is_here = cell.distance_to(cell.round()) < 0.01 && grid.get_cell_item(cell.round().to_vector3i()) == item;
        is_here.then(|| library.get_item_navigation_mesh(item))?
    })
}

/// The corners of a convex region, found by asking the server for its nearest points. A script that changes a tile's polygon
/// at run time changes a copy, which nothing else gives back. `None` if the region is not convex.
pub fn outline_in_server(server: &Gd<NavigationServer2D>, region: Rid) -> Option<Vec<Vector2>> {
    const MOST_CORNERS: usize = 16;
    /// In pixels.
    const ROUNDING: f32 = 0.05;
    let bounds = Some(server.region_get_bounds(region)).filter(|bounds| bounds.has_area())?;
    let (middle, far) = (bounds.center(), 16.0 * bounds.size.length());
    let nearest = |point: Vector2| server.region_get_closest_point(region, point);
    // Oblique directions find corners, and not points along an edge.
    let directions =
        [Vector2::new(1.0, 0.6), Vector2::new(-0.6, 1.0), Vector2::new(-1.0, -0.6), Vector2::new(0.6, -1.0)];
    let mut corners = directions.map(|direction| nearest(middle + direction * far)).to_vec();
    corners.dedup_by(|a, b| a.distance_to(*b) < ROUNDING);
    if corners.len() > 1 && corners[0].distance_to(corners[corners.len() - 1]) < ROUNDING {
        corners.pop();
    }
    let mut index = 0;
    while index < corners.len() && corners.len() <= MOST_CORNERS {
        let (from, to) = (corners[index], corners[(index + 1) % corners.len()]);
        let outward = (to - from).normalized_or_zero().orthogonal();
        let beyond = nearest(from.lerp(to, 0.5) + outward * far);
        if outward.dot(beyond - from) > ROUNDING {
            corners.insert(index + 1, beyond);
        } else {
            index += 1;
        }
    }
    let centre = corners.iter().sum::<Vector2>() / corners.len() as f32;
    let sides = (0..corners.len()).map(|index| corners[index].lerp(corners[(index + 1) % corners.len()], 0.5));
    let mut inside = sides.flat_map(|side| [0.02, 0.5, 1.0].map(|share| side.lerp(centre, share)));
    (corners.len() <= MOST_CORNERS && inside.all(|point| nearest(point).distance_to(point) < ROUNDING))
        .then(|| corners.clone())
}
