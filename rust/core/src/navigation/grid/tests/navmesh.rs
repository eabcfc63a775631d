//! Tests of the navmesh that is made from a grid.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::any_cell;
use crate::base::random::Random;
use crate::navigation::grid::{Cell, FlowField, Grid, GridNavmesh, Layout, Placement, Search, cells_in};
use crate::navigation::navmesh::{BodyShape, Mesh};
use crate::navigation::{PathPoint, Request};

fn placement() -> Placement {
    Placement {
        layout: Layout { origin: Vec2::new(-7.3, 2.1), ..Layout::default() },
        elevation: 2.0,
        ..Placement::default()
    }
}

fn centre(cell: Cell) -> Vec3 {
    placement().layout.centre(cell).extend(placement().elevation).xzy()
}

fn request(from: Cell, to: Cell, layers: u32) -> Request {
    Request::new(centre(from), centre(to), layers)
}

fn follow(navmesh: &mut GridNavmesh, grid: &Grid, mesh: &mut Mesh) {
    if navmesh.follow(grid, placement(), mesh) {
        mesh.commit();
    }
}

fn assert_on_mesh(mesh: &Mesh, path: &[PathPoint], layers: u32) {
    for leg in path.windows(2) {
        let from = mesh.nearest(leg[0].point, layers).unwrap();
        assert!(mesh.walk(from, leg[1].point, layers).end.point.distance(leg[1].point) < 0.01, "{leg:?}");
    }
}

#[test]
fn the_mesh_joins_what_the_grid_joins_and_holds_its_paths_through_edits() {
    let mut random = Random::new(5);
    let mut grid = Grid::from_fn(IVec2::new(70, 40), |_| random.unit() > 0.3).unwrap();
    let (mut navmesh, mut mesh, mut search) = (GridNavmesh::default(), Mesh::default(), Search::default());
    let layers = [
        navmesh.layer_for(BodyShape::circle(0.4), &placement().layout),
        navmesh.layer_for(BodyShape::circle(0.1), &placement().layout),
    ];
    for round in 0..120 {
        let mut any = || Cell::new(random.below(70) as i32, random.below(40) as i32);
        if round % 20 == 0 {
            let cell = any();
            grid.set_solid(cell, grid.is_open(cell)).unwrap();
        }
        follow(&mut navmesh, &grid, &mut mesh);
        let ([from, to], layers) = ([any(), any()].map(|cell| grid.nearest_open(cell, 1).unwrap()), layers[round % 2]);
        let [start, goal] = [from, to].map(|cell| mesh.nearest_within(centre(cell), 0.0, layers).unwrap());
        assert_eq!(mesh.connected(start, goal, layers), grid.connects(from, to, 1));
        let path = navmesh.find(&grid, &mut search, &mesh, &request(from, to, layers));
        assert_eq!(path[path.len() - 1].point.distance(goal.point) < 0.01, grid.connects(from, to, 1));
        assert_on_mesh(&mesh, &path, layers);
    }
}

#[test]
fn the_mesh_keeps_a_radius_from_walls_and_a_wide_body_out_of_narrow_doors() {
    let grid = Grid::from_fn(IVec2::splat(20), |cell| cell.x != 10 || cell.y == 5).unwrap();
    let (mut navmesh, mut mesh) = (GridNavmesh::default(), Mesh::default());
    for (radius, passes) in [(0.3, true), (0.5, true), (0.8, false)] {
        let layers = navmesh.layer_for(BodyShape::circle(radius), &placement().layout);
        follow(&mut navmesh, &grid, &mut mesh);
        let [west, east] = [5, 15].map(|x| mesh.nearest(centre(Cell::new(x, 12)), layers).unwrap());
        assert_eq!(mesh.connected(west, east, layers), passes);
        let gap = centre(Cell::new(10, 12)).x - 0.5 - mesh.walk(west, east.point, layers).end.point.x;
        assert!((gap - radius).abs() < 0.025, "{gap} for {radius}");
    }
}

#[test]
fn a_field_serves_only_the_goal_that_it_leads_to() {
    let mut grid = Grid::new(IVec2::splat(20)).unwrap();
    cells_in(Cell::new(10, 0), Cell::new(11, 17)).for_each(|cell| grid.set_solid(cell, true).unwrap());
    let (mut navmesh, mut mesh) = (GridNavmesh::default(), Mesh::default());
    let layers = navmesh.layer_for(BodyShape::circle(0.4), &placement().layout);
    follow(&mut navmesh, &grid, &mut mesh);
    let (near, far) = (Cell::new(12, 12), Cell::new(18, 0));
    let mut field = FlowField::new(&[near, far], 1);
    let mut read = |to| navmesh.read(&grid, &mut field, &mesh, &request(Cell::new(2, 2), to, layers));
    assert_on_mesh(&mesh, &read(near).unwrap(), layers);
    assert_eq!([read(far), read(Cell::new(15, 15))], [None, None]);
}

/// Fills a wall, a room or a patch of noise, or clears one.
fn edit_anywhere(grid: &mut Grid, random: &mut Random) {
    let most = [IVec2::ONE, IVec2::new(90, 1), IVec2::new(1, 90), IVec2::splat(70)][random.below(4)];
    let (share, solid) = ([0.15, 1.0][random.below(2)], random.below(4) > 0);
    let anywhere = any_cell(random, grid.size());
    let first = if random.below(2) == 0 {
        anywhere
    } else {
        (anywhere / 32 * 32 - any_cell(random, IVec2::splat(2))).max(Cell::ZERO)
    };
    for cell in cells_in(first, (first + 1 + any_cell(random, most)).min(grid.size())) {
        if random.unit() < share {
            grid.set_solid(cell, solid).unwrap();
        }
    }
}

/// How many meters a square body goes along a line before it overlaps one of the `solid` cells.
fn free_distance(solid: &[Cell], clearance: f32, from: Vec3, to: Vec3) -> f32 {
    let (start, line) = (from.xz().as_dvec2(), to.xz().as_dvec2() - from.xz().as_dvec2());
    let share = solid.iter().fold(1.0, |share: f64, &cell| {
        let [a, b] =
            [-1.0, 1.0].map(|side| (centre(cell).xz().as_dvec2() + side * f64::from(0.5 + clearance) - start) / line);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        if enters < leaves { share.min(enters) } else { share }
    });
    (share * line.length()) as f32
}

#[test]
fn a_straight_walk_crosses_pieces_and_stops_only_at_walls_through_edits() {
    /// Meters by which a walk may graze a wall.
    const GRAZE: f32 = 0.004;
    // Each is rounded up by 0.01. The meshes for the first two coincide, and those for 0.29 and 1.29 share many edges.
    const RADII: [f32; 5] = [0.01, 0.03, 0.29, 0.79, 1.29];
    for seed in 0..6 {
        let mut random = Random::new(seed);
        let mut grid = Grid::new(IVec2::new(520, 200) + any_cell(&mut random, IVec2::splat(100))).unwrap();
        let (mut navmesh, mut mesh) = (GridNavmesh::default(), Mesh::default());
        for _ in 0..5 {
            let layers = RADII.map(|radius| navmesh.layer_for(BodyShape::circle(radius), &placement().layout));
            follow(&mut navmesh, &grid, &mut mesh);
            let solid: Vec<Cell> = cells_in(Cell::NEG_ONE, grid.size() + 1).filter(|&it| !grid.is_open(it)).collect();
            for round in 0..200 {
                let (clearance, layers) = ((RADII[round % 5] + 0.01).max(0.05), layers[round % 5]);
                let (from, to) = any_line(&grid, clearance, &mut random);
                let from = mesh.nearest(from, layers).unwrap();
                let walk = mesh.walk(from, to, layers);
                let [least, most] = [GRAZE, -GRAZE].map(|more| free_distance(&solid, clearance + more, from.point, to));
                let walked = walk.end.point.distance(from.point);
                assert!((least - GRAZE..=most + GRAZE).contains(&walked), "seed {seed}: {from:?} to {to}: {walk:?}");
                assert!(walk.wall.is_some() || walk.end.point.distance(to) < GRAZE);
            }
            (0..12).for_each(|_| edit_anywhere(&mut grid, &mut random));
        }
    }
}

/// Any line, or one along the borders of blocks, or a row, column or diagonal through their corners.
fn any_line(grid: &Grid, clearance: f32, random: &mut Random) -> (Vec3, Vec3) {
    let [from, to] = [(); 2].map(|()| any_cell(random, grid.size()));
    let step = (any_cell(random, IVec2::splat(3)) - 1) * 300 + IVec2::X * i32::from(random.below(8) == 0);
    let to_border = Vec3::new(1.0, 0.0, 1.0) * (0.5 + clearance);
    match random.below(3) {
        _ if step == IVec2::ZERO => (centre(from), centre(Cell::NEG_ONE)),
        0 => (centre(from), centre(to) + Vec3::new(random.unit() as f32, 0.0, random.unit() as f32)),
        1 => (centre(from / 32 * 32), centre(from / 32 * 32 + step)),
        _ => (centre(from / 32 * 32) - to_border, centre(from / 32 * 32 + step) - to_border),
    }
}

fn sorted_borders(mesh: &Mesh, layers: u32) -> Vec<[[u32; 3]; 2]> {
    let mut borders = Vec::new();
    mesh.borders(layers, |border| borders.push([border.from, border.to].map(|end| end.to_array().map(f32::to_bits))));
    borders.sort_unstable();
    borders
}

#[test]
fn an_edited_replaced_or_resized_grid_has_the_mesh_of_a_new_one() {
    let mut random = Random::new(8);
    let mut grid = Grid::new(IVec2::new(300, 270)).unwrap();
    let (mut navmesh, mut mesh) = (GridNavmesh::default(), Mesh::default());
    for round in 0..60 {
        match round % 20 {
            12 => grid.resize(any_cell(&mut random, IVec2::splat(200)) + 150).unwrap(),
            19 => grid.replace(Grid::new(grid.size()).unwrap()),
            _ => edit_anywhere(&mut grid, &mut random),
        }
        let (mut new_navmesh, mut new_mesh) = (GridNavmesh::default(), Mesh::default());
        let layers = [0.3, 7.9].map(|radius| {
            navmesh.layer_for(BodyShape::circle(radius), &placement().layout)
                & new_navmesh.layer_for(BodyShape::circle(radius), &placement().layout)
        });
        follow(&mut navmesh, &grid, &mut mesh);
        follow(&mut new_navmesh, &grid, &mut new_mesh);
        assert!(layers.iter().all(|&it| sorted_borders(&mesh, it) == sorted_borders(&new_mesh, it)), "round {round}");
    }
}

#[test]
fn the_largest_grid_takes_little_memory_and_an_edit_leaves_far_regions_alone() {
    let mut grid = Grid::new(IVec2::splat(4096)).unwrap();
    let (mut navmesh, mut mesh) = (GridNavmesh::default(), Mesh::default());
    let layers = navmesh.layer_for(BodyShape::circle(0.4), &placement().layout);
    let taken = allocation_counter::measure(|| follow(&mut navmesh, &grid, &mut mesh));
    assert!(taken.bytes_max < 2_000_000, "{taken:?}");
    let [near, far] = [10, 600].map(|at| mesh.nearest(centre(Cell::splat(at)), layers).unwrap());
    assert_eq!(mesh.walk(near, centre(Cell::splat(4095)), layers).wall, None);
    grid.set_solid(Cell::splat(20), true).unwrap();
    follow(&mut navmesh, &grid, &mut mesh);
    assert_eq!([mesh.holds(near), mesh.holds(far)], [false, true]);
}

#[test]
fn the_mesh_moves_with_its_grid() {
    let grid = Grid::new(IVec2::splat(300)).unwrap();
    let (mut navmesh, mut mesh) = (GridNavmesh::default(), Mesh::default());
    let layers = navmesh.layer_for(BodyShape::circle(0.4), &placement().layout);
    follow(&mut navmesh, &grid, &mut mesh);
    assert!(!navmesh.follow(&grid, placement(), &mut mesh));
    assert!(navmesh.follow(&grid, Placement { elevation: 9.0, ..placement() }, &mut mesh));
    mesh.commit();
    assert_eq!(mesh.nearest(centre(Cell::splat(280)), layers).unwrap().point.y, 9.0);
}
