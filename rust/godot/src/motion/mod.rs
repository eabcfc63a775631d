//! The engine's side of movement: reading and moving bodies, and asking for paths.

use wits_core::ids::SpaceId;
use wits_core::time::Time;

/// Reads where the bodies are.
pub fn gather(_space: SpaceId, _delta: Time) {}

/// Finds the paths that were asked for, within the budget, and moves every body.
pub fn act(_space: SpaceId, _delta: Time) {}

/// Emits the oldest queued signal, if there is one.
pub fn emit_next() -> bool {
    false
}

pub fn close_space(_space: SpaceId) {}

pub fn shut_down() {}
