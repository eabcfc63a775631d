//! Tests the runner itself: each test in `tests/faults` must fail, for the reason in the comment above it.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::{Filter, Tally, cases, scenes};
use crate::files;
use crate::project::Project;

const REASON: &str = "# Fails with: ";

pub fn run(tally: &Tally) -> Result<()> {
    let project = Project::tests();
    project.prepare()?;
    let cases = cases::find(&project, "faults", &Filter(&[]), tally)?;
    for file in cases.chunk_by(|a, b| a.file() == b.file()) {
        let failures = Mutex::new(Vec::new());
        let keep = |name: &str, result: Result<()>| {
            failures.lock().unwrap().extend(result.err().map(|error| (name.to_owned(), error.to_string())));
        };
        scenes::run_all(&|| scenes::runner(&project), file, &keep)?;
        let failures = failures.into_inner()?;
        let source = files::read(&files::root().join(file[0].file()))?;
        let mut reasons = source.lines().filter_map(|line| line.strip_prefix(REASON));
        for case in file {
            let reason = reasons.next().with_context(|| format!("{} has no `{REASON}` comment", case.name))?;
            // What leaks shows only when Godot ends, under the file's name.
            let mut own = failures.iter().filter(|(name, _)| *name == case.name || name == case.file());
            let mut judge = || {
                ensure!(own.any(|(_, log)| log.contains(reason)), "it did not fail with `{reason}`: {failures:?}");
                Ok(())
            };
            tally.record(&case.name, judge());
        }
    }
    Ok(())
}
