//! Geometry along the ground.

use glam::{Vec2, Vec3};

/// Metres. A smaller difference in height is a step, a jump or where a body's origin happens to be.
const STOREY: f32 = 2.0;

/// The distance along the ground, unless the two are on different floors.
#[inline]
pub fn gap(from: Vec3, to: Vec3) -> f32 {
    let offset = to - from;
    if offset.y.abs() < STOREY { offset.with_y(0.0) } else { offset }.length()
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
    }
}
