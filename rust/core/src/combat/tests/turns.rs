//! Tests of attack tokens: limits, queueing and release.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::arena::{Arena, PLAYER, profile};
use crate::base::ids::AgentId;
use crate::base::random::Random;
use crate::combat::{self, Pool, Stat};
use crate::decide::run::Change;
use crate::locomotion::Owner;

fn queueing(pool: &str) -> Json {
    json!({ "kind": "token", "pool": pool, "children": [{ "kind": "repeat", "children": [{ "kind": "attack" }] }] })
}

/// A melee tree that takes a token while it closes in, and hands it over to its attack state.
fn brawler() -> Json {
    json!({ "kind": "machine", "children": [
        { "kind": "state", "name": "chase",
          "transitions": [{ "to": "attack", "condition": "target.distance <= 2 and self.has_token" }],
          "children": [{ "kind": "repeat", "children": [{ "kind": "selector", "children": [
            { "kind": "token", "within": 4, "children": [
                { "kind": "keep_distance", "min": 0, "max": 1.6, "speed": 4 },
                { "kind": "keep_distance", "min": 2.75, "max": 4 }] },
            { "kind": "wait", "seconds": 0.1 }] }] }] },
        { "kind": "state", "name": "attack", "transitions": [{ "to": "chase", "done": "any" }],
          "children": [{ "kind": "token", "wait": false, "children": [
            { "kind": "repeat", "children": [{ "kind": "attack", "range": 2.3 }] }] }] }] })
}

fn attackers(arena: &Arena, agents: &[AgentId]) -> usize {
    agents.iter().filter(|&&agent| arena.world.systems.combat.is_attacking(agent)).count()
}

fn blows(arena: &Arena, agent: AgentId) -> usize {
    arena.all("attacked").iter().filter(|heard| heard.agent == agent).count()
}

#[test]
fn two_attack_at_once_while_the_others_wait_nearby_and_all_get_turns() {
    let mut arena = Arena::new();
    let agents = arena.ring(6, 10.0, &brawler());
    let mut most = 0;
    while arena.time < 60.0 {
        arena.frame();
        most = most.max(attackers(&arena, &agents));
        assert!(arena.time < 5.0 || agents.iter().all(|&agent| arena.position(agent).length() < 4.5));
    }
    assert_eq!(most, 2);
    let blows: Vec<usize> = agents.iter().map(|&agent| blows(&arena, agent)).collect();
    assert!(blows.iter().all(|&count| count >= 10), "{blows:?}");
    assert!(arena.all("attack_cancelled").is_empty());
    for agent in agents {
        let changes: Vec<_> = arena.all("state_changed").into_iter().filter(|it| it.agent == agent).collect();
        assert!(changes.windows(2).all(|pair| pair[1].time - pair[0].time > 1.0), "no state is brief");
    }
}

#[test]
fn an_agent_with_no_rival_keeps_its_token_and_its_state() {
    let mut arena = Arena::new();
    let agents = arena.ring(2, 8.0, &brawler());
    arena.run(20.0);
    assert_eq!(arena.all("state_changed").len(), 4);
    assert!(agents.iter().all(|&agent| arena.state(agent) == "attack" && blows(&arena, agent) > 10));
}

#[test]
fn melee_and_ranged_tokens_are_counted_apart() {
    let mut arena = Arena::new();
    let groups = Pool::NAMES.map(|pool| arena.ring(3, 1.5, &queueing(pool)));
    arena.run(1.0);
    assert_eq!(groups.map(|agents| attackers(&arena, &agents)), [2, 2]);
}

#[test]
fn the_difficulty_says_how_many_tokens_there_are() {
    let mut arena = Arena::new();
    let agents = arena.ring(5, 1.5, &queueing("melee"));
    combat::set_difficulty(&mut arena.world.combat(), profile(&[(Stat::MeleeTokens, 3.0, 3.0)]));
    arena.run(1.0);
    assert_eq!(attackers(&arena, &agents), 3);
}

#[test]
fn an_agent_that_is_switched_off_keeps_no_token_from_the_others() {
    let mut arena = Arena::new();
    let agents = arena.ring(6, 1.5, &queueing("melee"));
    arena.run(1.0);
    let (mut off, mut on): (Vec<_>, Vec<_>) =
        agents.iter().partition(|&&it| arena.world.systems.combat.is_attacking(it));
    off.extend(on.drain(..2));
    off.into_iter().for_each(|agent| arena.world.brains.schedule(agent, None));
    arena.run(0.3);
    assert_eq!(attackers(&arena, &on), 2);
}

#[test]
fn a_script_that_stops_asking_loses_its_place_and_only_the_owner_gives_a_token_back() {
    let mut arena = Arena::new();
    let agents = arena.ring(4, 1.5, &json!({ "kind": "wait" }));
    arena.run(1.0);
    let take = |arena: &mut Arena, index: usize| {
        combat::take_token(&mut arena.world.combat(), agents[index], Owner::SCRIPT, Pool::Melee)
    };
    assert_eq!([0, 1, 2].map(|index| take(&mut arena, index)), [true, true, false]);
    combat::release_token(&mut arena.world.combat(), agents[0], Some(Owner(7)), Pool::Melee);
    assert!(combat::has_token(arena.world.combat_view(), agents[0], Pool::Melee));
    combat::release_token(&mut arena.world.combat(), agents[0], Some(Owner::SCRIPT), Pool::Melee);
    assert!(!take(&mut arena, 3), "the third is ahead in the queue");
    arena.run(1.5);
    assert!(take(&mut arena, 3));
}

#[test]
fn however_a_fight_is_disturbed_each_attack_ends_once_and_every_token_comes_back() {
    for seed in 0..10 {
        let (mut arena, mut random) = (Arena::new(), Random::new(seed));
        let agents = arena.ring(5, 5.0, &brawler());
        for _ in 0..1200 {
            let agent = agents[random.below(agents.len())];
            match random.below(200) {
                0 => arena.change(agent, Change::Restart),
                1 => combat::stagger(
                    &mut arena.world.combat(),
                    agent,
                    crate::base::time::Time::from_seconds(random.unit()),
                ),
                2 => arena.player().velocity = Vec3::new(random.unit() as f32 - 0.5, 0.0, random.unit() as f32 - 0.5),
                3 => arena.world.systems.senses.forget(agent, PLAYER),
                _ => {}
            }
            arena.frame();
            assert!(arena.world.systems.combat.queues.holders(PLAYER) <= 2);
        }
        arena.world.systems.senses.remove_target(arena.player);
        arena.run(1.0);
        assert!(arena.world.systems.combat.queues.is_empty());
        assert!(arena.all("attacked").len() > 5);
        for agent in agents {
            let own = arena.heard.iter().filter(|heard| heard.agent == agent && heard.signal.starts_with("attack"));
            let starts: Vec<bool> = own.map(|heard| heard.signal == "attack_started").collect();
            assert!(starts.chunks(2).all(|pair| pair == [true, false]), "seed {seed}");
        }
    }
}
