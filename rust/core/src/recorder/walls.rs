//! A grid's walls, as lines for a map.

use crate::navigation::grid::{Cell, Grid};

/// Where open cells meet solid ones or the outside, from corner to corner. A straight run is one line.
pub fn walls(grid: &Grid) -> Vec<[Cell; 2]> {
    let mut lines = Vec::new();
    for (along, across) in [(Cell::X, Cell::Y), (Cell::Y, Cell::X)] {
        for row in 0..=grid.size().dot(across) {
            let mut start = None;
            for step in 0..=grid.size().dot(along) {
                let corner = across * row + along * step;
                if grid.is_open(corner) != grid.is_open(corner - across) {
                    start.get_or_insert(corner);
                } else {
                    lines.extend(start.take().map(|start| [start, corner]));
                }
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_with_a_block_in_it_has_eight_walls() {
        let grid = Grid::from_fn(Cell::new(5, 3), |cell| cell.y != 1 || !(1..3).contains(&cell.x)).unwrap();
        let lines = walls(&grid);
        assert_eq!(lines.len(), 8);
        assert!(lines.contains(&[Cell::new(1, 2), Cell::new(3, 2)]));
        assert!(lines.contains(&[Cell::new(5, 0), Cell::new(5, 3)]));
    }
}
