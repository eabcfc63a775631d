//! Why an agent chose as it did, for the debugger. Nothing is recorded or formatted unless the agent is being traced.

use std::collections::VecDeque;

use crate::base::time::Time;
use crate::base::value::Value;

const MOST_REASONS: usize = 64;

/// The explanation of one decision by a task.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub time: Time,
    /// The path of the task that chose.
    pub path: String,
    pub text: String,
    /// What it chose among, such as a utility's options.
    pub scores: Vec<(String, f64)>,
    /// What a condition that `text` quotes read when it was tested: the offset at which each name ends, and its value.
    pub values: Vec<(usize, Value)>,
    /// Its sequence number in the trace.
    pub(super) serial: u64,
}

/// The latest reasons, the oldest first.
#[derive(Debug, Default)]
pub struct Trace {
    pub reasons: VecDeque<Reason>,
    /// While the recorder is on: the value of each of [`super::fact_names`] at the end of the last think.
    pub facts: Vec<Value>,
}

impl Trace {
    /// A reason that repeats its task's last one replaces that, so a choice made in every think does not push out the others.
    pub fn add(&mut self, reason: Reason) {
        let reason = Reason { serial: self.next_serial(), ..reason };
        let last = self.reasons.iter().rposition(|old| old.path == reason.path);
        if let Some(repeated) = last.filter(|&last| self.reasons[last].text == reason.text) {
            self.reasons.remove(repeated);
        }
        if self.reasons.len() == MOST_REASONS {
            self.reasons.pop_front();
        }
        self.reasons.push_back(reason);
    }

    /// The reasons that were added since the last call with this `bookmark`.
    pub fn since(&self, bookmark: &mut u64) -> impl Iterator<Item = &Reason> + use<'_> {
        // A bookmark past the end is from a trace that was dropped.
        let first = Some(std::mem::replace(bookmark, self.next_serial())).filter(|first| first <= bookmark);
        self.reasons.range(self.reasons.partition_point(|reason| reason.serial < first.unwrap_or(0))..)
    }

    fn next_serial(&self) -> u64 {
        self.reasons.back().map_or(0, |last| last.serial + 1)
    }
}
