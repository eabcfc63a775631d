//! Utility: scoring options against each other.

mod chooser;
pub mod consideration;
mod option;

use crate::decide::kind::Kind;

pub const FAMILY: &str = "Utility and fuzzy rules";

pub const KINDS: &[Kind] = &[chooser::KIND, option::KIND];
