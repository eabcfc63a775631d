//! Tests of path queries and their options.

use std::num::NonZeroU32;
use std::sync::atomic::AtomicBool;

use super::*;

fn open(side: i32) -> Grid {
    Grid::new(IVec2::splat(side)).unwrap()
}

#[test]
fn no_path_squeezes_between_two_corners() {
    let grid = drawn(&[".#", "#."]);
    assert_eq!(find(&grid, (0, 0), (1, 1), Query::default()).outcome, Outcome::Unreachable);
    assert!(!grid.is_walkable(&[Cell::ZERO, Cell::ONE], 1));
}

#[test]
fn ties_are_broken_so_that_open_ground_expands_only_the_path() {
    let path = find(&open(100), (3, 5), (90, 41), Query { max_nodes: NonZeroU32::new(9999), ..Query::default() });
    assert_eq!((path.cells.len(), path.expanded), (88, 87));
}

#[test]
fn jumping_returns_when_costs_are_uniform_again() {
    let mut grid = open(40);
    let expanded = |grid: &Grid| find(grid, (0, 0), (39, 20), Query::default()).expanded;
    grid.set_cost(Cell::new(2, 30), 0.5).unwrap();
    assert!(expanded(&grid) > 39);
    grid.set_cost(Cell::new(2, 30), 1.0).unwrap();
    assert!(expanded(&grid) < 5);
    cells_in(Cell::ZERO, grid.size()).for_each(|cell| grid.set_cost(cell, 3.0).unwrap());
    assert!(expanded(&grid) < 5);
    assert_eq!(find(&grid, (0, 0), (10, 0), Query::default()).cost, 30.0);
}

#[test]
fn a_capped_search_says_that_its_path_is_partial() {
    let grid = open(50);
    let capped = |most| find(&grid, (0, 0), (40, 0), Query { max_nodes: NonZeroU32::new(most), ..Query::default() });
    let path = capped(10);
    assert_eq!((path.outcome, path.expanded, path.cells.last()), (Outcome::Partial, 10, Some(&Cell::new(10, 0))));
    assert_eq!(capped(40).outcome, Outcome::Found);
}

#[test]
fn the_nearest_cell_is_one_that_the_start_can_reach() {
    let grid = drawn(&["#..##.", "...##."]);
    let nearest = |from, to| find(&grid, from, to, Query { nearest: true, ..Query::default() });
    for goal in [(4, 1), (5, 1), (i32::MAX, 1)] {
        let path = nearest((0, 1), goal);
        assert_eq!((path.outcome, path.cells.last()), (Outcome::Nearest, Some(&Cell::new(2, 1))));
    }
    assert_eq!(nearest((0, 0), (2, 1)).outcome, Outcome::Found);
    assert_eq!(drawn(&["#"]).nearest_open(Cell::ZERO, 1), None);
    assert_eq!(Grid::default().nearest_open(Cell::ZERO, 3), None);
}

#[test]
fn a_string_is_pulled_straight_but_not_through_a_swamp() {
    let smooth = Query { smooth: true, ..Query::default() };
    assert_eq!(find(&open(30), (0, 0), (29, 11), smooth).cells, [Cell::ZERO, Cell::new(29, 11)]);
    let swamp = drawn(&["..999..", "..999..", "......."]);
    assert!(find(&swamp, (0, 0), (6, 0), smooth).cells.iter().any(|cell| cell.y == 2));
}

#[test]
fn an_edit_forgets_only_the_clusters_that_it_touches() {
    let mut grid = open(64);
    grid.prepare(&mut Search::default(), &Query { hierarchical: true, ..Query::default() });
    assert_eq!(grid.base.hierarchy().built(), 16);
    grid.set_solid(Cell::new(5, 5), true).unwrap();
    assert_eq!(grid.base.hierarchy().built(), 15);
    grid.set_cost(Cell::new(32, 40), 2.0).unwrap();
    assert_eq!(grid.base.hierarchy().built(), 13);
}

#[test]
fn a_clone_keeps_its_cells_while_the_original_is_edited() {
    let mut grid = open(8);
    assert!(grid.connects(Cell::ZERO, Cell::new(6, 0), 2));
    let snapshot = grid.clone();
    let worker = std::thread::spawn(move || find(&snapshot, (0, 0), (6, 0), Query::default()));
    (0..8).for_each(|y| grid.set_solid(Cell::new(3, y), true).unwrap());
    assert_eq!(worker.join().unwrap().cost, 6.0);
    assert!(!grid.connects(Cell::ZERO, Cell::new(6, 0), 2));
}

#[test]
fn every_kind_of_search_can_be_cancelled() {
    let plain = Query::default();
    for query in [plain, Query { hierarchical: true, ..plain }, Query { max_nodes: NonZeroU32::new(9), ..plain }] {
        let (mut path, ends) = (Path::default(), [Cell::ZERO, Cell::splat(60)]);
        open(64).find_unless(&AtomicBool::new(true), &mut Search::default(), ends, &query, &mut path);
        assert_eq!((path.outcome, path.cells.len()), (Outcome::Cancelled, 0));
    }
}

#[test]
fn bad_cells_costs_and_sizes_are_refused_and_change_nothing() {
    let mut grid = open(4);
    for cost in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(grid.set_cost(Cell::ZERO, cost), Err(GridError::Cost(_))));
    }
    for cell in [Cell::new(4, 0), Cell::new(0, -1), Cell::MIN, Cell::MAX] {
        assert!(matches!(grid.set_solid(cell, true), Err(GridError::Outside { .. })));
        assert_eq!(find(&grid, cell, (0, 0), Query::default()), Path::default());
    }
    for size in [IVec2::new(MAX_SIDE + 1, 1), IVec2::new(1, -1), IVec2::MAX] {
        assert_eq!(grid.resize(size), Err(GridError::Size(size)));
    }
    assert_eq!(grid.revision(), 0);
}

#[test]
fn the_largest_grid_is_searched_from_corner_to_corner() {
    let (grid, last) = (open(MAX_SIDE), Cell::new(MAX_SIDE - 1, MAX_SIDE - 9));
    assert_eq!(find(&grid, (0, 0), last, Query { smooth: true, ..Query::default() }).cells, [Cell::ZERO, last]);
}
