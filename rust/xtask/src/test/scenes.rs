//! Running tests in Godot, through `tests/runner`.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::Tally;
use super::cases::Case;
use crate::process::Watched;
use crate::project::Project;
use crate::{files, godot};

/// Wall time for one test. The runner's own limit, in game time, cannot stop a loop that never awaits.
const PATIENCE: Duration = Duration::from_secs(240);
/// Starts the runner's own lines.
const MARK: &str = "@@wits ";
const MOST_LOG_LINES: usize = 200;

pub fn run(project: &Project, cases: &[Case], tally: &mut Tally) -> Result<()> {
    let headless = |features: &str| {
        let mut command = project.godot()?;
        command.args(["--headless", "--fixed-fps", "60", "--script", "res://runner/main.gd"]);
        // A feature tag lets project.godot choose the physics engine, so no file need change between runs.
        command.env("GODOT_EDITOR_CUSTOM_FEATURES", features);
        Ok(command)
    };
    run_all(&|| headless(""), cases.iter().collect(), "", tally)?;
    let twice = cases.iter().filter(|case| case.both_physics_engines).collect();
    run_all(&|| headless("godot_physics"), twice, " (Godot Physics)", tally)
}

/// One process runs them all, unless a test brings it down: then another takes the rest.
pub fn run_all(godot: &dyn Fn() -> Result<Command>, cases: Vec<&Case>, suffix: &str, tally: &mut Tally) -> Result<()> {
    let plan = files::target()?.join(format!("test-plan-{}.txt", std::process::id()));
    let mut rest = &cases[..];
    while !rest.is_empty() {
        files::write(&plan, rest.iter().map(|case| format!("{}\n", case.address)).collect::<String>())?;
        let mut command = godot()?;
        command.env("WITS_TEST_PLAN", &plan);
        let done = follow(Watched::start(command, PATIENCE)?, rest, suffix, tally);
        std::fs::remove_file(&plan)?;
        rest = &rest[done..];
    }
    Ok(())
}

/// Records one process's results. Returns how many of `cases` are dealt with.
fn follow(mut godot: Watched, cases: &[&Case], suffix: &str, tally: &mut Tally) -> usize {
    let mut outside = Log::default();
    let mut current: Option<Log> = None;
    let mut done = 0;
    while let Some(line) = godot.next_line() {
        let log = current.as_mut().unwrap_or(&mut outside);
        match line.split_once(MARK).map(|(_, report)| report) {
            None => log.add(line),
            Some("start") => {
                current = Some(Log::default());
                godot.extend_deadline();
            }
            Some("end") => {
                tally.record(&format!("{}{suffix}", cases[done].name), current.take().unwrap_or_default().verdict());
                done += 1;
            }
            Some(report) => log.failures.push(report.trim_start_matches("failure ").to_owned()),
        }
    }
    let ending = godot.finish();
    if let Some(mut log) = current {
        log.failures.push(ending.err().unwrap_or(anyhow!("the test quit Godot")).to_string());
        tally.record(&format!("{}{suffix}", cases[done].name), log.verdict());
        done += 1;
    } else {
        outside.failures.extend(ending.err().map(|error| error.to_string()));
        if done < cases.len() {
            outside.failures.push(format!("{} tests did not run", cases.len() - done));
            done = cases.len();
        }
    }
    if outside.complained || !outside.failures.is_empty() {
        outside.failures.push("Godot did not start and end cleanly".to_owned());
        tally.record(&format!("outside the tests{suffix}"), outside.verdict());
    }
    done
}

/// What Godot printed during one test, or outside all of them.
#[derive(Default)]
struct Log {
    lines: Vec<String>,
    failures: Vec<String>,
    complained: bool,
}

impl Log {
    fn add(&mut self, line: String) {
        self.complained |= godot::is_complaint(&line);
        // No test may expect a panic.
        if godot::is_panic(&line) && self.failures.is_empty() {
            self.failures.push("Rust panicked".to_owned());
        }
        if self.lines.len() < MOST_LOG_LINES && !line.is_empty() {
            self.lines.push(line);
        }
    }

    /// A failure carries the whole log. A pass shows what the test printed, without the errors that it expected.
    fn verdict(self) -> Result<()> {
        ensure!(self.failures.is_empty(), [self.failures, self.lines].concat().join("\n"));
        let mut in_complaint = false;
        for line in self.lines {
            in_complaint = godot::is_complaint(&line) || (in_complaint && line.starts_with(char::is_whitespace));
            if !in_complaint {
                println!("      | {line}");
            }
        }
        Ok(())
    }
}
