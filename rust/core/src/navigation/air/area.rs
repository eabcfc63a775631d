//! The space that a flyer must stay in, such as a fish's pond.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use crate::navigation::level::{Hull, Level, corners};

/// One convex part of an [`Area`]: a box or a cylinder, with a margin round it. That makes spheres and capsules too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    /// From the world to its own space. It has no scale.
    pub from_world: Affine3A,
    pub half_size: Vec3,
    pub is_round: bool,
    pub margin: f32,
}

impl Zone {
    /// Meters to its surface, which are negative inside.
    fn distance(&self, point: Vec3) -> f32 {
        let local = self.from_world.transform_point3(point).abs();
        let beyond = match self.is_round {
            true => Vec3::new(local.xz().length() - self.half_size.x, local.y - self.half_size.y, f32::MIN),
            false => local - self.half_size,
        };
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0) - self.margin
    }
}

/// The zones that a flyer's center stays in. With none, it may go anywhere.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    pub zones: Vec<Zone>,
    /// Meters that the center keeps from their surfaces.
    pub inset: f32,
}

impl Area {
    /// Meters by which a point is outside, which are negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.zones.iter().map(|zone| zone.distance(point) + self.inset).reduce(f32::min).unwrap_or(f32::MIN)
    }

    /// The nearest point that is `depth` meters inside.
    pub fn clamp(&self, mut point: Vec3, depth: f32) -> Vec3 {
        /// A corner takes one round for each of its sides.
        const ROUNDS: usize = 4;
        const NUDGE: f32 = 0.01;
        for _ in 0..ROUNDS {
            let excess = self.distance(point) + depth;
            if excess <= 0.0 {
                break;
            }
            let slope =
                Vec3::AXES.map(|axis| self.distance(point + axis * NUDGE) - self.distance(point - axis * NUDGE));
            point -= Vec3::from(slope).normalize_or_zero() * excess;
        }
        point
    }

    fn holds_box(&self, centre: Vec3, half_size: Vec3) -> bool {
        let holds = |zone: &Zone| corners(half_size).all(|corner| zone.distance(centre + corner) + self.inset <= 0.0);
        self.zones.is_empty() || self.zones.iter().any(holds)
    }
}

/// A level in which all outside an area is solid.
pub struct Confined<'a> {
    pub level: &'a mut dyn Level,
    pub area: &'a Area,
    /// The body that the area's inset allows for.
    pub body: Hull,
}

impl Confined<'_> {
    /// The share of a line that is inside, if it leaves.
    fn exit(&self, from: Vec3, to: Vec3) -> Option<f32> {
        /// In meters.
        const LEAST_STEP: f32 = 0.05;
        let (length, mut walked) = (from.distance(to), 0.0);
        let mut room = -self.area.distance(from);
        while room >= 0.0 && walked + room < length {
            let next = (walked + room.max(LEAST_STEP)).min(length);
            room = -self.area.distance(from.lerp(to, next / length));
            if room < 0.0 {
                return Some(walked / length);
            }
            walked = next;
        }
        None
    }
}

impl Level for Confined<'_> {
    fn fills_box(&mut self, centre: Vec3, half_size: Vec3) -> bool {
        !self.area.holds_box(centre, half_size - self.body.half_size()) || self.level.fills_box(centre, half_size)
    }

    fn fills(&mut self, centre: Vec3, hull: Hull) -> bool {
        self.area.distance(centre) + hull.radius - self.body.radius > 0.0 || self.level.fills(centre, hull)
    }

    fn sweep(&mut self, from: Vec3, to: Vec3, hull: Hull) -> Option<f32> {
        self.exit(from, to).into_iter().chain(self.level.sweep(from, to, hull)).reduce(f32::min)
    }

    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.level.ray(from, to)
    }
}
