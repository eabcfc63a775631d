//! Why an agent chose as it did. Nothing is recorded, or even worded, unless somebody watches.

use std::collections::VecDeque;

use crate::time::Time;

const MOST_REASONS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub time: Time,
    /// The path of the task that chose.
    pub path: String,
    pub text: String,
    /// What it chose among, such as a utility's options.
    pub scores: Vec<(String, f64)>,
}

/// The latest reasons, the oldest first.
#[derive(Debug, Default)]
pub struct Trace {
    pub reasons: VecDeque<Reason>,
}

impl Trace {
    /// A reason that repeats the last one replaces it, so a choice made in every think does not push out the others.
    pub fn add(&mut self, reason: Reason) {
        self.reasons.pop_back_if(|last| last.path == reason.path && last.text == reason.text);
        if self.reasons.len() == MOST_REASONS {
            self.reasons.pop_front();
        }
        self.reasons.push_back(reason);
    }
}
