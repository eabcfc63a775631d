//! Parameters and keys as fields of the inspector.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use wits_core::base::value::{Map, Type};
use wits_core::decide::key::{KeyType, detail};
use wits_core::decide::kind::{Param, Shape};

/// A field that is shown and not stored. `VariantType::NIL` takes any type.
pub fn field(name: &str, variant_type: VariantType) -> PropertyInfo {
    let any =
        if variant_type == VariantType::NIL { PropertyUsageFlags::NIL_IS_VARIANT } else { PropertyUsageFlags::NONE };
    PropertyInfo {
        variant_type,
        class_name: StringName::default(),
        property_name: name.into(),
        hint_info: PropertyHintInfo::none(),
        usage: PropertyUsageFlags::EDITOR | any,
    }
}

fn hinted(name: &str, variant_type: VariantType, hint: PropertyHint, hint_string: &str) -> PropertyInfo {
    field(name, variant_type).with_hint_info(PropertyHintInfo { hint, hint_string: hint_string.into() })
}

pub fn key_field(name: &str, holds: KeyType, unit: &str) -> PropertyInfo {
    match holds.in_expressions() {
        _ if holds == KeyType::Int => field(name, VariantType::INT),
        _ if holds == KeyType::StringName => field(name, VariantType::STRING_NAME),
        Type::Number if !unit.is_empty() => {
            let range = range(f64::NEG_INFINITY, f64::INFINITY, unit).replace("suffix", "hide_slider,suffix");
            hinted(name, VariantType::FLOAT, PropertyHint::RANGE, &range)
        }
        Type::Bool => field(name, VariantType::BOOL),
        Type::Number => field(name, VariantType::FLOAT),
        Type::Text => field(name, VariantType::STRING),
        Type::Vector => field(name, VariantType::VECTOR3),
        Type::Cell => field(name, VariantType::VECTOR2I),
        Type::Array => field(name, VariantType::ARRAY),
        Type::Node => hinted(name, VariantType::OBJECT, PropertyHint::NODE_TYPE, "Node"),
        Type::Dictionary => field(name, VariantType::DICTIONARY),
        Type::Color => field(name, VariantType::COLOR),
        Type::Resource => hinted(name, VariantType::OBJECT, PropertyHint::RESOURCE_TYPE, "Resource"),
        Type::Any => field(name, VariantType::NIL),
    }
}

/// Puts the fields of keys, whose names start with `prefix`, under a heading for each group in `key_details`.
pub fn in_groups(mut fields: Vec<PropertyInfo>, prefix: &str, key_details: &Map) -> Vec<PropertyInfo> {
    let group_of =
        |key: &PropertyInfo| detail(key_details, key.property_name.to_string().strip_prefix(prefix)?, "group");
    fields.sort_by_cached_key(group_of);
    let heading = |group: &str| PropertyInfo {
        usage: PropertyUsageFlags::GROUP,
        ..hinted(&format!("{prefix}{group}"), VariantType::NIL, PropertyHint::NONE, prefix)
    };
    let groups = fields.chunk_by(|a, b| group_of(a) == group_of(b));
    groups.flat_map(|keys| group_of(&keys[0]).map(heading).into_iter().chain(keys.iter().cloned())).collect()
}

/// The field for a task's parameter. If that takes a value or an expression, the type of `given` picks the field.
pub fn param_field(name: &str, param: &Param, given: Option<Variant>) -> PropertyInfo {
    let is_text = given.map(|given| matches!(given.get_type(), VariantType::STRING | VariantType::STRING_NAME));
    let list_of = |class: &str| hinted(name, VariantType::ARRAY, PropertyHint::ARRAY_TYPE, class);
    match (param.shape, is_text) {
        (Shape::Flag(_), _) => field(name, VariantType::BOOL),
        (Shape::Number { .. } | Shape::Resource(_), Some(true)) => field(name, VariantType::STRING),
        (Shape::Number { default: None, .. }, None) => field(name, VariantType::NIL),
        (Shape::Number { unit, min, max, .. }, _) => {
            hinted(name, VariantType::FLOAT, PropertyHint::RANGE, &range(min, max, unit))
        }
        (Shape::Expression(..) | Shape::Place(_), Some(false)) | (Shape::Value, _) => field(name, VariantType::NIL),
        (Shape::Expression(..) | Shape::Place(_) | Shape::Text(_) | Shape::Key(_), _) => {
            field(name, VariantType::STRING)
        }
        (Shape::Choice(choices), _) => {
            let hint = if choices[0].is_empty() { PropertyHint::ENUM_SUGGESTION } else { PropertyHint::ENUM };
            hinted(name, VariantType::STRING, hint, choices.join(",").trim_start_matches(','))
        }
        (Shape::Texts, _) => list_of("String"),
        (Shape::Records(_) | Shape::Actions, _) => list_of("Dictionary"),
        (Shape::List, _) => field(name, VariantType::ARRAY),
        (Shape::Map, _) => field(name, VariantType::DICTIONARY),
        (Shape::Resource(class), _) => hinted(name, VariantType::OBJECT, PropertyHint::RESOURCE_TYPE, class),
    }
}

fn range(min: f64, max: f64, unit: &str) -> String {
    /// The slider's limit for a parameter whose range is unbounded.
    const SLIDER_END: f64 = 100.0;
    let (low, less) = if min.is_finite() { (min, "") } else { (-SLIDER_END, ",or_less") };
    let (high, greater) = if max.is_finite() { (max, "") } else { (SLIDER_END, ",or_greater") };
    format!("{low},{high},0.001{less}{greater},suffix:{unit}")
}
