//! A tree with disabled tasks runs as if they had been deleted.

use wits_core::decide::json;
use wits_core::testing::{TestLibrary, tree};

use super::*;

fn off(mut task: Json) -> Json {
    task["enabled"] = false.into();
    task
}

#[test]
fn a_disabled_branch_is_skipped_by_any_composite_and_its_mistakes_are_not_reported() {
    for kind in ["sequence", "selector", "parallel", "random_selector", "random_sequence"] {
        let broken = off(task("sequence", json!({}), [endless("a"), json!({ "kind": "no_such_kind" })]));
        assert_eq!(rig(task(kind, json!({}), [broken, endless("b")])).think(0.1), "+b b", "{kind}");
    }
}

#[test]
fn a_task_that_is_left_with_no_child_goes_too() {
    let hollow = task("cooldown", json!({ "seconds": 1 }), [task("selector", json!({}), [off(endless("a"))])]);
    let subtree = json!({ "kind": "subtree", "tree": { "wits": 1, "root": off(endless("c")) } });
    assert_eq!(rig(task("selector", json!({}), [hollow, subtree, endless("b")])).think(0.1), "+b b");
}

#[test]
fn an_agent_whose_root_is_disabled_does_nothing() {
    assert_eq!(rig(off(endless("a"))).think(0.1), "");
}

#[test]
fn weights_stay_with_their_children() {
    let children = [off(endless("a")), endless("b"), endless("c")];
    assert_eq!(rig(task("random_selector", json!({ "weights": [9, 0, 1] }), children)).think(0.1), "+c c");
}

#[test]
fn a_machine_starts_in_its_first_enabled_state_and_takes_no_transition_to_a_disabled_one() {
    let ways = json!([{ "to": "gone" }, { "to": "last", "after": 1 }]);
    let states = [off(state("gone", json!([]), [])), state("first", ways, []), state("last", json!([]), [])];
    let mut rig = rig(task("machine", json!({ "transitions": [{ "to": "gone" }] }), states));
    rig.think(0.1);
    assert_eq!(rig.state(), "first");
    rig.think(1.0);
    assert_eq!(rig.state(), "last");
}

#[test]
fn a_method_that_needs_a_disabled_action_is_not_taken() {
    let action = |name| task("action", json!({ "name": name }), [endless(&format!("do_{name}"))]);
    let methods = json!([{ "task": "live", "steps": ["b", "a"] }, { "task": "live", "steps": ["c"] }]);
    let mut rig = rig(task("htn", json!({ "methods": methods }), [off(action("a")), action("b"), action("c")]));
    assert_eq!(rig.think(0.1), "+do_c do_c");
}

#[test]
fn a_finding_points_at_the_task_as_it_was_written_and_json_keeps_the_flag() {
    let tree = tree(keys(), task("sequence", json!({}), [off(endless("a")), check("nope")]));
    assert_eq!(TestLibrary::default().compile(&tree).findings[0].address, Some(vec![1]));
    assert_eq!(json::read_tree(&json::write_tree(&tree)).unwrap(), *tree);
    assert!(tree.root.as_ref().unwrap().children[0].disabled);
}
