//! `cargo xtask bench`: exports `tests/bench`, and hands the games to its `main.gd`.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::log;
use crate::library::Kind;
use crate::process::Watched;
use crate::project::Project;
use crate::template::Template;
use crate::{export, files};

/// Between two lines. Each measurement prints one, and has a shorter limit of its own.
const PATIENCE: Duration = Duration::from_secs(900);
const SETTINGS: &str = "[application]\nrun/main_scene=\"res://bench/stage.tscn\"\n";

/// An addon to compare with. Their class names clash, so each gets a project of its own.
struct Rival {
    addon: &'static str,
    variable: &'static str,
    /// What its editor plugin would add to `project.godot`.
    settings: &'static str,
}

const RIVALS: [Rival; 2] = [
    Rival { addon: "limboai", variable: "LIMBOAI_DIR", settings: "" },
    Rival {
        addon: "beehave",
        variable: "BEEHAVE_DIR",
        settings: r#"[autoload]
BeehaveGlobalMetrics="*res://addons/beehave/metrics/beehave_global_metrics.gd"
BeehaveGlobalDebugger="*res://addons/beehave/debug/global_debugger.gd"
"#,
    },
];

/// False when a measurement failed, or its work was not done.
pub fn run(args: &[&str]) -> Result<bool> {
    let suites = suites(args)?;
    let project = stage("bench", "")?;
    let mut driver = project.godot()?;
    driver.env("WITS_BENCH_GAME_WITS", export::release(&project, &Template::release()?)?);
    driver.env("WITS_BENCH_PLOT", files::target()?.join("performance.svg"));
    for rival in RIVALS {
        if let Some(copy) = files::addon_named_by(rival.variable, rival.addon)? {
            let project = stage(&format!("bench-{}", rival.addon), rival.settings)?;
            files::copy_folder(&copy, &project.folder.join("addons").join(rival.addon))?;
            driver.env(
                format!("WITS_BENCH_GAME_{}", rival.addon.to_uppercase()),
                export::release(&project, &Template::release()?)?,
            );
        }
    }

    driver.args(["--headless", "--no-header", "--script", "res://bench/main.gd", "--"]).args(suites);
    driver.args(args.iter().filter(|arg| **arg == "--json"));
    let mut driver = Watched::start(driver, PATIENCE)?;
    let mut complained = false;
    while let Some(line) = driver.next() {
        driver.extend_deadline();
        complained |= log::is_complaint(&line);
        match line.strip_prefix(log::MARK.trim_end()) {
            Some(result) => println!("{}", result.strip_prefix(' ').unwrap_or(result)),
            None => eprintln!("{line}"),
        }
    }
    Ok(driver.finish().inspect_err(|error| eprintln!("error: {error}")).is_ok() && !complained)
}

/// The suites that `args` name, or all.
fn suites(args: &[&str]) -> Result<Vec<String>> {
    let folder = Project::tests().folder.join("bench");
    let paths = files::walk(&folder)?.into_iter().map(|path| files::relative(&path, &folder));
    let known: Vec<_> = paths.filter_map(|path| Some(path.strip_suffix("/suite.gd")?.to_owned())).collect();
    let named: Vec<_> = args.iter().filter(|arg| **arg != "--json").map(|arg| arg.to_string()).collect();
    for word in &named {
        let name = word.split_once("::").map_or(&word[..], |(name, _)| name);
        ensure!(known.iter().any(|suite| suite == name), "`{name}` is not a suite. There are: {}", known.join(", "));
    }
    Ok(if named.is_empty() { known } else { named })
}

fn stage(name: &str, settings: &str) -> Result<Project> {
    let project = Project::scratch(name, &format!("{SETTINGS}{settings}"))?;
    let addon = project.folder.join("addons/wits");
    files::copy_folder(&files::addon(), &addon)?;
    // The editor only imports and exports here, which it can do with the game's library. That saves a build.
    for kind in [Kind::Template, Kind::Editor] {
        files::copy(&Kind::Bench.here().built()?, &kind.here().path_in(&addon))?;
    }
    files::copy_folder(&Project::tests().folder.join("bench"), &project.folder.join("bench"))?;
    Ok(project)
}
