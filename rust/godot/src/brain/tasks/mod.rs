//! The task kinds that call the engine.

mod exports;
mod nodes;
#[cfg(feature = "editor-docs")]
mod reference;
mod script;

pub use script::{KIND_NAME as SCRIPT_KIND, running_script};
use wits_core::decide::catalog::Catalog;

pub const CATALOG: Catalog = Catalog {
    engine_kinds: &[
        // One line for each part.
        crate::animation::KINDS,
        &[script::KIND],
        nodes::KINDS,
    ],
    ..wits_core::tasks::CATALOG
};
