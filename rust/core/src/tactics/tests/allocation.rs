//! Once an agent has done a thing on some ground, doing it there again allocates nothing.

use glam::{Vec3, vec3};
use serde_json::{Value as Json, json};

use super::yard::Yard;

const START: Vec3 = vec3(0.0, 0.0, 4.0);

fn repeats_without_allocating(seconds: f64, steps: Json) {
    let mut yard = Yard::random(1);
    let count = json!({ "kind": "set", "key": "step", "expression": "step + 1" });
    let round = json!({ "kind": "sequence", "children": [{ "kind": "sequence", "children": steps }, count] });
    let agent = yard.add(START, round);
    let rounds = |yard: &Yard| yard.world.brains.value(agent, "step").unwrap().unwrap().as_number().unwrap();
    yard.run(2.0 * seconds);
    let (allocations, before) = (yard.allocations, rounds(&yard));
    yard.run(seconds);
    assert!(rounds(&yard) > before);
    assert_eq!(yard.allocations, allocations);
}

#[test]
fn queries_allocate_nothing() {
    let tests = json!([
        { "test": "path_length", "weight": -1 },
        { "test": "hidden", "to": "foe", "weight": 9 },
        { "test": "expression", "expression": "self.candidate.x", "weight": 0.1 },
        { "test": "ally_distance", "min": 1 },
        { "test": "exits", "weight": 1 },
        { "test": "taken", "max": 0 },
    ]);
    let query = |generator| json!({ "kind": "find_position", "store": "out", "generator": generator, "tests": tests });
    repeats_without_allocating(1.0, ["ring", "grid", "cone", "cover"].map(query).into());
}

#[test]
fn influence_allocates_nothing() {
    let reads = "influence('allies', self.body) + influence('threat', foe) + influence('fire', self.body) > 0";
    let stamp = json!({ "kind": "stamp_influence", "layer": "fire", "radius": 2 });
    // The list of stamps grows until the oldest have faded, which takes 100 s.
    repeats_without_allocating(
        60.0,
        json!([stamp, { "kind": "wait", "seconds": 1 }, { "kind": "check", "condition": reads }]),
    );
}

#[test]
fn cover_and_flanking_allocate_nothing() {
    let peek = json!({ "kind": "wait", "seconds": 0.2 });
    let hide = json!({ "kind": "take_cover", "from": "foe", "peeks": 1, "hide_seconds": 0.2, "children": [peek] });
    let flank = json!({ "kind": "flank", "target": "foe", "max_exposure": 50, "speed": 8 });
    let back = json!({ "kind": "move_to", "to": "Vector3(0, 0, 4)", "speed": 8 });
    repeats_without_allocating(20.0, json!([hide, flank, back]));
}
