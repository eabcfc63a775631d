//! Paths and flow fields on a grid of squares, diamonds or hexagons.
//!
//! A step costs its length in cells times the cost of the cell that it enters, and never cuts a corner.
//!
//! Queries take `&Grid` and build what they need (components, clusters, the cells that fit a large agent) on first
//! use. Edits repair those locally. A clone shares its memory until one side is edited, so a worker thread searches a
//! clone while the game edits the original.

mod astar;
mod bake;
mod buckets;
mod cells;
mod components;
mod costs;
mod edits;
mod flow;
mod footprint;
mod hexagonal;
mod hierarchy;
mod honeycomb;
mod horde;
mod jump;
mod layer;
mod layout;
mod line;
mod navmesh;
mod occupancy;
mod pieces;
mod polygons;
mod query;
mod sight;
mod step;
mod store;
#[cfg(test)]
mod tests;
mod tiling;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::IVec2;

use self::cells::{Cells, low_bits};
use self::costs::Costs;
use self::edits::Edits;
pub use self::flow::FlowField;
pub use self::footprint::Footprint;
pub use self::horde::Horde;
use self::layer::{Layer, Terrain};
pub use self::layout::{Layout, Placement, Shape};
pub use self::navmesh::GridNavmesh;
use self::occupancy::Occupancy;
pub use self::query::{Outcome, Path, Query, Search};
pub use self::sight::MAX_SIGHT_RADIUS;
pub use self::step::Moves;
pub use self::tiling::{Numbering, Tiling};

/// A column and a row, from (0, 0).
pub type Cell = IVec2;

/// The most cells along either side.
pub const MAX_SIDE: i32 = 4096;
pub const MAX_COST: f32 = 1_000_000.0;
/// The side of the largest agent, in cells.
pub const MAX_AGENT_SIZE: u8 = 16;
pub const MAX_WEIGHT: f32 = 10.0;

/// Why a grid refused a value. Its message gives the cause and the fix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridError {
    Size(IVec2),
    /// Too many tiles of a shape whose rows are offset.
    Slant(IVec2),
    Outside {
        cell: Cell,
        size: IVec2,
    },
    Cost(f32),
    Damaged,
    Version(u8),
}

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Size(IVec2 { x, y }) => {
                write!(f, "size cannot be ({x}, {y}). Each side takes from 0 to {MAX_SIDE} cells.")
            }
            Self::Slant(IVec2 { x, y }) => {
                write!(
                    f,
                    "size cannot be ({x}, {y}), since these tiles would span more than {MAX_SIDE} cells aslant. Use fewer."
                )
            }
            Self::Outside { cell: IVec2 { x, y }, size } if size.min_element() == 0 => {
                write!(f, "cell ({x}, {y}) is outside the grid, which has no cells. Set its size or bake it first.")
            }
            Self::Outside { cell: IVec2 { x, y }, size } => {
                let last = size - 1;
                write!(f, "cell ({x}, {y}) is outside the grid. Use a cell from (0, 0) to ({}, {}).", last.x, last.y)
            }
            Self::Cost(cost) => {
                write!(f, "a cost cannot be {cost}. Give a number from 0 to {MAX_COST}, or make the cell solid.")
            }
            Self::Damaged => write!(f, "its saved cells are damaged. Restore the file, or bake the grid again."),
            Self::Version(version) => {
                write!(f, "its cells were saved in format {version}, which this Wits cannot read. Update Wits.")
            }
        }
    }
}

impl std::error::Error for GridError {}

/// A rectangle of open and solid cells with costs, on which paths and flow fields are found. Cloning it is cheap.
#[derive(Clone)]
pub struct Grid {
    /// For agents of one cell.
    pub(crate) base: Arc<Layer>,
    /// For each larger [`Footprint`], once an agent has asked.
    wide: OnceLock<Box<[OnceLock<Arc<Layer>>]>>,
    occupancy: Arc<Occupancy>,
    pub(crate) costs: Arc<Costs>,
    pub(crate) moves: Moves,
    revision: u64,
    edits: Arc<Edits>,
}

impl Default for Grid {
    fn default() -> Self {
        Self::from_cells(Cells::new(IVec2::ZERO, |_| true))
    }
}

impl Grid {
    /// Whether a straight line is always the cheapest way.
    pub fn has_even_costs(&self) -> bool {
        self.moves != Moves::Four && self.costs.is_uniform(&self.base.cells)
    }

    /// Open cells that cost 1.
    pub fn new(size: IVec2) -> Result<Self, GridError> {
        Self::from_words(size, |_| u32::MAX)
    }

    pub fn from_fn(size: IVec2, is_open: impl FnMut(Cell) -> bool) -> Result<Self, GridError> {
        Self::check_size(size).map(|()| Self::from_cells(Cells::new(size, is_open)))
    }

    /// See [`Cells::from_words`].
    fn from_words(size: IVec2, word_at: impl FnMut(Cell) -> u32) -> Result<Self, GridError> {
        Self::check_size(size).map(|()| Self::from_cells(Cells::from_words(size, word_at)))
    }

    fn check_size(size: IVec2) -> Result<(), GridError> {
        if size.min_element() < 0 || size.max_element() > MAX_SIDE { Err(GridError::Size(size)) } else { Ok(()) }
    }

    fn from_cells(cells: Cells) -> Self {
        Self {
            costs: Arc::new(Costs::default()),
            edits: Arc::new(Edits::new(cells.size(), 0)),
            base: Arc::new(Layer::new(cells)),
            wide: Default::default(),
            occupancy: Arc::default(),
            moves: Moves::Eight,
            revision: 0,
        }
    }

    /// Takes the cells and costs of `other`, and keeps its own moves and toll. No cell is occupied then.
    pub fn replace(&mut self, mut other: Self) {
        let (moves, revision) = (self.moves, self.revision);
        other.clear_occupied();
        self.clear_occupied();
        *self = Self { occupancy: self.occupancy.clone(), ..other };
        self.set_moves(moves);
        self.revision = revision + 1;
        self.edits = Arc::new(Edits::new(self.size(), self.revision));
    }

    /// Cells within both sizes stay as they are. New ones are open.
    pub fn resize(&mut self, size: IVec2) -> Result<(), GridError> {
        if size != self.size() {
            let old = &self.base.cells;
            let mut resized = Self::from_words(size, |first| {
                if old.contains(first) {
                    old.window(old.index(first)) as u32 | !low_bits(old.size().x - first.x)
                } else {
                    u32::MAX
                }
            })?;
            if !self.costs.is_plain() {
                for cell in cells_in(Cell::ZERO, size.min(self.size())) {
                    resized.set_cost(cell, self.cost(cell))?;
                }
            }
            self.replace(resized);
        }
        Ok(())
    }

    pub fn size(&self) -> IVec2 {
        self.base.cells.size()
    }

    /// Rises with every change, so that whoever keeps a path knows when to test it with [`Self::is_walkable`].
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn moves(&self) -> Moves {
        self.moves
    }

    pub fn set_moves(&mut self, moves: Moves) {
        if moves != self.moves {
            self.moves = moves;
            self.revision += 1;
            self.layers_mut().for_each(|layer| layer.set_moves(moves));
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.base.cells.contains(cell)
    }

    pub fn check(&self, cell: Cell) -> Result<(), GridError> {
        if self.contains(cell) { Ok(()) } else { Err(GridError::Outside { cell, size: self.size() }) }
    }

    pub fn check_cost(cost: f32) -> Result<(), GridError> {
        if (0.0..=MAX_COST).contains(&cost) { Ok(()) } else { Err(GridError::Cost(cost)) }
    }

    /// False outside the grid.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.base.cells.is_open(cell)
    }

    /// Whether an agent of that size can stand on the cell. [`Footprint`] says which cells it covers.
    pub fn fits(&self, cell: Cell, agent_size: impl Into<Footprint>) -> bool {
        self.layer(agent_size).cells.is_open(cell)
    }

    /// Without any toll. It is 1 outside the grid.
    pub fn cost(&self, cell: Cell) -> f32 {
        let own = || if self.contains(cell) { self.costs.at(self.base.cells.index(cell)) } else { 1.0 };
        self.cost_without_toll(cell).unwrap_or_else(own)
    }

    pub fn set_solid(&mut self, cell: Cell, solid: bool) -> Result<(), GridError> {
        self.check(cell)?;
        if self.is_open(cell) == solid {
            self.revision += 1;
            Arc::make_mut(&mut self.edits).record(cell, self.revision);
            Arc::make_mut(&mut self.base).set_open(cell, !solid);
            for layer in self.wide.get_mut().into_iter().flatten().filter_map(OnceLock::get_mut) {
                Arc::make_mut(layer).refit(&self.base.cells, cell);
            }
        }
        Ok(())
    }

    pub fn set_cost(&mut self, cell: Cell, cost: f32) -> Result<(), GridError> {
        self.check(cell)?;
        Self::check_cost(cost)?;
        if cost != self.cost(cell) {
            self.revision += 1;
            // `abs` makes −0 into 0: costs are ordered by their bits.
            self.price(cell, cost.abs(), self.is_occupied(cell));
        }
        Ok(())
    }

    /// Whether a path exists. It takes no search.
    pub fn connects(&self, from: Cell, to: Cell, agent_size: impl Into<Footprint>) -> bool {
        let layer = self.layer(agent_size);
        layer.component(from).is_some_and(|component| layer.component(to) == Some(component))
    }

    /// The nearest cell that the agent fits on. `cell` may be outside the grid.
    pub fn nearest_open(&self, cell: Cell, agent_size: impl Into<Footprint>) -> Option<Cell> {
        let cells = &self.layer(agent_size).cells;
        cells.nearest(cell, |candidate| cells.is_open(candidate))
    }

    /// Whether the agent can go straight from each cell's center to the next.
    pub fn is_walkable(&self, path: &[Cell], agent_size: impl Into<Footprint>) -> bool {
        let terrain = self.terrain(agent_size);
        path.iter().all(|&cell| terrain.cells.is_open(cell))
            && path.windows(2).all(|leg| line::cost(terrain, leg[0], leg[1]).is_some())
    }

    fn layer(&self, agent_size: impl Into<Footprint>) -> &Layer {
        let footprint = agent_size.into();
        if footprint == Footprint::ONE {
            return &self.base;
        }
        let wide = self.wide.get_or_init(|| vec![OnceLock::new(); Footprint::COUNT].into());
        wide[footprint.index()].get_or_init(|| Arc::new(self.base.fitting(footprint)))
    }

    fn terrain(&self, agent_size: impl Into<Footprint>) -> Terrain<'_> {
        Terrain { cells: &self.layer(agent_size).cells, costs: &self.costs, moves: self.moves }
    }

    fn layers_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
        std::iter::once(&mut self.base)
            .chain(self.wide.get_mut().into_iter().flatten().filter_map(OnceLock::get_mut))
            .map(Arc::make_mut)
    }
}

/// Row by row, from `start` up to but not including `end`.
pub fn cells_in(start: Cell, end: Cell) -> impl Iterator<Item = Cell> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| Cell::new(x, y)))
}
