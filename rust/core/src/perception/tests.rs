//! Tests of the senses and of memory, in a scene with no engine.

use serde_json::json;

use super::*;
use crate::base::physics::Boxes;
use crate::base::random::Random;
use crate::base::value::Value;
use crate::save::Scope;
use crate::save::snapshot::State;
use crate::testing::Rig;

const BODY: NodeId = NodeId(2);
const PLAYER: NodeId = NodeId(3);
const LEVEL: NodeId = NodeId(4);

/// Parts stand a meter above their parents, and look along −Z.
#[derive(Default)]
struct TestScene {
    places: SlotMap<PartId, Vec3>,
    boxes: Boxes,
}

impl Scene for TestScene {
    fn pose(&self, part: PartId) -> Affine3A {
        Affine3A::from_translation(self.position(part))
    }

    fn position(&self, part: PartId) -> Vec3 {
        self.places[part] + Vec3::Y
    }

    fn parent_pose(&self, part: PartId) -> Affine3A {
        Affine3A::from_translation(self.places[part])
    }

    fn physics(&mut self) -> &mut dyn Physics {
        &mut self.boxes
    }
}

/// An agent at the origin, whose tree copies an expression into the key `out`.
struct Yard {
    rig: Rig,
    space: SpaceId,
    scene: TestScene,
}

impl Yard {
    fn new() -> Self {
        Self::reading("0")
    }

    fn reading(expression: &str) -> Self {
        let root = json!({ "kind": "set", "key": "out", "expression": format!("[{expression}]") });
        let mut rig = Rig::new(json!({ "out": [] }), root);
        rig.host.nodes.extend([(BODY, Vec3::ZERO), (PLAYER, Vec3::NAN)]);
        let space = rig.world.systems.spaces.insert(());
        rig.world.systems.senses.attach(rig.agent, space, BODY, 1);
        Self { rig, space, scene: TestScene::default() }
    }

    fn senses(&mut self) -> &mut Senses {
        &mut self.rig.world.systems.senses
    }

    fn target_of(&self) -> Option<Contact> {
        self.rig.world.systems.senses.target_of(self.rig.agent)
    }

    fn sensor_setup(&self) -> SensorSetup {
        SensorSetup {
            grid: NodeId::NONE,
            space: self.space,
            node: NodeId(1000 + self.scene.places.len() as u64),
            solid: NodeId::NONE,
            faction: Name::ENEMY,
            occlusion_mask: 1,
            tuning: Tuning::DEFAULT,
            enabled: true,
            paused: false,
        }
    }

    fn add_sensor(&mut self, ancestors: &[NodeId], at: Vec3) -> PartId {
        let (part, setup) = (self.scene.places.insert(at), self.sensor_setup());
        self.senses().add_sensor(part, setup, ancestors.into(), 1);
        part
    }

    fn add_target(&mut self, node: NodeId, at: Vec3) -> PartId {
        let (part, faction) = (self.scene.places.insert(at), self.senses().names.intern("player"));
        let (space, interest, extra_points) = (self.space, Name::NONE, Vec::new());
        let setup =
            TargetSetup { space, node, solid: node, faction, visibility: 1.0, threat: 1.0, interest, extra_points };
        self.senses().set_target(part, setup);
        part
    }

    fn run(&mut self, frames: usize) {
        let world = &mut self.rig.world;
        for _ in 0..frames {
            world.systems.senses.run(self.space, Time::from_seconds(1.0 / 60.0), &mut world.budget, &mut self.scene);
        }
    }

    fn read(&mut self) -> Vec<Value> {
        self.rig.think(0.0);
        self.rig.get("out").items().to_vec()
    }

    fn reasons(&mut self) -> Vec<Reason> {
        std::iter::from_fn(|| self.senses().pop_woken()).map(|woken| woken.1).collect()
    }
}

#[test]
fn with_no_target_nothing_is_visible_and_distances_and_ages_are_infinite() {
    let mut yard = Yard::reading("target.visible, target.node, target.distance, target.unseen_for, noise.age");
    let never = Value::Number(f64::INFINITY);
    assert_eq!(yard.read(), [false.into(), Value::Null, never.clone(), never.clone(), never]);
    assert!(yard.senses().observers.is_empty(), "a bare brain needs no memory");
}

#[test]
fn facts_give_the_last_known_values_and_ignore_a_small_height() {
    let mut yard = Yard::reading("target.visible, target.node, target.distance, target.position, target.sense");
    yard.add_sensor(&[BODY], Vec3::ZERO);
    let player = yard.add_target(PLAYER, Vec3::new(0.0, 1.5, -4.0));
    yard.run(30);
    let known = |visible: bool, distance: f64, height: f32| {
        let position = Value::Vector(Vec3::new(0.0, height + 1.0, -4.0));
        [visible.into(), Value::Node(PLAYER), distance.into(), position, "sight".into()]
    };
    assert_eq!(yard.read(), known(true, 4.0, 1.5));
    yard.scene.places[player].y = 3.0;
    yard.run(10);
    yard.scene.places[player].z = 9.0;
    yard.run(10);
    assert_eq!(yard.read(), known(false, 5.0, 3.0));
}

#[test]
fn damage_tells_a_brain_with_no_sensor_where_the_attacker_was() {
    let mut yard = Yard::reading("target.node, noise.kind, self.damage, self.hurt_from, self.unhurt_for");
    let (agent, behind) = (yard.rig.agent, Vec3::Z * 30.0);
    yard.add_target(PLAYER, behind);
    yard.senses().report_damage(agent, 25.0, PLAYER, Some(behind));
    assert_eq!(yard.reasons(), [Reason::Damaged, Reason::Noise, Reason::Level, Reason::Target]);
    yard.run(60);
    assert_eq!(yard.read(), [Value::Node(PLAYER), "damage".into(), 25.0.into(), Value::Vector(behind), 1.0.into()]);
    yard.run(30 * 60);
    assert_eq!(yard.target_of(), None);
}

#[test]
fn an_attacker_takes_the_place_of_a_nearer_target() {
    let mut yard = Yard::new();
    let (agent, sniper) = (yard.rig.agent, NodeId(9));
    yard.add_sensor(&[BODY], Vec3::ZERO);
    yard.add_target(PLAYER, Vec3::NEG_Z * 6.0);
    yard.add_target(sniper, Vec3::Z * 12.0);
    yard.run(120);
    yard.senses().report_damage(agent, 1.0, sniper, Some(Vec3::Z * 12.0));
    assert_eq!(yard.target_of().unwrap().node, sniper);
    yard.run(6 * 60);
    assert_eq!(yard.target_of().unwrap().node, PLAYER);
}

#[test]
fn a_change_of_threat_faction_or_relation_reaches_what_is_remembered_already() {
    let mut yard = Yard::new();
    let sensor = yard.add_sensor(&[BODY], Vec3::ZERO);
    yard.add_target(PLAYER, Vec3::NEG_Z * 4.0);
    let (rival, far) = (NodeId(9), yard.add_target(NodeId(9), Vec3::NEG_Z * 9.0));
    let [player, civilian] = ["player", "civilian"].map(|name| yard.senses().names.intern(name));
    yard.senses().set_relation(Name::ENEMY, civilian, Relation::Neutral);
    let mut chosen_after = |change: &dyn Fn(&mut Senses)| {
        change(yard.senses());
        yard.run(90);
        yard.target_of().map(|target| target.node)
    };
    let retarget = |senses: &mut Senses, faction, threat| {
        senses.set_target(far, TargetSetup { faction, threat, ..senses.targets[far].setup.clone() });
    };
    let enlist = |senses: &mut Senses| {
        senses.set_sensor(sensor, SensorSetup { faction: civilian, ..senses.sensors[sensor].setup });
    };
    assert_eq!(chosen_after(&|_| {}), Some(PLAYER));
    assert_eq!(chosen_after(&|senses| retarget(senses, player, 9.0)), Some(rival));
    assert_eq!(chosen_after(&|senses| retarget(senses, civilian, 9.0)), Some(PLAYER));
    assert_eq!(chosen_after(&|senses| senses.set_relation(civilian, Name::ENEMY, Relation::Hostile)), Some(rival));
    assert_eq!(chosen_after(&enlist), Some(PLAYER));
}

#[test]
fn the_sensors_of_one_body_share_one_memory_and_hear_a_noise_once() {
    let mut yard = Yard::new();
    let (space, bone) = (yard.space, NodeId(9));
    let blind = yard.add_sensor(&[BODY], Vec3::NEG_Z * 6.0);
    yard.add_sensor(&[bone, BODY], Vec3::ZERO);
    yard.add_target(PLAYER, Vec3::NEG_Z * 5.0);
    yard.senses().make_noise(space, Noise { position: Vec3::NEG_Z, radius: 8.0, kind: Name::NONE, source: bone });
    yard.senses().make_noise(space, Noise { position: Vec3::NEG_Z, radius: 8.0, kind: Name::NONE, source: BODY });
    yard.run(30);
    assert!(yard.senses().target_of(blind).unwrap().visible);
    let signals: Vec<Signal> = std::iter::from_fn(|| yard.senses().pop_signal()).map(|signal| signal.1).collect();
    let (heard, seen) = (Signal::Heard { position: Vec3::NEG_Z, source: bone }, Signal::Seen(PLAYER));
    assert_eq!(signals, [heard, heard, seen, seen], "once from each sensor");
}

#[test]
fn a_profile_overrides_only_what_it_sets() {
    let mut yard = Yard::new();
    let agent = yard.rig.agent;
    let overrides = Overrides { sight_range: Some(40.0), hearing: Some(f32::NAN), ..Overrides::default() };
    yard.senses().set_overrides(agent, overrides);
    let sensor = yard.add_sensor(&[BODY], Vec3::ZERO);
    assert_eq!(yard.senses().sensors[sensor].tuning, Tuning { sight_range: 40.0, ..Tuning::DEFAULT });
    yard.senses().detach(agent);
    assert_eq!(yard.senses().sensors[sensor].tuning, Tuning::DEFAULT);
}

#[test]
fn sensors_look_at_their_brain_s_rate() {
    for (rate, looks) in [(8.0, 80), (2.0, 20), (0.0, 600)] {
        let mut yard = Yard::new();
        let agent = yard.rig.agent;
        yard.add_sensor(&[BODY], Vec3::ZERO);
        yard.senses().set_rate(agent, rate);
        yard.run(600);
        assert!(yard.rig.world.budget.totals.looks.abs_diff(looks) <= 1);
    }
}

#[test]
fn a_target_that_faces_away_could_not_be_aware_until_it_attacks() {
    let mut yard = Yard::new();
    let agent = yard.rig.agent;
    yard.add_sensor(&[BODY], Vec3::ZERO);
    yard.add_target(PLAYER, Vec3::NEG_Z * 5.0);
    yard.run(30);
    assert!(!yard.senses().target_could_be_aware(agent));
    yard.senses().report_damage(agent, 1.0, PLAYER, Some(Vec3::NEG_Z * 5.0));
    assert!(yard.senses().target_could_be_aware(agent));
}

#[test]
fn a_shared_contact_keeps_its_age_and_never_replaces_a_newer_one() {
    let mut yard = Yard::new();
    let agent = yard.rig.agent;
    yard.add_target(PLAYER, Vec3::ZERO);
    yard.senses().report_damage(agent, 1.0, PLAYER, Some(Vec3::X));
    yard.run(120);
    let own = yard.target_of().unwrap();
    yard.senses().share(agent, &Contact { position: Vec3::Y, age: 3.0, ..own });
    assert_eq!(yard.target_of(), Some(own));
    yard.senses().share(agent, &Contact { position: Vec3::Y, age: 1.0, ..own });
    assert_eq!(yard.target_of().map(|it| (it.position, it.age, it.sense)), Some((Vec3::Y, 1.0, Name::REPORT)));
}

#[test]
fn whatever_comes_and_goes_each_sensor_has_the_nearest_brain_and_nothing_is_left_behind() {
    for seed in 0..30 {
        let (mut yard, mut random) = (Yard::new(), Random::new(seed));
        let mut agents = SlotMap::<AgentId, ()>::with_key();
        let agents = [BODY, BODY, LEVEL].map(|body| (agents.insert(()), body));
        let (space, mut sensors, mut targets) = (yard.space, Vec::new(), Vec::new());
        for _ in 0..300 {
            let at = Vec3::new(random.between(-6.0, 6.0) as f32, 0.0, random.between(-6.0, 6.0) as f32);
            let ((agent, body), node) = (agents[random.below(3)], NodeId(10 + random.below(4) as u64));
            match random.below(10) {
                0 => sensors.push(yard.add_sensor(&[BODY, LEVEL][random.below(2)..], at)),
                1 if !sensors.is_empty() => yard.senses().remove_sensor(sensors.remove(random.below(sensors.len()))),
                2 => targets.push(yard.add_target(node, at)),
                3 if !targets.is_empty() => yard.senses().remove_target(targets.remove(random.below(targets.len()))),
                4 => yard.senses().attach(agent, space, body, seed),
                5 => yard.senses().detach(agent),
                6 => yard.senses().report_damage(agent, 1.0, node, Some(at)),
                7 => {
                    yard.senses().make_noise(space, Noise { position: at, radius: 8.0, kind: Name::NONE, source: node })
                }
                8 => yard.senses().forget(agent, node),
                _ => yard.run(random.below(30)),
            }
            let senses = yard.senses();
            for sensor in senses.sensors.values() {
                let nearest = sensor.ancestors.iter().find(|node| senses.brain_of(**node).is_some());
                assert_eq!(senses.observers[sensor.observer].body, nearest.copied().unwrap_or_default());
            }
            let mut records = senses.observers.values().flat_map(|observer| &observer.memory.records);
            assert!(records.all(|record| senses.targets.contains_key(record.part)));
        }
        let senses = yard.senses();
        sensors.into_iter().for_each(|part| senses.remove_sensor(part));
        agents.into_iter().for_each(|(agent, _)| senses.detach(agent));
        assert!(senses.observers.is_empty() && senses.spaces[space].round_robin.is_empty());
        assert!(senses.sensors_by_ancestor.is_empty() && senses.brains_by_body.is_empty());
    }
}

#[test]
fn among_very_many_targets_one_in_view_is_still_placed_exactly() {
    let mut yard = Yard::new();
    yard.add_sensor(&[BODY], Vec3::ZERO);
    let crowd: Vec<PartId> = (100..2000).map(|id| yard.add_target(NodeId(id), Vec3::Z * id as f32)).collect();
    let player = yard.add_target(PLAYER, Vec3::NEG_Z * 9.0);
    yard.senses().remove_target(crowd[7]);
    yard.run(35);
    for _ in 0..20 {
        yard.scene.places[player].x += 0.25;
        let looks = yard.rig.world.budget.totals.looks;
        while yard.rig.world.budget.totals.looks == looks {
            yard.run(1);
        }
        let target = yard.target_of().unwrap();
        assert_eq!((target.visible, target.position), (true, yard.scene.position(player)));
    }
}

/// An agent and a camera that reports to it watch a player who walks in and out of view, with faint footsteps.
fn watched_walk(strangers: u64) -> (Yard, PartId) {
    let mut yard = Yard::new();
    for stranger in 0..strangers {
        let part = yard.add_target(NodeId(50 + stranger), Vec3::ZERO);
        yard.senses().remove_target(part);
    }
    let player = yard.add_target(PLAYER, Vec3::ZERO);
    let (space, gait) =
        (yard.space, Gait { source: PLAYER, sneak_speed: 1.0, run_speed: 9.0, radius: 9.0, run_radius: 9.0 });
    yard.senses().set_gait(space, player, Some(gait));
    for (ancestor, at, node) in [(BODY, Vec3::ZERO, 20), (LEVEL, Vec3::Z * 12.0, 21)] {
        let part = yard.scene.places.insert(at);
        let tuning = Tuning { report_range: 30.0, ..Tuning::DEFAULT };
        let setup = SensorSetup { node: NodeId(node), tuning, ..yard.sensor_setup() };
        yard.senses().add_sensor(part, setup, vec![ancestor], strangers);
    }
    (yard, player)
}

fn walk(yard: &mut Yard, player: PartId, frames: std::ops::Range<usize>) -> Vec<String> {
    let frame = |frame: usize| {
        yard.scene.places[player] = glam::Quat::from_rotation_y(frame as f32 / 100.0) * Vec3::NEG_Z * 8.0;
        yard.run(1);
        let signals: Vec<_> = std::iter::from_fn(|| yard.senses().pop_signal()).collect();
        format!("{signals:?} {:?} {:?}", yard.reasons(), yard.target_of())
    };
    frames.map(frame).collect()
}

#[test]
fn loaded_senses_go_on_exactly_as_the_saved_ones_do() {
    for saved_at in (5..700).step_by(23) {
        let ((mut first, player), (mut second, same_player)) = (watched_walk(0), watched_walk(3));
        walk(&mut first, player, 0..saved_at);
        walk(&mut second, same_player, 300..350);
        let state = State::of(&first.rig.world, Scope::World, &[first.rig.agent]);
        state.apply(&mut second.rig.world);
        let rest = saved_at..saved_at + 200;
        assert_eq!(walk(&mut second, same_player, rest.clone()), walk(&mut first, player, rest));
    }
}

/// A sensor at the origin, and a player 3 m behind it with a wall between.
fn walled_off(tuning: Tuning) -> (Yard, PartId) {
    let mut yard = Yard::reading("noise.kind, target.sense, target.visible");
    let (sensor, setup) = (yard.scene.places.insert(Vec3::ZERO), SensorSetup { tuning, ..yard.sensor_setup() });
    yard.senses().add_sensor(sensor, setup, vec![BODY], 1);
    yard.scene.boxes.add(Vec3::Z * 1.5, Vec3::new(9.0, 9.0, 0.2));
    let player = yard.add_target(PLAYER, Vec3::Z * 3.0);
    (yard, player)
}

#[test]
fn heat_draws_attention_through_a_wall_and_in_time_gives_a_target() {
    let (mut yard, player) = walled_off(Tuning { heat_range: 6.0, ..Tuning::DEFAULT });
    yard.run(120);
    assert_eq!(yard.read(), ["heat".into(), "".into(), false.into()]);
    let awareness = yard.rig.world.systems.senses.awareness_of(yard.rig.agent, None).0;
    assert!((27.0..33.0).contains(&awareness), "half way to the edge it gains 15 a second, not {awareness} in two");
    yard.run(240);
    assert_eq!(yard.read(), ["heat".into(), "heat".into(), false.into()]);
    yard.scene.places[player].z = 7.0;
    yard.run(30);
    assert_eq!(yard.target_of().unwrap().origin, Vec3::Z * 3.0, "beyond the range it learns nothing");
}

#[test]
fn heat_is_off_by_default_and_ignores_friends() {
    for (tuning, relation) in
        [(Tuning::DEFAULT, Relation::Hostile), (Tuning { heat_range: 6.0, ..Tuning::DEFAULT }, Relation::Friendly)]
    {
        let (mut yard, _) = walled_off(tuning);
        let players = yard.senses().names.intern("player");
        yard.senses().set_relation(Name::ENEMY, players, relation);
        yard.run(120);
        assert_eq!(yard.read(), ["".into(), "".into(), false.into()]);
    }
}

#[test]
fn a_target_in_view_is_left_to_sight() {
    let (mut yard, player) = walled_off(Tuning { heat_range: 6.0, close_range: 6.0, ..Tuning::DEFAULT });
    yard.scene.places[player].z = -3.0;
    yard.run(60);
    assert_eq!(yard.read(), ["".into(), "sight".into(), true.into()]);
}
