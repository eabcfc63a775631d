//! Gives the build's scripts the JSON schema and the task reference, both generated from the table of kinds.

use godot::prelude::*;
use wits_core::decide::{reference, schema};

use super::CATALOG;

/// For the developers of Wits: the files that are made from its table of task kinds. An exported game lacks this class.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, internal)]
struct WitsReference;

#[godot_api]
impl WitsReference {
    /// The text of `tree.schema.json`.
    #[func]
    fn get_schema() -> String {
        schema::write(CATALOG)
    }

    /// The text of the manual's task reference.
    #[func]
    fn get_manual() -> String {
        reference::write(CATALOG)
    }
}
