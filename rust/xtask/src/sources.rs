//! What the libraries are built from.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::{files, process};

const WORKSPACE_FILES: [&str; 3] = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];
/// Environment variables that start with one of these can change what the compiler makes.
const VARIABLES: [&str; 6] =
    ["CARGO_BUILD_", "CARGO_ENCODED_RUSTFLAGS", "CARGO_INCREMENTAL", "CARGO_PROFILE_", "RUSTFLAGS", "GDRUST_"];

/// Changes with the sources, the compiler, its flags and the arguments of `build`.
pub fn fingerprint(build: &Command) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    hash_files(&files::root(), &mut hasher)?;
    process::output(process::rustc().arg("-vV"))?.hash(&mut hasher);
    let matters = |name: &str| name.ends_with("_RUSTFLAGS") || VARIABLES.iter().any(|start| name.starts_with(start));
    BTreeMap::from_iter(env::vars_os().filter(|(name, _)| matters(&name.to_string_lossy()))).hash(&mut hasher);
    Vec::from_iter(build.get_args()).hash(&mut hasher);
    Ok(hasher.finish().to_string())
}

/// Wits' own crates.
pub fn crate_names() -> Result<Vec<String>> {
    let name_in = |manifest: PathBuf| {
        let text = files::read(&manifest)?;
        let name = text.lines().find_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
        name.map(str::to_owned).with_context(|| format!("{} names no crate", manifest.display()))
    };
    crate_files(&files::root())?.into_iter().filter(|path| path.ends_with("Cargo.toml")).map(name_in).collect()
}

fn crate_files(root: &Path) -> Result<Vec<PathBuf>> {
    let xtask = root.join("rust").join("xtask");
    Ok(files::walk(&root.join("rust"))?.into_iter().filter(|path| !path.starts_with(&xtask)).collect())
}

fn hash_files(root: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    for path in crate_files(root)?.into_iter().chain(WORKSPACE_FILES.map(|name| root.join(name))) {
        (files::relative(&path, root), fs::read(&path).ok()).hash(hasher);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_contents_of_the_crates_and_the_workspace_change_the_fingerprint() -> Result<()> {
        let root = env::temp_dir().join(format!("wits-sources-{}", std::process::id()));
        let after_writing = |name: &str, text: &str| -> Result<u64> {
            files::write(&root.join(name), text)?;
            let mut hasher = DefaultHasher::new();
            hash_files(&root, &mut hasher)?;
            Ok(hasher.finish())
        };
        let first = after_writing("rust/core/src/lib.rs", "one")?;
        assert_eq!(after_writing("rust/core/src/lib.rs", "one")?, first);
        assert_eq!(after_writing("rust/xtask/src/main.rs", "one")?, first);
        assert_eq!(after_writing("docs/guard.md", "one")?, first);
        let edited = after_writing("rust/core/src/lib.rs", "two")?;
        assert_ne!(edited, first);
        assert_ne!(after_writing("Cargo.lock", "one")?, edited);
        files::remove_folder(&root)
    }

    #[test]
    fn the_crates_of_the_libraries_are_found() -> Result<()> {
        let names = crate_names()?;
        let has = |name: &str| names.iter().any(|found| found == name);
        assert!(has("wits") && has("wits-core") && !has("xtask"), "{names:?}");
        Ok(())
    }
}
