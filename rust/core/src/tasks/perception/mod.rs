//! The facts about what an agent has sensed, and the task that searches for what it has lost.

mod facts;
mod search;

pub use self::facts::FACTS;
use crate::decide::kind::Kind;

pub const KINDS: &[Kind] = &[search::KIND];
