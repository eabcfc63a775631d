//! The parameters that change when a composite or a decorator ends.

use wits_core::decide::prelude::Status::{self, Failure, Running, Success};
use wits_core::decide::run::Change;

use super::*;

/// The root's status after each of `COUNT` thinks, a second apart.
fn statuses<const COUNT: usize>(root: Json) -> [Status; COUNT] {
    let mut rig = rig(root);
    [(); COUNT].map(|()| {
        rig.think(1.0);
        rig.status().expect("it has run")
    })
}

#[test]
fn a_selector_that_reruns_is_taken_over_by_an_earlier_child_that_stops_failing() {
    let first = ends("a", 0, "self.time > 2.5");
    let mut rig = rig(task("selector", json!({ "rerun": true }), [first, endless("b")]));
    assert_eq!([rig.think(1.0), rig.think(1.0), rig.think(1.0)], ["+a a -a +b b", "+a a -a b", "+a a -a !b"]);
}

#[test]
fn a_sequence_that_reruns_aborts_a_later_child_while_an_earlier_one_runs() {
    let mut rig = rig(task("sequence", json!({ "rerun": true }), [ends("a", 1, true), endless("b")]));
    assert_eq!([rig.think(1.0), rig.think(1.0), rig.think(1.0)], ["+a a", "a -a +b b", "+a a !b"]);
    assert_has(
        &errors(task("sequence", json!({ "rerun": true, "reactive": true }), [endless("a")]))[0],
        "Turn one off",
    );
}

#[test]
fn a_parallel_counts_successes_and_failures() {
    let of = |fields| task("parallel", fields, [ends("a", 0, false), ends("b", 1, true), ends("c", 2, true)]);
    assert_eq!(statuses(of(json!({ "successes": 1 }))), [Running, Success]);
    assert_eq!(statuses(of(json!({ "successes": 2 }))), [Running, Running, Success]);
    assert_eq!(statuses(of(json!({ "successes": 3 }))), [Failure]);
    assert_eq!(statuses(of(json!({ "successes": 1, "failures": 1 }))), [Failure]);
    assert_eq!(statuses(of(json!({ "successes": 3, "failures": 2 }))), [Running, Running, Failure]);
}

#[test]
fn a_parallel_that_repeats_runs_an_ended_child_again_and_ticks_all_before_it_ends() {
    let guard = ends("a", 0, "self.time < 1.5");
    let mut rig = rig(task("parallel", json!({ "repeat": true }), [guard, endless("b")]));
    assert_eq!([rig.think(1.0), rig.think(1.0)], ["+a a -a +b b", "+a a -a b !b"]);
    assert_eq!(rig.status(), Some(Failure));
}

#[test]
fn a_random_selector_with_one_try_fails_with_its_pick() {
    let children = [ends("a", 0, false), ends("b", 0, true)];
    let results: [_; 40] = statuses(task("random_selector", json!({ "one_try": true }), children));
    assert!(results.contains(&Failure) && results.contains(&Success));
}

#[test]
fn a_cooldown_may_follow_a_failure_and_not_an_abort() {
    let mut failing = rig(task("cooldown", json!({ "seconds": 1.5, "after_failure": true }), [ends("a", 0, false)]));
    assert_eq!([(); 3].map(|()| failing.think(1.0)), ["+a a -a", "", "+a a -a"]);
    let mut aborted = rig(task("cooldown", json!({ "seconds": 9, "after_abort": false }), [endless("a")]));
    assert_eq!([aborted.think(1.0), aborted.change(Change::Abort), aborted.think(1.0)], ["+a a", "!a", "+a a"]);
}

#[test]
fn a_cooldown_at_the_start_counts_from_the_first_think_and_from_a_restart() {
    let cooldown = task("cooldown", json!({ "seconds": 1.5, "at_start": true }), [endless("a")]);
    let mut late = rig(task("delay", json!({ "seconds": 2 }), [cooldown.clone()]));
    assert_eq!([(); 3].map(|()| late.think(1.0)), ["", "", "+a a"]);
    let mut rig = rig(cooldown);
    for _ in 0..2 {
        assert_eq!([(); 3].map(|()| rig.think(1.0)), ["", "", "+a a"]);
        rig.change(Change::Restart);
    }
}

#[test]
fn a_repeat_may_ignore_failures() {
    let repeat = task("repeat", json!({ "times": 3, "ignore_failures": true }), [ends("a", 0, false)]);
    assert_eq!(statuses(repeat), [Running, Running, Success]);
}

#[test]
fn a_run_limit_may_count_failures_or_ends() {
    let limit = |count| task("run_limit", json!({ "times": 2, "count": count }), [ends("a", 0, "self.time != 2")]);
    assert_eq!(statuses(limit("failures")), [Success, Failure, Success, Success]);
    assert_eq!(statuses(limit("ends")), [Success, Failure, Failure, Failure]);
}
