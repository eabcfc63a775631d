//! Finite state machines, as tasks of a behavior tree. A state may hold any task, including another machine.

mod machine;
mod state;
mod transition;

pub use state::Entry;
pub use transition::{Done, Transition};

use crate::decide::kind::Kind;

const FAMILY: &str = "State machines";

pub const KINDS: &[Kind] = &[machine::KIND, state::KIND];
