use std::rc::Rc;

use wits_core::base::ids::NodeId;
use wits_core::base::time::Time;
use wits_core::decide::prelude::{Status, Value};
use wits_core::decide::run::{Change, change};
use wits_core::testing::FakeHost;

use super::*;

fn wait(seconds: impl Into<Json>) -> Json {
    json!({ "kind": "wait", "seconds": seconds.into() })
}

fn signals(rig: &mut Rig, name: &str) -> usize {
    rig.world.brains.signals.drain(..).filter(|signal| signal.name == name).count()
}

#[test]
fn an_ended_root_starts_again_on_the_next_think() {
    let mut rig = rig(ends("a", 0, true));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+a a -a", "+a a -a"]);
}

#[test]
fn a_condition_is_tested_on_entry_and_in_every_think_and_aborts_innermost_first() {
    let mut rig = rig(when("go", task("parallel", json!({}), [endless("a"), endless("b")])));
    assert_eq!((rig.think(0.1).as_str(), rig.status()), ("", Some(Status::Failure)));
    rig.set("go", true);
    rig.think(0.1);
    rig.set("go", false);
    assert_eq!((rig.think(0.1).as_str(), rig.status()), ("!a !b", Some(Status::Failure)));
}

#[test]
fn a_tasks_time_starts_at_its_entry_and_its_numbers_are_read_then() {
    let mut rig = rig(task("sequence", json!({}), [wait("n + 1"), endless("a")]));
    rig.think(10.0);
    rig.set("n", 50.0);
    assert_eq!([rig.think(0.9), rig.think(0.1)], ["", "+a a"]);
}

#[test]
fn a_timer_or_an_event_asks_for_a_think_when_it_is_due() {
    let after = [state("a", json!([{ "to": "b", "after": 0.05 }]), [endless("a")]), state("b", json!([]), [])];
    let timed = |kind| task(kind, json!({ "seconds": 0.05 }), [endless("a")]);
    for root in [wait(0.05), timed("timeout"), timed("delay"), task("machine", json!({}), after)] {
        let mut rig = rig(root);
        rig.world.brains.edit_turn(rig.agent, |turn| turn.wake_in = Time::NEVER);
        rig.think(0.0);
        let wake = |rig: &Rig| rig.world.brains.turn(rig.agent).map(|turn| turn.wake_in);
        assert_eq!(wake(&rig), Some(Time::from_seconds(0.05)));
        rig.send("poke", Value::Null);
        assert_eq!(wake(&rig), Some(Time::ZERO));
    }
}

#[test]
fn the_state_is_the_innermost_named_running_task_and_stays_while_none_runs() {
    let steps = [ends("instant", 0, true), ends("inner", 1, true), wait(1)];
    let mut rig = rig(when("on", task("sequence", json!({ "name": "outer" }), steps)));
    rig.think(0.1);
    assert_eq!((rig.state().as_str(), signals(&mut rig, "state_changed")), ("inner", 1));
    assert!(rig.world.brains.agents[rig.agent].is_in_state("outer"));
    rig.think(0.1);
    assert_eq!((rig.state().as_str(), signals(&mut rig, "state_changed")), ("outer", 1));
    rig.set("on", false);
    rig.think(0.1);
    assert_eq!((rig.state().as_str(), signals(&mut rig, "state_changed")), ("outer", 0));
}

#[test]
fn a_tree_swapped_from_a_task_exits_once_and_the_new_one_starts_on_the_next_think() {
    let mut rig = rig(task("parallel", json!({}), [endless("a"), endless("b")]));
    rig.think(0.1);
    rig.set("n", 7.0);
    rig.host.scripts.push(|world, agent| {
        let next = Rc::new(program(keys(), endless("new")));
        change(&mut world.access(), &mut FakeHost::default(), agent, Change::Swap(Some(next)));
    });
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["a !a !b", "+new new"]);
    assert_eq!(rig.get("n"), 7.0.into());
}

#[test]
fn an_agent_removed_from_its_own_task_exits_once_and_is_gone() {
    let mut rig = rig(task("sequence", json!({}), [task("parallel", json!({}), [endless("a"), endless("b")])]));
    rig.host.scripts.push(|world, agent| change(&mut world.access(), &mut FakeHost::default(), agent, Change::Remove));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["+a a !a", ""]);
    assert!(rig.world.brains.agents.is_empty());
}

#[test]
fn a_key_that_holds_a_freed_node_reads_null_with_no_error() {
    let mut rig = rig(when("who != null and distance(who, place) == 5", endless("a")));
    rig.host.nodes.insert(NodeId(9), Default::default());
    rig.set("who", Value::Node(NodeId(9)));
    assert_eq!(rig.think(0.1), "+a a");
    rig.host.nodes.clear();
    assert_eq!(rig.think(0.1), "!a");
    assert_eq!(rig.host.errors.take(), [""; 0]);
}

#[test]
fn set_writes_at_once_and_signals_only_a_change() {
    let mut rig = rig(json!({ "kind": "set", "key": "n", "value": 3 }));
    rig.think(0.1);
    rig.think(0.1);
    assert_eq!(
        (rig.get("n"), rig.status(), signals(&mut rig, "value_changed")),
        (3.0.into(), Some(Status::Success), 1)
    );
}

#[test]
fn a_value_set_before_there_is_a_tree_is_kept() {
    let mut rig = rig(endless("a"));
    rig.change(Change::Swap(None));
    rig.set("n", 4.0);
    rig.change(Change::Swap(Some(Rc::new(program(keys(), when("n == 4", endless("b")))))));
    assert_eq!(rig.think(0.1), "+b b");
}

#[test]
fn a_tree_with_errors_does_not_run_but_its_blackboard_works() {
    let mut rig = rig(endless("a"));
    rig.change(Change::Swap(Some(Rc::new(program(keys(), when("nonsense", endless("b")))))));
    rig.set("n", 2.0);
    assert_eq!((rig.think(0.1).as_str(), rig.get("n")), ("", 2.0.into()));
}
