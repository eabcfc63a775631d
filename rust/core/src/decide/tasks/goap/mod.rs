//! Goal-oriented action planning: the cheapest chain of actions to the most pressing goal.
//!
//! When the tree is compiled, each goal gets a [`model`] of the actions and keys that bear on it. To plan, an agent reads
//! the model's inputs, which turn it into a [`problem`] of plain numbers for the [`search`]. The result depends on those
//! inputs alone, so agents that read the same ones use one search: see [`sharing`].

mod analysis;
mod frame;
mod goal;
mod lower_bound;
mod model;
mod nodes;
mod planner;
mod problem;
mod relaxed_plan;
mod search;
mod sharing;

use crate::decide::kind::Kind;

pub const KINDS: &[Kind] = &[planner::KIND];
