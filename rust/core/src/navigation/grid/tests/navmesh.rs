//! Tests of the navmesh that is made from a grid.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use slotmap::Key;

use crate::base::ids::AgentId;
use crate::base::random::Random;
use crate::locomotion::Map;
use crate::navigation::grid::{Cell, FlowField, Grid, GridNavmesh, Layout, Placement, Search, cells_in};
use crate::navigation::{PathPoint, Request};

const PLACEMENT: Placement =
    Placement { layout: Layout { origin: Vec2::new(-7.3, 2.1), cell_size: Vec2::ONE }, elevation: 2.0 };

fn centre(cell: Cell) -> Vec3 {
    PLACEMENT.layout.centre(cell).extend(PLACEMENT.elevation).xzy()
}

fn request(from: Cell, to: Cell, layers: u32) -> Request {
    Request::new(AgentId::null(), centre(from), centre(to), layers)
}

fn assert_on_mesh(map: &Map, path: &[PathPoint], layers: u32) {
    for leg in path.windows(2) {
        let from = map.mesh.nearest(leg[0].point, layers).unwrap();
        assert!(map.mesh.walk(from, leg[1].point, layers).end.point.distance(leg[1].point) < 0.01, "{leg:?}");
    }
}

#[test]
fn the_mesh_joins_what_the_grid_joins_and_holds_its_paths_through_edits() {
    let mut random = Random::new(5);
    let mut grid = Grid::from_fn(IVec2::new(70, 40), |_| random.unit() > 0.3).unwrap();
    let (mut navmesh, mut map, mut search) = (GridNavmesh::default(), Map::default(), Search::default());
    let layers = [navmesh.layer_for(0.4), navmesh.layer_for(0.1)];
    for round in 0..120 {
        let mut any = || Cell::new(random.below(70) as i32, random.below(40) as i32);
        if round % 20 == 0 {
            let cell = any();
            grid.set_solid(cell, grid.is_open(cell)).unwrap();
        }
        map.follow_grid(&mut navmesh, &grid, PLACEMENT);
        let ([from, to], layers) = ([any(), any()].map(|cell| grid.nearest_open(cell, 1).unwrap()), layers[round % 2]);
        let [start, goal] = [from, to].map(|cell| map.mesh.nearest_within(centre(cell), 0.0, layers).unwrap());
        assert_eq!(map.mesh.connected(start, goal, layers), grid.connects(from, to, 1));
        let path = navmesh.find(&grid, &mut search, &map.mesh, &request(from, to, layers));
        assert_eq!(path[path.len() - 1].point.distance(goal.point) < 0.01, grid.connects(from, to, 1));
        assert_on_mesh(&map, &path, layers);
    }
}

#[test]
fn the_mesh_keeps_a_radius_from_walls_and_a_wide_body_out_of_narrow_doors() {
    let grid = Grid::from_fn(IVec2::splat(20), |cell| cell.x != 10 || cell.y == 5).unwrap();
    let (mut navmesh, mut map) = (GridNavmesh::default(), Map::default());
    for (radius, passes) in [(0.3, true), (0.5, true), (0.8, false)] {
        let layers = navmesh.layer_for(radius);
        map.follow_grid(&mut navmesh, &grid, PLACEMENT);
        let [west, east] = [5, 15].map(|x| map.mesh.nearest(centre(Cell::new(x, 12)), layers).unwrap());
        assert_eq!(map.mesh.connected(west, east, layers), passes);
        let gap = centre(Cell::new(10, 12)).x - 0.5 - map.mesh.walk(west, east.point, layers).end.point.x;
        assert!((gap - radius).abs() < 0.025, "{gap} for {radius}");
    }
}

#[test]
fn a_field_serves_only_the_goal_that_it_leads_to() {
    let mut grid = Grid::new(IVec2::splat(20)).unwrap();
    cells_in(Cell::new(10, 0), Cell::new(11, 17)).for_each(|cell| grid.set_solid(cell, true).unwrap());
    let (mut navmesh, mut map) = (GridNavmesh::default(), Map::default());
    let layers = navmesh.layer_for(0.4);
    map.follow_grid(&mut navmesh, &grid, PLACEMENT);
    let (near, far) = (Cell::new(12, 12), Cell::new(18, 0));
    let mut field = FlowField::new(&[near, far], 1);
    let mut read = |to| navmesh.read(&grid, &mut field, &map.mesh, &request(Cell::new(2, 2), to, layers));
    assert_on_mesh(&map, &read(near).unwrap(), layers);
    assert_eq!([read(far), read(Cell::new(15, 15))], [None, None]);
}
