use serde_json::{Value as Json, json};
use wits_core::decide::prelude::Status;
use wits_core::testing::Rig;

use crate::{FOR_EVER, action, assert_finds, entered};

fn htn(methods: Json, actions: &[Json]) -> Json {
    json!({ "kind": "htn", "methods": methods, "children": actions })
}

/// To shop it must travel, and then pay 5.
fn shopper(cash: f64) -> Rig {
    let methods = json!([
        { "task": "shop", "steps": ["travel", "buy"] },
        { "task": "travel", "name": "by_taxi", "condition": "cash >= 4", "steps": ["hail", "ride"] },
        { "task": "travel", "name": "on_foot", "steps": ["walk"] },
    ]);
    let actions = [
        action("hail", 1, json!({ "succeeds": "lucky" })),
        action("ride", 1, json!({ "effects": { "cash": "cash - 4" }, "check": "roads_open" })),
        action("walk", 1, json!({})),
        action("buy", 1, json!({ "condition": "cash >= 5", "effects": { "cash": "cash - 5" } })),
    ];
    Rig::new(json!({ "cash": cash, "lucky": true, "roads_open": true }), htn(methods, &actions))
}

#[test]
fn it_takes_the_first_method_that_works_and_succeeds_at_the_end_of_the_plan() {
    let mut rig = shopper(9.0);
    rig.reasons();
    assert_eq!([(); 4].map(|()| entered(&rig.think(0.1))), ["hail", "ride", "buy", ""]);
    assert_eq!((rig.status(), rig.get("cash")), (Some(Status::Success), 0.0.into()));
    assert_eq!(rig.reasons(), ["shop[0], by_taxi: hail → ride → buy"]);
}

#[test]
fn it_backtracks_into_an_earlier_task_when_its_effects_spoil_a_later_step() {
    let mut rig = shopper(8.0);
    rig.reasons();
    assert_eq!((rig.think(0.1), rig.get("cash")), ("+walk walk".into(), 8.0.into()));
    assert_eq!(rig.reasons(), ["shop[0], on_foot: walk → buy"]);
}

#[test]
fn with_no_plan_it_fails_and_enters_nothing() {
    let mut rig = shopper(4.0);
    rig.reasons();
    assert_eq!((rig.think(0.1), rig.status()), ("".into(), Some(Status::Failure)));
    assert_eq!(rig.reasons(), ["shop: no plan"]);
}

#[test]
fn it_plans_again_when_a_later_step_would_not_work() {
    let mut rig = shopper(9.0);
    rig.think(0.1);
    rig.set("cash", 6.0);
    assert_eq!(rig.think(0.1), "!hail +walk walk");
}

#[test]
fn an_action_that_fails_or_could_not_start_sends_it_to_the_next_method() {
    let mut rig = shopper(9.0);
    rig.set("lucky", false);
    assert_eq!([rig.think(0.1), rig.think(9.0)], ["+hail hail", "hail -hail +walk walk"]);
    let mut rig = shopper(9.0);
    rig.set("roads_open", false);
    assert_eq!(rig.think(0.1), "+walk walk");
}

#[test]
fn an_earlier_method_takes_over_only_if_it_is_reactive_and_then_outlasts_its_condition() {
    for (reactive, wanted) in [(true, ["!walk +run run", "run"]), (false, ["walk", "walk"])] {
        let methods =
            json!([{ "task": "t", "condition": "alarm", "steps": ["run"] }, { "task": "t", "steps": ["walk"] }]);
        let mut root = htn(methods, &["run", "walk"].map(|name| action(name, FOR_EVER, json!({}))));
        root["reactive"] = json!(reactive);
        let mut rig = Rig::new(json!({ "alarm": false }), root);
        rig.think(0.1);
        let logs = [true, false].map(|alarm| {
            rig.set("alarm", alarm);
            rig.think(0.1)
        });
        assert_eq!(logs, wanted);
    }
}

#[test]
fn recursion_goes_as_deep_as_max_depth_and_a_plan_has_at_most_64_steps() {
    for (count, max_depth, limit) in [(3, 4, ""), (4, 4, "max_depth of 4"), (64, 128, ""), (65, 128, "64 steps")] {
        let works = limit.is_empty();
        let methods =
            json!([{ "task": "empty", "condition": "n == 0" }, { "task": "empty", "steps": ["take", "empty"] }]);
        let mut root = htn(methods, &[action("take", 0, json!({ "effects": { "n": "n - 1" } }))]);
        root["max_depth"] = json!(max_depth);
        let mut rig = Rig::new(json!({ "n": count }), root);
        rig.reasons();
        assert_eq!(rig.think(0.1).matches('+').count(), if works { count } else { 0 });
        assert_eq!(rig.status(), Some(Status::succeed_if(works)));
        assert_eq!(rig.reasons() == [format!("empty: no plan within {limit}")], !works);
    }
}

#[test]
fn backtracking_that_would_take_ages_gives_up() {
    let methods = json!([
        { "task": "all", "steps": ["fork", "never"] },
        { "task": "fork", "steps": ["fork", "fork"] },
        { "task": "fork" },
    ]);
    let mut rig = Rig::new(json!({ "no": false }), htn(methods, &[action("never", 0, json!({ "condition": "no" }))]));
    rig.reasons();
    rig.think(0.1);
    assert_eq!(rig.reasons(), ["all: no plan within 8192 tries"]);
}

/// A network of `methods`, in which the task `deep` can be done in 3¹² ways, `wide` in as many, and `dead` fails in as many.
fn maze(mut methods: Vec<Json>) -> Rig {
    methods.push(json!({ "task": "wide", "steps": vec!["deep11"; 12] }));
    for (name, last) in [("deep", "step"), ("dead", "buy")] {
        methods.push(json!({ "task": name, "steps": [format!("{name}0")] }));
        for level in (0..36).map(|index| index / 3) {
            let next = if level < 11 { format!("{name}{}", level + 1) } else { last.into() };
            methods.push(json!({ "task": format!("{name}{level}"), "steps": [next] }));
        }
    }
    let mut actions = ["step", "a", "b", "c"].map(|name| action(name, 0, json!({}))).to_vec();
    actions.push(action("buy", 0, json!({ "condition": "cash > 0" })));
    let mut root = htn(methods.into(), &actions);
    root["max_depth"] = json!(32);
    let mut rig = Rig::new(json!({ "cash": 0 }), root);
    rig.reasons();
    rig
}

#[test]
fn a_method_that_uses_up_its_tries_does_not_hide_the_next() {
    let method = |task: &str, steps: &[&str]| json!({ "task": task, "steps": steps });
    for costly in [&["deep", "buy"][..], &["wide", "buy"], &["dead"]] {
        let choice = |task: &str, fallback: &str| [method(task, costly), method(task, &[fallback])];
        let plan = |methods: &[&[Json]]| entered(&maze(methods.concat()).think(0.1));
        assert_eq!(plan(&[&choice("top", "a")]), "a");
        assert_eq!(plan(&[&vec![method("top", costly); 9], &choice("top", "a")]), "a");
        let outer = [method("top", &["b", "x"]), method("top", &["c"])];
        assert_eq!(plan(&[&outer, &choice("x", "a")]), "b a", "the inner fallback comes first");
        assert_eq!(plan(&[&outer, &choice("x", "y"), &choice("y", "a")]), "b a");
        let in_turn = [method("top", &["x", "y", "z"])];
        assert_eq!(plan(&[&in_turn, &choice("x", "a"), &choice("y", "b"), &choice("z", "c")]), "a b c");
    }
}

#[test]
fn a_method_that_used_up_its_tries_is_named_and_left_alone_for_its_retry() {
    let mut rig = maze(vec![
        json!({ "task": "top", "name": "shop", "steps": ["deep", "buy"] }),
        json!({ "task": "top", "steps": ["a"] }),
    ]);
    rig.think(0.1);
    assert_eq!(rig.reasons(), ["shop: no plan within 8192 tries", "top[1]: a"]);
    rig.set("cash", 1.0);
    assert_eq!([rig.think(0.5), rig.think(0.5)].map(|log| entered(&log)), ["a", "step buy"]);
}

#[test]
fn each_mistake_in_a_network_is_one_finding() {
    let sound = json!({ "task": "day", "steps": ["walk"] });
    for (methods, message) in [
        (
            json!([sound, { "task": "day", "steps": ["wakl"] }]),
            "methods[1]: there is no action or task `wakl`. Did you",
        ),
        (json!([{ "task": "day", "steps": ["walk", "day"] }]), "every method of `day` leads round in a circle"),
        (json!([{ "task": "walk", "steps": ["walk"] }]), "`walk` is the name of an action too"),
        (json!([sound, { "task": "night" }]), "never leads to `night`"),
        (json!([{ "task": "day" }]), "never leads to `walk`"),
        (json!([]), "takes from 1 to 1024 methods"),
    ] {
        assert_finds(json!({}), htn(methods, &[action("walk", 0, json!({}))]), message);
    }
}
