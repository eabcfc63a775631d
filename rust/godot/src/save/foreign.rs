//! Saving and loading the engine values that are opaque to core, such as colors and resources.
//!
//! A resource is saved as its path. A container with objects in it, or typed for them, is a dictionary of its `items`
//! (alternating keys and values for a dictionary) and their `types`. Anything else is its bytes in Base64.

use godot::classes::{Marshalls, ResourceLoader};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::value::{Foreign, Value};

use crate::convert::{id_of, object_of};
use crate::values::{self, form};

/// Loading a resource runs its script, so a save may name only the game's own files.
const FILE: &str = "res://";
const INSTANCE: &str = "instance ";
/// Limits on traversal, since a container can contain itself, or the same container many times.
const MOST_DEPTH: u32 = 64;
const MOST_ITEMS: u32 = 10_000_000;

/// Converts an engine value to one that core can save. The error names the type of a value that cannot be saved.
pub fn pack(value: &Foreign, is_snapshot: bool) -> Result<Value, String> {
    let value = &values::carried(value);
    match value.get_type() {
        VariantType::OBJECT => {
            let Ok(object) = value.try_to::<Gd<Object>>() else { return Ok(Value::Null) };
            let path = object.clone().try_cast::<Resource>().map(|resource| resource.get_path().to_string());
            match path.ok().filter(|path| path.starts_with(FILE)) {
                Some(path) => Ok(Value::text(path)),
                None if is_snapshot => Ok(Value::text(format!("{INSTANCE}{}", id_of(&object).0))),
                None => Err(object.get_class().to_string()),
            }
        }
        kind @ (VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID) => {
            Err(godot::global::type_string(kind.ord().into()).to_string())
        }
        _ => match is_plain_data(value, MOST_DEPTH, &mut { MOST_ITEMS }) {
            None => Err("container that holds itself".into()),
            Some(true) => Ok(Value::text(Marshalls::singleton().variant_to_base64(value).to_string())),
            Some(false) => {
                let read = |parts: Vec<Variant>| {
                    values::to_value_for(NodeId::NONE, &parts.into_iter().collect::<VarArray>().to_variant())
                };
                let fields = [("types", read(form::element_types(value))), ("items", read(parts_of(value)))];
                Ok(Value::Map(fields.into_iter().collect()))
            }
        },
    }
}

fn parts_of(value: &Variant) -> Vec<Variant> {
    match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().collect(),
        VariantType::DICTIONARY => value.to::<AnyDictionary>().iter_shared().flat_map(<[Variant; 2]>::from).collect(),
        _ => Vec::new(),
    }
}

/// Whether `value` survives the engine's binary serialization unchanged. `None` if it exceeds the depth or item limit.
fn is_plain_data(value: &Variant, depth_left: u32, items_left: &mut u32) -> Option<bool> {
    *items_left = items_left.checked_sub(1)?;
    let is_plain = match value.get_type() {
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => false,
        VariantType::ARRAY | VariantType::DICTIONARY => {
            !form::element_types(value).contains(&VariantType::OBJECT.ord().to_variant())
        }
        _ => true,
    };
    let and = |all: bool, part: &Variant| Some(is_plain_data(part, depth_left.checked_sub(1)?, items_left)? && all);
    parts_of(value).iter().try_fold(is_plain, and)
}

pub fn unpack(description: &Value, is_snapshot: bool) -> Value {
    let value = match description {
        Value::Text(text) => from_text(text, is_snapshot),
        Value::Map(fields) => {
            let part = |name| fields.get(name).and_then(|part| values::to_variant(part).try_to::<VarArray>().ok());
            part("types").zip(part("items")).map(|(types, items)| container(&types, &items)).unwrap_or_default()
        }
        _ => Variant::nil(),
    };
    match value.get_type() {
        VariantType::NIL => Value::Null,
        // An empty dictionary stands for the type of one, and so is carried as it is.
        VariantType::DICTIONARY if !value.booleanize() => Value::Foreign(Foreign::new(value)),
        VariantType::COLOR | VariantType::OBJECT | VariantType::DICTIONARY => {
            values::to_value_for(NodeId::NONE, &value)
        }
        _ => Value::Foreign(Foreign::new(value)),
    }
}

fn from_text(text: &str, is_snapshot: bool) -> Variant {
    match text.strip_prefix(INSTANCE) {
        Some(id) => {
            let id = id.parse().ok().filter(|_| is_snapshot);
            id.and_then(|id| object_of::<Object>(NodeId(id))).to_variant()
        }
        None if text.is_empty() => Variant::nil(),
        None if text.starts_with(FILE) => {
            let mut loader = ResourceLoader::singleton();
            let is_own = !text.contains("..") && loader.exists(text);
            is_own.then(|| loader.load(text)).flatten().to_variant()
        }
        None => Marshalls::singleton().base64_to_variant(text),
    }
}

/// Rebuilds a typed array or dictionary. An entry whose key was a node that is gone is left out.
fn container(types: &VarArray, items: &VarArray) -> Variant {
    const ARRAY_TYPES: usize = 3;
    if types.len() == ARRAY_TYPES {
        return form::with_element_types(items.to_variant(), types);
    }
    let (mut dictionary, items) = (VarDictionary::new(), items.iter_shared().collect::<Vec<_>>());
    items.as_chunks().0.iter().filter(|[key, _]| !key.is_nil()).for_each(|[key, value]| dictionary.set(key, value));
    form::with_element_types(dictionary.to_variant(), types)
}
