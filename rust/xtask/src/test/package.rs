//! Does what a user does with the zip: unpacks it into an empty project, plays a guard that has no script, and exports.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Tally;
use crate::godot::log;
use crate::project::Project;
use crate::{archive, export, files, package};

const PATIENCE: Duration = Duration::from_secs(120);
/// The engine's defaults, but for the texture format that an export for Apple's processors demands.
const SETTINGS: &str = r#"config_version=5
[application]
config/name="wits-scratch"
run/main_scene="res://watcher.tscn"
[rendering]
textures/vram_compression/import_etc2_astc=true
"#;

pub fn run(tally: &Tally) -> Result<()> {
    let project = Project::scratch("package", "")?;
    files::write(&project.folder.join("project.godot"), SETTINGS)?;
    files::copy_folder(&Project::tests().folder.join("package"), &project.folder)?;
    archive::unpack(&package::pack()?, &project.folder, |_| true)?;
    for file in ["LICENSE", "README.md", "THIRD_PARTY.md", "docs/guard.md", "docs/.gdignore", "icons/tasks/.gdignore"] {
        ensure!(project.folder.join("addons/wits").join(file).exists(), "the zip has no {file}");
    }
    project.import()?;

    tally.record("package::the_guard_works_with_the_editors_binary", play(project.godot()?));
    let exported = export::release(&project).and_then(|game| play(Command::new(game)));
    tally.record("package::the_guard_works_in_a_release_export", exported);
    Ok(())
}

fn play(mut game: Command) -> Result<()> {
    game.args(["--headless", "--fixed-fps", "60"]);
    let printed = log::run_cleanly(game, PATIENCE)?;
    ensure!(printed.contains(&format!("{}passed", log::MARK)), "the scene did not report success\n{printed}");
    Ok(())
}
