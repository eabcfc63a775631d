//! Straight lines over the surface, from triangle to triangle. They cost what they cross, whatever the map's size.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::triangle::{Beyond, NEXT, PREVIOUS, Triangle, share_along};
use super::{Mesh, Spot, TOLERANCE, inward};

/// Two spots at the same place are on one floor if their heights differ by less than this, in meters.
const SAME_FLOOR: f32 = 0.5;
/// The most triangles around one vertex. A walk that crosses more without advancing is in a folded mesh, and stops.
const MOST_AT_A_CORNER: u32 = 64;
/// How many walls one step may slide along.
const MOST_SLIDES: usize = 4;

/// How a straight walk ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    pub end: Spot,
    /// The level normal, into the mesh, of the border that stopped it. `None` if it went all the way.
    pub wall: Option<Vec3>,
}

struct Ray {
    origin: Vec2,
    direction: Vec2,
}

impl Ray {
    fn side(&self, point: Vec3) -> f32 {
        self.direction.perp_dot(point.xz() - self.origin)
    }

    fn progress(&self, point: Vec3) -> f32 {
        self.direction.dot(point.xz() - self.origin)
    }

    /// The edge by which the ray leaves. Going by the side that each corner is on, neighbors always agree, and
    /// slivers need no special case.
    fn exit(&self, triangle: &Triangle) -> usize {
        let sides = triangle.corners.map(|corner| self.side(corner));
        if let Some(edge) = (0..3).find(|&edge| sides[edge] <= 0.0 && sides[NEXT[edge]] > 0.0) {
            return edge;
        }
        // The ray passes beside the triangle. It leaves at the nearest corner, or the later of two that are as near.
        let rank = |corner: usize| sides[corner].abs() - self.progress(triangle.corners[corner]) * 1e-5;
        let nearest = (1..3).fold(0, |best, corner| if rank(corner) < rank(best) { corner } else { best });
        if sides[nearest] > 0.0 { nearest } else { PREVIOUS[nearest] }
    }

    /// How far along an edge, from 0 to 1, the ray comes nearest to it.
    fn crossing(&self, [from, to]: [Vec3; 2]) -> f32 {
        let (a, b) = (self.side(from), self.side(to));
        if a == b { f32::from(self.progress(to) > self.progress(from)) } else { (a / (a - b)).clamp(0.0, 1.0) }
    }
}

impl Mesh {
    /// Walks straight towards `to`, whose height is ignored. A line that only grazes a corner or runs along a border,
    /// as the engine's paths do, gets through. From a spot that the mesh no longer [holds](Self::holds), or towards
    /// NaN, it stops at once at a wall with no normal.
    #[inline(always)]
    pub fn walk(&self, from: Spot, to: Vec3, layers: u32) -> Walk {
        let Some(patch) = self.patch_of(from) else { return Walk { end: from, wall: Some(Vec3::ZERO) } };
        let triangle = &patch.triangles[from.triangle as usize];
        if triangle.covers(to.xz()) {
            return Walk { end: Spot { point: triangle.lift(to.xz()), ..from }, wall: None };
        }
        self.walk_across(from, to.xz(), layers)
    }

    /// Whether a straight walk ends at `to`, and not on a floor above or below it.
    pub fn reaches(&self, from: Spot, to: Spot, layers: u32) -> bool {
        let walk = self.walk(from, to.point, layers);
        walk.wall.is_none() && (walk.end.point.y - to.point.y).abs() < SAME_FLOOR
    }

    /// Whether a straight walk from `from` ends at `to`, which is a point of the mesh, give or take rounding.
    pub fn is_straight(&self, from: Spot, to: Vec3, layers: u32) -> bool {
        let end = self.walk(from, to, layers).end.point;
        (end - to).xz().length_squared() < 1e-3 && (end.y - to.y).abs() < 1.5 * SAME_FLOOR
    }

    /// Takes a step, and slides along the borders that it meets.
    #[inline]
    pub fn slide(&self, from: Spot, step: Vec3, layers: u32) -> Spot {
        let (mut at, mut to) = (from, from.point + step);
        for _ in 0..MOST_SLIDES {
            let walk = self.walk(at, to, layers);
            at = walk.end;
            let Some(normal) = walk.wall else { break };
            to -= normal * normal.dot(to - at.point);
            // Sliding back against the step would shake an agent that is pressed into a corner.
            if (to - at.point).xz().dot(step.xz()) <= 0.0 {
                break;
            }
        }
        at
    }

    pub(super) fn triangle(&self, spot: Spot) -> &Triangle {
        &self.patches[spot.patch as usize].triangles[spot.triangle as usize]
    }

    fn walk_across(&self, from: Spot, to: Vec2, layers: u32) -> Walk {
        let (direction, length) = (to - from.point.xz()).normalize_and_length();
        if length == 0.0 {
            return Walk { end: from, wall: (!from.point.xz().abs_diff_eq(to, TOLERANCE)).then_some(Vec3::ZERO) };
        }
        let ray = Ray { origin: from.point.xz(), direction };
        let (mut at, mut edge) = (from, ray.exit(self.triangle(from)));
        let (mut farthest, mut stalls) = (0.0, 0);
        loop {
            let triangle = self.triangle(at);
            let [a, b] = triangle.edge(edge);
            let mut share = ray.crossing([a, b]);
            let progress = ray.progress(a.lerp(b, share));
            if progress >= length {
                return Walk { end: Spot { point: triangle.lift(to), ..at }, wall: None };
            }
            if progress < 0.0 {
                // The walk starts beyond this edge: by rounding, or in the gap between two regions.
                share = share_along(a.xz(), b.xz(), ray.origin);
            }
            (farthest, stalls) = if progress > farthest { (progress, 0) } else { (farthest, stalls + 1) };
            if stalls < MOST_AT_A_CORNER {
                if let Some((next, entry)) = self.cross(at, edge, share, layers) {
                    (at, edge) = (next, ray.exit(self.triangle(next)));
                    if edge == entry {
                        // The ray runs along this edge, so it leaves by the one that follows.
                        let [a, b] = self.triangle(next).edge(edge);
                        edge = if ray.progress(b) > ray.progress(a) { NEXT[edge] } else { PREVIOUS[edge] };
                    }
                    continue;
                }
                // The goal is on the border, give or take rounding. Ending exactly on it keeps errors from adding up.
                let beside = a.lerp(b, share_along(a.xz(), b.xz(), to));
                if beside.xz().distance(to) <= TOLERANCE {
                    return Walk { end: Spot { point: beside, ..at }, wall: None };
                }
                if let Some(onward) = self.round_corner(&ray, at, edge, farthest, layers) {
                    (at, edge) = onward;
                    continue;
                }
            }
            let mut point = a.lerp(b, share);
            if ray.side(point).abs().max(-ray.progress(point)) > 2.0 * TOLERANCE {
                point = triangle.lift(ray.origin + direction * farthest);
            }
            return Walk { end: Spot { point, ..at }, wall: Some(inward(a, b)) };
        }
    }

    /// The triangle beyond a point of an edge, and the edge by which it is entered.
    fn cross(&self, at: Spot, edge: usize, share: f32, layers: u32) -> Option<(Spot, usize)> {
        let triangle = self.triangle(at);
        match triangle.beyond[edge] {
            Beyond::Triangle(next) => {
                let next = Spot { triangle: next, ..at };
                let entry = self.triangle(next).beyond.iter().position(|&back| back == Beyond::Triangle(at.triangle));
                Some((next, entry?))
            }
            Beyond::Rim(rim) => {
                let [a, b] = triangle.edge(edge);
                let slack = TOLERANCE / a.distance(b);
                let seams = self.patches[at.patch as usize].rims[rim as usize].seams.iter();
                let mut open = seams.filter(|seam| self.is_open(seam, layers));
                let seam = open.find(|seam| (seam.start - slack..=seam.end + slack).contains(&share))?;
                let patch = &self.patches[seam.patch as usize];
                let rim = &patch.rims[seam.rim as usize];
                Some((Spot { patch: seam.patch, stamp: patch.stamp, triangle: rim.triangle, ..at }, rim.edge.into()))
            }
        }
    }

    /// If the ray only grazes an end of `wall`, turns around that corner to the triangle in which it goes on.
    fn round_corner(&self, ray: &Ray, mut at: Spot, wall: usize, progress: f32, layers: u32) -> Option<(Spot, usize)> {
        let ends = self.triangle(at).edge(wall);
        let grazed = ends.map(|end| ray.side(end).abs() <= TOLERANCE && ray.progress(end) >= -TOLERANCE);
        let at_start = match grazed {
            [false, false] => return None,
            [true, true] => ray.progress(ends[0]) > ray.progress(ends[1]),
            [start, _] => start,
        };
        let pivot = ends[usize::from(!at_start)];
        let mut edge = if at_start { PREVIOUS[wall] } else { NEXT[wall] };
        for _ in 0..MOST_AT_A_CORNER {
            let (next, entry) = self.cross(at, edge, f32::from(at_start), layers)?;
            let triangle = self.triangle(next);
            let corner = if at_start { entry } else { NEXT[entry] };
            if triangle.corners[corner].xz().distance(pivot.xz()) > TOLERANCE {
                // The regions meet without sharing this vertex.
                return Some((next, ray.exit(triangle))).filter(|onward| onward.1 != entry);
            }
            let far = triangle.edge(NEXT[corner]);
            let ahead = ray.progress(far[0].lerp(far[1], ray.crossing(far))) > progress.max(ray.progress(pivot));
            if ahead && ray.side(far[0]) <= TOLERANCE && ray.side(far[1]) >= -TOLERANCE {
                return Some((next, NEXT[corner]));
            }
            (at, edge) = (next, if at_start { PREVIOUS[corner] } else { corner });
        }
        None
    }
}
