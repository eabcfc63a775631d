//! The systems that have running state, in the order in which they load.

use serde::{Deserialize, Serialize};

use crate::base::ids::{AgentId, SpaceId};
use crate::combat::{self, Combat};
use crate::decide::run::Brains;
use crate::level_of_detail::Detail;
use crate::locomotion::Motion;
use crate::perception::Senses;
use crate::records::Part;
use crate::squad::Squads;
use crate::tactics::{Tactics, influence};
use crate::world::World;

macro_rules! parts {
    ($($name:ident: $part:ty = $($field:ident).+,)*) => {
        /// One agent's raw state in each system.
        #[derive(Serialize, Deserialize)]
        pub(super) struct AgentParts {
            /// The seed from which its profile's random values are drawn.
            seed: u64,
            $($name: Option<<$part as Part>::Agent>,)*
        }

        /// Each system's raw state that belongs to no single agent.
        #[derive(Serialize, Deserialize)]
        pub(super) struct SharedParts {
            pressure: f32,
            hour: Option<f64>,
            $($name: <$part as Part>::Shared,)*
        }

        impl AgentParts {
            pub fn save(world: &World, agent: AgentId) -> Self {
                Self { seed: world.systems.combat.seed(agent), $($name: world.$($field).+.save_agent(agent),)* }
            }

            pub fn load(self, world: &mut World, agent: AgentId) {
                $(self.$name.into_iter().for_each(|state| world.$($field).+.load_agent(agent, state));)*
                combat::reseed(&mut world.combat(), agent, self.seed);
            }
        }

        impl SharedParts {
            pub fn save(world: &World) -> Self {
                let pressure = world.systems.combat.pressure();
                Self { pressure, hour: world.systems.hour, $($name: world.$($field).+.save_shared(),)* }
            }

            pub fn load(mut self, world: &mut World) {
                self.tactics.retain(|(space, _)| world.systems.spaces.contains_key(*space));
                let influenced: Vec<SpaceId> = self.tactics.iter().map(|site| site.0).collect();
                $(world.$($field).+.load_shared(self.$name);)*
                world.systems.hour = self.hour;
                combat::set_pressure(&mut world.combat(), self.pressure);
                influenced.into_iter().for_each(|space| influence::spread_all(&mut world.tactics(), space));
            }
        }
    };
}

impl AgentParts {
    pub fn load_level(&self, world: &mut World, agent: AgentId) {
        self.detail.iter().for_each(|detail| detail.load_level(&mut world.systems.detail, agent));
    }
}

parts! {
    brains: Brains = brains,
    detail: Detail = systems.detail,
    senses: Senses = systems.senses,
    motion: Motion = systems.motion,
    combat: Combat = systems.combat,
    squads: Squads = systems.squads,
    tactics: Tactics = systems.tactics,
}
