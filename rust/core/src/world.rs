//! All of Wits' state, in one place.

use slotmap::SlotMap;

use crate::combat::Combat;
use crate::debug::Recorder;
use crate::decide::run::Brains;
use crate::ids::SpaceId;
use crate::motion::Motion;
use crate::save::Departures;
use crate::schedule::Budget;
use crate::schedule::detail::Detail;
use crate::sense::Senses;
use crate::squad::Squads;
use crate::tactics::Tactics;

/// Every agent, sensor and target of every space. An empty one allocates next to nothing.
#[derive(Default)]
pub struct World {
    /// Agents with no seed of their own derive one from this and their id.
    pub seed: u64,
    pub budget: Budget,
    pub spaces: SlotMap<SpaceId, ()>,
    pub detail: Detail,
    pub senses: Senses,
    pub brains: Brains,
    pub motion: Motion,
    pub combat: Combat,
    pub tactics: Tactics,
    pub squads: Squads,
    pub departures: Departures,
    /// `Some` while the debugger or the game records.
    pub recorder: Option<Box<Recorder>>,
}
