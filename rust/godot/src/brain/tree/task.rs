//! `WitsTask`: one node of a behavior tree as a resource, and the base class of custom tasks.

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use wits_core::base::ids::NodeId;
use wits_core::decide::kind::{GRAPH_POSITION, Kind, Param};

use super::{Revision, inspector};
use crate::brain::AIBrain;
use crate::brain::tasks::{CATALOG, SCRIPT_KIND};
use crate::convert::object_of;
use crate::resources::copies;
use crate::resources::missing::{self, MissingScript, SCRIPT_PROPERTY};
use crate::values::{self, Entries, ListOf};

const PARAM_PREFIX: &str = "params/";

/// One task of a `BehaviorTreeResource`. Its `kind` says what it does.
///
/// A custom task is a script that extends this class, and overrides any of `_check`, `_enter`, `_tick` and `_exit`.
/// Its exported variables are its parameters. Each agent gets its own deep copy on first use, and keeps it until
/// `AIBrain.restart`. With no `_tick` it succeeds at once, so `_check` alone makes a custom condition.
///
/// ```gdscript
/// extends WitsTask
///
/// @export var per_second := 10.0
///
/// func _tick(delta: float) -> int:
///     body.health += per_second * delta
///     return SUCCESS if body.health >= 100.0 else RUNNING
/// ```
///
/// In place of `_tick` it may have a `_run()`, which may `await`. The task succeeds when that returns, unless it returns
/// `false` or `FAILURE`. Once the task is aborted it never resumes, and a loaded task starts it again.
///
/// ```gdscript
/// extends WitsTask
///
/// @export var well: NodePath  # from the body
///
/// func _run() -> bool:
///     if not await brain.go_to(body.get_node(well).global_position):
///         return false
///     await brain.sleep(2.0)
///     return true
/// ```
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct WitsTask {
    /// Such as `"sequence"` or `"wait"`. A custom task's is `"script"`, or empty.
    #[export]
    #[var(set)]
    pub(super) kind: GString,
    /// What a saved game knows this task by, wherever it is moved and whatever it is named. The tree editor gives one
    /// to each task. Without one, a task is recognized by its kind, name, parameters and children.
    #[var(set, usage_flags = [STORAGE])]
    pub(super) task_uid: GString,
    /// Turn it off to run the tree as if this task and its branch were not there.
    #[export]
    #[var(get = is_task_enabled, set)]
    #[init(val = true)]
    pub(super) task_enabled: bool,
    /// A name makes the task a state: see `AIBrain.get_state`.
    #[export]
    #[var(get = get_task_name, set = set_task_name)]
    pub(super) name: GString,
    /// A note for people. It does nothing.
    #[export(multiline)]
    #[var(set)]
    pub(super) comment: GString,
    /// An expression that is tested on entry, and on every think while the task runs. When it is false the task fails.
    #[export]
    #[var(set)]
    pub(super) condition: GString,
    /// The tasks under this one, in order.
    #[export]
    #[var(get, set)]
    pub(super) children: ListOf<WitsTask>,
    /// The kind's parameters, by name. One that is left out has its default.
    #[var(get, set, usage_flags = [STORAGE])]
    pub(super) params: Entries,
    /// In a custom task, the brain that runs it.
    #[var(get, no_set, usage_flags = [NONE])]
    brain: PhantomVar<Option<Gd<AIBrain>>>,
    /// In a custom task, the brain's parent.
    #[var(get, no_set, usage_flags = [NONE])]
    body: PhantomVar<Option<Gd<Node>>>,
    /// The brain that this copy belongs to.
    pub owner: NodeId,
    /// Whether this copy has reported a wrong `tick_child` or `abort_child`.
    pub(super) has_complained: bool,
    pub(super) revision: Revision,
    pub(super) missing_script: Option<MissingScript>,
    base: Base<Resource>,
}

#[godot_api]
impl WitsTask {
    /// `_tick` returns this when the task has done its work.
    #[constant]
    pub const SUCCESS: i64 = 1;
    /// `_tick` returns this when the task cannot do its work.
    #[constant]
    pub const FAILURE: i64 = 2;
    /// `_tick` returns this to be called again in the next think.
    #[constant]
    pub const RUNNING: i64 = 3;

    /// Called once on each agent's copy, before the tree's first think, whether or not the task ever runs.
    #[func(virtual)]
    fn setup_task(&self) {}

    /// Whether the task may start. It is also asked when nothing is entered, so it must change nothing.
    #[func(virtual)]
    fn check(&self) -> bool {
        true
    }

    /// Called when the task starts, before its first `_tick`.
    #[func(virtual)]
    fn enter(&self) {}

    /// Called in each think while the task runs, with the game time since the last call; that is 0 the first time.
    /// Return `SUCCESS`, `FAILURE` or `RUNNING`.
    #[func(virtual)]
    #[allow(unused_variables, reason = "games see the name")]
    fn tick(&self, delta: f64) -> Variant {
        Self::SUCCESS.to_variant()
    }

    /// Called exactly once for each `_enter`. `aborted` is true when the task was stopped before it had ended.
    #[func(virtual)]
    #[allow(unused_variables, reason = "games see the name")]
    fn exit(&self, aborted: bool) {}

    /// Return true to have the brain think on every physics frame while this task runs, whatever its `think_rate`. It is
    /// asked once for each entry.
    #[func(virtual)]
    fn ticks_every_frame(&self) -> bool {
        false
    }

    /// The text for this task's row in the tree editor, which calls it only in a `@tool` script.
    #[func(virtual)]
    fn describe_task(&self) -> GString {
        GString::new()
    }

    /// Return what a saved game should keep of this task's variables: plain data, nodes, and resources that have files.
    #[func(virtual)]
    fn save(&self) -> Variant {
        Variant::nil()
    }

    /// Takes back what `_save` returned. A task that was running goes on with `_tick`, and gets no new `_enter`.
    #[func(virtual)]
    #[allow(unused_variables, reason = "games see the name")]
    fn load(&self, data: Variant) {}

    #[func]
    fn set_kind(&mut self, kind: GString) {
        self.kind = kind;
        self.edited();
        self.base_mut().notify_property_list_changed();
    }

    #[func]
    fn set_task_uid(&mut self, uid: GString) {
        self.task_uid = uid;
        self.edited();
    }

    #[func]
    fn is_task_enabled(&self) -> bool {
        self.task_enabled
    }

    #[func]
    fn set_task_enabled(&mut self, enabled: bool) {
        self.task_enabled = enabled;
        self.edited();
    }

    #[func]
    fn get_task_name(&self) -> GString {
        self.name.clone()
    }

    #[func]
    fn set_task_name(&mut self, name: GString) {
        self.name = name;
        self.edited();
    }

    #[func]
    fn set_comment(&mut self, comment: GString) {
        self.comment = comment;
        self.edited();
    }

    #[func]
    fn set_condition(&mut self, condition: GString) {
        self.condition = condition;
        self.edited();
    }

    #[func]
    fn get_children(&self) -> ListOf<WitsTask> {
        self.revision.bump();
        self.children.clone()
    }

    #[func]
    fn set_children(&mut self, children: ListOf<WitsTask>) {
        if children.is_accepted(
            format_args!("the task `{}`", if self.name.is_empty() { &self.kind } else { &self.name }),
            "children",
        ) {
            self.children = children;
            self.edited();
        }
    }

    #[func]
    fn get_params(&self) -> Entries {
        self.revision.bump();
        copies::note_read(&self.base());
        self.params.clone()
    }

    #[func]
    fn set_params(&mut self, params: Entries) {
        self.params = params;
        missing::keep_links(&self.params.to_variant());
        if let Some(path) = self.params.get("path").as_ref().and_then(missing::path_of) {
            self.params = Entries(self.params.duplicate_shallow());
            self.params.set("path", &missing::script_stand_in(&path));
        }
        let original = copies::original_of::<Self>(&self.base());
        if original.is_some_and(|original| copies::share(&original.bind().children, &self.children)) {
            (self.children, self.params) = (copies::deep(&self.children), copies::deep(&self.params));
        }
        self.edited();
    }

    #[func]
    fn get_brain(&self) -> Option<Gd<AIBrain>> {
        object_of(self.owner)
    }

    #[func]
    fn get_body(&self) -> Option<Gd<Node>> {
        object_of::<Node>(self.owner)?.get_parent()
    }
}

impl WitsTask {
    /// The script of a custom task.
    pub(super) fn custom_script(&self) -> Option<Gd<Script>> {
        self.base().get_script().filter(|_| self.kind.is_empty() || self.kind == SCRIPT_KIND)
    }

    fn edited(&mut self) {
        self.revision.bump();
        self.base_mut().emit_changed();
    }

    /// Handles property sets around a missing script file. It keeps the link and the exported values, and applies those
    /// values when a script is set again. Returns whether it handled the property.
    fn set_around_missing_script(&mut self, property: &StringName, value: &Variant) -> bool {
        if *property != "script" && *property != SCRIPT_PROPERTY {
            return self.missing_script.as_mut().is_some_and(|missing| missing.set(property, value));
        }
        let missing = MissingScript::new(value);
        let is_ordinary = missing.is_none() && (value.is_nil() || self.missing_script.is_none());
        if is_ordinary && *property == "script" {
            return false;
        }
        let script = if missing.is_some() { Variant::nil() } else { value.clone() };
        let before = self.missing_script.take();
        let mut task = self.base_mut();
        task.set("script", &script);
        before.into_iter().flat_map(|before| before.exports).for_each(|(name, value)| task.set(&name, &value));
        drop(task);
        self.missing_script = missing;
        true
    }

    fn table(&self) -> impl Iterator<Item = &'static Param> + use<> {
        let kind = CATALOG.kind(&self.kind.to_string()).filter(|_| self.custom_script().is_none());
        kind.unwrap_or(&Kind::LEAF).all_params()
    }

    fn default_of(&self, name: &str) -> Option<Variant> {
        Some(values::to_variant(&self.table().find(|param| param.name == name)?.default_value()))
    }
}

fn param_name(property: &StringName) -> Option<String> {
    property.to_string().strip_prefix(PARAM_PREFIX).map(String::from)
}

/// The inspector sees each parameter as a typed field `params/NAME`. The file holds the dictionary itself, so that
/// parameters that this version does not know are kept.
#[godot_api]
impl IResource for WitsTask {
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let field = |param: &Param| {
            inspector::param_field(&format!("{PARAM_PREFIX}{}", param.name), param, self.params.get(param.name))
        };
        let unknown = self.params.iter_shared().map(|entry| entry.0.to_string());
        let unknown = unknown.filter(|name| self.default_of(name).is_none());
        let unknown = unknown.map(|name| inspector::field(&format!("{PARAM_PREFIX}{name}"), VariantType::NIL));
        let kept = self.missing_script.iter().flat_map(|missing| {
            let exports = missing.exports.iter().map(|export| export.0.to_string());
            [SCRIPT_PROPERTY.to_string()].into_iter().chain(exports)
        });
        let kept = kept.map(|name| PropertyInfo {
            usage: PropertyUsageFlags::STORAGE | PropertyUsageFlags::NIL_IS_VARIANT,
            ..inspector::field(&name, VariantType::NIL)
        });
        self.table().filter(|param| param.name != GRAPH_POSITION.name).map(field).chain(unknown).chain(kept).collect()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let Some(name) = param_name(&property) else { return self.missing_script.as_ref()?.get(&property) };
        self.params.get(name.as_str()).or_else(|| self.default_of(&name))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(name) = param_name(&property) else { return self.set_around_missing_script(&property, &value) };
        let retyped = self.on_get(property).is_none_or(|old| old.get_type() != value.get_type());
        // Copy before writing: another task may share the dictionary, and one from a GDScript constant is read-only.
        self.params = Entries(self.params.duplicate_shallow());
        if value == self.default_of(&name).unwrap_or_default() {
            self.params.remove(name.as_str());
        } else {
            self.params.set(name.as_str(), &value);
        }
        self.edited();
        if retyped {
            self.base_mut().notify_property_list_changed();
        }
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        Some(self.default_of(&param_name(&property)?).unwrap_or_default())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "kind" {
            let kinds: Vec<&str> = CATALOG.kinds().map(|kind| kind.name).collect();
            let hint_string = GString::from(&kinds.join(","));
            property.hint_info = PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string };
        }
    }
}
