use wits_core::decide::finding::Severity;
use wits_core::decide::lint::WARNINGS;

use super::*;

/// Each warning's code, and the last step of its path.
fn warnings(root: Json) -> String {
    let findings = program(keys(), root).findings;
    let words = findings.iter().map(|finding| match finding.severity {
        Severity::Warning(code) if WARNINGS.iter().any(|known| known.0 == code) => {
            format!("{code} {}", finding.path.rsplit('/').next().unwrap())
        }
        _ => panic!("{finding}"),
    });
    words.collect::<Vec<_>>().join(", ")
}

fn machine<const COUNT: usize>(states: [Json; COUNT]) -> Json {
    task("machine", json!({}), states)
}

fn on_event(name: &str, to: &str) -> Json {
    state(name, json!([{ "to": to, "event": "next" }]), [])
}

#[test]
fn a_state_that_nothing_leads_to_is_unreachable() {
    assert_eq!(warnings(machine([on_event("a", "b"), on_event("b", "a"), on_event("c", "a")])), "unreachable c");
    let anywhere = json!({ "transitions": [{ "to": "c", "event": "x" }] });
    assert_eq!(warnings(task("machine", anywhere, [on_event("a", "b"), on_event("b", "a"), on_event("c", "a")])), "");
}

#[test]
fn a_transition_after_one_that_always_fires_leads_nowhere() {
    let first = state("a", json!([{ "to": "b" }, { "to": "c", "condition": "go" }]), []);
    assert_eq!(warnings(machine([first.clone(), on_event("b", "a"), on_event("c", "a")])), "unreachable c");
    assert_eq!(warnings(machine([first, when("on", on_event("b", "a")), on_event("c", "a")])), "");
}

#[test]
fn a_state_that_travels_needs_a_way_out_for_when_it_never_arrives() {
    for (done, expected) in [("success", "no_timeout a"), ("any", "")] {
        let walk = state("a", json!([{ "to": "b", "done": done }]), [json!({ "kind": "move_to", "to": "place" })]);
        assert_eq!(warnings(machine([walk, on_event("b", "a")])), expected);
    }
}

#[test]
fn a_branch_after_one_that_never_gives_way_is_unreachable() {
    let (wait, forever) = (json!({ "kind": "wait" }), task("repeat", json!({}), [endless("x")]));
    for (kind, first, expected) in [
        ("selector", wait.clone(), "unreachable b"),
        ("selector", task("sequence", json!({}), [wait.clone(), wait.clone()]), "unreachable b"),
        ("selector", task("sequence", json!({}), [check("go"), wait.clone()]), ""),
        ("selector", when("go", wait.clone()), ""),
        ("selector", task("cooldown", json!({}), [wait.clone()]), ""),
        ("selector", when("false", endless("a")), "unreachable a"),
        ("sequence", forever.clone(), "unreachable b"),
        ("sequence", task("always_succeed", json!({}), [forever]), ""),
        ("sequence", task("repeat", json!({ "times": 2 }), [wait]), ""),
        ("sequence", machine([on_event("a", "a")]), "unreachable b"),
    ] {
        assert_eq!(warnings(task(kind, json!({}), [first.clone(), endless("b")])), expected, "{first}");
    }
}

#[test]
fn a_state_has_no_way_out_unless_it_ends_the_machine_or_something_around_it_does() {
    let trap = || machine([on_event("a", "b"), state("b", json!([]), [])]);
    assert_eq!(warnings(trap()), "no_way_out b");
    assert_eq!(warnings(task("timeout", json!({}), [trap()])), "");
    assert_eq!(warnings(machine([state("x", json!([{ "to": "y", "after": 1 }]), [trap()]), on_event("y", "x")])), "");
    assert_eq!(warnings(machine([on_event("a", "b"), json!({ "kind": "state", "name": "b", "end": "success" })])), "");
}

#[test]
fn a_state_that_waits_on_the_world_needs_a_timeout() {
    let (wait, done) = (json!({ "kind": "wait_event", "event": "open" }), json!({ "to": "b", "done": "any" }));
    for (transitions, child, expected) in [
        (json!([done]), task("sequence", json!({}), [wait.clone()]), "no_timeout a"),
        (json!([done, { "to": "b", "after": 5 }]), wait.clone(), ""),
        (json!([done]), task("timeout", json!({}), [wait]), ""),
        (json!([done]), json!({ "kind": "wait" }), ""),
    ] {
        assert_eq!(warnings(machine([state("a", transitions, [child]), on_event("b", "a")])), expected);
    }
}

fn pair(there: &str, back: &str) -> Json {
    let to = |to: &str, condition: &str| json!([{ "to": to, "condition": condition }]);
    machine([state("a", to("b", there), []), state("b", to("a", back), [])])
}

#[test]
fn opposite_tests_with_no_gap_have_no_hysteresis() {
    for (there, back) in [
        ("n < 5", "n >= 5"),
        ("n < 5", "5 < n"),
        ("n > 5", "not n > 5"),
        ("n < 5", "n > 3"),
        ("go", "not go"),
        ("", ""),
        ("go and length(place) < n", "length(place) > n or not on"),
    ] {
        assert_eq!(warnings(pair(there, back)), "no_hysteresis b", "{there} / {back}");
    }
    for (there, back) in [("n < 5", "n > 8"), ("n > 8", "n < 5"), ("go", "not on"), ("n < 5", "place.x > 5")] {
        assert_eq!(warnings(pair(there, back)), "", "{there} / {back}");
    }
}

#[test]
fn a_dwell_a_delay_or_a_key_that_the_machine_writes_is_no_flicker() {
    let edits: [fn(&mut Json); 3] = [
        |state| state["min_seconds"] = 0.5.into(),
        |state| state["transitions"][0]["after"] = 0.5.into(),
        |state| state["on_enter"] = json!([{ "kind": "set", "key": "go", "value": false }]),
    ];
    for edit in edits {
        let mut root = pair("go", "not go");
        edit(&mut root["children"][1]);
        assert_eq!(warnings(root), "");
    }
}

#[test]
fn a_tree_of_more_than_five_levels_is_too_deep_but_subtrees_states_and_single_decorators_add_none() {
    let wrap = |kind: &str, count: usize, leaf: Json| (0..count).fold(leaf, |inner, _| task(kind, json!({}), [inner]));
    assert_eq!(warnings(wrap("sequence", 4, wrap("cooldown", 1, endless("a")))), "");
    assert_eq!(warnings(wrap("sequence", 5, endless("a"))), "too_deep a");
    assert_eq!(warnings(wrap("invert", 6, endless("a"))), "too_deep a");
    assert_eq!(warnings(wrap("sequence", 3, machine([state("s", json!([]), [endless("a")])]))), "");
    let inner = json!({ "kind": "subtree", "tree": { "wits": 1, "root": wrap("sequence", 4, endless("a")) } });
    assert_eq!(warnings(wrap("sequence", 4, inner)), "");
}

#[test]
fn more_than_200_tasks_or_six_states_are_too_many() {
    let wide = |count| json!({ "kind": "sequence", "children": vec![check("on"); count] });
    assert_eq!([warnings(wide(199)), warnings(wide(200))], ["", "too_large root"]);
    let ring = |count: usize| {
        let states: Vec<Json> =
            (0..count).map(|it| on_event(&it.to_string(), &((it + 1) % count).to_string())).collect();
        warnings(json!({ "kind": "machine", "children": states }))
    };
    assert_eq!([ring(6), ring(7)], ["", "too_many_states root"]);
}

#[test]
fn a_warning_is_silenced_by_its_code_on_its_task_and_never_stops_the_tree() {
    let mut root = pair("go", "not go");
    root["children"][1]["ignore_warnings"] = json!(["unreachable"]);
    let noisy = program(keys(), root.clone());
    assert!(noisy.runs);
    assert_has(&noisy.findings[0].message, "add \"no_hysteresis\" to the task's ignore_warnings");
    root["children"][1]["ignore_warnings"] = json!(["no_hysteresis"]);
    assert_eq!(warnings(root), "");
}

#[test]
fn a_task_after_one_that_never_succeeds_is_unreachable() {
    let is_reported = |first: Json| {
        let findings = program(keys(), task("sequence", json!({}), [first, endless("after")])).findings;
        findings.iter().any(|it| it.path.ends_with("after") && it.message.contains("never succeeds"))
    };
    assert!(is_reported(task("steer", json!({}), [json!({ "kind": "steer_wander" })])));
    assert!(!is_reported(task("steer", json!({}), [json!({ "kind": "steer_seek", "to": "place" })])));
    for kind in ["follow", "wander", "patrol", "keep_distance", "keep_formation"] {
        let endless = json!({ "kind": kind });
        assert!(is_reported(endless.clone()), "{kind}");
        assert!(is_reported(task("timeout", json!({ "seconds": 2 }), [endless.clone()])), "{kind}");
        assert!(!is_reported(task("always_succeed", json!({}), [when("on", endless)])), "{kind}");
    }
}
