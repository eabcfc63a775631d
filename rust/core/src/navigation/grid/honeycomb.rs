//! The navmesh of a grid whose cells have six neighbors.
//!
//! The centers of three cells that meet at a corner make a triangle. It is walkable but for what its solid cells cover,
//! once they have grown by the body's radius.

use glam::{Vec2, Vec3};

use super::cells::Cells;
use super::edits::BLOCK;
use super::{Cell, cells_in};
use crate::navigation::navmesh::Region;

/// Two solid cells that have grown by half would close the way between them.
const MOST_GROWTH: f32 = 0.47;
/// The two triangles that each cell is the first corner of a rhombus of.
const TRIANGLES: [[Cell; 3]; 2] = [[Cell::ZERO, Cell::X, Cell::Y], [Cell::X, Cell::ONE, Cell::Y]];

/// The region of one block. `inset` is in widths of a cell, and `position` places a point that is given in cells.
pub fn region(cells: &Cells, first: Cell, inset: f32, position: impl Fn(Vec2) -> Vec3) -> Region {
    let (growth, mut region) = ((2.0 * inset).min(MOST_GROWTH), Region::default());
    let mut add = |corners: &[Vec2]| {
        let start = region.vertices.len() as u32;
        region.vertices.extend(corners.iter().copied().map(&position));
        region.polygons.push((start..region.vertices.len() as u32).collect());
    };
    let edge = |open: Vec2, solid: Vec2| solid + (open - solid) * (1.0 + growth) / 2.0;
    for cell in cells_in(first - 1, (first + BLOCK - 1).min(cells.size())) {
        for mut corners in TRIANGLES.map(|triangle| triangle.map(|corner| cell + corner)) {
            let open = corners.map(|corner| cells.is_open(corner));
            // The open corners come first.
            corners.rotate_left((0..3).find(|&index| open[index] && !open[(index + 2) % 3]).unwrap_or(0));
            let [a, b, c] = corners.map(|corner| corner.as_vec2());
            let middle = (a + b + c) / 3.0;
            match open.into_iter().filter(|&open| open).count() {
                3 => add(&[a, b, c]),
                2 => {
                    let tip = c + (middle - c) * (1.0 + growth);
                    [[a, b, tip], [b, edge(b, c), tip], [a, tip, edge(a, c)]].iter().for_each(|it| add(it));
                }
                1 => add(&[a, edge(a, b), a + (middle - a) * (1.0 - growth), edge(a, c)]),
                _ => {}
            }
        }
    }
    region
}
