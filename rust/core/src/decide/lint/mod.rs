//! Warnings about trees that run, but probably not as their author meant.

mod branches;
mod flicker;
mod hidden_tests;
mod machines;
mod size;

pub(super) use machines::check as machine;

use super::compile::Builder;
use super::program::{Program, TaskId};
use crate::base::value::Value;

/// Every code that `ignore_warnings` takes, with what raises it. Each part of Wits lists its own here.
pub const WARNINGS: &[(&str, &str)] = &[
    (
        UNREACHABLE,
        "No transition leads to a state, or an earlier task or a false condition keeps a branch from running.",
    ),
    (NO_WAY_OUT, "A state has no transition or `end`, and no state or `timeout` around its machine ends it."),
    (NO_TIMEOUT, "A state is left when its child is done, but that may never happen, and there is no `after`."),
    (NO_HYSTERESIS, "Two states lead to each other on opposite tests, with no gap between them and no dwell."),
    (
        OUT_OF_RANGE,
        "A constant expression, such as `\"-3\"`, is outside its parameter's range. The nearest limit is used.",
    ),
    (TOO_DEEP, "A tree or subtree has more than five levels. A state, or one decorator on a task, adds no level."),
    (TOO_LARGE, "A tree or subtree has more than 200 tasks of its own."),
    (TOO_MANY_STATES, "A machine has more than six states."),
    ("no_windup", "An `attack` or a `shoot` has no windup, so a player cannot see it coming."),
    ("never_waits", "A `token` has a child for while it waits, but `wait` is off."),
    ("unchecked_travel", "An action of a `goap` travels, and its first child has no condition or `_check()`."),
    (
        "no_override",
        "A custom task overrides nothing, has a method that is never called, such as `tick` with no underscore, or only one of `_save` and `_load`.",
    ),
    (HIDDEN_TEST, "A custom task tests something in `_tick` or `_run`, where a reactive task above it cannot see it."),
    ("global_random", "A custom task's source draws from the engine's random numbers, not the brain's."),
    ("wall_clock", "A custom task's source reads the wall clock."),
];

const UNREACHABLE: &str = "unreachable";
const HIDDEN_TEST: &str = "test_in_tick";
pub(super) const OUT_OF_RANGE: &str = "out_of_range";
const NO_WAY_OUT: &str = "no_way_out";
const NO_TIMEOUT: &str = "no_timeout";
const NO_HYSTERESIS: &str = "no_hysteresis";
const TOO_DEEP: &str = "too_deep";
const TOO_LARGE: &str = "too_large";
const TOO_MANY_STATES: &str = "too_many_states";

/// Checks the finished program. Machines are checked as they are built, while their transitions are at hand.
pub(super) fn tree(b: &mut Builder) {
    branches::check(b);
    hidden_tests::check(b);
    size::check(b);
}

/// A parameter as it was written, or null.
fn written(program: &Program, task: TaskId, name: &str) -> Value {
    program[task].def.params.get(name).cloned().unwrap_or_default()
}
