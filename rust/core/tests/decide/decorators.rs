use wits_core::decide::prelude::Status::{self, Failure, Running, Success};
use wits_core::decide::run::Change;
use wits_core::testing::TestLibrary;

use super::*;

/// The root's status after each of `COUNT` thinks, a second apart.
fn statuses<const COUNT: usize>(kind: &str, fields: Json, child: Json) -> [Status; COUNT] {
    let mut rig = rig(task(kind, fields, [child]));
    [(); COUNT].map(|()| {
        rig.think(1.0);
        rig.status().expect("it has run")
    })
}

#[test]
fn invert_and_always_change_only_an_ended_childs_result() {
    let cases = [("invert", Failure, Success), ("always_succeed", Success, Success), ("always_fail", Failure, Failure)];
    for (kind, on_success, on_failure) in cases {
        assert_eq!(statuses(kind, json!({}), ends("a", 1, true)), [Running, on_success]);
        assert_eq!(statuses(kind, json!({}), ends("a", 1, false)), [Running, on_failure]);
    }
    let bare = [task("always_fail", json!({}), []), task("always_succeed", json!({}), []), endless("never")];
    assert_eq!(rig(task("selector", json!({}), bare)).think(0.1), "");
}

#[test]
fn a_cooldown_follows_success_but_not_failure_and_outlasts_the_root() {
    let cooldown = json!({ "seconds": 2 });
    assert_eq!(statuses("cooldown", cooldown.clone(), ends("a", 0, true)), [Success, Failure, Success, Failure]);
    let mut rig = rig(task("cooldown", cooldown, [ends("a", 0, false)]));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+a a -a", "+a a -a"]);
}

#[test]
fn a_cooldown_follows_an_abort_from_outside_or_by_the_childs_condition() {
    let cooldown = |child| task("cooldown", json!({ "seconds": 2 }), [child]);
    for root in [when("on", cooldown(endless("a"))), cooldown(when("on", endless("a")))] {
        let mut rig = rig(root);
        rig.think(0.0);
        rig.set("on", false);
        assert_eq!(rig.think(5.0), "!a");
        rig.set("on", true);
        assert_eq!([rig.think(1.9), rig.think(0.1)], ["", "+a a"]);
    }
}

#[test]
fn a_timeout_aborts_its_child_and_fails() {
    let mut rig = rig(task("timeout", json!({ "seconds": 1 }), [endless("a")]));
    assert_eq!([9.0, 0.9, 0.1].map(|delta| rig.think(delta)), ["+a a", "a", "!a"]);
    assert_eq!(rig.status(), Some(Failure));
    assert_eq!(statuses("timeout", json!({ "seconds": 5 }), ends("a", 1, true)), [Running, Success]);
}

#[test]
fn repeat_runs_one_round_in_a_think_and_fails_with_its_child() {
    assert_eq!(statuses("repeat", json!({ "times": 3.0 }), ends("a", 0, true)), [Running, Running, Success, Running]);
    assert_eq!(statuses("repeat", json!({}), ends("a", 0, true)), [Running; 50]);
    assert_eq!(statuses("repeat", json!({}), ends("a", 0, "self.time < 2")), [Running, Failure]);
}

#[test]
fn retry_succeeds_with_its_child_or_fails_after_the_last_try() {
    assert_eq!(statuses("retry", json!({}), ends("a", 0, false)), [Running, Running, Failure]);
    assert_eq!(
        statuses("retry", json!({ "times": 0 }), check("self.time > 4")),
        [Running, Running, Running, Running, Success]
    );
}

#[test]
fn until_succeeds_on_the_result_that_it_names() {
    assert_eq!(statuses("until", json!({}), check("self.time > 1")), [Running, Success]);
    assert_eq!(statuses("until", json!({ "result": "failure" }), check("self.time < 3")), [Running, Running, Success]);
}

#[test]
fn delay_enters_its_child_only_after_the_wait() {
    let mut rig = rig(task("delay", json!({ "seconds": 1 }), [ends("a", 1, true)]));
    assert_eq!([0.0, 0.9, 0.1, 0.1, 0.1].map(|delta| rig.think(delta)), ["", "", "+a a", "a -a", ""]);
}

#[test]
fn chance_draws_once_for_each_entry() {
    let wins = |probability: f64| {
        let statuses: [_; 2000] = statuses("chance", json!({ "probability": probability }), ends("a", 0, true));
        statuses.iter().filter(|&&status| status == Success).count()
    };
    assert_eq!([wins(0.0), wins(1.0)], [0, 2000]);
    assert!((430..570).contains(&wins(0.25)));
    let held: [_; 100] = statuses("chance", json!({}), endless("a"));
    assert!(held.iter().skip_while(|&&status| status == Failure).all(|&status| status == Running));
}

#[test]
fn a_run_limit_counts_successes_or_starts_until_the_brain_restarts() {
    let late = || ends("a", 0, "self.time > 1");
    assert_eq!(statuses("run_limit", json!({ "times": 2 }), late()), [Failure, Success, Success, Failure]);
    let starts = || json!({ "times": 2, "count": "starts" });
    assert_eq!(statuses("run_limit", starts(), late()), [Failure, Success, Failure]);
    assert_eq!(statuses("run_limit", starts(), check("self.time > 1")), [Failure, Success, Success, Failure]);
    let mut rig = rig(task("run_limit", json!({}), [ends("a", 0, true)]));
    assert_eq!([rig.think(0.1), rig.change(Change::Abort), rig.think(0.1)], ["+a a -a", "", ""]);
    rig.change(Change::Restart);
    assert_eq!(rig.think(0.1), "+a a -a");
}

#[test]
fn for_each_runs_its_child_for_every_element_and_stops_at_a_failure() {
    let each = |array: &str| json!({ "array": array, "key": "n" });
    let append = json!({ "kind": "set", "key": "text", "expression": "text + str(n)" });
    let mut instant = rig(task("for_each", each("list"), [append]));
    instant.think(0.1);
    assert_eq!((instant.get("text"), instant.status()), ("123".into(), Some(Success)));
    assert_eq!(statuses("for_each", each("list"), ends("a", 1, "n < 2")), [Running, Running, Failure]);
    assert_eq!(statuses("for_each", each("[]"), endless("a")), [Success]);
}

#[test]
fn for_each_fails_and_reports_once_when_an_element_does_not_fit_its_key() {
    let mut rig = rig(task("for_each", json!({ "array": "list", "key": "text" }), [endless("a")]));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["", ""]);
    assert_eq!(rig.host.errors.take(), [": root: the key `text` cannot hold a number. Give it a string."]);
}

#[test]
fn a_subtree_used_twice_reads_and_writes_the_keys_of_each_map() {
    let mut shelf = TestLibrary::default();
    let steps = [("own", "own + 1"), ("out", "out + own")];
    let steps = steps.map(|(key, expression)| json!({ "kind": "set", "key": key, "expression": expression }));
    shelf.add("add", json!({ "out": 0, "own": 0 }), task("sequence", json!({}), steps));
    let uses = ["a", "b"].map(|key| json!({ "kind": "subtree", "tree": "add", "map": { "out": key } }));
    let tree = shelf.add("main", json!({ "a": 10, "b": 20, "own": 5 }), task("sequence", json!({}), uses));
    let mut rig = Rig::of(shelf.compile(&tree), 1);
    rig.think(0.1);
    rig.think(0.1);
    assert_eq!(["a", "b", "own"].map(|key| rig.get(key)), [13.0.into(), 23.0.into(), 5.0.into()]);
}
