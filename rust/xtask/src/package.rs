//! The zip that users get.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{archive, files, process};

/// Packs the addon with the libraries that are in its `bin`, and returns the zip.
pub fn pack() -> Result<PathBuf> {
    let built = files::walk(&files::addon().join("bin"))?;
    ensure!(!built.is_empty(), "addons/wits/bin has no libraries. Run `cargo xtask build`");

    let root = files::root();
    let zip = files::target()?.join("package").join("wits.zip");
    eprintln!("Packing {}", zip.display());
    let addon = files::walk(&files::addon())?.into_iter().map(|path| (files::relative(&path, &root), path));
    let entries = addon
        .chain([("addons/wits/LICENSE".to_owned(), root.join("LICENSE"))])
        .map(|(name, path)| Ok((name, fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?)))
        .chain([third_party().map(|text| ("addons/wits/THIRD_PARTY.md".to_owned(), text.into_bytes()))]);
    archive::pack(&zip, entries)?;
    Ok(zip)
}

/// The engine's bindings are under the MPL, which has a binary say where their source is.
fn third_party() -> Result<String> {
    let mut cargo = process::cargo();
    cargo.args(["tree", "--package", "wits", "--edges", "normal,no-proc-macro", "--prefix", "none", "--no-dedupe"]);
    let tree = process::output(cargo.args(["--format", "| {p} | {l} | {r} |"]))?;
    let rows: BTreeSet<_> = tree.lines().filter(|row| !row.starts_with("| wits")).collect();
    let head = "# Third-party code\n\nWits' libraries contain these Rust crates, unchanged.\n\n\
                | crate | licence | source |\n|---|---|---|\n";
    Ok(rows.iter().fold(head.to_owned(), |text, row| text + row + "\n"))
}
