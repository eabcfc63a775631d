//! Easing: of what an animator shows, and of where a head points.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Bearing;

/// The radians by which a head turns aside, and up or down.
const MOST_TURN: [f32; 2] = [1.25, 0.8];
/// Seconds in which it gets most of the way to a new direction, and in which it starts or stops looking.
const TURN_TIME: f32 = 0.07;
const FADE_TIME: f32 = 0.15;

/// The share of what is left that is made up in `delta`, if most of it is in `seconds`.
fn eased(delta: f32, seconds: f32) -> f32 {
    if seconds > 0.0 { 1.0 - (-delta / seconds).exp() } else { 1.0 }
}

/// An agent's movement, smoothed.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// In its own frame, as [`Bearing::own`] has it.
    pub stride: Vec2,
    /// Radians a second, to its left.
    pub turn: f32,
    facing: Option<Vec3>,
}

impl Pace {
    pub fn follow(&mut self, bearing: &Bearing, velocity: Vec3, delta: f32, smoothing: f32) {
        /// It is there from this near, so that a blend space gets back to exactly its idle.
        const NEAR: f32 = 0.01;
        let before = self.facing.replace(bearing.facing).unwrap_or(bearing.facing);
        let turn = if delta > 0.0 { -before.xz().angle_to(bearing.facing.xz()) / delta } else { 0.0 };
        let (now, wish) = (self.stride.extend(self.turn), bearing.own(velocity).extend(turn));
        let next = if now.abs_diff_eq(wish, NEAR) { wish } else { now.lerp(wish, eased(delta, smoothing)) };
        (self.stride, self.turn) = (next.truncate(), next.z);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Gaze {
    /// Of length 1, in the world.
    pub direction: Vec3,
    /// How far it overrides the clip, from 0 to 1.
    pub weight: f32,
}

impl Gaze {
    /// Turns towards `wish` as far as a neck allows, or back.
    pub fn turn(&mut self, wish: Option<Vec3>, facing: Vec3, delta: f32) {
        let angles = |way: Vec3| {
            let aside = way.xz().try_normalize().map_or(0.0, |way| facing.xz().angle_to(way));
            Vec2::new(aside, way.y.atan2(way.xz().length())).clamp(-Vec2::from(MOST_TURN), MOST_TURN.into())
        };
        let now = if self.weight > 0.0 { angles(self.direction) } else { Vec2::ZERO };
        let next = now.lerp(wish.map_or(Vec2::ZERO, angles), eased(delta, TURN_TIME));
        self.direction = facing.rotate_y(-next.x) * next.y.cos() + Vec3::Y * next.y.sin();
        self.weight = (self.weight + if wish.is_some() { delta } else { -delta } / FADE_TIME).clamp(0.0, 1.0);
    }
}
