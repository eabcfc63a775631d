//! Choosing places for a flyer, which has no navmesh to choose them on.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::Vec3;

use super::tactics::context::space_of;
use crate::base::ids::NodeId;
use crate::decide::prelude::*;
use crate::locomotion::GROUND_GOAL;
use crate::navigation::air::Area;
use crate::tactics::field::Sight;

/// Meters that a chosen place keeps from a collider, beyond the body's size.
const MARGIN: f32 = 0.3;
/// A flyer roams this share as far upwards and downwards as sideways.
const FLATNESS: f32 = 0.35;

/// What a task knows of its flyer. Every place is one for its origin.
pub(super) struct Air {
    mask: u32,
    clearance: f32,
    hover_height: f32,
    is_flat: bool,
    area: Option<Arc<Area>>,
}

impl Air {
    /// `None` unless the agent flies.
    pub fn of(cx: &Cx) -> Option<Self> {
        let (body, abilities, area) = cx.game.systems().motion.flyer(cx.agent)?;
        Some(Self {
            mask: body.level_mask(),
            clearance: body.radius.max(body.height / 2.0) + MARGIN,
            hover_height: abilities.hover_height,
            is_flat: body.is_flat,
            area: area.cloned(),
        })
    }

    fn cast(&self, cx: &mut Cx, from: Vec3, to: Vec3) -> Option<Vec3> {
        let (space, body) = (space_of(cx), cx.me().body);
        let mut sight = Sight { host: cx.host, budget: cx.budget, space, mask: self.mask, body, stature: 1.0 };
        sight.cast(from, to, NodeId::NONE).map(|hit| hit.position)
    }

    /// Where a straight flight towards `to` must end.
    pub fn towards(&self, cx: &mut Cx, from: Vec3, to: Vec3) -> Vec3 {
        let to = self.area.as_ref().map_or(to, |area| area.clamp(to, MARGIN));
        let beyond = to + (to - from).normalize_or_zero() * self.clearance;
        self.cast(cx, from, beyond).map_or(to, |hit| hit.move_towards(from, self.clearance))
    }

    /// The place that it hovers at over a point on the ground. Any other point stays.
    pub fn over(&self, cx: &mut Cx, point: Vec3) -> Vec3 {
        let ground =
            (!self.is_flat).then(|| self.cast(cx, point + Vec3::Y * MARGIN, point - Vec3::Y * GROUND_GOAL)).flatten();
        ground.map_or(point, |ground| {
            let lowest = ground + Vec3::Y * self.clearance;
            self.towards(cx, lowest, point.with_y(point.y.max(lowest.y).max(ground.y + self.hover_height)))
        })
    }

    /// A place within `radius` meters along the ground that can be seen from over `centre`.
    pub fn random_point(&self, cx: &mut Cx, centre: Vec3, radius: f32) -> Vec3 {
        let (middle, random) = (self.over(cx, centre), cx.random());
        let ((sine, cosine), distance) = (random.between(0.0, TAU).sin_cos(), radius * random.unit().sqrt() as f32);
        // One that hovers over the ground keeps to that height.
        let height = if self.is_flat || middle != centre && self.hover_height > 0.0 {
            0.0
        } else {
            random.between(-1.0, 1.0) as f32
        };
        let offset = Vec3::new(cosine as f32 * distance, height * radius * FLATNESS, sine as f32 * distance);
        let end = self.towards(cx, middle, middle + offset.clamp_length_max(radius));
        let ground = (middle != centre).then(|| self.cast(cx, end, end - Vec3::Y * 2.0 * self.hover_height)).flatten();
        self.over(cx, ground.unwrap_or(end))
    }

    /// Whether a point is in its area and outside every collider. `known` is one that is.
    pub fn is_open(&self, cx: &mut Cx, known: Vec3, point: Vec3) -> bool {
        // A ray does not see the collider that it starts in, so the last stretch is tried in the other direction.
        let outside = self.cast(cx, point, known).map_or(known, |wall| wall.move_towards(point, 0.02));
        self.area.as_ref().is_none_or(|area| area.distance(point) <= 0.0)
            && (outside == known || outside.distance(point) > self.clearance - MARGIN)
            && self
                .cast(cx, outside, point + (point - outside).normalize_or_zero() * (self.clearance - MARGIN))
                .is_none()
    }
}
