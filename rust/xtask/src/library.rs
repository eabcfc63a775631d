//! Building the extension into `addons/wits/bin`, under the names that `wits.gdextension` gives.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{files, godot, process};

#[derive(Clone, Copy)]
pub enum Library {
    /// Has the editor's help in it.
    Editor,
    /// For exported games, debug and release alike.
    Template,
}

pub fn build_all() -> Result<()> {
    Library::Template.build()?;
    Library::Editor.build()
}

impl Library {
    pub fn build(self) -> Result<()> {
        let (user, features): (_, &[&str]) = match self {
            Self::Editor => ("the editor", &["--features", "editor-docs"]),
            Self::Template => ("exported games", &[]),
        };
        let installed = self.path_in(&files::addon());
        let hint = if installed.exists() { "" } else { " (the first time takes some minutes)" };
        eprintln!("Building Wits for {user}{hint}");
        process::run(process::cargo().args(["build", "--release", "--package", "wits"]).args(features))?;
        let built = files::target()?.join("release").join(format!("{DLL_PREFIX}wits.{DLL_EXTENSION}"));
        let modified = |path: &Path| path.metadata().and_then(|data| data.modified()).ok();
        if modified(&installed) <= modified(&built) {
            files::copy(&built, &installed)?;
        }
        Ok(())
    }

    pub fn path_in(self, addon: &Path) -> PathBuf {
        let tag = match self {
            Self::Editor => "editor",
            Self::Template => "template",
        };
        // One file holds all of a Mac's architectures.
        let architecture = if OS == "macos" { String::new() } else { format!(".{}", godot::architecture()) };
        addon.join("bin").join(format!("libwits.{OS}.{tag}{architecture}.{DLL_EXTENSION}"))
    }
}
