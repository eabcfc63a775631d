//! Every developer command of Wits. `docs/development.md` describes them.

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::godot::Godot;
use crate::library::Library;
use crate::project::Project;

mod archive;
mod bench;
mod debian;
mod export;
mod files;
mod godot;
mod library;
mod notices;
mod package;
mod process;
mod project;
mod sources;
mod test;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  demo [-- GODOT ARGS]     builds Wits and plays the guard level
  test [FILTER...]         runs all tests, or those whose path or name contains a FILTER
  build                    puts optimised libraries into addons/wits/bin
  package [--no-build]     makes package/wits.zip in the target folder
  bench [--json] [SUITE...]
                           runs the benchmarks, beside their baselines
  godot                    prints the path of the Godot in use
  godot -- GODOT ARGS      builds Wits and runs Godot on the tests project";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match run(&args) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// False when the command ran, and has itself said what failed.
fn run(args: &[&str]) -> Result<bool> {
    match args {
        ["demo", "--", args @ ..] | ["demo", args @ ..] => return play(&Project::demo(), Library::Editor, args),
        ["test", filters @ ..] => return test::run(filters),
        ["build"] => library::build_all()?,
        ["package", options @ ..] if matches!(options, [] | ["--no-build"]) => {
            if options.is_empty() {
                library::build_all()?;
            }
            println!("{}", package::pack()?.display());
        }
        ["bench", args @ ..] => return bench::run(args),
        ["godot"] => println!("{}", Godot::get()?.path.display()),
        ["godot", "--", args @ ..] => return play(&Project::tests(), Library::Draft, args),
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command.\n\n{USAGE}", args.join(" ")),
    }
    Ok(true)
}

fn play(project: &Project, library: Library, args: &[&str]) -> Result<bool> {
    let mut godot = project.godot()?;
    library.build()?;
    // The editor is where a broken project gets mended, so an import's errors stop nothing.
    if let Err(error) = project.prepare() {
        eprintln!("warning: {error:#}");
    }
    Ok(godot.args(args).status()?.success())
}
