//! The state of one agent or of all: taking it from the world, checking it, and putting it back.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::parts::{AgentParts, SharedParts};
use super::{Fit, Layout, Refusal, damaged};
use crate::decide::Program;
use crate::decide::run::{Notes, SavedRun};
use crate::ids::AgentId;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Brain,
    World,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    /// Empty in a snapshot, which fits only the trees that it was taken from.
    trees: Vec<Layout>,
    agents: Vec<Entry>,
    /// `None` for one brain's state.
    world: Option<Shared>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    id: AgentId,
    /// The fingerprint of its tree.
    tree: u64,
    run: SavedRun,
    parts: AgentParts,
}

#[derive(Serialize, Deserialize)]
struct Shared {
    seed: u64,
    parts: SharedParts,
}

/// State that has passed every check.
pub struct Loading {
    agents: Vec<(Entry, Fit)>,
    world: Option<Shared>,
}

/// The fingerprints of the few trees that many agents share.
#[derive(Default)]
struct Fingerprints(Vec<(*const Program, u64)>);

impl Fingerprints {
    fn of(&mut self, program: Option<&Rc<Program>>) -> u64 {
        let Some(program) = program else { return 0 };
        let known = self.0.iter().find(|known| known.0 == Rc::as_ptr(program)).map(|known| known.1);
        known.unwrap_or_else(|| self.0.push_mut((Rc::as_ptr(program), Layout::fingerprint(program))).1)
    }
}

impl State {
    /// Each agent comes with what [`crate::decide::run::take_notes`] gave. None may be thinking.
    pub fn of(world: &World, scope: Scope, agents: Vec<(AgentId, Notes)>) -> Self {
        let mut fingerprints = Fingerprints::default();
        let entry = |(id, notes)| {
            let agent = world.brains.agents.get(id)?;
            let (tree, run) = (fingerprints.of(agent.program()), SavedRun::of(agent, notes));
            Some(Entry { id, tree, run, parts: AgentParts::save(world, id) })
        };
        let shared = (scope == Scope::World).then(|| Shared { seed: world.seed, parts: SharedParts::save(world) });
        Self { trees: Vec::new(), agents: agents.into_iter().filter_map(entry).collect(), world: shared }
    }

    /// Adds the shapes of the trees, so that the state can be loaded after they were edited.
    pub fn with_trees(mut self, world: &World) -> Self {
        for entry in &self.agents {
            if self.trees.iter().all(|known| known.fingerprint != entry.tree) {
                let program = world.brains.agents[entry.id].program();
                self.trees.push(program.map(|program| Layout::of(program)).unwrap_or_default());
            }
        }
        self
    }

    /// Gives one brain's state to `agent`, whichever it was taken from.
    pub fn check_for(mut self, world: &World, agent: AgentId) -> Result<Loading, Refusal> {
        match (&mut self.agents[..], &self.world) {
            (_, Some(_)) => return Err(Refusal::OtherScope(Scope::World)),
            ([entry], None) => entry.id = agent,
            _ => return Err(damaged("it holds no single agent")),
        }
        self.fit(world)
    }

    /// For the state of the world. Agents that are gone are left out.
    pub fn check(self, world: &World) -> Result<Loading, Refusal> {
        if self.world.is_none() { Err(Refusal::OtherScope(Scope::Brain)) } else { self.fit(world) }
    }

    fn fit(self, world: &World) -> Result<Loading, Refusal> {
        let (mut agents, mut fingerprints) = (Vec::with_capacity(self.agents.len()), Fingerprints::default());
        for entry in self.agents {
            let Some(agent) = world.brains.agents.get(entry.id) else { continue };
            let (program, saved) = (agent.program(), self.trees.iter().find(|tree| tree.fingerprint == entry.tree));
            let fit = if fingerprints.of(program) == entry.tree {
                let size = program.map_or((0, 0), |program| (program.tasks.len(), program.word_owners.len()));
                (entry.run.size() == size).then(Fit::default).ok_or_else(|| damaged("a tree's state is cut short"))?
            } else {
                entry.fit_edited(saved, program)?
            };
            agents.push((entry, fit));
        }
        Ok(Loading { agents, world: self.world })
    }
}

impl Entry {
    fn fit_edited(&self, saved: Option<&Layout>, program: Option<&Rc<Program>>) -> Result<Fit, Refusal> {
        let other_tree = |saved: &str| Refusal::OtherTree { agent: self.id, saved: saved.into() };
        let saved = saved.ok_or_else(|| other_tree("the one that it had then"))?;
        if !saved.is_sound() || self.run.size() != (saved.tasks.len(), saved.word_owners.len()) {
            return Err(damaged("a tree's state does not fit its description"));
        }
        let present = program.map(|program| Layout::of(program)).unwrap_or_default();
        let fit = Fit::between(saved, &present, |task| self.run.is_running(task));
        let is_same_file = saved.label == present.label && saved.label.contains("://");
        match is_same_file || fit.edit.as_ref().is_some_and(|edit| edit.is_related) {
            true => Ok(fit),
            false => Err(other_tree(if saved.label.is_empty() { "none" } else { &saved.label })),
        }
    }
}

impl Loading {
    pub fn agents(&self) -> impl ExactSizeIterator<Item = AgentId> + '_ {
        self.agents.iter().map(|(entry, _)| entry.id)
    }

    /// The agents whose tree was edited, each with how many of its running tasks start afresh.
    pub fn edited(&self) -> impl Iterator<Item = (AgentId, usize)> + '_ {
        self.agents.iter().filter_map(|(entry, fit)| Some((entry.id, fit.edit.as_ref()?.restarted)))
    }

    /// Comes before [`Loading::apply`]. In between, the engine's side sets the rates of the agents whose level changed.
    pub fn apply_detail(&self, world: &mut World) {
        self.agents.iter().for_each(|(entry, _)| entry.parts.load_level(world, entry.id));
    }

    /// Runs no script. Pass each agent's notes on to [`crate::decide::run::give_notes`] afterwards.
    pub fn apply(self, world: &mut World) -> Vec<(AgentId, Notes)> {
        let mut notes = Vec::with_capacity(self.agents.len());
        for (Entry { id, run, parts, .. }, fit) in self.agents {
            notes.push((id, run.load(&mut world.brains, id, &fit)));
            parts.load(world, id, &fit);
        }
        if let Some(Shared { seed, parts }) = self.world {
            world.seed = seed;
            parts.load(world);
        }
        notes
    }
}
