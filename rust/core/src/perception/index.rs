//! The spatial hash as the senses use it: for points in 3D, and searches as wide as a sensor's range.

use glam::{Vec3, Vec3Swizzles};

use crate::base::spatial_hash::SpatialHash;

/// Meters. About half of a usual sight range.
const CELL_SIZE: f32 = 8.0;
/// Up to this many points share one bucket, since scanning them all is quicker than visiting cells.
const FEW: usize = 16;

/// A point, with its index in the list that it came from.
pub(super) type Entry = (Vec3, u32);

/// The positions of targets or of noises, for finding those within a sphere.
#[derive(Debug, Default)]
pub(super) struct Index(SpatialHash<Entry>);

impl Index {
    pub fn rebuild(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone) {
        let buckets = if points.len() <= FEW { 1 } else { points.len() + 1 };
        self.0.fill(points.enumerate().map(|(index, point)| (point.xz(), (point, index as u32))), CELL_SIZE, buckets);
    }

    /// Fills `found` with the points within `radius` that `wanted` accepts. `wanted` is called for some farther points
    /// too, which leaves the loop without a branch to mispredict.
    #[inline]
    pub fn near(&self, centre: Vec3, radius: f32, found: &mut Vec<Entry>, wanted: impl Fn(Entry) -> bool) {
        found.clear();
        self.0.slices_around(centre.xz(), radius, |slice| found.extend_from_slice(slice));
        let mut kept = 0;
        for index in 0..found.len() {
            let entry = found[index];
            found[kept] = entry;
            kept += usize::from((entry.0.distance_squared(centre) <= radius * radius) & wanted(entry));
        }
        found.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn it_finds_exactly_what_a_scan_finds() {
        let (mut random, mut index) = (Random::new(1), Index::default());
        for (count, extent) in [(0, 1.0), (5, 20.0), (17, 500.0), (300, 60.0), (1000, 400.0), (50, 1e12)] {
            let mut point = || Vec3::from_array([extent, 5.0, extent].map(|half| random.between(-half, half) as f32));
            let mut points: Vec<Vec3> = (0..count).map(|_| point()).collect();
            points.push(Vec3::NAN);
            index.rebuild(points.iter().copied());
            for radius in [0.0, 3.0, 15.0, 15.0, 40.0, 90.0, 1e6, 1e15] {
                let (centre, mut found) = (point(), Vec::new());
                index.near(centre, radius, &mut found, |_| true);
                let mut found: Vec<_> = found.iter().map(|entry| entry.1 as usize).collect();
                found.sort_unstable();
                let near = |place: &usize| points[*place].distance_squared(centre) <= radius * radius;
                assert_eq!(found, (0..points.len()).filter(near).collect::<Vec<_>>());
            }
        }
    }
}
