//! Asking for a path, and the answer.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::navmesh::BodyShape;
use crate::base::ids::NodeId;

/// Whether paths can be found on a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Readiness {
    /// A mesh is being baked or read, so agents wait.
    #[default]
    Coming,
    /// There is no mesh, and no sign of one.
    Bare,
    Ready,
}

/// A way between two places that is not over the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OffMesh {
    /// One of the game's links. One with no node has [`NodeId::NONE`].
    Link(NodeId),
    /// A jump or a drop that Wits has found.
    Jump,
}

/// A point of a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathPoint {
    pub point: Vec3,
    /// What leads from here to the next point, if that is no walk.
    pub link: Option<OffMesh>,
}

/// A path query.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Request {
    pub from: Vec3,
    pub to: Vec3,
    pub layers: u32,
    pub shape: BodyShape,
    /// The path goes through the middle of each polygon's edge, and not the shortest way.
    pub edge_centred: bool,
}

impl Request {
    /// The shortest way for a point.
    pub fn new(from: Vec3, to: Vec3, layers: u32) -> Self {
        Self { from, to, layers, ..Self::default() }
    }
}
