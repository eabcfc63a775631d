//! What the engine tells core about a body, and what core may ask it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Who moves the body, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Glides where that is safe, and slides elsewhere.
    #[default]
    Auto,
    Slide,
    Glide,
    Manual,
}

/// Where a body is. `position` is its origin, which need not be at its feet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub velocity: Vec3,
    /// Level, and of length 1.
    pub forward: Vec3,
}

/// The body's collider, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    pub radius: f32,
    /// How far the origin is above the feet.
    pub lift: f32,
    /// The engine can slide it along what it hits.
    pub slides: bool,
    /// It never falls and never looks for the ground.
    pub floats: bool,
    /// Its collider was switched off, as a corpse's is.
    pub limp: bool,
}

impl Default for Build {
    fn default() -> Self {
        Self { radius: 0.5, lift: 0.0, slides: false, floats: false, limp: false }
    }
}

/// How an agent finds its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Navigation {
    pub layers: u32,
    /// Stands for the other settings of a path query. Agents share paths only when it is equal.
    pub query: u64,
    /// With no mesh it fails, instead of going straight.
    pub needs_mesh: bool,
    /// The room that it takes in a crowd, in metres.
    pub radius: f32,
    pub height: f32,
    pub avoidance: Option<Avoidance>,
}

impl Default for Navigation {
    fn default() -> Self {
        Self { layers: 1, query: 0, needs_mesh: false, radius: 0.5, height: 1.0, avoidance: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avoidance {
    pub layers: u32,
    pub mask: u32,
    pub priority: f32,
    /// How many seconds ahead it looks.
    pub horizon: f32,
    pub max_speed: f32,
}

/// A point on a collider that could be stood on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    pub point: Vec3,
    pub normal: Vec3,
    /// It is not a platform, a belt or a loose thing.
    pub fixed: bool,
}

impl Ground {
    /// The height of its plane under `point`.
    #[inline]
    pub(super) fn height_at(&self, point: Vec3) -> f32 {
        let offset = point - self.point;
        self.point.y - (offset.x * self.normal.x + offset.z * self.normal.z) / self.normal.y
    }
}

/// The physics world, as one body meets it.
pub trait Probe {
    /// The first collider within `depth` metres under `from`.
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Ground>;

    /// Whether the body could stand at `feet`, on ground that faces `up`, with `margin` metres to spare all round.
    fn is_clear(&mut self, feet: Vec3, up: Vec3, margin: f32) -> bool;
}

/// What the engine must do with a body in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Leave,
    Place(Pose),
    /// Turn it, slide it, and answer with [`super::Motion::slid`].
    Slide {
        velocity: Vec3,
        forward: Vec3,
        support: Support,
    },
}

/// What holds a sliding body up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// It walks, so it takes steps up and down.
    Feet,
    /// It falls, or was thrown.
    Nothing,
    /// It flies, or is half way onto a step. Gravity does not pull it.
    Held,
}

/// What came of an [`Action::Slide`].
#[derive(Clone, Copy, Debug)]
pub struct Slid {
    pub position: Vec3,
    pub velocity: Vec3,
    pub on_floor: bool,
    pub stepped_up: bool,
}
