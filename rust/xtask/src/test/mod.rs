//! `cargo xtask test`.

use anyhow::Result;

use crate::godot::Godot;
use crate::library::{self, Kind};
use crate::project::Project;
use crate::system::System;

mod cases;
mod crates;
mod editor;
mod faults;
mod gut;
pub mod on_template;
mod package;
mod scenes;
mod tally;

use tally::Tally;

/// Whether all passed.
pub fn run(filters: &[&str]) -> Result<bool> {
    let filter = Filter(filters);
    let tally = Tally::default();
    crates::run(&filter, &tally)?;
    tally.record_error("running Godot", in_godot(&filter, &tally));
    Ok(tally.close())
}

fn in_godot(filter: &Filter, tally: &Tally) -> Result<()> {
    let find = |project: Project, folder| cases::find(&project, folder, filter, tally);
    let (mut scenes, mut demo) = (find(Project::tests(), "scenes")?, find(Project::demo(), "tests")?);
    scenes.extend(cases::typed("addon", filter));
    demo.extend(cases::typed("demo", filter).filter(|_| Project::demo().exists()));
    let (editor, gut) = (find(Project::tests(), "editor")?, find(Project::tests(), "gut")?);
    let (faults, package) = (filter.within("faults").is_some(), filter.within("package"));
    if [&scenes, &demo, &editor, &gut].iter().all(|cases| cases.is_empty()) && !faults && package.is_none() {
        return Ok(());
    }

    Godot::get()?;
    if package.is_some() {
        library::build_all(&[System::host()])?;
    } else {
        Kind::Draft.here().build()?;
    }
    for (project, cases) in [(Project::tests(), scenes), (Project::demo(), demo)] {
        if !cases.is_empty() {
            tally.record_error("import", project.prepare());
            scenes::run(&|| scenes::runner(&project), &cases, tally)?;
        }
    }
    if faults {
        tally.record_error("faults", faults::run(tally));
    }
    if !editor.is_empty() {
        tally.record_error("tests/editor", editor::run(&editor, tally));
    }
    if !gut.is_empty() {
        tally.record_error("tests/gut", gut::run(&gut, tally));
    }
    if let Some(texts) = package {
        tally.record_error("package", package::run(None, &Filter(&texts), tally));
    }
    Ok(())
}

/// The words after `cargo xtask test`.
struct Filter<'a>(&'a [&'a str]);

impl Filter<'_> {
    fn takes(&self, name: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|word| name.contains(word))
    }

    /// A costly group runs only when it is named, as `group` or `group::text`. Returns those texts if it is to run.
    fn within(&self, group: &str) -> Option<Vec<&str>> {
        let rests = self.0.iter().filter_map(|word| word.strip_prefix(group));
        let texts: Vec<_> =
            rests.filter_map(|rest| rest.strip_prefix("::").or(rest.is_empty().then_some(""))).collect();
        (self.0.is_empty() || !texts.is_empty()).then_some(texts)
    }
}
