//! Many agents at doors, corridors and links, and agents whose way is blocked.

use glam::{Vec3, vec3};
use slotmap::SlotMap;

use super::{FIRST, Floor, RADIUS};
use crate::base::ids::{AgentId, NodeId};
use crate::base::random::Random;
use crate::locomotion::*;
use crate::navigation::Readiness;
use crate::navigation::navmesh::Link;
use crate::navigation::navmesh::tests::{mesh_of, rectangles};

const FRAME: f32 = 1.0 / 60.0;
const ROOMS: [[f32; 4]; 2] = [[-20.0, -15.0, -0.75, 15.0], [0.75, -15.0, 20.0, 15.0]];

/// Agents who avoid each other, on a mesh of rectangles.
struct Town {
    motion: Motion,
    map: MapId,
    ids: SlotMap<AgentId, ()>,
    /// The least distance that there has been between two of them.
    closest: f32,
}

impl Town {
    fn new(areas: &[[f32; 4]], links: &[[Vec3; 2]]) -> Self {
        let (mut motion, mut map) = (Motion::default(), Map::default());
        map.mesh = mesh_of(areas.iter().map(|&area| rectangles(0.0, &[area])));
        let link =
            |&ends| Link { node: NodeId(9), ends, bidirectional: true, layers: 1, enter_cost: 0.0, travel_cost: 1.0 };
        map.mesh.set_links(links.iter().map(link).collect(), 1.0);
        map.readiness = Readiness::Ready;
        map.commit();
        Self { map: motion.maps.insert(map), motion, ids: SlotMap::with_key(), closest: f32::INFINITY }
    }

    /// Two rooms, and doors of this width on the mesh at these places along the wall.
    fn with_doors(width: f32, places: &[f32]) -> Self {
        let doors = places.iter().map(|z| [-0.75, z - width / 2.0, 0.75, z + width / 2.0]);
        Self::new(&ROOMS.into_iter().chain(doors).collect::<Vec<_>>(), &[])
    }

    fn add(&mut self, position: Vec3) -> AgentId {
        let (agent, pose) = (self.ids.insert(()), Pose { position, velocity: Vec3::ZERO, forward: Vec3::NEG_Z });
        let avoidance = Some(Avoidance { layers: 1, mask: 1, priority: 1.0, horizon: 1.0, max_speed: 10.0 });
        self.motion.attach(agent, self.map, Mode::Glide, pose, self.ids.len() as u64);
        self.motion.set_body_info(agent, BodyInfo { radius: RADIUS, ..BodyInfo::default() });
        self.motion.set_navigation(agent, self.map, Navigation { radius: RADIUS, avoidance, ..Navigation::default() });
        agent
    }

    fn send(&mut self, agent: AgentId, goal: Vec3) {
        self.motion.go(agent, FIRST, Go { goal, speed: 2.0, within: 0.5, stop: true });
    }

    fn position(&self, agent: AgentId) -> Vec3 {
        self.motion.pose(agent).unwrap().position
    }

    fn frame(&mut self) {
        crate::testing::advance(&mut self.motion, self.map, FRAME, &mut Floor::default());
        while let Some((agent, event)) = self.motion.pop_event() {
            if matches!(event, Event::LinkReached { .. }) {
                self.motion.walk_link(agent);
            }
        }
        let places: Vec<Vec3> = self.ids.keys().map(|agent| self.position(agent)).collect();
        let gaps = places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b)));
        self.closest = gaps.fold(self.closest, f32::min);
    }

    /// Runs until no journey is under way, which must be within `limit` seconds.
    fn finish(&mut self, limit: f32) {
        let has_ended = (1..(limit / FRAME) as u32).any(|_| {
            self.frame();
            self.ids.keys().all(|agent| !self.motion.is_going(agent))
        });
        let going: Vec<_> =
            self.ids.keys().filter(|&it| self.motion.is_going(it)).map(|it| self.position(it)).collect();
        assert!(has_ended, "still under way after {limit} s: {going:.1?}");
    }

    /// `count` on each side change sides.
    fn swap_sides(&mut self, count: usize, from_x: f32, limit: f32) {
        for index in 0..2 * count {
            let (side, rank) = (if index % 2 == 0 { 1.0 } else { -1.0 }, index / 2);
            let start = vec3(side * (from_x + (rank / 5) as f32 * 1.3), 0.0, (rank % 5) as f32 * 1.3 - 2.6);
            let agent = self.add(start);
            self.send(agent, vec3(-start.x - side * 5.0, 0.0, start.z * 2.0));
        }
        self.finish(limit);
        let failed: Vec<_> =
            self.ids.keys().map(|it| self.motion.progress(it, FIRST)).filter(|&it| it != Progress::Arrived).collect();
        assert!(
            failed.is_empty() && self.closest > 2.0 * RADIUS - 0.1,
            "{failed:?}, and two were {} m apart",
            self.closest
        );
    }
}

#[test]
fn both_directions_get_through_a_door_of_any_width() {
    for (width, count) in [0.05, 0.5, 1.0, 2.0].into_iter().flat_map(|width| [1, 3, 10, 20].map(|count| (width, count)))
    {
        Town::with_doors(width, &[0.0]).swap_sides(count, 5.0, 25.0 + 3.0 * count as f32);
    }
}

#[test]
fn both_directions_get_through_a_long_corridor_in_single_file() {
    for count in [1, 2, 8] {
        let mut town = Town::new(&[[-30.0, -15.0, -6.0, 15.0], [-6.0, -0.1, 6.0, 0.1], [6.0, -15.0, 30.0, 15.0]], &[]);
        town.swap_sides(count, 10.0, 40.0 + 5.0 * count as f32);
    }
}

#[test]
fn both_directions_get_over_a_link() {
    for count in [1, 3, 10] {
        let mut town = Town::new(
            &[[-30.0, -15.0, -2.5, 15.0], [2.5, -15.0, 30.0, 15.0]],
            &[[vec3(-2.7, 0.0, 0.0), vec3(2.7, 0.0, 0.0)]],
        );
        town.swap_sides(count, 6.0, 30.0 + 6.0 * count as f32);
    }
}

#[test]
fn a_door_that_a_hundred_use_both_ways_keeps_flowing() {
    let (mut town, mut random, mut passages) = (Town::with_doors(2.0, &[0.0]), Random::new(1), 0);
    let mut agents: Vec<(AgentId, f32)> = (0..100)
        .map(|index| {
            let side = if index % 2 == 0 { 1.0 } else { -1.0 };
            (town.add(vec3(side * (4.0 + (index / 20) as f32 * 2.5), 0.0, (index / 2 % 10) as f32 * 2.4 - 11.0)), side)
        })
        .collect();
    for _ in 0..60 * 60 {
        for (agent, side) in &mut agents {
            if town.position(*agent).x * *side < -1.0 {
                (*side, passages) = (-*side, passages + 1);
            }
            if !town.motion.is_going(*agent) {
                assert!(
                    !matches!(town.motion.progress(*agent, FIRST), Progress::Failed(_)),
                    "at {}",
                    town.position(*agent)
                );
                town.send(
                    *agent,
                    vec3(-*side * random.between(3.0, 15.0) as f32, 0.0, random.between(-12.0, 12.0) as f32),
                );
            }
        }
        town.frame();
    }
    assert!(passages > 130 && town.closest > 2.0 * RADIUS - 0.1, "{passages} passages, {} m apart", town.closest);
}

#[test]
fn somebody_who_holds_a_door_sends_the_next_to_the_other_or_ends_its_journey() {
    for (doors, end) in [(&[0.0, 9.0][..], Progress::Arrived), (&[0.0], Progress::Failed(Failure::Stuck))] {
        let mut town = Town::with_doors(0.6, doors);
        let (sentry, agent) = (town.add(Vec3::ZERO), town.add(vec3(-6.0, 0.0, 0.0)));
        town.motion.face(sentry, FIRST, Face::Direction(Vec3::X));
        town.send(agent, vec3(6.0, 0.0, 0.0));
        town.finish(40.0);
        assert_eq!((town.motion.progress(agent, FIRST), town.position(sentry)), (end, Vec3::ZERO));
    }
}

#[test]
fn an_outline_keeps_agents_out_or_in_by_its_winding() {
    let square = [[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0]].map(|[x, z]| vec3(x, 0.0, z));
    let (inside, outside, beyond) = (vec3(0.5, 0.0, 0.2), vec3(-9.0, 0.0, 0.5), vec3(9.0, 0.0, 0.0));
    let shut = Progress::Failed(Failure::Unreachable);
    for (is_pen, from, to, end) in [
        (false, outside, inside, shut),
        (false, outside, beyond, Progress::Arrived),
        (false, inside, outside, Progress::Arrived),
        (true, inside, outside, shut),
        (true, outside, inside, Progress::Arrived),
    ] {
        let mut town = Town::new(&[[-20.0, -20.0, 20.0, 20.0]], &[]);
        let outline = if is_pen { square.into_iter().rev().collect() } else { square.to_vec() };
        town.motion.maps[town.map].obstacles.push(Obstacle {
            outline,
            height: 2.0,
            avoidance_layers: 1,
            ..Obstacle::default()
        });
        let agent = town.add(from);
        town.send(agent, to);
        town.finish(14.0);
        assert_eq!(town.motion.progress(agent, FIRST), end, "pen: {is_pen}, from {from} to {to}");
    }
}

#[test]
fn an_agent_goes_round_corners_at_any_step_length() {
    let areas = [[0.0, 0.0, 9.0, 1.0], [8.0, 1.0, 9.0, 9.0], [9.0, 8.0, 12.0, 9.0], [11.0, -4.0, 12.0, 8.0]];
    for (speed, delta) in [(2.0, 0.004), (14.0, 1.0 / 60.0), (14.0, 0.1), (7.0, 0.2), (5.0, 1.0), (200.0, 0.5)] {
        let mut town = Town::new(&areas, &[]);
        let agent = town.add(vec3(0.5, 0.0, 0.5));
        town.motion.go(agent, FIRST, Go { goal: vec3(11.5, 0.0, -3.0), speed, within: 0.1, stop: true });
        for _ in 0..(35.0 / speed / delta) as u32 + 20 {
            crate::testing::advance(&mut town.motion, town.map, delta, &mut Floor::default());
        }
        assert_eq!(
            town.motion.progress(agent, FIRST),
            Progress::Arrived,
            "{speed} m/s in frames of {delta} s: {}",
            town.position(agent)
        );
    }
}

#[test]
fn one_who_idles_in_a_door_makes_way() {
    for (width, aside) in [(0.05, 0.0), (0.5, 0.0), (0.5, 0.2), (1.0, 0.0)] {
        let mut town = Town::with_doors(width, &[0.0]);
        let (_idler, walker) = (town.add(Vec3::Z * aside), town.add(Vec3::X * -5.0));
        town.send(walker, Vec3::X * 6.0);
        town.finish(12.0);
        assert_eq!(town.motion.progress(walker, FIRST), Progress::Arrived, "{width} m wide");
    }
}
