//! Printing and counting results.

use anyhow::{Result, anyhow};

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: Vec<String>,
}

impl Tally {
    pub fn record(&mut self, name: &str, result: Result<()>) {
        match result {
            Ok(()) => {
                println!("ok    {name}");
                self.passed += 1;
            }
            Err(error) => {
                println!("FAIL  {name}");
                format!("{error:#}").lines().for_each(|line| println!("        {line}"));
                self.failed.push(name.to_owned());
            }
        }
    }

    /// Prints the summary, and says whether all passed.
    pub fn close(mut self) -> bool {
        if self.passed == 0 && self.failed.is_empty() {
            self.record("finding tests", Err(anyhow!("no test's path or name contains the filter")));
        }
        println!();
        self.failed.iter().for_each(|name| println!("failed: {name}"));
        println!("{} passed, {} failed", self.passed, self.failed.len());
        self.failed.is_empty()
    }
}
