mod machine;
mod state;
mod transition;

use crate::decide::kind::Kind;
pub use state::Entry;
pub use transition::{Done, Transition};

const FAMILY: &str = "State machines";

pub const KINDS: &[Kind] = &[machine::KIND, state::KIND];
