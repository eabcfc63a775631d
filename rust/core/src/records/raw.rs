//! The trait by which a system is saved in a snapshot. This is raw state, which unlike the records has no stable
//! format.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::ids::AgentId;

/// A system that has running state.
///
/// Set-up, such as a sensor's range, is not state: the game restores that. Loading wakes nobody and queues no signal. It
/// cannot fail, so any values must be safe to load, and a handle may be stale or null.
pub trait Part {
    type Agent: Serialize + DeserializeOwned;
    /// What belongs to no one agent, such as the order of their turns.
    type Shared: Serialize + DeserializeOwned;

    fn save_agent(&self, agent: AgentId) -> Option<Self::Agent>;

    /// Replaces what the agent holds. It may be all that is loaded.
    fn load_agent(&mut self, agent: AgentId, state: Self::Agent);

    fn save_shared(&self) -> Self::Shared;

    /// Comes after every [`Part::load_agent`], and drops the signals that were queued.
    fn load_shared(&mut self, state: Self::Shared);
}
