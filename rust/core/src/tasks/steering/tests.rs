//! Tests of steering behaviors, with no navmesh or engine.

use glam::{Vec3, vec3};
use serde_json::{Value as Json, json};

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::round_robin::Turn;
use crate::base::time::Time;
use crate::decide::prelude::{Status, Value};
use crate::decide::run::{self, Change};
use crate::locomotion::{Ground, Map, MapId, Mode, Pose, Probe};
use crate::testing::{self, EmptyScene, Rig, program};

struct Void;

impl Probe for Void {
    fn level(&mut self) -> &mut dyn crate::navigation::level::Level {
        crate::testing::open_sky()
    }

    fn ground(&mut self, _from: Vec3, _depth: f32) -> Option<Ground> {
        None
    }

    fn is_clear(&mut self, _feet: Vec3, _heights: std::ops::Range<f32>, _margin: f32) -> bool {
        true
    }
}

/// Agents with one tree and no mesh, who think every eighth frame. The first starts at the origin, facing −Z.
struct Field {
    rig: Rig,
    space: SpaceId,
    map: MapId,
    agents: Vec<AgentId>,
}

impl Field {
    fn new(mut steer: Json, children: Json) -> Self {
        (steer["kind"], steer["children"]) = (json!("steer"), children);
        let mut rig = Rig::new(json!({ "goal": { "vector": [0, 0, 0] }, "line": [], "prey": null, "on": true }), steer);
        let map = rig.world.systems.motion.maps.insert(Map::default());
        let space = rig.world.systems.spaces.insert(());
        let mut field = Self { agents: Vec::new(), rig, space, map };
        field.embody(field.rig.agent, Vec3::ZERO);
        field
    }

    fn embody(&mut self, agent: AgentId, position: Vec3) {
        let pose = Pose { position, velocity: Vec3::ZERO, forward: Vec3::NEG_Z };
        let (brains, phase) = (&mut self.rig.world.brains, self.agents.len() % 8);
        brains.agents[agent].space = Some(self.space);
        let (period, first) = (Time::from_seconds(8.0 / 60.0), Time::from_seconds((phase + 1) as f64 / 60.0));
        brains.edit_turn(agent, |turn| {
            *turn = Turn { period, regular_in: first, wake_in: Time::NEVER, since_last: period - first }
        });
        brains.schedule(agent, Some(self.space));
        self.rig.world.systems.motion.attach(agent, self.map, Mode::Glide, pose, 0);
        self.agents.push(agent);
    }

    fn add(&mut self, position: Vec3, same_tree: bool) {
        let Rig { world, host, agent: first } = &mut self.rig;
        let agent = world.brains.add(NodeId(1), NodeId(2), 7 + self.agents.len() as u64, Turn::new(8.0, 0.0));
        let program = world.brains.agents[*first].program().filter(|_| same_tree).cloned();
        run::change(&mut world.access(), host, agent, Change::Swap(program));
        self.embody(agent, position);
    }

    fn aim(&mut self, goal: Vec3) {
        self.rig.set("goal", Value::Vector(goal));
    }

    fn pose(&self) -> Pose {
        self.rig.world.systems.motion.pose(self.rig.agent).unwrap()
    }

    fn poses(&self) -> Vec<Pose> {
        self.agents.iter().filter_map(|&agent| self.rig.world.systems.motion.pose(agent)).collect()
    }

    /// Runs until the first agent's tree ends, and says how long that took. `each` is called before every frame.
    fn run(&mut self, seconds: f32, mut each: impl FnMut(&mut Self, f32)) -> Option<f32> {
        (0..(seconds * 60.0) as usize).map(|frame| frame as f32 / 60.0).find(|&time| {
            each(self, time);
            let Rig { world, host, .. } = &mut self.rig;
            testing::step(world, (host, &mut EmptyScene::default()), self.space, 1.0 / 60.0, |world, _| {
                crate::testing::advance(&mut world.systems.motion, self.map, 1.0 / 60.0, &mut Void);
            });
            self.rig.status() != Some(Status::Running)
        })
    }

    fn wait(&mut self, seconds: f32) -> Option<f32> {
        self.run(seconds, |_, _| {})
    }
}

#[test]
fn seeking_keeps_to_its_caps_on_speed_and_force_and_to_the_plane() {
    let mut field =
        Field::new(json!({ "speed": 4, "acceleration": 2 }), json!([{ "kind": "steer_seek", "to": "goal" }]));
    let (mut last, mut fastest) = (Vec3::ZERO, 0.0_f32);
    field.run(8.0, |field, time| {
        field.aim(vec3(if time < 3.0 { 50.0 } else { -50.0 }, 9.0, 0.0));
        let velocity = field.pose().velocity;
        assert!(velocity.distance(last) < 2.1 / 60.0 && velocity.y == 0.0);
        (last, fastest) = (velocity, fastest.max(velocity.length()));
    });
    assert!((fastest - 4.0).abs() < 0.01 && last.x < -3.9);
}

#[test]
fn arriving_stands_at_the_goal_without_overshoot() {
    for (speed, acceleration) in [(3, 8), (12, 8), (6, 2), (12, 100)] {
        let steer = json!({ "speed": speed, "acceleration": acceleration, "flying": true });
        let mut field = Field::new(steer, json!([{ "kind": "steer_arrive", "to": "goal" }]));
        let goal = vec3(20.0, 10.0, 0.0);
        field.aim(goal);
        field.run(12.0, |field, _| assert!(field.pose().position.x < 20.1, "at {speed} m/s"));
        assert!(field.pose().position.distance(goal) < 0.01 && field.pose().velocity.length() < 0.01);
    }
}

#[test]
fn pursuit_cuts_off_a_crossing_target_sooner_than_seeking() {
    let [seek, pursue] = ["steer_seek", "steer_pursue"].map(|kind| {
        let mut field = Field::new(json!({ "speed": 4 }), json!([{ "kind": kind, "to": "goal", "within": 0.6 }]));
        field.run(20.0, |field, time| field.aim(vec3(3.0 * time - 4.0, 0.0, -12.0))).unwrap()
    });
    assert!(pursue < seek * 0.8, "{pursue} against {seek}");
}

#[test]
fn fleeing_starts_within_its_range_and_ends_beyond_its_distance() {
    let mut field = Field::new(json!({}), json!([{ "kind": "steer_flee", "from": "goal", "range": 5, "beyond": 8 }]));
    field.aim(Vec3::X * 6.0);
    assert_eq!((field.wait(1.0), field.pose().position), (None, Vec3::ZERO));
    field.aim(Vec3::X);
    assert!(field.wait(4.0).is_none() && (-5.5..-4.0).contains(&field.pose().position.x));
    field.aim(Vec3::X * 6.0);
    assert!(field.wait(1.0).is_some() && field.rig.status() == Some(Status::Success));
}

#[test]
fn evading_gets_away_from_where_the_threat_is_going() {
    let [flee, evade] = ["steer_flee", "steer_evade"].map(|kind| {
        let mut field = Field::new(json!({}), json!([{ "kind": kind, "from": "goal" }]));
        field.run(1.5, |field, time| field.aim(vec3(2.0 * time - 1.5, 0.0, 6.0)));
        field.pose().position.x
    });
    assert!(evade < flee - 0.5, "{evade} against {flee}");
}

#[test]
fn a_wanderer_roams_all_round_its_start_and_stays_in_range() {
    let mut field = Field::new(json!({}), json!([{ "kind": "steer_wander", "range": 6 }]));
    let mut quarters = [false; 4];
    field.run(120.0, |field, _| {
        let at = field.pose().position;
        assert!(at.length() < 8.0);
        quarters[usize::from(at.x > 0.0) * 2 + usize::from(at.z > 0.0)] |= at.length() > 3.0;
    });
    assert_eq!(quarters, [true; 4]);
}

#[test]
fn a_path_is_followed_in_order_even_where_it_crosses_itself_or_doubles_back() {
    let crossing = vec![[0, 0], [10, 0], [10, 5], [5, 5], [5, -5], [5, -5], [0, -5]];
    for (corners, loops) in [(crossing.clone(), false), (crossing, true), (vec![[0, 0], [9, 0], [3, 0]], false)] {
        let corners: Vec<Vec3> = corners.into_iter().map(|[x, z]| vec3(x as f32, 0.0, z as f32)).collect();
        let mut field = Field::new(json!({}), json!([{ "kind": "steer_path", "points": "line", "loop": loops }]));
        field.rig.set("line", Value::array(corners.iter().copied().map(Value::Vector)));
        let mut passed = 0;
        let ended = field.run(30.0, |field, _| {
            passed += usize::from(field.pose().position.distance(corners[passed % corners.len()]) < 1.2);
        });
        assert_eq!(ended.is_none(), loops);
        assert!(passed >= corners.len() * (1 + usize::from(loops)), "passed {passed} of {corners:?}");
    }
}

#[test]
fn a_flock_lines_up_and_keeps_together_and_apart() {
    for flying in [false, true] {
        let urges = ["steer_separate", "steer_cohere", "steer_align"].map(|kind| json!({ "kind": kind }));
        let urges = [&urges[..], &[json!({ "kind": "steer_wander", "weight": 0.3 })]].concat();
        let mut field = Field::new(json!({ "flying": flying }), json!(urges));
        (0..23).for_each(|index| field.add(Vec3::X * (index / 4) as f32, true));
        field.wait(25.0);
        let poses = field.poses();
        let heading: Vec3 = poses.iter().map(|pose| pose.velocity.normalize() / 24.0).sum();
        assert!(heading.length() > 0.85, "{heading}");
        for pose in &poses {
            let others =
                poses.iter().filter(|other| *other != pose).map(|other| other.position.distance(pose.position));
            let nearest = others.fold(f32::INFINITY, f32::min);
            assert!((0.7..4.0).contains(&nearest), "{nearest}");
        }
    }
}

#[test]
fn a_flock_can_leave_out_agents_with_other_trees() {
    let [everyone, same_tree] = ["everyone", "same_tree"].map(|among| {
        let mut field = Field::new(json!({}), json!([{ "kind": "steer_separate", "among": among }]));
        field.add(Vec3::X, false);
        field.wait(2.0);
        field.pose().position.x
    });
    assert!(everyone < -1.0 && same_tree == 0.0);
}

#[test]
fn feelers_lead_round_a_pillar_at_any_speed() {
    for (blend, flying, speed) in
        [("weight", false, 3), ("priority", false, 3), ("priority", true, 3), ("priority", false, 8)]
    {
        let urges = json!([{ "kind": "steer_avoid" }, { "kind": "steer_arrive", "to": "goal", "within": 0.5 }]);
        let mut field = Field::new(json!({ "blend": blend, "flying": flying, "speed": speed }), urges);
        field.rig.host.boxes.add(vec3(0.0, 0.0, -15.0), vec3(3.0, 20.0, 3.0));
        field.aim(vec3(0.0, 0.0, -30.0));
        let ended = field.run(20.0, |field, _| {
            let offset = (field.pose().position + Vec3::Z * 15.0).abs();
            assert!(offset.x.max(offset.z) > 1.5, "{blend} at {speed} m/s hit the pillar at {offset}");
        });
        assert!(ended.is_some(), "{blend} at {speed} m/s is at {}", field.pose().position);
    }
}

#[test]
fn weights_mix_wishes_and_priority_serves_the_first() {
    let urges = json!([
        { "kind": "steer_seek", "to": { "vector": [1e6, 0, 0] }, "weight": 3, "condition": "on" },
        { "kind": "steer_seek", "to": { "vector": [0, 0, 1e6] } },
    ]);
    for (blend, mixed) in [("weight", vec3(3.0, 0.0, 1.0)), ("priority", vec3(4.0, 0.0, 0.0))] {
        let mut field = Field::new(json!({ "speed": "2 + 2", "blend": blend }), urges.clone());
        for (on, velocity) in [(true, mixed), (false, Vec3::Z * 4.0), (true, mixed)] {
            field.rig.set("on", on);
            assert!(field.wait(1.5).is_none() && field.pose().velocity.distance(velocity) < 0.01);
        }
    }
}

#[test]
fn steering_fails_with_nothing_to_steer_by_and_the_body_stops() {
    let urges = json!([{ "kind": "steer_pursue", "to": "prey" }, { "kind": "steer_path" }]);
    let mut field = Field::new(json!({}), urges);
    field.rig.host.nodes.insert(NodeId(9), Vec3::X * 50.0);
    field.rig.set("prey", Value::node(NodeId(9)));
    assert!(field.wait(1.0).is_none() && field.pose().velocity.x > 2.9);
    field.rig.host.nodes.clear();
    assert!(field.wait(0.2).is_some());
    // Now that the tree has ended, each wait is one frame.
    (0..60).for_each(|_| assert!(field.wait(1.0).is_some()));
    assert_eq!((field.rig.status(), field.pose().velocity), (Some(Status::Failure), Vec3::ZERO));
}

#[test]
fn an_urge_outside_a_steer_or_another_task_inside_one_is_refused() {
    assert!(!program(json!({}), json!({ "kind": "steer_wander" })).runs);
    assert!(!program(json!({}), json!({ "kind": "steer", "children": [{ "kind": "wait" }] })).runs);
}
