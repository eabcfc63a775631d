//! A dead agent is nobody's enemy, as if its target were disabled, until it is alive again.

use std::collections::BTreeMap;

use super::{Name, PartId, Senses};
use crate::base::ids::AgentId;

/// The targets that can die. Who is dead follows from the brains in each frame, so no save or snapshot holds it.
#[derive(Default)]
pub(super) struct Mortals {
    /// The targets whose body has a brain.
    pub agents: BTreeMap<PartId, AgentId>,
    /// A loaded memory may hold one who is marked dead already.
    pub memories_were_loaded: bool,
}

impl Senses {
    /// Everybody forgets those who have died since the last call. A thing of interest stays one.
    pub fn review_deaths(&mut self, is_dead: impl Fn(AgentId) -> bool) {
        let again = std::mem::take(&mut self.mortals.memories_were_loaded);
        let mut fallen = Vec::new();
        for (&part, &agent) in &self.mortals.agents {
            let target = &mut self.targets[part];
            let was_dead = target.is_dead;
            target.is_dead = target.setup.interest == Name::NONE && is_dead(agent);
            if target.is_dead && (again || !was_dead) {
                fallen.push(part);
            }
        }
        fallen.into_iter().for_each(|part| self.forget_everywhere(part));
    }
}
