//! The task kinds that call the engine.

mod coroutine;
mod nodes;
#[cfg(feature = "editor-docs")]
mod reference;
mod script;
mod step;

#[cfg(feature = "editor-docs")]
pub use script::has_errors;
pub use script::{KIND_NAME as SCRIPT_KIND, Wanted, finish_abandoned, running, running_script};
use wits_core::decide::catalog::Catalog;

/// Every task kind: core's, and those that call the engine.
pub const CATALOG: Catalog = Catalog {
    engine_kinds: &[
        // One line for each module that defines kinds.
        &[step::KIND],
        crate::animation::KINDS,
        &[script::KIND],
        nodes::KINDS,
    ],
    ..wits_core::tasks::CATALOG
};
