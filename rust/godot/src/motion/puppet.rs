//! The engine's calls on a body, 3D or 2D, in metres.

use glam::Vec3;
use godot::classes::{
    CharacterBody2D, CharacterBody3D, PhysicsServer2D, PhysicsServer3D, character_body_2d, character_body_3d,
};
use godot::prelude::*;
use wits_core::ids::NodeId;

use crate::convert::{object_of, to_core_2d, to_godot, to_godot_2d};
use crate::dimension::{Placement, Twin, to_flat};
use crate::direct;

pub type Puppet = Twin<Node3D, Node2D>;
pub type Character = Twin<CharacterBody3D, CharacterBody2D>;

impl Puppet {
    /// `None` if it was freed.
    #[inline]
    pub fn transform(&self) -> Option<Transform3D> {
        match self {
            Self::Spatial(node) => direct::global_transform(node),
            Self::Flat(node) => node.is_instance_valid().then(|| node.get_global_transform().to_spatial()),
        }
    }

    /// Does nothing to a node that was freed.
    #[inline]
    pub fn set_transform(&mut self, transform: &Transform3D) {
        match self {
            Self::Spatial(node) => direct::set_global_transform(node, transform),
            Self::Flat(node) if node.is_instance_valid() => node.set_global_transform(to_flat(transform)),
            Self::Flat(_) => {}
        }
    }
}

/// Knows whether a body's parent stands unturned at the world's origin, as a level usually does. The body's own
/// transform is then its global one, and much cheaper to read and write. Keep it only while no script can run.
#[derive(Default)]
pub struct Parents {
    last: Option<(NodeId, bool)>,
}

impl Parents {
    #[inline]
    pub fn is_plain(&mut self, parent: NodeId) -> bool {
        match self.last {
            Some((last, is_plain)) if last == parent => is_plain,
            _ => self.last.insert((parent, is_plain(parent))).1,
        }
    }
}

pub fn is_plain(parent: NodeId) -> bool {
    let parent = object_of::<Node3D>(parent).as_ref().and_then(direct::global_transform);
    parent.is_none_or(|transform| transform == Transform3D::IDENTITY)
}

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
