//! What xtask can install by itself on Debian and its relatives.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{files, process};

/// Debian itself. Its relatives' mirrors do not carry the suite that has Godot.
pub fn is_host() -> bool {
    files::read(Path::new("/etc/os-release")).is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

/// Installs the missing ones, if this system has apt. Elsewhere, starting a missing program names it.
pub fn install(packages: &[&str]) -> Result<()> {
    if Path::new("/etc/debian_version").exists() { process::run(script("apt-install").args(packages)) } else { Ok(()) }
}

pub fn script(name: &str) -> Command {
    Command::new(files::root().join("rust/xtask/scripts").join(name))
}
