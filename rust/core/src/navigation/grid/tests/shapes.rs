//! Hexagons, occupied cells and sight, on random grids.

use glam::Vec3Swizzles;

use super::*;
use crate::navigation::navmesh::{BodyShape, Mesh};

const SIZE: IVec2 = IVec2::new(40, 36);

#[test]
fn tiles_and_cells_convert_both_ways_and_places_fall_in_their_own_cells() {
    for (in_columns, numbering) in
        [false, true].into_iter().flat_map(|it| Numbering::ALL.map(|numbering| (it, numbering)))
    {
        for shape in [Shape::Isometric, Shape::Brick { in_columns }, Shape::Hexagon { in_columns }] {
            let tiling = Tiling::new(shape, numbering, in_columns, IVec2::new(7, 10)).unwrap();
            let (layout, grid) =
                (tiling.layout(Layout::default()), tiling.spread(Grid::new(tiling.size()).unwrap()).unwrap());
            for tile in cells_in(Cell::splat(-3), Cell::splat(13)) {
                let cell = tiling.to_cell(tile);
                assert_eq!((tiling.to_tile(cell), grid.is_open(cell)), (tile, tiling.contains(tile)));
                assert!(
                    shape
                        .outline()
                        .into_iter()
                        .all(|corner| layout.cell_at(layout.centre(cell) + corner * 0.99) == cell)
                );
            }
        }
    }
}

#[test]
fn hexagonal_paths_are_cheapest_and_components_follow_edits() {
    for seed in 0..30 {
        let mut random = Random::new(seed);
        let mut grid = any_grid(&mut random, SIZE, if seed % 2 == 0 { &[] } else { &[0.5, 3.0] });
        grid.set_moves(Moves::Six);
        for _ in 0..12 {
            for cell in [(); 9].map(|()| any_cell(&mut random, SIZE)) {
                grid.set_solid(cell, random.unit() < 0.7).unwrap();
            }
            let [from, to] = [(); 2].map(|()| any_cell(&mut random, SIZE));
            let path = find(&grid, from, to, Query::default());
            let cheapest = dijkstra(&grid, &[to], 1)(from);
            assert_eq!(grid.connects(from, to, 1), cheapest.is_finite());
            if cheapest.is_finite() {
                assert_same_cost(walk(&grid, &path.cells, 1), cheapest);
                assert_same_cost(path.cost, cheapest);
            }
        }
    }
}

#[test]
fn the_mesh_of_hexagons_joins_what_the_grid_joins_through_edits() {
    let mut random = Random::new(2);
    let mut grid = Grid::from_fn(SIZE, |_| random.unit() > 0.45).unwrap();
    grid.set_moves(Moves::Six);
    let layout = Layout { shape: Shape::Hexagon { in_columns: true }, ..Layout::default() };
    let (mut navmesh, mut mesh) = (GridNavmesh::default(), Mesh::default());
    let layers = navmesh.layer_for(BodyShape::circle(0.15), &layout);
    for _ in 0..60 {
        let edited = any_cell(&mut random, SIZE);
        grid.set_solid(edited, grid.is_open(edited)).unwrap();
        navmesh.follow(&grid, Placement { layout, ..Placement::default() }, &mut mesh);
        mesh.commit();
        let cells = [edited, any_cell(&mut random, SIZE)].map(|cell| grid.nearest_open(cell, 1).unwrap());
        let [from, to] =
            cells.map(|cell| mesh.nearest_within(layout.centre(cell).extend(0.0).xzy(), 1e-3, layers).unwrap());
        assert_eq!(mesh.connected(from, to, layers), grid.connects(cells[0], cells[1], 1));
    }
}

#[test]
fn sight_is_symmetric_and_shows_a_room_with_its_walls_and_nothing_behind_them() {
    for (seed, moves) in (0..6).zip([Moves::Eight, Moves::Six].into_iter().cycle()) {
        let mut random = Random::new(seed);
        let mut grid = any_grid(&mut random, SIZE, &[]);
        grid.set_moves(moves);
        let centre = grid.nearest_open(SIZE / 2, 1).unwrap();
        let seen = grid.visible_cells(centre, 9);
        for cell in cells_in(centre - 10, centre + 10).filter(|&cell| grid.is_open(cell)) {
            assert_eq!(seen.contains(&cell), grid.visible_cells(cell, 9).contains(&centre));
        }
    }
    let room = drawn(&["########..", "#......#..", "#......#..", "########.."]);
    assert!(room.visible_cells(Cell::ONE, 20).into_iter().eq(cells_in(Cell::ZERO, Cell::new(8, 4))));
    assert!(!drawn(&[".#", "#."]).sees(Cell::ZERO, Cell::ONE));
}

#[test]
fn an_occupied_cell_keeps_its_own_cost_and_is_not_stored() {
    let mut grid = drawn(&["...", ".3.", "..."]);
    let bytes = grid.to_bytes();
    for cell in cells_in(Cell::X, Cell::new(2, 3)) {
        grid.set_occupied(cell, true).unwrap();
    }
    assert_eq!(
        (grid.cost(Cell::ONE), grid.to_bytes(), find(&grid, (0, 0), (2, 0), Query::default()).cost),
        (3.0, bytes, 10.0)
    );
    grid.set_occupied(Cell::new(1, 2), false).unwrap();
    let step =
        |taken: Cell| grid.first_step(&mut Search::default(), [Cell::ZERO, Cell::new(2, 0)], |cell| cell == taken);
    assert_eq!([step(Cell::NEG_ONE), step(Cell::new(1, 2))], [Some(Cell::Y), Some(Cell::X)]);
}
