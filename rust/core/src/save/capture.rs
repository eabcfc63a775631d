//! Taking the records of a save from the world.

use std::rc::Rc;

use slotmap::SparseSecondaryMap;

use super::Scope;
use crate::decide::run::{self, Change, Host, set_keys};
use crate::decide::value::Value;
use crate::decide::{Program, outline};
use crate::ids::AgentId;
use crate::records::{self, Hex, Real, Save};
use crate::sense::Reason;
use crate::world::World;

/// An agent's record, before its tree has a number.
#[derive(Clone)]
struct Captured {
    record: records::Agent,
    program: Option<Rc<Program>>,
}

/// The agents that have left the scene, as they were just before. A streamed level saves from `tree_exiting`, by when
/// the engine has taken the brains out and their tasks have exited.
#[derive(Default)]
pub struct Departures(SparseSecondaryMap<AgentId, (Captured, Vec<(String, Value)>)>);

impl Departures {
    pub fn holds(&self, agent: AgentId) -> bool {
        self.0.contains_key(agent)
    }

    /// Call this when the agent goes on in any way, or is removed.
    pub fn forget(&mut self, agent: AgentId) {
        self.0.remove(agent);
    }
}

/// Aborts the tasks of an agent that leaves the scene, and keeps its record from before that. May run scripts.
pub fn depart(world: &mut World, host: &mut dyn Host, id: AgentId) {
    let captured = capture_agent(world, host, id);
    run::change(world, host, id, Change::Abort);
    if let Some(captured) = captured.filter(|_| world.brains.agents.contains_key(id)) {
        world.departures.0.insert(id, (captured, keys_of(world, id)));
    }
}

/// The records of `agents`, of which none may be thinking. The caller adds the directors. May run scripts.
pub fn capture(world: &mut World, host: &mut dyn Host, scope: Scope, agents: &[AgentId]) -> Save {
    let (mut save, mut programs) = (Save::default(), Vec::<(Rc<Program>, u32)>::new());
    for &id in agents {
        let Some(Captured { record, program }) = as_departed(world, id).or_else(|| capture_agent(world, host, id))
        else {
            continue;
        };
        let tree = program.map(|program| {
            let known = programs.iter().rfind(|known| Rc::ptr_eq(&known.0, &program)).map(|known| known.1);
            known.unwrap_or_else(|| programs.push_mut((program.clone(), add_tree(&mut save.trees, &program))).1)
        });
        save.agents.push(records::Agent { tree, ..record });
    }
    save.world = (scope == Scope::World).then(|| capture_shared(world));
    save
}

fn add_tree(trees: &mut Vec<records::Tree>, program: &Program) -> u32 {
    let tree = outline::of(program);
    let known = trees.iter().position(|known| *known == tree);
    trees.extend(known.is_none().then_some(tree));
    known.unwrap_or(trees.len() - 1) as u32
}

fn keys_of(world: &World, id: AgentId) -> Vec<(String, Value)> {
    let agent = &world.brains.agents[id];
    let keys = agent.program().into_iter().flat_map(|program| set_keys(agent, program));
    keys.map(|(name, value)| (name.into(), value.clone())).collect()
}

/// With the keys that the game has set since, but not those that the exits of its tasks did.
fn as_departed(world: &World, id: AgentId) -> Option<Captured> {
    let (mut captured, after_exits) = world.departures.0.get(id).cloned()?;
    let keys = &mut captured.record.mind.keys.0;
    for key in keys_of(world, id).into_iter().filter(|key| !after_exits.contains(key)) {
        keys.retain(|old| old.0 != key.0);
        keys.push(key);
    }
    Some(captured)
}

fn capture_agent(world: &mut World, host: &mut dyn Host, id: AgentId) -> Option<Captured> {
    world.brains.agents.get(id).filter(|agent| !agent.is_busy())?;
    let notes = run::take_notes(world, host, id);
    let program = world.brains.agents.get(id)?.program().cloned();
    let mut mind = world.brains.record(id, notes);
    for name in world.senses.reasons_to_wake(id).filter_map(Reason::event) {
        mind.expect_event(name);
    }
    let record = records::Agent {
        brain: id,
        tree: None,
        seed: Hex(world.combat.seed(id)),
        mind,
        senses: world.senses.record(id),
        movement: world.motion.record(id),
        combat: world.combat.record(id),
        tactics: world.tactics.record(id),
        detail: world.detail.record(id),
    };
    Some(Captured { record, program })
}

fn capture_shared(world: &World) -> records::World {
    let mut shared = records::World {
        seed: Hex(world.seed),
        groups: world.brains.record_groups(),
        pressure: Real(world.combat.pressure()),
        squads: world.squads.record(),
        influence: world.tactics.record_influence(&world.senses.names),
        ..Default::default()
    };
    world.senses.record_shared(&mut shared);
    shared
}
