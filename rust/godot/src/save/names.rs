//! The names by which a saved game refers to nodes, agents and worlds.
//!
//! A node is named by its path from the nearest *anchor* above it, as `path:kind:id`, or else by its path from the
//! root. An anchor is a brain with an `id`, its body, or the parent of a target with an `id`.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use godot::classes::Viewport;
use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::value::{Foreign, Value};
use wits_core::perception::Name;
use wits_core::records::handles::Directory;

use super::foreign;
use crate::brain::AIBrain;
use crate::convert::{id_of, object_of};
use crate::report::AUTOMATIC;
use crate::runtime::with_world;
use crate::{engine, sense, spaces};

/// The problems found during a save or a load, which are reported as warnings at its end.
#[derive(Default)]
pub struct Warnings {
    /// The paths of nodes with automatic names, which may differ in another run.
    pub automatic: BTreeSet<String>,
    pub shared_ids: BTreeSet<String>,
    /// The types of values that could not be saved.
    pub lost: BTreeSet<String>,
    pub missing: BTreeSet<String>,
}

/// Core's `Directory` for one save, load or snapshot: it maps nodes, agents and spaces to names, and back.
#[derive(Default)]
pub struct Names {
    /// The agent, when only one is saved or loaded. Its brain and body get fixed names, so another brain can load it.
    own: Option<AgentId>,
    /// The state stays in this process, so any object can be named by its instance id.
    is_snapshot: bool,
    is_loading: bool,
    anchors: OnceCell<Anchors>,
    known: RefCell<HashMap<NodeId, Option<String>>>,
    found: RefCell<HashMap<String, Option<Gd<Node>>>>,
    pub doubts: RefCell<Warnings>,
}

/// The nodes that are named by an `id`, indexed both ways.
#[derive(Default)]
struct Anchors {
    names: HashMap<NodeId, String>,
    nodes: HashMap<String, NodeId>,
    /// The nodes that share their `id` with another node, each with that id.
    namesakes: HashMap<NodeId, String>,
}

impl Anchors {
    /// Collects the anchors. A game that reloads a level may have both the old and the new one until the frame ends. So
    /// a load skips nodes that are queued for deletion, and a save uses one only if no other node has its `id`.
    fn find(own: Option<AgentId>, is_loading: bool) -> Self {
        let nodes_of = |id: AgentId| with_world(|world| world.brains.agents.get(id).map(|it| (it.brain, it.body)));
        let mut anchors = Self::default();
        if let Some((brain, body)) = own.and_then(nodes_of) {
            anchors.add(brain, "own", "brain");
            anchors.add(body, "own", "body");
        }
        let mut candidates = Vec::new();
        for (brain, body) in super::game::agents_in_scene().into_iter().filter_map(nodes_of) {
            let Some(node) = object_of::<AIBrain>(brain) else { continue };
            let id = node.bind().own_id();
            let is_doomed = !id.is_empty() && is_doomed(node.upcast_ref());
            candidates.extend([(is_doomed, brain, "brain", id.clone()), (is_doomed, body, "body", id)]);
        }
        for target in sense::part_nodes().into_iter().filter(|node| is_target(node)) {
            let parent = target.get_parent().as_ref().map_or(NodeId::NONE, id_of);
            candidates.push((is_doomed(&target), parent, "target", target.get("id").to_string()));
        }
        candidates.sort_by_key(|candidate| candidate.0);
        for (is_doomed, node, kind, id) in candidates {
            if !is_doomed || !is_loading && !anchors.nodes.contains_key(&format!("{kind}:{id}")) {
                anchors.add(node, kind, &id);
            }
        }
        anchors
    }

    fn add(&mut self, node: NodeId, kind: &str, id: &str) {
        let name = format!("{kind}:{id}");
        match self.nodes.get(&name) {
            _ if id.is_empty() || !node.is_some() => {}
            Some(&first) if first != node => self.namesakes.extend([first, node].map(|node| (node, id.to_owned()))),
            _ => {
                self.names.entry(node).or_insert_with(|| name.clone());
                self.nodes.insert(name, node);
            }
        }
    }
}

fn is_target(node: &Node) -> bool {
    node.is_class("WitsTarget") || node.is_class("WitsTarget2D")
}

fn is_doomed(node: &Node) -> bool {
    node.is_queued_for_deletion() || node.get_parent().is_some_and(|parent| is_doomed(&parent))
}

fn root() -> Option<Gd<Viewport>> {
    engine::root().map(Gd::upcast)
}

impl Names {
    pub fn for_save(own: Option<AgentId>) -> Rc<Self> {
        Rc::new(Self { own, ..Self::default() })
    }

    pub fn for_load(own: Option<AgentId>) -> Rc<Self> {
        Rc::new(Self { own, is_loading: true, ..Self::default() })
    }

    pub fn for_snapshot() -> Rc<Self> {
        Rc::new(Self { is_snapshot: true, ..Self::default() })
    }

    fn anchors(&self) -> &Anchors {
        self.anchors.get_or_init(|| Anchors::find(self.own, self.is_loading))
    }

    fn spell(&self, mut node: Gd<Node>) -> Option<String> {
        let (anchors, mut steps) = (self.anchors(), Vec::new());
        let mut automatic = None;
        let anchor = loop {
            let name = anchors.names.get(&id_of(&node));
            match anchors.namesakes.get(&id_of(&node)).filter(|_| name.is_none_or(|name| !name.starts_with("own:"))) {
                Some(id) => _ = self.doubts.borrow_mut().shared_ids.insert(id.clone()),
                None if name.is_some() => break name,
                None => {}
            }
            let Some(parent) = node.get_parent() else { if node.is_inside_tree() { break None } else { return None } };
            // The number in an automatic name is a global counter that differs between runs, so use the child index.
            let is_automatic = node.get_name().to_string().starts_with(AUTOMATIC);
            if is_automatic {
                automatic.get_or_insert_with(|| node.clone());
                steps.push(format!("{AUTOMATIC}{}", node.get_index_ex().include_internal(true).done()));
            } else {
                steps.push(node.get_name().to_string());
            }
            node = parent;
        };
        steps.reverse();
        // No warning below an anchor: a script that builds those nodes will add them in the same order again.
        if let Some(node) = automatic.filter(|_| anchor.is_none()) {
            self.doubts.borrow_mut().automatic.insert(node.get_path().to_string());
        }
        Some(anchor.map_or_else(|| steps.join("/"), |anchor| format!("{}:{anchor}", steps.join("/"))))
    }

    fn find(&self, name: &str) -> Option<Gd<Node>> {
        if let Some(found) = self.found.borrow().get(name) {
            return found.clone();
        }
        let node = self.search(name);
        self.found.borrow_mut().insert(name.into(), node.clone());
        node
    }

    fn search(&self, name: &str) -> Option<Gd<Node>> {
        let (path, start) = match name.split_once(':') {
            Some((path, anchor)) => (path, object_of(*self.anchors().nodes.get(anchor)?)?),
            None => (name, root()?.upcast()),
        };
        path.split('/').filter(|step| !step.is_empty()).try_fold(start, |node: Gd<Node>, step| {
            let Some(index) = step.strip_prefix(AUTOMATIC) else { return node.get_node_or_null(step) };
            let count = node.get_child_count_ex().include_internal(true).done();
            let index = index.parse().ok().filter(|index| (0..count).contains(index))?;
            node.get_child_ex(index).include_internal(true).done()
        })
    }

    /// Returns `found`. If it is `None`, records `name` in readable form for the warning about missing nodes.
    fn or_missing<T>(&self, name: &str, found: Option<T>) -> Option<T> {
        if found.is_none() {
            let anchor = name.split_once(':').and_then(|(path, anchor)| Some((path, anchor.split_once(':')?.1)));
            let text = match anchor {
                Some(("", id)) => format!("`{id}`"),
                Some((path, id)) => format!("{path} of `{id}`"),
                None => format!("/root/{name}"),
            };
            self.doubts.borrow_mut().missing.insert(text);
        }
        found
    }
}

impl Directory for Names {
    fn outlasts_the_run(&self) -> bool {
        !self.is_snapshot
    }

    fn node_name(&self, node: NodeId) -> Option<String> {
        self.known.borrow_mut().entry(node).or_insert_with(|| self.spell(object_of(node)?)).clone()
    }

    fn node_named(&self, name: &str) -> Option<NodeId> {
        self.or_missing(name, self.find(name)).as_ref().map(id_of)
    }

    fn agent_name(&self, agent: AgentId) -> Option<String> {
        self.node_name(with_world(|world| Some(world.brains.agents.get(agent)?.brain))?)
    }

    fn agent_named(&self, name: &str) -> Option<AgentId> {
        let brain = self.find(name).and_then(|node| node.try_cast::<AIBrain>().ok());
        self.or_missing(name, brain.as_ref().and_then(AIBrain::agent))
    }

    fn space_name(&self, space: SpaceId) -> Option<String> {
        let (solid, flat, root) = (spaces::world_of(space), spaces::world_2d_of(space), root()?);
        let inner = || root.find_children_ex("*").type_("Viewport").owned(false).done();
        let inner = std::iter::once_with(inner).flat_map(|all| all.iter_shared().collect::<Vec<_>>());
        let mut viewports = std::iter::once(root.clone()).chain(inner.filter_map(|node| node.try_cast().ok()));
        let viewport = viewports.find(|viewport| match &flat {
            Some(_) => viewport.find_world_2d() == flat,
            None => solid.is_some() && viewport.find_world_3d() == solid,
        })?;
        Some(format!("{} {}", if flat.is_some() { "2D" } else { "3D" }, self.node_name(id_of(&viewport))?))
    }

    fn space_named(&self, name: &str) -> Option<SpaceId> {
        let (dimensions, viewport) = name.split_once(' ')?;
        spaces::space_in(&*self.find(viewport)?, dimensions == "2D")
    }

    fn word(&self, number: u32) -> Rc<String> {
        with_world(|world| world.systems.senses.names.text(Name(number)).clone())
    }

    fn intern(&self, word: &str) -> u32 {
        with_world(|world| world.systems.senses.names.intern(word)).0
    }

    fn pack(&self, value: &Foreign) -> Value {
        foreign::pack(value, self.is_snapshot).map_err(|what| self.lose(&what)).unwrap_or_default()
    }

    fn unpack(&self, description: &Value) -> Value {
        foreign::unpack(description, self.is_snapshot)
    }

    fn lose(&self, what: &str) {
        self.doubts.borrow_mut().lost.insert(what.into());
    }
}
