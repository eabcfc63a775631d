//! The order of the steps in a save and in a load, core's and the engine's.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::decide::run::Agent;
use wits_core::records::Save;
use wits_core::save::{self, Loading, Refusal, Restart, Scope, TreeMatches, snapshot};

use super::names::Names;
use super::raw::Raw;
use crate::brain::{self, AIBrain, EngineHost};
use crate::convert::object_of;
use crate::runtime::{self, with_world};
use crate::{combat, exits, motion, report};

const BUILD: &str = env!("WITS_BUILD");

pub fn brain_of(agent: AgentId) -> Option<Gd<AIBrain>> {
    object_of(with_world(|world| Some(world.brains.agents.get(agent)?.brain))?)
}

/// The agents that are in the scene tree, or are being taken out of it.
pub fn agents_in_scene() -> Vec<AgentId> {
    with_world(|world| {
        let is_leaving = |agent: &Agent| agent.has_departed() && object_of(agent.brain).is_some_and(exits::is_attached);
        let agents = world.brains.agents.iter().filter(|(_, agent)| agent.space.is_some() || is_leaving(agent));
        agents.map(|agent| agent.0).collect()
    })
}

/// The records of `only`, or else of all agents. May run scripts.
pub fn capture(only: Option<AgentId>, names: &Rc<Names>) -> Save {
    let scope = if only.is_some() { Scope::Brain } else { Scope::World };
    let agents = only.map_or_else(agents_in_scene, |agent| vec![agent]);
    agents.iter().for_each(|&agent| motion::place_if_new(agent));
    let mut save = runtime::drive(|world| save::capture(world, &mut EngineHost::default(), scope, &agents));
    save.world.iter_mut().for_each(|shared| shared.directors = combat::save_directors());
    if with_world(|world| {
        world.budget.deterministic
            && !agents.iter().filter_map(|&id| world.brains.agents.get(id)).any(Agent::has_departed)
    }) {
        save.exact = Some(snapshot::write_exact(&Raw::capture(scope, &agents), BUILD, names.clone()));
    }
    save
}

/// Loads into `only`, or else into all agents. Nothing changes unless every check passes. May run scripts.
pub fn load(mut save: Save, fits: TreeMatches, only: Option<AgentId>, names: &Rc<Names>) -> Result<(), Refusal> {
    let exact = save.exact.take();
    let loading = with_world(|world| Loading::check(world, save, fits, only))?;
    let raw =
        exact.filter(|_| loading.is_unedited()).and_then(|it| snapshot::read_exact::<Raw>(&it, BUILD, names.clone()));
    let raw = raw.and_then(|raw| raw.check(only).ok());
    for saved in loading.agents() {
        brain_of(saved.brain).into_iter().for_each(|mut brain| brain.bind_mut().resume_seed(saved.seed.0));
    }
    // `drive`, because dropping a replaced value may free a game's object, and so run its script.
    let notes = runtime::drive(|world| loading.apply_keys(world));
    match raw {
        Some(raw) => drop(raw.apply()),
        None => warn_of(brain::apply_records(&loading)),
    }
    loading.shared().inspect(|shared| combat::load_directors(&shared.directors));
    brain::give_notes(notes);
    Ok(())
}

/// Warns of the trees and tasks that could not resume: once for each, however many agents ran it.
fn warn_of(restarts: Vec<(AgentId, Restart)>) {
    let mut agents = BTreeMap::<(String, Restart), BTreeSet<String>>::new();
    for (agent, restart) in restarts {
        let Some(brain) = brain_of(agent) else { continue };
        let tree = with_world(|world| world.brains.agents[agent].program().map(|program| program.label.clone()));
        let (path, id) = (report::node_name(brain.upcast_ref()), brain.bind().own_id());
        let name = if id.is_empty() { path } else { format!("`{id}` at {path}") };
        agents.entry((tree.unwrap_or_else(|| "no tree".into()), restart)).or_default().insert(name);
    }
    for ((tree, restart), agents) in agents {
        let problem = match restart {
            Restart::Tree(saved) if saved == tree => format!(
                "its tree ({tree}) has no task in common with the one that it was saved with. It keeps its keys and \
                 starts afresh. To go on with its tasks, give it the saved tree before loading."
            ),
            Restart::Tree(saved) => format!(
                "it was saved with another tree ({saved}) than it has now ({tree}). It keeps its keys and starts afresh. \
                 To go on with its tasks, set `behavior` to the saved tree before loading."
            ),
            Restart::Task(path) => format!(
                "the task `{path}` was running when the game was saved, and today's tree ({tree}) no longer has it, or \
                 cannot resume it where it is now. It is dropped, with the tasks under it. The rest keeps its progress: \
                 a sequence goes on after its last finished step, a selector tries its next child, and a machine that \
                 has lost its state starts at its first."
            ),
            Restart::Ambiguous(path) => format!(
                "a save of Wits 1.0 cannot tell the task `{path}` from others like it in today's tree ({tree}), so it \
                 starts afresh."
            ),
        };
        report::warning(super::first_few(&agents), problem);
    }
}
