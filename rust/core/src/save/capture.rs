//! Taking the records of a save from the world.

use std::rc::Rc;

use super::{Loading, Scope, TreeMatches};
use crate::base::ids::AgentId;
use crate::decide::matching::Evidence;
use crate::decide::run::{self, Change, Host};
use crate::decide::{Program, outline};
use crate::perception::Reason;
use crate::records::{self, Hex, Real, Save};
use crate::world::World;

/// Aborts the tasks of an agent that leaves the scene, and keeps its record from before that. May run scripts.
pub fn depart(world: &mut World, host: &mut dyn Host, id: AgentId) {
    let captured = capture_agent(world, host, id);
    run::change(&mut world.access(), host, id, Change::Abort);
    if let Some((record, agent)) = captured.zip(world.brains.agents.get_mut(id)) {
        agent.remember_departure(record);
    }
}

/// The records of `agents`, of which none may be thinking. The caller adds the directors. May run scripts.
pub fn capture(world: &mut World, host: &mut dyn Host, scope: Scope, agents: &[AgentId]) -> Save {
    let (mut save, mut programs) = (Save::default(), Vec::<(Rc<Program>, u32)>::new());
    for &id in agents {
        let departed = world.brains.agents.get(id).and_then(|agent| agent.as_departed());
        let Some(record) = departed.or_else(|| capture_agent(world, host, id)) else { continue };
        let tree = world.brains.agents[id].program().cloned().map(|program| {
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

fn capture_agent(world: &mut World, host: &mut dyn Host, id: AgentId) -> Option<records::Agent> {
    world.brains.agents.get(id).filter(|agent| !agent.is_busy())?;
    let notes = run::take_notes(&mut world.access(), host, id);
    world.brains.agents.get(id)?;
    let mut mind = world.brains.record(id, notes);
    for name in world.systems.senses.reasons_to_wake(id).filter_map(Reason::event) {
        mind.expect_event(name);
    }
    Some(records::Agent {
        brain: id,
        tree: None,
        seed: Hex(world.systems.combat.seed(id)),
        mind,
        senses: world.systems.senses.record(id),
        movement: world.systems.motion.record(id),
        combat: world.systems.combat.record(id),
        tactics: world.systems.tactics.record(id),
        detail: world.systems.detail.record(id),
    })
}

fn capture_shared(world: &World) -> records::World {
    let mut shared = records::World {
        seed: Hex(world.brains.seed),
        groups: world.brains.record_groups(),
        pressure: Real(world.systems.combat.pressure()),
        squads: world.systems.squads.record(),
        hour: world.systems.hour,
        influence: world.systems.tactics.record_influence(&world.systems.senses.names),
        ..Default::default()
    };
    world.systems.senses.record_shared(&mut shared);
    shared
}

/// What an agent that has come straight back into the scene, as with `reparent`, was doing when it left.
pub fn returning(world: &World, id: AgentId) -> Option<Loading> {
    let agent = world.brains.agents.get(id)?;
    let trees: Vec<records::Tree> = agent.program().map(|program| outline::of(program)).into_iter().collect();
    let record = records::Agent { tree: trees.first().map(|_| 0), ..agent.as_departed()? };
    let matches = TreeMatches::new(trees, Evidence::Full).ok()?;
    Loading::check(world, Save { agents: vec![record], ..Save::default() }, matches, Some(id)).ok()
}
