mod attack;
mod bark;
mod blow;
mod detour;
mod facts;
mod shoot;
mod token;

use glam::Vec3;

pub use self::facts::{FACTS, PROFILE_FACTS};
use crate::decide::prelude::*;

const FIGHT: Kind = Kind { family: "Combat", ..Kind::LEAF };

pub const KINDS: &[Kind] = &[attack::KIND, shoot::KIND, token::KIND, detour::KIND, bark::KIND];

/// Measured as `target.distance` is. An agent with no place of its own is within reach of everything.
fn distance_to(cx: &Cx, place: Vec3) -> f32 {
    super::perception::distance_to(cx, place).unwrap_or(0.0)
}
