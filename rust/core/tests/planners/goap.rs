use serde_json::{Value as Json, json};
use wits_core::decide::prelude::{Status, Value};
use wits_core::decide::run::Run;
use wits_core::testing::Rig;

use crate::{FOR_EVER, action, assert_finds, entered, findings, run_of, scores};

fn goap(wants: &str, actions: &[Json]) -> Json {
    json!({ "kind": "goap", "goals": [{ "wants": wants }], "children": actions })
}

fn woodcutter() -> Rig {
    let board =
        json!({ "axe": false, "in_shed": true, "sharp": true, "tree": true, "wood": 0, "cold": 0, "warm": false });
    let chop = json!({ "condition": "axe", "effects": { "wood": "wood + 1" }, "check": "tree", "succeeds": "sharp" });
    let root = json!({ "kind": "goap",
        "goals": [{ "name": "stock", "wants": "wood >= 2" }, { "name": "thaw", "wants": "warm", "priority": "cold" }],
        "children": [
            action("gather", 1, json!({ "cost": 5, "effects": { "wood": "wood + 1" } })),
            action("chop", 1, chop),
            action("fetch", 1, json!({ "condition": "in_shed", "effects": { "axe": true, "in_shed": false } })),
            action("rest", 1, json!({ "effects": { "warm": true } })),
        ] });
    Rig::new(board, root)
}

#[test]
fn it_follows_the_cheapest_plan_and_writes_each_effect_when_its_action_succeeds() {
    let mut rig = woodcutter();
    rig.reasons();
    assert_eq!(rig.think(0.1), "+fetch fetch");
    assert_eq!(scores(&rig), [1.0, 0.0]);
    assert_eq!(rig.reasons(), ["stock: fetch → chop → chop (cost 3)"]);
    assert_eq!((rig.get("axe"), rig.get("wood")), (false.into(), 0.0.into()));
    assert!(rig.world.brains.signals.len() == 1, "only the state changed: planning writes nothing");
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["fetch -fetch +chop chop", "chop -chop +chop chop"]);
    assert_eq!((rig.think(0.1), rig.status()), ("chop -chop".into(), Some(Status::Success)));
    assert_eq!(rig.get("wood"), 2.0.into());
    assert_eq!((rig.think(0.1), rig.status()), ("".into(), Some(Status::Failure)));
}

#[test]
fn it_plans_again_in_the_think_in_which_its_axe_is_taken() {
    let mut rig = woodcutter();
    (0..2).for_each(|_| _ = rig.think(0.1));
    rig.reasons();
    rig.set("axe", false);
    assert_eq!(rig.think(0.1), "!chop +gather gather");
    assert_eq!(rig.reasons(), ["the plan broke at chop (axe)", "stock: gather → gather (cost 10)"]);
}

#[test]
fn a_new_plan_that_starts_with_the_running_action_does_not_restart_it() {
    let mut rig = woodcutter();
    rig.think(0.1);
    rig.reasons();
    rig.set("wood", -1.0);
    assert_eq!(rig.think(0.1), "fetch -fetch +chop chop");
    assert_eq!(rig.reasons()[1], "stock: fetch → chop → chop → chop (cost 4)");
}

#[test]
fn only_a_higher_goal_takes_over_and_it_is_dropped_when_it_is_not_wanted() {
    let mut rig = woodcutter();
    rig.set("cold", 1.0);
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+fetch fetch", "fetch -fetch +chop chop"]);
    rig.set("cold", 2.0);
    assert_eq!(rig.think(0.1), "!chop +rest rest");
    rig.set("cold", 0.0);
    assert_eq!(rig.think(0.1), "!rest +chop chop");
}

#[test]
fn a_goal_that_comes_true_by_itself_ends_the_plan() {
    let mut rig = woodcutter();
    rig.think(0.1);
    rig.set("wood", 2.0);
    assert_eq!((rig.think(0.1), rig.status()), ("!fetch".into(), Some(Status::Success)));
}

#[test]
fn a_procedural_check_keeps_an_action_out_of_a_plan_and_is_asked_again_between_steps() {
    let mut rig = woodcutter();
    rig.set("tree", false);
    assert_eq!(rig.think(0.1), "+gather gather");
    let mut rig = woodcutter();
    rig.think(0.1);
    rig.set("tree", false);
    assert_eq!(rig.think(0.1), "fetch -fetch +gather gather");
}

#[test]
fn an_action_that_fails_writes_nothing_and_is_left_out_until_its_retry() {
    let mut rig = woodcutter();
    rig.set("axe", true);
    rig.set("sharp", false);
    rig.think(0.1);
    assert_eq!(rig.think(5.0), "chop -chop +gather gather");
    assert_eq!(rig.get("wood"), 0.0.into());
    rig.set("wood", -1.0);
    assert_eq!(entered(&rig.think(0.5)), "gather");
    rig.set("wood", -2.0);
    assert_eq!(entered(&rig.think(0.5)), "chop");
}

#[test]
fn effects_are_simultaneous_and_a_string_key_takes_its_string_as_it_stands() {
    let swap = action("swap", 0, json!({ "effects": { "a": "b", "b": "a", "at": "a" } }));
    let mut rig = Rig::new(json!({ "a": 1, "b": 2, "at": "" }), goap("b == 1 and at == 'a'", &[swap]));
    assert_eq!(rig.think(0.1), "+swap swap -swap");
    assert_eq!(["a", "b", "at"].map(|key| rig.get(key)), [2.0.into(), 1.0.into(), Value::text("a")]);
}

#[test]
fn an_expected_effect_is_not_written_and_its_action_is_tried_once_in_each_think() {
    let mut rig =
        Rig::new(json!({ "dead": false }), goap("dead", &[action("hit", 0, json!({ "expects": { "dead": true } }))]));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+hit hit -hit"; 2]);
    rig.set("dead", true);
    assert_eq!((rig.think(0.1), rig.status()), ("".into(), Some(Status::Success)));
}

#[test]
fn a_goal_with_no_plan_interrupts_nothing_until_it_has_one() {
    let open = action("open", FOR_EVER, json!({ "condition": "key or force > 1", "effects": { "door": true } }));
    let children = [goap("door", &[open]), json!({ "kind": "probe", "name": "idle" })];
    let root = json!({ "kind": "selector", "reactive": true, "children": children });
    let mut rig = Rig::new(json!({ "key": false, "force": 0, "door": false }), root);
    assert_eq!([rig.think(0.0), rig.think(2.0), rig.think(2.0)], ["+idle idle", "idle", "idle"]);
    rig.set("key", true);
    assert_eq!(rig.think(0.0), "!idle +open open", "a flag that changes ends the wait");
    rig.set("key", false);
    assert_eq!(rig.think(0.0), "!open +idle idle");
    rig.set("force", 2.0);
    assert_eq!([rig.think(0.9), rig.think(0.1)], ["idle", "!idle +open open"]);
}

/// Eleven switches that must all be on, before a door will open, make 2,048 states.
fn switches(max_nodes: u32) -> Rig {
    let names: Vec<String> = (0..11).map(|index| format!("s{index}")).collect();
    let mut actions: Vec<Json> =
        names.iter().map(|name| action(name, 1, json!({ "effects": { name: true } }))).collect();
    actions.push(action("open", 1, json!({ "condition": names.join(" and "), "effects": { "door": true } })));
    actions.push(action("nap", FOR_EVER, json!({ "effects": { "rested": true } })));
    let mut board: Json = names.iter().map(|name| (name.clone(), false)).collect();
    (board["urge"], board["rested"], board["door"]) = (json!(2), json!(false), json!(false));
    let goals = json!([{ "name": "all", "wants": "door", "priority": "urge" }, { "wants": "rested" }]);
    Rig::new(board, json!({ "kind": "goap", "max_nodes": max_nodes, "retry": 0, "goals": goals, "children": actions }))
}

fn thinks_until_it_acts(rig: &mut Rig) -> usize {
    (1..100).find(|_| !entered(&rig.think(0.0)).is_empty()).unwrap()
}

#[test]
fn a_long_search_is_sliced_and_takes_as_many_thinks_after_a_load() {
    let thinks = thinks_until_it_acts(&mut switches(3000));
    assert!(thinks > 4, "{thinks}");
    let (mut saved, mut loaded) = (switches(3000), switches(3000));
    (0..2).for_each(|_| _ = saved.think(0.0));
    let Run { flags, words, .. } = run_of(&mut saved);
    (0..4).for_each(|_| _ = loaded.think(0.0));
    let run = run_of(&mut loaded);
    (run.flags, run.words) = (flags.clone(), words.clone());
    assert_eq!([thinks_until_it_acts(&mut saved), thinks_until_it_acts(&mut loaded)], [thinks - 2; 2]);
    assert!(run_of(&mut loaded).scratch.is_empty());
    assert_eq!(saved.think(0.0), loaded.think(0.0));
}

#[test]
fn the_old_plan_goes_on_while_a_higher_goal_is_searched_for() {
    let (thinks, mut rig) = (thinks_until_it_acts(&mut switches(3000)), switches(3000));
    rig.set("urge", 0.0);
    assert_eq!(rig.think(0.0), "+nap nap");
    rig.set("urge", 2.0);
    (1..thinks).for_each(|_| assert_eq!(rig.think(0.0), "nap"));
    assert_eq!(rig.think(0.0), "!nap +s0 s0");
}

#[test]
fn max_nodes_is_named_when_it_limits_a_plan_and_then_the_next_goal_gets_its_turn() {
    let reasons = [3000, 300, 8].map(|max_nodes| {
        let mut rig = switches(max_nodes);
        rig.reasons();
        thinks_until_it_acts(&mut rig);
        rig.reasons()
    });
    assert!(reasons[0][0].ends_with("open (cost 12)"), "{reasons:?}");
    assert!(reasons[1][0].ends_with("open (cost 12, the least found within max_nodes of 300)"), "{reasons:?}");
    assert_eq!(reasons[2], ["all: no plan within max_nodes of 8", "rested: nap (cost 1)"]);
}

#[test]
fn a_goal_that_no_action_reaches_is_an_error() {
    let board = json!({ "lit": false, "wood": 0, "at": "home", "other": false });
    let actions = [action("a", 0, json!({ "effects": { "lit": false, "wood": "wood - 1", "at": "well" } }))];
    for wants in ["lit", "other", "wood > 3", "at == 'mill'", "lit or not (wood < 3)", "self.time > 1"] {
        assert_finds(board.clone(), goap(wants, &actions), "goals[0]: no action makes");
    }
    for wants in ["not lit", "other and wood < 3", "at != 'home'", "abs(wood) > 3"] {
        assert_eq!(findings(board.clone(), goap(wants, &actions)), [""; 0]);
    }
}

#[test]
fn each_mistake_in_an_action_is_one_error() {
    let sound = action("a", 0, json!({ "effects": { "lit": true } }));
    for (name, fields, message) in [
        ("b", json!({ "effects": { "lid": true } }), "Did you mean `lit`?"),
        ("b", json!({ "effects": { "lit": 3 } }), "the key `lit` cannot hold a number"),
        ("b", json!({ "effects": { "lit": "1 + 1" } }), "effects.lit: `1 + 1` gives a number"),
        ("b", json!({ "effects": { "lit": true }, "expects": { "lit": true } }), "in both"),
        ("b", json!({ "cost": -1 }), "`cost` cannot be -1"),
        ("a", json!({}), "another action called `a`"),
        ("", json!({}), "needs a name"),
    ] {
        assert_finds(json!({ "lit": false }), goap("lit", &[sound.clone(), action(name, 0, fields)]), message);
    }
    assert_finds(json!({ "lit": false }), json!({ "kind": "goap", "children": [sound] }), "needs a goal");
}

#[test]
fn an_action_that_travels_with_no_procedural_check_is_a_warning_that_can_be_silenced() {
    let tree = |check: &str, ignored: &[&str]| {
        let go = json!({ "kind": "timeout", "children": [{ "kind": "move_to", "to": "place", "condition": check }] });
        let action = json!({ "kind": "action", "name": "go", "effects": { "there": true }, "children": [go],
            "ignore_warnings": ignored });
        goap("there", &[action])
    };
    let board = json!({ "there": false, "place": null });
    assert_finds(board.clone(), tree("", &[]), "\"unchecked_travel\"");
    assert_eq!(findings(board.clone(), tree("place", &[])), [""; 0]);
    assert_eq!(findings(board, tree("", &["unchecked_travel"])), [""; 0]);
}

#[test]
fn use_place_is_a_procedural_check_only_where_it_leads() {
    let tree = |children: Json| {
        goap("wood", &[json!({ "kind": "action", "name": "chop", "effects": { "wood": true }, "children": children })])
    };
    let (board, place) = (json!({ "wood": false }), json!({ "kind": "use_place", "place": "tree" }));
    assert_eq!(findings(board.clone(), tree(json!([place]))), [""; 0]);
    assert_eq!(findings(board.clone(), tree(json!([{ "kind": "timeout", "children": [place] }]))), [""; 0]);
    assert_finds(board, tree(json!([{ "kind": "wait" }, place])), "\"unchecked_travel\"");
}
