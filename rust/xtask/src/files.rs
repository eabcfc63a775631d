//! Where things are, and file operations whose errors name the file.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The checkout. Cargo's word at run time comes first, since checkouts may share a target folder.
pub fn root() -> PathBuf {
    let xtask = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    xtask.ancestors().nth(2).expect("xtask lives in rust/xtask").to_owned()
}

pub fn addon() -> PathBuf {
    root().join("addons").join("wits")
}

/// Cargo's target folder, however it was configured: this program is `debug/xtask` in it.
pub fn target() -> Result<PathBuf> {
    let program = env::current_exe()?;
    Ok(program.ancestors().nth(2).context("run xtask as `cargo xtask`")?.to_owned())
}

/// The user's cache folder.
pub fn cache() -> Result<PathBuf> {
    match env::consts::OS {
        "windows" => user_folder("LOCALAPPDATA", "AppData/Local"),
        "macos" => user_folder("XDG_CACHE_HOME", "Library/Caches"),
        _ => user_folder("XDG_CACHE_HOME", ".cache"),
    }
}

/// The folder that `variable` names, or else `usual` in the user's home.
pub fn user_folder(variable: &str, usual: &str) -> Result<PathBuf> {
    let folder = named_by(variable).or_else(|| Some(env::home_dir()?.join(usual)));
    Ok(std::path::absolute(folder.with_context(|| format!("there is no home folder. Set {variable}"))?)?)
}

/// The path in an environment variable, unless that is unset or empty.
pub fn named_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Another addon's folder. `variable` may name it, or a project that has it.
pub fn addon_named_by(variable: &str, addon: &str) -> Result<Option<PathBuf>> {
    let Some(named) = named_by(variable) else { return Ok(None) };
    let inner = named.join("addons").join(addon);
    let folder = if inner.is_dir() { inner } else { named };
    let marks_an_addon = |path: &PathBuf| path.ends_with("plugin.cfg") || has_extension(path, "gdextension");
    ensure!(
        walk(&folder)?.iter().any(marks_an_addon),
        "{variable} names {}, which is no addon and has no addons/{addon}",
        folder.display()
    );
    Ok(Some(folder))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Whether both files are there, with the same contents.
pub fn are_alike(one: &Path, other: &Path) -> bool {
    matches!((fs::read(one), fs::read(other)), (Ok(one), Ok(other)) if one == other)
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    make_parent(path)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Replaces `to` by a new file, so that a program which has the old one loaded runs on.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    make_parent(to)?;
    let partial = to.with_extension("partial");
    fs::copy(from, &partial)
        .and_then(|_| fs::rename(&partial, to))
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

/// Copies what `walk` finds.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    walk(from)?.iter().try_for_each(|path| copy(path, &to.join(relative(path, from))))
}

/// Removes links in it, not what they lead to.
pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

pub fn empty_folder(folder: &Path) -> Result<()> {
    remove_folder(folder)?;
    make_parent(&folder.join("file"))
}

pub fn make_parent(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// Every file under `folder`, sorted, through links, without hidden ones. None if there is no such folder.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))? {
            let path = entry?.path();
            match path.file_name() {
                Some(name) if name.as_encoded_bytes().starts_with(b".") => {}
                _ if path.is_dir() => found.extend(walk(&path)?),
                _ => found.push(path),
            }
        }
    }
    found.sort();
    Ok(found)
}

/// `path` from `base`, with forward slashes on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let parts: Vec<_> = path.strip_prefix(base).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// Makes `link` lead to `folder`. It replaces an older link, never a real folder.
pub fn link(folder: &Path, link: &Path) -> Result<()> {
    if link.exists() && link.canonicalize()? == folder.canonicalize()? {
        return Ok(());
    }
    make_parent(link)?;
    if link.is_symlink() {
        fs::remove_file(link).or_else(|_| fs::remove_dir(link))?;
    }
    make_link(folder, link)
        .with_context(|| format!("cannot link {} to {}. Remove what is there", link.display(), folder.display()))
}

#[cfg(unix)]
fn make_link(folder: &Path, link: &Path) -> Result<()> {
    Ok(std::os::unix::fs::symlink(folder, link)?)
}

/// A junction, because a symbolic link needs an administrator's rights.
#[cfg(windows)]
fn make_link(folder: &Path, link: &Path) -> Result<()> {
    let native = |path: &Path| path.components().collect::<PathBuf>();
    let mut mklink = std::process::Command::new("cmd");
    crate::process::output(mklink.args(["/C", "mklink", "/J"]).args([native(link), native(folder)])).map(drop)
}
