//! What animators show of an agent, and motion matching, which finds the time in a set of clips that best fits the present pose and the future trajectory.

mod clip;
mod cues;
mod database;
pub mod directions;
mod intent;
mod matcher;
#[cfg(test)]
mod tests;

pub use self::clip::{Clip, Frame, Place};
pub use self::cues::{Cues, state_for};
pub use self::database::{Database, Future, HORIZONS, Moment};
pub use self::intent::{Bearing, bearing_of, future_of, stride_of};
pub use self::matcher::{Matcher, Tuning};
