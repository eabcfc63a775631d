//! The JSON Schema of a tree, made from the table of kinds.

use serde_json::{Map, Value as Json, json};

use super::catalog::Catalog;
use super::def::FORMAT_VERSION;
use super::json::to_json;
use super::key::DECLARABLE;
use super::kind::{Kind, Param, Shape, Timing};
use super::references::TREE_CLASS;
use crate::base::value::{Type, Value};

/// In draft 7, which editors support best. It checks shapes; names and expressions are left to the compiler.
pub fn write(catalog: Catalog) -> String {
    let mut definitions = json!({
        "task": any_task(catalog),
        "non_finite": object(json!({ "number": { "enum": ["inf", "-inf", "nan"] } }), &["number"]),
        "vector": object(json!({ "vector": {
            "type": "array", "minItems": 2, "maxItems": 3,
            "items": { "anyOf": [{ "type": "number" }, definition("non_finite")] },
        } }), &["vector"]),
        "cell": object(json!({ "cell": {
            "type": "array", "minItems": 2, "maxItems": 2, "items": { "type": "integer" },
        } }), &["cell"]),
    });
    for kind in catalog.kinds() {
        definitions[format!("{}_task", kind.name)] = task(kind, catalog);
    }
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Wits behavior tree",
        "type": "object",
        "required": ["wits", "root"],
        "additionalProperties": false,
        "properties": {
            "$schema": { "type": "string" },
            "wits": { "description": "The version of the format.", "const": FORMAT_VERSION },
            "comment": { "type": "string" },
            "is_2d": { "description": "In its expressions, a vector's y is down the screen.", "type": "boolean" },
            "blackboard": {
                "description": "Each key's default, which fixes its type. Null is a node.",
                "type": "object",
            },
            "key_details": {
                "description": "For any key: a type that its default does not show, a description, and a group to list it in.",
                "type": "object",
                "additionalProperties": object(json!({
                    "type": { "enum": DECLARABLE.map(|known| known.0) },
                    "description": { "type": "string" },
                    "group": { "type": "string" },
                }), &[]),
            },
            "shared_keys": {
                "description": "The keys that all brains of a group hold in common.",
                "type": "array",
                "items": { "type": "string" },
            },
            "root": among(catalog.kinds().filter(|kind| kind.parents.is_empty())),
        },
        "definitions": definitions,
    });
    format!("{schema:#}\n")
}

fn definition(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn object(properties: Json, required: &[&str]) -> Json {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// Dispatches on `kind` with `if`/`then`. With `oneOf`, a validator would report one mistake once for each kind.
fn any_task(catalog: Catalog) -> Json {
    let case = |kind: &Kind| {
        let is_it = json!({ "properties": { "kind": { "const": kind.name } }, "required": ["kind"] });
        json!({ "if": is_it, "then": definition(&format!("{}_task", kind.name)) })
    };
    json!({ "type": "object", "required": ["kind"], "allOf": catalog.kinds().map(case).collect::<Json>() })
}

/// A task of one of these kinds.
fn among<'a>(kinds: impl Iterator<Item = &'a Kind>) -> Json {
    let names: Json = kinds.map(|kind| kind.name).collect();
    json!({ "allOf": [{ "properties": { "kind": { "enum": names } } }, definition("task")] })
}

fn task(kind: &Kind, catalog: Catalog) -> Json {
    let mut task = record(kind.all_params(), catalog);
    let mut parts = catalog.kinds().filter(|part| part.parents.contains(&kind.name)).peekable();
    let child = if parts.peek().is_some() { among(parts) } else { json!({ "$ref": "#/properties/root" }) };
    let mut children = json!({ "type": "array", "items": child });
    if !kind.children.allows(0) {
        children["minItems"] = 1.into();
        task["required"].as_array_mut().into_iter().for_each(|required| required.push("children".into()));
    }
    if !kind.children.allows(2) {
        children["maxItems"] = u8::from(kind.children.allows(1)).into();
    }
    task["description"] = kind.help.into();
    let fields = &mut task["properties"];
    fields["kind"] = json!({ "const": kind.name, "description": kind.help });
    fields["uid"] = json!({ "type": "string", "description": "What a saved game knows the task by." });
    fields["enabled"] = json!({ "type": "boolean", "description": "False leaves the task and its branch out." });
    fields["name"] = json!({ "type": "string", "description": "A name makes the task a state." });
    fields["comment"] = json!({ "type": "string" });
    fields["condition"] =
        json!({ "type": ["string", "boolean"], "description": "The task fails while this is false." });
    fields["children"] = children;
    task
}

fn record<'a>(params: impl Iterator<Item = &'a Param> + Clone, catalog: Catalog) -> Json {
    let required: Vec<&str> = params.clone().filter(|param| param.required).map(|param| param.name).collect();
    let fields: Map<String, Json> = params.map(|param| (param.name.into(), field(param, catalog))).collect();
    object(fields.into(), &required)
}

fn field(param: &Param, catalog: Catalog) -> Json {
    let text = json!({ "type": "string" });
    let mut field = match param.shape {
        Shape::Flag(_) => json!({ "type": "boolean" }),
        Shape::Number { min, max, .. } => {
            let mut number = json!({ "type": ["number", "string"] });
            for (bound, value) in [("minimum", min), ("maximum", max)].into_iter().filter(|it| it.1.is_finite()) {
                number[bound] = value.into();
            }
            json!({ "anyOf": [number, definition("non_finite")] })
        }
        Shape::Text(_) | Shape::Key(_) | Shape::Expression(Type::Text | Type::Node, _) => text,
        Shape::Texts => json!({ "type": "array", "items": text }),
        Shape::Choice(choices) => json!({ "enum": choices }),
        Shape::Expression(Type::Bool, _) => json!({ "type": ["string", "boolean"] }),
        Shape::Expression(Type::Number, _) => {
            json!({ "anyOf": [{ "type": ["string", "number"] }, definition("non_finite")] })
        }
        Shape::Expression(Type::Array, _) => json!({ "type": ["string", "array"] }),
        Shape::Expression(Type::Vector | Type::Cell, _) | Shape::Place(_) => {
            json!({ "anyOf": [text, definition("vector"), definition("cell")] })
        }
        Shape::Expression(Type::Any | Type::Dictionary | Type::Color | Type::Resource, _) | Shape::Value => json!({}),
        Shape::List => json!({ "type": "array" }),
        Shape::Map => json!({ "type": "object" }),
        Shape::Records(fields) => json!({ "type": "array", "items": record(fields.iter(), catalog) }),
        Shape::Actions => {
            let instant = catalog.kinds().filter(|kind| kind.timing == Timing::Instant);
            json!({ "type": "array", "items": among(instant) })
        }
        Shape::Resource(TREE_CLASS) => json!({ "anyOf": [text, { "$ref": "#" }] }),
        Shape::Resource(_) => json!({ "type": ["string", "object"] }),
    };
    field["description"] = param.help.into();
    if let Some(default) = stated_default(param) {
        field["default"] = to_json(&default);
    }
    field
}

/// The default, unless it is only the absence of a value.
pub(super) fn stated_default(param: &Param) -> Option<Value> {
    Some(param.default_value()).filter(|it| it.is_true() || matches!(it, Value::Bool(_) | Value::Number(_)))
}
