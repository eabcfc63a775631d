//! Matching a save to the agents that exist now, and putting it back.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Refusal, Scope, damaged};
use crate::base::ids::AgentId;
use crate::combat;
use crate::decide::matching::{self, Changes, Evidence, RenamedKeys};
use crate::decide::program::TaskId;
use crate::decide::run::{self, CustomTaskData, Host, TreeMatch};
use crate::decide::{Program, outline};
use crate::locomotion::Owner;
use crate::records::{self, Save, Status, TaskOutline, Tree};
use crate::tactics::influence;
use crate::world::World;

/// The result of matching a saved behavior tree against an agent's present one.
pub(super) struct Comparison {
    pub fit: TreeMatch,
    renamed_keys: RenamedKeys,
    is_unedited: bool,
    /// They are two versions of one tree: the same file, or trees with a leaf in common.
    is_related: bool,
    /// The kinds of the present tasks that no saved one was paired with.
    unpaired_kinds: BTreeSet<String>,
}

/// Compares each saved tree with each present one once, however many agents run them.
pub struct TreeMatches {
    trees: Vec<Tree>,
    evidence: Evidence,
    known: BTreeMap<(Option<u32>, Option<*const Program>), Rc<Comparison>>,
}

impl TreeMatches {
    pub fn new(trees: Vec<Tree>, evidence: Evidence) -> Result<Self, Refusal> {
        let fits = Self { trees, evidence, known: BTreeMap::new() };
        if fits.trees.iter().all(outline::is_valid) { Ok(fits) } else { Err(damaged("a tree's description is broken")) }
    }

    pub(super) fn get(&mut self, tree: Option<u32>, program: Option<&Rc<Program>>) -> Rc<Comparison> {
        let compare = || {
            let saved = tree.and_then(|tree| self.trees.get(tree as usize)).cloned().unwrap_or_default();
            Rc::new(compare(saved, program.map(|program| outline::of(program)).unwrap_or_default(), self.evidence))
        };
        self.known.entry((tree, program.map(Rc::as_ptr))).or_insert_with(compare).clone()
    }
}

fn compare(mut saved: Tree, mut present: Tree, evidence: Evidence) -> Comparison {
    if evidence == Evidence::KindsAndNames {
        for task in &mut present.tasks {
            let (parent, kind) = (task.parent, task.kind.clone());
            let name = if task.name == kind { String::new() } else { task.name.clone() };
            *task = TaskOutline { parent, kind, name, ..Default::default() };
        }
    }
    let Changes { is_related, counterparts, replaced, tuned, keys } = matching::changes(&saved, &present, evidence);
    let is_unedited = (&saved.tasks, &saved.keys) == (&present.tasks, &present.keys);
    let paired: BTreeSet<usize> = counterparts.iter().flatten().copied().collect();
    let unpaired = present.tasks.iter().enumerate().filter(|task| !paired.contains(&task.0));
    let mut counterparts: Vec<_> = counterparts.into_iter().map(|twin| Some(TaskId(twin? as u32))).collect();
    let successors = replaced.into_iter().filter_map(|task| Some((task, counterparts[task].take()?))).collect();
    for name in &mut saved.keys {
        keys.new_name(None, name).inspect(|&new| *name = new.into());
    }
    Comparison {
        is_unedited,
        is_related,
        renamed_keys: keys,
        unpaired_kinds: unpaired.map(|task| task.1.kind.clone()).collect(),
        fit: TreeMatch { tree: saved, counterparts, successors, tuned },
    }
}

/// A part of an agent's behavior that could not be resumed after a load, and starts again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Restart {
    /// It ran the tree with this label, and now has another.
    Tree(String),
    /// The path of the outermost running task that is gone, or cannot be reached.
    Task(String),
    /// The path of a task that an old save cannot tell from others like it.
    Ambiguous(String),
}

/// A save that has passed every check and is ready to load. Call its three `apply_` steps in order.
pub struct Loading {
    agents: Vec<(records::Agent, Rc<Comparison>)>,
    shared: Option<records::World>,
    evidence: Evidence,
}

impl Loading {
    /// Gives one brain's save to `only`, whichever it was taken from, or else the world's save to all. Agents that are
    /// gone are left out. `fits` has the save's trees.
    pub fn check(world: &World, mut save: Save, mut fits: TreeMatches, only: Option<AgentId>) -> Result<Self, Refusal> {
        match (only, &mut save.agents[..], &save.world) {
            (None, _, Some(_)) => {}
            (None, _, None) => return Err(Refusal::OtherScope(Scope::Brain)),
            (Some(_), _, Some(_)) => return Err(Refusal::OtherScope(Scope::World)),
            (Some(agent), [saved], None) => saved.brain = agent,
            (Some(_), _, None) => return Err(damaged("it holds no single agent")),
        }
        let (had_agents, mut agents) = (!save.agents.is_empty(), Vec::with_capacity(save.agents.len()));
        for mut saved in save.agents {
            let Some(program) = world.brains.agents.get(saved.brain).map(|agent| agent.program()) else { continue };
            let comparison = fits.get(saved.tree, program);
            let has_key = |name: &String| program.is_some_and(|program| program.key_named(name).is_some());
            if only.is_some() && !comparison.is_related && !comparison.fit.tree.keys.iter().any(has_key) {
                return Err(Refusal::OtherTree { agent: saved.brain, saved: label(&comparison.fit.tree) });
            }
            comparison.renamed_keys.apply(&comparison.fit.tree, &mut saved.mind);
            agents.push((saved, comparison));
        }
        if had_agents && agents.is_empty() {
            return Err(Refusal::NobodyFound);
        }
        Ok(Self { agents, shared: save.world, evidence: fits.evidence })
    }

    pub fn agents(&self) -> impl Iterator<Item = &records::Agent> {
        self.agents.iter().map(|agent| &agent.0)
    }

    /// `None` for one brain's save.
    pub fn shared(&self) -> Option<&records::World> {
        self.shared.as_ref()
    }

    /// Whether every agent has the very tree that it was saved with.
    pub fn is_unedited(&self) -> bool {
        self.agents.iter().all(|agent| agent.1.is_unedited)
    }

    /// Step 1: restores the blackboards. After the last step, pass each agent's notes to [`run::give_notes`].
    pub fn apply_keys(&self, world: &mut World) -> Vec<(AgentId, CustomTaskData)> {
        let mut notes = Vec::with_capacity(self.agents.len());
        for (saved, comparison) in &self.agents {
            notes.push((saved.brain, world.brains.restore_keys(saved.brain, &saved.mind, &comparison.fit)));
        }
        let loaded: Vec<AgentId> = self.agents().map(|agent| agent.brain).collect();
        world.brains.restore_groups(&loaded, self.shared().map(|shared| &shared.groups[..]));
        notes
    }

    /// Step 2: restores levels of detail. The extension must then set the rates of the agents whose level changed.
    pub fn apply_detail(&self, world: &mut World) {
        self.agents().for_each(|saved| world.systems.detail.restore(saved.brain, &saved.detail));
    }

    /// Step 3: restores everything else. The movers must already have their bodies' positions. It runs no script.
    pub fn apply_rest(&self, world: &mut World, host: &mut dyn Host) -> Vec<(AgentId, Restart)> {
        if let Some(shared) = &self.shared {
            world.brains.seed = shared.seed.0;
            world.brains.signals.clear();
            world.systems.senses.restore_shared(shared);
            world.systems.squads.restore(&shared.squads);
            world.systems.hour = shared.hour.filter(|hour| hour.is_finite()).or(world.systems.hour);
            world.systems.tactics.restore_influence(&shared.influence, &mut world.systems.senses.names);
            combat::set_pressure(&mut world.combat(), shared.pressure.0);
        }
        let mut restarts = Vec::new();
        for (saved, comparison) in &self.agents {
            let lost = self.restore_agent(world, host, saved, &comparison.fit);
            restarts.extend(self.restarts(saved, comparison, &lost).into_iter().map(|it| (saved.brain, it)));
        }
        for layer in self.shared.iter().flat_map(|shared| &shared.influence) {
            influence::spread_all(&mut world.tactics(), layer.space);
        }
        restarts
    }

    /// Restores one agent, and returns the saved running tasks that could not be resumed.
    fn restore_agent(
        &self,
        world: &mut World,
        host: &mut dyn Host,
        saved: &records::Agent,
        fit: &TreeMatch,
    ) -> Vec<u32> {
        let id = saved.brain;
        let Some(space) = world.brains.agents.get(id).map(|agent| agent.space) else { return Vec::new() };
        let resumption = world.brains.restore_tasks(id, &saved.mind, fit);
        let owners = |task: Option<u32>| match task {
            None => Some(Owner::SCRIPT),
            Some(task) => fit.twin(task).filter(|&twin| resumption.is_running(twin)).map(|twin| Owner(twin.0)),
        };
        world.systems.senses.restore(id, saved.senses.as_ref(), self.shared.is_some());
        match &saved.movement {
            Some(movement) => world.systems.motion.restore(id, movement, &owners),
            None => world.systems.motion.stop(id),
        }
        combat::restore(&mut world.combat(), id, saved.seed.0, &saved.combat, &owners);
        world.systems.tactics.restore(id, space, &saved.tactics, &owners);
        run::resume(&mut world.access(), host, id, &resumption);
        resumption.lost
    }

    fn restarts(&self, saved: &records::Agent, comparison: &Comparison, lost: &[u32]) -> Vec<Restart> {
        let Comparison { fit, is_related, unpaired_kinds, .. } = comparison;
        if !is_related {
            return Vec::from_iter(saved.tree.map(|_| Restart::Tree(label(&fit.tree))));
        }
        let is_ambiguous = |task: u32| {
            let kind = fit.tree.tasks.get(task as usize).map(|task| &task.kind);
            self.evidence == Evidence::KindsAndNames
                && fit.twin(task).is_none()
                && kind.is_some_and(|kind| unpaired_kinds.contains(kind))
        };
        let has_lasting_state = |task: &&records::Task| {
            task.status != Status::Running && (!task.fields.0.is_empty() || task.data.is_some())
        };
        let doubted =
            saved.mind.tasks.iter().filter(has_lasting_state).map(|task| task.task).filter(|&it| is_ambiguous(it));
        let restart = |task: u32| match outline::path(&fit.tree, task) {
            path if is_ambiguous(task) => Restart::Ambiguous(path),
            path => Restart::Task(path),
        };
        lost.iter().copied().chain(doubted).map(restart).collect()
    }
}

fn label(tree: &Tree) -> String {
    if tree.label.is_empty() { "none".into() } else { tree.label.clone() }
}
