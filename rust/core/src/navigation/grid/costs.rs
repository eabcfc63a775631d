//! What it costs to enter each cell.

use std::sync::OnceLock;

use super::cells::Cells;
use super::{Cell, cells_in};

/// The cost of entering each cell.
#[derive(Clone, Default)]
pub struct Costs {
    /// By cell index. Empty while every cell has always cost 1.
    values: Vec<f32>,
    /// The lowest cost, and how many cells have it. Counted again once the last of those has changed.
    lowest: OnceLock<(f32, usize)>,
}

impl Costs {
    pub fn is_plain(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn at(&self, index: usize) -> f32 {
        self.values.get(index).copied().unwrap_or(1.0)
    }

    pub fn set(&mut self, cells: &Cells, cell: Cell, cost: f32) {
        self.values.resize(cells.index_count(), 1.0);
        let old = std::mem::replace(&mut self.values[cells.index(cell)], cost);
        if let Some((lowest, count)) = self.lowest.take() {
            let tally = with((lowest, count - usize::from(old == lowest)), cost);
            if tally.1 > 0 {
                self.lowest = tally.into();
            }
        }
    }

    /// The lowest cost of any cell. A distance times this is an admissible estimate for A*.
    pub fn lowest(&self, cells: &Cells) -> f64 {
        self.tally(cells).0.into()
    }

    pub fn is_uniform(&self, cells: &Cells) -> bool {
        self.tally(cells).1 == cells.size().element_product() as usize
    }

    fn tally(&self, cells: &Cells) -> (f32, usize) {
        if self.is_plain() {
            return (1.0, cells.size().element_product() as usize);
        }
        *self.lowest.get_or_init(|| {
            cells_in(Cell::ZERO, cells.size()).map(|cell| self.at(cells.index(cell))).fold((f32::INFINITY, 0), with)
        })
    }
}

fn with((lowest, count): (f32, usize), cost: f32) -> (f32, usize) {
    if cost < lowest { (cost, 1) } else { (lowest, count + usize::from(cost == lowest)) }
}
