//! Tests of cover points and their use.

use glam::{Vec3, vec3};
use serde_json::{Value as Json, json};

use super::yard::{Block, FOE, Yard};
use crate::decide::run::{self, Change};
use crate::tactics::{Stance, degrees_between, heading};

const NORTH: Vec3 = vec3(0.0, 0.0, -12.0);
const SOUTH: Vec3 = vec3(0.0, 0.0, 5.0);
const WALL: Block = [0.0, 0.0, 5.0, 1.0, 2.5];
const CRATE: Block = [0.0, 0.0, 1.0, 1.0, 1.1];

fn hide() -> Json {
    json!({ "kind": "take_cover", "from": "foe", "peek": false, "children": [{ "kind": "wait", "seconds": 1000 }] })
}

fn peek_twice() -> Json {
    let fire = json!({ "kind": "wait", "name": "fire", "seconds": 0.5 });
    json!({ "kind": "take_cover", "name": "cover", "from": "foe", "peeks": 2, "children": [fire] })
}

#[test]
fn agents_hide_at_points_of_their_own_on_any_level_and_budget() {
    for seed in 0..4 {
        let mut yard = Yard::random(seed);
        yard.world.budget.usec = seed as u32 * 100;
        let agents = [-1.0, 0.0, 1.0, 2.0].map(|x| yard.add(vec3(x, 0.0, 4.0), hide()));
        yard.until(|yard| {
            agents.iter().all(|&it| matches!(yard.world.systems.tactics.stance(it), Stance::Low | Stance::High))
        });
        for agent in agents {
            let height = if yard.world.systems.tactics.stance(agent) == Stance::Low { 0.8 } else { 1.6 };
            assert!(!yard.foe_sees(yard.position(agent) + Vec3::Y * height), "seed {seed}");
            let near = agents.iter().filter(|&&other| yard.position(other).distance(yard.position(agent)) < 0.9);
            assert_eq!(near.count(), 1, "seed {seed}");
        }
    }
}

#[test]
fn it_peeks_over_low_cover_and_round_high_cover() {
    for (block, story) in
        [(CRATE, "moving low peeking low peeking low none"), (WALL, "moving high peeking high peeking high none")]
    {
        let mut yard = Yard::new(&[block], NORTH);
        let agent = yard.add_once(SOUTH, peek_twice());
        yard.until(|yard| yard.state(agent) == "fire");
        assert!(yard.foe_sees(yard.position(agent) + Vec3::Y * 1.6));
        yard.until(|yard| yard.state(agent) == "done");
        assert!(!yard.foe_sees(yard.position(agent) + Vec3::Y * 0.8));
        assert_eq!(yard.stances.join(" "), story);
    }
}

#[test]
fn a_flanked_agent_moves_to_the_other_side() {
    let mut yard = Yard::new(&[WALL], NORTH);
    let agent = yard.add(SOUTH, hide());
    yard.run(3.0);
    assert!(yard.position(agent).z > 0.0);
    yard.host.nodes.insert(FOE, -NORTH);
    yard.run(5.0);
    assert!(yard.position(agent).z < 0.0);
    assert_eq!(yard.stances.join(" "), "moving high none moving high");
}

#[test]
fn the_only_point_is_free_again_once_its_holder_is_removed() {
    let mut yard = Yard::new(&[CRATE], NORTH);
    let first = yard.add(SOUTH, hide());
    yard.run(2.0);
    let second = yard.add(SOUTH, hide());
    yard.run(2.0);
    assert_eq!([first, second].map(|it| yard.world.systems.tactics.stance(it)), [Stance::Low, Stance::None]);
    run::change(&mut yard.world.access(), &mut yard.host, first, Change::Remove);
    yard.run(3.0);
    assert_eq!(yard.world.systems.tactics.stance(second), Stance::Low);
}

#[test]
fn the_next_task_of_the_same_think_keeps_the_point_and_the_stance() {
    let mut yard = Yard::new(&[WALL], NORTH);
    let arrive = json!({ "kind": "take_cover", "from": "foe" });
    yard.add(SOUTH, json!({ "kind": "sequence", "children": [arrive, hide()] }));
    yard.run(4.0);
    assert_eq!(yard.stances.join(" "), "moving high");
}

#[test]
fn cover_follows_a_new_bake() {
    let mut yard = Yard::new(&[], NORTH);
    let agent = yard.add(SOUTH, hide());
    yard.run(1.0);
    assert_eq!(yard.world.systems.tactics.stance(agent), Stance::None);
    yard.bake(&[WALL]);
    yard.run(4.0);
    assert_eq!(yard.world.systems.tactics.stance(agent), Stance::High);
}

#[test]
fn a_flanker_goes_behind_the_wall_although_the_open_side_is_nearer() {
    let blocks = [[2.0, 6.0, 7.0, 1.0, 2.5], [6.0, 2.0, 1.0, 9.0, 2.5]];
    let mut yard = Yard::new(&blocks, vec3(0.0, 0.0, -4.0));
    let agent = yard.add_once(vec3(0.0, 0.0, 8.0), json!({ "kind": "flank", "target": "foe", "angle": 70 }));
    let (mut last, mut exposed) = (yard.position(agent), 0.0);
    yard.until(|yard| {
        let step = std::mem::replace(&mut last, yard.position(agent)).distance(last);
        exposed += step * f32::from(yard.foe_sees(last + Vec3::Y * 1.6));
        !yard.state(agent).is_empty()
    });
    assert_eq!(yard.state(agent), "done");
    assert!(exposed < 2.5 && last.x > 0.0, "{exposed} m in sight, on the way to {last}");
    assert!(degrees_between(Vec3::Z, heading(yard.host.nodes[&FOE], last)) >= 70.0);
    assert!(yard.foe_sees(last + Vec3::Y * 1.6));
}

#[test]
fn flanking_across_open_ground_fails_unless_that_is_allowed() {
    for (max_exposure, state) in [(2, "failed"), (50, "done")] {
        let mut yard = Yard::new(&[], Vec3::ZERO);
        let flank = json!({ "kind": "flank", "target": "foe", "side": "left", "max_exposure": max_exposure });
        let agent = yard.add_once(-NORTH, flank);
        yard.until(|yard| !yard.state(agent).is_empty());
        assert_eq!((yard.state(agent), yard.position(agent).x < -1.0), (state, state == "done"));
    }
}
