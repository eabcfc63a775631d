//! The crates' own tests.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Filter, Tally};
use crate::files;
use crate::process::{self, Watched};

const PATIENCE: Duration = Duration::from_secs(1200);

pub fn run(filter: &Filter, tally: &Tally) -> Result<()> {
    for (group, package) in [("core", "wits-core"), ("xtask", "xtask")] {
        let Some(texts) = filter.within(group) else { continue };
        eprintln!("Testing {package}");
        let mut command = process::cargo();
        command.args(["test", "--no-fail-fast", "--package", package, "--"]).args(texts);
        // The one ignored test needs these maps.
        if files::named_by("WITS_GRID_MAPS").is_some() {
            command.arg("--include-ignored");
        }
        let mut cargo = Watched::start(command, PATIENCE)?;
        let mut named_a_failure = false;
        for line in cargo.by_ref() {
            match line.strip_prefix("test ").and_then(|rest| rest.rsplit_once(" ... ")) {
                Some((name, "ok")) => tally.record(&format!("{group}::{name}"), Ok(())),
                Some((name, "FAILED")) => {
                    named_a_failure = true;
                    tally.record(&format!("{group}::{name}"), Err(anyhow!("see below")));
                }
                Some((name, result)) if result.starts_with("ignored") => {
                    tally.skip(&format!("{group}::{name}"), result.trim_start_matches("ignored, "));
                }
                _ if line.is_empty() || line.starts_with("running ") || line.starts_with("test result:") => {}
                _ => println!("{line}"),
            }
        }
        if !named_a_failure {
            tally.record_error(group, cargo.finish());
        }
    }
    Ok(())
}
