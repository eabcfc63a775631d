//! A spatial hash that is refilled each frame by a counting sort.
//!
//! The hash is the cell's position, wrapped. So a row of cells is one run of entries, and far places that share a
//! bucket fail the caller's distance test.

use glam::{IVec2, Vec2};

/// Buckets for each entry. More cost more to clear, fewer mix far places.
const BUCKETS_EACH: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub position: Vec2,
    pub radius: f32,
    /// How far from its position the thing matters.
    pub reach: f32,
    pub index: u32,
}

#[derive(Default)]
pub struct Grid {
    per_metre: f32,
    /// The grid is `1 << bits` cells each way.
    bits: u32,
    starts: Vec<u32>,
    entries: Vec<Entry>,
    /// Of each entry that is being sorted.
    buckets: Vec<u32>,
}

impl Grid {
    pub fn fill(&mut self, entries: &[Entry], cell_size: f32) {
        self.per_metre = cell_size.recip();
        self.bits = (entries.len() * BUCKETS_EACH).next_power_of_two().ilog2().div_ceil(2);
        self.starts.clear();
        self.starts.resize((1 << (2 * self.bits)) + 1, 0);
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.clear();
        buckets.extend(entries.iter().map(|entry| self.bucket(self.cell(entry.position)) as u32));
        buckets.iter().for_each(|&bucket| self.starts[bucket as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(entries.len(), Entry::default());
        for (entry, &bucket) in entries.iter().zip(&buckets) {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.entries[*start as usize] = *entry;
        }
        self.buckets = buckets;
    }

    #[inline]
    fn cell(&self, position: Vec2) -> IVec2 {
        IVec2::new(line_of(position.x * self.per_metre), line_of(position.y * self.per_metre))
    }

    #[inline]
    fn bucket(&self, cell: IVec2) -> usize {
        let wrapped = cell & ((1 << self.bits) - 1);
        ((wrapped.y << self.bits) | wrapped.x) as usize
    }

    /// Visits, once each, the entries within `range` of `position`, and some others.
    #[inline]
    pub fn around(&self, position: Vec2, range: f32, mut visit: impl FnMut(&Entry)) {
        if self.entries.is_empty() {
            return;
        }
        let (side, low) = (1 << self.bits, self.cell(position - range));
        let count = self.cell(position + range).saturating_sub(low).clamp(IVec2::ZERO, IVec2::splat(side - 1)) + 1;
        let first = low.x & (side - 1);
        let wrapped = (first + count.x - side).max(0);
        // From the middle row, so that a search for the nearest few can soon refuse the rest.
        for row in (count.y / 2..count.y).chain((0..count.y / 2).rev()) {
            let start = self.bucket(IVec2::new(0, low.y.wrapping_add(row)));
            let run = |from: i32, to: i32| {
                &self.entries[self.starts[start + from as usize] as usize..self.starts[start + to as usize] as usize]
            };
            run(first, first + count.x - wrapped).iter().for_each(&mut visit);
            if wrapped > 0 {
                run(0, wrapped).iter().for_each(&mut visit);
            }
        }
    }
}

/// The nearest whole number, within ±2²². Adding 1.5 × 2²³ leaves it in a float's low bits, which on the baseline
/// processor is several times as quick as `as` or `floor`. NaN goes to the low end.
#[inline]
pub(crate) fn line_of(cells: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    const MOST: f32 = 4_000_000.0;
    let above = if cells > -MOST { cells } else { -MOST };
    ((if above < MOST { above } else { MOST }) + SHIFT).to_bits() as i32 - SHIFT.to_bits() as i32
}
