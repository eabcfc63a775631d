//! Building the extension into `addons/wits/bin`, under the names that `wits.gdextension` gives.
//!
//! Cargo keeps only one build of a `cdylib` in a profile, and each further profile would compile the engine's bindings
//! again. So every library is built in `release`, and kept in a folder of its own with a fingerprint of its sources.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::system::{self, System};
use crate::{files, process, sources};

/// What a draft changes for Wits' own crates. Their dependencies stay as they are, and are not built again.
const DRAFT_PROFILE: [&str; 2] = ["incremental=true", "opt-level=1"];
/// Set for the last crate alone, which is the one that is linked, so no other is built again.
const STRIP: &str = "--config=profile.release.package.wits.strip=true";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Has the editor's help in it.
    Editor,
    /// For exported games, debug and release alike.
    Template,
    /// Takes the place of `Editor` between an edit and a test. It is quicker to build, and slower to run.
    Draft,
    /// `Template`, with its symbols and counting its allocations, for benchmarks and for tests on a template.
    Bench,
}

#[derive(Clone, Copy)]
pub struct Library {
    kind: Kind,
    system: System,
}

impl Kind {
    pub fn on(self, system: System) -> Library {
        Library { kind: self, system }
    }

    pub fn here(self) -> Library {
        self.on(System::host())
    }
}

/// The libraries that users get for a system.
pub fn shipped(system: System) -> impl Iterator<Item = Library> {
    [Kind::Template].into_iter().chain(system.is_desktop().then_some(Kind::Editor)).map(move |kind| kind.on(system))
}

pub fn build_all(systems: &[System]) -> Result<()> {
    let libraries: Vec<_> = systems.iter().copied().flat_map(shipped).collect();
    // A missing tool is reported before the first long build.
    libraries.iter().try_for_each(|library| library.cargo().map(drop))?;
    libraries.into_iter().try_for_each(Library::build)
}

pub fn ensure_none_is_for_tests() -> Result<()> {
    for library in system::ALL.map(|system| Kind::Bench.on(system)).into_iter().chain([Kind::Draft.here()]) {
        ensure!(
            !files::are_alike(&library.kept()?, &library.path_in(&files::addon())),
            "addons/wits/bin has a library that was built for tests. Run `cargo xtask build {}`",
            library.system
        );
    }
    Ok(())
}

impl Library {
    /// Does only what is left to do.
    pub fn build(self) -> Result<()> {
        let editor = Kind::Editor.on(self.system);
        if self.kind == Kind::Draft && editor.is_current()? {
            return editor.build();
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
        let tag = match self.kind {
            Kind::Editor | Kind::Draft => "editor",
            Kind::Template | Kind::Bench => "template",
        };
        let System { os, variant, .. } = self.system;
        // One file holds all of a Mac's architectures.
        let variant = if os == "macos" { String::new() } else { format!(".{variant}") };
        addon.join("bin").join(format!("libwits.{os}.{tag}{variant}.{}", self.system.library_extension()))
    }

    fn compile(self) -> Result<()> {
        let user = match self.kind {
            Kind::Editor => "the editor",
            Kind::Template => "exported games",
            Kind::Draft => "tests",
            Kind::Bench => "benchmarks and tests on a template",
        };
        let hint = if self.kept()?.exists() { "" } else { " (the first time takes some minutes)" };
        eprintln!("Building Wits for {user} on {}{hint}", self.system);
        let mut cargo = self.cargo()?;
        // Taken first, so that a file which is edited during the build counts as changed.
        let fingerprint = sources::fingerprint(&cargo)?;
        process::run(&mut cargo)?;
        files::copy(&self.system.cargo_output()?, &self.kept()?)?;
        files::write(&self.stamp()?, fingerprint)
    }

    fn cargo(self) -> Result<Command> {
        let mut cargo = process::cargo();
        cargo.args(["build", "--release", "--package", "wits"]);
        cargo.args(match self.kind {
            Kind::Editor => &["--features", "editor-docs", STRIP][..],
            Kind::Template => &[STRIP],
            Kind::Draft => &["--features", "editor-docs"],
            Kind::Bench => &["--features", "count-allocations"],
        });
        if self.kind == Kind::Draft {
            for name in sources::crate_names()? {
                cargo.args(DRAFT_PROFILE.map(|setting| format!("--config=profile.release.package.{name}.{setting}")));
            }
        }
        self.system.aim(&mut cargo)?;
        Ok(cargo)
    }

    fn is_current(self) -> Result<bool> {
        Ok(self.kept()?.exists() && files::read(&self.stamp()?).ok() == Some(sources::fingerprint(&self.cargo()?)?))
    }

    fn kept(self) -> Result<PathBuf> {
        let name = match self.kind {
            Kind::Editor => "editor",
            Kind::Template => "template",
            Kind::Draft => "draft",
            Kind::Bench => "bench",
        };
        let folder = if self.system.is_host() { String::new() } else { self.system.to_string() };
        Ok(files::target()?.join("libraries").join(folder).join(name).with_extension(self.system.library_extension()))
    }

    fn stamp(self) -> Result<PathBuf> {
        Ok(self.kept()?.with_extension("fingerprint"))
    }
}
