use wits_core::decide::prelude::{Status, Value};

use super::*;

fn machine<const COUNT: usize>(states: [Json; COUNT]) -> Json {
    task("machine", json!({}), states)
}

/// A state whose probe has its name.
fn busy(name: &str, transitions: Json) -> Json {
    state(name, transitions, [endless(name)])
}

fn last(name: &str) -> Json {
    busy(name, json!([]))
}

fn note(word: &str) -> Json {
    json!([{ "kind": "set", "key": "text", "expression": format!("text + '{word}'") }])
}

#[test]
fn a_transition_is_tested_before_the_child_runs_and_the_new_state_runs_in_that_think() {
    let mut rig = rig(machine([busy("a", json!([{ "to": "b", "condition": "go" }])), last("b")]));
    assert_eq!(rig.think(0.1), "+a a");
    rig.set("go", true);
    rig.reasons();
    assert_eq!((rig.think(0.1), rig.state()), ("!a +b b".into(), "b".into()));
    assert_eq!(rig.reasons(), ["a → b: go"]);
}

#[test]
fn states_that_always_lead_to_each_other_swap_once_in_a_think() {
    let mut rig = rig(machine([busy("a", json!([{ "to": "b" }])), busy("b", json!([{ "to": "a" }]))]));
    assert_eq!([(); 3].map(|()| rig.think(0.1)), ["+b b", "!b +a a", "!a +b b"]);
}

#[test]
fn a_transition_fires_only_when_all_that_it_names_holds() {
    let all = json!([{ "to": "b", "condition": "on", "event": "poke", "after": 1, "done": "success" }]);
    for (on, event, delta, result, fires) in [
        (true, "poke", 1.0, true, true),
        (false, "poke", 1.0, true, false),
        (true, "other", 1.0, true, false),
        (true, "poke", 0.9, true, false),
        (true, "poke", 1.0, false, false),
    ] {
        let mut rig = rig(machine([state("a", all.clone(), [ends("work", 0, result)]), last("b")]));
        rig.think(0.0);
        rig.set("on", on);
        rig.send(event, Value::Null);
        assert_eq!(rig.think(delta), if fires { "+b b" } else { "" });
    }
}

#[test]
fn a_state_idles_once_its_child_has_ended_and_done_tells_how() {
    for (done, result, fires) in
        [("failure", false, true), ("any", false, true), ("any", true, true), ("failure", true, false)]
    {
        let mut rig =
            rig(machine([state("a", json!([{ "to": "b", "done": done }]), [ends("x", 0, result)]), last("b")]));
        assert_eq!([rig.think(0.1), rig.think(0.1)], ["+x x -x", if fires { "+b b" } else { "" }]);
    }
}

#[test]
fn outer_machines_come_first_then_a_machines_own_transitions_then_the_list_order() {
    let to = |state: &str, least: u32| json!({ "to": state, "condition": format!("n >= {least}") });
    for (n, log) in [(4, "!a +outer outer"), (3, "!a +any any"), (2, "!a +b b"), (1, "!a +c c")] {
        let states = [busy("a", json!([to("b", 2), to("c", 1)])), last("b"), last("c"), last("any")];
        let inner = task("machine", json!({ "transitions": [to("any", 3)] }), states);
        let mut rig = rig(machine([state("inner", json!([to("outer", 4)]), [inner]), last("outer")]));
        rig.think(0.1);
        rig.set("n", f64::from(n));
        assert_eq!(rig.think(0.1), log);
    }
}

#[test]
fn a_machine_wide_transition_to_the_current_state_is_skipped_but_a_states_own_starts_it_again() {
    let states = [last("a"), busy("b", json!([{ "to": "b", "event": "again" }]))];
    let mut rig = rig(task("machine", json!({ "transitions": [{ "to": "b" }] }), states));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+b b", "b"]);
    rig.send("again", Value::Null);
    assert_eq!(rig.think(0.1), "!b +b b");
}

#[test]
fn min_seconds_holds_back_only_the_states_own_transitions() {
    for (go, delta, log) in [(false, 0.9, "a"), (false, 1.0, "!a +b b"), (true, 0.1, "!a +c c")] {
        let first =
            task("state", json!({ "name": "a", "min_seconds": 1, "transitions": [{ "to": "b" }] }), [endless("a")]);
        let anywhere = json!({ "transitions": [{ "to": "c", "condition": "go" }] });
        let mut rig = rig(task("machine", anywhere, [first, last("b"), last("c")]));
        rig.think(0.0);
        rig.set("go", go);
        assert_eq!(rig.think(delta), log);
    }
}

#[test]
fn an_end_state_ends_the_machine_which_then_starts_from_its_first_state() {
    for (end, status) in [("success", Status::Success), ("failure", Status::Failure)] {
        let states =
            [busy("a", json!([{ "to": "z", "after": 1 }])), json!({ "kind": "state", "name": "z", "end": end })];
        let mut rig = rig(task("machine", json!({ "history": true }), states));
        assert_eq!([rig.think(0.0), rig.think(1.0)], ["+a a", "!a"]);
        assert_eq!(rig.status(), Some(status));
        assert_eq!(rig.think(0.1), "+a a");
    }
}

#[test]
fn only_a_machine_with_history_resumes_the_state_that_was_interrupted() {
    for (history, log) in [(true, "+b b"), (false, "+a a")] {
        let states = [busy("a", json!([{ "to": "b", "after": 1 }])), last("b")];
        let mut rig = rig(when("on", task("machine", json!({ "history": history }), states)));
        assert_eq!([rig.think(0.0), rig.think(1.0)], ["+a a", "!a +b b"]);
        rig.set("on", false);
        assert_eq!(rig.think(0.1), "!b");
        rig.set("on", true);
        assert_eq!(rig.think(0.1), log);
    }
}

#[test]
fn actions_run_on_every_entry_and_exit_the_first_state_and_aborts_included() {
    let acting = |name: &str, transitions: Json| {
        let (on_enter, on_exit) = (note(&format!("+{name}")), note(&format!("-{name}")));
        task(
            "state",
            json!({ "name": name, "transitions": transitions, "on_enter": on_enter, "on_exit": on_exit }),
            [endless(name)],
        )
    };
    let mut rig =
        rig(machine([acting("a", json!([{ "to": "b", "condition": "text == '+a'" }])), acting("b", json!([]))]));
    assert_eq!(rig.think(0.1), "+b b");
    rig.change(wits_core::decide::run::Change::Abort);
    assert_eq!(rig.get("text"), "+a-a+b-b".into());
}

#[test]
fn a_state_whose_condition_is_false_is_passed_over_as_a_destination() {
    let mut rig = rig(machine([busy("a", json!([{ "to": "b" }, { "to": "c" }])), when("go", last("b")), last("c")]));
    assert_eq!(rig.think(0.1), "+c c");
}

#[test]
fn one_event_moves_every_region_but_not_the_machine_that_it_has_just_started() {
    let region = |from: &str, to: Json| {
        machine([busy(from, json!([{ "to": "next", "event": "go" }])), state("next", json!([]), [to])])
    };
    let mut rig = rig(task("parallel", json!({}), [region("a", region("b", endless("x"))), region("c", endless("d"))]));
    rig.think(0.1);
    rig.send("go", Value::Null);
    assert_eq!((rig.think(0.1), rig.state()), ("!a +b b !c +d d".into(), "b".into()));
}
