//! The raw state of one agent or of all: taking it from the world, checking it, and putting it back.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::parts::{AgentParts, SharedParts};
use crate::base::ids::AgentId;
use crate::base::random::derive_seed;
use crate::base::value::Value;
use crate::decide::Program;
use crate::decide::run::{CustomTaskData, RawRun, RawValues};
use crate::records::{Group, Named};
use crate::save::{Refusal, Scope, damaged};
use crate::world::World;

type Keys = Vec<(String, Value)>;

/// The contents of a snapshot: the raw running state of one brain or of the whole world.
#[derive(Serialize, Deserialize)]
pub struct State {
    agents: Vec<Entry>,
    /// `None` for one brain's state.
    world: Option<(u64, SharedParts)>,
    /// The groups' shared keys.
    groups: Option<Vec<(String, Keys)>>,
}

/// One agent in a [`State`].
#[derive(Serialize, Deserialize)]
struct Entry {
    id: AgentId,
    /// The fingerprint of its tree.
    tree: u64,
    run: RawRun,
    values: Option<RawValues>,
    parts: AgentParts,
}

/// Caches each tree's fingerprint, since many agents share a few trees.
#[derive(Default)]
struct Fingerprints(Vec<(*const Program, u64)>);

impl Fingerprints {
    fn of(&mut self, program: Option<&Rc<Program>>) -> u64 {
        let Some(program) = program else { return 0 };
        let known = self.0.iter().find(|known| known.0 == Rc::as_ptr(program)).map(|known| known.1);
        known.unwrap_or_else(|| self.0.push_mut((Rc::as_ptr(program), fingerprint(program))).1)
    }
}

/// A hash that is equal for trees whose agent state has the same layout.
fn fingerprint(program: &Program) -> u64 {
    let tasks = program.tasks.iter().fold(0, |sum, task| {
        let parent = task.parent.map_or(0, |parent| u64::from(parent.0));
        derive_seed(derive_seed(sum ^ parent, &task.def.kind), &task.def.name)
    });
    let words = program.word_owners.iter().fold(tasks, |sum, owner| derive_seed(sum ^ u64::from(owner.0), ""));
    program.keys.iter().fold(words, |sum, key| derive_seed(sum, &key.name))
}

impl State {
    /// Captures everything but the game's own values, which a save holds in its records. No agent may be thinking.
    pub fn of(world: &World, scope: Scope, agents: &[AgentId]) -> Self {
        let mut fingerprints = Fingerprints::default();
        let entry = |&id: &AgentId| {
            let agent = world.brains.agents.get(id)?;
            let (tree, run) = (fingerprints.of(agent.program()), RawRun::of(agent));
            Some(Entry { id, tree, run, values: None, parts: AgentParts::save(world, id) })
        };
        let shared = (scope == Scope::World).then(|| (world.brains.seed, SharedParts::save(world)));
        Self { agents: agents.iter().filter_map(entry).collect(), world: shared, groups: None }
    }

    /// The whole world. Each agent comes with what [`crate::decide::run::take_notes`] gave.
    pub fn with_values(world: &World, mut agents: Vec<(AgentId, CustomTaskData)>) -> Self {
        agents.retain(|agent| world.brains.agents.contains_key(agent.0));
        let (ids, notes): (Vec<AgentId>, Vec<CustomTaskData>) = agents.into_iter().unzip();
        let mut state = Self::of(world, Scope::World, &ids);
        for (entry, notes) in state.agents.iter_mut().zip(notes) {
            entry.values = Some(RawValues::of(&world.brains.agents[entry.id], notes));
        }
        state.groups = Some(world.brains.record_groups().into_iter().map(|it| (it.name, it.keys.0)).collect());
        state
    }

    /// Leaves out the agents that are gone. One brain's state goes to `only`, whichever it was taken from.
    pub fn check(&mut self, world: &World, only: Option<AgentId>) -> Result<(), Refusal> {
        self.agents.iter_mut().zip(only).for_each(|(entry, agent)| entry.id = agent);
        self.agents.retain(|entry| world.brains.agents.contains_key(entry.id));
        let mut fingerprints = Fingerprints::default();
        for entry in &self.agents {
            let program = world.brains.agents[entry.id].program();
            if fingerprints.of(program) != entry.tree {
                return Err(Refusal::OtherTree { agent: entry.id, saved: "the one that it had then".into() });
            } else if entry.run.size() != program.map_or((0, 0), |it| (it.tasks.len(), it.word_owners.len())) {
                return Err(damaged("a tree's state is cut short"));
            }
        }
        Ok(())
    }

    /// Comes before [`State::apply`]. In between, the engine's side sets the rates of the agents whose level changed.
    pub fn apply_detail(&self, world: &mut World) {
        self.agents.iter().for_each(|entry| entry.parts.load_level(world, entry.id));
    }

    /// It must have passed [`State::check`]. Runs no script. Pass the notes on to [`crate::decide::run::give_notes`].
    pub fn apply(self, world: &mut World) -> Vec<(AgentId, CustomTaskData)> {
        let mut notes = Vec::with_capacity(self.agents.len());
        for Entry { id, run, values, parts, .. } in self.agents {
            run.load(&mut world.brains.agents[id]);
            notes.extend(values.map(|values| (id, values.load(&mut world.brains, id))));
            parts.load(world, id);
        }
        if let Some(groups) = self.groups.filter(|groups| !groups.is_empty() || world.brains.has_groups()) {
            let groups: Vec<Group> = groups.into_iter().map(|(name, keys)| Group { name, keys: Named(keys) }).collect();
            world.brains.restore_groups(&Vec::from_iter(notes.iter().map(|agent| agent.0)), Some(&groups));
        }
        if let Some((seed, parts)) = self.world {
            world.brains.seed = seed;
            world.brains.signals.clear();
            parts.load(world);
        }
        notes
    }
}
