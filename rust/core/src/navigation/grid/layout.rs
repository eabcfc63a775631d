//! Where a grid lies in the world.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::{Cell, Footprint, Tiling};

/// The shape of a grid's cells. On every shape a cell's neighbors are the same steps away, wherever it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Square,
    /// Squares that are turned and foreshortened.
    Isometric,
    /// Each has six neighbors, in rows or else in columns that are offset by half a cell.
    Brick {
        in_columns: bool,
    },
    Hexagon {
        in_columns: bool,
    },
}

impl Shape {
    pub fn has_six_sides(self) -> bool {
        matches!(self, Self::Brick { .. } | Self::Hexagon { .. })
    }

    /// The steps to the next column and to the next row, in widths and heights of a cell.
    fn axes(self) -> Mat2 {
        let pitch = if matches!(self, Self::Hexagon { .. }) { 0.75 } else { 1.0 };
        match self {
            Self::Square => Mat2::IDENTITY,
            Self::Isometric => Mat2::from_cols_array(&[0.5, 0.5, -0.5, 0.5]),
            Self::Brick { in_columns: true } | Self::Hexagon { in_columns: true } => {
                Mat2::from_cols_array(&[pitch, 0.5, 0.0, 1.0])
            }
            Self::Brick { .. } | Self::Hexagon { .. } => Mat2::from_cols_array(&[1.0, 0.0, 0.5, pitch]),
        }
    }

    /// The corners of a cell in order, about its center, in widths and heights of a cell.
    pub(super) fn outline(self) -> Vec<Vec2> {
        let half: &[[f32; 2]] = match self {
            Self::Square | Self::Brick { .. } => &[[0.5, -0.5], [0.5, 0.5]],
            Self::Isometric => &[[0.5, 0.0], [0.0, 0.5]],
            Self::Hexagon { in_columns: false } => &[[0.5, -0.25], [0.5, 0.25], [0.0, 0.5]],
            Self::Hexagon { in_columns: true } => &[[0.25, -0.5], [0.5, 0.0], [0.25, 0.5]],
        };
        [1.0, -1.0].into_iter().flat_map(|side| half.iter().map(move |&corner| Vec2::from(corner) * side)).collect()
    }
}

/// Positions are on the grid's plane, in the game's units: (x, y) in 2D and (x, z) in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The outer corner of the box round cell (0, 0).
    pub origin: Vec2,
    /// Of that box.
    pub cell_size: Vec2,
    pub shape: Shape,
}

impl Default for Layout {
    fn default() -> Self {
        Self { origin: Vec2::ZERO, cell_size: Vec2::ONE, shape: Shape::Square }
    }
}

impl Layout {
    /// The same layout in meters, if there are so many of its own `units` in one.
    pub fn in_metres(self, units: Vec2) -> Self {
        Self { origin: self.origin / units, cell_size: self.cell_size / units, ..self }
    }

    /// The layout shifted so that cell centers are where an agent of that size stands: by half a cell for an even size.
    #[inline]
    pub fn for_agent(self, agent_size: impl Into<Footprint>) -> Self {
        let shift = (1 - agent_size.into().sides() % 2).as_vec2() / 2.0;
        Self { origin: self.origin + self.to_world(shift), ..self }
    }

    /// Converts an offset in columns and rows.
    #[inline]
    pub fn to_world(&self, cells: Vec2) -> Vec2 {
        self.cell_size * if self.shape == Shape::Square { cells } else { self.shape.axes() * cells }
    }

    /// The reverse of [`Self::to_world`].
    #[inline]
    pub fn to_cells(&self, offset: Vec2) -> Vec2 {
        let boxes = offset / self.cell_size;
        if self.shape == Shape::Square { boxes } else { self.shape.axes().inverse() * boxes }
    }

    /// The cell that contains `position`. It may be outside the grid.
    #[inline]
    pub fn cell_at(&self, position: Vec2) -> Cell {
        let offset = position - self.origin;
        let about_centres = || self.to_cells(offset - self.cell_size / 2.0);
        match self.shape {
            Shape::Square => floor(offset / self.cell_size),
            Shape::Isometric => floor(about_centres() + 0.5),
            Shape::Hexagon { .. } => nearest_hexagon(about_centres()),
            Shape::Brick { in_columns } => {
                let (exact, across) = (about_centres(), if in_columns { Vec2::X } else { Vec2::Y });
                let off_line = exact.dot(across) - (exact.dot(across) + 0.5).floor();
                floor(exact + 0.5 + (1.0 - across) * off_line / 2.0)
            }
        }
    }

    #[inline]
    pub fn centre(&self, cell: Cell) -> Vec2 {
        self.point(cell.as_vec2())
    }

    /// A place that is given in columns and rows from the center of cell (0, 0).
    #[inline]
    pub fn point(&self, cells: Vec2) -> Vec2 {
        self.origin
            + (if self.shape == Shape::Square { cells } else { self.shape.axes() * cells } + 0.5) * self.cell_size
    }
}

/// `floor` is a library call on plain x86-64, and a horde asks for thousands.
#[inline]
fn floor(exact: Vec2) -> Cell {
    let truncated = exact.as_ivec2();
    truncated.saturating_sub(Cell::from(exact.cmplt(truncated.as_vec2())))
}

/// Rounds all three cube coordinates, and works out the one that is furthest off from the other two.
pub(super) fn nearest_hexagon(axial: Vec2) -> Cell {
    let exact = axial.extend(-axial.element_sum());
    let (rounded, error) = (exact.round(), (exact.round() - exact).abs());
    (rounded - Vec3::AXES[error.max_position()] * rounded.element_sum()).xy().as_ivec2()
}

/// Where a grid lies in the world, in meters, and how the game numbers its cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Placement {
    pub layout: Layout,
    pub tiling: Tiling,
    pub elevation: f32,
}

impl Placement {
    /// The middle of a cell, as the game numbers it.
    pub fn centre_of(&self, tile: Cell) -> Vec3 {
        self.layout.centre(self.tiling.to_cell(tile)).extend(self.elevation).xzy()
    }

    /// The cell under a place, as the game numbers it.
    pub fn tile_at(&self, place: Vec3) -> Cell {
        self.tiling.to_tile(self.layout.cell_at(place.xz()))
    }
}
