use serde_json::{Value as Json, json};
use wits_core::decide::prelude::Status;
use wits_core::testing::{Rig, program};

use crate::{FOR_EVER, assert_finds, entered, part, scores};

fn option(name: &str, ticks: u32, fields: Json) -> Json {
    part("option", name, ticks, fields)
}

fn alone(considerations: Json) -> Json {
    json!({ "kind": "utility", "children": [option("a", 0, json!({ "considerations": considerations }))] })
}

#[track_caller]
fn assert_scores(considerations: Json, cases: &[(f64, f64)]) {
    let mut rig = Rig::new(json!({ "x": 0.0 }), alone(considerations));
    rig.reasons();
    for &(input, wanted) in cases {
        rig.set("x", input);
        rig.think(0.1);
        assert!((scores(&rig)[0] - wanted).abs() < 1e-4, "{input} scored {:?}, not {wanted}", scores(&rig));
    }
}

#[test]
fn inputs_are_scaled_and_clamped_and_may_be_reversed() {
    let cases = [(5.0, 0.0), (15.0, 0.25), (99.0, 1.0), (f64::INFINITY, 1.0), (f64::NAN, 0.0)];
    assert_scores(json!([{ "input": "x", "from": 10, "to": 30 }]), &cases);
    assert_scores(json!([{ "input": "x", "from": 30, "to": -10 }]), &[(0.0, 0.75), (f64::INFINITY, 0.0)]);
    assert_scores(json!([{ "input": "x > 1" }]), &[(0.5, 0.0), (2.0, 1.0)]);
}

#[test]
fn each_response_has_its_shape() {
    assert_scores(json!([{ "input": "x", "response": "power", "exponent": 3 }]), &[(0.5, 0.125), (1.0, 1.0)]);
    assert_scores(json!([{ "input": "x", "response": "step", "midpoint": 0.3 }]), &[(0.29, 0.0), (0.3, 1.0)]);
    let logistic = [(0.0, 0.0), (0.25, 0.0701), (0.5, 0.5), (0.75, 0.9299), (1.0, 1.0)];
    assert_scores(json!([{ "input": "x", "response": "logistic" }]), &logistic);
    let curve = json!([{ "input": "x", "curve": { "heights": [-1, 0.4, 3] } }]);
    assert_scores(curve, &[(0.1, 0.0), (0.5, 0.4), (1.0, 1.0)]);
}

#[test]
fn the_product_is_compensated_for_the_number_of_considerations_and_any_zero_vetoes() {
    let product = 0.5 * 0.8 * 0.9;
    let compensated = product + (1.0 - product) * (2.0 / 3.0) * product;
    assert_scores(json!([{ "input": "x" }, { "input": 0.8 }, { "input": 0.9 }]), &[(0.5, compensated), (0.0, 0.0)]);
}

fn rivals(mut utility: Json, seed: u64) -> Rig {
    let scored = |name| option(name, FOR_EVER, json!({ "weight": 2, "considerations": [{ "input": name }] }));
    (utility["kind"], utility["children"]) = (json!("utility"), json!(["a", "b", "c"].map(scored)));
    Rig::of(program(json!({ "a": 0.5, "b": 0.4, "c": 0.1 }), utility), seed)
}

#[test]
fn a_rival_takes_over_only_once_it_beats_the_inertia() {
    let mut rig = rivals(json!({ "inertia": 0.5 }), 1);
    rig.reasons();
    assert_eq!(rig.think(0.1), "+a a");
    assert_eq!(scores(&rig), [1.0, 0.8, 0.2]);
    rig.set("b", 0.74);
    assert_eq!(rig.think(0.1), "a");
    rig.set("b", 0.76);
    assert_eq!(rig.think(0.1), "!a +b b");
    assert_eq!(rig.reasons(), ["chose a", "chose b"]);
}

#[test]
fn a_veto_aborts_the_running_option_and_with_none_left_it_fails() {
    let mut rig = rivals(json!({ "inertia": 100, "spread": 1 }), 1);
    rig.think(0.1);
    let running = rig.state();
    ["a", "b", "c"].into_iter().for_each(|key| rig.set(key, 0.0));
    assert_eq!((rig.think(0.1), rig.status()), (format!("!{running}"), Some(Status::Failure)));
}

#[test]
fn spread_picks_among_the_best_by_score_and_then_keeps_its_pick() {
    let pick = |seed| {
        let mut rig = rivals(json!({ "spread": 0.3, "inertia": 0 }), seed);
        let first = entered(&rig.think(0.1));
        (0..5).for_each(|_| assert_eq!(rig.think(0.1), first));
        first
    };
    let picks: Vec<String> = (0..900).map(pick).collect();
    let count = |name| picks.iter().filter(|pick| *pick == name).count();
    assert!((460..540).contains(&count("a")) && count("a") + count("b") == 900, "{}", count("a"));
    assert_eq!(picks[..20], (0..20).map(pick).collect::<Vec<_>>());
}

#[test]
fn a_cooldown_outlasts_the_restart_of_the_root() {
    let options = [option("a", 0, json!({ "weight": 2, "cooldown": 3 })), option("b", FOR_EVER, json!({}))];
    let mut rig = Rig::new(json!({}), json!({ "kind": "utility", "children": options }));
    assert_eq!((rig.think(0.0), rig.status()), ("+a a -a".into(), Some(Status::Success)));
    assert_eq!([rig.think(1.0), rig.think(1.9), rig.think(0.1)], ["+b b", "b", "!b +a a -a"]);
}

#[test]
fn an_option_that_fails_gives_way_in_that_think_and_waits_until_it_has_been_unable_to_start() {
    let failing = option("a", 0, json!({ "weight": 2, "succeeds": false, "check": "open" }));
    let root = json!({ "kind": "utility", "children": [failing, option("b", FOR_EVER, json!({}))] });
    let mut rig = Rig::new(json!({ "open": true }), root);
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+a a -a +b b", "b"]);
    rig.set("open", false);
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["b", "b"]);
    rig.set("open", true);
    assert_eq!(rig.think(0.1), "!b +a a -a +b b");
}

#[test]
fn it_interrupts_a_reactive_selector_only_when_an_option_scores() {
    let children = [alone(json!([{ "input": "x" }])), json!({ "kind": "probe", "name": "idle" })];
    let mut rig = Rig::new(json!({ "x": 0.0 }), json!({ "kind": "selector", "reactive": true, "children": children }));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+idle idle", "idle"]);
    rig.set("x", 0.1);
    assert_eq!(rig.think(0.1), "!idle +a a -a");
}

#[test]
fn each_mistake_in_a_consideration_is_one_error() {
    for (consideration, message) in [
        (json!({ "input": "x", "from": 1 }), "`from` and `to` are both 1"),
        (json!({ "input": "str(x)" }), "Make it give a number or a bool"),
        (json!({ "input": "x", "response": "curve" }), "Give it a `curve`"),
        (json!({ "input": "x", "response": "logistik" }), "Did you mean `logistic`?"),
        (json!({}), "considerations[0]: `input` is missing"),
    ] {
        assert_finds(json!({ "x": 0.0 }), alone(json!([consideration])), message);
    }
    assert_finds(json!({}), json!({ "kind": "utility", "children": [{ "kind": "wait" }] }), "`option`");
}
