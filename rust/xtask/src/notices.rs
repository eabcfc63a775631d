//! What the licences of the crates in the libraries ask a binary to carry.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{files, process};

/// The first of these that a crate has is the license that Wits takes it under.
const LICENCE_FILES: [&str; 5] = ["LICENSE-MIT", "LICENSE", "LICENSE.md", "LICENSE.txt", "License.txt"];

/// Each crate with its source, as the MPL of the engine's bindings asks, and then the licences' texts.
pub fn third_party() -> Result<String> {
    let mut cargo = process::cargo();
    cargo.args(["tree", "--package", "wits", "--edges", "normal,no-proc-macro", "--prefix", "none", "--no-dedupe"]);
    let linked = process::output(cargo.args(["--target", "all", "--format", "{p}"]))?;
    let metadata = process::output(process::cargo().args(["metadata", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut page = "# Third-party code\n\nWits' libraries contain these Rust crates, unchanged.\n\n\
                    | crate | license | source |\n|---|---|---|\n"
        .to_owned();
    let mut texts = BTreeMap::<String, Vec<&str>>::new();
    for package in metadata["packages"].as_array().context("cargo metadata lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        if !linked.lines().any(|line| line == title) {
            continue;
        }
        page += &format!("| {title} | {} | {} |\n", field("license"), field("repository"));
        let mut paths = LICENCE_FILES.iter().map(|name| Path::new(field("manifest_path")).with_file_name(name));
        if let Some(path) = paths.find(|path| path.exists()) {
            texts.entry(files::read(&path)?).or_default().push(field("name"));
        }
    }
    for (text, crates) in texts {
        page += &format!("\n## {}\n\n```text\n{}\n```\n", crates.join(", "), text.trim());
    }
    Ok(page)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_notices_name_the_linked_crates_and_hold_their_licences() -> anyhow::Result<()> {
        let page = super::third_party()?;
        assert!(
            page.contains("| godot v") && page.contains("MPL-2.0") && page.contains("Permission is hereby granted")
        );
        assert!(!page.contains("| wits") && !page.contains("| zip v"));
        Ok(())
    }
}
