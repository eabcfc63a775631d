use wits_core::base::ids::NodeId;
use wits_core::base::round_robin::Turn;
use wits_core::decide::prelude::{Status, Value};
use wits_core::decide::run::MOST_EVENTS;

use super::*;

fn wait_for(event: &str) -> Json {
    json!({ "kind": "wait_event", "event": event })
}

#[test]
fn each_think_offers_the_oldest_event_and_then_drops_it() {
    let mut rig = rig(json!({ "kind": "set", "key": "text", "expression": "text + event.name + '.'" }));
    ["a", "b"].iter().for_each(|name| rig.send(name, Value::Null));
    (0..3).for_each(|_| _ = rig.think(0.1));
    assert_eq!(rig.get("text"), "a.b..".into());
}

#[test]
fn wait_event_ignores_other_events_and_stores_the_data_of_its_own() {
    let mut rig = rig(json!({ "kind": "wait_event", "event": "hit", "store": "n" }));
    rig.send("miss", 1.0.into());
    rig.send("hit", 2.0.into());
    rig.think(0.1);
    assert_eq!(rig.status(), Some(Status::Running));
    rig.think(0.1);
    assert_eq!((rig.status(), rig.get("n")), (Some(Status::Success), 2.0.into()));
}

#[test]
fn two_waits_in_a_row_need_two_events() {
    let mut rig = rig(task("sequence", json!({}), [wait_for("knock"), wait_for("knock"), endless("open")]));
    (0..2).for_each(|_| rig.send("knock", Value::Null));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["", "+open open"]);
}

#[test]
fn every_branch_of_a_parallel_hears_an_event_even_in_its_first_think() {
    for thinks_before in [0, 1] {
        let both = task("parallel", json!({}), [wait_for("go"), wait_for("go")]);
        let mut rig = rig(task("sequence", json!({}), [both, ends("a", 0, true), wait_for("go"), endless("b")]));
        (0..thinks_before).for_each(|_| _ = rig.think(0.1));
        rig.send("go", Value::Null);
        assert_eq!(rig.think(0.1), "+a a -a");
    }
}

#[test]
fn a_sent_event_arrives_in_the_next_think_with_its_data() {
    let send = json!({ "kind": "send_event", "event": "ping", "expression": "size(list)" });
    let mut rig = rig(task("sequence", json!({}), [send, wait_for("ping"), check("event.data == 3"), endless("a")]));
    assert_eq!([rig.think(0.1), rig.think(0.1)], ["", "+a a"]);
}

#[test]
fn an_event_can_be_sent_to_another_brains_body_and_fails_without_one() {
    let mut rig = rig(json!({ "kind": "send_event", "event": "help", "to": "who" }));
    rig.think(0.1);
    assert_eq!(rig.status(), Some(Status::Failure));
    let other = rig.world.brains.add(NodeId(8), NodeId(9), 1, Turn::new(8.0, 0.0));
    rig.host.nodes.insert(NodeId(9), Default::default());
    rig.set("who", Value::Node(NodeId(9)));
    rig.think(0.1);
    assert_eq!([rig.agent, other].map(|agent| rig.world.brains.agents[agent].events.len()), [0, 1]);
}

#[test]
fn a_flood_of_events_is_bounded_and_reported_once() {
    let send = json!({ "kind": "send_event", "event": "echo" });
    let mut rig = rig(task("for_each", json!({ "array": "list", "key": "n" }), [send]));
    (0..MOST_EVENTS).for_each(|_| _ = rig.think(0.1));
    assert_eq!(rig.world.brains.agents[rig.agent].events.len(), MOST_EVENTS);
    assert_eq!(rig.host.errors.take().len(), 1);
}
