//! `WitsGrid`: conversions between cells and global positions.

use godot::prelude::*;

use super::resource::WitsGrid;
use super::{Planar, check_position, from_cell, to_cell};

impl WitsGrid {
    fn cell_under(&self, position: impl Planar) -> Vector2i {
        let cell = self.answer(|| Ok(Some(self.layout().cell_at(check_position(position)?))));
        cell.map_or(Vector2i::splat(-1), |cell| self.tile(cell))
    }
}

#[godot_api(secondary)]
impl WitsGrid {
    /// The cell for coordinates of the `TileMapLayer` that it was baked from, or for the x and z of a `GridMap`'s.
    #[func]
    fn map_to_cell(&self, coordinates: Vector2i) -> Vector2i {
        from_cell(to_cell(coordinates).saturating_sub(to_cell(self.map_origin)))
    }

    /// The reverse of `map_to_cell`.
    #[func]
    fn cell_to_map(&self, cell: Vector2i) -> Vector2i {
        from_cell(to_cell(cell).saturating_add(to_cell(self.map_origin)))
    }

    /// The cell at a global 2D position. It may be outside the grid: see `has_cell()`.
    #[func]
    fn position_to_cell(&self, position: Vector2) -> Vector2i {
        self.cell_under(position)
    }

    /// The cell under a global 3D position. It may be outside the grid: see `has_cell()`.
    #[func]
    fn position_to_cell_3d(&self, position: Vector3) -> Vector2i {
        self.cell_under(position)
    }

    /// The global 2D position of a cell's center.
    #[func]
    fn cell_to_position(&self, cell: Vector2i) -> Vector2 {
        Vector2::ZERO.moved_to(self.layout().centre(self.any_cell(cell)))
    }

    /// The global 3D position of a cell's center, at `elevation`.
    #[func]
    fn cell_to_position_3d(&self, cell: Vector2i) -> Vector3 {
        (Vector3::UP * self.elevation).moved_to(self.layout().centre(self.any_cell(cell)))
    }
}
