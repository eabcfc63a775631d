//! Steering behaviors, each an `SteeringBehavior`, blended into one velocity. They need no navmesh, and work in flight.
//!
//! Each gives a desired velocity and an urgency. Blending velocities, and leaving the acceleration limit to the body,
//! gives the same motion at any think rate; adding up forces would not.

mod blend;
mod feelers;
mod flock;
mod goals;
mod path;
mod task;
#[cfg(test)]
mod tests;
mod wander;

use glam::Vec3;

use super::setting::Setting;
use crate::decide::prelude::*;

const FAMILY: &str = "Steering";

pub const KINDS: &[Kind] = &[
    task::KIND,
    goals::SEEK,
    goals::ARRIVE,
    goals::PURSUE,
    goals::FLEE,
    goals::EVADE,
    wander::KIND,
    path::KIND,
    flock::SEPARATE,
    flock::COHERE,
    flock::ALIGN,
    feelers::KIND,
];

/// The defaults for the kinds that go under a `steer` task, which builds them itself with [`build_urge`].
const URGE: Kind = Kind { family: FAMILY, parents: &[task::NAME], ..Kind::LEAF };

const fn weight(default: f64) -> Param {
    Param::number("weight", default, "", "How much it counts in the blend.").within(0.0, 1000.0)
}

fn build_urge(b: &mut Builder) -> Box<dyn SteeringBehavior> {
    match b.kind_name() {
        name if name == wander::KIND.name => Box::new(wander::Wander::new(b)),
        name if name == path::KIND.name => Box::new(path::FollowPath::new(b)),
        name if name == feelers::KIND.name => Box::new(feelers::Feelers::new(b)),
        name => match flock::Rule::named(name) {
            Some(rule) => Box::new(flock::Flocking::new(b, rule)),
            None => Box::new(goals::Goal::new(b)),
        },
    }
}

/// The agent's position, motion and limits, as steering behaviors read them.
struct Vehicle {
    position: Vec3,
    velocity: Vec3,
    /// Of length 1: along its velocity, or where it looks while it stands.
    heading: Vec3,
    speed: f32,
    acceleration: f32,
    flying: bool,
}

impl Vehicle {
    /// Drops the height of a vector, unless the agent flies.
    fn in_reach(&self, vector: Vec3) -> Vec3 {
        if self.flying { vector } else { vector.with_y(0.0) }
    }

    fn offset_to(&self, point: Vec3) -> Vec3 {
        self.in_reach(point - self.position)
    }

    /// The horizontal unit vector to the right of its heading.
    fn right(&self) -> Vec3 {
        self.heading.cross(Vec3::Y).normalize_or(Vec3::X)
    }

    fn full_speed(&self, direction: Vec3, urgency: f32) -> SteeringOutput {
        direction
            .try_normalize()
            .map_or(SteeringOutput::Nothing, |way| SteeringOutput::Move { velocity: way * self.speed, urgency })
    }

    /// Slows down so as to stand at the end of `offset`.
    fn arrive(&self, offset: Vec3) -> SteeringOutput {
        /// Seconds over which the last stretch is covered. It spans two thinks at the usual rate.
        const SETTLING: f32 = 0.3;
        // The speed from which it can stop with half its acceleration. The other half allows for the delay between
        // thinks.
        let distance = offset.length();
        let speed = self.speed.min((self.acceleration * distance).sqrt()).min(distance / SETTLING);
        SteeringOutput::Move { velocity: offset.normalize_or_zero() * speed, urgency: 1.0 }
    }

    /// Asks for a think before the agent can have gone `distance`, so that it does not fly past a small goal.
    fn wake_within(&self, cx: &mut Cx, distance: f32) {
        let speed = self.velocity.length();
        if speed > 0.0 {
            cx.wake_at(cx.now + crate::base::time::Time::from_seconds(f64::from(distance / speed)));
        }
    }
}

/// What one steering behavior asks for in a think.
#[derive(Clone, Copy, Debug, PartialEq)]
enum SteeringOutput {
    /// A desired velocity. `urgency` is from 0 to 1.
    Move { velocity: Vec3, urgency: f32 },
    /// It has no effect in this think.
    Nothing,
    /// It has reached its goal, so the `steer` task succeeds.
    Done,
    /// It has no target or path.
    Lost,
}

/// A steering behavior, such as seek or separation: one child of a `steer` task.
trait SteeringBehavior {
    /// `fresh` is true in the think that enters its task.
    fn wish(&self, cx: &mut Cx, me: &Vehicle, fresh: bool) -> SteeringOutput;
}
