//! A square of ground with boxes on it, a mesh round them, and agents that think and walk, with no engine.

use std::rc::Rc;

use glam::{Vec3, vec3};
use serde_json::{Value as Json, json};

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::{Physics, Ray};
use crate::base::random::Random;
use crate::base::round_robin::Turn;
use crate::base::value::Value;
use crate::decide::run::{self, Argument, Change};
use crate::locomotion::{self, Map, MapId, Mode, Pose, Probe};
use crate::navigation::Readiness;
use crate::navigation::navmesh::tests::rectangles;
use crate::tasks::query::{Found, Scripted};
use crate::testing::{self, EmptyScene, FakeHost, TestLibrary, program};
use crate::world::World;

/// The node in every agent's key `foe`.
pub const FOE: NodeId = NodeId(1);
const FRAME: f64 = 1.0 / 30.0;
const HALF: i32 = 16;

/// x, z, width, depth and height. Its sides lie at half meters, so that the mesh keeps half a meter from it.
pub type Block = [f32; 5];

/// A test level of boxes on a navmesh, with agents that think and walk in it.
pub struct Yard {
    pub world: World,
    pub host: FakeHost,
    pub space: SpaceId,
    /// Each `cover_changed` so far.
    pub stances: Vec<String>,
    /// By thinking and by influence, so far.
    pub allocations: u64,
    map: MapId,
}

struct Floor;

impl Probe for Floor {
    fn level(&mut self) -> &mut dyn crate::navigation::level::Level {
        crate::testing::open_sky()
    }

    fn ground(&mut self, from: Vec3, _depth: f32) -> Option<locomotion::Ground> {
        Some(locomotion::Ground { point: from.with_y(0.0), normal: Vec3::Y, fixed: true })
    }

    fn is_clear(&mut self, _feet: Vec3, _heights: std::ops::Range<f32>, _margin: f32) -> bool {
        true
    }
}

impl Yard {
    pub fn new(blocks: &[Block], foe: Vec3) -> Self {
        let mut world = World::default();
        let (space, map) = (world.systems.spaces.insert(()), world.systems.motion.maps.insert(Map::default()));
        let mut yard = Self { world, host: FakeHost::default(), space, stances: Vec::new(), allocations: 0, map };
        yard.host.nodes.insert(FOE, foe);
        yard.bake(blocks);
        yard
    }

    /// Walls and crates in the south half, and the foe in the north.
    pub fn random(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let block = |index: i32| {
            let mut whole = |low, high| random.between(low, high).floor() as f32;
            let (x, z) = ((index % 4 * 7 - 11) as f32 + whole(0.0, 2.0), (index / 4 * 6) as f32 + whole(0.0, 2.0));
            [x, z, 1.0 + 2.0 * whole(0.0, 2.0), 1.0, 1.1 + 1.4 * whole(0.0, 2.0)]
        };
        Self::new(&(0..8).map(block).collect::<Vec<_>>(), vec3(0.0, 0.0, -13.0))
    }

    pub fn bake(&mut self, blocks: &[Block]) {
        self.host.boxes.solids.clear();
        for &[x, z, width, depth, height] in blocks {
            self.host.boxes.add(vec3(x, height / 2.0, z), vec3(width, height, depth));
        }
        let is_free = |&[x0, z0, ..]: &[f32; 4]| {
            let covers = |[x, z, width, depth, _]: &Block| {
                (x0 + 0.5 - x).abs() < width / 2.0 + 0.5 && (z0 + 0.5 - z).abs() < depth / 2.0 + 0.5
            };
            !blocks.iter().any(covers)
        };
        let tiles = (-HALF..HALF).flat_map(|x| (-HALF..HALF).map(move |z| [x, z, x + 1, z + 1].map(|it| it as f32)));
        let map = &mut self.world.systems.motion.maps[self.map];
        map.mesh.set_region(0, rectangles(0.0, &tiles.filter(is_free).collect::<Vec<_>>()));
        map.readiness = Readiness::Ready;
        map.commit();
    }

    pub fn add(&mut self, position: Vec3, root: Json) -> AgentId {
        let (world, seed) = (&mut self.world, self.host.nodes.len() as u64);
        let agent = world.brains.add(NodeId(100 + seed), NodeId(200 + seed), seed, Turn::new(8.0, 0.0));
        self.host.nodes.insert(NodeId(200 + seed), position);
        world.brains.agents[agent].space = Some(self.space);
        world.brains.schedule(agent, Some(self.space));
        let pose = Pose { position, velocity: Vec3::ZERO, forward: Vec3::NEG_Z };
        world.systems.motion.attach(agent, self.map, Mode::Glide, pose, seed);
        let program = program(json!({ "foe": null, "out": { "vector": [0, 0, 0] }, "step": 0 }), root);
        assert!(program.runs, "{:#?}", program.findings);
        run::change(&mut world.access(), &mut self.host, agent, Change::Swap(Some(Rc::new(program))));
        world.brains.set_value(agent, "foe", Value::Node(FOE)).unwrap();
        agent
    }

    /// An agent that runs `task` once, and then rests in the state `done` or `failed`.
    pub fn add_once(&mut self, position: Vec3, task: Json) -> AgentId {
        let rest = |name| json!({ "kind": "wait", "name": name, "seconds": 1000 });
        let done = json!({ "kind": "sequence", "children": [task, rest("done")] });
        self.add(position, json!({ "kind": "selector", "children": [done, rest("failed")] }))
    }

    pub fn add_idle(&mut self, position: Vec3) -> AgentId {
        self.add(position, json!({ "kind": "wait", "seconds": 1000 }))
    }

    pub fn query(&mut self, agent: AgentId, query: Json, count: usize) -> Vec<Found> {
        let (fields, tree) = (crate::decide::json::read(&query.to_string()).unwrap(), &self.world.brains.agents[agent]);
        let tree = tree.program().map(|program| &**program);
        let query = Scripted::compile(fields, String::new(), tree, &mut TestLibrary::default()).unwrap();
        let mut found = Vec::new();
        query.run(&mut self.world.access(), &mut self.host, agent, count, |point| found.push(point));
        found
    }

    pub fn frame(&mut self) {
        let map = self.map;
        let move_bodies = |world: &mut World, _: &mut EmptyScene| {
            let motion = &mut world.systems.motion;
            allocation_counter::opt_out(|| _ = crate::testing::advance(motion, map, FRAME as f32, &mut Floor));
        };
        let mut scene = EmptyScene::default();
        let frame = || testing::step(&mut self.world, (&mut self.host, &mut scene), self.space, FRAME, move_bodies);
        self.allocations += allocation_counter::measure(frame).count_total;
        for signal in self.world.brains.signals.drain(..).filter(|signal| signal.name == "cover_changed") {
            let Some(Argument::Name(Some(stance))) = &signal.arguments[0] else { panic!("{signal:?}") };
            self.stances.push(stance.to_string());
        }
        assert_eq!(*self.host.errors.borrow(), [""; 0]);
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / FRAME).round() as usize).for_each(|_| self.frame());
    }

    /// Gives how many frames it took.
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) -> usize {
        let mut step = |_: &usize| {
            self.frame();
            holds(self)
        };
        (1..900).find(&mut step).expect("it happens within 30 seconds")
    }

    pub fn state(&self, agent: AgentId) -> &str {
        self.world.brains.agents[agent].state.as_deref().map_or("", String::as_str)
    }

    pub fn position(&self, agent: AgentId) -> Vec3 {
        self.world.systems.motion.pose(agent).unwrap().position
    }

    pub fn foe_sees(&mut self, point: Vec3) -> bool {
        let eyes = self.host.nodes[&FOE] + Vec3::Y * 1.6;
        self.host.boxes.is_clear(&Ray::new(eyes, point, 1))
    }
}
