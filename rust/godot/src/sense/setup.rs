//! The checks behind the configuration warnings of sensors and targets.

use godot::classes::{CollisionShape3D, PhysicsBody3D};
use godot::prelude::*;

use crate::engine;

/// The height, in metres, below which a sensor or target counts as on the floor: its rays would graze the ground.
const LOWEST_POINT: f32 = 0.1;

/// Whether a sensor or target sits at the feet of the character that is its parent.
pub fn is_on_the_floor(part: &Gd<Node>) -> bool {
    let (Ok(part), Some(parent)) = (part.clone().try_cast::<Node3D>(), part.get_parent()) else { return false };
    let siblings = parent.get_children();
    let is_character =
        parent.try_cast::<PhysicsBody3D>().is_ok() || siblings.iter_shared().any(|node| node.is_class("AIBrain"));
    // A body whose shape is centred on its origin has its feet lower down.
    let mut shapes = siblings.iter_shared().filter_map(|node| node.try_cast::<CollisionShape3D>().ok());
    is_character && part.get_position().y.abs() < LOWEST_POINT && shapes.all(|it| it.get_position().y >= LOWEST_POINT)
}

/// Whether a sibling sensor of the target `part` has another faction. The character's own side might then attack it.
pub fn has_sensor_of_other_faction(part: &Gd<Node>, faction: &StringName) -> bool {
    let siblings = part.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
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
