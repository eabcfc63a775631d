//! Tests of loading a save into an edited behavior tree.

use super::*;

pub(super) fn probe(name: &str) -> Json {
    json!({ "kind": "probe", "name": name })
}

pub(super) fn step(name: &str) -> Json {
    json!({ "kind": "probe", "name": name, "ticks": 0 })
}

pub(super) fn task(kind: &str, children: impl IntoIterator<Item = Json>) -> Json {
    json!({ "kind": kind, "children": Json::from_iter(children) })
}

/// A new agent with the tree `after`, which has loaded one that ran `before` for a second; and the tasks that it lost.
pub(super) fn patched(before: Json, after: Json) -> (Rig, Vec<Restart>) {
    let (mut old, mut new) = (Rig::new(json!({}), before), Rig::new(json!({}), after));
    old.think(0.0);
    old.think(1.0);
    let restarts = load(&mut new, save_of(&mut old)).unwrap();
    (new, restarts)
}

pub(super) fn next_think(before: Json, after: Json) -> (String, Vec<Restart>) {
    let (mut rig, restarts) = patched(before, after);
    (rig.think(0.1), restarts)
}

#[test]
fn a_running_child_is_followed_to_its_new_place() {
    let state = |name| json!({ "kind": "state", "name": name, "children": [probe(name)] });
    for (kind, child) in
        [("sequence", &probe as &dyn Fn(&'static str) -> Json), ("selector", &probe), ("machine", &state)]
    {
        let outcome = next_think(task(kind, ["a", "b"].map(child)), task(kind, ["new", "a"].map(child)));
        assert_eq!(outcome, ("a".into(), vec![]), "{kind}");
    }
}

#[test]
fn a_running_task_goes_on_under_any_new_parent_that_could_have_started_it() {
    for kind in ["timeout", "delay", "chance", "cooldown", "repeat", "invert", "parallel", "random_selector"] {
        let (plain, wrapped) = (task("sequence", [probe("a")]), task("sequence", [task(kind, [probe("a")])]));
        assert_eq!(next_think(plain.clone(), wrapped), ("a".into(), vec![]), "{kind}");
    }
}

#[test]
fn a_parallel_keeps_its_branches_and_starts_a_new_one() {
    let before = task("parallel", [probe("a"), step("done"), probe("gone")]);
    let outcome = next_think(before, task("parallel", [probe("new"), probe("a"), step("done")]));
    assert_eq!(outcome, ("+new new a".into(), vec![Restart::Task("parallel/gone".into())]));
}

#[test]
fn a_sequence_that_lost_its_running_step_goes_on_after_the_finished_ones() {
    let before = task("sequence", [step("pay"), probe("gone"), probe("end")]);
    assert_eq!(next_think(before, task("sequence", [step("pay"), probe("end")])).0, "+end end");
}

#[test]
fn a_finished_step_that_is_moved_later_is_skipped_once() {
    let work = json!({ "kind": "probe", "name": "work", "ticks": 2 });
    let (mut rig, _) = patched(task("sequence", [step("pay"), work.clone()]), task("sequence", [work, step("pay")]));
    let thinks = [(); 4].map(|()| rig.think(0.1));
    assert_eq!(thinks, ["work -work", "+work work", "work", "work -work +pay pay -pay"]);
}

#[test]
fn a_finished_step_that_is_both_renamed_and_moved_does_not_run_again() {
    let work = || json!({ "kind": "probe", "name": "work", "ticks": 2 });
    for name in ["pay", ""] {
        let before = task("sequence", [step(name), work(), probe("end")]);
        for moved in [step("reward"), task("sequence", [step("reward")])] {
            let after = task("sequence", [work(), moved, probe("end")]);
            assert_eq!(next_think(before.clone(), after), ("work -work +end end".into(), vec![]), "{name}");
        }
    }
}

#[test]
fn a_renamed_step_is_followed_to_another_parent() {
    let work = || json!({ "kind": "probe", "name": "work", "ticks": 2 });
    let last = |steps: Vec<Json>| json!({ "kind": "sequence", "name": "last", "children": steps });
    let before = task("sequence", [step("pay"), work(), last(vec![probe("end")])]);
    let after = task("sequence", [work(), last(vec![step("reward"), probe("end")])]);
    assert_eq!(next_think(before, after).0, "work -work +end end");
}

#[test]
fn of_two_new_steps_that_could_be_a_renamed_one_neither_is_skipped() {
    let work = || json!({ "kind": "probe", "name": "work", "ticks": 2 });
    let after = task("sequence", [work(), step("a"), step("b")]);
    assert_eq!(next_think(task("sequence", [step("pay"), work()]), after).0, "work -work +a a -a +b b -b");
}

#[test]
fn the_outermost_task_that_is_lost_is_named() {
    let state = |name, child| json!({ "kind": "state", "name": name, "children": [child] });
    let before = [state("a", task("parallel", [probe("x"), probe("y")])), state("b", probe("z"))];
    let outcome = next_think(task("machine", before), task("machine", [state("b", probe("z"))]));
    assert_eq!(outcome, ("+z z".into(), vec![Restart::Task("machine/a".into())]));
}

#[test]
fn a_cooldown_outlasts_the_change_of_the_task_around_it_and_is_not_given_to_another() {
    let once = |name| json!({ "kind": "cooldown", "seconds": 5, "children": [step(name)] });
    let before = task("sequence", [once("gift"), probe("idle")]);
    let after = |name| task("selector", [once(name), probe("other"), probe("idle")]);
    let (mut rig, _) = patched(before.clone(), after("gift"));
    rig.change(crate::decide::run::Change::Abort);
    assert_eq!(rig.think(0.1), "+other other");
    let replaced = json!({ "kind": "cooldown", "seconds": 5, "children": [{ "kind": "probe", "name": "wave" }] });
    let (mut rig, _) = patched(before, task("selector", [replaced, probe("idle")]));
    rig.change(crate::decide::run::Change::Abort);
    assert_eq!(rig.think(0.1), "+wave wave");
}

#[test]
fn a_new_timed_transition_counts_from_when_its_state_was_entered() {
    let machine = |transitions: Json| {
        let states = [
            json!({ "kind": "state", "name": "a", "transitions": transitions }),
            json!({ "kind": "state", "name": "b" }),
        ];
        task("machine", states)
    };
    let (mut rig, restarts) = patched(
        machine(json!([{ "to": "b", "after": 9 }])),
        machine(json!([{ "to": "b", "after": 3 }, { "to": "b", "after": 9 }])),
    );
    let states = [1.9, 0.1].map(|seconds| (rig.think(seconds), rig.state()).1);
    assert_eq!((states, restarts), (["a".into(), "b".into()], vec![]));
}

#[test]
fn one_brain_refuses_a_save_that_has_nothing_in_common_with_its_tree() {
    let (mut old, mut new) = (Rig::new(json!({}), probe("a")), Rig::new(json!({}), probe("b")));
    assert!(matches!(load(&mut new, save_of(&mut old)), Err(Refusal::OtherTree { .. })));
}

#[test]
fn without_parameters_siblings_that_look_alike_are_paired_only_while_they_are_as_many() {
    use crate::decide::{matching, outline};
    use crate::testing;
    let waits = |count: usize| {
        let steps = std::iter::repeat_n(json!({ "kind": "wait" }), count).chain([probe("end")]);
        outline::of(&testing::program(json!({}), task("sequence", steps))).tasks
    };
    assert_eq!(matching::counterparts(&waits(2), &waits(3), Evidence::KindsAndNames), [Some(0), None, None, Some(4)]);
}

#[test]
fn a_branch_that_was_extracted_to_a_subtree_and_edited_keeps_its_parents() {
    use crate::decide::{matching, outline};
    use crate::testing;
    let tasks = |root: Json| outline::of(&testing::program(json!({}), root)).tasks;
    let branch = |steps: &[&str]| task("repeat", [task("sequence", steps.iter().map(|name| probe(name)))]);
    let before = tasks(task("parallel", [branch(&["a", "b"])]));
    let mut after = tasks(task("parallel", [task("invert", [branch(&["a", "b", "c"])])]));
    after[1].kind = "subtree".into();
    for evidence in [Evidence::Full, Evidence::KindsAndNames] {
        assert_eq!(matching::counterparts(&before, &after, evidence), [0, 2, 3, 4, 5].map(Some));
    }
}
