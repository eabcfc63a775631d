//! Tests of the `attack` task: windup, recovery and cancellation.

use glam::Vec3;
use serde_json::json;

use super::arena::{Arena, FRAME, PLAYER, profile};
use crate::base::ids::{AgentId, NodeId};
use crate::base::time::Time;
use crate::base::value::Value;
use crate::combat::{self, Stat};
use crate::decide::finding::Severity;
use crate::decide::run::{Argument, Change};
use crate::testing::program;

fn winding_up(root: serde_json::Value) -> (Arena, AgentId) {
    let mut arena = Arena::new();
    let agent = arena.add(Vec3::Z * 1.5, &root);
    arena.until("attack_started");
    (arena, agent)
}

#[test]
fn a_blow_falls_exactly_at_the_end_of_its_windup_and_the_next_waits_for_the_recovery() {
    let (mut arena, _) = winding_up(json!({ "kind": "attack", "attack": "slash", "recovery": 1 }));
    let started = arena.time;
    let (target, name) = (Argument::Value(Value::Node(PLAYER)), Argument::Name(Some(String::from("slash").into())));
    assert_eq!(arena.all("attack_started")[0].arguments, [target.clone(), name.clone(), Argument::Value(0.6.into())]);
    assert_eq!(arena.until("attacked").arguments, [target, name, Argument::Position(Vec3::Y)]);
    assert!((arena.time - started - 0.6).abs() < FRAME / 2.0);
    assert!((1.6..1.8).contains(&(arena.until("attack_started").time - started)));
}

#[test]
fn the_attacker_turns_with_a_target_that_sidesteps() {
    let (mut arena, agent) = winding_up(json!({ "kind": "attack" }));
    arena.player().velocity = Vec3::X * 2.0;
    arena.until("attacked");
    let to_player = (arena.player().position - arena.position(agent)).normalize();
    assert!(arena.world.systems.motion.pose(agent).unwrap().forward.angle_between(to_player) < 15_f32.to_radians());
}

#[test]
fn whatever_spoils_a_windup_cancels_it_once() {
    let spoilers: [fn(&mut Arena, AgentId); 6] = [
        |arena, _| arena.player().position.z = -3.0,
        |arena, _| arena.world.systems.senses.remove_target(arena.player),
        |arena, _| _ = arena.scene.walls.add(Vec3::Z * 0.7, Vec3::new(9.0, 9.0, 0.1)),
        |arena, agent| combat::stagger(&mut arena.world.combat(), agent, Time::from_seconds(2.0)),
        |arena, agent| arena.change(agent, Change::Swap(None)),
        |arena, agent| arena.change(agent, Change::Remove),
    ];
    for (index, spoil) in spoilers.into_iter().enumerate() {
        let (mut arena, agent) = winding_up(json!({ "kind": "token", "children": [{ "kind": "attack" }] }));
        spoil(&mut arena, agent);
        while arena.all("attack_cancelled").is_empty() && arena.time < 2.0 {
            arena.frame();
        }
        assert_eq!(arena.story(), "started cancelled", "spoiler {index}");
        assert!(arena.world.systems.combat.queues.is_empty(), "spoiler {index}");
    }
}

#[test]
fn a_staggered_agent_attacks_again_only_when_it_has_recovered() {
    let (mut arena, agent) = winding_up(json!({ "kind": "attack" }));
    combat::stagger(&mut arena.world.combat(), agent, Time::from_seconds(1.0));
    let staggered = arena.time;
    assert!(arena.until("attack_cancelled").time - staggered < 1.5 * FRAME);
    assert!((1.0..1.2).contains(&(arena.until("attack_started").time - staggered + FRAME / 2.0)));
}

#[test]
fn a_blow_waits_for_its_event_and_gives_up_if_that_never_comes() {
    let (mut arena, agent) = winding_up(json!({ "kind": "attack", "event": "hit" }));
    arena.run(1.5);
    assert_eq!(arena.story(), "started");
    arena.send(agent, "hit");
    arena.frame();
    assert_eq!(arena.story(), "started attacked");
    let started = arena.until("attack_started").time;
    assert!((arena.until("attack_cancelled").time - started - 2.6).abs() < FRAME);
}

#[test]
fn restarting_a_task_does_not_skip_its_recovery() {
    let (mut arena, agent) = winding_up(json!({ "kind": "attack", "recovery": 2 }));
    let landed = arena.until("attacked").time;
    arena.change(agent, Change::Abort);
    assert!(arena.until("attack_started").time - landed > 2.0 - FRAME);
}

#[test]
fn a_profile_stretches_the_windup_and_the_signal_tells_the_true_length() {
    let mut arena = Arena::new();
    let agent = arena.add(Vec3::Z * 1.5, &json!({ "kind": "attack", "windup": 0.5 }));
    combat::set_profile(&mut arena.world.combat(), agent, 1, Some(profile(&[(Stat::WindupScale, 2.0, 2.0)])));
    assert_eq!(arena.until("attack_started").arguments[2], Argument::Value(1.0.into()));
    let started = arena.time;
    assert!((arena.until("attacked").time - started - 1.0).abs() < FRAME / 2.0);
}

#[test]
fn an_agent_can_strike_a_node_that_is_no_target() {
    let mut rig = crate::testing::Rig::new(json!({ "door": null }), json!({ "kind": "attack", "at": "door" }));
    rig.host.nodes.extend([(NodeId(2), Vec3::ZERO), (NodeId(9), Vec3::X)]);
    rig.set("door", Value::Node(NodeId(9)));
    rig.think(0.0);
    rig.think(0.6);
    assert_eq!(rig.world.brains.signals.back().unwrap().arguments[2], Some(Argument::Position(Vec3::X)));
}

#[test]
fn an_attack_with_no_windup_raises_a_warning() {
    let findings = program(json!({}), json!({ "kind": "attack", "windup": 0 })).findings;
    assert!(findings.iter().any(|finding| finding.severity == Severity::Warning("no_windup")));
}
