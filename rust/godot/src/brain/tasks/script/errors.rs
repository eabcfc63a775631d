//! Telling a script that does not compile, which Godot loads all the same.

use godot::classes::Script;
use godot::prelude::*;

use crate::brain::tree::WitsTask;
use crate::engine;

/// Whether `script`, which is attached to a task or is meant to be, has a syntax error or another that stops it from
/// compiling.
pub fn has_errors(script: &Gd<Script>) -> bool {
    let base = script.get_instance_base_type();
    if base.is_empty() || script.can_instantiate() {
        return base.is_empty();
    }
    if script.is_tool() || !engine::is_editor() {
        return true;
    }
    // The editor instantiates only tool scripts. One that compiled earlier keeps its list of methods, but its
    // placeholder denies having them.
    let method = script.get_script_method_list().front().filter(|_| base == "WitsTask");
    method.is_some_and(|method| {
        let mut probe = WitsTask::new_gd();
        probe.set_script(script);
        !probe.has_method(&method.at("name").to_string())
    })
}

/// The error for a task whose script [`has_errors`].
pub fn refuse_errors(script: &Gd<Script>) -> Result<(), String> {
    if has_errors(script) {
        return Err(format!(
            "{} has a syntax error, or another that stops it from compiling. Mend it.",
            script.get_path()
        ));
    }
    Ok(())
}
