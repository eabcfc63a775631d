//! Blends the desired velocities of several steering behaviors into one.

use glam::Vec3;

/// How a `steer` task combines its children's desired velocities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// A weighted average, in which each counts by its weight times its urgency.
    Weight,
    /// The same, but the weights are capped at a total of 1, which earlier children use up first.
    Priority,
}

/// The running weighted average of desired velocities in one think.
pub(super) struct Blend {
    rule: Rule,
    sum: Vec3,
    total: f32,
}

impl Blend {
    pub fn new(rule: Rule) -> Self {
        Self { rule, sum: Vec3::ZERO, total: 0.0 }
    }

    pub fn add(&mut self, velocity: Vec3, claim: f32) {
        let share = if self.rule == Rule::Priority { claim.min(1.0 - self.total) } else { claim };
        if share > 0.0 {
            self.sum += velocity * share;
            self.total += share;
        }
    }

    /// The blended velocity. Zero when nothing was added.
    pub fn velocity(&self) -> Vec3 {
        if self.total > 0.0 { self.sum / self.total } else { Vec3::ZERO }
    }
}
