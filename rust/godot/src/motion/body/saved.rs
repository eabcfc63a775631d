//! A body in a snapshot.

use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use super::Body;
use crate::convert::{to_core, to_godot};
use crate::motion::character::Character;
use crate::motion::saved::Rows;

#[derive(Serialize, Deserialize)]
pub struct SavedBody {
    /// Where the node was. Wits had last seen it at `known`.
    #[serde(with = "Rows")]
    actual: Transform3D,
    #[serde(with = "Rows")]
    known: Transform3D,
    forward: Vec3,
    lean: Option<[Vec3; 3]>,
    velocity: Vec3,
    on_floor: bool,
    roll: f32,
    momentum: [Vec3; 2],
}

impl Body {
    pub fn save(&self) -> SavedBody {
        SavedBody {
            actual: self.node.transform().unwrap_or(self.transform),
            known: self.transform,
            forward: self.forward,
            lean: self.lean.map(|lean| lean.rows.map(to_core)),
            velocity: self.velocity,
            on_floor: self.is_on_floor().unwrap_or_default(),
            roll: self.roll,
            momentum: self.momentum(),
        }
    }

    /// Returns whether the game has put the node back, give or take rounding. If not, the next look finds a teleport.
    pub fn resume(&mut self, saved: &SavedBody) -> bool {
        /// In meters, and in radians.
        const NEAR: f32 = 0.01;
        if !(saved.known.is_finite() && saved.forward.is_normalized()) {
            return false;
        }
        (self.transform, self.forward, self.velocity) = (saved.known, saved.forward, saved.velocity);
        self.roll = saved.roll;
        self.lean = saved.lean.map(|rows| Basis { rows: rows.map(to_godot) });
        self.show_facing();
        let (now, then) = (self.node.transform().unwrap_or(saved.known), saved.actual);
        now.origin.distance_to(then.origin) < NEAR
            && (0..3).all(|row| now.basis.rows[row].distance_to(then.basis.rows[row]) < NEAR)
    }

    /// Makes the node exactly as it was. May run its script.
    pub fn settle(&mut self, saved: &SavedBody, is_manual: bool) {
        if let Some(character) = &mut self.character {
            if !is_manual {
                character.set_velocity(saved.velocity);
            }
            // A slide goes by whether the last one ended on the floor, and only a snap can say so without one.
            if saved.on_floor
                && character.is_in_space()
                && let Character::Spatial(character) = character
                && !character.is_on_floor()
            {
                character.apply_floor_snap();
            }
        }
        self.live_rigid().iter_mut().filter(|_| !is_manual).for_each(|rigid| rigid.set_momentum(saved.momentum));
        if self.node.transform() != Some(saved.actual) {
            self.node.set_transform(&saved.actual);
        }
    }
}
