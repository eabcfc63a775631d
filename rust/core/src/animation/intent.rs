//! The inputs that animation takes from locomotion: the predicted trajectory.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Bearing;
use super::clip::Place;
use super::database::{Future, HORIZONS};
use crate::base::ids::AgentId;
use crate::locomotion::{Motion, TRAJECTORY_INTERVAL};

/// Meters a second. A slower agent does not turn to face its way.
pub(super) const CRAWL: f32 = 0.1;

/// The agent's predicted trajectory, relative to its present position and facing.
pub fn future_of(motion: &Motion, agent: AgentId) -> Option<Future> {
    let (pose, (gaze, turn_rate)) = (motion.pose(agent)?, motion.gaze(agent)?);
    let now = Place { position: pose.position.xz(), heading: pose.forward.xz() };
    let mut place = now;
    let places = motion.trajectory(agent)?.map(|point| {
        let step = point.xz() - place.position;
        let way = (step.length() > CRAWL * TRAJECTORY_INTERVAL).then_some(step);
        let aim = gaze.map(Vec3::xz).or(way).unwrap_or(place.heading);
        place =
            Place { position: point.xz(), heading: place.heading.rotate_towards(aim, turn_rate * TRAJECTORY_INTERVAL) };
        now.sees(place)
    });
    Some(HORIZONS.map(|seconds| places[(seconds / TRAJECTORY_INTERVAL).round() as usize - 1]))
}

/// The trajectory of one who goes straight on.
pub fn straight_on(bearing: &Bearing) -> Future {
    let now = Place { position: Vec2::ZERO, heading: bearing.facing.xz() };
    HORIZONS.map(|seconds| now.sees(Place { position: bearing.velocity.xz() * seconds, ..now }))
}
