//! The candidates and scores of a position query, for the debugger.

use std::rc::Rc;

use glam::Vec3;

use crate::base::ids::NodeId;
use crate::base::time::Time;

/// A point that a query considers.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// On the ground.
    pub position: Vec3,
    /// The group's node or the designer's cover point that it stands for.
    pub node: NodeId,
    /// The sum of the tests so far.
    pub score: f32,
    pub verdict: Verdict,
}

/// What became of a candidate point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has not had every test. In a query that has ended, it could not have won.
    Open,
    /// Dropped by the test with this index.
    Dropped(u8),
    Passed,
}

/// Every candidate and score of one query, for the debugger.
#[derive(Clone, Debug)]
pub struct Report {
    /// On the agent's clock.
    pub time: Time,
    /// The path of the task that asked.
    pub path: Rc<str>,
    /// In the order in which they ran.
    pub tests: Vec<&'static str>,
    pub points: Vec<Candidate>,
    /// What each test added, point by point. NaN for a test that dropped the point, or did not run.
    pub scores: Vec<f32>,
    /// The winner's index.
    pub best: Option<usize>,
}

impl Report {
    pub fn scores_of(&self, point: usize) -> &[f32] {
        &self.scores[point * self.tests.len()..][..self.tests.len()]
    }
}
