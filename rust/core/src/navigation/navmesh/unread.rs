//! The parts of a map whose polygons are not in the index: regions that only the engine can read, and large ones that are
//! still being read. There, nothing holds an agent to the mesh, and a border may not be one.

use glam::Vec3;

use super::Mesh;
use super::bounds::{Bounds, BoundsTree};

/// An unread area counts as this many meters larger, so that it covers the borders that lead into it.
const FRINGE: Vec3 = Vec3::new(0.6, 1.5, 0.6);

#[derive(Default)]
pub(super) struct Unread {
    areas: Vec<[Vec3; 2]>,
    tree: BoundsTree,
}

impl Mesh {
    /// Replaces the unread areas, each given as two opposite corners.
    pub fn set_unread(&mut self, areas: Vec<[Vec3; 2]>) {
        if areas != self.unread.areas {
            let tree = BoundsTree::new((0..).zip(areas.iter().map(|area| Bounds::of(area).grown(FRINGE))));
            (self.unread, self.is_stale) = (Unread { areas, tree }, true);
        }
    }

    #[inline]
    pub fn has_unread(&self) -> bool {
        !self.unread.areas.is_empty()
    }

    #[inline]
    pub fn is_unread(&self, point: Vec3) -> bool {
        self.has_unread() && self.is_unread_between(point, point, 0.0)
    }

    /// Whether a path of at most `length` meters between two points could touch an unread area.
    pub fn is_unread_between(&self, from: Vec3, to: Vec3, length: f32) -> bool {
        let mut found = false;
        self.unread.tree.touching(Bounds::of(&[from.midpoint(to)]).grown(Vec3::splat(length / 2.0)), |area| {
            let Bounds { low, high } = Bounds::of(&self.unread.areas[area as usize]).grown(FRINGE);
            found |= from.distance(from.clamp(low, high)) + to.distance(to.clamp(low, high)) <= length;
        });
        found
    }
}
