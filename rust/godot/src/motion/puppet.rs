//! The engine's calls on a body, 3D or 2D, in metres.

use glam::Vec3;
use godot::classes::{CharacterBody2D, CharacterBody3D, character_body_2d, character_body_3d};
use godot::prelude::*;

use super::direct::Direct;
use crate::convert::{to_core_2d, to_godot, to_godot_2d};
use crate::dimension::{Placement, Twin, either, to_flat};

pub type Puppet = Twin<Node3D, Node2D>;
pub type Character = Twin<CharacterBody3D, CharacterBody2D>;

impl Puppet {
    /// `None` if it was freed.
    #[inline]
    pub fn transform(&self) -> Option<Transform3D> {
        match (self, Direct::get()) {
            (Self::Spatial(node), Some(direct)) => direct.global_transform(node),
            _ => either!(self, |node| node.is_instance_valid().then(|| node.get_global_transform().to_spatial())),
        }
    }

    /// Does nothing to a node that was freed.
    #[inline]
    pub fn set_transform(&mut self, transform: &Transform3D) {
        match (self, Direct::get()) {
            (Self::Spatial(node), Some(direct)) => direct.set_global_transform(node, transform),
            (Self::Spatial(node), None) if node.is_instance_valid() => node.set_global_transform(*transform),
            (Self::Flat(node), _) if node.is_instance_valid() => node.set_global_transform(to_flat(transform)),
            _ => {}
        }
    }
}

impl Character {
    /// Does nothing to a node that was freed.
    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec3) {
        match (self, Direct::get()) {
            (Self::Spatial(node), Some(direct)) => direct.set_velocity(node, to_godot(velocity)),
            (Self::Spatial(node), None) if node.is_instance_valid() => node.set_velocity(to_godot(velocity)),
            (Self::Flat(node), _) if node.is_instance_valid() => node.set_velocity(to_godot_2d(velocity)),
            _ => {}
        }
    }

    /// Floating is how a 2D body walks.
    pub fn flies(&self) -> bool {
        matches!(self, Self::Spatial(node) if node.get_motion_mode() == character_body_3d::MotionMode::FLOATING)
    }
}

/// One `move_and_slide` as seen from above. Returns the velocity that is left.
pub fn slide_flat(character: &mut Gd<CharacterBody2D>, velocity: Vec3) -> Vec3 {
    // The default mode would take each wall on the body's south for a floor, and stick to it.
    let mode = character.get_motion_mode();
    character.set_motion_mode(character_body_2d::MotionMode::FLOATING);
    character.set_velocity(to_godot_2d(velocity));
    character.move_and_slide();
    character.set_motion_mode(mode);
    to_core_2d(character.get_real_velocity())
}
