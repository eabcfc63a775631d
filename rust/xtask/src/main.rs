//! Every developer command of Wits. `docs/development.md` describes them.

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::godot::Godot;
use crate::library::Kind;
use crate::project::Project;
use crate::system::System;
use crate::template::Template;

mod archive;
mod bench;
mod browser;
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
mod system;
mod template;
mod test;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  demo [-- GODOT ARGS]     builds Wits and plays the guard level
  test [FILTER...]         runs all tests, or those whose path or name contains a FILTER
  test-on SYSTEM TEMPLATE [FILTER...]
                           runs the tests that need no editor on an export template
  browse PAGE [GODOT ARGS] runs a web export that test-on made, in Chromium
  build [SYSTEM...]        puts optimized libraries into addons/wits/bin: this system's, or those named
  package [SYSTEM...]      makes package/wits.zip in the target folder, for this system and those named
  package --no-build       makes it of the libraries that are in addons/wits/bin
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
        ["demo", "--", args @ ..] | ["demo", args @ ..] => return play(&Project::demo(), Kind::Editor, args),
        ["test", filters @ ..] => return test::run(filters),
        ["test-on", system, path, filters @ ..] => {
            return test::on_template::run(&Template::given(system, path)?, filters);
        }
        ["browse", page, args @ ..] => return browser::run(page.as_ref(), args),
        ["build"] => library::build_all(&[System::host()])?,
        ["build", names @ ..] => library::build_all(&systems(names)?)?,
        ["package", "--no-build"] => println!("{}", package::pack()?.display()),
        ["package", names @ ..] => {
            library::build_all(&[vec![System::host()], systems(names)?].concat())?;
            println!("{}", package::pack()?.display());
        }
        ["bench", args @ ..] => return bench::run(args),
        ["godot"] => println!("{}", Godot::get()?.path.display()),
        ["godot", "--", args @ ..] => return play(&Project::tests(), Kind::Draft, args),
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command.\n\n{USAGE}", args.join(" ")),
    }
    Ok(true)
}

fn systems(names: &[&str]) -> Result<Vec<System>> {
    names.iter().map(|name| System::named(name)).collect()
}

fn play(project: &Project, kind: Kind, args: &[&str]) -> Result<bool> {
    let mut godot = project.godot()?;
    kind.here().build()?;
    // The editor is where a broken project gets mended, so an import's errors stop nothing.
    if let Err(error) = project.prepare() {
        eprintln!("warning: {error:#}");
    }
    Ok(godot.args(args).status()?.success())
}
