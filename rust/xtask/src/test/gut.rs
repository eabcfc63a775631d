//! Tests written for GUT. It exits with 0 when a file does not parse or no test is found, so its report is checked
//! against the tests that the files hold.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Tally;
use super::cases::Case;
use crate::files;
use crate::godot::log;
use crate::process::Watched;
use crate::project::Project;

const PATIENCE: Duration = Duration::from_secs(600);

pub fn run(cases: &[Case], tally: &Tally) -> Result<()> {
    let Some(gut) = files::addon_named_by("GUT_DIR", "gut")? else {
        cases.iter().for_each(|case| tally.skip(&case.name, "GUT_DIR does not name a copy of GUT"));
        return Ok(());
    };
    let project = Project::scratch("gut", "")?;
    files::link(&files::addon(), &project.folder.join("addons/wits"))?;
    files::copy_folder(&gut, &project.folder.join("addons/gut"))?;
    files::copy_folder(&Project::tests().folder.join("gut"), &project.folder.join("gut"))?;
    project.import()?;

    let mut scripts: Vec<_> = cases.iter().map(|case| case.script_and_method().0).collect();
    scripts.dedup();
    let mut command = project.godot()?;
    command.args(["--headless", "--fixed-fps", "60", "--script", "res://addons/gut/gut_cmdln.gd", "-gexit"]);
    command.args(["-gjunit_xml_file=res://report.xml", &format!("-gtest={}", scripts.join(","))]);
    let mut godot = Watched::start(command, PATIENCE)?;
    let lines: Vec<_> = godot.by_ref().filter(|line| !line.is_empty()).collect();
    let ending = godot.finish();

    let report = files::read(&project.folder.join("report.xml")).unwrap_or_default();
    cases.iter().for_each(|case| tally.record(&case.name, verdict(&report, case)));
    // GUT judges the errors within a test, since a test may expect them.
    let broken = |line: &String| log::is_panic(line) || line.starts_with("SCRIPT ERROR:") || line.contains(" at exit");
    ending
        .and_then(|()| {
            ensure!(!lines.iter().any(broken), "a script error, a panic or a leak");
            Ok(())
        })
        .inspect_err(|_| println!("{}", lines.join("\n")))
}

/// What a JUnit report says of `case`.
fn verdict(report: &str, case: &Case) -> Result<()> {
    let (script, method) = case.script_and_method();
    let marks = [format!("name=\"{method}\""), format!("classname=\"{}\"", script.trim_start_matches("res://"))];
    let mut entries = report.split("<testcase ").filter_map(|rest| Some(rest.split_once("</testcase>")?.0));
    let entry = entries.find(|entry| marks.iter().all(|mark| entry.contains(mark))).context("GUT did not run it")?;
    ensure!(entry.contains("status=\"pass\""), "{}", entry.trim());
    Ok(())
}
