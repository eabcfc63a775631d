//! What a level's nodes are, beyond the colliders that rays hit.

use glam::Vec3;

use super::ids::{NodeId, SpaceId};

/// What tactics needs from the engine besides rays.
pub trait Scenery {
    /// False while the engine's colliders cannot be asked, so that every ray would seem clear.
    fn can_cast(&self) -> bool {
        true
    }

    /// Whether a collider is a character or a loose object. Rays pass through those: they are not cover, and hitting
    /// one would reveal something that the agent has not sensed.
    fn moves(&self, _collider: NodeId) -> bool {
        false
    }

    /// The way that a node faces.
    fn forward(&self, _node: NodeId) -> Option<Vec3> {
        None
    }

    /// The nodes of a group that are in `space`, in the scene tree's order.
    fn group(&self, _space: SpaceId, _name: &str) -> Vec<NodeId> {
        Vec::new()
    }

    /// Asks a method of `body` about a point. It runs the game's code. An error is the cause and the fix.
    fn ask(&self, _body: NodeId, _method: &str, _point: Vec3, _node: NodeId) -> Result<f32, String> {
        Ok(0.0)
    }
}

/// A level with no nodes.
pub struct Bare;

impl Scenery for Bare {}
