//! Asking for a path, and the answer.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::ids::{AgentId, NodeId};

/// Whether the engine can find paths on a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Readiness {
    /// A mesh is being baked or built, so agents wait.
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

/// A path that the engine must find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub agent: AgentId,
    pub from: Vec3,
    pub to: Vec3,
    pub layers: u32,
    pub(crate) query: u64,
    pub(crate) version: u32,
    /// Which of the agent's journeys it is for.
    pub(crate) journey: u32,
}
