//! Paths on the navmesh, against exact geometry.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec3};

use super::navmesh::tests::{mesh_of, rectangles};
use super::navmesh::{Barrier, BodyShape, Link, Mesh, Region};
use super::{PathPoint, Pathfinder, Pathfinding, Request};
use crate::base::ids::NodeId;
use crate::base::random::Random;

fn search(mesh: &Mesh, request: Request, barriers: &[Barrier], is_common: bool) -> Option<Vec<PathPoint>> {
    let mut finder = Pathfinder::default();
    finder.start(mesh, request, mesh.nearest(request.from, request.layers).unwrap(), barriers, is_common);
    loop {
        match finder.advance(mesh, 7) {
            Pathfinding::Unfinished => {}
            Pathfinding::Found => return Some(finder.points().to_vec()),
            Pathfinding::Blocked => return None,
        }
    }
}

fn find(mesh: &Mesh, from: Vec3, to: Vec3) -> Vec<PathPoint> {
    search(mesh, Request::new(from, to, 1), &[], false).unwrap()
}

fn length(path: &[PathPoint]) -> f32 {
    path.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum()
}

/// One-meter tiles, each a region of its own that runs up to the walls.
struct Tiles {
    open: Vec<IVec2>,
    solid: Vec<IVec2>,
    mesh: Mesh,
}

impl Tiles {
    fn new(side: i32, mut is_open: impl FnMut(IVec2) -> bool) -> Self {
        let cells = (0..side * side).map(|index| IVec2::new(index % side, index / side));
        let (open, solid): (Vec<_>, Vec<_>) = cells.partition(|&cell| is_open(cell));
        let tile = |cell: &IVec2| rectangles(0.0, &[[cell.x, cell.y, cell.x + 1, cell.y + 1].map(|it| it as f32)]);
        let mesh = mesh_of(open.iter().map(|cell| Region { inset: 0.0, ..tile(cell) }));
        Self { open, solid, mesh }
    }

    fn pick(&self, random: &mut Random) -> Vec3 {
        let cell = self.open[random.below(self.open.len())].as_vec2() + 0.5;
        vec3(cell.x, 0.0, cell.y)
    }

    /// The length of the shortest path, by Dijkstra's search over the solid tiles' corners.
    fn shortest(&self, from: Vec3, to: Vec3) -> f32 {
        let corners = self.solid.iter().flat_map(|&cell| {
            [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(|by| cell.as_vec2() + 0.5 + IVec2::from(by).as_vec2() * 0.502)
        });
        let spots = corners.filter_map(|at| self.mesh.nearest_within(vec3(at.x, 0.0, at.y), 0.0, 1));
        let mut open: Vec<_> = spots.chain(self.mesh.nearest(to, 1)).map(|spot| (spot, f32::INFINITY)).collect();
        let mut here = (self.mesh.nearest(from, 1).unwrap(), 0.0);
        while here.0.point != to && here.1 < f32::INFINITY {
            for (spot, cost) in &mut open {
                if here.1 + here.0.point.distance(spot.point) < *cost && self.mesh.reaches(here.0, *spot, 1) {
                    *cost = here.1 + here.0.point.distance(spot.point);
                }
            }
            here = open.swap_remove((0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)).unwrap());
        }
        here.1
    }

    /// How deep the body goes into a solid tile along a path.
    fn overlap(&self, path: &[PathPoint], shape: BodyShape) -> f32 {
        let points = path
            .windows(2)
            .flat_map(|pair| (0..=200).map(|step| pair[0].point.lerp(pair[1].point, step as f32 / 200.0)));
        let depth = |at: Vec2, cell: &IVec2| {
            let gap = (at + shape.centre - cell.as_vec2() - 0.5).abs() - 0.5 - shape.half_size;
            shape.radius - gap.max(Vec2::ZERO).length() - gap.max_element().min(0.0)
        };
        points.flat_map(|at| self.solid.iter().map(move |cell| depth(at.xz(), cell))).fold(0.0, f32::max)
    }
}

#[test]
fn paths_stay_on_the_mesh_and_are_nearly_the_shortest_whether_or_not_their_search_is_shared() {
    let (mut found, mut best) = ([0.0; 2], 0.0);
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let tiles = Tiles::new(16, |_| random.unit() < 0.8);
        for _ in 0..10 {
            let (from, to) = (tiles.pick(&mut random), tiles.pick(&mut random));
            let shortest = tiles.shortest(from, to);
            for is_common in [false, true] {
                let path = search(&tiles.mesh, Request::new(from, to, 1), &[], is_common).unwrap();
                assert_eq!(path[path.len() - 1].point == to, shortest.is_finite(), "seed {seed}: {from} to {to}");
                for step in path
                    .windows(2)
                    .flat_map(|pair| (0..20).map(|at| pair[0].point.lerp(pair[1].point, at as f32 / 20.0)))
                {
                    assert!(tiles.mesh.nearest_within(step, 0.04, 1).is_some(), "seed {seed}: {step} is off the mesh");
                }
                found[usize::from(is_common)] += if shortest.is_finite() { length(&path) } else { 0.0 };
            }
            best += if shortest.is_finite() { shortest } else { 0.0 };
        }
    }
    assert!(found[0] < best * 1.02 && found[1] < best * 1.03, "{found:?} against {best}");
}

#[test]
fn paths_on_tiles_keep_circles_capsules_and_boxes_out_of_the_walls() {
    let shapes = [
        BodyShape::circle(0.45),
        BodyShape { half_size: Vec2::splat(0.44), ..BodyShape::default() },
        BodyShape { half_size: Vec2::new(0.0, 0.2), radius: 0.25, ..BodyShape::default() },
        BodyShape { centre: Vec2::new(0.0, -0.2), half_size: Vec2::new(0.4, 0.25), radius: 0.0 },
    ];
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let tiles = Tiles::new(14, |cell| cell.min_element() > 0 && cell.max_element() < 13 && random.unit() < 0.75);
        for shape in shapes.repeat(3) {
            let (from, to) = (tiles.pick(&mut random), tiles.pick(&mut random));
            let request = Request { shape, edge_centred: seed % 4 == 0, ..Request::new(from, to, 1) };
            let path = search(&tiles.mesh, request, &[], false).unwrap();
            let overlap = tiles.overlap(&path, shape);
            assert!(
                overlap < 0.015,
                "seed {seed}: {shape:?} goes {overlap} m into a wall on {:.2?}",
                path.iter().map(|it| it.point.xz().to_array()).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn a_wide_body_takes_the_door_that_it_fits() {
    let tiles = Tiles::new(14, |cell| cell.x != 7 || [2, 10, 11].contains(&cell.y));
    for (radius, is_far_door) in [(0.4, false), (0.7, true), (0.95, true)] {
        let shape = BodyShape::circle(radius);
        let request = Request { shape, ..Request::new(vec3(3.0, 0.0, 2.5), vec3(11.0, 0.0, 2.5), 1) };
        let path = search(&tiles.mesh, request, &[], false).unwrap();
        assert_eq!(path.iter().any(|it| it.point.z > 9.0), is_far_door, "{radius}");
        assert!(tiles.overlap(&path, shape) < 0.015, "{radius}: {path:?}");
    }
}

#[test]
fn a_barrier_sends_a_path_through_the_other_door_and_two_block_it() {
    let tiles = Tiles::new(14, |cell| cell.x != 7 || [2, 10].contains(&cell.y));
    let request = Request::new(vec3(7.2, 0.0, 2.5), vec3(7.8, 0.0, 2.5), 1);
    let barriers = [2.0, 10.0].map(|z| Barrier([vec3(7.5, 0.0, z - 0.05), vec3(7.5, 0.0, z + 1.05)]));
    let path = search(&tiles.mesh, request, &barriers[..1], false).unwrap();
    assert!(path.iter().any(|it| it.point.z >= 10.0) && path[path.len() - 1].point == request.to, "{path:?}");
    assert_eq!(search(&tiles.mesh, request, &barriers, false), None);
}

#[test]
fn a_path_goes_round_a_region_only_if_that_is_cheaper() {
    for (enter_cost, travel_cost, goes_round) in
        [(0.0, 1.1, false), (0.0, 5.0, true), (0.5, 1.0, false), (9.0, 1.0, true)]
    {
        let plain = [
            [0.0, 0.0, 4.0, 4.0],
            [8.0, 0.0, 12.0, 4.0],
            [0.0, 4.0, 4.0, 8.0],
            [4.0, 4.0, 8.0, 8.0],
            [8.0, 4.0, 12.0, 8.0],
        ];
        let swamp = Region { enter_cost, travel_cost, ..rectangles(0.0, &[[4.0, 0.0, 8.0, 4.0]]) };
        let path = find(&mesh_of([rectangles(0.0, &plain), swamp]), vec3(2.0, 0.0, 1.0), vec3(10.0, 0.0, 1.0));
        assert_eq!(path.iter().any(|it| it.point.z >= 4.0), goes_round, "{enter_cost}, {travel_cost}");
    }
}

#[test]
fn links_are_taken_by_their_direction_layers_and_costs() {
    let mut mesh = mesh_of([rectangles(0.0, &[[0.0, 0.0, 40.0, 4.0], [0.0, 8.0, 40.0, 12.0]])]);
    let (here, over, far) = (vec3(1.0, 0.0, 1.0), vec3(1.0, 0.0, 11.0), vec3(39.0, 0.0, 1.0));
    let bridge = Link {
        node: NodeId(5),
        ends: [vec3(2.0, 0.5, 4.0), vec3(2.0, 0.5, 8.0)],
        bidirectional: false,
        layers: 1,
        enter_cost: 0.0,
        travel_cost: 1.0,
    };
    let teleporter =
        Link { node: NodeId(6), ends: [vec3(0.5, 0.0, 1.0), vec3(38.0, 0.0, 1.0)], travel_cost: 0.0, ..bridge };
    let mut links_on = |links: &[Link], from: Vec3, to: Vec3| {
        mesh.set_links(links.to_vec(), 1.0);
        mesh.commit();
        let [own, shared] = [false, true].map(|is_common| {
            let path = search(&mesh, Request::new(from, to, 1), &[], is_common).unwrap();
            (
                path.iter()
                    .filter_map(|it| if let super::OffMesh::Link(node) = it.link? { Some(node.0) } else { None })
                    .collect::<Vec<_>>(),
                path[path.len() - 1].point == to,
            )
        });
        assert_eq!(own.1, shared.1);
        own
    };
    assert_eq!(links_on(&[bridge], here, over), (vec![5], true));
    assert_eq!(links_on(&[bridge], over, here), (vec![], false));
    assert_eq!(links_on(&[Link { bidirectional: true, ..bridge }], over, here), (vec![5], true));
    assert_eq!(links_on(&[Link { layers: 2, ..bridge }], here, over), (vec![], false));
    assert_eq!(links_on(&[bridge, teleporter], here, far), (vec![6], true));
    assert_eq!(links_on(&[Link { enter_cost: 50.0, ..teleporter }], here, far), (vec![], true));
}

#[test]
fn a_region_that_comes_in_pieces_is_entered_once_and_keeps_its_own_gaps() {
    let piece = |area| Region { piece_of: Some(1), enter_cost: 100.0, ..rectangles(0.0, &[area]) };
    let mesh = mesh_of([[0.0, 0.0, 2.0, 2.0], [2.0, 0.0, 3.9, 2.0], [4.1, 0.0, 6.0, 2.0]].map(piece));
    let path = find(&mesh, vec3(1.0, 0.0, 1.0), vec3(5.0, 0.0, 1.0));
    assert_eq!(path.iter().map(|it| it.point.x).collect::<Vec<_>>(), [1.0, 3.9]);
}
