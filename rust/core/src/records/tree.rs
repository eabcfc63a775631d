//! What a save says of a tree, so that its tasks can be recognized after an edit.

use std::collections::BTreeMap;

records! {
    /// The outline of a behavior tree at the time of the save.
    Tree {
        /// Its file, or whatever else messages call it.
        label: String,
        /// The names of the blackboard's keys.
        keys: Vec<String>,
        /// With subtrees expanded, parents before children. Other records name a task by its index here.
        tasks: Vec<TaskOutline>,
    }

    /// One task as its author wrote it. Parameters are text, since they are only compared.
    TaskOutline {
        parent: Option<u32>,
        kind: String,
        uid: String,
        name: String,
        /// A custom task's script.
        script: String,
        /// The parameters that take a number, or an expression for one.
        numbers: BTreeMap<String, String>,
        /// The other parameters, its condition, and a script's exports.
        params: BTreeMap<String, String>,
    }
}
