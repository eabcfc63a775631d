//! The basic leaf tasks, which use no game system.

mod events;
mod set;
mod wait;

use crate::decide::kind::Kind;

const LEAF: Kind = Kind { family: "Basics", ..Kind::LEAF };

const CHECK: Kind = Kind { name: "check", help: "Succeeds at once, so its condition is the whole test.", ..LEAF };

pub const KINDS: &[Kind] = &[CHECK, set::KIND, wait::KIND, events::WAIT, events::SEND];
