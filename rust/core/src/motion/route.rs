//! The waypoints of a patrol.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub point: Vec3,
    pub halt: Halt,
}

/// What a patrol does at a waypoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    /// Whatever the task says.
    Usual,
    /// Nothing: the point only shapes a curve.
    Never,
    Wait {
        seconds: f32,
        facing: Vec3,
    },
}

/// Where an agent belongs: the point at which it left its route, or else its first place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Post {
    pub position: Vec3,
    pub forward: Vec3,
}

/// An agent's route, and how far along it is. That outlasts the task, so an interrupted patrol goes on where it was.
#[derive(Clone, Debug, Default)]
pub struct Route {
    pub waypoints: Vec<Waypoint>,
    /// The waypoint that it is walking to; `None` until it has started.
    pub next: Option<usize>,
    pub backwards: bool,
}
