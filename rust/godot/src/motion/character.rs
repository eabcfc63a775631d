//! The engine's calls on a character body, 3D or 2D, in metres.

use glam::Vec3;
use godot::classes::{
    CharacterBody2D, CharacterBody3D, PhysicsServer2D, PhysicsServer3D, character_body_2d, character_body_3d,
};
use godot::prelude::*;
use wits_core::locomotion::{Slid, Support};

use crate::convert::{to_core, to_core_2d, to_godot, to_godot_2d};
use crate::dimension::Twin;
use crate::direct;

/// A body that can `move_and_slide`.
pub type Character = Twin<CharacterBody3D, CharacterBody2D>;

impl Character {
    /// Does nothing to a node that was freed.
    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec3) {
        match self {
            Self::Spatial(node) => direct::set_velocity(node, to_godot(velocity)),
            Self::Flat(node) if node.is_instance_valid() => node.set_velocity(to_godot_2d(velocity)),
            Self::Flat(_) => {}
        }
    }

    /// The engine takes a disabled body out of its space, and cannot move it then.
    pub fn is_in_space(&self) -> bool {
        match self {
            Self::Spatial(node) => PhysicsServer3D::singleton().body_get_space(node.get_rid()).is_valid(),
            Self::Flat(node) => PhysicsServer2D::singleton().body_get_space(node.get_rid()).is_valid(),
        }
    }

    /// Floating is how a 2D body walks.
    pub fn flies(&self) -> bool {
        matches!(self, Self::Spatial(node) if node.get_motion_mode() == character_body_3d::MotionMode::FLOATING)
    }
}

/// One `move_and_slide`, with gravity unless the body is held. The result has no position.
pub fn slide_spatial(character: &mut Gd<CharacterBody3D>, velocity: Vec3, support: Support, delta: f32) -> Slid {
    /// How far the ground may drop under a body on its feet, in metres.
    const STEP_DOWN: f32 = 0.42;
    let gravity = if support == Support::Held { Vec3::ZERO } else { to_core(character.get_gravity()) };
    character.set_velocity(to_godot(velocity + Vec3::Y * gravity.y * delta));
    character.move_and_slide();
    if support == Support::Feet && gravity.y <= 0.0 && !character.is_on_floor() {
        let usual = character.get_floor_snap_length();
        character.set_floor_snap_length(usual.max(STEP_DOWN));
        character.apply_floor_snap();
        character.set_floor_snap_length(usual);
    }
    let wall = character.is_on_wall().then(|| to_core(character.get_wall_normal()));
    Slid {
        position: Vec3::ZERO,
        velocity: to_core(character.get_velocity()),
        on_floor: character.is_on_floor(),
        wall,
        gravity,
    }
}

/// One `move_and_slide` as seen from above. The result has no position.
pub fn slide_flat(character: &mut Gd<CharacterBody2D>, velocity: Vec3) -> Slid {
    // The default mode would take each wall on the body's south for a floor, and stick to it.
    let mode = character.get_motion_mode();
    character.set_motion_mode(character_body_2d::MotionMode::FLOATING);
    character.set_velocity(to_godot_2d(velocity));
    character.move_and_slide();
    character.set_motion_mode(mode);
    let velocity = to_core_2d(character.get_real_velocity());
    Slid { position: Vec3::ZERO, velocity, on_floor: true, wall: None, gravity: Vec3::ZERO }
}
