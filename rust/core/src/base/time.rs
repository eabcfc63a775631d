//! Game time as whole numbers, so that sums are exact and a loaded game goes on as the saved one would have.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// A moment or a duration in flicks: 1/705,600,000 s, which divides every usual frame rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Flicks")]
pub struct Time(pub i64);

/// A deserialized [`Time`], before it is clamped to a safe range.
#[derive(Deserialize)]
struct Flicks(i64);

impl From<Flicks> for Time {
    fn from(flicks: Flicks) -> Self {
        Self::bounded(flicks.0)
    }
}

const FLICKS_PER_SECOND: f64 = 705_600_000.0;

impl Time {
    pub const ZERO: Self = Self(0);
    /// About a century. Sums of a few of these do not overflow.
    pub const NEVER: Self = Self(i64::MAX / 4);
    /// 0.1 ms of tolerance on deadlines, so that the rounding error of an `f32` such as 0.6 does not delay one by a
    /// frame.
    pub(crate) const SLACK: Self = Self(70_560);

    /// Negative and NaN durations are zero, and huge ones are [`Time::NEVER`].
    pub fn from_seconds(seconds: f64) -> Self {
        Self(((seconds * FLICKS_PER_SECOND + 0.5) as i64).clamp(0, Self::NEVER.0))
    }

    /// For flicks that may come from a damaged save. It leaves room for a duration of [`Time::NEVER`] after any real moment.
    #[inline]
    pub fn bounded(flicks: i64) -> Self {
        Self(flicks.clamp(-2 * Self::NEVER.0, 2 * Self::NEVER.0))
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / FLICKS_PER_SECOND
    }

    /// Whether this moment is at or past `deadline`.
    pub fn reached(self, deadline: Self) -> bool {
        self.0.saturating_add(Self::SLACK.0) >= deadline.0
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windup_ends_on_the_exact_frame_at_any_frame_rate() {
        for rate in [30, 50, 60, 120, 145] {
            let step = Time::from_seconds(1.0 / f64::from(rate));
            let deadline = Time::from_seconds(f64::from(0.6_f32));
            let frames = (1..).find(|&frame| Time(step.0 * frame).reached(deadline));
            assert_eq!(frames, Some(i64::from(rate) * 6 / 10));
        }
    }

    #[test]
    fn senseless_durations_are_zero_or_never() {
        assert_eq!(Time::from_seconds(f64::NAN), Time::ZERO);
        assert_eq!(Time::from_seconds(-1.0), Time::ZERO);
        assert_eq!(Time::from_seconds(f64::INFINITY), Time::NEVER);
    }
}
