//! Decorators: behavior tree nodes that control one child, or change its result.

mod always;
mod chance;
mod cooldown;
mod delay;
mod for_each;
mod interrupt;
mod invert;
mod repeat;
mod run_limit;
mod subtree;
mod timeout;

use crate::decide::prelude::*;

const DECORATOR: Kind =
    Kind { family: "Decorators", children: Children::One, carries: Carries::AnyChild, ..Kind::LEAF };

pub const KINDS: &[Kind] = &[
    invert::KIND,
    always::SUCCEED,
    always::FAIL,
    cooldown::KIND,
    timeout::KIND,
    delay::KIND,
    chance::KIND,
    run_limit::KIND,
    repeat::REPEAT,
    repeat::RETRY,
    repeat::UNTIL,
    for_each::KIND,
    interrupt::KIND,
    subtree::KIND,
];
