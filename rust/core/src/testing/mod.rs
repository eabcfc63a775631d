//! Runs a tree with no engine, for the tests of any part of core.

mod frame;
mod motion;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use serde_json::{Value as Json, json};

pub use self::frame::{EmptyScene, step};
pub use self::motion::{advance, open_sky};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::{Boxes, Physics};
use crate::base::round_robin::Turn;
use crate::base::time::Time;
use crate::decide::catalog::Catalog;
use crate::decide::compile::{Library, compile};
use crate::decide::def::TreeDef;
use crate::decide::json;
use crate::decide::prelude::*;
use crate::decide::program::Program;
use crate::decide::run::{self, Access, Change, Event, Host};
use crate::world::World;

/// One agent in a world of its own.
///
/// Its trees may use the kind `probe`, which logs `+name` on entry, `name` on each tick, and `-name` on exit or `!name`
/// when aborted. A probe keeps running for `ticks` ticks, for ever by default, and then succeeds if `succeeds` is true.
pub struct Rig {
    pub world: World,
    pub host: FakeHost,
    pub agent: AgentId,
}

impl Rig {
    /// Panics when the tree has errors.
    pub fn new(blackboard: Json, root: Json) -> Self {
        Self::of(program(blackboard, root), 1)
    }

    pub fn of(program: Program, seed: u64) -> Self {
        assert!(program.runs, "{:#?}", program.findings);
        let mut world = World::default();
        let agent = world.brains.add(NodeId(1), NodeId(2), seed, Turn::new(8.0, 0.0));
        let mut rig = Self { world, host: FakeHost::default(), agent };
        rig.change(Change::Swap(Some(Rc::new(program))));
        rig.log();
        rig
    }

    /// Advances the clock by `seconds`, thinks once, and returns what the probes logged.
    pub fn think(&mut self, seconds: f64) -> String {
        run::think(&mut self.world.access(), &mut self.host, self.agent, Time::from_seconds(seconds));
        self.log()
    }

    /// Applies `change`, and returns what the probes logged.
    pub fn change(&mut self, change: Change) -> String {
        run::change(&mut self.world.access(), &mut self.host, self.agent, change);
        self.log()
    }

    fn log(&self) -> String {
        LOG.take().join(" ")
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.world.brains.set_value(self.agent, key, value.into()).expect("the key takes the value");
    }

    pub fn get(&self, key: &str) -> Value {
        self.world.brains.value(self.agent, key).expect("there is such a key").unwrap_or_default()
    }

    pub fn send(&mut self, event: &str, data: Value) {
        self.world.brains.send_event(self.agent, Event { name: Rc::new(event.into()), data });
    }

    pub fn state(&self) -> String {
        self.world.brains.agents[self.agent].state.as_deref().cloned().unwrap_or_default()
    }

    /// Whether the root runs, or how it last ended.
    pub fn status(&self) -> Option<Status> {
        self.world.brains.agents[self.agent].run.status(TaskId::ROOT)
    }

    /// Starts tracing the agent, and takes the texts of the reasons so far.
    pub fn reasons(&mut self) -> Vec<String> {
        let trace = self.world.brains.agents[self.agent].trace.get_or_insert_default();
        trace.reasons.drain(..).map(|reason| reason.text).collect()
    }
}

pub fn tree(blackboard: Json, root: Json) -> Rc<TreeDef> {
    let text = json!({ "wits": 1, "blackboard": blackboard, "root": root }).to_string();
    Rc::new(json::read_tree(&text).expect("the JSON has the shape of a tree"))
}

pub fn program(blackboard: Json, root: Json) -> Program {
    TestLibrary::default().compile(&tree(blackboard, root))
}

/// A [`Library`] for tests. Subtrees are found by path or written inline, and a curve is the list of its heights.
#[derive(Default)]
pub struct TestLibrary(pub BTreeMap<String, Rc<TreeDef>>);

impl TestLibrary {
    pub fn add(&mut self, path: &str, blackboard: Json, root: Json) -> Rc<TreeDef> {
        let tree = Rc::new(TreeDef { label: path.into(), ..Rc::unwrap_or_clone(tree(blackboard, root)) });
        self.0.insert(path.into(), tree.clone());
        tree
    }

    pub fn compile(&mut self, tree: &Rc<TreeDef>) -> Program {
        compile(tree, Catalog { engine_kinds: &[&[PROBE]], ..crate::tasks::CATALOG }, self)
    }
}

impl Library for TestLibrary {
    fn tree(&mut self, reference: &Value) -> Result<Rc<TreeDef>, String> {
        match reference.as_text() {
            Some(path) => self.0.get(path).cloned().ok_or_else(|| format!("there is no tree at {path}.")),
            None => TreeDef::from_value(reference).map(Rc::new),
        }
    }

    fn curve(&mut self, reference: &Value, count: usize) -> Result<Vec<f32>, String> {
        let heights = reference.as_map().and_then(|curve| curve.get("heights")).map_or(&[][..], Value::items);
        let height = |step: usize| Some(heights.get(step * heights.len() / count)?.as_number()? as f32);
        (0..count).map(height).collect::<Option<_>>().ok_or_else(|| "a curve is {\"heights\": […]}.".into())
    }
}

/// A fake [`Host`] for tests: nodes at fixed positions, box colliders and a log of errors.
#[derive(Default)]
pub struct FakeHost {
    /// The nodes that are alive.
    pub nodes: BTreeMap<NodeId, Vec3>,
    pub boxes: Boxes,
    pub errors: RefCell<Vec<String>>,
    /// Stand-ins for a game's scripts. Each time a probe ticks, the first is removed and run.
    pub scripts: Vec<fn(&mut World, AgentId)>,
}

impl Host for FakeHost {
    fn is_alive(&self, node: NodeId) -> bool {
        self.nodes.contains_key(&node)
    }

    fn position_of(&self, node: NodeId) -> Option<Vec3> {
        self.nodes.get(&node).copied()
    }

    fn physics(&mut self, _space: SpaceId) -> &mut dyn Physics {
        &mut self.boxes
    }

    fn report(&self, _brain: NodeId, message: &str) {
        self.errors.borrow_mut().push(message.into());
    }

    fn lend(&mut self, access: &mut Access, script: &mut dyn FnMut()) {
        script();
        let thinking = access.brains.agents.iter().find(|agent| agent.1.is_busy()).map(|agent| agent.0);
        if let Some(agent) = thinking.filter(|_| !self.scripts.is_empty()) {
            let mut world = World::default();
            world.swap(access);
            self.scripts.remove(0)(&mut world, agent);
            world.swap(access);
        }
    }

    fn pull_bindings(&mut self, _access: &mut Access, _agent: AgentId) {}

    fn push_binding(&mut self, _access: &mut Access, _agent: AgentId, _key: KeyId) {}
}

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

const PROBE: Kind = Kind {
    name: "probe",
    params: &[
        Param::number("ticks", f64::INFINITY, "", "How many ticks give `Running`."),
        Param::new("succeeds", Shape::Expression(Type::Bool, "true"), "Whether it then succeeds."),
        Param::text("script", "The path of the script that it poses as, in a save."),
        Param::text("script_id", "The id of that script's file."),
    ],
    build: |b| {
        let name = b.def().name.clone();
        let (ticks, succeeds, left) = (b.number("ticks"), b.expression("succeeds"), b.slot("left"));
        Box::new(Probe { name, ticks, succeeds, left, script: b.text("script"), script_id: b.text("script_id") })
    },
    ..Kind::LEAF
};

/// The `probe` task, which logs its entries, ticks and exits: see [`Rig`].
struct Probe {
    name: String,
    ticks: Number,
    succeeds: Option<Expression>,
    left: Slot<u64>,
    script: String,
    script_id: String,
}

impl Probe {
    fn log(&self, sign: &str) {
        LOG.with_borrow_mut(|log| log.push(format!("{sign}{}", self.name)));
    }
}

impl Behavior for Probe {
    fn enter(&self, cx: &mut Cx) {
        self.log("+");
        let ticks = self.ticks.get(cx);
        cx.store(self.left, ticks as u64);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        cx.script(|| self.log(""));
        let Some(left) = cx.load(self.left).checked_sub(1) else {
            return Status::succeed_if(self.succeeds.as_ref().is_some_and(|succeeds| succeeds.test(cx)));
        };
        cx.store(self.left, left);
        Status::Running
    }

    fn exit(&self, _cx: &mut Cx, outcome: Status) {
        self.log(if outcome == Status::Running { "!" } else { "-" });
    }

    fn script(&self) -> Option<(String, Map)> {
        (!self.script.is_empty()).then(|| (self.script.clone(), Map::default()))
    }

    fn script_id(&self) -> Option<String> {
        Some(self.script_id.clone()).filter(|id| !id.is_empty())
    }
}
