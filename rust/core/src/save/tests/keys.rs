//! Tests of loading a save after blackboard keys were renamed.

use super::edits::{probe, task};
use super::*;

fn add(key: &str) -> Json {
    json!({ "kind": "set", "key": key, "expression": format!("{key} + 7") })
}

fn wait() -> Json {
    json!({ "kind": "wait", "seconds": 2 })
}

fn steps(steps: impl IntoIterator<Item = Json>) -> Json {
    task("sequence", steps.into_iter().chain([probe("end")]))
}

fn saved(mut old: Rig) -> Save {
    old.think(0.0);
    old.think(1.0);
    save_of(&mut old)
}

/// The values of `keys`, once `new` has loaded `save` and played to its end.
fn played<const N: usize>(mut new: Rig, save: Save, keys: [&str; N]) -> [f64; N] {
    assert_eq!(load(&mut new, save), Ok(vec![]));
    new.think(1.1);
    assert_eq!(new.state(), "end");
    keys.map(|key| new.get(key).as_number().unwrap())
}

#[test]
fn a_value_follows_its_renamed_key() {
    for (has_uids, has_declarations) in [(false, false), (false, true), (true, false), (true, true)] {
        let rig = |key: &str| {
            let mut tasks = [add(key), wait(), json!({ "kind": "set", "key": "gold", "expression": key })];
            for (task, uid) in tasks.iter_mut().zip(["a", "b", "c"]).filter(|_| has_uids) {
                task["uid"] = uid.into();
            }
            Rig::new(json!({ "gold": 0, key: 0 }), steps(tasks))
        };
        let mut save = saved(rig("loot"));
        save.trees[0].declarations.retain(|_| has_declarations);
        assert_eq!(played(rig("bag"), save, ["bag", "gold"]), [7.0, 7.0]);
    }
}

#[test]
fn a_finished_step_whose_key_is_renamed_does_not_run_again_when_it_moves() {
    let save = saved(Rig::new(json!({ "loot": 0 }), steps([add("loot"), wait()])));
    assert_eq!(played(Rig::new(json!({ "bag": 0 }), steps([wait(), add("bag")])), save, ["bag"]), [7.0]);
}

#[test]
fn keys_that_are_renamed_together_keep_their_own_values() {
    let rig = |a: &str, b: &str| Rig::new(json!({ a: 1, b: 2 }), steps([add(a), add(b), wait()]));
    assert_eq!(played(rig("z", "y"), saved(rig("a", "b")), ["z", "y"]), [8.0, 9.0]);
}

#[test]
fn a_subtrees_own_key_is_followed_apart_from_its_namesake_outside() {
    let rig = |key: &str| {
        let root = task("sequence", [add(key), wait(), json!({ "kind": "set", "key": "out", "expression": key })]);
        let tree = json!({ "wits": 1, "blackboard": { key: 1, "out": 0 }, "root": root });
        let subtree = json!({ "kind": "subtree", "tree": tree, "map": { "out": "gold" } });
        Rig::new(json!({ "gold": 0, "loot": 0 }), steps([add("loot"), subtree]))
    };
    assert_eq!(played(rig("bag"), saved(rig("loot")), ["gold", "loot"]), [8.0, 7.0]);
}

#[test]
fn a_renamed_shared_key_reaches_the_group() {
    let rig = |key: &str| {
        let mut tree = Rc::unwrap_or_clone(crate::testing::tree(json!({ key: 0 }), steps([add(key), wait()])));
        tree.shared_keys.push(key.into());
        let mut rig = Rig::of(crate::testing::TestLibrary::default().compile(&Rc::new(tree)), 1);
        rig.world.brains.set_group(rig.agent, "camp");
        rig
    };
    let mut new = rig("bag");
    load(&mut new, saved(rig("loot"))).unwrap();
    assert_eq!(new.world.brains.record_groups()[0].keys.0, [("bag".into(), 7.0.into())]);
}

#[test]
fn a_new_key_that_no_task_uses_gets_no_removed_keys_value() {
    let mut old = Rig::new(json!({ "kills": 0 }), steps([wait()]));
    old.set("kills", 7.0);
    assert_eq!(played(Rig::new(json!({ "coins": 0 }), steps([wait()])), saved(old), ["coins"]), [0.0]);
}

#[test]
fn a_new_key_in_a_new_task_gets_no_removed_keys_value() {
    let with_uid = |key: &str| {
        let mut step = add(key);
        step["uid"] = key.into();
        step
    };
    let save = saved(Rig::new(json!({ "loot": 0 }), steps([with_uid("loot"), wait()])));
    assert_eq!(played(Rig::new(json!({ "xp": 0 }), steps([with_uid("xp"), wait()])), save, ["xp"]), [0.0]);
    let save = saved(Rig::new(json!({ "a": 0, "b": 0 }), steps([add("a"), add("b"), wait()])));
    assert_eq!(played(Rig::new(json!({ "xp": 0 }), steps([add("xp"), wait()])), save, ["xp"]), [0.0]);
}

#[test]
fn a_rolled_timer_stays_with_a_transition_whose_key_is_renamed() {
    let rig = |key: &str| {
        let transition = json!({ "to": "end", "after": "patience", "condition": format!("{key} == 0") });
        let first = json!({ "kind": "state", "name": "first", "transitions": [transition] });
        Rig::new(json!({ key: 0, "patience": 2 }), task("machine", [first, json!({ "kind": "state", "name": "end" })]))
    };
    let mut old = rig("loot");
    old.think(0.0);
    old.set("patience", 100.0);
    assert_eq!(played(rig("bag"), saved(old), ["bag"]), [0.0]);
}
