//! Tests of how blackboard values are saved.

use glam::Vec3;

use super::*;
use crate::base::random::Random;
use crate::base::value::{ContainerType, Map};

fn idle() -> Rig {
    Rig::new(json!({ "list": [], "tuned": 1 }), json!({ "kind": "probe" }))
}

fn through_a_save(items: Vec<Value>) -> Vec<Value> {
    let (mut old, mut new) = (idle(), idle());
    old.set("list", Value::array(items));
    load(&mut new, save_of(&mut old)).unwrap();
    new.get("list").items().to_vec()
}

#[test]
fn every_number_comes_back_with_the_same_bits_and_type() {
    let mut random = Random::new(1);
    let mut bits = || (random.unit() * f64::from(u32::MAX)) as u32;
    let narrow: Vec<f32> =
        (0..2000).map(|_| f32::from_bits(bits())).chain([7.038531e-26, -0.0, f32::INFINITY]).collect();
    let whole: Vec<u64> = (0..500).map(|_| u64::from(bits()) << 32 | u64::from(bits())).chain([0, 1 << 63]).collect();
    let vectors = narrow.into_iter().map(|part| Value::Vector(Vec3::splat(part)));
    let wide = whole.iter().flat_map(|&bits| [Value::Int(bits as i64), f64::from_bits(bits).into()]);
    let numbers: Vec<Value> = vectors.chain(wide).chain([3.0, f64::NEG_INFINITY, f64::NAN].map(Value::from)).collect();
    assert_eq!(format!("{:?}", through_a_save(numbers.clone())), format!("{numbers:?}"));
}

#[test]
fn text_and_dictionaries_that_look_like_other_values_stay_as_they_are() {
    let form = ContainerType { empty: Value::Null, names: vec![0] };
    let mut values = Vec::from(["inf", "#1", "", "a\0b", "\u{feff}é", "null"].map(Value::text));
    values.push(Value::Map(Map::from_iter([("vector", Value::Int(1)), ("node", "a".into())])));
    values.push(Value::array_in(vec!["name".into()], Some(form)));
    assert_eq!(format!("{:?}", through_a_save(values.clone())), format!("{values:?}"));
}

#[test]
fn a_value_that_is_nested_too_deeply_does_not_spoil_the_save() {
    let deep = (0..500).fold(Value::Int(1), |inner, _| Value::Map(Map::from_iter([("inner", inner)])));
    assert_eq!(through_a_save(vec![deep, Value::Int(2)])[1], Value::Int(2));
}

#[test]
fn a_key_that_was_never_set_goes_back_to_what_the_agent_was_set_up_with() {
    let (save, mut rig) = (save_of(&mut idle()), idle());
    rig.set("tuned", 5.0);
    rig.think(0.0);
    rig.set("tuned", 9.0);
    load(&mut rig, save).unwrap();
    assert_eq!(rig.get("tuned"), 5.0.into());
}

#[test]
fn a_new_key_keeps_what_the_game_gave_it_but_not_what_a_task_did() {
    let steps = json!([{ "kind": "set", "key": "paid", "value": 1 }, { "kind": "probe" }]);
    let mut rig = Rig::new(json!({ "paid": 0, "bed": 0 }), json!({ "kind": "sequence", "children": steps }));
    rig.think(0.0);
    rig.set("bed", 7.0);
    load(&mut rig, save_of(&mut idle())).unwrap();
    assert_eq!([rig.get("paid"), rig.get("bed")], [0.0.into(), 7.0.into()]);
}

#[test]
fn a_random_stream_goes_on() {
    let (mut old, mut new) = (idle(), idle());
    let draw = |rig: &mut Rig| rig.world.brains.agents[rig.agent].random.unit();
    draw(&mut old);
    load(&mut new, save_of(&mut old)).unwrap();
    assert_eq!(draw(&mut new), draw(&mut old));
}

#[test]
fn a_snapshot_that_is_nested_without_end_is_refused() {
    const ARRAY_OF_ONE: [u8; 2] = [6, 1];
    let bytes = snapshot::write(&vec![ARRAY_OF_ONE; 100_000], 1, Rc::new(Nameless));
    let refusal = snapshot::read::<(usize, Value)>(&bytes, 1, Rc::new(Nameless)).unwrap_err();
    assert!(matches!(refusal, Refusal::Damaged(_)), "{refusal}");
}

#[test]
fn the_opaque_part_is_read_only_by_the_build_that_wrote_it() {
    let exact = snapshot::write_exact(&7_u32, "one", Rc::new(Nameless));
    let read = |build| snapshot::read_exact::<u32>(&exact, build, Rc::new(Nameless));
    assert_eq!([read("one"), read("another")], [Some(7), None]);
}
