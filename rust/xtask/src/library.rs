//! Building the extension into `addons/wits/bin`, under the names that `wits.gdextension` gives.
//!
//! Cargo keeps only one build of a `cdylib` in a profile, and each further profile would compile the engine's bindings
//! again. So every library is built in `release`, and kept in a folder of its own with a fingerprint of its sources.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{files, godot, process, sources};

/// What a draft changes for Wits' own crates. Their dependencies stay as they are, and are not built again.
const DRAFT_PROFILE: [&str; 2] = ["incremental=true", "opt-level=1"];

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    /// Has the editor's help in it.
    Editor,
    /// For exported games, debug and release alike.
    Template,
    /// Takes the place of `Editor` between an edit and a test. It is quicker to build, and slower to run.
    Draft,
    /// `Template`, counting its allocations. It never goes into the addon.
    Bench,
}

pub fn build_all() -> Result<()> {
    Library::Template.build()?;
    Library::Editor.build()
}

pub fn ensure_no_draft() -> Result<()> {
    let is_draft = files::are_alike(&Library::Draft.kept()?, &Library::Draft.path_in(&files::addon()));
    ensure!(!is_draft, "addons/wits/bin has a draft that was built for tests. Run `cargo xtask build`");
    Ok(())
}

impl Library {
    /// Does only what is left to do.
    pub fn build(self) -> Result<()> {
        if self == Self::Draft && Self::Editor.is_current()? {
            return Self::Editor.build();
        }
        let (kept, installed) = (self.built()?, self.path_in(&files::addon()));
        if !files::are_alike(&kept, &installed) {
            files::copy(&kept, &installed)?;
        }
        Ok(())
    }

    /// The up-to-date library, outside the addon.
    pub fn built(self) -> Result<PathBuf> {
        if !self.is_current()? {
            self.compile()?;
        }
        self.kept()
    }

    pub fn path_in(self, addon: &Path) -> PathBuf {
        let tag = match self {
            Self::Editor | Self::Draft => "editor",
            Self::Template | Self::Bench => "template",
        };
        // One file holds all of a Mac's architectures.
        let architecture = if OS == "macos" { String::new() } else { format!(".{}", godot::architecture()) };
        addon.join("bin").join(format!("libwits.{OS}.{tag}{architecture}.{DLL_EXTENSION}"))
    }

    fn compile(self) -> Result<()> {
        let user = match self {
            Self::Editor => "the editor",
            Self::Template => "exported games",
            Self::Draft => "tests",
            Self::Bench => "benchmarks",
        };
        let hint = if self.kept()?.exists() { "" } else { " (the first time takes some minutes)" };
        eprintln!("Building Wits for {user}{hint}");
        let mut cargo = self.cargo()?;
        // Taken first, so that a file which is edited during the build counts as changed.
        let fingerprint = sources::fingerprint(&cargo)?;
        process::run(&mut cargo)?;
        let built = files::target()?.join("release").join(format!("{DLL_PREFIX}wits.{DLL_EXTENSION}"));
        files::copy(&built, &self.kept()?)?;
        files::write(&self.stamp()?, fingerprint)
    }

    fn cargo(self) -> Result<Command> {
        let mut cargo = process::cargo();
        cargo.args(["build", "--release", "--package", "wits"]);
        cargo.args(match self {
            Self::Editor | Self::Draft => &["--features", "editor-docs"][..],
            Self::Bench => &["--features", "count-allocations"],
            Self::Template => &[],
        });
        if self == Self::Draft {
            for name in sources::crate_names()? {
                cargo.args(DRAFT_PROFILE.map(|setting| format!("--config=profile.release.package.{name}.{setting}")));
            }
        }
        Ok(cargo)
    }

    fn is_current(self) -> Result<bool> {
        Ok(self.kept()?.exists() && files::read(&self.stamp()?).ok() == Some(sources::fingerprint(&self.cargo()?)?))
    }

    fn kept(self) -> Result<PathBuf> {
        let name = match self {
            Self::Editor => "editor",
            Self::Template => "template",
            Self::Draft => "draft",
            Self::Bench => "bench",
        };
        Ok(files::target()?.join("libraries").join(name).with_extension(DLL_EXTENSION))
    }

    fn stamp(self) -> Result<PathBuf> {
        Ok(self.kept()?.with_extension("fingerprint"))
    }
}
