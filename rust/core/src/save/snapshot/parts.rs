//! The parts of Wits that have running state, in the order in which they load.

use serde::{Deserialize, Serialize};

use super::Part;
use crate::ids::AgentId;
use crate::world::World;

macro_rules! parts {
    ($($name:ident: $part:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        pub(super) struct AgentParts {
            $($name: Option<<$part as Part>::Agent>,)*
        }

        #[derive(Serialize, Deserialize)]
        pub(super) struct SharedParts {
            $($name: <$part as Part>::Shared,)*
        }

        impl AgentParts {
            pub fn save(world: &World, agent: AgentId) -> Self {
                Self { $($name: <$part>::save_agent(world, agent),)* }
            }

            pub fn load(self, world: &mut World, agent: AgentId) {
                $(self.$name.into_iter().for_each(|state| <$part>::load_agent(world, agent, state));)*
            }
        }

        impl SharedParts {
            pub fn save(world: &World) -> Self {
                Self { $($name: <$part>::save_shared(world),)* }
            }

            pub fn load(self, world: &mut World) {
                $(<$part>::load_shared(world, self.$name);)*
            }
        }
    };
}

impl AgentParts {
    pub fn load_level(&self, world: &mut World, agent: AgentId) {
        self.detail.iter().for_each(|detail| detail.load_level(&mut world.detail, agent));
    }
}

parts! {
    brains: crate::decide::run::Brains,
    detail: crate::schedule::detail::Detail,
    senses: crate::sense::Senses,
    motion: crate::motion::Motion,
    combat: crate::combat::Combat,
    squads: crate::squad::Squads,
    tactics: crate::tactics::Tactics,
}
