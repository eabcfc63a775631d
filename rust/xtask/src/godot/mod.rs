//! Finding Godot, and judging what it prints.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::process::{self, Watched};

pub fn find() -> Result<PathBuf> {
    let cached = env::home_dir().context("no home folder")?.join(".cache/godot-debian/bin/godot");
    let godot = env::var_os("GODOT").map_or(cached, PathBuf::from);
    process::output(Command::new(&godot).arg("--version")).context("set GODOT to Godot 4.6")?;
    Ok(godot)
}

/// Whether a line of Godot's output starts an error, a warning or a report of leaks. Godot exits 0 after all of them.
pub fn is_complaint(line: &str) -> bool {
    ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:"].iter().any(|start| line.starts_with(start))
        || is_panic(line)
}

pub fn is_panic(line: &str) -> bool {
    line.contains("[panic") || line.contains("panicked at")
}

/// Runs Godot to its end and returns what it printed. Any complaint is an error.
pub fn run_cleanly(command: Command, patience: Duration) -> Result<Vec<String>> {
    let mut godot = Watched::start(command, patience)?;
    let lines: Vec<String> = std::iter::from_fn(|| godot.next_line()).collect();
    let ending = godot.finish();
    // The editor reports its progress as `[  50% ] step`.
    let log = || lines.iter().filter(|line| !line.is_empty() && !line.starts_with("[ ")).cloned().collect::<Vec<_>>();
    match ending {
        Err(error) => bail!("{error}\n{}", log().join("\n")),
        Ok(()) if lines.iter().any(|line| is_complaint(line)) => bail!("Godot complained\n{}", log().join("\n")),
        Ok(()) => Ok(lines),
    }
}
