//! The inputs that animation takes from locomotion: the predicted trajectory and the local velocity.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clip::Place;
use super::database::{Future, HORIZONS};
use crate::base::ids::AgentId;
use crate::locomotion::{Motion, TRAJECTORY_INTERVAL};

/// Metres a second. A slower agent does not turn to face its way.
const CRAWL: f32 = 0.1;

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

/// The agent's ground velocity in its own frame: `x` to its right and `y` ahead. With `intended` it is the wanted
/// velocity, and otherwise the actual one.
pub fn stride_of(motion: &Motion, agent: AgentId, intended: bool) -> Option<Vec2> {
    let pose = motion.pose(agent)?;
    let velocity = if intended { motion.desired_velocity(agent) } else { pose.velocity };
    Some(Vec2::new(pose.forward.xz().perp_dot(velocity.xz()), pose.forward.xz().dot(velocity.xz())))
}

/// What a sprite must show of an agent.
#[derive(Clone, Copy)]
pub struct Bearing {
    /// The level way that it goes, or else faces. A facing takes time to turn, in which the sprite would walk backwards.
    pub direction: Vec3,
    /// Along the ground.
    pub velocity: Vec3,
    /// Its speed upwards, while it is in the air.
    pub rise: Option<f32>,
    pub is_upright: bool,
    pub is_flat: bool,
}

pub fn bearing_of(motion: &Motion, agent: AgentId) -> Option<Bearing> {
    let (mover, is_platformer) = (motion.movers.get(agent)?, motion.is_platformer(agent));
    let (velocity, rise) = match is_platformer {
        true => (mover.velocity * Vec3::X, -mover.velocity.z),
        false => (mover.velocity.with_y(0.0), mover.velocity.y),
    };
    let velocity = if mover.is_held && motion.is_at_rest(agent) { Vec3::ZERO } else { velocity };
    let follows_motion =
        mover.face_order.is_none() && mover.body.knock == Vec3::ZERO && velocity.length() > CRAWL && !is_platformer;
    Some(Bearing {
        direction: if follows_motion { velocity.normalize() } else { mover.forward },
        velocity,
        rise: (!mover.is_flying() && !motion.is_grounded(agent)).then_some(rise),
        is_upright: mover.info.is_upright,
        is_flat: mover.info.is_flat,
    })
}
