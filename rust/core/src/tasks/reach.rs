//! Distances as trees have them. They are between origins for bodies up to a person's size, and a larger body adds reach.

use glam::Vec3;

use crate::base::geometry::{Size, gap_between};
use crate::decide::prelude::*;
use crate::perception::Contact;

/// The agent's target, if `place` is on it.
pub fn target_at(cx: &Cx, place: Vec3) -> Option<Contact> {
    /// Meters that a target may have been carried on from where it was seen.
    const DRIFT: f32 = 1.5;
    let is_there = |it: &Contact| (place - it.origin).with_y(0.0).length() < it.size.radius + DRIFT;
    cx.game.systems().senses.target_of(cx.agent).filter(is_there)
}

/// What is added to a range from the agent to `place`.
pub fn extra_reach(cx: &Cx, place: Vec3) -> f32 {
    cx.game.systems().motion.size(cx.agent).extra_reach() + target_at(cx, place).map_or(0.0, |it| it.size.extra_reach())
}

/// Meters from the agent to a body of that size.
#[inline]
pub fn distance_to(cx: &Cx, place: Vec3, size: Size) -> Option<f32> {
    let (motion, senses) = (&cx.game.systems().motion, &cx.game.systems().senses);
    let here = motion.pose(cx.agent).map(|pose| pose.position);
    let here = here.or_else(|| cx.host.position_of(cx.me().body)).or_else(|| senses.eyes_of(cx.agent))?;
    Some(gap_between((here, motion.size(cx.agent)), (place, size)))
}
