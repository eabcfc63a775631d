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
        /// The keys of the tree and of its subtrees, by which one that was renamed is recognized. A save may lack them.
        declarations: Vec<KeyOutline>,
        /// The engine's ids of custom tasks' scripts, by path. A file keeps its id when it is moved or renamed.
        script_ids: BTreeMap<String, String>,
    }

    /// One blackboard key as its author declared it.
    KeyOutline {
        /// The `subtree` task whose tree declares it. The tree's own keys have none.
        subtree: Option<u32>,
        name: String,
        /// The name of its type.
        holds: String,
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
