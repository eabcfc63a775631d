//! Printing and counting results, from any thread.

use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow};

#[derive(Default)]
pub struct Tally(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    passed: usize,
    skipped: usize,
    failed: Vec<String>,
}

impl Tally {
    pub fn record(&self, name: &str, result: Result<()>) {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match result {
            Ok(()) => {
                println!("ok    {name}");
                counts.passed += 1;
            }
            Err(error) => {
                println!("FAIL  {name}\n        {}", format!("{error:#}").replace('\n', "\n        "));
                counts.failed.push(name.to_owned());
            }
        }
    }

    /// For a test that lacks something it needs.
    pub fn skip(&self, name: &str, reason: &str) {
        println!("skip  {name} ({reason})");
        self.0.lock().unwrap_or_else(PoisonError::into_inner).skipped += 1;
    }

    /// For a step that is no test, and so counts only when it fails.
    pub fn record_error(&self, name: &str, result: Result<()>) {
        if result.is_err() {
            self.record(name, result);
        }
    }

    /// Prints the summary, and says whether all passed.
    pub fn close(self) -> bool {
        if self.0.lock().is_ok_and(|counts| counts.passed == 0 && counts.failed.is_empty()) {
            self.record("finding tests", Err(anyhow!("no test that can run has the filter in its path or name")));
        }
        let counts = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        println!();
        counts.failed.iter().for_each(|name| println!("failed: {name}"));
        println!("{} passed, {} failed, {} skipped", counts.passed, counts.failed.len(), counts.skipped);
        counts.failed.is_empty()
    }
}
