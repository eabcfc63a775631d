//! What a mover can be told, and what it answers.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::ids::NodeId;

/// Who gave an order: a task, by its place in its tree, or the game's script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner(pub u32);

impl Owner {
    pub const SCRIPT: Self = Self(u32::MAX);

    /// As a save holds it.
    pub fn task(self) -> Option<u32> {
        (self != Self::SCRIPT).then_some(self.0)
    }
}

/// Finds the present owner of what a saved task, or with `None` the script, had ordered. What has none is dropped, since
/// nobody would give it back.
pub type Owners<'a> = &'a dyn Fn(Option<u32>) -> Option<Owner>;

/// Walk to a place, round whatever is in the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Go {
    pub goal: Vec3,
    /// Meters a second.
    pub speed: f32,
    /// It has arrived this many meters from the goal, measured along the ground.
    pub within: f32,
    /// Slows down to stand at the goal. Otherwise it arrives at full speed, ready for the next order.
    pub stop: bool,
}

/// Move at a velocity until told otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    pub velocity: Vec3,
    /// Meters a second squared. `None` is as briskly as walking.
    pub acceleration: Option<f32>,
    /// Obeys the velocity's height, and ignores the ground, the mesh and gravity until an order says otherwise.
    pub flying: bool,
}

/// Where to look, instead of along the way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Face {
    Point(Vec3),
    Direction(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    Unreachable,
    Stuck,
    NoMesh,
    NoTarget,
}

impl Failure {
    /// The reason as games see it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreachable => "unreachable",
            Self::Stuck => "stuck",
            Self::NoMesh => "no_mesh",
            Self::NoTarget => "no_target",
        }
    }
}

/// How an owner's order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    /// The owner has no order, and nobody else's is under way.
    Free,
    /// Another owner's order is under way.
    Taken,
    Moving,
    Arrived,
    Failed(Failure),
}

/// What the game is told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Arrived,
    Failed(Failure),
    /// Only for a mover whose [`Navigation::reports_path`](super::Navigation::reports_path) is on.
    PathChanged,
    WaypointReached(Vec3),
    /// A journey has failed here, under something that is too low for the body.
    TooLow(Vec3),
    /// It has left the ground, from and for these places of its origin.
    Jumped {
        from: Vec3,
        to: Vec3,
    },
    Landed,
    /// The mover waits at `from` for [`super::Motion::finish_link`] or [`super::Motion::walk_link`].
    LinkReached {
        link: NodeId,
        from: Vec3,
        to: Vec3,
    },
}
