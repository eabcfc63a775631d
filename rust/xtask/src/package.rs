//! The zip that users get.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{archive, files, library, notices};

const FOLDER: &str = "addons/wits";
const MANIFEST: &str = "wits.gdextension";
/// Godot's asset installer drops a zip's top folder if there is only one. Every project has this second one already, and
/// it is empty in the zip.
const SECOND_FOLDER: &str = ".godot/";
/// Keeps Godot from importing a folder.
const IGNORE: &str = ".gdignore";
/// The kinds of file that the addon and the manual are made of. Others are left by editors and merges.
const SHIPPED: [&str; 10] = ["gd", "gdextension", "import", "json", "md", "png", "svg", "tres", "tscn", "uid"];

/// Packs the addon with the libraries that are in its `bin` and the manual, and returns the zip.
pub fn pack() -> Result<PathBuf> {
    library::ensure_none_is_for_tests()?;
    let zip = files::target()?.join("package").join("wits.zip");
    eprintln!("Packing {}", zip.display());
    pack_from(&files::root(), &zip)?;
    Ok(zip)
}

fn pack_from(root: &Path, zip: &Path) -> Result<()> {
    let addon = root.join(FOLDER);
    // On a system that the manifest leaves out, Godot says that there is no library for it, and warns when it exports.
    let manifest = files::read(&addon.join(MANIFEST))?;
    let manifest = manifest.lines().filter(|line| library_in(line).is_none_or(|name| addon.join(name).exists()));
    let manifest: String = manifest.map(|line| format!("{line}\n")).collect();
    let built: Vec<_> = manifest.lines().filter_map(library_in).map(str::to_owned).collect();
    ensure!(!built.is_empty(), "addons/wits/bin has no libraries. Run `cargo xtask build`");
    eprintln!("It has {}", built.join(", "));

    let own = sources(&addon, &addon)?.into_iter().filter(|name| name != MANIFEST).chain(built);
    let copied = (own.map(|name| (addon.join(&name), name)))
        .chain(sources(&root.join("docs"), root)?.into_iter().map(|name| (root.join(&name), name)))
        .chain([(root.join("LICENSE"), "LICENSE".to_owned())])
        .map(|(path, name)| Ok((name, fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?)));
    let made = [
        (MANIFEST.to_owned(), manifest.into_bytes()),
        ("THIRD_PARTY.md".to_owned(), notices::third_party()?.into_bytes()),
        (format!("docs/{IGNORE}"), Vec::new()),
    ];
    let entries = copied.chain(made.map(Ok));
    let entries = entries.map(|entry| entry.map(|(name, contents)| (format!("{FOLDER}/{name}"), contents)));
    archive::pack(zip, entries.chain([Ok((SECOND_FOLDER.to_owned(), Vec::new()))]))
}

/// The library that a line of the manifest names, from the addon's folder.
fn library_in(line: &str) -> Option<&str> {
    line.split('"').find(|text| text.starts_with("bin/"))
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
    use crate::system;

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
    fn the_manifest_lists_the_libraries_of_every_system_and_no_others() -> Result<()> {
        let addon = files::addon();
        let manifest = files::read(&addon.join(MANIFEST))?;
        let listed: BTreeSet<_> = manifest.lines().filter_map(library_in).map(|name| addon.join(name)).collect();
        let built = system::ALL.into_iter().flat_map(library::shipped).map(|library| library.path_in(&addon));
        assert_eq!(listed, built.collect());
        Ok(())
    }

    #[test]
    fn the_zip_has_no_lone_top_folder_and_its_manifest_lists_only_its_own_libraries() -> Result<()> {
        let root = std::env::temp_dir().join(format!("wits-zip-{}", std::process::id()));
        let (addon, zip) = (root.join(FOLDER), root.join("wits.zip"));
        files::write(&addon.join(MANIFEST), "[libraries]\nlinux = \"bin/a.so\"\nwindows = \"bin/b.dll\"\n")?;
        files::write(&addon.join("bin/a.so"), "")?;
        files::write(&root.join("LICENSE"), "")?;
        pack_from(&root, &zip)?;
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(fs::read(&zip)?))?;
        files::remove_folder(&root)?;

        let manifest = std::io::read_to_string(archive.by_name(&format!("{FOLDER}/{MANIFEST}"))?)?;
        assert_eq!(manifest, "[libraries]\nlinux = \"bin/a.so\"\n");
        let names = archive.file_names().collect::<Result<Vec<_>, _>>()?;
        assert_eq!(Vec::from_iter(names.iter().filter(|name| !name.starts_with(FOLDER))), [SECOND_FOLDER]);
        Ok(())
    }
}
