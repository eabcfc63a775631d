//! Release exports for desktop systems and the web.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::godot::log;
use crate::project::Project;
use crate::template::Template;
use crate::{browser, files};

const PATIENCE: Duration = Duration::from_secs(600);

/// Exports a scratch project, and returns the game's executable or page.
pub fn release(project: &Project, template: &Template) -> Result<PathBuf> {
    let (platform, file, executable, architecture) = match template.system.os {
        "windows" => ("Windows Desktop", "game.exe", "game.exe", template.system.variant),
        "macos" => ("macOS", "game.app", "game.app/Contents/MacOS/wits-scratch", "universal"),
        "web" => ("Web", "game.html", "game.html", "wasm32"),
        _ => ("Linux", "game", "game", template.system.variant),
    };
    let (has_threads, template) = (template.system.variant == "threads", &template.path);
    let preset = format!(
        r#"[preset.0]
name="game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter="samples/*"
exclude_filter=""

[preset.0.options]
custom_template/release={template:?}
binary_format/architecture="{architecture}"
application/bundle_identifier="test.wits.game"
application/modify_resources=false
codesign/entitlements/disable_library_validation=true
variant/thread_support={has_threads}
html/custom_html_shell="res://page.html"
"#
    );
    files::write(&project.folder.join("export_presets.cfg"), preset)?;
    files::write(&project.folder.join("page.html"), browser::PAGE)?;
    project.import()?;

    let folder = project.folder.with_extension("export");
    eprintln!("Exporting {}", folder.display());
    files::empty_folder(&folder)?;
    let mut godot = project.godot()?;
    godot.args(["--headless", "--export-release", "game"]).arg(folder.join(file));
    log::run_cleanly(godot, PATIENCE).with_context(|| format!("exporting {}", project.folder.display()))?;
    Ok(folder.join(executable))
}
