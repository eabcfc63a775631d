//! `cargo xtask test`.

use anyhow::Result;

use crate::library::Library;
use crate::project::Project;

mod cases;
mod crates;
mod scenes;
mod tally;

use tally::Tally;

/// Whether all passed.
pub fn run(filters: &[&str]) -> Result<bool> {
    let filter = Filter(filters);
    let mut tally = Tally::default();
    crates::run(&filter, &mut tally)?;

    let mut groups = Vec::new();
    for (project, folder) in [(Project::tests(), "scenes"), (Project::demo(), "tests")] {
        let cases = cases::find(&project, folder, &filter, &mut tally)?;
        if !cases.is_empty() {
            groups.push((project, cases));
        }
    }
    if !groups.is_empty() {
        Library::Editor.build()?;
    }
    for (project, cases) in groups {
        if let Err(error) = project.prepare() {
            tally.record("import", Err(error));
        }
        scenes::run(&project, &cases, &mut tally)?;
    }
    Ok(tally.close())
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
