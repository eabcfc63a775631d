//! Proving that nothing is within a solid body's reach, so that it can be placed and need not slide.
//!
//! It asks again before it has moved by its own radius, so whatever appears meanwhile is met while sliding can still push
//! the body out on the near side.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::flat;
use super::ground::GroundTracker;
use super::setup::{BodyInfo, Probe};

/// The reach that a glider asks for, as shares of its radius: first in the open, then along a wall.
const REACHES: [f32; 2] = [0.8, 0.2];
/// Seconds for which a clear reach is believed.
const TRUST: f32 = 0.2;
/// Seconds of sliding before gliding is tried again.
const RETRY: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gliding {
    /// Nothing is within `reach` meters of a body at `clear_at`.
    clear_at: Vec3,
    reach: f32,
    trusted_for: f32,
    suspended_for: f32,
    /// Seconds until the longest reach is tried again, after it has failed.
    cramped_for: f32,
}

impl Gliding {
    pub fn forget(&mut self) {
        self.trusted_for = 0.0;
    }

    pub fn suspend(&mut self) {
        (self.suspended_for, self.trusted_for) = (RETRY, 0.0);
    }

    /// Lets time pass, and says whether the body must still slide.
    pub fn is_suspended(&mut self, delta: f32) -> bool {
        self.suspended_for -= delta;
        self.suspended_for > 0.0
    }

    /// Whether a body may take a step of `step` meters that ends at `feet`.
    #[inline]
    pub fn allows(
        &mut self,
        (feet, step): (Vec3, f32),
        body: &BodyInfo,
        ground: &GroundTracker,
        delta: f32,
        probe: &mut impl Probe,
    ) -> bool {
        self.trusted_for -= delta;
        self.suspended_for -= delta;
        self.cramped_for -= delta;
        if self.trusted_for > 0.0 && flat(feet - self.clear_at).length_squared() <= self.reach * self.reach {
            return true;
        } else if self.suspended_for > 0.0 {
            return false;
        }
        let is_cramped = self.cramped_for > 0.0 && step < REACHES[1] * body.radius;
        let reaches = REACHES.into_iter().skip(is_cramped.into()).map(|share| share * body.radius);
        let found = reaches
            .filter(|&reach| reach > step)
            .find(|&reach| probe.is_clear(feet, ground.highest_within(body.radius + reach)..body.height, reach));
        let Some(reach) = found.filter(|_| probe.is_held_down()) else {
            self.suspend();
            return false;
        };
        if !is_cramped && reach < REACHES[0] * body.radius {
            self.cramped_for = TRUST;
        }
        (self.clear_at, self.reach, self.trusted_for) = (feet, reach, TRUST);
        true
    }
}
