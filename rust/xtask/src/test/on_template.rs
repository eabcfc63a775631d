//! `cargo xtask test-on`: the tests that need no editor, on an export template of any system that runs here.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::cases::{self, Case};
use super::{Filter, Tally, package, scenes};
use crate::files;
use crate::godot::log;
use crate::library::{self, Kind};
use crate::project::Project;
use crate::system::System;
use crate::template::Template;

const WRITING_PATIENCE: Duration = Duration::from_secs(1800);
const LOADING_TESTS: &str = "save/test_sampled_games.gd";
/// Moves the samples of `tests/scenes/save/samples` to another folder.
const SAMPLES: &str = "WITS_SAVE_SAMPLES";

/// Whether all passed.
pub fn run(template: &Template, filters: &[&str]) -> Result<bool> {
    let (filter, tally) = (Filter(filters), Tally::default());
    tally.record_error("running Godot", in_godot(template, &filter, &tally));
    Ok(tally.close())
}

fn in_godot(template: &Template, filter: &Filter, tally: &Tally) -> Result<()> {
    let prepare = |project: &Project| {
        Kind::Bench.on(template.system).build()?;
        Kind::Draft.here().build()?;
        project.prepare()
    };
    for (project, folder) in [(Project::tests(), "scenes"), (Project::demo(), "tests")] {
        let cases = for_a_template(cases::find(&project, folder, filter, tally)?, tally);
        if !cases.is_empty() {
            prepare(&project)?;
            scenes::run(&|| template.running(&project), &cases, tally)?;
        }
    }
    if filter.within("exchange").is_some() {
        prepare(&Project::tests())?;
        tally.record_error("exchange", exchange_saves(template, tally));
    }
    if let Some(texts) = filter.within("package") {
        library::build_all(&[System::host()])?;
        Kind::Template.on(template.system).build()?;
        tally.record_error("package", package::run(Some(template), &Filter(&texts), tally));
    }
    Ok(())
}

/// Only the editor's binary can choose its physics engine from outside.
fn for_a_template(mut cases: Vec<Case>, tally: &Tally) -> Vec<Case> {
    for case in cases.extract_if(.., |case| case.needs_editor) {
        tally.skip(&case.name, "needs the editor's binary");
    }
    cases.into_iter().map(|case| Case { both_physics_engines: false, ..case }).collect()
}

/// The template and this machine's editor each save the sample games, and the other plays them on. The template also
/// plays on what earlier runs saved on other systems.
fn exchange_saves(template: &Template, tally: &Tally) -> Result<()> {
    let project = Project::tests();
    let loading = for_a_template(cases::find(&project, "scenes", &Filter(&[LOADING_TESTS]), tally)?, tally);
    let folder = files::target()?.join("saves");
    let godots: [(String, &(dyn Fn() -> Result<Command> + Sync)); 2] =
        [(template.system.to_string(), &|| template.running(&project)), ("editor".to_owned(), &|| project.godot())];
    for (name, godot) in &godots {
        files::empty_folder(&folder.join(name))?;
        let mut writer = godot()?;
        writer.env(SAMPLES, folder.join(name));
        writer.args(["--headless", "--fixed-fps", "60", "--script", "res://scenes/save/samples/write.gd"]);
        let printed = log::run_cleanly(writer, WRITING_PATIENCE)?;
        ensure!(!files::walk(&folder.join(name))?.is_empty(), "{name} saved nothing\n{printed}");
    }
    for entry in std::fs::read_dir(&folder)? {
        let saves = entry?.path();
        let writer = files::relative(&saves, &folder);
        for (reader, godot) in godots.iter().filter(|(reader, _)| *reader != writer) {
            let loader = || {
                let mut command = scenes::headless(godot()?);
                command.env(SAMPLES, &saves);
                Ok(command)
            };
            let report = |name: &str, result| tally.record(&format!("{name} (from {writer} to {reader})"), result);
            scenes::run_all(&loader, &loading, &report)?;
        }
    }
    Ok(())
}
