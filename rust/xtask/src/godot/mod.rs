//! Finding Godot and its export template, or installing them.

use std::env::consts::ARCH;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use crate::{debian, files, process};

pub mod log;
mod official;

use official::Release;

/// The oldest Godot that the project is developed with.
const NEW_ENOUGH: [u32; 2] = [4, 6];
/// The oldest that loads the extension. `GODOT` may name it.
const OLDEST: [u32; 2] = [4, 5];
const TO_INSTALL: &str = "4.6.3";
const DEBIAN_TEMPLATE: &str = "godot-template-release";

pub struct Godot {
    pub path: PathBuf,
    /// As `--version` prints it: `4.6.3.stable.official.7d41c59c4`.
    version: String,
}

impl Godot {
    /// `$GODOT`, else one on the `PATH` that is new enough, else the one in the user's cache.
    pub fn get() -> Result<&'static Self> {
        static FOUND: OnceLock<Godot> = OnceLock::new();
        if let Some(godot) = FOUND.get() {
            return Ok(godot);
        }
        let godot = Self::find()?;
        Ok(FOUND.get_or_init(|| godot))
    }

    fn find() -> Result<Self> {
        if let Some(named) = files::named_by("GODOT") {
            let named = process::on_path(named.clone()).next().unwrap_or(named);
            return Self::at(&named, OLDEST).context("GODOT must name the editor's executable");
        }
        let mut candidates = ["godot", "godot4"].iter().flat_map(process::on_path);
        if let Some(godot) = candidates.find_map(|path| Self::at(&path, NEW_ENOUGH).ok()) {
            return Ok(godot);
        }
        let installed = if debian::is_host() && !official::has_mirror() {
            install_from_debian().map(|bin| bin.join("godot"))
        } else {
            Release::new(TO_INSTALL)?.editor()
        };
        Self::at(&installed.context("cannot install Godot. Install 4.6 or later, and set GODOT to it")?, NEW_ENOUGH)
    }

    fn at(path: &Path, least: [u32; 2]) -> Result<Self> {
        let printed = process::output(Command::new(path).args(["--headless", "--version"]))?;
        let version = printed.lines().last().unwrap_or_default().trim().to_owned();
        let [major, minor] = least;
        ensure!(
            numbers(&version)[..] >= least[..],
            "{} is version `{version}`, and Wits needs Godot {major}.{minor} or later",
            path.display()
        );
        Ok(Self { path: path::absolute(path)?, version })
    }

    /// What a release export for this system is made from.
    pub fn release_template(&self) -> Result<PathBuf> {
        if let Some(named) = files::named_by("GODOT_TEMPLATE") {
            ensure!(named.is_file(), "GODOT_TEMPLATE names {}, which is not a file", named.display());
            return Ok(path::absolute(named)?);
        }
        let beside = self.path.canonicalize()?.with_file_name(DEBIAN_TEMPLATE);
        let number = numbers(&self.version).iter().map(u32::to_string).collect::<Vec<_>>().join(".");
        let installed = if beside.exists() {
            Ok(beside)
        } else if self.version.contains("debian") {
            install_from_debian().map(|bin| bin.join(DEBIAN_TEMPLATE))
        } else {
            Release::new(&number)?.template()
        };
        installed.with_context(|| format!("Godot {} has no release template. Set GODOT_TEMPLATE to one", self.version))
    }
}

/// Godot's name for this machine's architecture.
pub fn architecture() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { ARCH }
}

/// The numbers that a version starts with.
fn numbers(version: &str) -> Vec<u32> {
    version.split('.').map_while(|part| part.parse().ok()).collect()
}

/// Returns the folder that holds the editor and the templates.
fn install_from_debian() -> Result<PathBuf> {
    let folder = files::cache()?.join("godot-debian");
    install_once(&folder, &folder.join("ready"), || {
        eprintln!("Installing Godot from Debian's packages into {} (about a minute)", folder.display());
        process::run(debian::script("godot-from-debian").arg(&folder))
    })?;
    Ok(folder.join("bin"))
}

/// Runs `install` unless `proof` exists. Checkouts share the cache, so they take turns.
fn install_once(folder: &Path, proof: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    if proof.exists() {
        return Ok(());
    }
    let lock = folder.join("lock");
    files::make_parent(&lock)?;
    let lock = fs::File::create(lock)?;
    lock.lock()?;
    if proof.exists() { Ok(()) } else { install() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_by_number() {
        let new_enough = |version| numbers(version)[..] >= NEW_ENOUGH[..];
        assert!(
            ["4.6.stable.official", "4.6.3.stable.debian4.6.3+ds-2", "4.10.dev1", "5.0"].into_iter().all(new_enough)
        );
        assert!(!["4.5.1.stable", "3.6.stable", "4", "", "usage: godot"].into_iter().any(new_enough));
    }
}
