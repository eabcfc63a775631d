//! An export template that tests run on.

use std::path::{self, PathBuf};

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::system::System;

pub struct Template {
    pub system: System,
    pub path: PathBuf,
}

impl Template {
    pub fn given(system: &str, path: &str) -> Result<Self> {
        let template = Self { system: System::named(system)?, path: path::absolute(path)? };
        ensure!(template.path.is_file(), "{path} is not a file. Name an export template for {system}");
        template.system.command(&template.path)?;
        Ok(template)
    }

    /// This machine's release template.
    pub fn release() -> Result<Self> {
        Ok(Self { system: System::host(), path: Godot::get()?.release_template()? })
    }
}
