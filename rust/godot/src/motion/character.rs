//! The engine's calls on a character body, 3D or 2D, in meters.

use glam::Vec3;
use godot::classes::{
    CharacterBody2D, CharacterBody3D, Engine, PhysicsServer2D, PhysicsServer3D, character_body_2d, character_body_3d,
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
    /// How far the ground may drop under a body on its feet, in meters.
    const STEP_DOWN: f32 = 0.42;
    let gravity = if support == Support::Held { Vec3::ZERO } else { to_core(character.get_gravity()) };
    let stretch = stretch(character.upcast_ref(), delta);
    character.set_velocity(to_godot(velocity + Vec3::Y * gravity.y * delta) * stretch);
    character.move_and_slide();
    if stretch != 1.0 {
        let velocity = character.get_velocity() / stretch;
        character.set_velocity(velocity);
    }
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

/// One `move_and_slide`, as seen from above or else from the side. The result has no position.
pub fn slide_flat(
    character: &mut Gd<CharacterBody2D>,
    velocity: Vec3,
    from_the_side: Option<Support>,
    delta: f32,
) -> Slid {
    // Seen from above, the default mode would take each wall on the body's south for a floor, and stick to it.
    let (mode, stretch) = (character.get_motion_mode(), stretch(character.upcast_ref(), delta));
    character.set_motion_mode(if from_the_side.is_some() {
        character_body_2d::MotionMode::GROUNDED
    } else {
        character_body_2d::MotionMode::FLOATING
    });
    let weight = if from_the_side == Some(Support::Feet) { character.get_gravity() * delta } else { Vector2::ZERO };
    character.set_velocity((to_godot_2d(velocity) + weight) * stretch);
    character.move_and_slide();
    if from_the_side == Some(Support::Feet) && !character.is_on_floor() {
        // Far enough to stay on any slope that it goes down.
        let usual = character.get_floor_snap_length();
        character.set_floor_snap_length(usual.max(4.0 * to_godot_2d(velocity).x.abs() * delta));
        character.apply_floor_snap();
        character.set_floor_snap_length(usual);
    }
    character.set_motion_mode(mode);
    if stretch != 1.0 {
        let velocity = character.get_velocity() / stretch;
        character.set_velocity(velocity);
    }
    let velocity = to_core_2d(character.get_real_velocity() / stretch);
    Slid { position: Vec3::ZERO, velocity, on_floor: true, wall: None, gravity: Vec3::ZERO }
}

/// `move_and_slide` takes the engine's own delta. This factor on the velocity makes it last for `delta` seconds instead.
fn stretch(node: &Node, delta: f32) -> f32 {
    let own = if Engine::singleton().is_in_physics_frame() {
        node.get_physics_process_delta_time()
    } else {
        node.get_process_delta_time()
    };
    Some(delta / own as f32).filter(|stretch| stretch.is_normal() && (stretch - 1.0).abs() > 1e-4).unwrap_or(1.0)
}
