//! Where a platformer's journey must lead: to the ledge under its goal, or to where a goal that is in the air will come down.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::locomotion::order::Go;
use crate::navigation::ledges::{Graph, SideView, Spot};

/// A goal may be this many meters over the ground, or this many of the body's heights if that is more.
const HIGHEST: [f32; 2] = [1.75, 1.5];
/// Seconds after its last move for which a goal counts as moving.
const SETTLES: f32 = 0.35;
/// A goal whose fall gains at least this share of the body's gravity is in the air. So is one that rises or falls faster than
/// this many times it goes sideways, which no slope explains.
const FALLING: f32 = 0.4;
const STEEP: f32 = 1.2;
/// A goal that moves faster, in meters a second, has been replaced by another.
const FASTEST: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct GoalTracker {
    /// The goal as it was last given, and the seconds since then.
    given: Option<Vec2>,
    age: f32,
    /// Its mean velocity before that, and over how many seconds.
    velocity: Option<(Vec2, f32)>,
    is_thrown: bool,
    /// The goal, or where it will land, and the spot for that.
    pub place: Option<Vec2>,
    pub spot: Option<Spot>,
    /// It has moved since a route was found for it.
    pub is_new: bool,
}

impl GoalTracker {
    #[inline]
    pub fn follow(&mut self, go: Go, (graph, level): (&Graph, &SideView), gravity: f32, delta: f32) {
        let goal = go.goal.xz();
        self.age += delta;
        if self.given == Some(goal) && (!self.is_thrown || self.age < SETTLES) {
            return;
        }
        let (before, seconds) = (self.given.replace(goal), std::mem::take(&mut self.age));
        // After a rest, nothing says when it set off.
        let velocity =
            before.map(|before| (goal - before) / seconds).filter(|it| seconds < SETTLES && it.length() < FASTEST);
        let earlier = std::mem::replace(&mut self.velocity, velocity.map(|velocity| (velocity, seconds)));
        let thrown = velocity.filter(|now| {
            let falls =
                |(then, took): (Vec2, f32)| now.y - then.y > FALLING * gravity * took.midpoint(seconds) && now.y != 0.0;
            now.y.abs() > STEEP * now.x.abs() + gravity * seconds / 4.0 || earlier.is_some_and(falls)
        });
        self.is_thrown = thrown.is_some();
        let place =
            match thrown.map(|mean| graph.landing(level, goal, mean + Vec2::Y * gravity * seconds / 2.0, gravity)) {
                // It is over a pit, so it will steer, or be gone.
                Some(None) if self.place.is_some() => return,
                landing => landing.flatten().unwrap_or(goal),
            };
        let (size, height) =
            (2.0 * graph.body.half_size(), go.within + HIGHEST[0].max(HIGHEST[1] * 2.0 * graph.body.half_size().y));
        (self.place, self.spot, self.is_new) =
            (Some(place), graph.spot_under(level, place, go.within + size.x / 2.0, height), true);
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.is_some() && self.age < SETTLES
    }

    /// Or it may be, and is too high to tell.
    pub fn is_in_the_air(&self) -> bool {
        self.is_thrown || self.spot.is_none() && self.is_moving()
    }
}
