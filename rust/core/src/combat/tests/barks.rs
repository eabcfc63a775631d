//! Tests of barks: cooldowns, earshot and priorities.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::arena::Arena;
use crate::decide::run::{Argument, Change};

fn lines(arena: &Arena) -> Vec<String> {
    let text = |argument: &Argument| if let Argument::Value(line) = argument { line.to_string() } else { "".into() };
    arena.all("barked").iter().map(|heard| text(&heard.arguments[0])).collect()
}

fn on_sight() -> Json {
    json!({ "kind": "bark", "condition": "target.visible", "line": "Contact, {bearing}!", "variants": ["There!"] })
}

#[test]
fn a_squad_that_sees_the_player_together_calls_out_once_in_each_cooldown() {
    let mut arena = Arena::new();
    arena.ring(6, 10.0, &on_sight());
    arena.run(10.0);
    assert_eq!(lines(&arena).len(), 1);
    arena.run(1.0);
    assert_eq!(lines(&arena).len(), 2);
}

#[test]
fn agents_out_of_earshot_each_call_out_their_own_bearing() {
    let mut arena = Arena::new();
    let root = json!({ "kind": "bark", "condition": "target.visible", "line": "{bearing}" });
    let agents = arena.ring(8, 50.0, &root);
    arena.run(1.0);
    arena.heard.sort_by_key(|heard| agents.iter().position(|&agent| agent == heard.agent));
    assert_eq!(lines(&arena), ["north", "northwest", "west", "southwest", "south", "southeast", "east", "northeast"]);
}

#[test]
fn an_urgent_line_cuts_in_and_others_wait_for_silence() {
    let mut arena = Arena::new();
    for (line, priority) in [("Nice day.", 0), ("Grenade!", 5), ("Reloading.", 1)] {
        arena.add(Vec3::Z, &json!({ "kind": "bark", "line": line, "priority": priority }));
        arena.run(0.5);
    }
    assert_eq!(lines(&arena), ["Nice day.", "Grenade!"]);
    arena.run(0.7);
    assert_eq!(lines(&arena), ["Nice day.", "Grenade!", "Reloading."]);
}

#[test]
fn a_speaker_that_is_gone_or_switched_off_silences_nobody() {
    for is_freed in [true, false] {
        let mut arena = Arena::new();
        arena.ring(2, 5.0, &on_sight());
        let speaker = arena.until("barked").agent;
        if is_freed {
            arena.change(speaker, Change::Remove)
        } else {
            arena.world.brains.schedule(speaker, None)
        }
        arena.run(0.5);
        assert_eq!(lines(&arena).len(), 2);
    }
}
