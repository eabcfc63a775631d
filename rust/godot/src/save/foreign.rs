//! The engine's values that core only carries, such as colours and resources, as text.

use godot::classes::{Marshalls, ResourceLoader};
use godot::prelude::*;
use wits_core::decide::value::{Foreign, Value};
use wits_core::ids::NodeId;

use crate::convert::{id_of, object_of};
use crate::values;

/// Loading a resource runs its script, so a save may name only the game's own files.
const FILE: &str = "res://";
const INSTANCE: &str = "instance ";

/// An error is the type of a value that cannot be saved.
pub fn pack(value: &Foreign, is_snapshot: bool) -> Result<String, String> {
    let Some(value) = value.get::<Variant>() else { return Ok(String::new()) };
    match value.get_type() {
        VariantType::OBJECT => {
            let Ok(object) = value.try_to::<Gd<Object>>() else { return Ok(String::new()) };
            let path = object.clone().try_cast::<Resource>().map(|resource| resource.get_path().to_string());
            match path.ok().filter(|path| path.starts_with(FILE)) {
                Some(path) => Ok(path),
                None if is_snapshot => Ok(format!("{INSTANCE}{}", id_of(&object).0)),
                None => Err(object.get_class().to_string()),
            }
        }
        kind @ (VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID) => {
            Err(godot::global::type_string(kind.ord().into()).to_string())
        }
        _ if !is_finite_tree(value, MOST_DEPTH) => Err("container that holds itself or an object".into()),
        _ => Ok(Marshalls::singleton().variant_to_base64(value).to_string()),
    }
}

const MOST_DEPTH: u32 = 64;

/// Whether the engine can write `value` whole.
fn is_finite_tree(value: &Variant, depth_left: u32) -> bool {
    let holds = |item: Variant| depth_left > 0 && is_finite_tree(&item, depth_left - 1);
    match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().all(holds),
        VariantType::DICTIONARY => {
            value.to::<AnyDictionary>().iter_shared().all(|(key, item)| holds(key) && holds(item))
        }
        VariantType::OBJECT => !value.booleanize(),
        _ => true,
    }
}

pub fn unpack(text: &str, is_snapshot: bool) -> Value {
    let value = match text.strip_prefix(INSTANCE) {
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
    };
    values::to_value(&value)
}
