//! Where a grid lies in the world.

use glam::Vec2;

use super::Cell;

/// Positions are on the grid's plane, in the game's units: (x, y) in 2D and (x, z) in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The outer corner of cell (0, 0).
    pub origin: Vec2,
    pub cell_size: Vec2,
}

impl Default for Layout {
    fn default() -> Self {
        Self { origin: Vec2::ZERO, cell_size: Vec2::ONE }
    }
}

impl Layout {
    /// The same layout in other units, such as metres for pixels.
    pub fn scaled(self, factor: f32) -> Self {
        Self { origin: self.origin * factor, cell_size: self.cell_size * factor }
    }

    /// The layout shifted so that cell centres are where an agent of that size stands: by half a cell for an even size.
    pub fn for_agent(self, agent_size: u8) -> Self {
        let shift = if agent_size.is_multiple_of(2) { 0.5 } else { 0.0 };
        Self { origin: self.origin + self.cell_size * shift, ..self }
    }

    /// The cell that contains `position`. It may be outside the grid.
    #[inline]
    pub fn cell_at(&self, position: Vec2) -> Cell {
        // `floor` is a library call on plain x86-64, and a horde asks for thousands.
        let exact = (position - self.origin) / self.cell_size;
        let truncated = exact.as_ivec2();
        truncated.saturating_sub(Cell::from(exact.cmplt(truncated.as_vec2())))
    }

    #[inline]
    pub fn centre(&self, cell: Cell) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell_size
    }
}
