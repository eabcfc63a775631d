//! How a game numbers the cells of a grid that is not square.
//!
//! A game gives *tiles*: the coordinates of its tile map, counted from a corner. Where every other row is offset, a tile's
//! neighbors depend on its row. A [`Grid`] has *cells*, whose neighbors do not. It is a slanted box round the tiles, and
//! solid elsewhere. On a square grid the two are the same.

use glam::{IVec2, Vec2Swizzles};

use super::{Cell, Grid, GridError, Layout, Shape, cells_in};

/// Tiles further out than this are taken to be here, so that converting them cannot overflow.
const FURTHEST: IVec2 = IVec2::splat(1 << 28);

/// Which way the axes of a tile map run, as its `TileSet` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    #[default]
    Stacked,
    StackedOffset,
    StairsRight,
    StairsDown,
    DiamondRight,
    DiamondDown,
}

impl Numbering {
    pub const ALL: [Self; 6] = [
        Self::Stacked,
        Self::StackedOffset,
        Self::StairsRight,
        Self::StairsDown,
        Self::DiamondRight,
        Self::DiamondDown,
    ];

    /// The same, counted from the next row.
    pub fn from_next_row(self) -> Self {
        if self as usize > 1 { self } else { Self::ALL[self as usize ^ 1] }
    }

    /// The same with x and y exchanged, in which right and down trade places.
    fn transposed(self) -> Self {
        if self as usize > 1 { Self::ALL[self as usize ^ 1] } else { self }
    }

    /// Half tiles along the rows, and rows.
    fn doubled(self, IVec2 { x, y }: IVec2) -> IVec2 {
        IVec2::from(match self {
            Self::Stacked => (2 * x + (y & 1), y),
            Self::StackedOffset => (2 * x - (y & 1), y),
            Self::StairsRight => (2 * x + y, y),
            Self::StairsDown => (x, 2 * y + x),
            Self::DiamondRight => (x + y, y - x),
            Self::DiamondDown => (x - y, x + y),
        })
    }

    fn undoubled(self, IVec2 { x: along, y: row }: IVec2) -> IVec2 {
        IVec2::from(match self {
            Self::Stacked => ((along - (row & 1)) / 2, row),
            Self::StackedOffset => ((along + (row & 1)) / 2, row),
            Self::StairsRight => ((along - row) / 2, row),
            Self::StairsDown => (along, (row - along) / 2),
            Self::DiamondRight => ((along - row) / 2, (along + row) / 2),
            Self::DiamondDown => ((along + row) / 2, (row - along) / 2),
        })
    }
}

/// A rectangle of tiles, and the cells that hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tiling {
    shape: Shape,
    numbering: Numbering,
    /// It is the columns that are offset, and not the rows.
    in_columns: bool,
    size: IVec2,
    /// The cell of tile (0, 0).
    first: Cell,
    cells: IVec2,
}

impl Tiling {
    pub fn new(shape: Shape, numbering: Numbering, in_columns: bool, size: IVec2) -> Result<Self, GridError> {
        Grid::check_size(size)?;
        let tiling = Self { shape, numbering, in_columns, size, first: Cell::ZERO, cells: size };
        if size.min_element() == 0 {
            return Ok(tiling);
        }
        let ends = |side: i32| [0, 1, side - 2, side - 1].map(|it| it.clamp(0, side - 1));
        let corners = ends(size.x).map(|x| ends(size.y).map(|y| tiling.to_cell(Cell::new(x, y))));
        let [low, high] = [Cell::min, Cell::max].map(|pick| corners.into_iter().flatten().fold(Cell::ZERO, pick));
        Grid::check_size(high - low + 1).map_err(|_| GridError::Slant(size))?;
        Ok(Self { first: -low, cells: high - low + 1, ..tiling })
    }

    pub fn resized(&self, size: IVec2) -> Result<Self, GridError> {
        Self::new(self.shape, self.numbering, self.in_columns, size)
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// In tiles.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub fn contains(&self, tile: Cell) -> bool {
        (tile.x as u32) < self.size.x as u32 && (tile.y as u32) < self.size.y as u32
    }

    /// The cell of a tile that must be inside.
    #[inline]
    pub fn check(&self, tile: Cell) -> Result<Cell, GridError> {
        if self.contains(tile) {
            Ok(self.to_cell(tile))
        } else {
            Err(GridError::Outside { cell: tile, size: self.size })
        }
    }

    #[inline]
    pub fn to_cell(&self, tile: Cell) -> Cell {
        if self.shape == Shape::Square {
            return tile;
        }
        let IVec2 { x: along, y: row } = self.in_rows().doubled(self.turned(tile.clamp(-FURTHEST, FURTHEST)));
        self.first
            + match self.shape {
                Shape::Isometric => Cell::new(along + row, if self.in_columns { along - row } else { row - along }) / 2,
                _ => self.turned(Cell::new((along - row) / 2, row)),
            }
    }

    #[inline]
    pub fn to_tile(&self, cell: Cell) -> Cell {
        if self.shape == Shape::Square {
            return cell;
        }
        let cell = cell.clamp(-FURTHEST, FURTHEST) - self.first;
        let doubled = match (self.shape, self.turned(cell)) {
            (Shape::Isometric, _) => self.turned(IVec2::new(cell.x - cell.y, cell.x + cell.y)),
            (_, IVec2 { x, y }) => IVec2::new(2 * x + y, y),
        };
        self.turned(self.in_rows().undoubled(doubled))
    }

    fn turned(&self, pair: IVec2) -> IVec2 {
        if self.in_columns { pair.yx() } else { pair }
    }

    fn in_rows(&self) -> Numbering {
        if self.in_columns { self.numbering.transposed() } else { self.numbering }
    }

    /// The layout of the cells, from that of the tiles.
    pub fn layout(&self, tiles: Layout) -> Layout {
        let tiles = Layout { shape: self.shape, ..tiles };
        Layout { origin: tiles.origin - tiles.to_world(self.first.as_vec2()), ..tiles }
    }

    /// The grid of cells for a grid of tiles.
    pub fn spread(&self, tiles: Grid) -> Result<Grid, GridError> {
        if self.shape == Shape::Square { Ok(tiles) } else { tiles.rearranged(self.cells, |cell| self.to_tile(cell)) }
    }

    /// The reverse of [`Self::spread`].
    pub fn gather(&self, cells: &Grid) -> Result<Grid, GridError> {
        if self.shape == Shape::Square {
            Ok(cells.clone())
        } else {
            cells.rearranged(self.size, |tile| self.to_cell(tile))
        }
    }

    /// The fewest steps between two tiles over open ground, where a diagonal one counts as one if there are any.
    pub fn steps(&self, from: Cell, to: Cell, has_diagonals: bool) -> f64 {
        let offset = self.to_cell(to).as_dvec2() - self.to_cell(from).as_dvec2();
        match (self.shape.has_six_sides(), has_diagonals) {
            (true, _) => offset.abs().max_element().max(offset.element_sum().abs()),
            (false, true) => offset.abs().max_element(),
            (false, false) => offset.abs().element_sum(),
        }
    }
}

impl Grid {
    /// A grid whose each cell is a copy of this one's cell at `source`.
    fn rearranged(&self, size: IVec2, source: impl Fn(Cell) -> Cell) -> Result<Self, GridError> {
        let mut grid = Self::from_fn(size, |cell| self.is_open(source(cell)))?;
        if !self.costs.is_plain() {
            cells_in(Cell::ZERO, size).try_for_each(|cell| grid.set_cost(cell, self.cost(source(cell))))?;
        }
        Ok(grid)
    }
}
