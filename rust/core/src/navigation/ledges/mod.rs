//! Navigation in a 2D level that is seen from the side: ledges to walk along, and leaps between them.
//!
//! Places are in meters, with +Y down, and are those of a body's origin. Each size of body has a [`Graph`] of its own.
//!
//! | step | in |
//! |---|---|
//! | the colliders, as the engine gives them | this file |
//! | where a body has room, and where it stands | `columns` |
//! | the fixed level and the moving platforms together | `graph` |
//! | jumps and drops | `leaps` |
//! | a route over them | `search` |

mod columns;
mod graph;
mod leaps;
mod search;

use std::sync::Arc;

use glam::Vec2;

pub use self::graph::{Graph, Ledge, Platformer, Spot};
pub use self::leaps::{Leap, Trajectory};
pub use self::search::RouteSearch;
use crate::base::ids::NodeId;

/// A platform's trail has a point at least every this many meters, until it has the most points.
const TRAIL_SPACING: f32 = 0.25;
const LONGEST_TRAIL: usize = 96;
/// Seconds after its trail last grew for which a platform may yet go somewhere new.
const LEARNING: f32 = 4.0;

/// A convex collider: all that is within `radius` of an outline. Tiles share their outlines.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub outline: Arc<[Vec2]>,
    pub position: Vec2,
    pub radius: f32,
    /// It stops only what comes down on it.
    pub is_one_way: bool,
    pub layers: u32,
}

/// Colliders that move together.
#[derive(Clone, Debug, Default)]
pub struct Platform {
    pub node: NodeId,
    solids: Vec<Solid>,
    /// Rises when `solids` change.
    revision: u32,
    /// From where `solids` are to where it is now, and how far it went in the last frame.
    offset: Vec2,
    step: Vec2,
    velocity: Vec2,
    /// The offsets that it has been seen at, and the seconds since the last was added.
    trail: Vec<Vec2>,
    trail_age: f32,
    /// The trail has been thinned this many times.
    thinnings: i32,
}

/// The box round a character or a loose thing that no brain moves.
#[derive(Clone, Copy, Debug)]
pub struct Blocker {
    pub centre: Vec2,
    pub half_size: Vec2,
    pub layers: u32,
}

/// A level's colliders.
#[derive(Default)]
pub struct SideView {
    fixed: Vec<Solid>,
    platforms: Vec<Platform>,
    pub blockers: Vec<Blocker>,
    /// Rises when the fixed colliders change, or a platform comes or goes.
    revision: u32,
    /// Rises with that, and whenever a platform's trail grows.
    trails: u32,
}

impl SideView {
    /// Platforms that are not `kept` are dropped.
    pub fn set_fixed(&mut self, solids: Vec<Solid>, kept: impl Fn(NodeId) -> bool) {
        self.platforms.retain(|platform| kept(platform.node));
        (self.fixed, self.revision, self.trails) = (solids, self.revision.wrapping_add(1), self.trails.wrapping_add(1));
    }

    /// Adds a platform, or gives it other colliders, which are where it is at no offset.
    pub fn set_platform(&mut self, node: NodeId, solids: Vec<Solid>) {
        match self.platforms.iter_mut().find(|platform| platform.node == node) {
            Some(platform) => (platform.solids, platform.revision) = (solids, platform.revision.wrapping_add(1)),
            None => {
                self.platforms.push(Platform { node, solids, trail: vec![Vec2::ZERO], ..Platform::default() });
                self.revision = self.revision.wrapping_add(1);
            }
        }
        self.trails = self.trails.wrapping_add(1);
    }

    /// Says where a platform is, `delta` seconds after the last time.
    pub fn move_platform(&mut self, node: NodeId, offset: Vec2, delta: f32) {
        let Some(platform) = self.platforms.iter_mut().find(|platform| platform.node == node) else { return };
        platform.step = offset - std::mem::replace(&mut platform.offset, offset);
        (platform.velocity, platform.trail_age) = (platform.step / delta.max(1e-6), platform.trail_age + delta);
        if platform.trail.iter().all(|known| known.distance(offset) > TRAIL_SPACING * 2_f32.powi(platform.thinnings)) {
            if platform.trail.len() == LONGEST_TRAIL {
                platform.trail = platform.trail.iter().copied().step_by(2).collect();
                platform.thinnings += 1;
            }
            platform.trail.push(offset);
            (platform.trail_age, self.trails) = (0.0, self.trails.wrapping_add(1));
        }
    }

    pub fn has_platforms(&self) -> bool {
        !self.platforms.is_empty()
    }

    /// Whether some platform is still going where it has not been seen before.
    pub fn is_learning(&self) -> bool {
        self.platforms.iter().any(|platform| platform.trail_age < LEARNING)
    }

    /// While this stays the same, so do the numbers of the ledges.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Part 0 is the fixed level, and the others are the platforms.
    #[inline]
    fn platform(&self, part: u16) -> Option<&Platform> {
        self.platforms.get(usize::from(part).checked_sub(1)?)
    }

    /// How far a part is from where its ledges were worked out.
    #[inline]
    pub fn offset(&self, part: u16) -> Vec2 {
        self.platform(part).map_or(Vec2::ZERO, |platform| platform.offset)
    }

    /// How far it went in the last frame.
    #[inline]
    pub fn step(&self, part: u16) -> Vec2 {
        self.platform(part).map_or(Vec2::ZERO, |platform| platform.step)
    }

    pub fn velocity(&self, part: u16) -> Vec2 {
        self.platform(part).map_or(Vec2::ZERO, |platform| platform.velocity)
    }

    fn trail(&self, part: u16) -> &[Vec2] {
        self.platform(part).map_or(&[Vec2::ZERO], |platform| &platform.trail)
    }
}
