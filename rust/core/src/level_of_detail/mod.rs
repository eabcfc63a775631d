//! Level of detail: agents that nobody is near think, sense and avoid less often.

mod saved;
mod snapshot;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::round_robin::{RoundRobin, Turn};
use crate::base::time::Time;
use crate::decide::run::Brains;
use crate::locomotion::Motion;
use crate::perception::Senses;

/// How many times a second an agent's level is reviewed.
const REVIEW_RATE: f64 = 2.0;
/// Hysteresis: an agent loses detail only this fraction beyond a level's distance, so that it does not flicker there.
const MARGIN: f32 = 0.1;
/// Meters outside the view at which a body may still show.
const BODY_RADIUS: f32 = 2.0;
/// Seconds for which an agent that was woken stays awake.
const STAY_AWAKE_SECONDS: f64 = 20.0;
/// Updates a second of a sleeping agent's sensors, which sets how soon a noise wakes it.
const SLEEPING_SENSE_RATE: f64 = 1.0;
/// The frame rate that is assumed when slowing a think rate of 0, which means every frame.
const USUAL_FRAME_RATE: f64 = 60.0;

/// An agent's level of detail: the share of its usual rate at which it thinks and senses. Asleep, it only senses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    #[default]
    Full,
    Half,
    Quarter,
    Asleep,
}

impl Level {
    /// The update rate at this level, for a full rate of `rate` a second.
    pub fn slowed(self, rate: f64) -> f64 {
        let full = if rate > 0.0 { rate } else { USUAL_FRAME_RATE };
        match self {
            Self::Full => rate,
            Self::Half => full / 2.0,
            Self::Quarter => full / 4.0,
            Self::Asleep => SLEEPING_SENSE_RATE.min(full / 4.0),
        }
    }

    /// Seconds between an agent's neighbor searches for local avoidance.
    pub fn avoidance_interval(self) -> f32 {
        [0.0, 0.25, 0.5, 0.5][self as usize]
    }

    /// Each level reaches twice as far as the one before.
    fn at(distance: f32, full_within: f32, present: Self) -> Self {
        let beyond = |level: &Self| {
            let margin = if *level > present { 1.0 + MARGIN } else { 1.0 };
            distance > full_within * f32::from(1_u8 << (*level as u8 - 1)) * margin
        };
        [Self::Asleep, Self::Quarter, Self::Half].into_iter().find(beyond).unwrap_or(Self::Full)
    }
}

/// A camera's position and view frustum.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub position: Vec3,
    /// The frustum's planes: an outward normal, and the plane's distance from the origin along that.
    pub planes: [Vec4; 6],
}

impl View {
    pub fn shows(&self, point: Vec3) -> bool {
        self.planes.iter().all(|plane| plane.truncate().dot(point) - plane.w <= BODY_RADIUS)
    }
}

/// One agent's level-of-detail settings and state.
#[derive(Debug)]
struct Member {
    space: SpaceId,
    full_within: f32,
    level: Level,
    /// It may not sleep before this time on its own clock.
    awake_until: Time,
}

/// The level of each agent that uses level of detail, and the schedulers that review those levels.
#[derive(Default)]
pub struct Detail {
    members: SecondaryMap<AgentId, Member>,
    round_robins: SecondaryMap<SpaceId, RoundRobin<AgentId>>,
    /// The agents whose level has changed, for the engine's side to act on.
    pub changed: Vec<AgentId>,
}

impl Detail {
    /// The agent has full detail within `full_within` meters. `phase` (0 to 1) staggers the reviews.
    pub fn join(&mut self, agent: AgentId, space: SpaceId, full_within: f32, phase: f64) {
        self.leave(agent);
        if let Some(round_robin) = self.round_robins.entry(space) {
            round_robin.or_default().join(agent, Turn::new(REVIEW_RATE, phase));
            // A new agent thinks once before it sleeps, so that it has a state.
            self.members.insert(agent, Member { space, full_within, level: Level::Full, awake_until: Time(1) });
        }
    }

    pub fn leave(&mut self, agent: AgentId) {
        if let Some(round_robin) = self.members.remove(agent).and_then(|member| self.round_robins.get_mut(member.space))
        {
            round_robin.leave(agent);
        }
    }

    pub fn close_space(&mut self, space: SpaceId) {
        self.round_robins.remove(space);
    }

    pub fn level(&self, agent: AgentId) -> Level {
        self.members.get(agent).map_or(Level::Full, |member| member.level)
    }

    fn set_level(&mut self, agent: AgentId, level: Level) {
        if std::mem::replace(&mut self.members[agent].level, level) != level {
            self.changed.push(agent);
        }
    }
}

/// Wakes the agent if it sleeps, and keeps it awake for a while.
pub fn rouse(detail: &mut Detail, brains: &Brains, agent: AgentId) {
    if let Some((member, brain)) = detail.members.get_mut(agent).zip(brains.agents.get(agent)) {
        member.awake_until = brain.now + Time::from_seconds(STAY_AWAKE_SECONDS);
        let level = member.level.min(Level::Quarter);
        detail.set_level(agent, level);
    }
}

/// The systems that are read to choose an agent's level.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub brains: &'a Brains,
    pub senses: &'a Senses,
    pub motion: &'a Motion,
}

/// Reviews the levels of the agents of `space` that are due. `view_of` finds the camera for a body, and is called at
/// most once.
pub fn review(
    detail: &mut Detail,
    context: Context,
    space: SpaceId,
    delta: Time,
    view_of: impl Fn(NodeId) -> Option<View>,
) {
    let Some(round_robin) = detail.round_robins.get_mut(space) else { return };
    round_robin.start_frame(delta);
    let mut view = None;
    while let Some((agent, _)) = detail.round_robins[space].next_due() {
        let view = *view.get_or_insert_with(|| view_of(context.brains.agents.get(agent)?.body));
        if let Some(level) = choose(detail, context, agent, view) {
            detail.set_level(agent, level);
        }
    }
}

fn choose(detail: &Detail, context: Context, agent: AgentId, view: Option<View>) -> Option<Level> {
    let (member, position) = (&detail.members[agent], context.motion.pose(agent)?.position);
    let level_at = |distance| Level::at(distance, member.full_within, member.level);
    let by_camera = view.map(|view| match level_at(view.position.distance(position)) {
        level if view.shows(position) => level.min(Level::Quarter),
        Level::Full => Level::Half,
        level => level.max(Level::Quarter),
    });
    let by_targets = context.senses.nearest_hostile(agent, member.space, position).map(level_at);
    let level = by_camera.into_iter().chain(by_targets).min().unwrap_or_default();
    let is_busy = context.brains.agents[agent].now < member.awake_until || context.motion.needs_moving(agent);
    Some(if is_busy { level.min(Level::Quarter) } else { level })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detail_is_lost_a_little_beyond_where_it_is_regained() {
        let mut level = Level::Full;
        let levels = [10.0, 10.9, 11.1, 10.1, 9.9, 23.0, 43.0, 45.0, 40.1, 0.0].map(|distance| {
            level = Level::at(distance, 10.0, level);
            level as u8
        });
        assert_eq!(levels, [0, 0, 1, 1, 0, 2, 2, 3, 3, 0]);
    }
}
