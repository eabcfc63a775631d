//! Tests of storing a grid as bytes.

use glam::Vec2;

use super::*;

fn contents(grid: &Grid) -> Vec<(Cell, bool, f32)> {
    cells_in(Cell::ZERO, grid.size()).map(|cell| (cell, grid.is_open(cell), grid.cost(cell))).collect()
}

#[test]
fn cells_and_costs_survive_saving() {
    for grid in [Grid::default(), any_grid(&mut Random::new(3), IVec2::new(29, 13), &[0.0, 0.1, 7.0])] {
        assert_eq!(contents(&Grid::from_bytes(&grid.to_bytes()).unwrap()), contents(&grid));
    }
}

#[test]
fn damaged_or_newer_bytes_are_refused() {
    let mut bytes = drawn(&[".#3", "..#"]).to_bytes();
    assert!((0..bytes.len()).all(|length| Grid::from_bytes(&bytes[..length]).err() == Some(GridError::Damaged)));
    *bytes.last_mut().unwrap() = 0xff;
    assert_eq!(Grid::from_bytes(&bytes).err(), Some(GridError::Damaged));
    bytes[0] = 2;
    assert_eq!(Grid::from_bytes(&bytes).err(), Some(GridError::Version(2)));
}

#[test]
fn resizing_keeps_the_cells_that_remain() {
    let mut grid = drawn(&["#3#", "..."]);
    grid.resize(IVec2::new(2, 3)).unwrap();
    assert_eq!(contents(&grid), contents(&drawn(&["#3", "..", ".."])));
}

#[test]
fn cells_that_are_built_a_word_at_a_time_are_those_that_are_set_one_by_one() {
    let mut random = Random::new(6);
    for size in [(1, 1), (31, 33), (32, 32), (63, 7), (7, 64), (97, 70)].map(IVec2::from) {
        let source = Grid::from_fn(size, |_| random.unit() > 0.02).unwrap();
        let mut grid = Grid::from_bytes(&source.to_bytes()).unwrap();
        grid.resize(size + IVec2::new(5, -1)).unwrap();
        let cells = &grid.base.cells;
        for cell in cells_in(Cell::NEG_ONE, grid.size() + 1) {
            let open = grid.contains(cell) && (source.is_open(cell) || !source.contains(cell));
            assert_eq!([0, 1, 2, 3].map(|turn| cells.is_open_at(cells.turned_index(cell, turn))), [open; 4]);
            assert!([2, 3, 8, MAX_AGENT_SIZE].iter().all(|&size| grid.fits(cell, size) == fits(&grid, cell, size)));
        }
    }
}

#[test]
fn inflation_closes_the_cells_where_the_agent_would_overlap_a_wall() {
    let inflated = |radius| {
        let mut grid = drawn(&[".....", "..#..", "....."]);
        grid.inflate(radius, Vec2::splat(10.0)).unwrap();
        contents(&grid)
    };
    assert_eq!(inflated(5.0), contents(&drawn(&[".....", "..#..", "....."])));
    assert_eq!(inflated(6.0), contents(&drawn(&["..#..", ".###.", "..#.."])));
    assert_eq!(inflated(15.5), contents(&drawn(&[".###.", "#####", ".###."])));
}

#[test]
fn probing_finds_every_solid_cell() {
    let grid = any_grid(&mut Random::new(4), IVec2::new(33, 19), &[]);
    let touches = |first, size| cells_in(first, first + size).any(|cell| !grid.is_open(cell));
    assert_eq!(contents(&Grid::from_probe(grid.size(), touches).unwrap()), contents(&grid));
}
