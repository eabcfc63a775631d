//! Saved games and snapshots.
//!
//! A save is the plain [`crate::records`] as JSON text. It names nodes and agents, describes their trees, and loads in
//! any process, into edited trees, and in any later version. A [`snapshot`] is the raw state, for one run.
//!
//! A load has three steps, and only the last changes anything: [`text::read`] or [`format1`] decodes the records,
//! [`Loading::check`] matches them to the agents and their trees, and the [`Loading`] is applied.

mod capture;
pub mod format1;
mod loading;
pub mod snapshot;
#[cfg(test)]
mod tests;
pub mod text;

use std::fmt;

pub use self::capture::{capture, depart, returning};
pub use self::loading::{Loading, Restart, TreeMatches};
use crate::base::ids::AgentId;

pub const FORMAT_VERSION: u32 = 2;

/// Whether a save or a snapshot holds one brain or the whole world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Brain,
    World,
}

/// Why state was not loaded. It shows as the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotState,
    TooNew(u64),
    Damaged(String),
    OtherProcess,
    /// A brain's state was given to the world, or the other way round. This is what it holds.
    OtherScope(Scope),
    OtherTree {
        agent: AgentId,
        saved: String,
    },
    NobodyFound,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotState => write!(out, "this is no state that Wits saved. Pass on what it gave you, unchanged."),
            Self::TooNew(version) => write!(
                out,
                "the state has format version {version}, and this Wits reads up to {FORMAT_VERSION}. Update the addon."
            ),
            Self::Damaged(how) => write!(out, "the state is damaged: {how}. Load another."),
            Self::OtherProcess => {
                write!(out, "the snapshot is from another run of the game. Use save_state() for what outlasts a run.")
            }
            Self::OtherScope(Scope::Brain) => write!(out, "this is one brain's state. Give it to that AIBrain."),
            Self::OtherScope(Scope::World) => write!(out, "this is the state of all agents. Give it to Wits."),
            Self::OtherTree { saved, .. } => {
                write!(out, "the state is of another tree ({saved}). Set `behavior` to that tree first.")
            }
            Self::NobodyFound => {
                write!(out, "none of the saved agents is in the scene tree. Add them first, with the same `id`s.")
            }
        }
    }
}

fn damaged(how: impl fmt::Display) -> Refusal {
    Refusal::Damaged(how.to_string())
}
