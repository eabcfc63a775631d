//! The id and the seed that a brain is saved by, and putting saved agents back. Its `save_state` and `load_state` are in `save/brain.rs`.

use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::decide::run::{self, CustomTaskData};
use wits_core::save::{self, Loading, Restart};

use super::{AIBrain, EngineHost, follow_detail};
use crate::runtime::{self, Slot, with_world};
use crate::{motion, report};

/// The world seed for which the warning about automatic names was last given, so that each run warns once.
static WARNED_FOR: Slot<Option<u64>> = Slot::new();

impl AIBrain {
    /// In deterministic mode, warns if this brain's seed derives from an automatic node name, which is not stable.
    pub(super) fn warn_of_automatic_name(&self) {
        let (seed, is_deterministic) = with_world(|world| (world.brains.seed, world.budget.deterministic));
        if !is_deterministic || seed == 0 || self.seed != 0 || !self.id.is_empty() || WARNED_FOR.get() == Some(seed) {
            return;
        }
        let path = report::node_name(&self.base());
        if path.contains(report::AUTOMATIC) {
            WARNED_FOR.set(Some(seed));
            let problem = "its seed comes from an automatic node name, which changes when other nodes are added";
            report::warning(path, format_args!("{problem}. Give every such brain an `id`."));
        }
    }

    /// The `id` property. If it is empty, saves use the node's path.
    pub fn own_id(&self) -> String {
        self.id.to_string()
    }

    /// Restores the seed from a save. It resets no random stream, since those are loaded separately.
    pub fn resume_seed(&mut self, seed: u64) {
        self.own_seed = Some(seed);
    }
}

/// Puts back all of a load but its keys and its custom tasks' data. Gives what could not go on.
pub fn apply_records(loading: &Loading) -> Vec<(AgentId, Restart)> {
    motion::catch_up();
    with_world(|world| loading.apply_detail(world));
    follow_detail();
    loading.agents().for_each(|saved| motion::start_from_here(saved.brain, saved.movement.is_some()));
    let restarts = runtime::drive(|world| loading.apply_rest(world, &mut EngineHost::default()));
    loading.agents().for_each(|saved| motion::show_facing(saved.brain));
    restarts
}

/// Gives tasks the data that they saved themselves. This runs the custom tasks' `_load`.
pub fn give_notes(notes: Vec<(AgentId, CustomTaskData)>) {
    runtime::drive(|world| {
        for (agent, notes) in notes {
            run::give_notes(&mut world.access(), &mut EngineHost::default(), agent, notes);
        }
    });
}

/// For an agent that has come straight back into the scene tree: lets it go on from where it left off, or start afresh.
pub(super) fn resume_or_forget(agent: AgentId, resumes: bool) {
    let loading = with_world(|world| resumes.then(|| save::returning(world, agent)).flatten());
    with_world(|world| world.brains.agents[agent].forget_departure());
    if let Some(loading) = loading {
        let notes = runtime::drive(|world| loading.apply_keys(world));
        apply_records(&loading);
        for (agent, notes) in notes {
            runtime::drive(|world| run::reenter_scripts(&mut world.access(), &mut EngineHost::default(), agent, notes));
        }
    }
}
