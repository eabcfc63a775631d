//! Saved games and snapshots: the running state of agents as plain data, and its two formats.
//!
//! A save names nodes and agents, describes itself, and loads in any process and any later version. A snapshot is the
//! same data as compact bytes with raw handles, for the process that made it.
//!
//! Loading has three steps, and only the last changes anything: a format decodes a [`State`], [`State::check`] matches it
//! to the agents and their trees, and the [`Loading`] that this gives is applied.

mod fit;
mod handles;
mod layout;
mod parts;
pub mod plain;
pub mod snapshot;
mod state;
#[cfg(test)]
mod tests;
mod values;

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::fit::Fit;
pub(crate) use self::fit::Kept;
pub use self::handles::Directory;
pub(crate) use self::layout::Layout;
pub use self::state::{Loading, Scope, State};
use crate::ids::AgentId;
use crate::world::World;

/// The version of both formats.
pub const FORMAT_VERSION: u32 = 1;

/// A part of Wits that has running state. Each is listed in `parts.rs`.
///
/// Set-up, such as a sensor's range, is not state: the game restores that. Loading wakes nobody and queues no signal. It
/// cannot fail, so any values must be safe to load, and a handle may be stale or null. A field that is added to saved
/// data needs `#[serde(default)]`, or older saves will not load.
pub trait Part {
    type Agent: Serialize + DeserializeOwned;
    /// What belongs to no one agent, such as the order of their turns.
    type Shared: Serialize + DeserializeOwned;

    fn save_agent(world: &World, agent: AgentId) -> Option<Self::Agent>;

    /// Replaces what the agent holds. It may be all that is loaded.
    fn load_agent(world: &mut World, agent: AgentId, state: Self::Agent, fit: &Fit);

    fn save_shared(world: &World) -> Self::Shared;

    /// Comes after every [`Part::load_agent`], and drops the signals that were queued.
    fn load_shared(world: &mut World, state: Self::Shared);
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

/// Finds accidents, not forgeries. Each step is a bijection, so a change within eight bytes always shows.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    let mix =
        |sum: u64, word: [u8; 8]| (sum ^ u64::from_le_bytes(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let (words, rest) = bytes.as_chunks();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    words.iter().copied().chain([last]).fold(bytes.len() as u64, mix)
}
