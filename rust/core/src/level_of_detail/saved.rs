//! An agent's level of detail, to and from the record of a save.

use super::{Detail, Level};
use crate::base::ids::AgentId;
use crate::base::time::Time;
use crate::records::{self, Seconds, same_words};

same_words!(records::DetailLevel, Level: Full, Half, Quarter, Asleep);

impl Detail {
    pub fn record(&self, agent: AgentId) -> records::Detail {
        let member = self.members.get(agent);
        member
            .map(|it| records::Detail { level: it.level.into(), awake_until: Seconds(it.awake_until) })
            .unwrap_or_default()
    }

    /// Call this before the agent's think and sensor schedules are restored, since the level sets their rates.
    pub fn restore(&mut self, agent: AgentId, saved: &records::Detail) {
        if let Some(member) = self.members.get_mut(agent) {
            // An agent thinks once before it may sleep.
            member.awake_until = saved.awake_until.0.max(Time(1));
            self.set_level(agent, saved.level.into());
        }
    }
}
