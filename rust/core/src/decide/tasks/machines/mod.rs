mod machine;
mod state;
mod transition;

use crate::decide::kind::Kind;

const FAMILY: &str = "State machines";

pub const KINDS: &[Kind] = &[machine::KIND, state::KIND];
