//! Judging what Godot prints. It exits with 0 after script errors, panics and leaks.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::process::Watched;

/// Starts the lines that our scripts address to xtask.
pub const MARK: &str = "@@wits ";

/// Warnings about the machine or the engine, which no change to Wits could cause or cure.
const NOISE: [&str; 4] = [
    // Xvfb's software driver has no V-Sync, whichever mode is asked for.
    "WARNING: Could not set V-Sync mode",
    // Frames that run flat out on a busy machine outpace Jolt's worker threads. It waits for them.
    "WARNING: Jolt Physics job system exceeded",
    // Godot without threads never frees its own groups of tasks.
    "ERROR: Pages in use exist at exit in PagedAllocator: N16WorkerThreadPool5GroupE",
    // Godot for the web with threads says this as it ends, in an empty project too.
    "ERROR: Attempt of waiting to finish on a thread that was never started.",
];

/// Whether a line starts an error, a warning or a report of leaks.
pub fn is_complaint(line: &str) -> bool {
    if NOISE.iter().any(|start| line.starts_with(start)) {
        return false;
    }
    ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:"].iter().any(|start| line.starts_with(start))
        || is_panic(line)
}

pub fn is_panic(line: &str) -> bool {
    line.contains("[panic") || line.contains("panicked at")
}

/// Runs Godot to its end and returns what it printed. Any complaint is an error.
pub fn run_cleanly(command: Command, patience: Duration) -> Result<String> {
    let mut godot = Watched::start(command, patience)?;
    // The editor reports its progress as `[  50% ] step`.
    let lines: Vec<_> = godot.by_ref().filter(|line| !line.is_empty() && !line.starts_with("[ ")).collect();
    let log = lines.join("\n");
    match godot.finish() {
        Err(error) => bail!("{error}\n{log}"),
        Ok(()) if lines.iter().any(|line| is_complaint(line)) => bail!("Godot complained\n{log}"),
        Ok(()) => Ok(log),
    }
}
