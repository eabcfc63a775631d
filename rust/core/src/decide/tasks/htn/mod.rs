//! Hierarchical task networks: a task is broken down, by the first method that works, until only actions are left.

mod decompose;
mod network;
mod planner;

use crate::decide::kind::Kind;

pub const KINDS: &[Kind] = &[planner::KIND];
