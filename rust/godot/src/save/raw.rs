//! Core's raw state together with the engine's side of it: a snapshot, or the opaque part of a save.

use serde::{Deserialize, Serialize};
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::decide::run::{self, CustomTaskData};
use wits_core::records::Director;
use wits_core::save::snapshot::State;
use wits_core::save::{Refusal, Scope};

use crate::brain::{self, EngineHost};
use crate::combat;
use crate::motion::{self, SavedMovedBody, SavedSpace};
use crate::runtime::{self, with_world};

/// An exact copy of core's state and of the engine-side movement state. Only the same build can read it.
#[derive(Serialize, Deserialize)]
pub struct Raw {
    core: State,
    moved_bodies: Vec<(AgentId, SavedMovedBody)>,
    spaces: Vec<SavedSpace>,
}

/// What `Wits.take_snapshot` serializes: the raw state of the whole world, and the directors.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    raw: Raw,
    /// Each director's node, pressure and goal.
    directors: Vec<(NodeId, f64, f64)>,
}

impl Raw {
    pub fn capture(scope: Scope, agents: &[AgentId]) -> Self {
        Self::around(with_world(|world| State::of(world, scope, agents)), scope, agents)
    }

    fn around(core: State, scope: Scope, agents: &[AgentId]) -> Self {
        Self {
            core,
            moved_bodies: agents.iter().filter_map(|&agent| Some((agent, motion::save_body(agent)?))).collect(),
            spaces: if scope == Scope::World { motion::save_spaces() } else { Vec::new() },
        }
    }

    pub fn check(mut self, only: Option<AgentId>) -> Result<Self, Refusal> {
        self.moved_bodies.iter_mut().zip(only).for_each(|(moved, agent)| moved.0 = agent);
        with_world(|world| self.core.check(world, only)).map(|()| self)
    }

    /// Restores the state, which must have passed [`Raw::check`]. Returns what [`give_notes`] takes. May run scripts.
    pub fn apply(self) -> Vec<(AgentId, CustomTaskData)> {
        motion::catch_up();
        with_world(|world| self.core.apply_detail(world));
        brain::follow_detail();
        // `drive`, because dropping a replaced value may free a game's object, and so run its script.
        let notes = runtime::drive(|world| self.core.apply(world));
        motion::load_spaces(self.spaces);
        self.moved_bodies.iter().for_each(|(agent, moved)| motion::load_body(*agent, moved));
        notes
    }
}

impl Snapshot {
    /// Captures every agent in the scene tree. May run scripts.
    pub fn take() -> Self {
        let agents: Vec<AgentId> =
            with_world(|world| world.brains.agents.iter().filter(|it| it.1.space.is_some()).map(|it| it.0).collect());
        let core = runtime::drive(|world| {
            let notes = agents
                .iter()
                .map(|&agent| (agent, run::take_notes(&mut world.access(), &mut EngineHost::default(), agent)));
            let notes = notes.collect();
            State::with_values(world, notes)
        });
        let directors = combat::save_directors().into_iter().map(|it| (it.node, it.pressure, it.goal)).collect();
        Self { raw: Raw::around(core, Scope::World, &agents), directors }
    }

    /// Nothing changes unless every check passes. May run scripts.
    pub fn restore(self) -> Result<(), Refusal> {
        let notes = self.raw.check(None)?.apply();
        let directors = self.directors.into_iter().map(|(node, pressure, goal)| Director { node, pressure, goal });
        combat::load_directors(&directors.collect::<Vec<_>>());
        brain::give_notes(notes);
        Ok(())
    }
}
