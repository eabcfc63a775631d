//! Tests of influence maps.

use glam::{Vec3, vec3};
use serde_json::json;

use super::yard::{Block, Yard};
use crate::perception::Name;
use crate::tactics::influence::{self, Stamp};

const WALL: Block = [0.0, 0.0, 21.0, 1.0, 2.5];
const STAMP: Stamp = Stamp { position: vec3(0.5, 0.0, 2.5), radius: 10.0, strength: 2.0 };
/// Each 5 m from the stamp.
const OPEN: Vec3 = vec3(0.5, 0.0, 7.5);
const BEYOND: Vec3 = vec3(0.5, 0.0, -2.5);

fn stamped(blocks: &[Block], half_life: f32) -> Yard {
    let mut yard = Yard::new(blocks, Vec3::ZERO);
    yard.add_idle(OPEN);
    yard.world.systems.tactics.define_layer(yard.space, "fire", half_life, Vec::new());
    assert!(yard.world.systems.tactics.stamp(yard.space, "fire", STAMP));
    yard
}

fn read(yard: &mut Yard, layer: &str, point: Vec3) -> f32 {
    (influence::read(&mut yard.world.tactics(), yard.space, layer, Name::ENEMY, point) * 100.0).round() / 100.0
}

#[test]
fn a_wall_blocks_a_stamp_until_a_new_bake_takes_it_away() {
    let mut yard = stamped(&[WALL], 0.0);
    yard.frame();
    assert_eq!([STAMP.position, OPEN, BEYOND].map(|point| read(&mut yard, "fire", point)), [2.0, 1.0, 0.0]);
    yard.bake(&[]);
    yard.frame();
    assert_eq!(read(&mut yard, "fire", BEYOND), 1.0);
}

#[test]
fn a_stamp_halves_in_each_half_life_however_late_it_is_spread() {
    for usec in [0, 100] {
        let mut yard = stamped(&[], 2.0);
        yard.world.budget.usec = usec;
        yard.frame();
        assert_eq!(read(&mut yard, "fire", OPEN) == 0.0, usec > 0);
        yard.run(4.0);
        assert_eq!(read(&mut yard, "fire", OPEN), 0.25);
    }
}

#[test]
fn a_sum_weighs_its_layers_and_ends_even_if_it_contains_itself() {
    let mut yard = stamped(&[], 0.0);
    let sum = vec![("fire".into(), 3.0), ("allies".into(), -0.5), ("danger".into(), 1.0)];
    yard.world.systems.tactics.define_layer(yard.space, "danger", 0.0, sum);
    assert_eq!(influence::read_now(&mut yard.world.tactics(), yard.space, "danger", Name::ENEMY, OPEN), 2.5);
}

#[test]
fn allies_move_with_their_agents_and_searched_ground_stays_marked() {
    let mut yard = Yard::new(&[], Vec3::ZERO);
    let unsearched = json!({ "kind": "find_position", "store": "out", "generator": "grid", "radius": 8, "tests": [
        { "test": "influence", "layer": "searched", "max": 0 }, { "test": "distance", "weight": -1 } ] });
    let go = json!({ "kind": "move_to", "to": "out", "speed": 5, "condition": "influence('allies', self.body) >= 0" });
    let agent = yard.add_once(OPEN, json!({ "kind": "sequence", "children": [unsearched, go] }));
    yard.run(3.0);
    let end = yard.position(agent);
    assert!(yard.state(agent) == "done" && end.distance(OPEN) > 4.0);
    assert!(read(&mut yard, "allies", end) > 0.8 && read(&mut yard, "allies", OPEN) < 0.2);
    assert!((0.85..1.0).contains(&read(&mut yard, "searched", OPEN)));
}

#[test]
fn a_stamp_that_makes_no_sense_is_refused() {
    let mut yard = stamped(&[], 0.0);
    for stamp in
        [Stamp { radius: -1.0, ..STAMP }, Stamp { strength: f32::NAN, ..STAMP }, Stamp { position: Vec3::NAN, ..STAMP }]
    {
        assert!(!yard.world.systems.tactics.stamp(yard.space, "fire", stamp));
    }
}
