//! The decision language, with no engine.

mod composites;
mod decorators;
mod disabled;
mod errors;
mod events;
mod expressions;
mod fuzz;
mod json;
mod key_types;
mod limits;
mod machines;
mod properties;
mod runtime;
mod spelling;
mod variations;
mod warnings;

use serde_json::{Value as Json, json};
use wits_core::testing::{Rig, program};

/// A probe that runs until it is aborted.
fn endless(name: &str) -> Json {
    json!({ "kind": "probe", "name": name })
}

/// A probe that keeps running for `ticks` ticks, and ends in the next.
fn ends(name: &str, ticks: u32, succeeds: impl Into<Json>) -> Json {
    json!({ "kind": "probe", "name": name, "ticks": ticks, "succeeds": succeeds.into() })
}

/// A task of `kind` with `fields` and `children`.
fn task<const COUNT: usize>(kind: &str, mut fields: Json, children: [Json; COUNT]) -> Json {
    fields["kind"] = kind.into();
    fields["children"] = children.into_iter().collect();
    fields
}

fn when(condition: &str, mut task: Json) -> Json {
    task["condition"] = condition.into();
    task
}

fn check(condition: &str) -> Json {
    when(condition, json!({ "kind": "check" }))
}

fn state<const COUNT: usize>(name: &str, transitions: Json, child: [Json; COUNT]) -> Json {
    task("state", json!({ "name": name, "transitions": transitions }), child)
}

fn keys() -> Json {
    json!({ "go": false, "on": true, "n": 0, "text": "", "list": [1, 2, 3], "place": { "vector": [3, 0, 4] }, "who": null })
}

fn rig(root: Json) -> Rig {
    Rig::new(keys(), root)
}

/// The errors of a tree, each with its path.
fn errors(root: Json) -> Vec<String> {
    program(keys(), root).findings.iter().filter(|it| it.is_error()).map(ToString::to_string).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{text}` lacks `{part}`");
}

/// How many cases a seeded test tries. `WITS_FUZZ=100` makes it a hundred times as many.
fn cases(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("WITS_FUZZ").map_or(1, |factor| factor.parse().expect("WITS_FUZZ is a whole number"))
}

fn pick<'a, T>(random: &mut wits_core::base::random::Random, choices: &'a [T]) -> &'a T {
    &choices[random.below(choices.len())]
}
