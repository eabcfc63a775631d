//! The one shape that the index holds.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::TOLERANCE;

/// What lies beyond an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Beyond {
    Triangle(u32),
    /// The region ends here: an index into its rims.
    Rim(u32),
}

pub(super) const NEXT: [usize; 3] = [1, 2, 0];
pub(super) const PREVIOUS: [usize; 3] = [2, 0, 1];

/// Edge `i` runs from corner `i` to the next, with the inside on the side of its `xz().perp()`.
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub beyond: [Beyond; 3],
    /// Rise for each meter along X and Z.
    slope: Vec2,
}

impl Triangle {
    pub fn new(corners: [Vec3; 3]) -> Self {
        let (u, v) = (corners[1] - corners[0], corners[2] - corners[0]);
        let longest = if u.xz().length_squared() > v.xz().length_squared() { u } else { v };
        let normal = u.cross(v);
        // A bake leaves slivers with no area from above. They join their neighbors, so they must stay.
        let slope = if normal.y.abs() > TOLERANCE * longest.xz().length() {
            -normal.xz() / normal.y
        } else {
            longest.xz() * longest.y / longest.xz().length_squared().max(TOLERANCE * TOLERANCE)
        };
        Self { corners, beyond: [Beyond::Rim(0); 3], slope }
    }

    pub fn edge(&self, edge: usize) -> [Vec3; 2] {
        [self.corners[edge], self.corners[NEXT[edge]]]
    }

    /// Whether `point` is strictly inside, seen from above.
    #[inline]
    pub fn covers(&self, point: Vec2) -> bool {
        let [a, b, c] = self.corners;
        let (a, b, c) = (a.xz() - point, b.xz() - point, c.xz() - point);
        (a.perp_dot(b) > 0.0) & (b.perp_dot(c) > 0.0) & (c.perp_dot(a) > 0.0)
    }

    /// The point of the surface at `point`. Beside the triangle, as in a gap between regions, it is no higher or lower
    /// than a corner.
    #[inline]
    pub fn lift(&self, point: Vec2) -> Vec3 {
        let [a, b, c] = self.corners;
        let height = a.y + self.slope.dot(point - a.xz());
        Vec3::new(point.x, height.max(a.y.min(b.y).min(c.y)).min(a.y.max(b.y).max(c.y)), point.y)
    }

    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let normal = Vec3::new(-self.slope.x, 1.0, -self.slope.y);
        let foot = point - normal * (normal.dot(point - self.corners[0]) / normal.length_squared());
        if self.covers(foot.xz()) {
            return self.lift(foot.xz());
        }
        let nearer = |a: Vec3, b: Vec3| if a.distance_squared(point) <= b.distance_squared(point) { a } else { b };
        let on_edge = |edge| {
            let [from, to] = self.edge(edge);
            from.lerp(
                to,
                ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0),
            )
        };
        nearer(nearer(on_edge(0), on_edge(1)), on_edge(2))
    }
}

/// How far along a segment, from 0 to 1, its nearest point to `point` is.
pub(crate) fn share_along(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}
