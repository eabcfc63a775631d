//! Project settings under `wits/`.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use crate::report;

/// Adds a setting to the project's list, and returns its value. `range` is a range hint, or empty.
pub fn define<T: ToGodot + FromGodot>(name: &str, default: T, range: &str) -> T {
    let mut settings = ProjectSettings::singleton();
    let initial = default.to_variant();
    if !settings.has_setting(name) {
        settings.set_setting(name, &initial);
    }
    settings.set_initial_value(name, &initial);
    settings.set_as_basic(name, true);
    let hint = if range.is_empty() { PropertyHint::NONE } else { PropertyHint::RANGE };
    let info: VarDictionary = vdict! {
        "name" => name, "type" => initial.get_type().ord(), "hint" => hint.ord(), "hint_string" => range,
    };
    settings.add_property_info(&info);
    let value = settings.get_setting_with_override(name);
    value.try_to_relaxed().unwrap_or_else(|_| {
        report::error("project.godot", format_args!("{name} cannot be {value}. Give it a value like {initial}."));
        default
    })
}
