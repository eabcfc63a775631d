//! Which physics layers a level's walls are on, for warnings.

use godot::classes::{CsgShape3D, GridMap, StaticBody2D, StaticBody3D, TileMapLayer};
use godot::prelude::*;

use crate::engine;

/// The layers of the fixed colliders in the level that `body` is in. `None` if there are none, as in a character's own scene.
pub fn wall_layers(body: &Gd<Node>) -> Option<u32> {
    let root = engine::root().filter(|_| !engine::is_editor() && body.is_inside_tree()).map(Gd::upcast);
    let level = root.or_else(|| std::iter::successors(body.get_owner(), |node| node.get_owner()).last())?;
    let classes: &[&str] = if body.is_class("Node2D") {
        &["TileMapLayer", "StaticBody2D"]
    } else {
        &["GridMap", "StaticBody3D", "CSGShape3D"]
    };
    let found = classes.iter().map(|&class| level.find_children_ex("*").type_(class).owned(false).done());
    let walls = found.flat_map(|nodes| nodes.iter_shared().collect::<Vec<_>>()).chain([level.clone()]);
    Some(
        walls
            .filter(|node| node != body && !body.is_ancestor_of(node))
            .map(layers_of)
            .fold(0, |all, layers| all | layers),
    )
    .filter(|&all| all != 0)
}

fn layers_of(node: Gd<Node>) -> u32 {
    match_class! { node,
        tiles @ TileMapLayer => tiles.get_tile_set().filter(|_| tiles.is_collision_enabled()).map_or(0, |set| {
            (0..set.get_physics_layers_count()).fold(0, |all, index| all | set.get_physics_layer_collision_layer(index))
        }),
        wall @ StaticBody2D => wall.get_collision_layer(),
        wall @ StaticBody3D => wall.get_collision_layer(),
        cells @ GridMap => cells.get_collision_layer(),
        shape @ CsgShape3D => if shape.is_using_collision() { shape.get_collision_layer() } else { 0 },
        _ => 0,
    }
}
