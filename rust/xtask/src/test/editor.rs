//! Tests that run inside the real editor, with a window.

use std::env::consts::OS;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::cases::Case;
use super::{Tally, scenes};
use crate::process::Watched;
use crate::project::Project;
use crate::{debian, files};

const SETTINGS: &str = "[editor_plugins]\nenabled=PackedStringArray(\"res://runner/plugin.cfg\")\n\
    [editor]\nrun/main_run_args=\"--headless\"\n";
/// The folders of `tests` that editor tests can reach. The editor compiles every script in them as it starts.
const SHARED: [&str; 5] = ["editor", "runner", "samples", "scenes/debug", "scenes/import"];
/// The folders of the demo that they can play.
const DEMO: [&str; 2] = ["common", "guard_level"];
/// A screen, and OpenGL in software.
const PACKAGES: [&str; 4] = ["xvfb", "libgl1", "libglx-mesa0", "libgl1-mesa-dri"];
const SCREEN_PATIENCE: Duration = Duration::from_secs(60);

/// The editor saves layouts, settings and scenes, so it gets a project and a home of its own.
pub fn run(cases: &[Case], tally: &Tally) -> Result<()> {
    let demo_settings = files::read(&Project::demo().folder.join("project.godot"))?;
    let input =
        demo_settings.split("\n[").find(|section| section.starts_with("input]")).context("the demo has no input")?;
    let project = Project::scratch("editor", &format!("{SETTINGS}[{input}"))?;
    for folder in DEMO {
        files::link(&Project::demo().folder.join(folder), &project.folder.join(folder))?;
    }
    files::link(&files::addon(), &project.folder.join("addons/wits"))?;
    for folder in SHARED.iter().filter(|folder| Project::tests().folder.join(folder).exists()) {
        files::link(&Project::tests().folder.join(folder), &project.folder.join(folder))?;
    }
    // With a window, the editor draws a frame for each file that it imports, which is slow in software.
    project.import()?;
    let home = project.folder.with_extension("home");
    files::empty_folder(&home)?;
    let screen = (OS == "linux").then(Screen::start).transpose()?;

    eprintln!("Starting the editor");
    let editor = || {
        let mut command = project.godot()?;
        command.args(["--editor", "--audio-driver", "Dummy", "--single-window", "--resolution", "1600x1000"]);
        command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA"].map(|name| (name, &home)));
        command.env("WITS_SCREENSHOTS", files::target()?.join("screenshots"));
        if let Some(screen) = &screen {
            command.args(["--display-driver", "x11"]).env("DISPLAY", &screen.display);
        }
        command.arg("--");
        Ok(command)
    };
    scenes::run_all(&editor, cases, &|name, result| tally.record(name, result))
}

/// An X server that lives as long as this does.
struct Screen {
    display: String,
    _server: Watched,
}

impl Screen {
    fn start() -> Result<Self> {
        debian::install(&PACKAGES)?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Watched::start(xvfb, SCREEN_PATIENCE)?;
        let number: u32 = server.find_map(|line| line.parse().ok()).context("Xvfb did not open a display")?;
        Ok(Self { display: format!(":{number}"), _server: server })
    }
}
