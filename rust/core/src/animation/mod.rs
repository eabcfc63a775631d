//! What animators show of an agent, and motion matching, which finds the time in a set of clips that best fits the present pose and the future trajectory.

mod bearing;
mod clip;
mod cues;
mod database;
pub mod directions;
mod gaze;
mod intent;
mod matcher;
pub mod names;
mod stride;
#[cfg(test)]
mod tests;

pub use self::bearing::{Bearing, Mirror, Mirrors, attention, look_point};
pub use self::clip::{Clip, Frame, Place};
pub use self::cues::{Cues, state_for};
pub use self::database::{Database, Future, HORIZONS, Moment};
pub use self::gaze::{Gaze, Pace};
pub use self::intent::{future_of, straight_on};
pub use self::matcher::{Matcher, Tuning};
pub use self::stride::blended_speed;
