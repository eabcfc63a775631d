//! A Godot project that uses the addon.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::godot::{Godot, log};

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

    /// A new project in the target folder, with the tests' settings and then `settings`.
    pub fn scratch(name: &str, settings: &str) -> Result<Self> {
        let folder = files::target()?.join("projects").join(name);
        files::empty_folder(&folder)?;
        let shared = files::read(&Self::tests().folder.join("project.godot"))?;
        // On macOS, the project's name is that of its exported executable.
        files::write(
            &folder.join("project.godot"),
            format!("{shared}\n[application]\nconfig/name=\"wits-scratch\"\n{settings}"),
        )?;
        Ok(Self { folder })
    }

    pub fn exists(&self) -> bool {
        self.folder.join("project.godot").exists()
    }

    /// Godot, set to run in this project.
    pub fn godot(&self) -> Result<Command> {
        ensure!(self.exists(), "{} has no project.godot", self.folder.display());
        let mut command = Command::new(&Godot::get()?.path);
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
        self.list_extensions()?;
        eprintln!("Importing {}", self.folder.display());
        let mut command = self.godot()?;
        command.args(["--headless", "--import"]);
        log::run_cleanly(command, IMPORT_PATIENCE).with_context(|| format!("importing {}", self.folder.display()))?;
        files::write(&stamp, self.fingerprint()?)
    }

    /// An editor that has to discover an extension during a headless import aborts on exit.
    pub fn list_extensions(&self) -> Result<()> {
        let paths = files::walk(&self.folder.join("addons"))?.into_iter();
        let list: String = paths
            .filter(|path| files::has_extension(path, "gdextension"))
            .map(|path| format!("res://{}\n", files::relative(&path, &self.folder)))
            .collect();
        files::write(&self.folder.join(".godot/extension_list.cfg"), list)
    }

    /// Covers which files there are, their ids and global class names, and the assets that need converting.
    fn fingerprint(&self) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        for path in files::walk(&self.folder)? {
            match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
                "so" | "dll" | "dylib" | "wasm" | "md" | "json" => continue,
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
