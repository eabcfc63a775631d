//! The waypoints of a patrol.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    pub point: Vec3,
    pub halt: Halt,
}

/// What a patrol does at a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub position: Vec3,
    pub forward: Vec3,
}

/// An agent's route, and how far along it is. That outlasts the task, so an interrupted patrol goes on where it was.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Route {
    pub waypoints: Vec<Waypoint>,
    /// The waypoint that it is walking to; `None` until it has started.
    pub next: Option<usize>,
    pub backwards: bool,
}

/// Which waypoint follows which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tour {
    Loop,
    BackAndForth,
    Random,
}

impl Route {
    /// Whether `goal` is the next point, and only shapes a curve. The game is not told of arriving there.
    pub(super) fn only_passes(&self, goal: Vec3) -> bool {
        self.next.and_then(|next| self.waypoints.get(next)) == Some(&Waypoint { point: goal, halt: Halt::Never })
    }

    /// The waypoint to walk to. A patrol starts at the one nearest to `position`. There must be one.
    pub(crate) fn current(&mut self, position: Vec3) -> Waypoint {
        let distance = |index: &usize| self.waypoints[*index].point.distance_squared(position);
        let nearest = || (0..self.waypoints.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.next = self.next.or_else(nearest);
        self.waypoints[self.next.unwrap_or(0)]
    }

    /// There must be two waypoints or more.
    pub(crate) fn advance(&mut self, tour: Tour, random: &mut Random) -> Waypoint {
        let (count, at) = (self.waypoints.len(), self.next.unwrap_or(0));
        let next = match tour {
            Tour::Loop => (at + 1) % count,
            Tour::BackAndForth => {
                self.backwards = at == count - 1 || self.backwards && at > 0;
                if self.backwards { at - 1 } else { at + 1 }
            }
            Tour::Random => {
                let others = (0..count).filter(|&index| index != at && self.waypoints[index].halt != Halt::Never);
                others.clone().nth(random.below(others.count())).unwrap_or((at + 1) % count)
            }
        };
        self.next = Some(next);
        self.waypoints[next]
    }
}
