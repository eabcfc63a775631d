//! Geometry along the ground.

use glam::{Vec2, Vec3};

/// Meters. A smaller difference in height is a step, a jump or where a body's origin happens to be.
const STOREY: f32 = 2.0;

/// The distance along the ground, unless the two are on different floors.
#[inline]
pub fn gap(from: Vec3, to: Vec3) -> f32 {
    let offset = to - from;
    if offset.y.abs() < STOREY { offset.with_y(0.0) } else { offset }.length()
}

/// The upright cylinder round a body, in meters.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Size {
    pub radius: f32,
    pub height: f32,
}

impl Size {
    /// The largest body for which ranges are measured from its origin.
    pub const PERSON: Self = Self { radius: 0.5, height: STOREY };

    /// How much further it reaches than a person does, and is reached from.
    #[inline]
    pub fn extra_reach(self) -> f32 {
        /// Meters for each meter of height.
        const ARMS: f32 = 0.25;
        (self.radius - Self::PERSON.radius).max(self.extra_height() * ARMS)
    }

    #[inline]
    fn extra_height(self) -> f32 {
        (self.height - Self::PERSON.height).max(0.0)
    }
}

/// The [`gap`] between two bodies, less what their size adds to their reach.
#[inline]
pub fn gap_between((from, own): (Vec3, Size), (to, other): (Vec3, Size)) -> f32 {
    let rise = to.y - from.y;
    let spanned = rise.clamp(-other.extra_height(), own.extra_height());
    (gap(from, to - Vec3::Y * spanned) - own.extra_reach() - other.extra_reach()).max(0.0)
}

/// Whether two segments cross. A point on the other's line counts as on its right, so a chain of segments cannot slip through.
pub fn segments_cross(one: [Vec2; 2], other: [Vec2; 2]) -> bool {
    let parts = |[from, to]: [Vec2; 2], [a, b]: [Vec2; 2]| {
        ((to - from).perp_dot(a - from) > 0.0) != ((to - from).perp_dot(b - from) > 0.0)
    };
    parts(one, other) && parts(other, one)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn height_counts_only_between_floors() {
        assert_eq!(gap(Vec3::ZERO, vec3(3.0, 1.9, 0.0)), 3.0);
        assert_eq!(gap(Vec3::ZERO, vec3(3.0, -4.0, 0.0)), 5.0);
        let (rat, giant) = (Size { radius: 0.1, height: 0.2 }, Size { radius: 1.5, height: 6.0 });
        assert_eq!(gap_between((Vec3::ZERO, rat), (vec3(3.0, -4.0, 0.0), Size::PERSON)), 5.0);
        assert_eq!(gap_between((Vec3::ZERO, giant), (vec3(3.0, 5.0, 0.0), rat)), 2.0);
        assert_eq!(gap_between((vec3(3.0, 5.0, 0.0), rat), (Vec3::ZERO, giant)), 2.0);
    }
}
