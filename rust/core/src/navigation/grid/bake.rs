//! The parts of baking that need no engine.

use glam::{IVec2, Vec2};

use super::{Cell, Grid, GridError, Layout, Shape, Tiling, cells_in};
use crate::navigation::navmesh::share_along;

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

    /// As [`Self::inflate`], for the cells of any tiling.
    pub fn inflate_tiles(&mut self, radius: f32, layout: &Layout, tiling: &Tiling) -> Result<(), GridError> {
        if layout.shape == Shape::Square || radius == 0.0 {
            return self.inflate(radius, layout.cell_size);
        }
        let outline: Vec<Vec2> = layout.shape.outline().into_iter().map(|corner| corner * layout.cell_size).collect();
        let is_near = |centre: Vec2| {
            let mut sides = outline.iter().zip(outline.iter().cycle().skip(1));
            sides.any(|(&from, &to)| from.lerp(to, share_along(from, to, centre)).distance(centre) < radius)
        };
        // Each wall's reach spreads through the open cells, so that the inside of a thick wall costs nothing.
        let before = self.clone();
        let mut reached_by = vec![Cell::NEG_ONE; self.size().element_product() as usize];
        let mut open = Vec::new();
        for wall in
            cells_in(Cell::ZERO, tiling.size()).map(|tile| tiling.to_cell(tile)).filter(|&it| !before.is_open(it))
        {
            open.push(wall);
            while let Some(from) = open.pop() {
                for cell in cells_in(from - 1, from + 2).filter(|&cell| before.is_open(cell)) {
                    let mark = &mut reached_by[(cell.y * before.size().x + cell.x) as usize];
                    if std::mem::replace(mark, wall) != wall && is_near(layout.to_world((cell - wall).as_vec2())) {
                        self.set_solid(cell, true)?;
                        open.push(cell);
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes solid each cell whose center is closer than `radius` to a solid cell. The grid's edge is no wall.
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
