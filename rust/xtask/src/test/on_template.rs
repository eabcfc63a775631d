//! `cargo xtask test-on`: the tests that need no editor, exported with a template of any system that runs here.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::cases::{self, Case};
use super::scenes::{HEADLESS, RUNNER};
use super::{Filter, Tally, package, scenes};
use crate::godot::log::{self, MARK};
use crate::library::{self, Kind};
use crate::project::Project;
use crate::system::System;
use crate::template::Template;
use crate::{export, files};

/// These override the main scene, whose own setting a test can still read.
const SETTINGS: &str = r#"[application]
run/main_scene.template="res://runner/start.tscn"
run/main_scene.editor="res://runner/start.tscn"
"#;
/// What is linked in afterwards, and what only the editor's binary can run: it reads sources, or starts other scripts.
const LEFT_OUT: [&str; 14] = [
    "addons/",
    "runner/",
    "editor/",
    "faults/",
    "gut/",
    "package/",
    "scenes/api/",
    "scenes/check/",
    "scenes/debug/",
    "scenes/import/",
    "scenes/manual/",
    "scenes/multiplayer/",
    "scenes/soak/",
    "tests/test_level_check.gd",
];
const WRITER: &str = "res://scenes/save/samples/write.gd";
const WRITING_PATIENCE: Duration = Duration::from_secs(1800);
const LOADING_TESTS: &str = "save/test_sampled_games.gd";

/// Whether all passed.
pub fn run(template: &Template, filters: &[&str]) -> Result<bool> {
    let (filter, tally) = (Filter(filters), Tally::default());
    tally.record_error("running Godot", in_godot(template, &filter, &tally));
    Ok(tally.close())
}

fn in_godot(template: &Template, filter: &Filter, tally: &Tally) -> Result<()> {
    Kind::Template.on(template.system).build()?;
    Kind::Draft.here().build()?;
    for (project, folder) in [(Project::tests(), "scenes"), (Project::demo(), "tests")] {
        let cases = for_a_template(cases::find(&project, folder, filter, tally)?, tally);
        if !cases.is_empty() {
            let game = export::release(&stage(&project, template.system)?, template)?;
            scenes::run(&|| starting(template.system.command(&game)?, RUNNER), &cases, tally)?;
        }
    }
    if filter.within("exchange").is_some() {
        tally.record_error("exchange", exchange_saves(template, tally));
    }
    if let Some(texts) = filter.within("package") {
        library::build_all(&[System::host()])?;
        tally.record_error("package", package::run(Some(template), &Filter(&texts), tally));
    }
    Ok(())
}

/// A copy of a project, whose main scene starts the script that its first argument names.
fn stage(project: &Project, system: System) -> Result<Project> {
    let copy = Project::scratch(&format!("on-{system}"), "")?;
    for path in files::walk(&project.folder)? {
        let name = files::relative(&path, &project.folder);
        if !LEFT_OUT.iter().any(|folder| name.starts_with(folder)) {
            files::copy(&path, &copy.folder.join(name))?;
        }
    }
    let settings = files::read(&project.folder.join("project.godot"))?;
    files::write(&copy.folder.join("project.godot"), format!("{settings}\n{SETTINGS}"))?;
    copy.prepare()?;
    Ok(copy)
}

fn starting(mut game: Command, script: &str) -> Result<Command> {
    game.args(HEADLESS).args(["--", script]);
    Ok(game)
}

/// Only the editor's binary can choose its physics engine from outside.
fn for_a_template(mut cases: Vec<Case>, tally: &Tally) -> Vec<Case> {
    let is_left_out = |case: &Case| LEFT_OUT.iter().any(|start| case.address.starts_with(&format!("res://{start}")));
    for case in cases.extract_if(.., |case| case.needs_editor || is_left_out(case)) {
        tally.skip(&case.name, "needs the editor's binary");
    }
    cases.into_iter().map(|case| Case { both_physics_engines: false, ..case }).collect()
}

/// The template and this machine's editor each save the sample games. Then each plays on from those saves, and from what
/// earlier runs saved on other systems.
fn exchange_saves(template: &Template, tally: &Tally) -> Result<()> {
    let (system, saves) = (template.system, files::target()?.join("saves"));
    let project = stage(&Project::tests(), system)?;
    write_saves(system.command(&export::release(&project, template)?)?, &saves.join(format!("from_{system}")))?;
    write_saves(project.godot()?, &saves.join("from_the_editor"))?;
    files::copy_folder(&saves, &project.folder.join("samples/saves"))?;

    let game = export::release(&project, template)?;
    let loading = for_a_template(cases::find(&Project::tests(), "scenes", &Filter(&[LOADING_TESTS]), tally)?, tally);
    let readers: [(String, &dyn Fn() -> Result<Command>); 2] =
        [(system.to_string(), &|| system.command(&game)), ("the editor".to_owned(), &|| project.godot())];
    for (reader, godot) in readers {
        let report = |name: &str, result| tally.record(&format!("{name} (on {reader})"), result);
        scenes::run_all(&|| starting(godot()?, RUNNER), &loading, &report)?;
    }
    Ok(())
}

/// The saves come out as text, since a browser has no folder to share.
fn write_saves(game: Command, folder: &Path) -> Result<()> {
    let mut writer = starting(game, WRITER)?;
    writer.arg("print");
    let printed = log::run_cleanly(writer, WRITING_PATIENCE)?;
    let saves: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix(MARK)?.split_once(' ')).collect();
    ensure!(!saves.is_empty(), "nothing was saved\n{printed}");
    files::empty_folder(folder)?;
    saves.into_iter().try_for_each(|(title, save)| files::write(&folder.join(title).with_extension("json"), save))
}
