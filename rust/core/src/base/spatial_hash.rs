//! A spatial hash, for neighbor queries on the ground plane.

use glam::{IVec2, Vec2};

/// A spatial hash for things that move, refilled as a whole by a counting sort. It allocates only when it grows.
///
/// The hash of a cell is its position, wrapped round a square of buckets. So the level needs no bounds, and a row of
/// cells is one slice of entries. Far places may share a bucket, so callers test the distance themselves.
#[derive(Debug)]
pub struct SpatialHash<T> {
    cells_per_metre: f32,
    /// The square is `1 << bits` buckets each way.
    bits: u32,
    /// Where each bucket starts in `entries`, and then where the last one ends.
    starts: Vec<u32>,
    entries: Vec<T>,
    /// Working memory of `fill`: the bucket of each entry.
    buckets: Vec<u32>,
}

impl<T> Default for SpatialHash<T> {
    fn default() -> Self {
        Self { cells_per_metre: 1.0, bits: 0, starts: Vec::new(), entries: Vec::new(), buckets: Vec::new() }
    }
}

/// A good number of buckets for each entry, when searches span a few cells. More take longer to clear, and fewer mix
/// more far places.
pub const BUCKETS_PER_ENTRY: usize = 4;

impl<T: Copy + Default> SpatialHash<T> {
    /// Replaces the contents with `entries`, each given with its position. `cell_size` is in meters.
    pub fn fill(&mut self, entries: impl Iterator<Item = (Vec2, T)> + Clone, cell_size: f32, least_buckets: usize) {
        self.cells_per_metre = cell_size.recip();
        self.bits = least_buckets.next_power_of_two().ilog2().div_ceil(2);
        self.starts.clear();
        self.starts.resize((1 << (2 * self.bits)) + 1, 0);
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.clear();
        buckets.extend(entries.clone().map(|(position, _)| self.bucket(self.cell(position)) as u32));
        buckets.iter().for_each(|&bucket| self.starts[bucket as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(buckets.len(), T::default());
        for ((_, entry), &bucket) in entries.zip(&buckets) {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.entries[*start as usize] = entry;
        }
        self.buckets = buckets;
    }

    /// Visits, once each, the entries within `range` meters of `position`, and some others.
    #[inline]
    pub fn around(&self, position: Vec2, range: f32, mut visit: impl FnMut(&T)) {
        self.slices_around(position, range, |slice| slice.iter().for_each(&mut visit));
    }

    /// As [`Self::around`], with many entries at a time.
    #[inline]
    pub fn slices_around(&self, position: Vec2, range: f32, mut visit: impl FnMut(&[T])) {
        if self.entries.is_empty() {
            return;
        }
        if self.bits == 0 {
            return visit(&self.entries);
        }
        let (side, low) = (1 << self.bits, self.cell(position - range));
        let count = self.cell(position + range).saturating_sub(low).clamp(IVec2::ZERO, IVec2::splat(side - 1)) + 1;
        let first = low.x & (side - 1);
        let wrapped = (first + count.x - side).max(0);
        // Starts at the middle row, so that a k-nearest search finds close entries early and rejects the rest.
        for row in (count.y / 2..count.y).chain((0..count.y / 2).rev()) {
            let start = self.bucket(IVec2::new(0, low.y.wrapping_add(row)));
            let slice = |from: i32, to: i32| {
                &self.entries[self.starts[start + from as usize] as usize..self.starts[start + to as usize] as usize]
            };
            visit(slice(first, first + count.x - wrapped));
            if wrapped > 0 {
                visit(slice(0, wrapped));
            }
        }
    }

    /// The entries of one cell, and of the far cells that share its bucket. The hash must have been filled.
    #[inline]
    pub fn entries_in(&self, cell: IVec2) -> &[T] {
        let bucket = self.bucket(cell);
        &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    /// The cell that holds `position`. Cell (0, 0) is centered on the origin.
    #[inline]
    pub fn cell(&self, position: Vec2) -> IVec2 {
        IVec2::new(round(position.x * self.cells_per_metre), round(position.y * self.cells_per_metre))
    }

    #[inline]
    fn bucket(&self, cell: IVec2) -> usize {
        let wrapped = cell & ((1 << self.bits) - 1);
        ((wrapped.y << self.bits) | wrapped.x) as usize
    }
}

/// The nearest whole number, within ±2²². Adding 1.5 × 2²³ leaves it in a float's low bits, which on the baseline
/// processor is several times as quick as `as` or `floor`. NaN goes to the low end.
#[inline]
fn round(cells: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    const MOST: f32 = 4_000_000.0;
    let above = if cells > -MOST { cells } else { -MOST };
    ((if above < MOST { above } else { MOST }) + SHIFT).to_bits() as i32 - SHIFT.to_bits() as i32
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;

    use super::*;

    #[test]
    fn it_visits_each_entry_in_range_once() {
        let (mut random, mut hash) = (Pcg32::new(5, 1), SpatialHash::default());
        for (count, extent) in [(0, 1.0), (1, 90.0), (5, 20.0), (17, 500.0), (500, 90.0), (1000, 400.0), (50, 1e12)] {
            let mut point = || Vec2::from_array([(); 2].map(|()| random.next_u32() as i32 as f32 / 2e9 * extent));
            let mut points: Vec<Vec2> = (0..count).map(|_| point()).collect();
            points.extend([Vec2::NAN, Vec2::INFINITY].into_iter().take(count));
            for buckets in [0, count, count * BUCKETS_PER_ENTRY] {
                hash.fill(points.iter().copied().zip(0_usize..), 2.0, buckets);
                for range in [0.0, 0.5, 7.0, 30.0, 1e6, 1e15, f32::INFINITY] {
                    let (centre, mut visits) = (point(), vec![0; points.len()]);
                    hash.around(centre, range, |&index| visits[index] += 1);
                    let least = points.iter().map(|point| i32::from(point.distance(centre) <= range));
                    assert!(least.zip(visits).all(|(least, visits)| (least..=1).contains(&visits)));
                }
            }
        }
    }

    #[test]
    fn it_leaves_out_most_entries_that_are_far_away() {
        let points = (0..10_000).map(|index| (Vec2::new((index % 100) as f32, (index / 100) as f32), ()));
        let (mut hash, mut visits) = (SpatialHash::default(), 0);
        hash.fill(points, 2.0, 10_000 * BUCKETS_PER_ENTRY);
        hash.around(Vec2::splat(50.0), 2.0, |()| visits += 1);
        assert!((13..=49).contains(&visits), "{visits}");
    }
}
