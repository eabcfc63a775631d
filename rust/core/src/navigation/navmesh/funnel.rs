//! String pulling: the shortest line through a corridor of triangles.

use glam::{Vec3, Vec3Swizzles};

use super::{Mesh, Spot, TOLERANCE};
use crate::navigation::OffMesh;

/// One step of a corridor.
#[derive(Clone, Copy, Debug)]
pub enum Crossing {
    /// The edge between two triangles: its left end, as seen by one who crosses it, and its right.
    Portal([Vec3; 2]),
    Link {
        kind: OffMesh,
        ends: [Spot; 2],
    },
}

impl Crossing {
    pub fn portal(&self) -> Option<[Vec3; 2]> {
        if let Self::Portal(ends) = self { Some(*ends) } else { None }
    }
}

/// Adds the corners from the last of `corners` through `portals` to `goal`, and the goal.
pub fn funnel(portals: &[Crossing], goal: Vec3, corners: &mut Vec<Vec3>) {
    let Some(mut apex) = corners.last().copied() else { return };
    // Each side of the funnel, and the portal that it came from.
    let (mut sides, mut index) = ([(apex, 0); 2], 0);
    while index <= portals.len() {
        let ends = portals.get(index).and_then(Crossing::portal).unwrap_or([goal; 2]);
        for (own, inwards) in [(0, -1.0), (1, 1.0)] {
            let turn = |side: Vec3| (side - apex).xz().perp_dot((ends[own] - apex).xz()) * inwards;
            if turn(sides[own].0) < 0.0 {
                continue;
            }
            let (other, from_portal) = sides[1 - own];
            if turn(other) <= 0.0 {
                sides[own] = (ends[own], index);
                continue;
            }
            // This side has crossed the other, whose end is therefore a corner.
            corners.push(other);
            (apex, sides, index) = (other, [(other, from_portal); 2], from_portal);
            break;
        }
        index += 1;
    }
    corners.push(goal);
}

impl Mesh {
    /// Drops the corners that a straight walk can skip. A corridor has such corners wherever it passes a vertex in the
    /// open on the wrong side. `from` is the first.
    pub fn straighten(&self, mut from: Spot, corners: &mut Vec<Vec3>, layers: u32) {
        let mut kept = 1;
        for index in 1..corners.len() {
            if corners.get(index + 1).is_some_and(|&after| self.is_straight(from, after, layers)) {
                continue;
            }
            corners[kept] = corners[index];
            kept += 1;
            if index + 2 < corners.len() {
                let end = self.walk(from, corners[index], layers).end;
                let is_there = end.point.xz().abs_diff_eq(corners[index].xz(), 10.0 * TOLERANCE);
                from = if is_there { end } else { self.nearest(corners[index], layers).unwrap_or(end) };
            }
        }
        corners.truncate(kept);
    }
}
