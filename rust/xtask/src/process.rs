//! Running other programs.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::{Context, Result, ensure};

use crate::files;

pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(files::root());
    cargo
}

pub fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

/// Each program of that name on the `PATH`.
pub fn on_path(name: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let file = name.as_ref().with_added_extension(env::consts::EXE_EXTENSION);
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().map(move |folder| folder.join(&file)).filter(|path| path.is_file())
}

/// Runs `command` with its output on standard error, which leaves standard output to results.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(io::stderr()).status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} failed ({status})", command.get_program().display());
    Ok(())
}

/// What `command` prints on standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output().with_context(|| cannot_start(command))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed: {}", command.get_program().display(), complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}. Is it installed?", command.get_program().display())
}

/// A program whose two output streams are read as one, line by line. It is killed when it overruns, or is dropped.
pub struct Watched {
    child: Child,
    lines: Receiver<String>,
    patience: Duration,
    deadline: Instant,
}

impl Watched {
    pub fn start(mut command: Command, patience: Duration) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn().with_context(|| cannot_start(&command))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(without_colours(String::from_utf8_lossy(&line).trim_end())))
        });
        Ok(Self { child, lines, patience, deadline: Instant::now() + patience })
    }

    /// Gives the program its whole time again.
    pub fn extend_deadline(&mut self) {
        self.deadline = Instant::now() + self.patience;
    }

    /// An error unless the program ended in time, with success.
    pub fn finish(mut self) -> Result<()> {
        ensure!(Instant::now() < self.deadline, "killed after {} s of wall time", self.patience.as_secs());
        let status = self.child.wait()?;
        ensure!(status.success(), "the process ended with {status}");
        Ok(())
    }
}

impl Iterator for Watched {
    type Item = String;

    /// `None` once the program has ended or overrun.
    fn next(&mut self) -> Option<String> {
        self.lines.recv_timeout(self.deadline.checked_duration_since(Instant::now())?).ok()
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Both fail only when the program is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn without_colours(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let first = parts.next().unwrap_or_default();
    parts.fold(first.to_owned(), |plain, part| plain + part.split_once('m').map_or(part, |(_, text)| text))
}
