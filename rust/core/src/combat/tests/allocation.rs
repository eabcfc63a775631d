//! Tests that a fight allocates no memory once it has warmed up.

use serde_json::json;

use super::arena::Arena;
use crate::base::ids::NodeId;
use crate::squad;

#[test]
fn a_squad_that_fights_allocates_nothing() {
    let mut arena = Arena::new();
    let strike = json!({ "kind": "attack", "range": 50 });
    let steps = json!([{ "kind": "bark", "line": "Fire!" }, { "kind": "shoot", "shots": 3 }, strike]);
    let turn = json!({ "kind": "token", "pool": "ranged", "children": [{ "kind": "sequence", "children": steps }] });
    let flank = json!({ "kind": "obey", "order": "flank", "children": [{ "kind": "wait", "seconds": 1 }] });
    let root = json!({ "kind": "selector", "reactive": true, "children": [flank, turn] });
    let id = arena.world.systems.squads.add(NodeId(2), Default::default(), Default::default());
    for agent in arena.ring(4, 14.0, &root) {
        squad::join(&mut arena.world.systems.squads, &mut arena.world.brains, id, agent);
    }
    arena.run(40.0);
    let before = arena.allocations;
    arena.heard.clear();
    arena.run(20.0);
    assert!(["attacked", "barked", "tactic_changed"].iter().all(|signal| !arena.all(signal).is_empty()));
    assert_eq!(arena.allocations, before);
}
