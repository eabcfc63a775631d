//! Zip files.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::files;

/// Writes `(name, contents)` entries, of which a name that ends in `/` is a folder. They carry no dates, so the same entries give the same file.
pub fn pack(zip: &Path, entries: impl Iterator<Item = Result<(String, Vec<u8>)>>) -> Result<()> {
    let mut writer = ZipWriter::new(io::Cursor::new(Vec::new()));
    for entry in entries {
        let (name, contents) = entry?;
        if name.ends_with('/') {
            writer.add_directory(name, SimpleFileOptions::default())?;
        } else {
            writer.start_file(name, SimpleFileOptions::default())?;
            writer.write_all(&contents)?;
        }
    }
    files::write(zip, writer.finish()?.into_inner())
}

pub fn unpack(zip: &Path, folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let mut archive = ZipArchive::new(File::open(zip)?).with_context(|| format!("cannot read {}", zip.display()))?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.enclosed_name().with_context(|| format!("{} leads outside its folder", zip.display()))?;
        if entry.is_dir() || !wanted(&files::relative(&name, Path::new(""))) {
            continue;
        }
        let path = folder.join(name);
        files::make_parent(&path)?;
        io::copy(&mut entry, &mut File::create(&path)?)?;
        #[cfg(unix)]
        if let Some(mode) = entry.unix_mode() {
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(mode & 0o755))?;
        }
    }
    ensure!(folder.exists(), "{} does not have the expected files", zip.display());
    Ok(())
}
