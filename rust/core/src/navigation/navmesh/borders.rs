//! The edges at which the mesh ends.

use glam::{Vec3, Vec3Swizzles};

use super::bounds::Bounds;
use super::patch::{Patch, Rim};
use super::triangle::share_along;
use super::{Mesh, TOLERANCE, inward};

/// A straight stretch beyond which an agent cannot walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Border {
    pub from: Vec3,
    pub to: Vec3,
    /// Level, of length 1, and pointing into the mesh.
    pub normal: Vec3,
    /// How many meters it keeps from the wall, as [`Region::inset`](super::Region::inset).
    pub inset: f32,
}

impl Border {
    /// The nearest point as seen from above.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.from.lerp(self.to, share_along(self.from.xz(), self.to.xz(), point.xz()))
    }
}

impl Mesh {
    /// Visits every border. An edge that leads to a region on other layers is one too.
    pub fn borders(&self, layers: u32, mut visit: impl FnMut(Border)) {
        for patch in self.patches.iter().filter(|patch| patch.layers & layers != 0) {
            patch.rims.iter().for_each(|rim| self.borders_of(patch, rim, layers, &mut visit));
        }
    }

    /// Visits the borders whose nearest point is within `radius` of `point` along the ground, and at most `height`
    /// above or below it.
    pub fn borders_near(&self, point: Vec3, radius: f32, height: f32, layers: u32, mut visit: impl FnMut(Border)) {
        self.borders_touching(Bounds::of(&[point]).grown(Vec3::new(radius, height, radius)), layers, |border| {
            let offset = border.nearest(point) - point;
            if offset.xz().length_squared() <= radius * radius && offset.y.abs() <= height {
                visit(border);
            }
        });
    }

    pub(super) fn borders_touching(&self, bounds: Bounds, layers: u32, mut visit: impl FnMut(Border)) {
        self.rims_touching(bounds, |patch, rim| {
            let patch = &self.patches[patch as usize];
            if patch.layers & layers != 0 {
                self.borders_of(patch, &patch.rims[rim as usize], layers, &mut visit);
            }
        });
    }

    fn borders_of(&self, patch: &Patch, rim: &Rim, layers: u32, visit: &mut impl FnMut(Border)) {
        let [from, to] = patch.ends(rim);
        let length = from.xz().distance(to.xz());
        let mut closed = |start: f32, end: f32| {
            if (end - start) * length > TOLERANCE {
                visit(Border {
                    from: from.lerp(to, start),
                    to: from.lerp(to, end),
                    normal: inward(from, to),
                    inset: patch.inset,
                });
            }
        };
        let mut start = 0.0;
        for seam in rim.seams.iter().filter(|seam| self.is_open(seam, layers)) {
            closed(start, seam.start);
            start = seam.end.max(start);
        }
        closed(start, 1.0);
    }
}
