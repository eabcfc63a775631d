use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::*;

/// Level rectangles, each as `[x, z, x, z]`, in one region.
pub(crate) fn rectangles(height: f32, rectangles: &[[f32; 4]]) -> Region {
    let mut region = Region::default();
    for &[x0, z0, x1, z1] in rectangles {
        add_polygon(&mut region, [[x0, z0], [x1, z0], [x1, z1], [x0, z1]].map(|[x, z]| vec3(x, height, z)));
    }
    region
}

fn add_polygon(region: &mut Region, corners: impl IntoIterator<Item = Vec3>) {
    let first = region.vertices.len() as u32;
    region.vertices.extend(corners);
    region.polygons.push((first..region.vertices.len() as u32).collect());
}

pub(crate) fn mesh_of(regions: impl IntoIterator<Item = Region>) -> Mesh {
    let mut mesh = Mesh::default();
    (0..).zip(regions).for_each(|(id, region)| mesh.set_region(id, region));
    mesh.commit();
    mesh
}

fn spot(mesh: &Mesh, x: f32, y: f32, z: f32) -> Spot {
    mesh.nearest(vec3(x, y, z), u32::MAX).unwrap()
}

const SIDE: i32 = 10;

/// Hilly one-meter tiles with holes, dealt out among three regions, then turned and moved.
struct Maze {
    open: Vec<IVec2>,
    turn: Quat,
    shift: Vec3,
    mesh: Mesh,
    random: Random,
}

impl Maze {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let turn = Quat::from_rotation_y(if seed.is_multiple_of(2) { 0.0 } else { random.between(0.0, 6.0) as f32 });
        let tiles = (0..SIDE * SIDE).map(|i| IVec2::new(i % SIDE, i / SIDE));
        let open = tiles.filter(|_| random.unit() < 0.8).collect();
        let mut maze = Self { open, turn, shift: vec3(200.0, 3.0, -90.0), mesh: Mesh::default(), random };
        let mut regions = vec![Region { edge_connections: false, ..Region::default() }; 3];
        for tile in maze.open.clone() {
            let mut corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|by| maze.world((tile + IVec2::from(by)).as_vec2()));
            corners.rotate_left(maze.random.below(4));
            if maze.random.unit() < 0.5 {
                corners.reverse();
            }
            add_polygon(&mut regions[maze.random.below(3)], corners);
        }
        maze.mesh = mesh_of(regions);
        maze
    }

    fn world(&self, at: Vec2) -> Vec3 {
        self.turn * vec3(at.x, 0.3 * (at.x - 4.0).abs() + 0.2 * (at.y - 6.0).abs(), at.y) + self.shift
    }

    fn local(&self, at: Vec3) -> Vec2 {
        (self.turn.inverse() * (at - self.shift)).xz()
    }

    fn distance_outside(&self, at: Vec2) -> f32 {
        let to_tile = |tile: &IVec2| at.clamp(tile.as_vec2(), tile.as_vec2() + 1.0).distance(at);
        self.open.iter().map(to_tile).fold(f32::INFINITY, f32::min)
    }

    fn any_spot(&mut self) -> Spot {
        let tile = self.open[self.random.below(self.open.len())].as_vec2();
        let within = Vec2::from_array([(); 2].map(|()| self.random.between(0.01, 0.99) as f32));
        self.mesh.nearest(self.world(tile + within), 1).unwrap()
    }

    fn assert_on_surface(&self, spot: Spot) {
        let at = self.local(spot.point);
        assert!(self.distance_outside(at) < 0.003, "{at} is off the mesh");
        assert!((self.world(at).y - spot.point.y).abs() < 0.003, "the height at {at} is wrong");
    }
}

#[test]
fn the_nearest_point_matches_a_scan_of_every_triangle() {
    for seed in 0..20 {
        let mut maze = Maze::new(seed);
        for _ in 0..100 {
            let point = maze.shift + Vec3::from_array([(); 3].map(|()| maze.random.between(-12.0, 12.0) as f32));
            let found = maze.mesh.nearest(point, 1).unwrap();
            maze.assert_on_surface(found);
            let distance = found.point.distance(point);
            let triangles = maze.mesh.patches.iter().flat_map(|patch| &patch.triangles);
            assert!(triangles.map(|triangle| triangle.nearest(point)).all(|at| at.distance(point) > distance - 1e-4));
            let around = (0..16).map(|i| maze.local(found.point) + Vec2::from_angle(i as f32 * 0.4) * 0.2);
            let mut around = around.filter(|&at| maze.distance_outside(at) == 0.0);
            assert!(around.all(|at| maze.world(at).distance(point) > distance - 1e-3));
            assert!(maze.mesh.nearest_within(point, distance - 0.01, 1).is_none());
        }
    }
}

#[test]
fn a_walk_stops_exactly_where_the_ground_ends() {
    for seed in 0..30 {
        let mut maze = Maze::new(seed);
        for _ in 0..100 {
            let (from, to) = (maze.any_spot(), maze.any_spot());
            let walk = maze.mesh.walk(from, to.point, 1);
            maze.assert_on_surface(walk.end);
            let (start, end) = (maze.local(from.point), maze.local(walk.end.point));
            assert!((0..100).all(|i| maze.distance_outside(start.lerp(end, i as f32 / 100.0)) < 0.003));
            match walk.wall {
                None => assert!(walk.end.point.distance(to.point) < 0.003),
                Some(normal) => {
                    assert!(normal.dot(to.point - from.point) < 0.0);
                    assert!(maze.distance_outside(maze.local(walk.end.point - normal * 0.001)) > 0.0);
                }
            }
        }
    }
}

#[test]
fn a_walk_from_corner_to_corner_may_graze_borders() {
    let mut passed = 0;
    for seed in 0..60 {
        let mut maze = Maze::new(seed);
        let is_open = |maze: &Maze, at: IVec2| maze.open.contains(&at);
        // Tiles that touch only at a point are not joined.
        let pinches: Vec<Vec2> = (0..SIDE * SIDE)
            .map(|i| IVec2::new(i % SIDE, i / SIDE))
            .filter(|&at| {
                let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|by| is_open(&maze, at - by));
                a == c && b == d && a != b
            })
            .map(|at| at.as_vec2())
            .collect();
        for _ in 0..200 {
            let [a, b] = [(); 2].map(|()| maze.open[maze.random.below(maze.open.len())].as_vec2());
            if pinches.iter().any(|&pinch| a.lerp(b, share_along(a, b, pinch)).distance(pinch) < 0.01) {
                continue;
            }
            let clear = (0..300).all(|i| maze.distance_outside(a.lerp(b, i as f32 / 300.0)) < 1e-5);
            let [from, to] = [a, b].map(|at| maze.mesh.nearest(maze.world(at), 1).unwrap());
            assert_eq!(maze.mesh.reaches(from, to, 1), clear, "seed {seed}, from {a} to {b}");
            passed += usize::from(clear);
        }
    }
    assert!(passed > 2000);
}

#[test]
fn sliding_never_leaves_the_surface_or_outruns_the_step() {
    for seed in 0..20 {
        let mut maze = Maze::new(seed);
        let mut at = maze.any_spot();
        for _ in 0..60 {
            let step = Quat::from_rotation_y(maze.random.between(0.0, 6.3) as f32) * Vec3::X * 0.07;
            for _ in 0..40 {
                let next = maze.mesh.slide(at, step, 1);
                maze.assert_on_surface(next);
                assert!(next.point.xz().distance(at.point.xz()) < 0.073);
                at = next;
            }
        }
    }
}

#[test]
fn a_slanted_step_slides_along_a_border_and_rests_in_the_corner() {
    let mesh = mesh_of([rectangles(0.0, &[[0.0, 0.0, 2.0, 1.0], [2.0, 0.0, 4.0, 1.0]])]);
    let mut at = spot(&mesh, 0.0, 0.0, 0.9);
    for step in 1..=50 {
        at = mesh.slide(at, vec3(0.1, 0.0, 0.1), 1);
        assert!(at.point.distance(vec3((step as f32 * 0.1).min(4.0), 0.0, 1.0)) < 0.002, "{step}: {at:?}");
    }
}

#[test]
fn components_and_borders_match_the_tiles() {
    for seed in 0..30 {
        let mut maze = Maze::new(seed);
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let from = maze.any_spot();
        let mut reached = vec![maze.local(from.point).floor().as_ivec2()];
        while let Some(&tile) =
            maze.open.iter().find(|&&at| !reached.contains(&at) && sides.iter().any(|&by| reached.contains(&(at + by))))
        {
            reached.push(tile);
        }
        for _ in 0..50 {
            let to = maze.any_spot();
            assert_eq!(maze.mesh.connected(from, to, 1), reached.contains(&maze.local(to.point).floor().as_ivec2()));
            let chosen = maze.mesh.random_point(from, 4.0, 1, &mut maze.random);
            maze.assert_on_surface(chosen);
            let at = maze.local(chosen.point);
            assert!(reached.iter().any(|tile| (at - tile.as_vec2() - 0.5).abs().max_element() < 0.501));
            assert!(chosen.point.xz().distance(from.point.xz()) <= 4.001);
        }
        let mut all = Vec::new();
        maze.mesh.borders(1, |border| all.push(border));
        let beside = maze.open.iter().flat_map(|&tile| sides.map(|by| tile + by));
        assert_eq!(all.len(), beside.filter(|tile| !maze.open.contains(tile)).count());
        let middle = |border: &Border| border.from.midpoint(border.to);
        assert!(
            all.iter().all(|border| maze.distance_outside(maze.local(middle(border) - border.normal * 0.1)) > 0.09)
        );
        all.retain(|border| border.nearest(from.point).xz().distance(from.point.xz()) <= 2.5);
        let mut near = Vec::new();
        maze.mesh.borders_near(from.point, 2.5, 9.0, 1, |border| near.push(border));
        assert!(near.len() == all.len() && near.iter().all(|border| all.contains(border)));
    }
}

#[test]
fn random_points_cover_a_room_evenly_whatever_the_radius() {
    let mesh = mesh_of([rectangles(0.0, &[[0.0, 0.0, 1.0, 4.0], [1.0, 0.0, 8.0, 4.0]])]);
    let (mut random, mut strips) = (Random::new(1), [0; 8]);
    for _ in 0..4000 {
        strips[mesh.random_point(spot(&mesh, 0.5, 0.0, 1.0), f32::INFINITY, 1, &mut random).point.x as usize] += 1;
    }
    assert!(strips.iter().all(|count| (420..580).contains(count)), "{strips:?}");
}

#[test]
fn a_ramp_leads_to_the_upper_floor_and_the_lower_stays_apart() {
    let mut region = rectangles(0.0, &[[0.0, 0.0, 2.0, 2.0], [0.0, 2.0, 2.0, 4.0], [2.0, 2.0, 12.0, 4.0]]);
    add_polygon(&mut region, [vec3(2.0, 0.0, 0.0), vec3(8.0, 3.0, 0.0), vec3(8.0, 3.0, 2.0), vec3(2.0, 0.0, 2.0)]);
    let mesh = mesh_of([region, rectangles(3.0, &[[8.0, 0.0, 12.0, 4.0]])]);
    let (foot, above, below) = (spot(&mesh, 1.0, 0.0, 0.5), spot(&mesh, 11.0, 2.0, 2.5), spot(&mesh, 11.0, 1.0, 2.5));
    assert_eq!((above.point.y, below.point.y), (3.0, 0.0));
    assert!(mesh.reaches(foot, above, 1) && !mesh.reaches(foot, below, 1) && mesh.connected(above, below, 1));
    assert_eq!(mesh.locate(vec3(5.0, 1.0, 1.0), 1.0, 1).unwrap().point, vec3(5.0, 1.5, 1.0));
    let mut heights = Vec::new();
    mesh.borders_near(above.point, 1.2, 1.0, 1, |border| heights.push(border.from.y));
    assert_eq!(heights, [3.0]);
}

fn border_length(mesh: &Mesh, layers: u32) -> f32 {
    let mut length = 0.0;
    mesh.borders(layers, |border| length += border.from.distance(border.to));
    length
}

#[test]
fn regions_join_across_the_margin_only_where_they_face_each_other() {
    for (gap, edge_connections, joined) in
        [(0.2, true, true), (-0.1, true, true), (0.3, true, false), (0.2, false, false)]
    {
        let annex = Region { edge_connections, ..rectangles(0.0, &[[4.0 + gap, 1.0, 8.0 + gap, 3.0]]) };
        let mesh = mesh_of([rectangles(0.0, &[[0.0, 0.0, 4.0, 4.0]]), annex]);
        let (inside, outside) = (spot(&mesh, 1.0, 0.0, 2.0), spot(&mesh, 7.0, 0.0, 2.5));
        assert_eq!([mesh.reaches(inside, outside, 1), mesh.reaches(outside, inside, 1)], [joined; 2]);
        assert_eq!(mesh.connected(inside, outside, 1), joined);
        assert!(!mesh.reaches(spot(&mesh, 3.5, 0.0, 0.2), outside, 1));
        assert!((border_length(&mesh, 1) - if joined { 24.0 } else { 28.0 }).abs() < 0.01);
    }
}

#[test]
fn small_steps_go_any_way_through_a_gap_between_regions() {
    let left = rectangles(0.0, &[[0.0, 0.0, 4.0, 3.0], [0.0, 3.0, 4.0, 8.0]]);
    let mesh = mesh_of([left, rectangles(0.0, &[[4.2, 0.0, 8.0, 5.0], [4.2, 5.0, 8.0, 8.0]])]);
    let (mut random, mut at) = (Random::new(3), spot(&mesh, 4.0, 0.0, 4.0));
    for leg in 0..2000 {
        let x = if leg % 3 == 0 { at.point.x } else { random.between(3.9, 4.3) as f32 };
        let goal = vec3(x, 0.0, random.between(0.5, 7.5) as f32);
        let step = (goal - at.point) / 20.0;
        (0..20).for_each(|_| at = mesh.slide(at, step, 1));
        assert!(at.point.distance(goal) < 0.01, "leg {leg} ended at {at:?}, not {goal}");
    }
}

#[test]
fn a_door_follows_its_layers_and_every_change_to_its_region() {
    let door = Region { layers: 2, ..rectangles(0.0, &[[2.0, 0.0, 3.0, 2.0]]) };
    let mut mesh = mesh_of([rectangles(0.0, &[[0.0, 0.0, 2.0, 2.0], [3.0, 0.0, 5.0, 2.0]]), door.clone()]);
    let (a, b, sill) = (spot(&mesh, 1.0, 0.0, 1.0), spot(&mesh, 4.0, 0.0, 1.0), spot(&mesh, 2.5, 0.0, 1.0));
    let passes =
        |mesh: &Mesh, layers| (mesh.reaches(a, b, layers), mesh.connected(a, b, layers), border_length(mesh, layers));
    let (open, shut) = ((true, true, 14.0), (false, false, 16.0));
    assert_eq!([passes(&mesh, 3), passes(&mesh, 1)], [open, shut]);
    assert_eq!(mesh.patch_of(mesh.nearest(a.point, 2).unwrap()).map(|patch| patch.region), Some(1));
    mesh.set_region(1, door.clone());
    mesh.commit();
    assert_eq!(mesh.version(), 1);
    mesh.set_region(1, Region { enabled: false, ..door.clone() });
    mesh.commit();
    assert_eq!((passes(&mesh, 3), mesh.version(), mesh.holds(a), mesh.holds(sill)), (shut, 2, true, false));
    mesh.set_region(1, door);
    mesh.commit();
    assert_eq!((passes(&mesh, 3), mesh.holds(sill)), (open, false));
    mesh.remove_region(1);
    mesh.commit();
    assert_eq!(passes(&mesh, 3), shut);
    mesh.remove_region(0);
    mesh.commit();
    assert!(mesh.is_empty() && mesh.nearest(a.point, 3).is_none() && mesh.slide(a, Vec3::X, 3) == a);
}

#[test]
fn a_sliver_with_no_area_still_joins_its_neighbours() {
    let mut region = rectangles(0.0, &[[0.0, 0.0, 2.0, 2.0], [2.0, 0.0, 4.0, 1.0], [2.0, 1.0, 4.0, 2.0]]);
    add_polygon(&mut region, [vec3(2.0, 0.0, 0.0), vec3(2.0, 0.0, 1.0), vec3(2.0, 0.0, 2.0)]);
    let mesh = mesh_of([region]);
    for z in [0.3, 1.0, 1.7] {
        let (a, b) = (spot(&mesh, 1.0, 0.0, z), spot(&mesh, 3.0, 0.0, z));
        assert!(mesh.reaches(a, b, 1) && mesh.reaches(b, a, 1));
    }
}

#[test]
fn senseless_polygons_and_points_are_harmless() {
    let mut region = rectangles(0.0, &[[0.0, 0.0, 2.0, 2.0]]);
    region.polygons.extend([vec![], vec![0, 1], vec![0, 1, 99], vec![1, 1, 1]]);
    add_polygon(&mut region, [Vec3::NAN, Vec3::X, Vec3::INFINITY]);
    let mesh = mesh_of([region, Region::default()]);
    assert_eq!(border_length(&mesh, 1), 8.0);
    let at = spot(&mesh, 1.0, 0.0, 0.5);
    for bad in [Vec3::NAN, Vec3::INFINITY, Vec3::NEG_INFINITY] {
        assert!(mesh.nearest(bad, 1).is_none() && mesh.walk(at, bad, 1).wall.is_some());
        assert_eq!(mesh.slide(at, bad, 1), at);
        assert!(mesh.random_point(at, bad.x, 1, &mut Random::new(0)).point.is_finite());
    }
}
