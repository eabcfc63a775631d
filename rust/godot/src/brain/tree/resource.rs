//! `BehaviorTreeResource`: a behavior tree as a resource, with its cached compiled program.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use wits_core::base::value::Map;
use wits_core::decide::Program;
use wits_core::decide::compile::compile;
use wits_core::decide::def::FORMAT_VERSION;
use wits_core::decide::finding::{Finding, Severity};
use wits_core::decide::key::KeyType;

use super::library::{Resources, Sources};
use super::{Revision, WitsTask, text};
use crate::brain::tasks::CATALOG;
use crate::resources::copies;
use crate::runtime::threads::MainThreadOnly;
use crate::values::{self, Entries};
use crate::{engine, report};

/// The most findings that one error or warning lists. `validate()` returns them all.
const MOST_REPORTED: usize = 10;
/// The name of the metadata that keeps the unknown fields of a tree's JSON, so that `to_json` writes them back.
pub(super) const EXTRA_FIELDS: &str = "_json_fields";

/// What an `AIBrain` decides by: tasks, and the keys that they share.
///
/// It is compiled once, and any number of brains run it. A brain that runs it sees an edit when its `behavior` is set
/// again, or when it restarts. A tree with errors loads, keeps all its data, reports them once and does not run.
///
/// A `duplicate()` has its own tasks, queries and curves. What has a file of its own, such as a subtree, stays shared.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct BehaviorTreeResource {
    /// Each key's default, which fixes its type: a bool, number, string, `StringName`, vector, cell (`Vector2i`), color,
    /// array, dictionary or resource, or `null` for a node. Any number makes a float key.
    #[export]
    #[var(get, set)]
    pub(super) blackboard: Entries,
    /// For any key, a dictionary with a `description`, a `group` to list it in, and a `type` that its default does not
    /// show: `"int"`, `"string_name"`, `"dictionary"`, `"color"`, `"resource"`, or `"variant"` for any value.
    #[export]
    #[var(get, set)]
    pub(super) key_details: Entries,
    /// The keys that all brains with the same `AIBrain.group` hold in common.
    #[export]
    #[var(set)]
    pub(super) shared_keys: PackedStringArray,
    /// Makes a vector's `y` mean down the screen in its expressions, and shows its lengths in pixels.
    #[export]
    #[var(set = set_2d)]
    pub(super) is_2d: bool,
    /// The task that each think starts from. When it ends, it starts again in the next think.
    #[export]
    #[var(set)]
    pub(super) root: Option<Gd<WitsTask>>,
    /// The format version in the saved file. Not for scripts. It is stored last, so setting it ends the load.
    #[var(rename = _format_version, get = _get_format_version, set = _set_format_version, usage_flags = [STORAGE, INTERNAL])]
    format_version: PhantomVar<i64>,
    pub(super) loaded_version: i64,
    pub(super) revision: Revision,
    compiled: RefCell<Compiled>,
    base: Base<Resource>,
}

/// A tree's cached program, what that was compiled from, and the findings that were last reported.
#[derive(Default)]
struct Compiled {
    program: Option<MainThreadOnly<Weak<Program>>>,
    /// Keeps a valid program alive while no brain runs it. One with errors is not kept: a tree with a cycle holds its
    /// own resource, and would leak.
    _kept: Option<MainThreadOnly<Rc<Program>>>,
    sources: Sources,
    reported: Vec<Finding>,
}

#[godot_api]
impl BehaviorTreeResource {
    /// The tree as JSON text. Other resources are written as their paths, or whole if they have no file.
    #[func(gd_self)]
    fn to_json(this: Gd<Self>) -> GString {
        let text = text::write(&this).map_err(|problem| report::error(this.bind().label(), problem));
        GString::from(&text.unwrap_or_default())
    }

    /// Reads a tree from JSON text. Gives `null`, and one error, when the text is no tree.
    ///
    /// Set `trusted` to false for a tree from a mod. One that would run a script, reach into a node or load a file is
    /// then refused.
    #[func]
    fn from_json(text: GString, #[opt(default = true)] trusted: bool) -> Option<Gd<Self>> {
        let tree = text::read(&text.to_string(), trusted);
        let tree = tree.map_err(|problem| report::error("BehaviorTreeResource.from_json", problem)).ok()?;
        let program = Self::compile(&tree).0;
        if let Some(property) = program.properties.first().filter(|_| !trusted) {
            report::error(
                "BehaviorTreeResource.from_json",
                text::untrusted(&format!("the property `{}`", property.path)),
            );
            return None;
        }
        Self::report(&tree, &program);
        Some(tree)
    }

    /// What is wrong with the tree. Each finding has a `severity` (`"error"` or `"warning"`), the `path` of its task,
    /// and a `message`. A warning also has the `code` that silences it in the task's `ignore_warnings`.
    #[func(gd_self)]
    fn validate(this: Gd<Self>) -> Array<VarDictionary> {
        let entry = |finding: &Finding| {
            let severity = if finding.is_error() { "error" } else { "warning" };
            let mut entry: VarDictionary = vdict! { "severity" => severity, "path" => finding.path.as_str(), "message" => finding.message.as_str() };
            if let Severity::Warning(code) = finding.severity {
                entry.set("code", code);
            }
            entry
        };
        Self::compile(&this).0.findings.iter().map(entry).collect()
    }

    #[func]
    fn get_blackboard(&self) -> Entries {
        self.revision.bump();
        self.blackboard.clone()
    }

    #[func]
    fn set_blackboard(&mut self, blackboard: Entries) {
        self.blackboard = blackboard;
        self.edited();
    }

    #[func]
    fn get_key_details(&self) -> Entries {
        self.revision.bump();
        self.key_details.clone()
    }

    #[func]
    fn set_key_details(&mut self, details: Entries) {
        self.key_details = details;
        self.edited();
    }

    #[func]
    fn set_shared_keys(&mut self, keys: PackedStringArray) {
        self.shared_keys = keys;
        self.edited();
    }

    #[func]
    fn set_2d(&mut self, is_2d: bool) {
        self.is_2d = is_2d;
        self.edited();
    }

    #[func]
    fn set_root(&mut self, root: Option<Gd<WitsTask>>) {
        self.root = root;
        self.edited();
    }

    /// Godot saves only values that differ from a new resource's, so the version reads as 0 while the tree is empty.
    #[func]
    fn _get_format_version(&self) -> i64 {
        copies::note_read(&self.base());
        if self.root.is_none() && self.blackboard.is_empty() { 0 } else { self.loaded_version.max(FORMAT_VERSION) }
    }

    #[func]
    fn _set_format_version(&mut self, version: i64) {
        let original = copies::original_of::<Self>(&self.base());
        if original.is_some_and(|original| copies::share(&original.bind().blackboard, &self.blackboard)) {
            (self.blackboard, self.root) = (copies::deep(&self.blackboard), copies::deep(&self.root));
            self.key_details = copies::deep(&self.key_details);
        }
        self.loaded_version = version;
        self.revision.bump();
        // Deferred, because the loader sets the resource's path only after its properties.
        self.base_mut().call_deferred("_report_on_load", &[]);
    }

    #[func(gd_self)]
    fn _report_on_load(this: Gd<Self>) {
        // Skip trees with no file of their own. A duplicate's original was reported, and an embedded tree is reported
        // on first use.
        if !this.is_built_in() {
            Self::report(&this, &Self::compile(&this).0);
        }
    }
}

impl BehaviorTreeResource {
    /// The compiled tree, which all its brains share. Its errors are reported the first time.
    pub fn program(this: &Gd<Self>) -> Rc<Program> {
        if let Some(program) = this.bind().compiled.borrow().current() {
            return program;
        }
        let (program, sources) = Self::compile(this);
        Self::report(this, &program);
        let (program, tree) = (Rc::new(program), this.bind());
        let mut compiled = tree.compiled.borrow_mut();
        compiled.program = Some(MainThreadOnly::new(Rc::downgrade(&program)));
        (compiled._kept, compiled.sources) = (program.runs.then(|| MainThreadOnly::new(program.clone())), sources);
        program
    }

    /// Compiles afresh, and reports nothing. It is safe on any thread.
    pub fn compile(this: &Gd<Self>) -> (Program, Sources) {
        let mut resources = Resources::default();
        let program = match resources.describe(this) {
            Ok(tree) => compile(&tree, CATALOG, &mut resources),
            Err(refusal) => Program { label: this.bind().label(), findings: vec![refusal], ..Program::default() },
        };
        (program, resources.sources)
    }

    /// Each key's default, with no compiling.
    pub fn defaults(&self) -> &VarDictionary {
        &self.blackboard
    }

    /// `key_details`, with the types that only the engine's form of a default shows.
    pub fn details(&self) -> Map {
        let mut details = self.key_details.duplicate_shallow();
        for (key, _) in self.blackboard.iter_shared().filter(|entry| entry.1.get_type() == VariantType::STRING_NAME) {
            let mut own: VarDictionary = vdict! { "type" => KeyType::StringName.name() };
            let given = details.get(&key).and_then(|given| given.try_to::<AnyDictionary>().ok());
            given.iter().flat_map(AnyDictionary::iter_shared).for_each(|(detail, text)| own.set(&detail, &text));
            details.set(&key, &own);
        }
        values::to_map(&details)
    }

    /// What each key holds, with no compiling.
    pub fn key_types(&self) -> Vec<(String, KeyType)> {
        let (defaults, details) = (values::to_map(&self.blackboard), self.details());
        defaults.iter().map(|(key, default)| (key.into(), KeyType::of(key, default, &details))).collect()
    }

    pub fn key_type(&self, key: &str) -> Option<KeyType> {
        Some(KeyType::of(key, &values::to_value(&self.blackboard.get(key)?), &self.details()))
    }

    pub fn label(&self) -> String {
        let names = [self.base().get_path(), self.base().get_name()];
        names.iter().find(|name| !name.is_empty()).map_or("a tree made from code or JSON".into(), GString::to_string)
    }

    /// Prints the program's findings, unless they are the same as last time. Warnings are printed only in the editor.
    fn report(this: &Gd<Self>, program: &Program) {
        let shown = |finding: &&Finding| finding.is_error() || engine::is_editor();
        let findings: Vec<Finding> = program.findings.iter().filter(shown).cloned().collect();
        let old = std::mem::replace(&mut this.bind().compiled.borrow_mut().reported, findings.clone());
        if findings.is_empty() || findings == old {
            return;
        }
        let mut lines: Vec<String> = findings.iter().take(MOST_REPORTED).map(Finding::to_string).collect();
        lines.extend((findings.len() > MOST_REPORTED).then(|| "validate() lists the rest.".into()));
        if program.runs {
            report::warning(&program.label, lines.join("\n"));
        } else {
            report::error(&program.label, format_args!("this tree will not run. {}", lines.join("\n")));
        }
    }

    fn edited(&mut self) {
        self.revision.bump();
        self.base_mut().emit_changed();
    }
}

impl Compiled {
    fn current(&self) -> Option<Rc<Program>> {
        self.program.as_ref()?.upgrade().filter(|_| self.sources.are_unchanged())
    }
}
