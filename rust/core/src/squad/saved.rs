//! Squads in saved games. Who belongs to which is set-up, so a squad is known by its members.

use super::{Fitness, Member, Squads, State};
use crate::ids::AgentId;
use crate::save::{Fit, Part};
use crate::world::World;

impl Part for Squads {
    /// Orders make sense only together, so an agent that is loaded alone keeps its present one.
    type Agent = ();
    type Shared = Vec<State>;

    fn save_agent(_world: &World, _agent: AgentId) -> Option<()> {
        None
    }

    fn load_agent(_world: &mut World, _agent: AgentId, _state: (), _fit: &Fit) {}

    fn save_shared(world: &World) -> Vec<State> {
        world.squads.squads.values().map(|squad| squad.state.clone()).collect()
    }

    fn load_shared(world: &mut World, states: Vec<State>) {
        let Self { squads, squad_of, .. } = &mut world.squads;
        for mut state in states {
            let Some(id) = state.agents().find_map(|agent| squad_of.get(agent).copied()) else { continue };
            let Some(squad) = squads.get_mut(id) else { continue };
            let mut unsaved = std::mem::take(&mut squad.state.members);
            state.members.retain(|saved| {
                let present = unsaved.iter().position(|member| member.agent == saved.agent);
                present.map(|index| unsaved.remove(index)).is_some()
            });
            let newcomers = unsaved.into_iter().map(|member| Member { fitness: Fitness::Down, role: None, ..member });
            state.members.extend(newcomers);
            state.shock = if state.shock > 0.0 { state.shock.min(1.0) } else { 0.0 };
            squad.state = state;
        }
    }
}
