//! The grid as agents of one size see it.

use std::sync::{Arc, OnceLock};

use super::cells::Cells;
use super::components::{self, Components};
use super::costs::Costs;
use super::hierarchy::Hierarchy;
use super::step::{Directions, Moves};
use super::{Cell, Footprint, cells_in};

/// What a search reads: the open cells for one size of agent, their costs and the allowed moves.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub cells: &'a Cells,
    pub costs: &'a Costs,
    pub moves: Moves,
}

impl Terrain<'_> {
    #[inline]
    pub fn steps(&self, index: usize) -> Directions {
        self.moves.allowed(self.cells.block(index))
    }

    #[inline]
    pub fn cost(&self, index: usize) -> f64 {
        self.costs.at(index).into()
    }

    pub fn lowest_cost(&self) -> f64 {
        self.costs.lowest(self.cells)
    }
}

/// The cells on which an agent of one size fits, with the components and clusters that are built from them on demand.
#[derive(Clone)]
pub struct Layer {
    pub cells: Cells,
    footprint: Footprint,
    has_six_sides: bool,
    components: OnceLock<Arc<Components>>,
    hierarchy: OnceLock<Hierarchy>,
}

impl Layer {
    pub fn new(cells: Cells) -> Self {
        Self {
            cells,
            footprint: Footprint::ONE,
            has_six_sides: false,
            components: OnceLock::new(),
            hierarchy: OnceLock::new(),
        }
    }

    /// The cells of this layer on which an agent of that size can stand.
    pub fn fitting(&self, footprint: Footprint) -> Self {
        let cells = Cells::from_words(self.cells.size(), |first| fitting_word(&self.cells, first, footprint));
        Self { footprint, has_six_sides: self.has_six_sides, ..Self::new(cells) }
    }

    /// Updates this layer after one cell of `base` has changed.
    pub fn refit(&mut self, base: &Cells, changed: Cell) {
        let first = changed - self.footprint.sides() / 2;
        for cell in cells_in(first.max(Cell::ZERO), (first + self.footprint.sides()).min(base.size())) {
            let open = fitting_word(base, cell, self.footprint) & 1 == 1;
            if open != self.cells.is_open(cell) {
                self.set_open(cell, open);
            }
        }
    }

    pub fn set_open(&mut self, cell: Cell, open: bool) {
        self.cells.set_open(cell, open);
        self.forget_clusters_at(cell);
        if let Some(labels) = self.components.get_mut() {
            let holds = if open {
                Arc::make_mut(labels).join(&self.cells, cell, self.has_six_sides)
            } else if self.has_six_sides {
                components::has_one_arc(&self.cells, cell)
            } else {
                components::has_detour(&self.cells, cell)
            };
            if !holds {
                self.components.take();
            }
        }
    }

    /// A number that cells share when a path joins them. `None` for a solid cell.
    pub fn component(&self, cell: Cell) -> Option<u32> {
        let components = || self.components.get_or_init(|| Arc::new(Components::new(&self.cells, self.has_six_sides)));
        self.cells.is_open(cell).then(|| components().of(self.cells.index(cell)))
    }

    pub fn hierarchy(&self) -> &Hierarchy {
        self.hierarchy.get_or_init(|| Hierarchy::new(self.cells.size()))
    }

    pub fn set_moves(&mut self, moves: Moves) {
        self.hierarchy.take();
        if std::mem::replace(&mut self.has_six_sides, moves == Moves::Six) != self.has_six_sides {
            self.components.take();
        }
    }

    pub fn forget_clusters_at(&mut self, cell: Cell) {
        if let Some(hierarchy) = self.hierarchy.get_mut() {
            hierarchy.forget(cell);
        }
    }
}

/// A bit for each cell from `first` eastwards, set where the agent fits. Bits beyond the grid mean nothing.
#[inline]
fn fitting_word(base: &Cells, first: Cell, footprint: Footprint) -> u32 {
    let size = footprint.sides();
    let corner = first - (size - 1) / 2;
    if corner.y < 0 || corner.y + size.y > base.size().y {
        return 0;
    }
    // An agent that overhangs the east or west edge covers one of the solid bits between two rows.
    let columns = (0..size.y).fold(u64::MAX, |open, y| open & base.window(base.index(corner + Cell::Y * y)));
    (0..size.x).fold(u64::MAX, |open, x| open & columns >> x) as u32
}
