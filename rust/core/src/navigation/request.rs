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

/// A point of a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathPoint {
    pub point: Vec3,
    /// The link that leads from here to the next point. A link with no node has [`NodeId::NONE`].
    pub link: Option<NodeId>,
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
