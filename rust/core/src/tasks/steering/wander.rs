//! Roaming on a course that drifts at random.

use glam::Vec3;

use super::{Setting, SteeringBehavior, SteeringOutput, URGE, Vehicle, weight};
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "steer_wander",
    help: "Roams on a course that drifts at random.",
    params: &[
        Param::number("jitter", 60.0, "°", "How far its course typically drifts in a second.").within(0.0, 3600.0),
        Param::optional_number("range", "m", "It turns back this far from where it started."),
        weight(1.0),
    ],
    endless: true,
    ..URGE
};

/// The time constant, in seconds, with which its course follows the agent's actual heading, so that it does not fight
/// other steering behaviors.
const YIELDING: f32 = 1.0;
/// Seconds in which a flier levels out.
const LEVELLING: f32 = 2.0;

/// The `steer_wander` behavior: follows a course that takes a random walk.
pub(super) struct Wander {
    jitter: Setting,
    range: Setting,
    home: Slot<Vec3>,
    course: Slot<Vec3>,
}

impl Wander {
    pub fn new(b: &mut Builder) -> Self {
        let (jitter, range) = (Setting::new(b, "jitter"), Setting::or(b, "range", f32::INFINITY));
        Self { jitter, range, home: b.slot("home"), course: b.slot("course") }
    }
}

impl SteeringBehavior for Wander {
    fn wish(&self, cx: &mut Cx, me: &Vehicle, fresh: bool) -> SteeringOutput {
        let (jitter, range) = (self.jitter.read(cx, fresh), self.range.read(cx, fresh));
        if fresh {
            cx.store(self.home, me.position);
            cx.store(self.course, me.heading);
        }
        let delta = if fresh { 0.0 } else { cx.delta.seconds() as f32 };
        // A random walk spreads with the square root of time, and a uniform distribution over ±√3 has a standard
        // deviation of 1.
        let spread = jitter.to_radians() * (3.0 * delta).sqrt();
        let nudge = Vec3::from_array([(); 3].map(|()| cx.random().between(-1.0, 1.0) as f32)) * spread;
        let mut course = cx.load(self.course).lerp(me.heading, delta / (YIELDING + delta));
        course.y *= LEVELLING / (LEVELLING + delta);
        course += nudge.reject_from_normalized(course.normalize_or_zero());
        let home = me.offset_to(cx.load(self.home));
        if home.length() > range {
            course = home;
        }
        let course = me.in_reach(course).normalize_or(me.heading);
        cx.store(self.course, course);
        me.full_speed(course, 1.0)
    }
}
