//! Custom tasks: scripts that extend `WitsTask`.

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::decide::finding::suggest;
use wits_core::decide::prelude::*;

use super::errors::refuse_errors;
use super::exports::Wanted;
use crate::brain::tree::{self, WitsTask};
use crate::runtime::{Slot, threads};
use crate::values;

pub const KIND_NAME: &str = "script";

pub const KIND: Kind = Kind {
    name: KIND_NAME,
    family: "Scripts and nodes",
    help: "Runs a script that extends `WitsTask`, and gives what its `_tick` returns. Fails when its `_check` is false.",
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

/// Calls that break determinism, each group with its warning code and what to use instead.
const UNREPEATABLE: [(&[&str], &str, &str); 2] = [
    (
        &["randf", "randi", "randf_range", "randi_range", "randfn", "randomize", ".pick_random", ".shuffle"],
        "global_random",
        "Use brain.random_float() or brain.random_int().",
    ),
    (
        &[".get_ticks_msec", ".get_ticks_usec", ".get_unix_time_from_system", ".get_time_dict_from_system"],
        "wall_clock",
        "Add up the `delta` of `_tick`.",
    ),
];

static RUNNING: Slot<Option<(AgentId, TaskId)>> = Slot::new();

/// The custom task of `agent` whose script is running, if any. It owns the move orders and attack tokens that the
/// script asks the brain for.
pub fn running_script(agent: AgentId) -> Option<TaskId> {
    threads::is_main_thread().then(|| RUNNING.get())?.filter(|running| running.0 == agent).map(|running| running.1)
}

/// What each agent's own instance of a custom task is made from.
enum Source {
    /// The task's own resource, which has the script attached.
    Template(Gd<WitsTask>),
    Exports(Map),
}

fn is_stored(property: &VarDictionary) -> bool {
    property.at("usage").to::<i64>() as u64 & PropertyUsageFlags::STORAGE.ord() != 0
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

/// Whether `source` calls `function`, outside comments. A name with no dot is the global function.
fn calls(source: &str, function: &str) -> bool {
    let call = format!("{function}(");
    source.lines().filter_map(|line| line.split('#').next()).any(|code| {
        let is_part_of_a_name = |at: usize| code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        code.match_indices(&call).any(|(at, _)| function.starts_with('.') || !is_part_of_a_name(at))
    })
}

/// The behavior of a custom task. It calls the script's methods on the agent's own instance of the script.
struct Custom {
    id: TaskId,
    script: Gd<Script>,
    source: Source,
    /// The methods that the script overrides.
    check: Option<StringName>,
    enter: Option<StringName>,
    tick: Option<StringName>,
    exit: Option<StringName>,
    save: Option<StringName>,
    load: Option<StringName>,
}

impl Custom {
    fn new(b: &mut Builder, script: Gd<Script>, source: Source) -> Self {
        let code = script.get_source_code().to_string();
        for (functions, warning, fix) in UNREPEATABLE {
            if let Some(function) = functions.iter().find(|function| calls(&code, function)) {
                let (path, function) = (script.get_path(), function.trim_start_matches('.'));
                b.warn(warning, format!("{path} calls {function}(), so a run cannot be repeated from its seed. {fix}"));
            }
        }
        let methods = script.get_script_method_list();
        let overridden = |name: &str| {
            methods.iter_shared().any(|info| info.at("name").to_string() == name).then(|| StringName::from(name))
        };
        let [check, enter, tick, exit, save, load] =
            ["_check", "_enter", "_tick", "_exit", "_save", "_load"].map(overridden);
        if save.is_some() != load.is_some() {
            b.warn("no_override", format!("{} has only one of `_save` and `_load`. Give it both.", script.get_path()));
        }
        let slip = ["tick", "check"]
            .into_iter()
            .find(|name| overridden(name).is_some() && overridden(&format!("_{name}")).is_none());
        if slip.is_some() || [&check, &enter, &tick, &exit].iter().all(|method| method.is_none()) {
            let (path, name) = (script.get_path(), slip.unwrap_or("tick"));
            b.warn(
                "no_override",
                format!("{path} has no `_{name}`, so the task succeeds at once. Name the method so."),
            );
        }
        Self { id: b.id(), script, source, check, enter, tick, exit, save, load }
    }

    fn make_copy(&self, name: &str) -> Option<Gd<WitsTask>> {
        let template = match &self.source {
            Source::Template(template) => template.clone(),
            Source::Exports(exports) => {
                let mut task = WitsTask::new_gd();
                task.set_script(&self.script);
                task.set("name", &name.to_variant());
                for (name, value) in exports.iter() {
                    values::assign(&mut task.clone().upcast(), &name.into(), &values::to_variant(value));
                }
                if exports.iter().all(|export| !matches!(export.1.type_of(), Type::Any | Type::Array)) {
                    return Some(task);
                }
                task
            }
        };
        template.upcast::<Object>().try_call("duplicate", vslice![true]).ok()?.try_to().ok()
    }

    /// Calls `method` on the agent's instance, which is made on first use. Returns null when the call fails.
    fn call(&self, cx: &mut Cx, method: &StringName, arguments: &[Variant]) -> Variant {
        if cx.scratch::<Gd<Object>>(self.id).is_none() {
            let name = &cx.program[self.id].def.name;
            let Some(mut copy) = cx.script(|| self.make_copy(name)) else { return Variant::nil() };
            copy.bind_mut().owner = cx.me().brain;
            cx.put_scratch(self.id, Box::new(copy.upcast::<Object>()));
        }
        let Some(mut copy) = cx.scratch::<Gd<Object>>(self.id).cloned() else { return Variant::nil() };
        let outer = RUNNING.replace(Some((cx.agent, self.id)));
        let result = cx.script(|| copy.try_call(method, arguments).ok());
        RUNNING.set(outer);
        result.unwrap_or_default()
    }

    fn complain(&self, cx: &Cx, method: &str, result: &Variant, wanted: &str) {
        let path = self.script.get_path();
        let result = if result.get_type() == VariantType::OBJECT {
            "an object (it cannot `await`)".into()
        } else {
            result.to_string()
        };
        cx.report(self.id, || format!("{method} of {path} returned {result}, so the task fails. Return {wanted}."));
    }
}

impl Behavior for Custom {
    fn admits(&self, cx: &mut Cx) -> bool {
        self.check.as_ref().is_none_or(|check| {
            let result = self.call(cx, check, &[]);
            result.try_to().inspect_err(|_| self.complain(cx, "_check", &result, "true or false")).unwrap_or(false)
        })
    }

    fn is_test(&self) -> bool {
        self.enter.is_none() && self.tick.is_none() && self.exit.is_none()
    }

    fn enter(&self, cx: &mut Cx) {
        self.enter.iter().for_each(|enter| drop(self.call(cx, enter, &[])));
    }

    fn reenter(&self, cx: &mut Cx) {
        self.enter(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(tick) = &self.tick else { return Status::Success };
        let delta = if cx.is_fresh(self.id) { 0.0 } else { cx.delta.seconds() };
        let result = self.call(cx, tick, vslice![delta]);
        match result.try_to() {
            Ok(WitsTask::SUCCESS) => Status::Success,
            Ok(WitsTask::FAILURE) => Status::Failure,
            Ok(WitsTask::RUNNING) => Status::Running,
            _ => {
                self.complain(cx, "_tick", &result, "SUCCESS, FAILURE or RUNNING");
                Status::Failure
            }
        }
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        self.exit.iter().for_each(|exit| drop(self.call(cx, exit, vslice![outcome == Status::Running])));
        wits_core::tasks::release_all(cx, self.id);
    }

    /// An array that holds the result of `_save`, or an empty one if the script has no `_save`.
    fn save(&self, cx: &mut Cx) -> Option<Value> {
        let data: VarArray = self.save.iter().map(|save| self.call(cx, save, &[])).collect();
        Some(values::to_value_for(NodeId::NONE, &data.to_variant()))
    }

    fn load(&self, cx: &mut Cx, saved: Value) {
        let data = values::to_variant(&saved).try_to::<VarArray>().ok().and_then(|data| data.front());
        if let Some((load, data)) = self.load.as_ref().zip(data) {
            self.call(cx, load, &[data]);
        }
    }

    /// The script's path and its exports. A script with no file is identified by the MD5 of its source.
    fn script(&self) -> Option<(String, Map)> {
        let exports = match &self.source {
            Source::Exports(exports) => exports.clone(),
            Source::Template(template) => {
                let names = self.script.get_script_property_list().iter_shared().filter(is_stored).collect::<Vec<_>>();
                let names = names.iter().map(|info| info.at("name").to_string());
                names.map(|name| (name.clone(), values::to_value(&template.get(&name)))).collect()
            }
        };
        let path = Some(self.script.get_path().to_string()).filter(|path| !path.is_empty());
        Some((path.unwrap_or_else(|| self.script.get_source_code().md5_text().to_string()), exports))
    }

    fn script_id(&self) -> Option<String> {
        // A built-in script has no id of its own.
        let path = Some(self.script.get_path().to_string()).filter(|path| !path.is_empty() && !path.contains("::"))?;
        let id = ResourceLoader::singleton().get_resource_uid(path.as_str());
        (id >= 0).then(|| id.to_string())
    }
}
