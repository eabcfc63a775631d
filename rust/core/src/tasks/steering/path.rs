//! Path following: steers along a polyline, and rounds its corners.

use glam::Vec3;

use super::{Setting, SteeringBehavior, SteeringOutput, URGE, Vehicle, weight};
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "steer_path",
    help: "Follows a line of points from the nearest part of it, and has reached its aim at the last.",
    params: &[
        Param::new(
            "points",
            Shape::Expression(Type::Array, ""),
            "An array of positions or nodes. Empty for the brain's `patrol_route`.",
        ),
        Param::flag("loop", false, "Goes on from the last point to the first, for ever."),
        Param::number("look_ahead", 1.5, "m", "How far along the line it aims. More rounds corners more.")
            .within(0.01, 1e6),
        Param::number("within", 0.5, "m", "How near the last point it must come."),
        weight(1.0),
    ],
    ..URGE
};

/// The `steer_path` behavior: aims at a point a little further along the path.
pub(super) struct FollowPath {
    points: Option<Expression>,
    loops: bool,
    look_ahead: Setting,
    within: Setting,
    /// The index of the point at which its present segment starts.
    leg: Slot<usize>,
}

impl FollowPath {
    pub fn new(b: &mut Builder) -> Self {
        let (look_ahead, within) = (Setting::new(b, "look_ahead"), Setting::new(b, "within"));
        Self { points: b.expression("points"), loops: b.flag("loop"), look_ahead, within, leg: b.slot("leg") }
    }
}

/// A path's points, as offsets from the agent.
struct Line<F> {
    count: usize,
    loops: bool,
    point: F,
}

impl<F: Fn(usize) -> Option<Vec3>> Line<F> {
    fn legs(&self) -> usize {
        if self.loops { self.count } else { (self.count - 1).max(1) }
    }

    fn after(&self, leg: usize) -> Option<usize> {
        (self.loops || leg + 1 < self.legs()).then_some((leg + 1) % self.count)
    }

    /// The agent's nearest point on a leg, and the leg's end.
    fn rest_of(&self, leg: usize) -> Option<(Vec3, Vec3)> {
        let (from, to) = ((self.point)(leg)?, (self.point)((leg + 1) % self.count)?);
        let share = -from.dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        Some((from.lerp(to, share.clamp(0.0, 1.0)), to))
    }

    fn nearest_leg(&self) -> Option<usize> {
        let distance = |leg: usize| self.rest_of(leg).map_or(f32::INFINITY, |rest| rest.0.length_squared());
        (0..self.legs()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// The leg that the agent is now on, the point `look` meters on, and whether the path ends there.
    fn aim(&self, mut leg: usize, mut look: f32) -> Option<(usize, Vec3, bool)> {
        let (mut from, mut to) = self.rest_of(leg)?;
        // It moves on only near a leg's end, so a path may cross itself.
        for _ in 0..self.legs() {
            let Some(next) = self.after(leg).filter(|_| from.distance(to) < look) else { break };
            let onward = self.rest_of(next)?;
            if onward.0.length() > from.length() && from.distance(to) > look / 4.0 {
                break;
            }
            (leg, (from, to)) = (next, onward);
        }
        let mut ahead = leg;
        for _ in 0..self.legs() {
            let length = from.distance(to);
            match self.after(ahead) {
                _ if length > look => return Some((leg, from.lerp(to, look / length), false)),
                None => return Some((leg, to, true)),
                Some(next) => (look, ahead, from, to) = (look - length, next, to, self.rest_of(next)?.1),
            }
        }
        Some((leg, to, false))
    }
}

impl SteeringBehavior for FollowPath {
    fn wish(&self, cx: &mut Cx, me: &Vehicle, fresh: bool) -> SteeringOutput {
        let (look_ahead, within) = (self.look_ahead.read(cx, fresh), self.within.read(cx, fresh));
        let given = self.points.as_ref().map(|points| points.value(cx));
        let route = cx.game.systems().motion.movers.get(cx.agent).map_or(&[][..], |mover| &mover.route.waypoints);
        let point = |index: usize| {
            let point =
                given.as_ref().map_or_else(|| Some(route[index].point), |given| cx.locate(&given.items()[index]));
            point.map(|point| me.offset_to(point))
        };
        let count = given.as_ref().map_or(route.len(), |given| given.items().len());
        if count == 0 {
            return SteeringOutput::Lost;
        }
        let line = Line { count, loops: self.loops, point };
        let leg = Some(cx.load(self.leg)).filter(|&leg| !fresh && leg < line.legs()).or_else(|| line.nearest_leg());
        // It looks at least as far as it needs to brake, or it would overshoot corners and the end.
        let look = look_ahead.max(me.velocity.length_squared() / me.acceleration);
        let Some((leg, aim, is_end)) = leg.and_then(|leg| line.aim(leg, look)) else { return SteeringOutput::Lost };
        cx.store(self.leg, leg);
        me.wake_within(cx, look / 2.0);
        match is_end {
            true if aim.length() <= within => SteeringOutput::Done,
            true => me.arrive(aim),
            false => me.full_speed(aim, 1.0),
        }
    }
}
