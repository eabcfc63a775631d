//! A clip, sampled at even times.

use glam::{Vec2, Vec3};

/// Where a character stands and looks, seen from above: `x` is X and `y` is Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub position: Vec2,
    /// Of length 1.
    pub heading: Vec2,
}

impl Place {
    /// `other` relative to this place, which is taken as the origin with its heading along `x`.
    pub fn sees(self, other: Self) -> Self {
        let back = Vec2::new(self.heading.x, -self.heading.y);
        Self { position: back.rotate(other.position - self.position), heading: back.rotate(other.heading) }
    }

    /// The reverse of [`Place::sees`].
    fn then(self, step: Self) -> Self {
        Self {
            position: self.position + self.heading.rotate(step.position),
            heading: self.heading.rotate(step.heading),
        }
    }
}

/// One sample of a clip: the root's place and the pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub root: Place,
    /// The positions of the bones that are matched, relative to the root. Every frame of every clip has the same ones.
    pub joints: Vec<Vec3>,
}

/// An animation, sampled at even times for motion matching.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub seconds: f32,
    pub loops: bool,
    /// The first is at the very start and the last at the very end, so there are at least two.
    pub frames: Vec<Frame>,
}

impl Clip {
    pub(super) fn steps(&self) -> usize {
        self.frames.len().saturating_sub(1)
    }

    pub(super) fn interval(&self) -> f32 {
        self.seconds / self.steps() as f32
    }

    /// Where the root is, `seconds` after a frame and as seen from it. Past the end a loop goes round again, and any
    /// other clip goes straight on as it ended.
    pub(super) fn ahead(&self, frame: usize, seconds: f32) -> Place {
        let (last, target) = (self.steps(), frame as f32 + seconds / self.interval());
        let (start, end) = (self.frames[0].root, self.frames[last].root);
        let place = if target < last as f32 {
            self.between(target)
        } else if self.loops {
            let rounds = (target / last as f32) as usize;
            let lap_start = (0..rounds).fold(start, |place, _| place.then(start.sees(end)));
            lap_start.then(start.sees(self.between(target % last as f32)))
        } else {
            let step = end.position - self.frames[last - 1].root.position;
            Place { position: end.position + step * (target - last as f32), ..end }
        };
        self.frames[frame].root.sees(place)
    }

    fn between(&self, frame: f32) -> Place {
        let [a, b] = [0, 1].map(|next| self.frames[(frame as usize + next).min(self.steps())].root);
        let heading = a.heading.lerp(b.heading, frame.fract()).normalize_or(a.heading);
        Place { position: a.position.lerp(b.position, frame.fract()), heading }
    }
}
