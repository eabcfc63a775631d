//! Room for a body that is wider than the mesh was made for. The polygons of tiles run right up to the walls, for one.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::{Border, Mesh, Spot, share_along};
use crate::base::geometry::segments_cross;

/// Meters that a path leaves between the body and a wall.
const MARGIN: f32 = 0.02;
/// A body that overlaps a wall by less than this many meters only touches it.
const TOUCH: f32 = 0.005;
/// Borders further than this many meters above or below are another floor's.
const FLOOR_HEIGHT: f32 = 1.0;
/// A long line is checked in pieces of this many meters, so that each query stays small.
const PIECE: f32 = 4.0;
/// How many walls a point is pushed away from, one after another.
const MOST_PUSHES: usize = 4;
/// A corner is at most this many radii from the vertex that it goes round. A sharper turn gets more corners.
const LONGEST_MITRE: f32 = 1.5;
/// The most corners that one straight stretch gains. In a gap that is too narrow there would be no end to them.
const MOST_EXTRA_CORNERS: usize = 32;

/// A body as seen from above: a box with rounded corners, which does not turn. A circle has no `half_size`, and a capsule
/// has it along one axis. In meters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyShape {
    /// From the body's origin.
    pub centre: Vec2,
    pub half_size: Vec2,
    pub radius: f32,
}

impl BodyShape {
    pub fn circle(radius: f32) -> Self {
        Self { radius, ..Self::default() }
    }

    /// The corner of the inner box that is furthest in a direction, or the middle of a side that faces it squarely.
    fn corner(&self, direction: Vec2) -> Vec2 {
        self.centre + self.half_size * direction.map(|part| if part.abs() < 1e-3 { 0.0 } else { part.signum() })
    }

    /// How far it reaches from its origin in a direction.
    pub fn extent(&self, direction: Vec2) -> f32 {
        self.corner(direction).dot(direction) + self.radius
    }

    /// How far it reaches in any direction.
    pub fn reach(&self) -> f32 {
        (self.centre.abs() + self.half_size).length() + self.radius
    }

    /// How deep it is in the wall behind a border, when its origin is at `at`, and the shortest way out.
    fn overlap(&self, at: Vec3, border: &Border) -> Option<(f32, Vec2)> {
        let ([a, b], normal) = ([border.from, border.to].map(|end| (end - at).xz()), border.normal.xz());
        let nearest = a.lerp(b, share_along(a, b, self.centre));
        let away =
            (nearest.clamp(self.centre - self.half_size, self.centre + self.half_size) - nearest).normalize_or(normal);
        let axes =
            [normal, away, Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y].into_iter().filter(|axis| axis.dot(normal) > -0.1);
        // Right in front of a border, the way out past its end may lead into the next wall.
        let axes =
            axes.take(if (a - self.centre).dot(b - a) * (b - self.centre).dot(b - a) < 0.0 { 1 } else { usize::MAX });
        let depths = axes.map(|axis| (self.extent(-axis) + axis.dot(a).max(axis.dot(b)) - border.inset, axis));
        depths.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| normal.dot(a) < TOUCH)
    }
}

impl Mesh {
    /// Whether some region keeps less distance from walls than this body needs.
    #[inline]
    pub fn is_tight_for(&self, shape: BodyShape) -> bool {
        self.triangle_count > 0 && shape.reach() > self.least_inset + 2.0 * TOUCH
    }

    fn deepest_overlap(&self, at: Vec3, shape: BodyShape, layers: u32) -> Option<(f32, Vec2)> {
        let mut deepest: Option<(f32, Vec2)> = None;
        self.borders_near(at, shape.reach(), FLOOR_HEIGHT, layers, |border| {
            deepest = shape.overlap(at, &border).filter(|it| it.0 > deepest.map_or(TOUCH, |it| it.0)).or(deepest);
        });
        deepest
    }

    /// The nearest spot at which the body touches no wall, and whether there is one. If not, it is between the walls.
    pub fn clear_of_walls(&self, mut spot: Spot, shape: BodyShape, layers: u32) -> (Spot, bool) {
        if !self.is_tight_for(shape) {
            return (spot, true);
        }
        // Where two pieces of the mesh touch at a corner, only its triangle tells which side a spot is on.
        let middle = self.triangle(spot).corners.iter().sum::<Vec3>() / 3.0;
        if self.deepest_overlap(spot.point, shape, layers).is_none() {
            return (spot, true);
        }
        spot.point = spot.point.move_towards(middle, 2.0 * MARGIN);
        for push in 1..=MOST_PUSHES {
            let Some((depth, out)) = self.deepest_overlap(spot.point, shape, layers) else { return (spot, true) };
            let step = out * if push == MOST_PUSHES { depth / 2.0 } else { depth + MARGIN / 2.0 };
            spot = self.slide(spot, Vec3::new(step.x, 0.0, step.y), layers);
        }
        (spot, false)
    }

    /// Whether the body can stand somewhere on a portal.
    pub(super) fn fits_through(&self, [left, right]: [Vec3; 2], shape: BodyShape, layers: u32) -> bool {
        let (along, length) = (right - left).xz().normalize_and_length();
        let beside_ends = [shape.extent(-along) / length, 1.0 - shape.extent(along) / length];
        let shares = [0.5, beside_ends[0], beside_ends[1], beside_ends[0].midpoint(beside_ends[1]), 0.0, 1.0];
        let mut points = shares.into_iter().map(|share| left.lerp(right, share.clamp(0.0, 1.0)));
        points.any(|point| self.deepest_overlap(point, shape, layers).is_none())
    }

    /// Whether the body would touch no corner on a straight walk. Its ends are not checked.
    #[inline]
    pub fn has_room(&self, from: Vec3, to: Vec3, shape: BodyShape, layers: u32) -> bool {
        !self.is_tight_for(shape) || self.corner_in_the_way([from, to], [from, to], shape, layers).is_none()
    }

    /// The vertex that the body would hit hardest, in the first piece of the line that has one, and the way round it.
    /// `guide` is a line nearby that is on the mesh. It tells on which side a wall belongs that the line runs into.
    fn corner_in_the_way(
        &self,
        [from, to]: [Vec3; 2],
        guide: [Vec3; 2],
        shape: BodyShape,
        layers: u32,
    ) -> Option<(Vec3, Vec2)> {
        let (along, length) = (to - from).xz().normalize_and_length();
        let (pieces, reach) = ((length / PIECE).ceil(), shape.reach());
        (0..pieces as u32).find_map(|piece| {
            let ends = [piece, piece + 1].map(|end| from.lerp(to, end as f32 / pieces));
            let (mut deepest, mut found) = (TOUCH, None);
            self.borders_touching(Bounds::of(&ends).grown(Vec3::new(reach, FLOOR_HEIGHT, reach)), layers, |border| {
                let is_crossed = segments_cross([from.xz(), to.xz()], [border.from.xz(), border.to.xz()]);
                let guide = if is_crossed { guide } else { [from, to] };
                for vertex in [border.from, border.to] {
                    let offset = (vertex - from).xz();
                    // A vertex right on the guide is on the side of its wall.
                    let in_wall = vertex.move_towards(border.from.midpoint(border.to), TOUCH) - border.normal * TOUCH;
                    let beside_guide = (in_wall - guide[0]).xz();
                    let side = (guide[1] - guide[0]).xz().perp_dot(beside_guide).signum() * along.perp();
                    let depth = shape.extent(side) - border.inset - side.dot(offset);
                    if depth > deepest
                        && depth < 3.0 * reach
                        && (TOUCH..length - TOUCH).contains(&along.dot(offset - shape.corner(side)))
                    {
                        (deepest, found) = (depth, Some((vertex, -side)));
                    }
                }
            });
            found
        })
    }

    /// Where the body's origin is when it passes `vertex` on the side `away`.
    fn beside(&self, vertex: Vec3, away: Vec2, mitre: f32, shape: BodyShape, layers: u32) -> Vec3 {
        let Some(at) = self.nearest_within(vertex, FLOOR_HEIGHT, layers) else { return vertex };
        let rounding = shape.radius + MARGIN - self.patches[at.patch as usize].inset;
        let offset = away * rounding * if rounding > 0.0 { mitre } else { 1.0 } - shape.corner(-away);
        let offset = if offset.dot(away) > 0.0 { Vec3::new(offset.x, 0.0, offset.y) } else { Vec3::ZERO };
        // In a gap that is too narrow, the middle is the best place.
        let middle = self.walk(at, vertex + offset * 2.0, layers).end.point.midpoint(vertex);
        self.clear_of_walls(self.walk(at, middle, layers).end, shape, layers).0.point
    }

    /// Moves a path's corners, and adds some, until the body touches no wall on it. `is_taut` says that the corners are
    /// vertices of the mesh. The first point stays.
    pub fn widen(&self, corners: &mut Vec<Vec3>, shape: BodyShape, layers: u32, is_taut: bool) {
        let [start, .., _] = corners[..] else { return };
        let cleared = |point: Vec3| self.nearest(point, layers).map(|it| self.clear_of_walls(it, shape, layers));
        let clear = |point: Vec3| cleared(point).map_or(point, |it| it.0.point);
        // Where the body does not fit, a first step away from one wall would only lead to the other, at each new path.
        let first = cleared(start).filter(|it| it.1).map_or(start, |it| it.0.point);
        let taut = std::mem::replace(corners, vec![first]);
        for (index, guide) in taut.windows(2).map(|pair| [pair[0], pair[1]]).enumerate() {
            let mut next = corners.len();
            corners.push(taut.get(index + 2).map_or(guide[1], |&after| {
                let [inward, onward] = [guide[1] - guide[0], after - guide[1]].map(|it| it.xz().normalize_or_zero());
                let mitre = (2.0 / (inward + onward).length()).min(LONGEST_MITRE);
                let away = (inward - onward).try_normalize().filter(|_| is_taut);
                away.map_or_else(|| clear(guide[1]), |away| self.beside(guide[1], away, mitre, shape, layers))
            }));
            let most = corners.len() + MOST_EXTRA_CORNERS;
            while next < corners.len() && corners.len() < most {
                let ends = [corners[next - 1], corners[next]];
                let hit = self.corner_in_the_way(ends, guide, shape, layers);
                let extra = hit.map(|(vertex, away)| self.beside(vertex, away, 1.05, shape, layers));
                match extra.filter(|extra| ends.iter().all(|end| end.distance(*extra) > MARGIN / 2.0)) {
                    Some(extra) => corners.insert(next, extra),
                    None => next += 1,
                }
            }
        }
        if corners[0].distance(start) > 2.0 * MARGIN {
            corners.insert(0, start);
        }
    }
}
