//! Does what a user does with the zip: unpacks it into an empty project, plays a guard that has no script, and exports.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::scenes::HEADLESS;
use super::{Filter, Tally};
use crate::godot::log;
use crate::project::Project;
use crate::template::Template;
use crate::{archive, export, files, package};

const PATIENCE: Duration = Duration::from_secs(120);
/// The engine's defaults, but for the texture format that an export for Apple's processors demands.
const SETTINGS: &str = r#"config_version=5
[application]
config/name="wits-scratch"
run/main_scene="res://main.tscn"
[rendering]
textures/vram_compression/import_etc2_astc=true
"#;

/// Each guard's name, and the scene that watches it.
const GUARDS: [(&str, &str); 2] = [("3d", "res://watcher.tscn"), ("2d", "res://watcher_2d.tscn")];

/// With no template, it plays with the editor's binary and on this system's release template.
pub fn run(template: Option<&Template>, filter: &Filter, tally: &Tally) -> Result<()> {
    let project = Project::scratch("package", "")?;
    files::write(&project.folder.join("project.godot"), SETTINGS)?;
    files::copy_folder(&Project::tests().folder.join("package"), &project.folder)?;
    archive::unpack(&package::pack()?, &project.folder, |_| true)?;
    for file in ["LICENSE", "README.md", "THIRD_PARTY.md", "docs/guard.md", "docs/.gdignore", "icons/tasks/.gdignore"] {
        ensure!(project.folder.join("addons/wits").join(file).exists(), "the zip has no {file}");
    }
    project.import()?;

    let play_all = |place: &str, game: &dyn Fn() -> Result<Command>| {
        for (guard, scene) in GUARDS {
            let name = format!("the_{guard}_guard_works_{place}");
            if filter.takes(&name) {
                tally.record(&format!("package::{name}"), game().and_then(|game| play(game, scene)));
            }
        }
    };
    let template = match template {
        Some(given) => given,
        None => {
            play_all("with_the_editors_binary", &|| project.godot());
            &Template::release()?
        }
    };
    let game = export::release(&project, template)?;
    play_all("in_an_export", &|| template.system.command(&game));
    Ok(())
}

fn play(mut game: Command, scene: &str) -> Result<()> {
    game.args(HEADLESS).args(["--", scene]);
    let printed = log::run_cleanly(game, PATIENCE)?;
    ensure!(printed.contains(&format!("{}passed", log::MARK)), "the scene did not report success\n{printed}");
    Ok(())
}
