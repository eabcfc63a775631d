//! Trees to and from JSON text, with the engine's values that JSON lacks.
//!
//! A resource is its path where a parameter expects one, and `{"resource": PATH}` elsewhere. One with no file is
//! `{"resource": {"class": …, "properties": …}}`, and a subtree with no file is a whole tree. Any other engine value is
//! `{"godot": …}` around what `JSON.from_native` makes of it.

use godot::classes::{ClassDb, Json};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use wits_core::base::value::{Foreign, Map, Type, Value};
use wits_core::decide::def::MOST_TASKS;
use wits_core::decide::key::KeyType;
use wits_core::decide::references::{self, RESOURCE_FIELD, TREE_CLASS, Visitor, map_fields, map_items, wrapped};
use wits_core::decide::{TaskDef, TreeDef, json};

use super::library::{Resources, load};
use super::resource::EXTRA_FIELDS;
use super::{BehaviorTreeResource, WitsTask};
use crate::brain::tasks::{CATALOG, Wanted};
use crate::values::{Entries, assign, foreign_object, has_usage, to_dictionary, to_value, to_variant};

const ENGINE_FIELD: &str = "godot";
/// How deeply resources with no file may be nested in each other.
const MOST_NESTING: usize = 32;

/// The tree as JSON text. The error is a message with the cause and the fix.
pub fn write(tree: &Gd<BehaviorTreeResource>) -> Result<String, String> {
    let mut writer = Writer { above: Vec::new(), written: 0, problem: None };
    let value = writer.tree(tree);
    writer.problem.map_or_else(|| Ok(format!("{:#}\n", json::to_json(&value))), Err)
}

/// A tree from JSON text. The error is a message with the cause and the fix.
pub fn read(text: &str, trusted: bool) -> Result<Gd<BehaviorTreeResource>, String> {
    let value = json::read(text)?;
    match (!trusted).then(|| references::first_untrusted(&value, CATALOG)).flatten() {
        Some(thing) => Err(untrusted(&thing)),
        None => build_tree(&value),
    }
}

pub fn untrusted(thing: &str) -> String {
    format!("the tree uses {thing}, which an untrusted tree may not. Remove it.")
}

fn wrap(field: &str, value: Value) -> Value {
    Value::Map([(field, value)].into_iter().collect())
}

fn carry<T: Inherits<Resource>>(resource: &Gd<T>) -> Value {
    Value::Foreign(Foreign::new(resource.to_variant()))
}

/// The path of a resource that is a file of its own.
fn file_of(resource: &Gd<Resource>) -> Option<Value> {
    (!resource.is_built_in()).then(|| Value::text(resource.get_path().to_string()))
}

/// The resource's stored properties that also have all the flags in `usage`.
fn stored(resource: &Gd<Resource>, usage: PropertyUsageFlags) -> Map {
    let usage = usage | PropertyUsageFlags::STORAGE;
    let properties = resource.get_property_list();
    let properties = properties.iter_shared().filter(|info| has_usage(info, usage));
    let values = properties.map(|info| info.at("name").to_string()).map(|name| (resource.get(&name), name));
    let values = values.filter(|(value, name)| name != "script" || value.booleanize());
    values.map(|(value, name)| (name, to_value(&value))).collect()
}

/// Turns a tree and its embedded resources into values that JSON can hold. It keeps the first error.
struct Writer {
    above: Vec<InstanceId>,
    written: usize,
    problem: Option<String>,
}

impl Writer {
    fn tree(&mut self, tree: &Gd<BehaviorTreeResource>) -> Value {
        self.inside(tree.instance_id(), |writer| match Resources::default().describe(tree) {
            Ok(def) => {
                let value = references::visit_tree(&spell_out_scripts(&def.to_value()), CATALOG, writer);
                writer.plain(&value)
            }
            Err(refusal) => writer.fail(refusal.to_string()),
        })
    }

    fn inside(&mut self, resource: InstanceId, write: impl FnOnce(&mut Self) -> Value) -> Value {
        self.written += 1;
        if self.problem.is_some() || self.above.contains(&resource) {
            return self
                .fail("this is a cycle: a resource with no file contains itself. Remove it from itself.".into());
        } else if self.above.len() == MOST_NESTING || self.written > MOST_TASKS {
            return self.fail("it holds too many resources that have no file. Save them as files.".into());
        }
        self.above.push(resource);
        let value = write(self);
        self.above.pop();
        value
    }

    fn fail(&mut self, problem: String) -> Value {
        self.problem.get_or_insert(problem);
        Value::Null
    }

    fn plain(&mut self, value: &Value) -> Value {
        match (value, foreign_object::<Resource>(value)) {
            (_, Some(resource)) => wrap(RESOURCE_FIELD, file_of(&resource).unwrap_or_else(|| self.whole(&resource))),
            (Value::Node(_), _) => self.fail("it holds a node, which text cannot. Set that key on the brain.".into()),
            (Value::Foreign(_), _) => wrap(ENGINE_FIELD, to_value(&Json::from_native(&to_variant(value)))),
            (Value::Array(_), _) => map_items(value, |item| self.plain(item)),
            _ => map_fields(value, |_, field| self.plain(field)),
        }
    }

    fn whole(&mut self, resource: &Gd<Resource>) -> Value {
        self.inside(resource.instance_id(), |writer| {
            let properties = writer.plain(&Value::Map(stored(resource, PropertyUsageFlags::NONE)));
            let class = Value::text(resource.get_class().to_string());
            Value::Map([("class", class), ("properties", properties)].into_iter().collect())
        })
    }
}

impl Visitor for Writer {
    fn resource(&mut self, _class: &str, reference: &Value) -> Value {
        let file = foreign_object(reference).and_then(|resource| file_of(&resource));
        file.or_else(|| foreign_object(reference).map(|tree| self.tree(&tree))).unwrap_or_else(|| reference.clone())
    }
}

/// Replaces each custom task's own resource by its script and its exports.
fn spell_out_scripts(task: &Value) -> Value {
    let task = map_fields(task, |name, value| match name {
        "root" => spell_out_scripts(value),
        "children" => map_items(value, spell_out_scripts),
        _ => value.clone(),
    });
    let Some(fields) = task.as_map() else { return task };
    let Some(template) = fields.get("path").and_then(foreign_object::<WitsTask>) else { return task };
    let Some(script) = template.get_script() else { return task };
    let exports = stored(&template.upcast(), PropertyUsageFlags::SCRIPT_VARIABLE);
    let exports = (!exports.is_empty()).then_some(("exports", Value::Map(exports)));
    let fields = fields.iter().map(|(name, value)| (name, if name == "path" { carry(&script) } else { value.clone() }));
    Value::Map(fields.chain(exports).collect())
}

fn build_tree(value: &Value) -> Result<Gd<BehaviorTreeResource>, String> {
    let def = TreeDef::from_value(&native(&references::visit_tree(value, CATALOG, &mut Loader)))?;
    let mut resource = BehaviorTreeResource::new_gd();
    let mut tree = resource.bind_mut();
    let defaults = def.blackboard.iter().map(|(key, default)| (key, declared_default(key, default, &def.key_details)));
    tree.blackboard = Entries(to_dictionary(&defaults.collect()));
    tree.key_details = Entries(to_dictionary(&def.key_details));
    tree.shared_keys = def.shared_keys.iter().map(GString::from).collect();
    tree.is_2d = def.is_2d;
    tree.root = def.root.as_deref().map(build_task);
    drop(tree);
    if !def.extra.is_empty() {
        resource.set_meta(EXTRA_FIELDS, &to_dictionary(&def.extra).to_variant());
    }
    Ok(resource)
}

/// JSON has no colors or resources, so the default of such a key may be a string, or a list of numbers.
fn declared_default(key: &str, default: &Value, key_details: &Map) -> Value {
    let fitted = match KeyType::of(key, default, key_details) {
        KeyType::Plain(Type::Color) => Wanted::plain(VariantType::COLOR, "").fit(default),
        KeyType::Plain(Type::Resource) => load::<Resource>(default).ok().map(|resource| carry(&resource)),
        _ => None,
    };
    fitted.unwrap_or_else(|| default.clone())
}

pub fn build_task(def: &TaskDef) -> Gd<WitsTask> {
    let mut resource = WitsTask::new_gd();
    let mut task = resource.bind_mut();
    [task.kind, task.task_uid, task.name, task.comment, task.condition] =
        [&def.kind, &def.uid, &def.name, &def.comment, &def.condition].map(GString::from);
    task.task_enabled = !def.disabled;
    task.params = Entries(to_dictionary(&def.params));
    task.children = def.children.iter().map(|child| Some(build_task(child))).collect::<Array<_>>().into();
    drop(task);
    resource
}

/// Loads the resources that a tree's JSON refers to. A reference that fails to load is left as it is, and the compiler
/// reports it.
struct Loader;

impl Visitor for Loader {
    fn resource(&mut self, class: &str, reference: &Value) -> Value {
        let loaded = match reference {
            Value::Map(fields) if class == TREE_CLASS && fields.get("wits").is_some() => {
                build_tree(reference).map(Gd::upcast)
            }
            _ => load::<Resource>(reference),
        };
        loaded.map_or_else(|_| reference.clone(), |resource| carry(&resource))
    }
}

fn native(value: &Value) -> Value {
    let resource = wrapped(value, RESOURCE_FIELD).and_then(|inner| load(inner).ok().or_else(|| build_resource(inner)));
    match (resource, wrapped(value, ENGINE_FIELD)) {
        (Some(resource), _) => carry::<Resource>(&resource),
        (_, Some(inner @ (Value::Map(_) | Value::Text(_)))) => match Json::to_native(&to_variant(inner)) {
            engine if engine.is_nil() => value.clone(),
            engine => Value::Foreign(Foreign::new(engine)),
        },
        _ => map_fields(&map_items(value, native), |_, field| native(field)),
    }
}

fn build_resource(whole: &Value) -> Option<Gd<Resource>> {
    let (classes, fields) = (ClassDb::singleton(), whole.as_map()?);
    let class = fields.get("class")?.as_text()?;
    if !(classes.class_exists(class) && classes.is_parent_class(class, "Resource") && classes.can_instantiate(class)) {
        return None;
    }
    let resource: Gd<Resource> = classes.instantiate(class).try_to().ok()?;
    for (name, value) in fields.get("properties")?.as_map()?.iter() {
        assign(&mut resource.clone().upcast(), &name.into(), &to_variant(&native(value)));
    }
    Some(resource)
}
