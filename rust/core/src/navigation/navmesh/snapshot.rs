//! Knowing a mesh, and a spot on it, again in another process.

use glam::{Vec3, Vec3Swizzles};

use super::{Mesh, Spot, TOLERANCE};

/// Meters. A spot in the gap between two regions is this far from its triangle at the most.
const WIDEST_GAP: f32 = 1.0;

impl Spot {
    pub(crate) fn triangle_number(self) -> u32 {
        self.triangle
    }
}

impl Mesh {
    /// Tells meshes apart by their regions' layers, bounds and numbers of triangles, in whichever order those came.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mix = |sum: u64, part: u32| (sum ^ u64::from(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let each = self.patches.iter().filter(|patch| !patch.triangles.is_empty()).map(|patch| {
            let bounds = patch.triangle_tree.bounds();
            let corners = [bounds.low, bounds.high].into_iter().flat_map(|corner| corner.to_array().map(f32::to_bits));
            corners.chain([patch.layers]).fold(patch.triangles.len() as u64, mix)
        });
        each.fold(0, u64::wrapping_add)
    }

    /// The spot at `point`. On an edge two triangles would do, and a walk from each rounds differently, so the one with
    /// that number is preferred.
    pub(crate) fn find_again(&self, point: Vec3, triangle: u32, layers: u32) -> Option<Spot> {
        let same = (0..).zip(&self.patches).find_map(|(slot, patch)| {
            let held = patch.triangles.get(triangle as usize).filter(|_| patch.layers & layers != 0)?;
            let is_on = held.covers(point.xz()) && held.lift(point.xz()) == point;
            (is_on || held.nearest(point).distance(point) <= TOLERANCE).then_some(Spot {
                point,
                patch: slot,
                stamp: patch.stamp,
                triangle,
            })
        });
        same.or_else(|| self.locate(point, WIDEST_GAP, layers))
    }
}
