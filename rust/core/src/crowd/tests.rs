use glam::{Quat, Vec3, vec3};

use super::*;
use crate::base::random::Random;
use crate::navigation::navmesh::tests::{mesh_of, rectangles};

const RADIUS: f32 = 0.4;
const SPEED: f32 = 2.0;
/// Walkers that count as arrived this far from their goal walk on, to make room.
const PASSING: f32 = 6.0;

struct Walker {
    mover: Mover,
    /// The next is last.
    route: Vec<Vec3>,
    within: f32,
    arrived: bool,
}

#[derive(Default)]
struct Scene {
    walkers: Vec<Walker>,
    mesh: Option<Mesh>,
    outline: Vec<Vec3>,
    crowd: Crowd,
    scratch: Scratch,
    deepest_overlap: f32,
    /// The farthest that the mesh had to hold a walker back in one frame.
    hardest_bump: f32,
    /// Changes of velocity, added up, in meters a second.
    shaking: f32,
}

impl Scene {
    fn on(rooms: &[[f32; 4]]) -> Self {
        Self { mesh: Some(mesh_of([rectangles(0.0, rooms)])), ..Self::default() }
    }

    fn add(&mut self, position: Vec3, goal: Vec3) -> &mut Walker {
        let mover = Mover { position, radius: RADIUS, ..Mover::default() };
        self.walkers.push(Walker { mover, route: vec![goal], within: 0.2, arrived: false });
        self.walkers.last_mut().unwrap()
    }

    fn step(&mut self, delta: f32) {
        self.crowd.clear();
        for Walker { mover, route, within, arrived } in &mut self.walkers {
            let sees =
                |mesh: &Mesh, &to: &Vec3| mesh.walk(mesh.nearest(mover.position, 1).unwrap(), to, 1).wall.is_none();
            let next = route.iter().find(|to| self.mesh.as_ref().is_none_or(|mesh| sees(mesh, to)));
            mover.room = mover.position.distance(route[0]) - *within;
            *arrived |= mover.room <= 0.0;
            let way = *next.unwrap_or(&route[route.len() - 1]) - mover.position;
            mover.wanted = if *arrived && (*within < PASSING || way.length() < 1.0) {
                Vec3::ZERO
            } else {
                way.normalize_or_zero() * SPEED
            };
            self.crowd.add(*mover);
        }
        self.crowd.add_outline(&self.outline, 2.0, 1);
        self.crowd.index();
        for (index, Walker { mover, .. }) in self.walkers.iter_mut().enumerate() {
            let velocity = self.crowd.avoid(index, delta, self.mesh.as_ref().map(|mesh| (mesh, 1)), &mut self.scratch);
            assert!(velocity.length() < SPEED + 0.01);
            let mut to = mover.position + velocity * delta;
            if let Some(mesh) = &self.mesh {
                let slid = mesh.slide(mesh.nearest(mover.position, 1).unwrap(), velocity * delta, 1).point;
                self.hardest_bump = self.hardest_bump.max(slid.distance(to));
                to = slid;
            }
            self.shaking += velocity.distance(mover.velocity);
            (mover.velocity, mover.position) = ((to - mover.position) / delta, to);
        }
        self.deepest_overlap = self.deepest_overlap.max(self.overlap());
    }

    fn overlap(&self) -> f32 {
        let movers = || self.walkers.iter().map(|walker| &walker.mover);
        let pairs = movers().enumerate().flat_map(|(i, a)| movers().take(i).map(move |b| (a, b)));
        pairs.map(|(a, b)| a.radius + b.radius - a.position.distance(b.position)).fold(0.0, f32::max)
    }

    /// Everyone arrives in time, at `rate` frames a second, and nobody steps into another.
    #[track_caller]
    fn finishes_at(&mut self, rate: f32, seconds: f32) {
        let done = (0..(seconds * rate) as usize).position(|_| {
            self.step(rate.recip());
            self.walkers.iter().all(|walker| walker.arrived)
        });
        let late: Vec<_> =
            self.walkers.iter().filter(|walker| !walker.arrived).map(|walker| walker.mover.position).collect();
        assert!(done.is_some(), "still on their way: {late:?}");
        assert!(self.deepest_overlap < 0.01, "an overlap of {}", self.deepest_overlap);
    }

    #[track_caller]
    fn finishes_in(&mut self, seconds: f32) {
        self.finishes_at(60.0, seconds);
    }
}

fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

fn on_circle(index: usize, count: usize, radius: f32) -> Vec3 {
    Quat::from_rotation_y(index as f32 / count as f32 * std::f32::consts::TAU) * Vec3::X * radius
}

#[test]
fn two_who_meet_head_on_pass_smoothly_in_a_corridor_with_room_for_both() {
    for z in [0.0, 0.2, 0.5, 1.0] {
        let mut scene = Scene::on(&[[0.0, 0.0, 5.0, 1.0], [5.0, 0.0, 10.0, 1.0]]);
        scene.add(at(0.0, z), at(10.0, z));
        scene.add(at(10.0, z), at(0.0, z));
        scene.finishes_in(6.0);
        assert!(scene.hardest_bump < 0.002 && scene.shaking < 18.0);
    }
}

#[test]
fn two_groups_pass_through_each_other_in_a_corridor() {
    for seed in 0..6 {
        let (mut scene, mut random) = (Scene::on(&[[-30.0, 0.0, 30.0, 3.0]]), Random::new(seed));
        for i in 0..24 {
            let (side, z) = (if i < 12 { 1.0 } else { -1.0 }, (i % 3) as f32 + random.between(0.42, 0.58) as f32);
            scene.add(at(side * (4 + i % 12 / 3) as f32, z), at(side * -25.0, z)).within = 12.0;
        }
        scene.finishes_in(35.0);
    }
}

/// Two rooms, and between them a door through which one agent fits at a time.
fn door() -> Scene {
    let mut rooms = vec![[-0.5, -0.2, 0.5, 0.2]];
    for [x0, x1] in [[-12.0, -0.5], [0.5, 12.0]] {
        rooms.extend([[x0, -6.0, x1, -0.2], [x0, -0.2, x1, 0.2], [x0, 0.2, x1, 6.0]]);
    }
    Scene::on(&rooms)
}

fn through_door(scene: &mut Scene, from: Vec3, lane: f32) {
    let side = from.x.signum();
    let walker = scene.add(from, at(side * -11.0, lane));
    walker.route.extend([at(side * -0.6, 0.0), at(side * 0.5, 0.2_f32.copysign(from.z))]);
    walker.within = PASSING;
}

#[test]
fn twenty_get_through_one_door() {
    for (seed, rate) in [(0, 60.0), (1, 60.0), (2, 60.0), (3, 30.0), (4, 30.0), (5, 15.0)] {
        let (mut scene, mut random) = (door(), Random::new(seed));
        for i in 0..20 {
            let z = (i % 5) as f32 - 2.0 + if seed == 0 { 0.0 } else { random.between(-0.09, 0.09) as f32 };
            through_door(&mut scene, at(-3.0 - (i / 5) as f32, z), z * 2.0);
        }
        scene.finishes_at(rate, 25.0);
    }
}

#[test]
fn those_who_meet_at_a_door_take_turns() {
    for each_side in [1, 2, 3, 5, 8] {
        let mut scene = door();
        for i in 0..each_side {
            for side in [-1.0, 1.0] {
                through_door(&mut scene, at(side * (3 + i / 2) as f32, (i % 2) as f32), 0.0);
            }
        }
        scene.finishes_in(30.0);
    }
}

fn circle(count: usize) -> Scene {
    let mut scene = Scene::default();
    for i in 0..count {
        scene.add(on_circle(i, count, 10.0), -on_circle(i, count, 10.0));
    }
    scene
}

#[test]
fn agents_on_a_circle_swap_sides_despite_exact_symmetry() {
    for count in [2, 3, 4, 8, 24, 60] {
        circle(count).finishes_in(12.0 + count as f32 * 0.3);
    }
}

#[test]
fn the_same_crowd_moves_the_same_way_every_time() {
    let run = || {
        let mut scene = circle(12);
        (0..400).for_each(|_| scene.step(1.0 / 60.0));
        scene.walkers.iter().map(|walker| walker.mover).collect::<Vec<_>>()
    };
    assert_eq!(run(), run());
}

#[test]
fn a_group_from_one_side_surrounds_its_target() {
    let mut scene = Scene::default();
    scene.add(Vec3::ZERO, Vec3::ZERO).mover.steers = false;
    for i in 0..10 {
        scene.add(at(6.0 + (i / 2) as f32, (i % 2) as f32 - 0.5), Vec3::ZERO).within = 1.8;
    }
    for _ in 0..900 {
        scene.step(1.0 / 60.0);
        scene.walkers.iter_mut().for_each(|walker| walker.mover.steers = !walker.arrived);
    }
    scene.finishes_in(0.1);
    assert!(scene.walkers.iter().filter(|walker| walker.mover.position.x < 0.0).count() >= 3);
}

#[test]
fn whoever_does_not_give_way_keeps_a_straight_line() {
    let changes: [fn(&mut Mover); 3] = [|it| it.steers = false, |it| it.priority = 2.0, |it| it.mask = 0];
    for (change, goal) in changes.into_iter().flat_map(|change| [(change, -5.0), (change, 2.0)]) {
        let mut scene = Scene::default();
        change(&mut scene.add(at(-5.0, 0.0), at(5.0, 0.0)).mover);
        scene.add(at(2.0, 0.0), at(goal, 0.0));
        scene.finishes_in(5.5);
        assert!(scene.walkers[0].mover.position.z.abs() < 0.03);
    }
}

#[test]
fn other_floors_and_other_layers_are_ignored() {
    let me = Mover { wanted: Vec3::X, ..Mover::default() };
    let ahead = Mover { position: Vec3::X * 1.2, ..Mover::default() };
    let answer = |other| {
        let mut crowd = Crowd::default();
        crowd.add(me);
        crowd.add(other);
        crowd.index();
        let answer = crowd.avoid(0, 0.1, None, &mut Scratch::default());
        let has_company = |distance| {
            let mut found = false;
            crowd.others_near(0, me.position, distance, |_, _| found = true);
            found
        };
        assert_eq!([1.1, 1.3].map(has_company), [false, answer != me.wanted]);
        answer
    };
    assert_ne!(answer(ahead), me.wanted);
    for position in [vec3(1.2, 3.0, 0.0), vec3(1.2, -3.0, 0.0), Vec3::NAN, Vec3::INFINITY, Vec3::splat(1e30)] {
        assert_eq!(answer(Mover { position, ..ahead }), me.wanted);
    }
    assert_eq!(answer(Mover { layers: 2, ..ahead }), me.wanted);
}

#[test]
fn an_agent_walks_round_a_round_obstacle_of_any_size() {
    for radius in [0.3, 2.0, 12.0] {
        let mut scene = Scene::default();
        let obstacle = &mut scene.add(Vec3::ZERO, Vec3::ZERO).mover;
        (obstacle.steers, obstacle.radius) = (false, radius);
        scene.add(at(-radius - 3.0, 0.0), at(radius + 3.0, 0.0));
        scene.finishes_in(4.0 + radius * 2.2);
    }
}

#[test]
fn an_agent_walks_round_an_outline_on_the_side_with_ground() {
    let square = vec![at(-1.0, -2.0), at(1.0, -2.0), at(1.0, 2.0), at(-1.0, 2.0)];
    let cup = [[-1.0, -2.0], [1.0, -2.0], [1.0, 2.0], [-1.0, 2.0], [0.5, 0.0]].map(|[x, z]| at(x, z)).to_vec();
    for outline in [square, cup] {
        for (z, ground_to) in [(0.0, 9.0), (-1.0, 9.0), (1.0, 2.0)] {
            let mut scene = Scene { outline: outline.clone(), ..Scene::on(&[[-9.0, -9.0, 9.0, ground_to]]) };
            scene.add(at(-5.0, z), at(5.0, z));
            for _ in 0..480 {
                scene.step(1.0 / 60.0);
                let position = scene.walkers[0].mover.position;
                assert!(position.distance(position.clamp(at(0.5, -2.0), at(1.0, 2.0))) > RADIUS - 0.01);
            }
            scene.finishes_in(0.1);
        }
    }
}

#[test]
fn agents_spawned_on_one_point_or_inside_an_outline_come_apart() {
    let mut scene =
        Scene { outline: vec![at(19.0, -1.0), at(22.0, -1.0), at(22.0, 2.0), at(19.0, 2.0)], ..Scene::default() };
    scene.add(at(20.0, 0.5), at(20.0, 0.5));
    for _ in 0..20 {
        scene.add(Vec3::ZERO, Vec3::ZERO);
    }
    (0..300).for_each(|_| scene.step(1.0 / 60.0));
    assert!(scene.overlap() < 0.01 && scene.walkers[0].mover.position.x < 18.7);
    assert!(scene.walkers.iter().all(|walker| walker.mover.velocity.length() < 0.05));
}

#[test]
fn the_solver_matches_a_search_of_all_velocities() {
    let mut random = Random::new(9);
    for _ in 0..200 {
        let mut number = |low, high| random.between(low, high) as f32;
        let limits = [(); 5].map(|()| Limit { normal: Vec2::from_angle(number(0.0, 6.3)), most: number(-0.6, 1.5) });
        let goal = Vec2::new(number(-3.0, 3.0), number(-3.0, 3.0));
        let found = solve(&mut limits.clone(), goal, 2.0);
        assert!(found.length() < 2.001 && limits[0].excess(found) < 1e-3);
        let all = (0..81 * 81).map(|i| Vec2::new((i % 81) as f32, (i / 81) as f32) / 20.0 - 2.0);
        for allowed in all.filter(|&it| it.length() <= 2.0 && limits.iter().all(|limit| limit.excess(it) <= 0.0)) {
            assert!(found.distance(goal) < allowed.distance(goal) + 1e-3);
            assert!(limits.iter().all(|limit| limit.excess(found) < 1e-3));
        }
    }
}

#[test]
fn two_who_meet_in_a_doorway_never_lock() {
    let mut random = Random::new(2);
    for _ in 0..40 {
        let mut scene = door();
        for side in [-1.0, 1.0] {
            through_door(&mut scene, at(side * random.between(1.0, 2.0) as f32, random.between(-1.0, 1.0) as f32), 0.0);
        }
        scene.finishes_at([30.0, 60.0, 120.0][random.below(3)], 12.0);
    }
}
