//! Tests of loading a save into a loop whose `times` was patched.

use super::edits::{probe, task};
use super::*;

fn rig(kind: &str, times: Json, ticks: u32) -> Rig {
    let round = json!({ "kind": "probe", "name": "round", "ticks": ticks, "succeeds": (kind == "repeat").to_string() });
    let rounds = json!({ "kind": kind, "times": times, "children": [round] });
    Rig::new(json!({ "n": 5 }), task("sequence", [task("always_succeed", [rounds]), probe("end")]))
}

fn save_after(mut rig: Rig, thinks: usize) -> Save {
    (0..thinks).for_each(|_| drop(rig.think(0.1)));
    save_of(&mut rig)
}

/// How many rounds end in the ten thinks after the load.
fn rounds_after(mut rig: Rig, save: Save) -> usize {
    assert_eq!(load(&mut rig, save), Ok(vec![]));
    (0..10).map(|_| rig.think(0.1).matches("-round").count()).sum()
}

#[test]
fn the_rounds_that_are_done_count_against_the_new_number() {
    for kind in ["repeat", "retry"] {
        for (before, after, left) in [(0, 4, 1), (5, 4, 1), (5, 3, 0), (5, 2, 0), (4, 7, 4), (5, 5, 2), (5, 0, 10)] {
            let save = save_after(rig(kind, before.into(), 0), 3);
            assert_eq!(rounds_after(rig(kind, after.into(), 0), save), left, "{kind} from {before} to {after}");
        }
    }
}

#[test]
fn a_round_that_is_under_way_is_finished() {
    assert_eq!(rounds_after(rig("repeat", 2.into(), 1), save_after(rig("repeat", 0.into(), 1), 7)), 1);
}

#[test]
fn an_unchanged_expression_keeps_the_value_that_it_had_on_entry() {
    let mut old = rig("repeat", "n".into(), 0);
    old.think(0.1);
    old.set("n", 1.0);
    assert_eq!(rounds_after(rig("repeat", "n".into(), 0), save_after(old, 2)), 2);
}

#[test]
fn a_save_that_holds_only_the_rounds_left_is_counted_from_its_old_number() {
    for (after, left) in [(5, 2), (4, 1), (1, 0), (8, 5)] {
        let mut save = save_after(rig("repeat", 5.into(), 0), 3);
        save.agents[0].mind.tasks.iter_mut().for_each(|task| task.fields.0.retain(|field| field.0 != "done"));
        assert_eq!(rounds_after(rig("repeat", after.into(), 0), save), left, "{after}");
    }
}
