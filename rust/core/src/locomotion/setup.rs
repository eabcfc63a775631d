//! What the engine tells core about a body, and what core may ask it.

use std::ops::Range;

use glam::{BVec3, Vec3};

use crate::base::ids::NodeId;
use crate::navigation::level::Level;
use crate::navigation::navmesh::BodyShape;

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

/// The body's collider, in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyInfo {
    pub node: NodeId,
    /// Of the upright cylinder that holds it.
    pub radius: f32,
    pub height: f32,
    /// What its paths keep from walls. It is a point for a body with no collider.
    pub shape: BodyShape,
    /// The physics layers on which others collide with it, and those that stop it when it slides.
    pub collision_layer: u32,
    pub collision_mask: u32,
    /// The axes along which it must not move.
    pub locked: BVec3,
    /// How far the origin is above the feet.
    pub lift: f32,
    /// The engine can slide it along what it hits.
    pub slides: bool,
    /// The physics engine moves it, by forces or on wheels.
    pub is_rigid: bool,
    pub has_wheels: bool,
    /// It is a 2D body, with no height to fly or jump in.
    pub is_flat: bool,
    /// For a vehicle, whose `shape` is only its width: how much further it reaches before and behind its middle.
    pub overhang: f32,
    /// Only its agent's facing turns, and not the body.
    pub is_upright: bool,
    /// The steepest slope that it takes for a floor, in radians.
    pub steepest: f32,
    /// Its collider was switched off, as a corpse's is.
    pub limp: bool,
}

impl Default for BodyInfo {
    fn default() -> Self {
        Self {
            node: NodeId::NONE,
            radius: 0.5,
            height: 1.8,
            shape: BodyShape::default(),
            collision_layer: 0,
            collision_mask: 0,
            locked: BVec3::FALSE,
            lift: 0.0,
            slides: false,
            is_rigid: false,
            has_wheels: false,
            is_flat: false,
            overhang: 0.0,
            is_upright: false,
            steepest: std::f32::consts::FRAC_PI_4,
            limp: false,
        }
    }
}

impl BodyInfo {
    /// The layers of the colliders that it must keep out of. A body that collides with nothing keeps out of all.
    pub fn level_mask(&self) -> u32 {
        if self.collision_mask == 0 { u32::MAX } else { self.collision_mask }
    }
}

/// How an agent finds its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Navigation {
    pub layers: u32,
    pub edge_centred: bool,
    /// The game wants to hear of each new path and each corner.
    pub reports_path: bool,
    /// With no mesh it fails, instead of going straight.
    pub needs_mesh: bool,
    /// The room that it takes in a crowd, in meters.
    pub radius: f32,
    pub height: f32,
    /// Without it, an agent avoids only the bodies that it would collide with.
    pub avoidance: Option<Avoidance>,
}

impl Default for Navigation {
    fn default() -> Self {
        Self {
            layers: 1,
            edge_centred: false,
            reports_path: false,
            needs_mesh: false,
            radius: 0.5,
            height: 1.0,
            avoidance: None,
        }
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub point: Vec3,
    pub normal: Vec3,
    /// It is not a platform, a belt or a loose thing.
    pub fixed: bool,
}

/// How far a body got before a collider stopped it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// With whatever pushed it out of a collider at the start.
    pub travel: Vec3,
    pub point: Vec3,
    pub normal: Vec3,
}

/// How a rigid body moves, and which way its top points.
#[derive(Clone, Copy, Debug)]
pub struct Momentum {
    pub linear: Vec3,
    pub angular: Vec3,
    pub up: Vec3,
}

/// The physics world, as one body meets it.
pub trait Probe {
    /// The first collider within `depth` meters under `from`.
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Ground>;

    /// Whether nothing is in a cylinder that is `margin` meters wider all round than the body, between two heights over
    /// `feet`.
    fn is_clear(&mut self, feet: Vec3, heights: Range<f32>, margin: f32) -> bool;

    /// Tries a move of the body's own collider from `feet`. `None` if nothing touches it.
    fn sweep(&mut self, _feet: Vec3, _motion: Vec3) -> Option<Sweep> {
        None
    }

    /// The colliders on its layers that stay where they are.
    fn level(&mut self) -> &mut dyn Level;

    /// How hard it is pulled down, in meters a second squared.
    fn gravity(&mut self) -> f32 {
        9.8
    }

    /// Only a rigid body has any.
    fn momentum(&mut self) -> Momentum {
        Momentum { linear: Vec3::ZERO, angular: Vec3::ZERO, up: Vec3::Y }
    }

    /// False where an area has turned gravity upwards or off.
    fn is_held_down(&mut self) -> bool {
        true
    }
}

/// What the engine must do with a body in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Leave,
    Place(Pose),
    /// The game has the body. Only tell it how fast it moves.
    ShowVelocity(Vec3),
    /// Turn it, slide it, and answer with [`super::Motion::slid`].
    Slide {
        velocity: Vec3,
        forward: Vec3,
        support: Support,
    },
    /// Push a rigid body towards a velocity. With `forward`, also stand it up and turn it. One that is not
    /// [held](Support::Held) is pushed only along the ground, and not at all in the air.
    Force {
        velocity: Vec3,
        forward: Option<Vec3>,
        support: Support,
    },
    /// Add to a rigid body's velocity.
    Knock(Vec3),
    /// Work a vehicle's engine, brake and steering. The curvature is in radians for each meter, to its right.
    Steer {
        speed: f32,
        curvature: f32,
    },
}

/// What holds a sliding body up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// It walks, so it stays on ground that drops by up to a step.
    Feet,
    /// It falls, or was thrown.
    Nothing,
    /// It flies. Gravity does not pull it.
    Held,
}

/// What came of an [`Action::Slide`].
#[derive(Clone, Copy, Debug)]
pub struct Slid {
    pub position: Vec3,
    pub velocity: Vec3,
    pub on_floor: bool,
    /// The normal of a wall that it ran into.
    pub wall: Option<Vec3>,
    /// In meters a second squared.
    pub gravity: Vec3,
}
