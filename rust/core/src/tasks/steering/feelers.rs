//! Obstacle avoidance: feeler rays ahead of the agent, which turn it before it hits a collider.

use glam::Vec3;

use super::{Setting, SteeringBehavior, SteeringOutput, URGE, Vehicle, weight};
use crate::base::ids::NodeId;
use crate::base::physics::Ray;
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "steer_avoid",
    help: "Feels ahead with rays that lengthen with its speed, and turns along the colliders that they touch.",
    params: &[
        Param::number("length", 1.0, "m", "The length of the feelers while it stands.").within(0.01, 1e6),
        Param::number("seconds", 0.6, "s", "They grow by the way that it covers in this time.").within(0.0, 60.0),
        Param::number("height", 0.5, "m", "How far above the body's origin they start, unless it flies."),
        Param::number("mask", 1.0, "", "The collision layers that they touch.").within(0.0, u32::MAX as f64),
        weight(5.0),
    ],
    endless: true,
    ..URGE
};

/// A side feeler's direction, as its parts ahead and aside (30°), and its share of the middle one's length.
const WHISKER: (f32, f32) = (0.866, 0.5);
const WHISKER_LENGTH: f32 = 0.7;
/// An agent that does not fly treats a surface as ground, and ignores it, if its normal's Y is at least this (45°).
const WALKABLE: f32 = 0.7;
/// Urgency reaches 1 when half the feeler is inside the collider.
const GAIN: f32 = 2.0;
/// How hard it pushes off a surface when fully urgent, compared with going along it.
const PUSH_OFF: f32 = 0.5;

/// The `steer_avoid` behavior: three feeler rays, or five for an agent that flies.
pub(super) struct Feelers {
    length: Setting,
    seconds: Setting,
    height: Setting,
    /// Not a [`Setting`], whose `f32` cannot hold all 32 bits of a mask.
    mask: Number,
}

impl Feelers {
    pub fn new(b: &mut Builder) -> Self {
        let [length, seconds, height] = ["length", "seconds", "height"].map(|name| Setting::new(b, name));
        Self { length, seconds, height, mask: b.number("mask") }
    }
}

impl SteeringBehavior for Feelers {
    fn wish(&self, cx: &mut Cx, me: &Vehicle, fresh: bool) -> SteeringOutput {
        let length = self.length.read(cx, fresh) + self.seconds.read(cx, fresh) * me.velocity.length();
        let (height, mask) = (self.height.read(cx, fresh), self.mask.get(cx) as u32);
        let start = if me.flying { me.position } else { me.position + Vec3::Y * height };
        let (right, up) = (me.right(), me.right().cross(me.heading));
        let whiskers =
            [right, -right, up, -up].map(|side| (me.heading * WHISKER.0 + side * WHISKER.1) * WHISKER_LENGTH);
        let (mut away, mut urgency) = (Vec3::ZERO, 0.0_f32);
        for feeler in [me.heading].into_iter().chain(whiskers).take(if me.flying { 5 } else { 3 }) {
            let ray = Ray::new(start, start + feeler * length, mask).ignoring(cx.me().body, NodeId::NONE);
            if let Some(hit) = cx.cast(&ray).filter(|hit| me.flying || hit.normal.y < WALKABLE) {
                let depth = 1.0 - hit.position.distance(start) / (feeler.length() * length);
                away += me.in_reach(hit.normal) * depth;
                urgency = urgency.max((depth * GAIN).min(1.0));
            }
        }
        // In a passage the two sides cancel out, and there is nothing to do.
        let Some(normal) = away.try_normalize() else { return SteeringOutput::Nothing };
        let along = me.heading.reject_from_normalized(normal).normalize_or(right);
        me.full_speed(along + normal * urgency * PUSH_OFF, urgency.min(away.length() * GAIN))
    }
}
