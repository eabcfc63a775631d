//! Squads in snapshots. Who belongs to which is set-up, so a squad is known by its members.

use super::{Squads, State};
use crate::ids::AgentId;
use crate::save::Part;
use crate::world::World;

impl Part for Squads {
    /// Orders make sense only together, so an agent that is loaded alone keeps its present one.
    type Agent = ();
    type Shared = Vec<State>;

    fn save_agent(_world: &World, _agent: AgentId) -> Option<()> {
        None
    }

    fn load_agent(_world: &mut World, _agent: AgentId, _state: ()) {}

    fn save_shared(world: &World) -> Vec<State> {
        world.squads.squads.values().map(|squad| squad.state.clone()).collect()
    }

    fn load_shared(world: &mut World, states: Vec<State>) {
        states.into_iter().for_each(|state| world.squads.resume(state));
    }
}
