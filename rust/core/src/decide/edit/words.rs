//! One-line summaries of tasks and transitions.

use crate::base::value::{Map, Value};
use crate::decide::TaskDef;
use crate::decide::catalog::Catalog;
use crate::decide::kind::{EDITOR_PARAMS, Param, Shape};

/// What sets a task apart from others of its kind: its condition and the parameters that it gives.
pub fn summary(task: &TaskDef, catalog: Catalog) -> String {
    let table = catalog.kind(&task.kind).map_or(&[][..], |kind| kind.params);
    let place = |name: &str| table.iter().position(|param| param.name == name).unwrap_or(table.len());
    let mut given: Vec<_> = task.params.iter().filter(|entry| !EDITOR_PARAMS.contains(&entry.0)).collect();
    given.sort_by_key(|entry| place(entry.0));
    let condition = (!task.condition.trim().is_empty()).then(|| format!("if {}", task.condition));
    let params = given.into_iter().filter_map(|(name, value)| param(name, table.get(place(name)), value));
    condition.into_iter().chain(params).collect::<Vec<_>>().join("  ·  ")
}

/// For a row or a label, since an expression may have several lines.
pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

fn param(name: &str, param: Option<&Param>, value: &Value) -> Option<String> {
    let first_fields = |field: &str| {
        let mut names = Vec::new();
        for name in value.items().iter().filter_map(|record| record.as_map()?.get(field)).map(Value::to_string) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names.join(", ")
    };
    Some(match (param.map(|param| param.shape), value) {
        (_, Value::Foreign(_)) => return None,
        (_, Value::Array(items)) if items.is_empty() => return None,
        (Some(Shape::Flag(_)), Value::Bool(true)) => name.into(),
        (Some(Shape::Number { unit, .. }), Value::Number(_) | Value::Int(_)) if !unit.is_empty() => {
            format!("{name}: {value} {unit}")
        }
        (Some(Shape::Records(_)), _) if name == "transitions" => format!("→ {}", first_fields("to")),
        (Some(Shape::Records(fields)), _) => format!("{name}: {}", first_fields(fields.first()?.name)),
        (Some(Shape::Actions), _) => format!("{name}: {}", first_fields("kind")),
        _ => format!("{name}: {value}"),
    })
}

/// When a transition fires.
pub fn trigger(transition: &Map) -> String {
    let given = |name| transition.get(name).filter(|value| **value != Value::Null && value.as_text() != Some(""));
    let parts = [
        given("event").map(|event| format!("on {event}")),
        given("done").map(|how| if how.as_text() == Some("any") { "done".into() } else { how.to_string() }),
        given("after").map(|after| format!("after {after}{}", if after.as_number().is_some() { " s" } else { "" })),
        given("condition").map(Value::to_string),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "always".into() } else { parts.join(", ") }
}

/// A task's transitions, each with the name of the state that it leads to.
pub fn transitions(task: &TaskDef) -> impl Iterator<Item = (&str, &Map)> {
    let records = task.params.get("transitions").map_or(&[][..], Value::items).iter().filter_map(Value::as_map);
    records.map(|record| (record.get("to").and_then(Value::as_text).unwrap_or_default(), record))
}
