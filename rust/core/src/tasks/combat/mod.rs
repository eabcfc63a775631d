//! The combat tasks and facts: melee, shooting, attack tokens, detours and barks.

mod attack;
mod bark;
mod detour;
mod facts;
mod shoot;
mod timing;
mod token;

use glam::Vec3;

pub use self::facts::{FACTS, PROFILE_FACTS};
use crate::decide::prelude::*;

const FIGHT: Kind = Kind { family: "Combat", ..Kind::LEAF };

pub const KINDS: &[Kind] = &[attack::KIND, shoot::KIND, token::KIND, detour::KIND, bark::KIND];

/// Measured as `target.distance` is. It is 0 for an agent that has no position.
fn distance_to(cx: &Cx, place: Vec3) -> f32 {
    let size = super::reach::target_at(cx, place).map_or(crate::base::geometry::Size::PERSON, |target| target.size);
    super::reach::distance_to(cx, place, size).unwrap_or(0.0)
}
