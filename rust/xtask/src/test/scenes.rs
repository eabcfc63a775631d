//! Running tests in Godot, through `tests/runner`.

use std::process::Command;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::Tally;
use super::cases::Case;
use crate::godot::log::{self, MARK};
use crate::process::Watched;
use crate::project::Project;

pub const RUNNER: &str = "res://runner/main.gd";
pub const HEADLESS: [&str; 3] = ["--headless", "--fixed-fps", "60"];
/// Wall time for one test. The runner's own limit, in game time, cannot stop a loop that never awaits.
const PATIENCE: Duration = Duration::from_secs(240);
const MOST_LOG_LINES: usize = 200;
const PROCESSES: usize = 2;

/// Takes each test's name and result.
type Report<'a> = &'a dyn Fn(&str, Result<()>);

/// Gives each file a process for each physics engine, so that a leak or a crash points at one file.
pub fn run(runner: &(dyn Fn() -> Result<Command> + Sync), cases: &[Case], tally: &Tally) -> Result<()> {
    let files = cases.chunk_by(|a, b| a.file() == b.file());
    let twice = files.clone().filter(|file| file[0].both_physics_engines);
    let jobs = files.map(|file| (file, "", "")).chain(twice.map(|file| (file, "godot_physics", " (Godot Physics)")));
    let jobs = Mutex::new(jobs);
    let take = || jobs.lock().ok()?.next();
    let work = || {
        std::iter::from_fn(take).try_for_each(|(file, feature, suffix)| {
            let on_engine = || {
                let mut command = runner()?;
                // A feature tag lets project.godot choose the physics engine, so no file need change between runs.
                command.env("GODOT_EDITOR_CUSTOM_FEATURES", feature);
                Ok(command)
            };
            run_all(&on_engine, file, &|name, result| tally.record(&format!("{name}{suffix}"), result))
        })
    };
    thread::scope(|scope| {
        let workers = [(); PROCESSES].map(|()| scope.spawn(work));
        workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| anyhow!("a worker panicked"))?)
    })
}

/// The runner in a project's folder, on the editor's binary.
pub fn runner(project: &Project) -> Result<Command> {
    let mut godot = project.godot()?;
    godot.args(HEADLESS).args(["--script", RUNNER, "--"]);
    Ok(godot)
}

/// One process runs them all, unless a test brings it down: then another takes the rest.
/// The command must end in the game's own arguments, where it gets each script and then its methods.
pub fn run_all(runner: &dyn Fn() -> Result<Command>, mut cases: &[Case], report: Report) -> Result<()> {
    while !cases.is_empty() {
        let mut command = runner()?;
        for file in cases.chunk_by(|a, b| a.script_and_method().0 == b.script_and_method().0) {
            command.arg(file[0].script_and_method().0).args(file.iter().map(|case| case.script_and_method().1));
        }
        cases = &cases[follow(Watched::start(command, PATIENCE)?, cases, report)..];
    }
    Ok(())
}

/// Reports one process's results. Returns how many of `cases` are dealt with.
fn follow(mut godot: Watched, cases: &[Case], report: Report) -> usize {
    let mut outside = Log::default();
    let mut current: Option<Log> = None;
    let mut done = 0;
    while let Some(line) = godot.next() {
        let log = current.as_mut().unwrap_or(&mut outside);
        match line.split_once(MARK).map(|(_, message)| message) {
            None => log.add(line),
            Some("start") => {
                current = Some(Log::default());
                godot.extend_deadline();
            }
            Some("end") => {
                report(&cases[done].name, current.take().unwrap_or_default().verdict());
                done += 1;
            }
            Some(message) => log.failures.push(message.trim_start_matches("failure ").to_owned()),
        }
    }
    let ending = godot.finish();
    if let Some(mut log) = current {
        log.failures.push(ending.err().unwrap_or(anyhow!("the test quit Godot")).to_string());
        report(&cases[done].name, log.verdict());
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
        let file = cases[0].file();
        let alone = cases.iter().all(|case| case.file() == file);
        report(if alone { file } else { "outside the tests" }, outside.verdict());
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
        self.complained |= log::is_complaint(&line);
        // No test may expect a panic.
        if log::is_panic(&line) && self.failures.is_empty() {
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
            in_complaint = log::is_complaint(&line) || (in_complaint && line.starts_with(char::is_whitespace));
            if !in_complaint {
                println!("      | {line}");
            }
        }
        Ok(())
    }
}
