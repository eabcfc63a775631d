//! The zip that users get.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{archive, files, library, notices};

const FOLDER: &str = "addons/wits";
/// Keeps Godot from importing a folder.
const IGNORE: &str = ".gdignore";
/// The kinds of file that the addon and the manual are made of. Others are left by editors and merges.
const SHIPPED: [&str; 10] = ["gd", "gdextension", "import", "json", "md", "png", "svg", "tres", "tscn", "uid"];

/// Packs the addon with the libraries that are in its `bin` and the manual, and returns the zip.
pub fn pack() -> Result<PathBuf> {
    let (root, addon) = (files::root(), files::addon());
    let (built, missing): (Vec<_>, Vec<_>) = libraries(&addon)?.into_iter().partition(|name| addon.join(name).exists());
    ensure!(!built.is_empty(), "addons/wits/bin has no libraries. Run `cargo xtask build`");
    library::ensure_no_draft()?;

    let zip = files::target()?.join("package").join("wits.zip");
    eprintln!("Packing {}", zip.display());
    if !missing.is_empty() {
        eprintln!("It has {} and no other system's libraries", built.join(" and "));
    }
    let copied = (sources(&addon, &addon)?.into_iter().chain(built).map(|name| (addon.join(&name), name)))
        .chain(sources(&root.join("docs"), &root)?.into_iter().map(|name| (root.join(&name), name)))
        .chain([(root.join("LICENSE"), "LICENSE".to_owned())])
        .map(|(path, name)| Ok((name, fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?)));
    let made =
        [("THIRD_PARTY.md".to_owned(), notices::third_party()?.into_bytes()), (format!("docs/{IGNORE}"), Vec::new())];
    let entries = copied.chain(made.map(Ok));
    archive::pack(&zip, entries.map(|entry| entry.map(|(name, contents)| (format!("{FOLDER}/{name}"), contents))))?;
    Ok(zip)
}

/// The libraries that `wits.gdextension` lists, from the addon's folder.
fn libraries(addon: &Path) -> Result<Vec<String>> {
    let manifest = files::read(&addon.join("wits.gdextension"))?;
    Ok(manifest.split('"').filter(|text| text.starts_with("bin/")).map(str::to_owned).collect())
}

/// The files under `folder` that users get, named from `base`.
fn sources(folder: &Path, base: &Path) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for path in files::walk(folder)? {
        if SHIPPED.iter().any(|extension| files::has_extension(&path, extension)) {
            let folders = path.ancestors().skip(1).take_while(|above| above.starts_with(folder));
            let marks = folders.map(|above| above.join(IGNORE)).filter(|mark| mark.exists());
            names.extend(marks.map(|mark| files::relative(&mark, base)));
            names.insert(files::relative(&path, base));
        }
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Library;

    #[test]
    fn stray_files_stay_out_and_ignored_folders_stay_ignored() -> Result<()> {
        let folder = std::env::temp_dir().join(format!("wits-package-{}", std::process::id()));
        let shipped = ["a.gd", "a.gd.uid", "templates/.gdignore", "templates/task/b.gd"];
        for name in shipped.iter().chain(&["a.gd.orig", ".DS_Store", "Thumbs.db", "bin/~wits.dll", "bin/wits.partial"])
        {
            files::write(&folder.join(name), "")?;
        }
        let found = sources(&folder, &folder)?;
        files::remove_folder(&folder)?;
        assert_eq!(Vec::from_iter(found), shipped);
        Ok(())
    }

    #[test]
    fn every_file_of_the_addon_is_shipped_and_every_script_has_its_id() -> Result<()> {
        let addon = files::addon();
        let shipped = sources(&addon, &addon)?;
        for name in files::walk(&addon)?.iter().map(|path| files::relative(path, &addon)) {
            assert!(shipped.contains(&name) || name.starts_with("bin/"), "{name} would be left out");
            let needs_id = name.ends_with(".gd") && !name.starts_with("editor/templates/");
            assert!(!needs_id || shipped.contains(&format!("{name}.uid")), "{name} has no .uid file");
        }
        Ok(())
    }

    #[test]
    fn the_extension_lists_the_libraries_that_this_system_builds() -> Result<()> {
        let addon = files::addon();
        for library in [Library::Editor, Library::Template] {
            assert!(libraries(&addon)?.contains(&files::relative(&library.path_in(&addon), &addon)));
        }
        Ok(())
    }
}
