//! Operations on one agent that span several systems: waking it, setting its update rates, and leaving its space.

use super::World;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::shared_text;
use crate::base::time::Time;
use crate::combat;
use crate::level_of_detail::{self, Level};
use crate::perception::Reason;

impl World {
    /// Wakes the brains that perception or locomotion has flagged, and sends them `noise` and `damaged` events.
    pub fn wake_brains(&mut self) {
        while let Some((agent, reason)) = self.systems.senses.pop_woken() {
            let event = match reason {
                Reason::Noise => shared_text!("noise"),
                Reason::Damaged => shared_text!("damaged"),
                _ => {
                    self.brains.wake_in(agent, Time::ZERO);
                    continue;
                }
            };
            self.rouse(agent);
            self.brains.notify(agent, &event);
        }
        while let Some(agent) = self.systems.motion.pop_woken() {
            self.brains.wake_in(agent, Time::ZERO);
        }
    }

    /// Wakes an agent whose level of detail has put it to sleep, and keeps it awake for a while.
    pub fn rouse(&mut self, agent: AgentId) {
        level_of_detail::rouse(&mut self.systems.detail, &self.brains, agent);
    }

    /// Sets whether and how often an agent senses, thinks and avoids, from its brain's settings and its level of detail.
    /// One that `is_held` sits out the frames. Gives whether its body may move.
    pub fn set_pace(&mut self, agent: AgentId, think_rate: f64, is_on: bool, is_held: bool) -> bool {
        let level = self.systems.detail.level(agent);
        let (rate, runs) = (level.slowed(think_rate), is_on && (is_held || level != Level::Asleep));
        self.brains.agents[agent].is_on = is_on;
        self.systems.senses.set_rate(agent, rate);
        self.brains.edit_turn(agent, |turn| turn.set_rate(rate));
        self.brains.schedule(agent, self.brains.agents[agent].space.filter(|_| runs && !is_held));
        self.systems.senses.set_held(agent, is_held);
        self.systems.motion.set_held(agent, is_held);
        self.systems.senses.set_paused(agent, !is_on);
        self.systems.motion.set_avoidance_interval(agent, level.avoidance_interval());
        runs
    }

    /// The brains that sit out the frames.
    pub fn held_brains(&self) -> Vec<NodeId> {
        self.brains
            .agents
            .iter()
            .filter(|&(id, _)| self.systems.senses.is_held(id))
            .map(|(_, agent)| agent.brain)
            .collect()
    }

    /// Takes an agent whose tasks have exited out of its space, and gives that space.
    pub fn leave_space(&mut self, agent: AgentId) -> Option<SpaceId> {
        self.systems.senses.detach(agent);
        combat::leave(&mut self.combat(), agent);
        self.systems.detail.leave(agent);
        self.systems.mirrors.remove(agent);
        self.brains.schedule(agent, None);
        self.brains.agents[agent].is_on = false;
        self.brains.agents[agent].space.take()
    }
}
