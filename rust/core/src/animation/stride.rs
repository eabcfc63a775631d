//! How fast an in-place clip would carry a character, going by its planted feet.

use glam::{Vec2, Vec3Swizzles};

use super::Clip;

/// A foot is planted in this lowest share of the heights that it goes through.
const PLANTED: f32 = 0.08;
/// A clip that is slower, in meters a second, stands.
const SLOWEST: f32 = 0.1;

impl Clip {
    /// The speed at which the ground must pass, if it is for walking. Its `joints` must be the feet.
    pub fn stride_speed(&self) -> Option<f32> {
        let mut velocities: Vec<Vec2> = Vec::new();
        for foot in 0..self.frames.first()?.joints.len() {
            let heights = || self.frames.iter().map(|frame| frame.joints[foot].y);
            let (low, high) = (heights().reduce(f32::min)?, heights().reduce(f32::max)?);
            let steps = self.frames.windows(2).map(|pair| [0, 1].map(|next| pair[next].joints[foot]));
            let planted = steps.filter(|ends| ends.iter().all(|end| end.y <= low + (high - low) * PLANTED));
            velocities.extend(planted.map(|[from, to]| (to - from).xz() / self.interval()));
        }
        // A foot may skim the ground on its way forward. The median is of those that go the usual way.
        let usual = velocities.iter().map(|velocity| velocity.normalize_or_zero()).sum::<Vec2>().try_normalize()?;
        let mut speeds: Vec<f32> = velocities.iter().map(|it| it.dot(usual)).filter(|&speed| speed > 0.0).collect();
        speeds.sort_by(f32::total_cmp);
        speeds.get(speeds.len() / 2).copied().filter(|&speed| speed > SLOWEST)
    }
}

/// The stride speed of a blend between `points`, each of which is a position and its clip's speed.
pub fn blended_speed(points: &[(f32, f32)], position: f32) -> Option<f32> {
    let by_position = |a: &&(f32, f32), b: &&(f32, f32)| a.0.total_cmp(&b.0);
    let below = points.iter().filter(|point| point.0 <= position).max_by(by_position);
    let above = points.iter().filter(|point| point.0 > position).min_by(by_position);
    let between = below.zip(above).map(|(a, b)| a.1 + (b.1 - a.1) * (position - a.0) / (b.0 - a.0));
    between.or(below.or(above).map(|point| point.1)).filter(|&speed| speed > SLOWEST)
}
