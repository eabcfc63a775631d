//! The game systems together, and how a task reaches them.

use std::any::Any;
use std::time::Duration;

use glam::{IVec2, Vec3};
use slotmap::SlotMap;

use super::query::Job;
use crate::animation::Mirrors;
use crate::base::budget::Budget;
use crate::base::free_list::FreeList;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::round_robin::Batch;
use crate::combat::{self, Combat, Pool};
use crate::decide::program::{Program, TaskId};
use crate::decide::run::{Brains, Cx, Game, KnownPosition};
use crate::level_of_detail::Detail;
use crate::locomotion::{Motion, Owner};
use crate::perception::{Knowledge, Senses};
use crate::recorder::Recorder;
use crate::squad::Squads;
use crate::tactics::{self, Tactics};

/// Every game system except the brains: perception, movement, combat, tactics, squads and the rest. Tasks reach it with
/// `cx.game.systems()`.
#[derive(Default)]
pub struct Systems {
    pub spaces: SlotMap<SpaceId, ()>,
    pub senses: Senses,
    pub motion: Motion,
    pub combat: Combat,
    pub tactics: Tactics,
    pub squads: Squads,
    pub detail: Detail,
    /// The time of day, once the game has set it.
    pub hour: Option<f64>,
    /// What the agents that another peer runs are doing.
    pub mirrors: Mirrors,
    /// `Some` while the debugger or the game records.
    pub recorder: Option<Box<Recorder>>,
    /// The working memory of position queries.
    pub(super) queries: FreeList<Job>,
}

impl dyn Game {
    #[inline]
    pub fn systems(&self) -> &Systems {
        (self as &dyn Any).downcast_ref::<Box<Systems>>().expect("these tasks run only in a `World`")
    }

    #[inline]
    pub fn systems_mut(&mut self) -> &mut Systems {
        self.boxed_systems()
    }

    #[inline]
    pub(crate) fn boxed_systems(&mut self) -> &mut Box<Systems> {
        (self as &mut dyn Any).downcast_mut().expect("these tasks run only in a `World`")
    }
}

impl Game for Box<Systems> {
    fn known_position(&self, agent: AgentId, node: NodeId) -> KnownPosition {
        match self.senses.knowledge(agent, node) {
            Knowledge::Known(contact) if self.senses.must_sense(agent, node) => {
                KnownPosition::LastKnown(contact.origin)
            }
            Knowledge::Unknown => KnownPosition::Unknown,
            Knowledge::Known(_) | Knowledge::Public => KnownPosition::Public,
        }
    }

    fn cell_centre(&self, agent: AgentId, cell: IVec2) -> Option<Vec3> {
        self.motion.placement(agent).map(|placement| placement.centre_of(cell))
    }

    fn prefetch(&self, agents: &Batch<AgentId>) {
        agents.keys().for_each(|id| self.motion.prefetch(id));
        agents.keys().for_each(|id| self.senses.prefetch_memory(id));
        agents.keys().for_each(|id| self.motion.prefetch_waypoint(id));
    }

    fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    fn task_entered(&mut self, brain: NodeId, program: &Program, task: TaskId) {
        self.recorder.iter_mut().for_each(|recorder| recorder.breaks.entered(brain, program, task));
    }

    fn think_ended(&mut self, agent: AgentId, brain: NodeId, took: Duration) {
        self.recorder.iter_mut().for_each(|recorder| recorder.thought(agent, brain, took));
    }
}

#[inline]
pub fn combat_of<'a>(brains: &'a mut Brains, game: &'a mut dyn Game) -> combat::Context<'a> {
    let Systems { combat, senses, motion, .. } = game.systems_mut();
    combat::Context { combat, brains, senses, motion }
}

#[inline]
pub fn combat_view<'a>(cx: &'a Cx) -> combat::View<'a> {
    let Systems { combat, senses, motion, .. } = cx.game.systems();
    combat::View { combat, brains: cx.brains, senses, motion }
}

#[inline]
pub fn tactics_of<'a>(brains: &'a Brains, budget: &'a mut Budget, game: &'a mut dyn Game) -> tactics::Context<'a> {
    let Systems { tactics, senses, motion, .. } = game.systems_mut();
    tactics::Context { tactics, budget, brains, senses, motion }
}

/// Releases the movement orders and attack tokens that a task owns. A custom task can take these through its brain.
pub fn release_all(cx: &mut Cx, task: TaskId) {
    let (context, owner) = (&mut combat_of(cx.brains, cx.game), Owner(task.0));
    context.motion.release(cx.agent, owner);
    Pool::ALL.into_iter().for_each(|pool| combat::release_token(context, cx.agent, Some(owner), pool));
}
