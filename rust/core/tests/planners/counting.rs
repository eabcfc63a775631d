//! GOAP goals that count, and are too far for one plan.

use std::rc::Rc;

use serde_json::{Value as Json, json};
use wits_core::decide::json::read_tree;
use wits_core::decide::prelude::Status;
use wits_core::testing::{Rig, TestLibrary};

use crate::{action, entered};

/// The actions that it takes until it ends, how it ends, and its reasons.
fn work(board: Json, wants: &str, actions: &[(&str, Json)]) -> (String, Status, Vec<String>) {
    let actions: Json = actions.iter().map(|(name, fields)| action(name, 0, fields.clone())).collect();
    let mut rig =
        Rig::new(board, json!({ "kind": "goap", "goals": [{ "name": "g", "wants": wants }], "children": actions }));
    rig.reasons();
    let mut logs = vec![rig.think(0.0)];
    while rig.status() == Some(Status::Running) && logs.len() < 2000 {
        logs.push(rig.think(0.0));
    }
    (entered(&logs.join(" ")), rig.status().unwrap(), rig.reasons())
}

fn count(steps: &str, name: &str) -> usize {
    steps.split(' ').filter(|step| *step == name).count()
}

fn go(place: &'static str) -> (&'static str, Json) {
    (place, json!({ "effects": { "at": place }, "cost": 5 }))
}

#[test]
fn a_goal_beyond_64_steps_is_reached_in_parts() {
    let add = [("add", json!({ "effects": { "n": "n + 1" } }))];
    let (steps, status, reasons) = work(json!({ "n": 0 }), "n >= 150", &add);
    assert_eq!((count(&steps, "add"), status), (150, Status::Success));
    assert!(
        reasons[0].ends_with("(cost 64, a part of the way)") && reasons.last().unwrap().ends_with("(cost 22)"),
        "{reasons:?}"
    );
}

#[test]
fn a_tool_is_fetched_only_for_a_count_that_pays_for_it() {
    let actions = [
        ("gather", json!({ "effects": { "wood": "wood + 1" }, "cost": 3 })),
        ("fetch", json!({ "effects": { "axe": true }, "cost": 20 })),
        ("chop", json!({ "condition": "axe", "effects": { "wood": "wood + 1" } })),
    ];
    for (wanted, chops) in [(5, 0), (40, 40), (400, 400)] {
        let (steps, status, _) = work(json!({ "wood": 0, "axe": false }), &format!("wood >= {wanted}"), &actions);
        assert_eq!((count(&steps, "chop"), count(&steps, "gather"), status), (chops, wanted - chops, Status::Success));
    }
}

#[test]
fn forty_logs_are_carried_home_one_by_one_with_rests_between() {
    let actions = [
        go("forest"),
        go("home"),
        (
            "chop",
            json!({ "condition": "at == 'forest' and not laden and energy >= effort", "effects": { "laden": true, "energy": "energy - effort" } }),
        ),
        ("drop", json!({ "condition": "at == 'home' and laden", "effects": { "laden": false, "wood": "wood + 1" } })),
        ("rest", json!({ "condition": "at == 'home'", "effects": { "energy": 100 } })),
    ];
    let board = json!({ "at": "home", "laden": false, "wood": 0, "energy": 100, "effort": 25 });
    let (steps, status, reasons) = work(board, "wood >= 40", &actions);
    assert_eq!((status, count(&steps, "chop"), count(&steps, "forest")), (Status::Success, 40, 40), "{reasons:?}");
    assert!(count(&steps, "rest") <= 14, "{steps}");
}

#[test]
fn a_load_that_is_emptied_into_the_stock_is_filled_first() {
    let actions = [
        go("forest"),
        go("home"),
        ("chop", json!({ "condition": "at == 'forest' and load < 5", "effects": { "load": "load + 1" } })),
        ("drop", json!({ "condition": "at == 'home' and load > 0", "effects": { "load": 0, "wood": "wood + load" } })),
    ];
    for wanted in [40, 200] {
        let (steps, status, _) =
            work(json!({ "at": "home", "load": 0, "wood": 0 }), &format!("wood >= {wanted}"), &actions);
        assert_eq!((status, count(&steps, "chop")), (Status::Success, wanted));
        assert!(count(&steps, "drop") <= wanted / 5 + wanted / 40, "{steps}");
    }
}

#[test]
fn counts_are_worked_toward_however_they_are_written() {
    let actions = [
        go("forest"),
        go("mill"),
        (
            "chop",
            json!({ "condition": "at in ['forest'] and food > 0", "effects": { "wood": "min(wood + 1, 999)", "food": "food - 0.25" } }),
        ),
        (
            "saw",
            json!({ "condition": "at == 'mill' and 2 <= wood", "effects": { "wood": "wood - 2", "planks": "1 + planks" } }),
        ),
        ("sell", json!({ "condition": "planks >= 1", "effects": { "planks": 0, "debt": "debt - planks * 3" } })),
        ("forage", json!({ "condition": "at != 'mill'", "effects": { "food": "food + 1" } })),
    ];
    let ways = [
        "wood > 90",
        "wood == 90",
        "wood >= aim",
        "not wood < 90",
        "wood + planks >= 90",
        "wood >= 40 and planks >= 40",
        "planks >= 40 and at == 'forest'",
        "wood >= 90 or planks >= 900",
        "wood > 90 or at == 'moon'",
        "debt <= 0",
    ];
    let fails = |wants: &&str| {
        let board = json!({ "at": "mill", "wood": 0, "planks": 0, "food": 0, "debt": 100, "aim": 90 });
        let (steps, status, _) = work(board, wants, &actions);
        status != Status::Success || steps.split(' ').count() > 260
    };
    assert_eq!(ways.into_iter().filter(fails).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_pile_that_runs_out_is_used_up_and_the_rest_is_made() {
    let take = ("take", json!({ "condition": "pile >= 1", "effects": { "pile": "pile - 1", "wood": "wood + 1" } }));
    let chop = ("chop", json!({ "effects": { "wood": "wood + 1" }, "cost": 4 }));
    let (steps, status, _) = work(json!({ "wood": 0, "pile": 30 }), "wood >= 100", &[take, chop]);
    assert_eq!((count(&steps, "take"), count(&steps, "chop"), status), (30, 70, Status::Success));
}

#[test]
fn nothing_is_begun_for_a_count_that_there_is_not_enough_for() {
    let take = [("take", json!({ "condition": "pile >= 1", "effects": { "pile": "pile - 1", "wood": "wood + 1" } }))];
    for (pile, reason) in [(30, "g: no plan"), (80, "g: no plan within 64 steps")] {
        let (steps, status, reasons) = work(json!({ "wood": 0, "pile": pile }), "wood >= 100", &take);
        assert_eq!((steps.as_str(), status, reasons), ("", Status::Failure, vec![reason.into()]));
    }
}

#[test]
fn an_integer_key_drops_fractions_in_a_plan_as_it_does_when_written() {
    let actions = [
        action("half", 0, json!({ "effects": { "n": "n + 0.5" }, "cost": 0.1 })),
        action("more", 0, json!({ "effects": { "n": "n + 1.5" } })),
    ];
    let root = json!({ "kind": "goap", "goals": [{ "wants": "n >= 3" }], "children": actions });
    let tree = json!({ "wits": 1, "blackboard": { "n": 0 }, "key_details": { "n": { "type": "int" } }, "root": root });
    let mut rig = Rig::of(TestLibrary::default().compile(&Rc::new(read_tree(&tree.to_string()).unwrap())), 1);
    assert_eq!((entered(&rig.think(0.0)), rig.status()), ("more more more".into(), Some(Status::Success)));
}
