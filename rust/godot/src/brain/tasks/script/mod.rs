//! Custom tasks: scripts that extend `WitsTask`.

mod awaiting;
mod custom;
mod errors;
mod exports;
mod instance;
mod overrides;
pub mod running;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use wits_core::decide::finding::suggest;
use wits_core::decide::prelude::*;

pub use self::awaiting::finish_abandoned;
use self::custom::Custom;
#[cfg(feature = "editor-docs")]
pub use self::errors::has_errors;
use self::errors::refuse_errors;
pub use self::exports::Wanted;
pub use self::running::running_script;
use crate::brain::tree::{self, WitsTask};
use crate::values;

pub const KIND_NAME: &str = "script";

pub const KIND: Kind = Kind {
    name: KIND_NAME,
    family: "Scripts and nodes",
    help: "Runs a script that extends `WitsTask`, and gives what its `_tick` or `_run` returns. Fails when its `_check` \
           is false. The script runs its children, if it has any, with `tick_child`.",
    params: &[
        Param::new("path", Shape::Resource("Script"), "The script.").required(),
        Param::new("exports", Shape::Map, "Values for its exported variables."),
    ],
    children: Children::Any,
    carries: Carries::AllChildren,
    trusted_only: true,
    build: |b| match source(b).map_err(|problem| b.error(problem)) {
        Ok(Some((script, source))) => Box::new(Custom::new(b, script, source)),
        _ => Box::new(wits_core::decide::program::Pass),
    },
    ..Kind::LEAF
};

/// What each agent's own instance of a custom task is made from.
enum Source {
    /// The task's own resource, which has the script attached.
    Template(Gd<WitsTask>),
    Exports(Map),
}

fn is_stored(property: &VarDictionary) -> bool {
    values::has_usage(property, PropertyUsageFlags::STORAGE)
}

fn source(b: &mut Builder) -> Result<Option<(Gd<Script>, Source)>, String> {
    let Some(path) = b.given("path") else { return Ok(None) };
    if let Some(template) = values::foreign_object::<WitsTask>(path) {
        template.get_script().iter().try_for_each(refuse_errors)?;
        return Ok(template.get_script().map(|script| (script, Source::Template(template))));
    }
    let (script, exports) = (tree::load::<Script>(path)?, b.map("exports"));
    refuse_errors(&script)?;
    if script.get_instance_base_type() != "WitsTask" {
        return Err(format!("{} is no custom task. Start it with `extends WitsTask`.", script.get_path()));
    }
    let exported: Vec<VarDictionary> = script.get_script_property_list().iter_shared().filter(is_stored).collect();
    let names: Vec<String> = exported.iter().map(|info| info.at("name").to_string()).collect();
    let fitted = exports.iter().filter_map(|(name, value)| {
        let Some(index) = names.iter().position(|known| known == name) else {
            let fix = suggest(name, names.iter().map(String::as_str));
            b.error(format!("{} exports no `{name}`. {fix}", script.get_path()));
            return None;
        };
        let wanted = Wanted::of(&exported[index]);
        let fitted = wanted.fit(value);
        if fitted.is_none() {
            b.error(format!("the export `{name}` cannot hold {}. Give it {}.", value.describe(), wanted.advice()));
        }
        Some((name, fitted?))
    });
    let fitted = fitted.collect();
    Ok(Some((script, Source::Exports(fitted))))
}
