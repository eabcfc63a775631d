//! The colliders that stay where they are, from which air space and jumps are worked out.

use glam::{BVec3, Vec3, Vec3Swizzles};

use crate::base::physics::{Boxes, Physics, Ray};

/// What holds a body, about its center and in meters: an upright cylinder, or a box for a 2D body that never turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hull {
    /// Along x, for a box.
    pub radius: f32,
    pub half_height: f32,
    /// Along z. Only a box has one.
    pub half_depth: Option<f32>,
}

impl Hull {
    pub const fn cylinder(radius: f32, half_height: f32) -> Self {
        Self { radius, half_height, half_depth: None }
    }

    pub fn is_round(self) -> bool {
        self.half_depth.is_none()
    }

    pub fn grown(self, by: f32) -> Self {
        self.padded(by, by)
    }

    pub fn padded(self, aside: f32, up: f32) -> Self {
        let half_depth = self.half_depth.map(|it| it + aside);
        Self { radius: self.radius + aside, half_height: self.half_height + up, half_depth }
    }

    /// So that bodies of nearly one size can share what is worked out for them.
    pub fn rounded_up(self, step: f32) -> Self {
        let up = |metres: f32| (metres / step - 0.01).ceil() * step;
        Self { radius: up(self.radius), half_height: up(self.half_height), half_depth: self.half_depth.map(up) }
    }

    pub fn half_size(self) -> Vec3 {
        Vec3::new(self.radius, self.half_height, self.half_depth.unwrap_or(self.radius))
    }
}

/// Of a box about the origin.
pub fn corners(half_size: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |index| Vec3::select(BVec3::from([1, 2, 4].map(|bit| index & bit != 0)), half_size, -half_size))
}

/// What a body meets of the level: walls, floors and doors, but no characters and no loose things.
pub trait Level {
    /// Whether anything is in a box along the world's axes.
    fn fills_box(&mut self, centre: Vec3, half_size: Vec3) -> bool;

    fn fills(&mut self, centre: Vec3, hull: Hull) -> bool;

    /// The share of the way that a hull gets, if something stops it. What it starts in does not.
    fn sweep(&mut self, from: Vec3, to: Vec3, hull: Hull) -> Option<f32>;

    /// Where a line first meets something.
    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3>;

    /// The height of the first thing within `depth` meters under `from`.
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<f32> {
        self.ray(from, from - Vec3::Y * depth).map(|hit| hit.y)
    }
}

impl Level for Boxes {
    fn fills_box(&mut self, centre: Vec3, half_size: Vec3) -> bool {
        self.solids.iter().any(|solid| (solid.centre - centre).abs().cmplt(solid.size / 2.0 + half_size).all())
    }

    fn fills(&mut self, centre: Vec3, hull: Hull) -> bool {
        if !hull.is_round() {
            return self.fills_box(centre, hull.half_size());
        }
        let mut gaps = self.solids.iter().map(|solid| (solid.centre - centre).abs() - solid.size / 2.0);
        gaps.any(|gap| gap.y < hull.half_height && gap.max(Vec3::ZERO).xz().length() < hull.radius)
    }

    fn sweep(&mut self, from: Vec3, to: Vec3, hull: Hull) -> Option<f32> {
        /// In meters.
        const STEP: f32 = 0.04;
        let count = (from.distance(to) / STEP).ceil();
        let mut is_stopped = |step: u32| self.fills(from.lerp(to, step as f32 / count.max(1.0)), hull);
        let first_free = (0..=count as u32).find(|&step| !is_stopped(step))?;
        (first_free + 1..=count as u32).find(|&step| is_stopped(step)).map(|step| (step - 1) as f32 / count)
    }

    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.cast(&Ray::new(from, to, u32::MAX)).map(|hit| hit.position)
    }
}
