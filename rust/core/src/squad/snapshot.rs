//! Squads in snapshots. The game sets up membership, so a saved squad is matched to a present one by its members.

use super::{Squads, State};
use crate::base::ids::AgentId;
use crate::records::Part;

impl Part for Squads {
    /// Orders make sense only together, so an agent that is loaded alone keeps its present one.
    type Agent = ();
    type Shared = Vec<State>;

    fn save_agent(&self, _agent: AgentId) -> Option<()> {
        None
    }

    fn load_agent(&mut self, _agent: AgentId, _state: ()) {}

    fn save_shared(&self) -> Vec<State> {
        self.squads.values().map(|squad| squad.state.clone()).collect()
    }

    fn load_shared(&mut self, states: Vec<State>) {
        states.into_iter().for_each(|state| self.resume(state));
    }
}
