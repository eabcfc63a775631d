//! A Godot project that uses the addon.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::{files, godot};

const IMPORT_PATIENCE: Duration = Duration::from_secs(600);

pub struct Project {
    pub folder: PathBuf,
}

impl Project {
    pub fn tests() -> Self {
        Self { folder: files::root().join("tests") }
    }

    pub fn demo() -> Self {
        Self { folder: files::root().join("demo_project") }
    }

    /// Godot, set to run in this project.
    pub fn godot(&self) -> Result<Command> {
        ensure!(self.folder.join("project.godot").exists(), "{} has no project.godot", self.folder.display());
        let mut command = Command::new(godot::find()?);
        command.arg("--path").arg(&self.folder);
        Ok(command)
    }

    /// Links the addon and the test runner into the project, and imports it.
    pub fn prepare(&self) -> Result<()> {
        files::link(&files::addon(), &self.folder.join("addons/wits"))?;
        files::link(&Self::tests().folder.join("runner"), &self.folder.join("runner"))?;
        self.import()
    }

    /// Lets the editor scan the project, unless nothing has changed that it would record.
    pub fn import(&self) -> Result<()> {
        let stamp = self.folder.join(".godot/wits_import_stamp");
        if files::read(&stamp).ok() == Some(self.fingerprint()?) {
            return Ok(());
        }
        // An editor that discovers an extension during a headless import aborts on exit.
        let extensions = files::walk(&self.folder.join("addons"))?.into_iter();
        let list: String = extensions
            .filter(|path| path.extension().is_some_and(|extension| extension == "gdextension"))
            .map(|path| format!("res://{}\n", files::relative(&path, &self.folder)))
            .collect();
        files::write(&self.folder.join(".godot/extension_list.cfg"), list)?;

        eprintln!("Importing {}", self.folder.display());
        let mut command = self.godot()?;
        command.args(["--headless", "--import"]);
        godot::run_cleanly(command, IMPORT_PATIENCE).with_context(|| format!("importing {}", self.folder.display()))?;
        files::write(&stamp, self.fingerprint()?)
    }

    /// Covers which files there are, their ids and global class names, and the assets that need converting.
    fn fingerprint(&self) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        for path in files::walk(&self.folder)? {
            match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
                "so" | "dll" | "dylib" | "md" | "json" => continue,
                "gd" => files::read(&path)?.lines().find(|line| line.contains("class_name ")).hash(&mut hasher),
                "tscn" | "tres" | "uid" => files::read(&path)?.lines().next().hash(&mut hasher),
                "import" => files::read(&path)?.hash(&mut hasher),
                _ => path.metadata()?.modified()?.hash(&mut hasher),
            }
            path.hash(&mut hasher);
        }
        Ok(hasher.finish().to_string())
    }
}
