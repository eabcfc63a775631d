//! Godot's official builds, checked against their published SHA-512.

use std::env::consts::{ARCH, OS};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

use super::install_once;
use crate::{archive, files, process};

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const MIRROR_VARIABLE: &str = "GODOT_MIRROR";
const SUMS: &str = "SHA512-SUMS.txt";

pub fn has_mirror() -> bool {
    files::named_by(MIRROR_VARIABLE).is_some()
}

/// One stable version.
pub struct Release {
    number: String,
    /// Where its files are published.
    url: String,
    /// Where they are installed.
    folder: PathBuf,
}

/// The names of this system's files in a release.
struct Names {
    archive: String,
    editor: String,
    template: String,
}

impl Release {
    pub fn new(number: &str) -> Result<Self> {
        let releases = if has_mirror() { env::var(MIRROR_VARIABLE)? } else { RELEASES.to_owned() };
        Ok(Self {
            number: number.to_owned(),
            url: format!("{}/{number}-stable", releases.trim_end_matches('/')),
            folder: files::cache()?.join("godot-official").join(number),
        })
    }

    pub fn editor(&self) -> Result<PathBuf> {
        let names = self.names()?;
        Ok(self.install(&names.archive, "editor", |_| true)?.join(names.editor))
    }

    /// The one that the editor's template manager installed, if there is one: the download is about a gigabyte.
    pub fn template(&self) -> Result<PathBuf> {
        let name = self.names()?.template;
        let managed = editor_data()?.join(format!("export_templates/{}.stable/{name}", self.number));
        if managed.exists() {
            return Ok(managed);
        }
        let entry = format!("templates/{name}");
        let archive = format!("Godot_v{}-stable_export_templates.tpz", self.number);
        Ok(self.install(&archive, "template", |name| name == entry)?.join(&entry))
    }

    fn names(&self) -> Result<Names> {
        let stem = format!("Godot_v{}-stable", self.number);
        let (archive, editor, template) = match (OS, ARCH) {
            ("linux", "x86_64" | "aarch64") => {
                let editor = format!("{stem}_linux.{}", super::architecture());
                (format!("{editor}.zip"), editor, format!("linux_release.{}", super::architecture()))
            }
            // Only the console program passes on what Godot prints.
            ("windows", "x86_64") => (
                format!("{stem}_win64.exe.zip"),
                format!("{stem}_win64_console.exe"),
                "windows_release_x86_64.exe".into(),
            ),
            ("macos", _) => {
                (format!("{stem}_macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".into(), "macos.zip".into())
            }
            _ => bail!("no official Godot is known for {OS} on {ARCH}"),
        };
        Ok(Names { archive, editor, template })
    }

    /// Unpacks the `wanted` entries of a published file into the folder `part`, which appears only when complete.
    fn install(&self, file: &str, part: &str, wanted: impl Fn(&str) -> bool) -> Result<PathBuf> {
        let installed = self.folder.join(part);
        install_once(&self.folder, &installed, || {
            let scratch = self.folder.join("download");
            files::empty_folder(&scratch)?;
            let unpacked = scratch.join(part);
            let result = self.download_checked(file, &scratch).and_then(|zip| {
                eprintln!("Unpacking into {}", installed.display());
                archive::unpack(&zip, &unpacked, wanted)?;
                Ok(fs::rename(&unpacked, &installed)?)
            });
            files::remove_folder(&scratch)?;
            result
        })?;
        Ok(installed)
    }

    fn download_checked(&self, file: &str, folder: &Path) -> Result<PathBuf> {
        let sums = files::read(&self.download(SUMS, folder)?)?;
        let published = sums
            .lines()
            .filter_map(|line| line.split_once(' '))
            .find_map(|(sum, name)| (name.trim_start_matches([' ', '*']) == file).then_some(sum))
            .with_context(|| format!("{}/{SUMS} does not list {file}", self.url))?;
        let path = self.download(file, folder)?;
        ensure!(
            sha512(fs::File::open(&path)?)?.eq_ignore_ascii_case(published),
            "{file} does not match its published SHA-512, so it was thrown away"
        );
        Ok(path)
    }

    fn download(&self, file: &str, folder: &Path) -> Result<PathBuf> {
        let (url, path) = (format!("{}/{file}", self.url), folder.join(file));
        eprintln!("Downloading {url}");
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--location", "--show-error", "--retry", "3", "--output"]).arg(&path);
        curl.arg(if io::stderr().is_terminal() { "--progress-bar" } else { "--silent" });
        if url.starts_with("http://127.0.0.1:") {
            curl.args(["--noproxy", "127.0.0.1"]);
        }
        process::run(curl.args(["--url", &url])).with_context(|| format!("cannot download {url}"))?;
        Ok(path)
    }
}

fn editor_data() -> Result<PathBuf> {
    Ok(match OS {
        "windows" => files::user_folder("APPDATA", "AppData/Roaming")?.join("Godot"),
        "macos" => files::user_folder("XDG_DATA_HOME", "Library/Application Support")?.join("Godot"),
        _ => files::user_folder("XDG_DATA_HOME", ".local/share")?.join("godot"),
    })
}

fn sha512(mut data: impl Read) -> Result<String> {
    let mut hasher = Sha512::new();
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = data.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests;
