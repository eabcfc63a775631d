//! Core's state together with the engine's side of it: the steps of a save and of a load.

use std::collections::BTreeMap;

use godot::obj::Gd;
use serde::{Deserialize, Serialize};
use wits_core::combat::Director;
use wits_core::decide::run;
use wits_core::ids::{AgentId, NodeId};
use wits_core::save::{Refusal, Scope, State};

use crate::brain::{self, AIBrain, EngineHost};
use crate::combat;
use crate::convert::object_of;
use crate::motion::{self, SavedActor, SavedStage};
use crate::report;
use crate::runtime::{self, with_world};

#[derive(Serialize, Deserialize)]
pub struct Game {
    core: State,
    actors: Vec<(AgentId, SavedActor)>,
    /// What each agent's profile is rolled from. A snapshot has none, since they do not change in a run.
    seeds: Vec<(AgentId, u64)>,
    stages: Vec<SavedStage>,
    directors: Vec<(NodeId, Director)>,
}

pub fn brain_of(agent: AgentId) -> Option<Gd<AIBrain>> {
    object_of(with_world(|world| Some(world.brains.agents.get(agent)?.brain))?)
}

impl Game {
    /// The state of `only`, or else of all agents in the scene tree. May run scripts.
    pub fn capture(only: Option<AgentId>, outlasts_the_run: bool) -> Self {
        let scope = if only.is_some() { Scope::Brain } else { Scope::World };
        let present = || {
            with_world(|world| world.brains.agents.iter().filter(|it| it.1.space.is_some()).map(|it| it.0).collect())
        };
        let agents: Vec<AgentId> = only.map_or_else(present, |agent| vec![agent]);
        let core = runtime::drive(|world| {
            let notes = agents.iter().map(|&agent| (agent, run::take_notes(world, &mut EngineHost::default(), agent)));
            let notes = notes.collect();
            let state = State::of(world, scope, notes);
            if outlasts_the_run { state.with_trees(world) } else { state }
        });
        let seeded = agents.iter().filter(|_| outlasts_the_run);
        Self {
            core,
            actors: agents.iter().filter_map(|&agent| Some((agent, motion::save_actor(agent)?))).collect(),
            seeds: seeded.filter_map(|&agent| Some((agent, brain_of(agent)?.bind().seed_in_use()?))).collect(),
            stages: if scope == Scope::World { motion::save_stages() } else { Vec::new() },
            directors: if scope == Scope::World { combat::save_directors() } else { Vec::new() },
        }
    }

    /// Loads into `only`, or else into all agents. Nothing changes unless every check passes. May run scripts.
    pub fn load(self, only: Option<AgentId>) -> Result<(), Refusal> {
        let loading = with_world(|world| match only {
            Some(agent) => self.core.check_for(world, agent),
            None => self.core.check(world),
        })?;
        if loading.agents().len() == 0 && !self.seeds.is_empty() {
            return Err(Refusal::NobodyFound);
        }
        warn_of_edits(loading.edited().collect());
        for (agent, seed) in self.seeds {
            brain_of(agent).into_iter().for_each(|mut brain| brain.bind_mut().resume_seed(seed));
        }
        motion::catch_up();
        with_world(|world| loading.apply_detail(world));
        brain::follow_detail();
        // The values that are replaced may be the last references to a game's objects.
        let notes = runtime::drive(|world| loading.apply(world));
        if only.is_none() {
            combat::load_directors(self.directors);
            motion::load_stages(self.stages);
        }
        self.actors.iter().for_each(|(agent, actor)| motion::load_actor(*agent, actor));
        runtime::drive(|world| {
            for (agent, notes) in notes {
                run::give_notes(world, &mut EngineHost::default(), agent, notes);
            }
        });
        Ok(())
    }
}

/// One warning for each tree, however many agents run it.
fn warn_of_edits(edited: Vec<(AgentId, usize)>) {
    let mut trees = BTreeMap::<String, usize>::new();
    for (agent, restarted) in edited {
        let label = with_world(|world| world.brains.agents[agent].program().map(|program| program.label.clone()));
        *trees.entry(label.unwrap_or_default()).or_default() += restarted;
    }
    for (tree, restarted) in trees {
        let outcome = match restarted {
            0 => "Every task that was running goes on.".into(),
            _ => format!("Running tasks that no longer fit start afresh: {restarted}."),
        };
        report::warning(tree, format_args!("the tree was edited after the game was saved. {outcome}"));
    }
}
