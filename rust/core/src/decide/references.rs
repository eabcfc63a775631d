//! Finds a tree's references to resources and files, and checks trees from mods for anything that can run code.

use super::catalog::Catalog;
use super::kind::{Kind, Param, Shape};
use crate::base::value::{Map, Value};

pub const TREE_CLASS: &str = "BehaviorTreeResource";
/// The one field of the object that stands for a resource where no parameter expects one.
pub const RESOURCE_FIELD: &str = "resource";

/// Called for each task's kind and each resource parameter of a tree. It must descend into subtrees itself.
pub trait Visitor {
    fn kind(&mut self, _kind: &Kind) {}

    /// Returns the value that replaces `reference`.
    fn resource(&mut self, class: &str, reference: &Value) -> Value;
}

pub fn visit_tree(tree: &Value, catalog: Catalog, visitor: &mut dyn Visitor) -> Value {
    map_fields(tree, |name, value| if name == "root" { visit_task(value, catalog, visitor) } else { value.clone() })
}

fn visit_task(task: &Value, catalog: Catalog, visitor: &mut dyn Visitor) -> Value {
    let kind = task.as_map().and_then(|task| catalog.kind(task.get("kind")?.as_text()?));
    kind.inspect(|kind| visitor.kind(kind));
    map_fields(task, |name, value| match name {
        "children" => map_items(value, |child| visit_task(child, catalog, visitor)),
        _ => visit_param(kind.map_or(&[], |kind| kind.params), name, value, catalog, visitor),
    })
}

fn visit_param(table: &[Param], name: &str, value: &Value, catalog: Catalog, visitor: &mut dyn Visitor) -> Value {
    match table.iter().find(|param| param.name == name).map(|param| param.shape) {
        Some(Shape::Resource(class)) => visitor.resource(class, value),
        Some(Shape::Actions) => map_items(value, |action| visit_task(action, catalog, visitor)),
        Some(Shape::Records(table)) => map_items(value, |record| {
            map_fields(record, |name, value| visit_param(table, name, value, catalog, visitor))
        }),
        _ => value.clone(),
    }
}

/// Maps the fields of a dictionary. Any other value is returned unchanged.
pub fn map_fields(whole: &Value, mut change: impl FnMut(&str, &Value) -> Value) -> Value {
    let changed = |map: &Map| Value::Map(map.iter().map(|(name, value)| (name, change(name, value))).collect());
    whole.as_map().map_or_else(|| whole.clone(), changed)
}

/// Maps the elements of an array. Any other value is returned unchanged.
pub fn map_items(whole: &Value, change: impl FnMut(&Value) -> Value) -> Value {
    if let Value::Array(items) = whole { Value::array(items.iter().map(change)) } else { whole.clone() }
}

/// The field of an object that has only that one.
pub fn wrapped<'a>(value: &'a Value, field: &str) -> Option<&'a Value> {
    value.as_map().filter(|map| map.len() == 1)?.get(field)
}

/// Describes the first thing in `tree` that lets an untrusted author run code. A file counts: it may hold a script.
pub fn first_untrusted(tree: &Value, catalog: Catalog) -> Option<String> {
    struct Guard(Catalog, Option<String>);

    impl Visitor for Guard {
        fn kind(&mut self, kind: &Kind) {
            if kind.trusted_only {
                self.1.get_or_insert_with(|| format!("the task kind `{}`", kind.name));
            }
        }

        fn resource(&mut self, class: &str, reference: &Value) -> Value {
            match reference.as_text() {
                Some("") => {}
                Some(path) => _ = self.1.get_or_insert_with(|| format!("the file {path}")),
                None if class == TREE_CLASS => _ = visit_tree(reference, self.0, self),
                None => {}
            }
            Value::Null
        }
    }

    let mut guard = Guard(catalog, None);
    visit_tree(tree, catalog, &mut guard);
    guard.1.or_else(|| first_resource(tree))
}

fn first_resource(value: &Value) -> Option<String> {
    if let Some(resource) = wrapped(value, RESOURCE_FIELD) {
        let field = |name| resource.as_map()?.get(name);
        let scripted = field("properties").and_then(Value::as_map).is_some_and(|all| all.get("script").is_some());
        if scripted || field("class").and_then(Value::as_text) != Some("Curve") {
            return Some("a resource other than a plain Curve".into());
        }
    }
    let fields = value.as_map().into_iter().flat_map(|map| map.iter().map(|field| field.1));
    value.items().iter().chain(fields).find_map(first_resource)
}
