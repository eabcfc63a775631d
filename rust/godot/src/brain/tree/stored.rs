//! What a task stores, for the editor, which reads every task after each edit.

use godot::prelude::*;

use super::WitsTask;

/// The properties that `WitsTask` itself stores. An editor test holds this to the property list.
pub struct Stored<'a> {
    pub texts: [&'a GString; 5],
    pub is_enabled: bool,
    pub children: &'a Array<Option<Gd<WitsTask>>>,
    pub params: &'a VarDictionary,
}

impl WitsTask {
    /// It is several times faster than `get`, and does not count as an edit.
    pub fn stored(&self) -> Stored<'_> {
        Stored {
            texts: [&self.kind, &self.task_uid, &self.name, &self.comment, &self.condition],
            is_enabled: self.task_enabled,
            children: &self.children,
            params: &self.params,
        }
    }

    /// Whether it keeps the exports of a script whose file is missing.
    pub fn lacks_its_script(&self) -> bool {
        self.missing_script.is_some()
    }
}
