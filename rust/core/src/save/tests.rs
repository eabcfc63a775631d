use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::*;
use crate::decide::run::Notes;
use crate::decide::testing::Rig;
use crate::decide::value::{Foreign, Value};
use crate::ids::{NodeId, SpaceId};
use crate::random::Random;
use crate::sense::Name;

/// For an agent that knows of nothing.
struct Nameless;

impl Directory for Nameless {
    fn node_name(&self, _node: NodeId) -> Option<String> {
        None
    }

    fn node_named(&self, _name: &str) -> Option<NodeId> {
        None
    }

    fn agent_name(&self, _agent: AgentId) -> Option<String> {
        None
    }

    fn agent_named(&self, _name: &str) -> Option<AgentId> {
        None
    }

    fn space_name(&self, _space: SpaceId) -> Option<String> {
        None
    }

    fn space_named(&self, _name: &str) -> Option<SpaceId> {
        None
    }

    fn word(&self, _name: Name) -> Rc<String> {
        Rc::default()
    }

    fn intern(&self, _word: &str) -> Name {
        Name::NONE
    }

    fn pack(&self, _value: &Foreign) -> String {
        String::new()
    }

    fn unpack(&self, _text: &str) -> Value {
        Value::Null
    }
}

fn through_a_save<T: Serialize + DeserializeOwned>(data: &T) -> T {
    plain::read(plain::write(data, Rc::new(Nameless)), Rc::new(Nameless)).unwrap()
}

/// A new agent with the tree `root`, which has loaded the state of `old`; and how many running tasks it dropped.
fn edited(old: &Rig, root: Json) -> Result<(Rig, usize), Refusal> {
    let state = State::of(&old.world, Scope::Brain, vec![(old.agent, Notes::default())]).with_trees(&old.world);
    let mut rig = Rig::new(json!({}), root);
    let loading = through_a_save(&state).check_for(&rig.world, rig.agent)?;
    let restarted = loading.edited().map(|edit| edit.1).sum();
    loading.apply(&mut rig.world);
    Ok((rig, restarted))
}

fn started(root: Json) -> Rig {
    let mut rig = Rig::new(json!({}), root);
    rig.think(0.0);
    rig
}

fn probe(name: &str) -> Json {
    json!({ "kind": "probe", "name": name })
}

#[test]
fn every_number_comes_back_with_the_same_bits() {
    let mut random = Random::new(1);
    let mut bits = || (random.unit() * f64::from(u32::MAX)) as u32;
    let narrow: Vec<f32> =
        (0..2000).map(|_| f32::from_bits(bits())).chain([7.038531e-26, -0.0, f32::INFINITY]).collect();
    let whole: Vec<u64> = (0..500).map(|_| u64::from(bits()) << 32 | u64::from(bits())).chain([0, u64::MAX]).collect();
    let wide: Vec<f64> = whole.iter().copied().map(f64::from_bits).collect();
    let numbers = (narrow, wide, whole, i64::MIN);
    assert_eq!(format!("{:?}", through_a_save(&numbers)), format!("{numbers:?}"));
}

#[test]
fn text_that_looks_like_a_number_stays_text() {
    let texts = ["#1", "#x41", "#", "", "a\0b", "\u{feff}é", "null"].map(String::from);
    assert_eq!(through_a_save(&texts), texts);
}

#[test]
fn a_snapshot_that_is_nested_without_end_is_refused() {
    const ARRAY_OF_ONE: [u8; 2] = [6, 1];
    let bytes = snapshot::write(&vec![ARRAY_OF_ONE; 100_000], 1, Rc::new(Nameless));
    let refusal = snapshot::read::<(usize, Value)>(&bytes, 1, Rc::new(Nameless)).unwrap_err();
    assert!(matches!(refusal, Refusal::Damaged(_)), "{refusal}");
}

#[test]
fn a_running_child_is_followed_to_its_new_place() {
    let state = |name| json!({ "kind": "state", "name": name, "children": [probe(name)] });
    for (kind, child) in
        [("sequence", &probe as &dyn Fn(&'static str) -> Json), ("selector", &probe), ("machine", &state)]
    {
        let old = started(json!({ "kind": kind, "children": [child("a"), child("b")] }));
        let (mut rig, restarted) =
            edited(&old, json!({ "kind": kind, "children": [child("new"), child("a")] })).unwrap();
        assert_eq!((rig.think(0.1).as_str(), restarted), ("a", 0), "{kind}");
    }
}

#[test]
fn a_parallel_keeps_its_branches_and_starts_a_new_one() {
    let old = started(json!({ "kind": "parallel", "children": [probe("a"), probe("gone")] }));
    let (mut rig, restarted) =
        edited(&old, json!({ "kind": "parallel", "children": [probe("new"), probe("a")] })).unwrap();
    assert_eq!((rig.think(0.1).as_str(), restarted), ("+new new a", 1));
}

#[test]
fn a_cooldown_outlasts_the_restart_of_the_task_around_it() {
    let once =
        json!({ "kind": "cooldown", "seconds": 5, "children": [{ "kind": "probe", "name": "once", "ticks": 0 }] });
    let old = started(json!({ "kind": "sequence", "children": [once, probe("gone")] }));
    let (mut rig, restarted) = edited(&old, json!({ "kind": "selector", "children": [once, probe("new")] })).unwrap();
    assert_eq!((rig.think(0.1).as_str(), restarted), ("+new new", 2));
}

#[test]
fn a_tree_with_no_leaf_in_common_is_another_tree() {
    let old = started(json!({ "kind": "sequence", "children": [probe("a")] }));
    let outcome = edited(&old, json!({ "kind": "sequence", "children": [probe("b")] }));
    assert!(matches!(outcome, Err(Refusal::OtherTree { .. })));
}
