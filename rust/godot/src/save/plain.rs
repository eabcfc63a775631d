//! Between a save and the dictionary that a game is given.

use std::collections::HashMap;

use godot::prelude::*;
use serde_json::Value as Json;

/// Deeper than any save, and larger: a dictionary can contain itself, or one array many times over.
const MOST_DEPTH: u32 = 160;
const MOST_VALUES: u32 = 30_000_000;

pub fn to_variant(json: &Json) -> Variant {
    write(json, &mut HashMap::new())
}

/// Every agent has the same field names and many of the same values, and making a string is most of the cost.
fn write<'a>(json: &'a Json, texts: &mut HashMap<&'a str, Variant>) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(flag) => flag.to_variant(),
        Json::Number(number) => number.as_i64().unwrap_or_default().to_variant(),
        Json::String(text) => shared(text, texts).clone(),
        Json::Array(items) => {
            VarArray::from(&items.iter().map(|item| write(item, texts)).collect::<Vec<_>>()[..]).to_variant()
        }
        Json::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            for (name, value) in fields {
                let value = write(value, texts);
                dictionary.set(shared(name, texts), &value);
            }
            dictionary.to_variant()
        }
    }
}

fn shared<'a, 't>(text: &'a str, texts: &'t mut HashMap<&'a str, Variant>) -> &'t Variant {
    texts.entry(text).or_insert_with(|| text.to_variant())
}

/// `None` when `variant` holds anything that a save does not.
pub fn to_json(variant: &Variant) -> Option<Json> {
    read(variant, MOST_DEPTH, &mut { MOST_VALUES })
}

fn read(variant: &Variant, depth_left: u32, values_left: &mut u32) -> Option<Json> {
    *values_left = values_left.checked_sub(1)?;
    let mut inner = |item: Variant| read(&item, depth_left.checked_sub(1)?, values_left);
    let text = |text: &Variant| {
        matches!(text.get_type(), VariantType::STRING | VariantType::STRING_NAME).then(|| text.to_string())
    };
    match variant.get_type() {
        VariantType::NIL => Some(Json::Null),
        VariantType::BOOL => Some(variant.to::<bool>().into()),
        VariantType::INT => Some(variant.to::<i64>().into()),
        // The engine's JSON reads every number as a float.
        VariantType::FLOAT => Some(variant.to::<f64>()).filter(|it| it.fract() == 0.0).map(|it| (it as i64).into()),
        VariantType::ARRAY => variant.to::<AnyArray>().iter_shared().map(inner).collect(),
        VariantType::DICTIONARY => {
            variant.to::<AnyDictionary>().iter_shared().map(|(name, item)| Some((text(&name)?, inner(item)?))).collect()
        }
        _ => text(variant).map(Json::from),
    }
}
