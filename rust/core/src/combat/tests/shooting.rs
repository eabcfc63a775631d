//! Tests of the `shoot` task: bursts, aim error, leading and friendly fire.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::arena::{Arena, FRAME, Heard, profile};
use crate::base::ids::{AgentId, NodeId};
use crate::base::round_robin::Turn;
use crate::combat::{self, Stat};
use crate::decide::run::Argument;

const PERFECT: [(Stat, f32); 3] = [(Stat::Accuracy, 1.0), (Stat::AimError, 0.0), (Stat::AimLead, 1.0)];

/// A shooter 20 m in front of the player, or behind.
fn range(side: f32, mut task: Json, values: &[(Stat, f32)]) -> (Arena, AgentId) {
    task["kind"] = "shoot".into();
    let mut arena = Arena::new();
    let agent = arena.add(Vec3::Z * 20.0 * side, &task);
    let values: Vec<_> = values.iter().map(|&(stat, value)| (stat, value, value)).collect();
    combat::set_profile(&mut arena.world.combat(), agent, 1, Some(profile(&values)));
    (arena, agent)
}

fn point(shot: &Heard) -> Vec3 {
    let Argument::Position(point) = shot.arguments[2] else { panic!("{shot:?} has no aim point") };
    point
}

/// From the player's chest to the next shot.
fn next_miss(arena: &mut Arena) -> Vec3 {
    point(arena.until("attacked")) - arena.player().position - Vec3::Y
}

#[test]
fn shots_come_in_bursts_until_the_ammunition_is_gone() {
    let (mut arena, _) = range(1.0, json!({ "shots": 3, "interval": 0.1, "ammo": "ammo" }), &[]);
    arena.run(10.0);
    assert_eq!(arena.story(), ["started attacked"; 5].join(" "));
    let gaps: Vec<f64> = arena.all("attacked").windows(2).map(|pair| pair[1].time - pair[0].time).collect();
    assert!([0, 1, 3].iter().all(|&index| (gaps[index] - 0.1).abs() < FRAME / 2.0), "{gaps:?}");
    assert!((1.4..1.6).contains(&gaps[2]), "the pause and a windup: {gaps:?}");
}

#[test]
fn only_the_first_shot_at_a_target_caught_unawares_misses_and_it_comes_alone() {
    let (mut arena, _) = range(-1.0, json!({ "shots": 3 }), &PERFECT);
    let (miss, warned) = (next_miss(&mut arena), arena.time);
    assert!((miss.x.abs() - 1.0).abs() < 0.01 && miss.y.abs() < 0.01, "{miss}");
    assert!((0..6).all(|_| next_miss(&mut arena).length() < 0.01));
    assert!(arena.all("attacked")[1].time - warned > 1.0);

    let (mut arena, _) = range(1.0, json!({}), &PERFECT);
    assert!(next_miss(&mut arena).length() < 0.02, "one who faces the shooter gets no warning");
}

#[test]
fn a_warning_shot_passes_behind_a_runner_however_badly_the_shooter_aims() {
    let (mut arena, _) = range(-1.0, json!({}), &[(Stat::Accuracy, 0.0), (Stat::AimLead, 0.0)]);
    arena.player().velocity = Vec3::X * 3.0;
    let miss = next_miss(&mut arena);
    assert!((miss.length() - 1.0).abs() < 0.1 && miss.x < -0.9, "{miss}");
}

#[test]
fn the_error_shrinks_while_the_target_stays_in_view_and_returns_when_it_has_hidden() {
    let values = [(Stat::Accuracy, 0.9), (Stat::AimError, 5.0), (Stat::AimTime, 6.0)];
    let (mut arena, _) = range(1.0, json!({ "shots": 1000, "interval": 0.05, "spread": 6 }), &values);
    let mean = |arena: &mut Arena| (0..20).map(|_| next_miss(arena).length()).sum::<f32>() / 20.0;
    let early = mean(&mut arena);
    arena.run(6.0);
    let late = mean(&mut arena);
    arena.scene.walls.add(Vec3::Z * 5.0, Vec3::splat(4.0));
    arena.run(1.0);
    arena.scene.walls.solids.clear();
    let again = mean(&mut arena);
    assert!(late < 0.21 && early > 4.0 * late && again > 4.0 * late, "{early} {late} {again}");
}

#[test]
fn the_aim_leads_or_trails_a_runner_by_the_same_at_any_think_rate() {
    for rate in [0.0, 3.0, 8.0] {
        // It runs at 2 m/s, and a shot takes about half a second.
        for (lead, ahead) in [(1.0, 1.0), (0.0, -0.3)] {
            let values = [PERFECT[0], PERFECT[1], (Stat::AimLead, lead)];
            let (mut arena, agent) = range(1.0, json!({ "projectile_speed": 40 }), &values);
            arena.world.brains.edit_turn(agent, |turn| *turn = Turn::new(rate, 0.0));
            (arena.player().position.x, arena.player().velocity.x) = (-5.0, 2.0);
            next_miss(&mut arena);
            let miss = next_miss(&mut arena);
            assert!((miss.x - ahead).abs() < 0.03, "{miss} at {rate} Hz with a lead of {lead}");
        }
    }
}

#[test]
fn a_slow_turner_holds_its_fire_until_it_faces_the_target() {
    let (mut arena, agent) = range(1.0, json!({}), &[(Stat::TurnRate, 45.0), (Stat::FieldOfView, 360.0)]);
    arena.player().position = Vec3::new(20.0, 0.0, 20.0);
    let started = arena.until("attack_started").time;
    assert!((1.9..2.4).contains(&started), "0.3 s to react, and 75° at 45° a second: {started}");
    assert!(arena.world.systems.motion.pose(agent).unwrap().forward.x > 0.95);
}

#[test]
fn a_laser_closes_in_smoothly_and_ends_where_the_shot_goes() {
    let (mut arena, agent) = range(1.0, json!({ "windup": 2, "sweep": 3 }), &PERFECT);
    assert_eq!(combat::aim_point(arena.world.combat_view(), agent), None);
    arena.until("attack_started");
    let mut laser = Vec::new();
    while arena.all("attacked").is_empty() {
        laser.push(combat::aim_point(arena.world.combat_view(), agent).unwrap());
        arena.frame();
    }
    laser.push(point(arena.all("attacked")[0]));
    assert_eq!(laser.len(), 121);
    assert!((laser[0].x.abs() - 3.0).abs() < 0.01);
    assert!(laser.windows(2).all(|pair| (pair[0].x.abs() - pair[1].x.abs() - 0.025).abs() < 0.002));
}

#[test]
fn no_shot_goes_through_an_ally() {
    // A comrade with a brain, and a hostage with none. Neither blocks sight.
    for has_brain in [true, false] {
        let (mut arena, _) = range(1.0, json!({}), &PERFECT);
        let place = Vec3::Z * 10.0;
        let node = if has_brain {
            let ally = arena.add(place, &json!({ "kind": "wait" }));
            arena.world.brains.agents[ally].body
        } else {
            let pose = *arena.player();
            let part = arena.scene.bodies.insert(pose);
            arena.show(part, NodeId(7), "enemy");
            NodeId(7)
        };
        arena.until("attack_started");
        arena.host.boxes.add(place + Vec3::new(0.6, 1.0, 0.0), Vec3::new(1.0, 2.0, 1.0)).node = node;
        arena.run(5.0);
        assert_eq!(arena.story(), "started cancelled");
        arena.host.boxes.solids[0].centre.x = 1.0;
        arena.until("attacked");
    }
}

#[test]
fn hiding_cancels_a_shot_and_blind_fire_goes_to_the_last_known_position() {
    for blind in [false, true] {
        let (mut arena, _) = range(1.0, json!({ "windup": 1, "blind": blind }), &PERFECT);
        arena.until("attack_started");
        arena.scene.walls.add(Vec3::Z * 5.0, Vec3::new(20.0, 9.0, 1.0));
        arena.player().position.x = 4.0;
        arena.run(1.5);
        assert_eq!(arena.story(), if blind { "started attacked" } else { "started cancelled" });
        assert!(arena.all("attacked").into_iter().all(|shot| point(shot).distance(Vec3::Y) < 0.01));
    }
}
