//! An open field on which agents sense, think and move, with no engine.

use std::rc::Rc;

use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value as Json, json};
use slotmap::SlotMap;

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::{Boxes, Physics};
use crate::base::round_robin::Turn;
use crate::base::value::Value;
use crate::combat::{self, Profile, Span, Stat};
use crate::decide::run::{self, Argument, Change, Event};
use crate::locomotion::{Ground, Map, MapId, Mode, Pose, Probe};
use crate::navigation::Readiness;
use crate::perception::{Name, PartId, Scene, SensorSetup, TargetSetup, Tuning};
use crate::testing;
use crate::testing::{FakeHost, program};
use crate::world::World;

pub const PLAYER: NodeId = NodeId(1);
pub const FRAME: f64 = 1.0 / 60.0;

/// Sensors and targets are a meter above their bodies.
#[derive(Default)]
pub struct TestScene {
    pub bodies: SlotMap<PartId, Pose>,
    pub walls: Boxes,
}

impl Scene for TestScene {
    fn pose(&self, part: PartId) -> Affine3A {
        Affine3A::from_translation(Vec3::Y) * self.parent_pose(part)
    }

    fn position(&self, part: PartId) -> Vec3 {
        self.bodies[part].position + Vec3::Y
    }

    fn parent_pose(&self, part: PartId) -> Affine3A {
        let Pose { position, forward, .. } = self.bodies[part];
        Affine3A::from_rotation_translation(Quat::from_rotation_y((-forward.x).atan2(-forward.z)), position)
    }

    fn physics(&mut self) -> &mut dyn Physics {
        &mut self.walls
    }
}

impl Probe for TestScene {
    fn level(&mut self) -> &mut dyn crate::navigation::level::Level {
        crate::testing::open_sky()
    }

    fn ground(&mut self, from: Vec3, _depth: f32) -> Option<Ground> {
        Some(Ground { point: from.with_y(0.0), normal: Vec3::Y, fixed: true })
    }

    fn is_clear(&mut self, _feet: Vec3, _heights: std::ops::Range<f32>, _margin: f32) -> bool {
        true
    }
}

/// A signal that was emitted, with its time and agent.
#[derive(Debug)]
pub struct Heard {
    pub time: f64,
    pub agent: AgentId,
    pub signal: &'static str,
    pub arguments: Vec<Argument>,
}

/// The test fixture: a world with a player and agents, and a log of their signals.
pub struct Arena {
    pub world: World,
    pub host: FakeHost,
    pub scene: TestScene,
    pub player: PartId,
    pub heard: Vec<Heard>,
    pub time: f64,
    /// The allocations so far, not counting those of movement.
    pub allocations: u64,
    space: SpaceId,
    map: MapId,
    agents: Vec<(AgentId, PartId, NodeId)>,
}

pub fn profile(values: &[(Stat, f32, f32)]) -> Profile {
    let mut profile = Profile::default();
    values.iter().for_each(|&(stat, low, high)| assert!(profile.set(stat, Some(Span { low, high }))));
    profile
}

impl Arena {
    /// The player stands at the origin, and looks along +Z.
    pub fn new() -> Self {
        let (mut world, mut scene) = (World::default(), TestScene::default());
        world.budget.usec = 0;
        let (space, map) = (world.systems.spaces.insert(()), world.systems.motion.maps.insert(Map::default()));
        world.systems.motion.maps[map].readiness = Readiness::Bare;
        let player = scene.bodies.insert(Pose { position: Vec3::ZERO, velocity: Vec3::ZERO, forward: Vec3::Z });
        let (host, heard, agents) = (FakeHost::default(), Vec::new(), Vec::new());
        let mut arena = Self { world, host, scene, player, heard, time: 0.0, allocations: 0, space, map, agents };
        arena.show(player, PLAYER, "player");
        arena
    }

    pub fn show(&mut self, part: PartId, node: NodeId, faction: &str) {
        let (space, faction, interest) = (self.space, self.world.systems.senses.names.intern(faction), Name::NONE);
        let extra_points = Vec::new();
        let setup =
            TargetSetup { space, node, solid: node, faction, visibility: 1.0, threat: 1.0, interest, extra_points };
        self.world.systems.senses.set_target(part, setup);
        self.host.nodes.insert(node, self.scene.bodies[part].position);
    }

    pub fn player(&mut self) -> &mut Pose {
        &mut self.scene.bodies[self.player]
    }

    /// An agent that faces the origin and sees 60 m.
    pub fn add(&mut self, position: Vec3, root: &Json) -> AgentId {
        let seed = self.agents.len() as u64 + 1;
        let (brain, body) = (NodeId(100 + seed), NodeId(200 + seed));
        let pose = Pose { position, velocity: Vec3::ZERO, forward: -position.normalize() };
        let (world, part) = (&mut self.world, self.scene.bodies.insert(pose));
        let agent = world.brains.add(brain, body, seed, Turn::new(8.0, seed as f64 * 0.37 % 1.0));
        world.brains.agents[agent].space = Some(self.space);
        world.brains.schedule(agent, Some(self.space));
        world.systems.motion.attach(agent, self.map, Mode::Glide, pose, seed);
        let setup = SensorSetup {
            grid: NodeId::NONE,
            space: self.space,
            node: NodeId(300 + seed),
            solid: body,
            faction: Name::ENEMY,
            occlusion_mask: 1,
            tuning: Tuning { sight_range: 60.0, ..Tuning::DEFAULT },
            enabled: true,
            paused: false,
        };
        world.systems.senses.add_sensor(part, setup, vec![body], seed);
        world.systems.senses.attach(agent, self.space, body, seed);
        combat::set_profile(&mut world.combat(), agent, seed, None);
        let program = program(json!({ "ammo": 5, "out": { "vector": [0, 0, 0] } }), root.clone());
        assert!(program.runs, "{:#?}", program.findings);
        self.agents.push((agent, part, brain));
        self.change(agent, Change::Swap(Some(Rc::new(program))));
        agent
    }

    /// Agents spread round the player.
    pub fn ring(&mut self, count: usize, radius: f32, root: &Json) -> Vec<AgentId> {
        let place = |index| Quat::from_rotation_y(index as f32 * std::f32::consts::TAU / count as f32) * Vec3::Z;
        (0..count).map(|index| self.add(place(index) * radius, root)).collect()
    }

    pub fn change(&mut self, agent: AgentId, change: Change) {
        run::change(&mut self.world.access(), &mut self.host, agent, change);
    }

    pub fn send(&mut self, agent: AgentId, event: &str) {
        self.world.brains.send_event(agent, Event { name: Rc::new(event.into()), data: Value::Null });
    }

    pub fn frame(&mut self) {
        let world = &mut self.world;
        self.time += FRAME;
        let player = &mut self.scene.bodies[self.player];
        player.position += player.velocity * FRAME as f32;
        let move_bodies = |world: &mut World, scene: &mut TestScene| {
            let motion = &mut world.systems.motion;
            allocation_counter::opt_out(|| {
                crate::testing::advance(motion, self.map, FRAME as f32, scene);
                for &(agent, part, _) in &self.agents {
                    scene.bodies[part] = motion.pose(agent).unwrap();
                }
            });
        };
        let frame = || testing::step(world, (&mut self.host, &mut self.scene), self.space, FRAME, move_bodies);
        self.allocations += allocation_counter::measure(frame).count_total;
        while world.systems.senses.pop_signal().is_some() {}
        for signal in world.brains.signals.drain(..) {
            // A squad's signal has no agent.
            let agent =
                self.agents.iter().find(|agent| agent.2 == signal.node).map_or_else(AgentId::default, |it| it.0);
            let arguments = signal.arguments.into_iter().flatten().collect();
            self.heard.push(Heard { time: self.time, agent, signal: signal.name, arguments });
        }
        assert_eq!(*self.host.errors.borrow(), [""; 0]);
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / FRAME).round() as usize).for_each(|_| self.frame());
    }

    /// Runs until the signal is next emitted.
    pub fn until(&mut self, signal: &str) -> &Heard {
        let (count, limit) = (self.all(signal).len(), self.time + 20.0);
        while self.all(signal).len() == count {
            assert!(self.time < limit, "no {signal} came");
            self.frame();
        }
        self.all(signal)[count]
    }

    pub fn all(&self, signal: &str) -> Vec<&Heard> {
        self.heard.iter().filter(|heard| heard.signal == signal).collect()
    }

    /// The attack signals so far, as `started attacked started cancelled`.
    pub fn story(&self) -> String {
        let attacks = self.heard.iter().filter(|heard| heard.signal.starts_with("attack"));
        attacks.map(|heard| heard.signal.trim_start_matches("attack_")).collect::<Vec<_>>().join(" ")
    }

    pub fn state(&self, agent: AgentId) -> &str {
        self.world.brains.agents[agent].state.as_deref().map_or("", String::as_str)
    }

    pub fn position(&self, agent: AgentId) -> Vec3 {
        self.world.systems.motion.pose(agent).unwrap().position
    }
}
