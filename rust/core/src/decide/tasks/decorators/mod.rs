mod cooldown;
mod invert;
mod repeat;
mod subtree;
mod timeout;

use crate::decide::kind::{Children, Kind};

const DECORATOR: Kind = Kind { family: "Decorators", children: Children::One, ..Kind::LEAF };

pub const KINDS: &[Kind] = &[invert::KIND, cooldown::KIND, timeout::KIND, repeat::KIND, subtree::KIND];
