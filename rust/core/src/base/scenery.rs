//! Queries about a level's nodes, other than raycasts.

use glam::Vec3;

use super::ids::{NodeId, SpaceId};

/// What tasks need from the engine besides rays.
pub trait Scenery {
    /// False while the engine's physics cannot be queried, when every ray would wrongly report no hit.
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

    /// Where the camera of `body`'s viewport is, if `point` is in its picture.
    fn camera_on(&self, _body: NodeId, _point: Vec3) -> Option<Vec3> {
        None
    }

    /// Lets two bodies pass through each other, or makes them collide again.
    fn let_pass(&self, _body: NodeId, _other: NodeId, _passes: bool) {}

    /// The nodes of a group that are in `space`, in the scene tree's order.
    fn group(&self, _space: SpaceId, _name: &str) -> Vec<NodeId> {
        Vec::new()
    }

    /// Calls a script method of `body` to score a point. It runs the game's code. An error gives the cause and the fix.
    fn ask(&self, _body: NodeId, _method: &str, _point: Vec3, _node: NodeId) -> Result<f32, String> {
        Ok(0.0)
    }
}

/// A level with no nodes.
pub struct EmptyScenery;

impl Scenery for EmptyScenery {}
