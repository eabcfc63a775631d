//! Trees as JSON text.
//!
//! A value that JSON has no type for is written as an object with one field: `{"vector": [x, y, z]}` in meters,
//! `{"vector": [x, y]}` in pixels, `{"cell": [x, y]}`, and `{"number": "inf"}`, `"-inf"` or `"nan"`.

use std::collections::HashSet;
use std::fmt;

use glam::{IVec2, Vec2, Vec3};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Value as Json, json};

use super::def::{MOST_DEPTH, TreeDef};
use crate::base::value::{Map, Value};

/// Each level of tasks is an object and a list. The rest is room for parameters.
pub const MOST_NESTING: usize = 3 * MOST_DEPTH;
const NON_FINITE: [(&str, f64); 3] = [("inf", f64::INFINITY), ("-inf", f64::NEG_INFINITY), ("nan", f64::NAN)];

pub fn read_tree(text: &str) -> Result<TreeDef, String> {
    TreeDef::from_value(&read(text)?)
}

pub fn write_tree(tree: &TreeDef) -> String {
    format!("{:#}\n", to_json(&tree.to_value()))
}

/// An error gives the line and the column.
pub fn read(text: &str) -> Result<Value, String> {
    let text = text.trim_start_matches('\u{feff}');
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let value = Reader { room: MOST_NESTING }.deserialize(&mut reader);
    value.and_then(|value| reader.end().map(|()| value)).map_err(|error| explain(text, &error))
}

fn explain(text: &str, error: &serde_json::Error) -> String {
    let (words, line) = (error.to_string(), error.line());
    let cause = words.rsplit_once(" at line ").map_or(words.as_str(), |parts| parts.0);
    // The parser counts bytes, and editors count characters.
    let row = text.split('\n').nth(line.saturating_sub(1)).unwrap_or_default();
    let read = || row.char_indices().take_while(|c| c.0 < error.column());
    let fix = match read().last().map(|c| c.1) {
        // Read as UTF-8, such a file starts with two bad bytes or has a zero after its first sign, where Godot stops.
        _ if text.starts_with(char::REPLACEMENT_CHARACTER) || text.contains('\0') || text == "{" => {
            "The file seems to be UTF-16: save it as UTF-8."
        }
        _ if error.is_eof() => "The text ends too early: close what is open.",
        Some('/' | '#') => "JSON has no comments: use a \"comment\" field.",
        Some('\'' | '“' | '”' | '‘' | '’') => "JSON takes only straight double quotes.",
        Some('I' | 'N') => "If that is infinity or NaN, write {\"number\": \"inf\"} or \"nan\".",
        _ => "Mend the JSON there.",
    };
    format!("{cause} at line {line} column {}. {fix}", read().count().max(1))
}

/// Nodes and foreign values become null: the engine's side replaces them first.
pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Null | Value::Node(_) | Value::Foreign(_) => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Number(number) if number.is_finite() => json!(number),
        Value::Number(number) => json!({ "number": number.to_string().to_lowercase() }),
        Value::Int(whole) => json!(whole),
        Value::Text(text) => json!(text.as_str()),
        Value::Vector(vector) => json!({ "vector": vector.to_array().map(|part| to_json(&widen(part).into())) }),
        Value::Pixels(pixels) => json!({ "vector": pixels.to_array().map(|part| to_json(&widen(part).into())) }),
        Value::Cell(cell) => json!({ "cell": cell.to_array() }),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::Map(map) => Json::Object(map.iter().map(|(name, value)| (name.into(), to_json(value))).collect()),
    }
}

/// Goes through the shortest decimal, so that 0.1 is not written as 0.10000000149.
pub fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// Deserializes JSON into a [`Value`]. `room` is how many more levels of nesting are allowed.
#[derive(Clone, Copy)]
struct Reader {
    room: usize,
}

impl Reader {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        let too_deep = || E::custom(format_args!("nested too deeply (a tree may be {MOST_DEPTH} tasks deep)"));
        self.room.checked_sub(1).map(|room| Self { room }).ok_or_else(too_deep)
    }
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Value, E> {
        Ok(Value::Int(whole))
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Value, E> {
        Ok(whole.try_into().map_or(Value::Number(whole as f64), Value::Int))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = source.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let (inner, mut entries, mut names) = (self.inner()?, Vec::new(), HashSet::new());
        while let Some(name) = source.next_key::<String>()? {
            if !names.insert(name.clone()) {
                return Err(de::Error::custom(format_args!("{name:?} is given twice")));
            }
            entries.push((name, source.next_value_seed(inner)?));
        }
        let map = entries.into_iter().collect();
        Ok(unwrapped(&map).unwrap_or(Value::Map(map)))
    }
}

fn unwrapped(map: &Map) -> Option<Value> {
    match map.iter().next().filter(|_| map.len() == 1)? {
        ("number", Value::Text(text)) => NON_FINITE.iter().find(|entry| entry.0 == **text).map(|entry| entry.1.into()),
        (name @ ("vector" | "cell"), Value::Array(parts)) => {
            let whole = |part: f64| (f64::from(part as i32) == part).then_some(part as i32);
            match (name, &parts.iter().map(Value::as_number).collect::<Option<Vec<_>>>()?[..]) {
                ("vector", &[x, y, z]) => Some(Vec3::new(x as f32, y as f32, z as f32).into()),
                ("vector", &[x, y]) => Some(Value::Pixels(Vec2::new(x as f32, y as f32))),
                (_, &[x, y]) => Some(Value::Cell(IVec2::new(whole(x)?, whole(y)?))),
                _ => None,
            }
        }
        _ => None,
    }
}
