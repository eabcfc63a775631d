//! From many wishes to one velocity.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// Each wish counts by its weight times its urgency.
    Weight,
    /// The same, but the wishes share a total of 1, first come first served.
    Priority,
}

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

    /// Zero when nothing was wished.
    pub fn velocity(&self) -> Vec3 {
        if self.total > 0.0 { self.sum / self.total } else { Vec3::ZERO }
    }
}
