//! Tests of profiles, difficulty and the director.

use glam::Vec3;
use serde_json::json;

use super::arena::{Arena, profile};
use crate::base::value::Value;
use crate::combat::{self, Director, Profile, Span, Stat};

fn rolled(seed: u64, profile: Profile) -> [f64; 2] {
    let mut arena = Arena::new();
    let agent = arena.add(Vec3::Z, &json!({ "kind": "wait" }));
    combat::set_profile(&mut arena.world.combat(), agent, seed, Some(profile));
    [Stat::Accuracy, Stat::Patience].map(|stat| arena.world.systems.combat.stat(agent, stat))
}

#[test]
fn a_range_is_rolled_from_the_seed_whatever_else_the_profile_sets() {
    let (accuracy, patience) = ((Stat::Accuracy, 0.42, 0.85), (Stat::Patience, 0.42, 0.85));
    let rolls: Vec<[f64; 2]> = (0..100).map(|seed| rolled(seed, profile(&[accuracy, patience]))).collect();
    assert!(rolls.iter().all(|roll| (0.42..=0.85).contains(&roll[0]) && roll[0] != roll[1]));
    assert!(rolls.iter().any(|roll| roll[0] < 0.46) && rolls.iter().any(|roll| roll[0] > 0.81));
    assert!((0..100).all(|seed| rolled(seed, profile(&[accuracy])) == [rolls[seed as usize][0], 0.5]));
}

#[test]
fn a_profile_refuses_what_makes_no_sense() {
    let mut profile = Profile::default();
    for (low, high) in [(f32::NAN, 1.0), (0.0, f32::NAN), (-0.1, 0.5), (0.6, 0.5), (0.5, 1.1), (0.0, f32::INFINITY)] {
        assert!(!profile.set(Stat::Accuracy, Some(Span { low, high })));
    }
    assert_eq!(profile, Profile::default());
}

#[test]
fn the_agents_profile_lies_over_the_difficulty_and_both_over_the_sensor() {
    let mut arena = Arena::new();
    let facts = "Vector3(profile.sight_range, profile.reaction_time, profile.aggression)";
    let root = json!({ "kind": "set", "key": "out", "expression": facts });
    let agent = arena.add(Vec3::Z * 40.0, &root);
    combat::set_profile(&mut arena.world.combat(), agent, 1, Some(profile(&[(Stat::ReactionTime, 1.0, 1.0)])));
    combat::set_difficulty(
        &mut arena.world.combat(),
        profile(&[(Stat::ReactionTime, 0.1, 0.1), (Stat::Aggression, 1.0, 1.0)]),
    );
    arena.run(0.95);
    assert!(arena.world.systems.senses.target_of(agent).is_none());
    arena.run(0.25);
    assert!(arena.world.systems.senses.target_of(agent).is_some());
    assert_eq!(arena.world.brains.value(agent, "out"), Ok(Some(Value::Vector(Vec3::new(60.0, 1.0, 1.0)))));
}

#[test]
fn pressure_tightens_and_eases_within_each_values_limits() {
    let mut arena = Arena::new();
    let agent = arena.add(Vec3::Z, &json!({ "kind": "wait" }));
    combat::set_difficulty(&mut arena.world.combat(), profile(&[(Stat::Accuracy, 0.9, 0.9)]));
    let [easy, plain, hard] = [-1.0, 0.0, 1.0].map(|pressure| {
        combat::set_pressure(&mut arena.world.combat(), pressure);
        [Stat::Accuracy, Stat::RecoveryScale].map(|stat| arena.world.systems.combat.stat(agent, stat) as f32)
    });
    assert_eq!((plain, hard), ([0.9, 1.0], [1.0, 0.6]));
    assert!(easy[0] < 0.75 && easy[1] > 1.6);
}

#[test]
fn the_director_moves_slowly_stays_within_its_bounds_and_forgets() {
    let mut director = Director::default();
    (0..50).for_each(|_| director.report(1.0));
    director.advance(1.0);
    assert_eq!(director.pressure(), 0.1);
    (0..59).for_each(|_| director.advance(1.0));
    assert!((director.pressure() - 0.25).abs() < 1e-6, "half of its upper bound");
    director.report(-100.0);
    director.half_life = 0.0;
    director.advance(100.0);
    assert!((director.pressure() + 0.5).abs() < 1e-6);
}

#[test]
fn an_indirect_agent_comes_from_the_side_and_a_direct_one_does_not() {
    let [direct, roundabout] = [1.0, 0.2].map(|directness| {
        let mut arena = Arena::new();
        let steps = json!([{ "kind": "detour" }, { "kind": "follow" }]);
        let agent = arena.add(Vec3::Z * 20.0, &json!({ "kind": "sequence", "children": steps }));
        combat::set_profile(
            &mut arena.world.combat(),
            agent,
            1,
            Some(profile(&[(Stat::Directness, directness, directness)])),
        );
        let mut widest = 0.0_f32;
        while arena.time < 12.0 {
            arena.frame();
            widest = widest.max(arena.position(agent).x.abs());
        }
        assert!(arena.position(agent).length() < 2.6);
        widest
    });
    assert!(direct < 0.01 && roundabout > 6.0, "{direct} {roundabout}");
}
