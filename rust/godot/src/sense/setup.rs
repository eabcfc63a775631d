//! The checks behind the configuration warnings of sensors and targets.

use godot::classes::{CollisionShape3D, PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;

use crate::dimension::{Twin, either};
use crate::{engine, physics, spatial};

/// The height, in meters, below which a sensor or target counts as on the floor: its rays would graze the ground.
const LOWEST_POINT: f32 = 0.1;

/// Whether a sensor or target sits at the feet of the character that is its parent.
pub fn is_on_the_floor(part: &Gd<Node>) -> bool {
    let (Ok(part), Some(parent)) = (part.clone().try_cast::<Node3D>(), part.get_parent()) else { return false };
    let siblings = parent.get_children();
    let is_character =
        parent.try_cast::<PhysicsBody3D>().is_ok() || siblings.iter_shared().any(|node| node.is_class("AIBrain"));
    // A body whose shape is centered on its origin has its feet lower down.
    let mut shapes = siblings.iter_shared().filter_map(|node| node.try_cast::<CollisionShape3D>().ok());
    is_character
        && !has_wrong_dimension(&part.clone().upcast())
        && part.get_position().y.abs() < LOWEST_POINT
        && shapes.all(|it| it.get_position().y >= LOWEST_POINT)
}

pub const WRONG_DIMENSION: &str =
    "It is 3D under a 2D node, or 2D under a 3D one. In 2D, use WitsSensor2D and WitsTarget2D.";

pub fn has_wrong_dimension(part: &Gd<Node>) -> bool {
    part.get_parent().is_some_and(|parent| parent.is_class(if part.is_class("Node2D") { "Node3D" } else { "Node2D" }))
}

/// Whether the walls that stop a sensor's body are all on layers that are not in its `occlusion_mask`.
pub fn misses_walls(sensor: &Gd<Node>, occlusion_mask: u32) -> bool {
    let Some(body) = spatial::solid_around(sensor) else { return false };
    let stopped_by =
        Twin::<PhysicsBody3D, PhysicsBody2D>::of(&body).map_or(0, |it| either!(it, |it| it.get_collision_mask()));
    let walls = stopped_by & physics::wall_layers(&body).unwrap_or(u32::MAX);
    occlusion_mask != 0 && walls != 0 && walls & occlusion_mask == 0
}

/// Whether a sibling sensor of the target `part` has another faction. The character's own side might then attack it.
pub fn has_sensor_of_other_faction(part: &Gd<Node>, faction: &StringName) -> bool {
    let siblings = part.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    if faction.is_empty() && siblings.iter_shared().any(|it| it.is_class("AIBrain")) {
        return false;
    }
    let faction = if faction.is_empty() { &"player".into() } else { faction };
    let mut sensors =
        siblings.iter_shared().filter(|it| it.is_class("PerceptionSensor") || it.is_class("WitsSensor2D"));
    sensors.any(|sensor| sensor.get("faction") != faction.to_variant())
}

/// Makes the editor look at a node's warnings again whenever it is moved.
pub fn warn_again_when_moved(part: &Gd<Node>) {
    if engine::is_editor()
        && let Ok(mut part) = part.clone().try_cast::<Node3D>()
    {
        part.set_notify_local_transform(true);
    }
}

/// The texts whose conditions hold.
pub fn warnings<const N: usize>(all: [(bool, &str); N]) -> PackedStringArray {
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| GString::from(text)).collect()
}
