//! Keys whose type is declared, and dictionaries and colors in expressions.

use std::rc::Rc;

use wits_core::base::value::Value;
use wits_core::decide::{Program, json};
use wits_core::testing::TestLibrary;

use super::*;

fn compiled(blackboard: Json, details: Json, root: Json) -> Program {
    let text = json!({ "wits": 1, "blackboard": blackboard, "key_details": details, "root": root }).to_string();
    TestLibrary::default().compile(&Rc::new(json::read_tree(&text).unwrap()))
}

fn after_setting(key: &str, expression: &str) -> Value {
    let blackboard = json!({ "count": 7, "float": 7, "any": null, "bag": { "gold": 3 }, "flag": false });
    let details = json!({ "count": { "type": "int", "description": "How many." }, "any": { "type": "variant" } });
    let mut rig =
        Rig::of(compiled(blackboard, details, json!({ "kind": "set", "key": key, "expression": expression })), 1);
    rig.think(0.1);
    rig.get(key)
}

#[test]
fn an_integer_key_drops_the_fraction_and_arithmetic_stays_float() {
    assert_eq!(after_setting("count", "count / 2"), Value::Int(3));
    assert_eq!(after_setting("count", "-count / 2"), Value::Int(-3));
    assert_eq!(after_setting("float", "count / 2"), Value::Number(3.5));
    assert_eq!(after_setting("float", "count"), Value::Number(7.0));
    assert_eq!(after_setting("count", "count / 0"), Value::Int(7));
}

#[test]
fn an_integer_key_keeps_all_64_bits() {
    let mut rig = Rig::of(compiled(json!({ "id": 0 }), json!({ "id": { "type": "int" } }), endless("a")), 1);
    rig.set("id", Value::Int(i64::MAX - 1));
    assert_eq!(rig.get("id"), Value::Int(i64::MAX - 1));
}

#[test]
fn a_variant_key_takes_anything() {
    assert_eq!(after_setting("any", "'text'"), "text".into());
    assert_eq!(after_setting("any", "count"), Value::Int(7));
}

#[test]
fn expressions_read_dictionaries_and_colors() {
    for holds in [
        "bag.gold == 3 and bag['gold'] == 3 and bag.iron == null",
        "'gold' in bag and 'iron' not in bag and size(bag) == 1",
        "Color(1, 0.5, 0) == Color(1, 0.5, 0, 1) and Color(1, 0, 0) != Color(0, 1, 0)",
        "Color(1, 0.5, 0).g == 0.5",
    ] {
        assert_eq!(after_setting("flag", holds), true.into(), "{holds}");
    }
}

#[test]
fn each_mistake_in_the_details_gets_one_error() {
    for (details, part) in [
        (json!({ "n": { "type": "integer" } }), "there is no type `integer`"),
        (json!({ "n": { "type": "int" } }), "the key `n` has the type int, and `1.5` is none"),
        (json!({ "n": { "descripton": "" } }), "description"),
        (json!({ "n": "int" }), "Make it a dictionary"),
        (json!({ "m": {} }), "key_details names `m`"),
    ] {
        let findings = compiled(json!({ "n": 1.5 }), details, endless("a")).findings;
        assert_eq!(findings.len(), 1, "{findings:?}");
        assert_has(&findings[0].message, part);
    }
}
