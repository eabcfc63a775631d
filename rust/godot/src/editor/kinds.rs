//! The table of kinds, as the editor's scripts read it.

use wits_core::base::value::Value;
use wits_core::decide::edit::Role;
use wits_core::decide::kind::{Children, Kind, Param, Shape, Timing};
use wits_core::decide::reference;

pub fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.into_iter().collect())
}

fn texts(texts: &[&str]) -> Value {
    Value::array(texts.iter().copied().map(Value::text))
}

pub fn describe(kind: &Kind) -> Value {
    record([
        ("name", kind.name.into()),
        ("family", kind.family.into()),
        ("help", kind.help.into()),
        ("params", Value::array(kind.all_params().map(|param| describe_param("", param)))),
        ("has_children", (kind.children != Children::None).into()),
        ("children", kind.children.describe().into()),
        ("instant", (kind.timing == Timing::Instant).into()),
        ("parents", texts(kind.parents)),
    ])
}

fn describe_param(list: &str, param: &Param) -> Value {
    let (shape, details) = match (Role::of(list, param), param.shape) {
        (Role::Effects, _) => ("effects", vec![]),
        (Role::KeyMap, _) => ("key_map", vec![]),
        (Role::Numbers, _) => ("numbers", vec![]),
        (Role::State, _) => ("state", vec![]),
        (_, Shape::Flag(_)) => ("flag", vec![]),
        (_, Shape::Number { unit, min, max, .. }) => {
            ("number", vec![("unit", unit.into()), ("min", min.into()), ("max", max.into())])
        }
        (_, Shape::Text(_)) => ("text", vec![]),
        (_, Shape::Texts) => ("texts", vec![]),
        (_, Shape::Choice(choices)) => ("choice", vec![("choices", texts(choices))]),
        (_, Shape::Expression(..) | Shape::Place(_)) => ("expression", vec![]),
        (_, Shape::Key(ty)) => ("key", vec![("type", ty.name().into())]),
        (_, Shape::Value) => ("value", vec![]),
        (_, Shape::List) => ("list", vec![]),
        (_, Shape::Map) => ("map", vec![]),
        (_, Shape::Records(fields)) => {
            ("records", vec![("fields", Value::array(fields.iter().map(|field| describe_param(param.name, field))))])
        }
        (_, Shape::Actions) => ("actions", vec![]),
        (_, Shape::Resource(class)) => ("resource", vec![("class", class.into())]),
    };
    let common = [
        ("name", param.name.into()),
        ("shape", shape.into()),
        ("help", param.help.into()),
        ("takes", Value::text(reference::takes(param.shape))),
        ("required", param.required.into()),
        ("default", param.default_value()),
    ];
    Value::Map(common.into_iter().chain(details).collect())
}
