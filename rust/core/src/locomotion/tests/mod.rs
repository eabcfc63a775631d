//! The rules of movement, against a floor at height 0 and an engine that only counts.

mod crowds;
mod driving;
mod flying;
mod ground;
mod jumping;
mod platforming;
mod site;
mod weight;

use glam::Vec3;
use slotmap::SlotMap;

use super::*;
use crate::base::random::Random;
use crate::navigation::navmesh::tests::{mesh_of, rectangles};

const FIRST: Owner = Owner(1);
const SECOND: Owner = Owner(2);
const RADIUS: f32 = 0.4;

#[derive(Default)]
struct Floor {
    /// Where along X a thin wall stands, which the mesh does not know.
    wall: Option<f32>,
    rays: u32,
    overlaps: u32,
}

impl Probe for Floor {
    fn level(&mut self) -> &mut dyn crate::navigation::level::Level {
        crate::testing::open_sky()
    }

    fn ground(&mut self, from: Vec3, _depth: f32) -> Option<Ground> {
        self.rays += 1;
        Some(Ground { point: from.with_y(0.0), normal: Vec3::Y, fixed: true })
    }

    fn is_clear(&mut self, feet: Vec3, _heights: std::ops::Range<f32>, margin: f32) -> bool {
        self.overlaps += 1;
        self.wall.is_none_or(|wall| (wall - feet.x).abs() > RADIUS + margin)
    }
}

struct Yard {
    motion: Motion,
    map: MapId,
    agent: AgentId,
    floor: Floor,
    delta: f32,
}

impl Yard {
    /// One agent at the origin of a mesh 200 m across, which floats as a baked one does.
    fn new(slides: bool) -> Self {
        let mut motion = Motion::default();
        let map = motion.maps.insert(Map::default());
        let entry = &mut motion.maps[map];
        entry.mesh = mesh_of([rectangles(0.5, &[[-100.0, -100.0, 100.0, 100.0]])]);
        entry.readiness = Readiness::Ready;
        entry.commit();
        let agent = SlotMap::with_key().insert(());
        motion.attach(
            agent,
            map,
            Mode::Auto,
            Pose { position: Vec3::ZERO, velocity: Vec3::ZERO, forward: Vec3::NEG_Z },
            1,
        );
        motion.set_body_info(agent, BodyInfo { radius: RADIUS, slides, ..BodyInfo::default() });
        Self { motion, map, agent, floor: Floor::default(), delta: 1.0 / 60.0 }
    }

    fn go(&mut self, owner: Owner, goal: Vec3, speed: f32) {
        self.motion.go(self.agent, owner, Go { goal, speed, within: 0.1, stop: true });
    }

    fn frame(&mut self) -> Action {
        crate::testing::advance(&mut self.motion, self.map, self.delta, &mut self.floor)
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frame();
        }
    }

    fn position(&self) -> Vec3 {
        self.motion.pose(self.agent).unwrap().position
    }

    /// 400 who avoid each other, in a square round the origin. `goal` is given each one's place.
    fn crowd(&mut self, goal: impl Fn(Vec3) -> Vec3) -> Vec<AgentId> {
        let mut ids = SlotMap::<AgentId, ()>::with_key();
        let avoidance = Some(Avoidance { layers: 1, mask: 1, priority: 1.0, horizon: 1.0, max_speed: 2.0 });
        let agents: Vec<_> = (0..400).map(|_| ids.insert(())).collect();
        for (seed, &agent) in (0..).zip(&agents) {
            let position = Vec3::new((seed % 20) as f32 - 9.5, 0.0, (seed / 20) as f32 - 9.5);
            let pose = Pose { position, velocity: Vec3::ZERO, forward: Vec3::NEG_Z };
            self.motion.attach(agent, self.map, Mode::Glide, pose, seed);
            self.motion.set_navigation(agent, self.map, Navigation { radius: RADIUS, avoidance, ..Default::default() });
            self.motion.go(agent, FIRST, Go { goal: goal(position), speed: 2.0, within: 0.1, stop: true });
        }
        agents
    }

    fn run_crowd(&mut self, frames: u32) {
        self.run(frames);
        crate::base::thread_pool::shut_down();
    }
}

#[test]
fn an_old_owner_cannot_cancel_a_newer_order() {
    let mut yard = Yard::new(false);
    yard.go(FIRST, Vec3::X * 50.0, 2.0);
    yard.go(SECOND, Vec3::Z, 2.0);
    yard.motion.release(yard.agent, FIRST);
    assert_eq!(yard.motion.progress(yard.agent, FIRST), Progress::Taken);
    yard.run(90);
    assert_eq!(yard.motion.progress(yard.agent, SECOND), Progress::Arrived);
    assert_eq!(yard.motion.progress(yard.agent, FIRST), Progress::Free);
    assert_eq!((yard.motion.pop_woken(), yard.motion.pop_woken()), (Some(yard.agent), None));
}

#[test]
fn it_stops_at_the_goal_at_any_speed_frame_rate_and_angle_of_approach() {
    let mut random = Random::new(3);
    for case in 0..200 {
        let mut yard = Yard::new(false);
        let mut between = |low, high| random.between(low, high) as f32;
        yard.delta = between(15.0, 144.0).recip();
        let speed = between(1.0, 30.0);
        yard.go(FIRST, Vec3::X * 90.0, speed);
        yard.run((0.5 / yard.delta) as u32);
        let goal = yard.position() + Vec3::new(between(-4.0, 4.0), 0.0, between(-4.0, 4.0));
        yard.go(SECOND, goal, speed);
        let seconds = yard.position().distance(goal) / speed + 1.5;
        yard.run((seconds / yard.delta) as u32);
        assert_eq!(yard.motion.progress(yard.agent, SECOND), Progress::Arrived, "case {case}");
        assert!(yard.position().distance(goal) <= 0.11, "case {case}: {} for {goal}", yard.position());
    }
}

#[test]
fn it_catches_a_goal_that_is_nearly_as_fast() {
    let mut yard = Yard::new(false);
    let caught = (0..900).any(|frame| {
        let goal = Vec3::X * (4.0 + frame as f32 * 3.5 / 60.0);
        yard.motion.go(yard.agent, FIRST, Go { goal, speed: 4.0, within: 2.0, stop: true });
        yard.frame();
        yard.motion.progress(yard.agent, FIRST) == Progress::Arrived
    });
    assert!(caught);
}

#[test]
fn a_glider_slides_before_its_middle_reaches_a_wall_that_appears_at_any_moment() {
    for frames in 20..60 {
        for speed in [1.0, 4.0, 12.0] {
            let mut yard = Yard::new(true);
            yard.go(FIRST, Vec3::X * 90.0, speed);
            yard.run(frames);
            let wall = yard.position().x + RADIUS;
            yard.floor.wall = Some(wall);
            assert!((0..60).any(|_| matches!(yard.frame(), Action::Slide { .. })));
            assert!(yard.position().x < wall, "{speed} m/s, after {frames} frames");
        }
    }
}

#[test]
fn walking_on_level_ground_asks_the_physics_engine_little() {
    for (slides, most_overlaps) in [(false, 0), (true, 70)] {
        let mut yard = Yard::new(slides);
        yard.go(FIRST, Vec3::X * 90.0, 2.0);
        yard.run(600);
        assert!(yard.position().abs_diff_eq(Vec3::X * 19.8, 0.1), "{}", yard.position());
        assert!(yard.floor.rays <= 17 && yard.floor.overlaps <= most_overlaps);
    }
}

#[test]
fn senseless_orders_leave_the_body_in_a_real_place() {
    let mut yard = Yard::new(false);
    for number in [f32::NAN, f32::INFINITY, -1.0, 0.0, f32::MAX] {
        let (agent, vector) = (yard.agent, Vec3::splat(number));
        yard.motion.go(agent, FIRST, Go { goal: Vec3::X, speed: number, within: number, stop: true });
        yard.motion.face(agent, FIRST, Face::Direction(vector));
        yard.motion.set_turn_rate(agent, number);
        yard.run(5);
        yard.motion.drive(agent, FIRST, Drive { velocity: vector, acceleration: Some(number), flying: false });
        yard.motion.push(agent, vector);
        yard.run(5);
        yard.go(SECOND, vector, 1.0);
        yard.run(5);
        let pose = yard.motion.pose(agent).unwrap();
        assert!(is_place(pose.position) && pose.forward.is_normalized(), "{number}: {pose:?}");
    }
}

#[test]
fn a_dense_crowd_moves_the_same_on_one_thread_as_on_four() {
    let run = |threads: usize| {
        crate::base::thread_pool::use_cores(threads);
        let mut yard = Yard::new(false);
        let agents = yard.crowd(|position| -position);
        yard.run_crowd(60);
        let crushed = yard.motion.movers.values().filter(|mover| mover.avoidance.in_crush).count();
        assert!(crushed > 200, "{crushed} in a crush are too little work to share");
        agents.iter().map(|&agent| yard.motion.pose(agent).unwrap().position).collect::<Vec<_>>()
    };
    let [alone, shared] = [1, 4].map(|threads| std::thread::spawn(move || run(threads)).join().unwrap());
    assert_eq!(alone, shared);
}

#[test]
fn a_large_crowd_gathers_round_one_goal() {
    let (mut yard, goal) = (Yard::new(false), Vec3::X * 20.0);
    let agents = yard.crowd(|_| goal);
    yard.run_crowd(60 * 60);
    let arrived = agents.iter().filter(|&&agent| yard.motion.progress(agent, FIRST) == Progress::Arrived).count();
    let distances = agents.iter().map(|&agent| yard.motion.pose(agent).unwrap().position.distance(goal));
    let farthest = distances.fold(0.0, f32::max);
    // The last of them start 31 m away.
    assert!(arrived == agents.len() && farthest < 18.0, "{arrived} arrived, and the farthest is at {farthest} m");
}
