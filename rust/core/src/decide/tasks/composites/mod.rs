//! Composites: behavior tree nodes that run several children.

mod parallel;
mod random;
mod rerun;
mod selector;
mod sequence;

use crate::decide::kind::Kind;

const FAMILY: &str = "Composites";

pub const KINDS: &[Kind] = &[sequence::KIND, selector::KIND, parallel::KIND, random::SEQUENCE, random::SELECTOR];
