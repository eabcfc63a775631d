//! The audio of barks.

use godot::classes::node::InternalMode;
use godot::classes::{AudioStream, AudioStreamPlayer, AudioStreamPlayer2D, AudioStreamPlayer3D};
use godot::prelude::*;
use wits_core::combat::{BEARING, BEARINGS};

use crate::report;

const PLAYER_NAME: &str = "Voice";

/// Plays the stream that `lines` has for `line`, if any, from `body`. May run scripts.
pub fn speak(body: &mut Gd<Node>, lines: &VarDictionary, line: &str) {
    let is_pattern_of_line = |key: String| BEARINGS.iter().any(|bearing| key.replace(BEARING, bearing) == line);
    let by_pattern = || lines.iter_shared().find(|entry| is_pattern_of_line(entry.0.to_string())).map(|entry| entry.1);
    let Some(stream) = lines.get(line).or_else(by_pattern).filter(|stream| !stream.is_nil()) else { return };
    if stream.try_to::<Gd<AudioStream>>().is_err() {
        let problem = format_args!("its profile's voice holds {stream} for \"{line}\". Give it an AudioStream.");
        return report::error(report::node_name(body), problem);
    }
    let mut player = body.get_node_or_null(PLAYER_NAME).unwrap_or_else(|| add_player(body));
    if !player.has_method("set_stream") {
        let problem = "it is no audio player, so barks are silent. Rename it, or make it an AudioStreamPlayer3D.";
        return report::error(report::node_name(&player), problem);
    }
    player.set("stream", &stream);
    if player.is_inside_tree() {
        player.call("play", &[]);
    }
}

fn add_player(body: &mut Gd<Node>) -> Gd<Node> {
    let mut player: Gd<Node> = if body.is_class("Node3D") {
        AudioStreamPlayer3D::new_alloc().upcast()
    } else if body.is_class("Node2D") {
        AudioStreamPlayer2D::new_alloc().upcast()
    } else {
        AudioStreamPlayer::new_alloc().upcast()
    };
    player.set_name(PLAYER_NAME);
    body.add_child_ex(&player).internal(InternalMode::BACK).done();
    player
}
