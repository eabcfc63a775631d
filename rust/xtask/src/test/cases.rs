//! Finding the tests in GDScript files. Knowing them beforehand is what shows that none went missing.

use anyhow::{Result, anyhow};

use super::{Filter, Tally};
use crate::files;
use crate::project::Project;

#[derive(Clone)]
pub struct Case {
    /// `tests/scenes/area/test_file.gd::test_method`
    pub name: String,
    /// `res://scenes/area/test_file.gd::test_method`
    pub address: String,
    pub both_physics_engines: bool,
    /// It cannot run on an export template.
    pub needs_editor: bool,
}

impl Case {
    pub fn file(&self) -> &str {
        self.name.split_once("::").map_or(&self.name, |(file, _)| file)
    }

    pub fn script_and_method(&self) -> (&str, &str) {
        self.address.split_once("::").unwrap_or_default()
    }
}

/// The check that the GDScript of `part`, `addon` or `demo`, is typed.
pub fn typed(part: &str, filter: &Filter) -> Option<Case> {
    let name = format!("typed::{part}");
    let address = format!("res://runner/typed.gd::test_the_{part}_is_typed");
    filter.takes(&name).then_some(Case { name, address, both_physics_engines: false, needs_editor: true })
}

pub fn find(project: &Project, folder: &str, filter: &Filter, tally: &Tally) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in files::walk(&project.folder.join(folder))? {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if !(file_name.starts_with("test_") && file_name.ends_with(".gd")) {
            continue;
        }
        let source = files::read(&path)?;
        let file = files::relative(&path, &files::root());
        // A file that extends another file of tests runs those too.
        let base = source.lines().find_map(|line| line.strip_prefix("extends \"res://")?.strip_suffix('"'));
        let inherited = match base.filter(|base| base.contains("/test_")) {
            Some(base) => files::read(&project.folder.join(base))?,
            None => String::new(),
        };
        let lines = inherited.lines().chain(source.lines());
        let methods = lines.filter_map(|line| Some(line.strip_prefix("func ")?.split_once('(')?.0.trim()));
        let methods: Vec<_> = methods.filter(|method| method.starts_with("test_")).collect();
        if methods.is_empty() && filter.takes(&file) {
            tally.record(&file, Err(anyhow!("the file has no `func test_*()`")));
        }
        let both_physics_engines =
            source.lines().any(|line| line.starts_with("const BOTH_PHYSICS_ENGINES") && line.contains("true"));
        let for_the_editor = source.split("\nconst NEEDS_EDITOR := ").nth(1).unwrap_or_default();
        let listed = for_the_editor.split(']').next().unwrap_or_default();
        cases.extend(methods.into_iter().map(|method| Case {
            name: format!("{file}::{method}"),
            address: format!("res://{}::{method}", files::relative(&path, &project.folder)),
            both_physics_engines,
            needs_editor: for_the_editor.starts_with("true") || listed.contains(&format!("\"{method}\"")),
        }));
    }
    cases.retain(|case| filter.takes(&case.name));
    Ok(cases)
}
