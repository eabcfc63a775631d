//! The parabola of a jump, and whether a body has room for it.

use glam::{Vec3, Vec3Swizzles};

use super::level::{Hull, Level};

/// An arc rises this many meters over what it must clear, and this much more for each meter of its length.
const CLEARANCE: f32 = 0.35;
const CLEARANCE_PER_METRE: f32 = 0.05;
/// The lowest meters of a body are not tested, since its feet brush the ground at both ends.
const ANKLE: f32 = 0.15;
/// The density for an arc that is about to be jumped.
const CAREFUL: f32 = 3.0;
/// In meters. A wider body counts as this wide in spacing the places that are tried.
const LONGEST_STRIDE: f32 = 0.5;

/// The way of a body's feet through the air. Its shape is the same under any gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    pub from: Vec3,
    pub to: Vec3,
    /// The height of its highest point.
    pub top: f32,
}

impl Arc {
    /// The usual arc over something whose top is at the height `over`.
    pub fn over(from: Vec3, to: Vec3, over: f32) -> Self {
        Self { from, to, top: over.max(from.y).max(to.y) + Self::clearance(from.xz().distance(to.xz())) }
    }

    pub fn clearance(length: f32) -> f32 {
        CLEARANCE + CLEARANCE_PER_METRE * length
    }

    /// The lowest of a few arcs that the body has room for. None is more than `extra` meters higher than the usual one.
    pub fn find(from: Vec3, to: Vec3, extra: f32, body: Hull, level: &mut dyn Level) -> Option<Self> {
        const STEP: f32 = 0.4;
        let usual = Self::over(from, to, f32::MIN);
        let mut arcs =
            (0..=(extra / STEP).ceil() as u32).map(|step| Self { top: usual.top + step as f32 * STEP, ..usual });
        arcs.find(|arc| arc.is_clear(body, CAREFUL, level))
    }

    /// The square roots of its rise and its fall, to which their times are in proportion.
    fn roots(&self) -> [f32; 2] {
        [self.from.y, self.to.y].map(|end| (self.top - end).sqrt())
    }

    /// The upward speed at its start, and the seconds that it takes.
    pub fn launch(&self, gravity: f32) -> (f32, f32) {
        let [up, down] = self.roots();
        ((2.0 * gravity).sqrt() * up, (2.0 / gravity).sqrt() * (up + down))
    }

    /// After a share of its time.
    pub fn point(&self, share: f32) -> Vec3 {
        let [up, down] = self.roots();
        self.from.lerp(self.to, share).with_y(self.top - (share * (up + down) - up).powi(2))
    }

    /// It tries `density` places for each radius or half height of the way.
    pub fn is_clear(&self, body: Hull, density: f32, level: &mut dyn Level) -> bool {
        let ankle = ANKLE.min(body.half_height);
        let tested = Hull::cylinder(body.radius * 0.95, body.half_height - ankle / 2.0);
        let level_strides = self.from.xz().distance(self.to.xz()) / body.radius.clamp(0.1, LONGEST_STRIDE);
        let count = (level_strides.max((2.0 * self.top - self.from.y - self.to.y) / body.half_height) * density)
            .ceil()
            .max(4.0) as u32;
        // What stops a jump is mostly near its middle.
        let mut steps = (count / 2..count).chain((1..count / 2).rev());
        steps.all(|step| {
            !level.fills(self.point(step as f32 / count as f32) + Vec3::Y * (ankle + tested.half_height), tested)
        })
    }
}
