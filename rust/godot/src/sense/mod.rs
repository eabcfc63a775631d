//! The nodes that perceive and are perceived.

use wits_core::ids::SpaceId;
use wits_core::time::Time;

/// Gives the sensors that are due their turn, within the budget.
pub fn run(_space: SpaceId, _delta: Time) {}

/// Emits the oldest queued signal, if there is one.
pub fn emit_next() -> bool {
    false
}

pub fn close_space(_space: SpaceId) {}

pub fn shut_down() {}
