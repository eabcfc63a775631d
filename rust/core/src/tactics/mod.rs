//! Tactical data for position queries: cover, flanking routes, places to use and influence maps.
//!
//! Nothing here is worked out until an agent asks for it, and then only near that agent.

pub(crate) mod claims;
pub(crate) mod columns;
pub mod cover;
pub(crate) mod field;
pub(crate) mod graph;
pub mod influence;
pub mod preview;
pub mod report;
pub(crate) mod route;
mod saved;
pub(crate) mod slice;
mod snapshot;
pub(crate) mod terrain;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

pub use self::claims::Claims;
use self::columns::CoverMap;
use self::cover::{Hold, Marker, NoCoverZone};
use self::graph::Graphs;
use self::influence::Influence;
use self::report::Report;
use self::route::Search;
use crate::base::budget::Budget;
use crate::base::free_list::FreeList;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::decide::run::Brains;
use crate::locomotion::Motion;
use crate::perception::Senses;

/// The tactical state of the world: claims, stances, what is cached of each level, and queries' working memory.
#[derive(Default)]
pub struct Tactics {
    pub claims: Claims,
    /// The places that each agent has made its own.
    pub(crate) kept: SecondaryMap<AgentId, Vec<NodeId>>,
    pub(crate) stances: SecondaryMap<AgentId, Stance>,
    sites: SecondaryMap<SpaceId, SpaceData>,
    pub(crate) graphs: Graphs,
    pub(crate) searches: FreeList<Search>,
    /// The last query of each agent that is being debugged.
    pub(crate) reports: SecondaryMap<AgentId, Report>,
    /// The agent whose tasks' queries test every point, and not only those that could win. The editor previews it.
    pub previewed: Option<AgentId>,
    /// The point and node that a query's `expression` test is evaluating, read as `self.candidate`.
    pub(crate) candidate: Option<(Vec3, NodeId)>,
    pub(crate) left: Option<Left>,
}

/// Tactics, with what it reads and the budget that its work is charged to.
pub struct Context<'a> {
    pub tactics: &'a mut Tactics,
    pub budget: &'a mut Budget,
    pub brains: &'a Brains,
    pub senses: &'a Senses,
    pub motion: &'a Motion,
}

/// The cover that a task has just given up, which the next may take over in the same think.
#[derive(Clone, Copy)]
pub(crate) struct Left {
    pub(crate) agent: AgentId,
    pub(crate) think: u64,
    pub(crate) hold: Hold,
    pub(crate) stance: Stance,
}

/// The tactical data of one space: designers' marks, cached cover and influence maps.
#[derive(Default)]
struct SpaceData {
    marks: BTreeMap<NodeId, Mark>,
    cover: Vec<CoverMap>,
    influence: Influence,
    was_asked_without_mesh: bool,
}

/// A node that a designer has placed: a cover point, a box with no cover, or a place to use.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Cover(Marker),
    NoCoverZone(NoCoverZone),
    Place(Place),
}

/// A smart object: something that one agent at a time walks to and uses, such as an alarm.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub kind: String,
    /// Where its user stands, and the way that it faces.
    pub position: Vec3,
    pub forward: Vec3,
    /// When false no agent chooses it, but one that is already using it may finish.
    pub enabled: bool,
    /// The only body that may use it, if any.
    pub belongs_to: NodeId,
}

/// What an agent is doing with its cover point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    #[default]
    None,
    Moving,
    Low,
    High,
    Peeking,
}

impl Stance {
    /// The name that scripts and expressions read.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Moving => "moving",
            Self::Low => "low",
            Self::High => "high",
            Self::Peeking => "peeking",
        }
    }
}

impl Tactics {
    pub fn stance(&self, agent: AgentId) -> Stance {
        self.stances.get(agent).copied().unwrap_or_default()
    }

    /// The agent's last query, if the agent was being debugged when it ran.
    pub fn report(&self, agent: AgentId) -> Option<&Report> {
        self.reports.get(agent)
    }

    /// Adds, changes or removes a node's mark. The cover near it is found again when it is next needed.
    pub fn set_mark(&mut self, space: SpaceId, node: NodeId, mark: Option<Mark>) {
        let Some(site) = self.site(space).filter(|site| site.marks.get(&node) != mark.as_ref()) else { return };
        for changed in site.marks.remove(&node).iter().chain(&mark) {
            site.cover.iter_mut().for_each(|cover| cover.forget_near(changed));
        }
        site.marks.extend(mark.map(|mark| (node, mark)));
    }

    pub fn close_space(&mut self, space: SpaceId) {
        self.sites.remove(space);
    }

    /// `None` for a space that has been closed.
    fn site(&mut self, space: SpaceId) -> Option<&mut SpaceData> {
        Some(self.sites.entry(space)?.or_default())
    }

    pub(crate) fn places(&self, space: SpaceId) -> impl Iterator<Item = (NodeId, &Place)> {
        let marks = self.sites.get(space).into_iter().flat_map(|site| &site.marks);
        marks.filter_map(|(&node, mark)| if let Mark::Place(place) = mark { Some((node, place)) } else { None })
    }

    /// The agent that has made a place its own.
    pub fn keeper_of(&self, place: NodeId, brains: &Brains) -> Option<AgentId> {
        let is_here = |agent| brains.agents.get(agent).is_some_and(|agent| agent.space.is_some());
        self.kept.iter().find(|&(agent, places)| places.contains(&place) && is_here(agent)).map(|(agent, _)| agent)
    }

    pub(crate) fn place(&self, space: SpaceId, node: NodeId) -> Option<&Place> {
        if let Mark::Place(place) = self.sites.get(space)?.marks.get(&node)? { Some(place) } else { None }
    }
}

/// Call this when an agent has left `space`. Returns whether it was the last, so that [`forget_level`] is due.
pub fn agent_left(context: &mut Context, agent: AgentId, space: SpaceId) -> bool {
    context.tactics.reports.remove(agent);
    context.tactics.sites.contains_key(space) && agents_in(context.brains, space).next().is_none()
}

/// Drops cached cover and undeclared influence layers if `space` has no agents, so that the next scene starts clean.
pub fn forget_level(context: &mut Context, space: SpaceId) {
    if let Some(site) =
        context.tactics.sites.get_mut(space).filter(|_| agents_in(context.brains, space).next().is_none())
    {
        site.cover.clear();
        site.was_asked_without_mesh = false;
        site.influence.forget_level();
    }
}

/// True only the first time in a level that an agent with no navmesh asks, so that the warning comes once.
pub fn is_first_without_mesh(context: &mut Context, agent: AgentId) -> bool {
    let has_none = context.motion.mesh(agent).is_none()
        && context.motion.pose(agent).is_some()
        && context.motion.flyer(agent).is_none();
    let space = context.brains.agents.get(agent).and_then(|agent| agent.space).filter(|_| has_none);
    let site = space.and_then(|space| context.tactics.site(space));
    site.is_some_and(|site| !std::mem::replace(&mut site.was_asked_without_mesh, true))
}

/// The agents of a space.
fn agents_in(brains: &Brains, space: SpaceId) -> impl Iterator<Item = AgentId> {
    brains.agents.iter().filter(move |(_, agent)| agent.space == Some(space)).map(|(id, _)| id)
}

/// The horizontal direction from one point to another, of length 1 or 0.
pub(crate) fn heading(from: Vec3, to: Vec3) -> Vec3 {
    (to - from).with_y(0.0).normalize_or_zero()
}

pub(crate) fn ground_distance(from: Vec3, to: Vec3) -> f32 {
    (to - from).with_y(0.0).length()
}

/// 0 if either has no length.
#[inline]
pub(crate) fn degrees_between(first: Vec3, second: Vec3) -> f32 {
    // Computed even for a zero vector, so that a caller's loop has no branch and can be vectorised.
    let degrees = first.angle_between(second).to_degrees();
    if degrees.is_nan() { 0.0 } else { degrees }
}
