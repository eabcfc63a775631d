//! Goal-oriented action planning: the cheapest chain of actions to the most pressing goal.

mod analysis;
mod goal;
mod planner;
mod search;

use crate::decide::kind::Kind;

pub const KINDS: &[Kind] = &[planner::KIND];
