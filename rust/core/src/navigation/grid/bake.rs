//! The parts of baking that need no engine.

use glam::{IVec2, Vec2};

use super::{Cell, Grid, GridError, cells_in};

impl Grid {
    /// Finds the solid cells by asking whether anything `touches` a block, given by its first cell and its size.
    /// Blocks that something touches are halved, so open ground takes few questions.
    pub fn from_probe(size: IVec2, mut touches: impl FnMut(Cell, IVec2) -> bool) -> Result<Self, GridError> {
        let mut grid = Self::new(size)?;
        let mut blocks = vec![(Cell::ZERO, size)];
        while let Some((first, size)) = blocks.pop() {
            if size.min_element() == 0 || !touches(first, size) {
                continue;
            }
            if size == IVec2::ONE {
                grid.set_solid(first, true)?;
            } else {
                let axis = if size.x > size.y { IVec2::X } else { IVec2::Y };
                let half = size / 2 * axis;
                blocks.extend([(first, size * (1 - axis) + half), (first + half, size - half)]);
            }
        }
        Ok(grid)
    }

    /// Makes solid each cell whose centre is closer than `radius` to a solid cell. The grid's edge is no wall.
    pub fn inflate(&mut self, radius: f32, cell_size: Vec2) -> Result<(), GridError> {
        let size = self.size();
        let reach = (radius / cell_size.y + 0.5).min(size.y as f32) as i32;
        if radius <= 0.5 * cell_size.min_element() {
            return Ok(());
        }
        // For each cell, how many columns away the nearest solid cell of its row is.
        let mut gaps: Vec<u16> =
            cells_in(Cell::ZERO, size).map(|cell| u16::MAX * u16::from(self.is_open(cell))).collect();
        for row in gaps.chunks_mut(size.x.max(1) as usize) {
            for x in 1..row.len() {
                row[x] = row[x].min(row[x - 1].saturating_add(1));
            }
            for x in (1..row.len()).rev() {
                row[x - 1] = row[x - 1].min(row[x].saturating_add(1));
            }
        }
        for cell in cells_in(Cell::ZERO, size) {
            let is_near = ((cell.y - reach).max(0)..size.y.min(cell.y + reach + 1)).any(|y| {
                let gap = gaps[(y * size.x + cell.x) as usize];
                let apart = (Vec2::new(gap.into(), (y - cell.y).abs() as f32) - 0.5).max(Vec2::ZERO) * cell_size;
                gap != u16::MAX && apart.length_squared() < radius * radius
            });
            if is_near {
                self.set_solid(cell, true)?;
            }
        }
        Ok(())
    }
}
