//! Shared keys as stock: reservations, and groups that have lost their members.

use std::rc::Rc;

use serde_json::{Value as Json, json};
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::decide::Program;
use wits_core::decide::run::Change;
use wits_core::testing::{TestLibrary, tree};

use crate::crowds::Town;

fn sawyer(planner: &str, reserves: bool) -> Rc<Program> {
    let saw = json!({ "kind": "action", "name": "saw", "condition": "logs >= 2", "reserves": reserves,
        "effects": { "logs": "logs - 2", "planks": "planks + 1" }, "children": [{ "kind": "wait", "seconds": 5 }] });
    let planner: Json = match planner {
        "goap" => json!({ "kind": "goap", "goals": [{ "wants": "planks >= 1" }], "children": [saw] }),
        _ => json!({ "kind": "htn", "methods": [{ "task": "work", "steps": ["saw"] }], "children": [saw] }),
    };
    let root = json!({ "kind": "selector", "children": [planner, { "kind": "wait", "name": "idle", "seconds": 0.1 }] });
    let mut tree = Rc::unwrap_or_clone(tree(json!({ "logs": 0, "planks": 0 }), root));
    tree.shared_keys.push("logs".into());
    Rc::new(TestLibrary::default().compile(&Rc::new(tree)))
}

fn mill(program: &Rc<Program>, logs: f64) -> (Town, Vec<AgentId>) {
    let mut town = Town::new();
    let workers = town.add(program, 5);
    workers.iter().for_each(|&worker| town.world.brains.set_group(worker, "mill"));
    town.set(workers[0], "logs", logs);
    (town, workers)
}

/// Who saws once all have had time to plan again.
fn sawing(town: &mut Town) -> Vec<AgentId> {
    (0..80).for_each(|_| town.step());
    town.world.brains.agents.keys().filter(|&agent| town.state(agent) == "saw").collect()
}

fn logs(town: &Town, agent: AgentId) -> f64 {
    town.world.brains.value(agent, "logs").unwrap().unwrap().as_number().unwrap()
}

#[test]
fn as_many_workers_start_as_there_is_stock_for() {
    for planner in ["goap", "htn"] {
        for (stock, reserves, busy) in [(2.0, true, 1), (5.0, true, 2), (20.0, true, 5), (2.0, false, 5)] {
            let (mut town, workers) = mill(&sawyer(planner, reserves), stock);
            assert_eq!((sawing(&mut town).len(), logs(&town, workers[4])), (busy, stock), "{planner}");
        }
        let (mut town, workers) = mill(&sawyer(planner, true), 5.0);
        (0..400).for_each(|_| town.step());
        town.set(workers[0], "logs", logs(&town, workers[0]) + 1.0);
        assert_eq!((sawing(&mut town).len(), logs(&town, workers[0])), (1, 2.0), "a success releases too");
    }
}

#[test]
fn all_work_on_a_shared_order_that_takes_all_the_stock() {
    let saw = json!({ "kind": "action", "name": "saw", "condition": "logs >= 2",
        "effects": { "logs": "logs - 2", "planks": "planks + 1" }, "children": [{ "kind": "wait", "seconds": 5 }] });
    for (order, busy) in [(12, 5), (3, 3)] {
        let goap = json!({ "kind": "goap", "goals": [{ "wants": format!("planks >= {order}") }], "children": [saw] });
        let root =
            json!({ "kind": "selector", "reactive": true, "children": [goap, { "kind": "wait", "name": "idle" }] });
        let mut tree = Rc::unwrap_or_clone(tree(json!({ "logs": 0, "planks": 0 }), root));
        tree.shared_keys = vec!["logs".into(), "planks".into()];
        let (mut town, workers) =
            mill(&Rc::new(TestLibrary::default().compile(&Rc::new(tree))), 2.0 * f64::from(order));
        assert_eq!(sawing(&mut town).len(), busy);
        (0..1000).for_each(|_| town.step());
        assert_eq!(logs(&town, workers[0]), 0.0);
    }
}

#[test]
fn stock_is_released_however_its_worker_stops() {
    let stops: [fn(&mut Town, AgentId); 4] = [
        |town, worker| town.change(worker, Change::Remove),
        |town, worker| town.change(worker, Change::Swap(None)),
        |town, worker| town.world.brains.set_group(worker, "elsewhere"),
        |town, worker| {
            town.world.brains.schedule(worker, None);
            town.change(worker, Change::Abort);
        },
    ];
    for stop in stops {
        let (mut town, _) = mill(&sawyer("goap", true), 2.0);
        let first = sawing(&mut town)[0];
        stop(&mut town, first);
        assert_eq!(sawing(&mut town).into_iter().filter(|&worker| worker != first).count(), 1);
    }
}

#[test]
fn when_stock_is_taken_away_only_those_stop_that_must() {
    let (mut town, workers) = mill(&sawyer("goap", true), 6.0);
    let before = sawing(&mut town);
    town.set(workers[0], "logs", 4.0);
    let after = sawing(&mut town);
    assert!(before.len() == 3 && after.len() == 2 && after.iter().all(|worker| before.contains(worker)));
}

#[test]
fn a_snapshot_brings_back_the_reservations_of_its_time() {
    let (mut town, _) = mill(&sawyer("goap", true), 2.0);
    let (empty, first) = (town.snapshot(), sawing(&mut town));
    let busy = town.snapshot();
    town.restore(empty);
    assert_eq!(sawing(&mut town), first);
    (0..400).for_each(|_| town.step());
    town.restore(busy);
    assert_eq!(sawing(&mut town), first);
}

#[test]
fn shared_keys_outlive_their_last_member_until_its_scene_is_gone_or_they_are_cleared() {
    let program = sawyer("goap", true);
    let left_for_a_newcomer = |meanwhile: fn(&mut Town)| {
        let (mut town, workers) = mill(&program, 7.0);
        for worker in workers {
            town.world.brains.agents[worker].scene = NodeId(9);
            town.change(worker, Change::Remove);
        }
        meanwhile(&mut town);
        let newcomer = town.add(&program, 1)[0];
        town.world.brains.set_group(newcomer, "mill");
        logs(&town, newcomer)
    };
    assert_eq!(left_for_a_newcomer(|town| town.world.brains.drop_abandoned_groups(|_| true)), 7.0);
    assert_eq!(left_for_a_newcomer(|town| town.world.brains.drop_abandoned_groups(|_| false)), 0.0);
    assert_eq!(left_for_a_newcomer(|town| town.world.brains.clear_shared_keys(Some("farm"))), 7.0);
    assert_eq!(left_for_a_newcomer(|town| town.world.brains.clear_shared_keys(Some("mill"))), 0.0);
    let clear_and_undo = |town: &mut Town| {
        let snapshot = town.snapshot();
        town.world.brains.clear_shared_keys(None);
        town.restore(snapshot);
    };
    assert_eq!(left_for_a_newcomer(clear_and_undo), 7.0);
}

#[test]
fn a_group_that_came_and_went_since_a_snapshot_is_gone_after_it() {
    let (mut town, program) = (Town::new(), sawyer("goap", true));
    let (snapshot, worker) = (town.snapshot(), town.add(&program, 1)[0]);
    town.world.brains.set_group(worker, "mill");
    town.set(worker, "logs", 3.0);
    town.change(worker, Change::Remove);
    town.restore(snapshot);
    assert!(town.world.brains.record_groups().is_empty());
}
