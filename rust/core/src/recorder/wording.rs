//! Values and reasons as text.

use super::SceneInfo;
use super::aspects::RecordedValue;
use crate::base::value::Value;
use crate::decide::run::{Argument, Reason};

/// Of a longer text, array or dictionary, only the start is recorded.
const MOST_BYTES: usize = 400;
/// The same, for a value in the middle of a reason.
const MOST_BYTES_IN_REASON: usize = 40;

/// A reason on one line, with what its condition read: `target.distance (4.2) <= attack_range (1.5)`.
pub(super) fn with_values(reason: &Reason, scene: &dyn SceneInfo) -> String {
    let mut text = reason.text.clone();
    for (offset, value) in reason.values.iter().rev() {
        let words = match value {
            Value::Number(number) => format!("({})", short_number(*number)),
            Value::Text(text) => format!("({:?})", cut(text.to_string(), MOST_BYTES_IN_REASON)),
            Value::Vector(_) | Value::Cell(_) => describe(value, scene),
            _ => format!("({})", cut(describe(value, scene), MOST_BYTES_IN_REASON)),
        };
        text.insert_str(*offset, &format!(" {words}"));
    }
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// With two decimals, or three digits if it is smaller. A number that was rounded keeps its zeros, so that 4.001 does
/// not pass for 4.
fn short_number(number: f64) -> String {
    if !number.is_finite() {
        return number.to_string().to_uppercase();
    }
    let decimals = if number == 0.0 { 2.0 } else { (2.0 - number.abs().log10().floor()).clamp(2.0, 8.0) };
    let rounded = format!("{number:.*}", decimals as usize);
    let is_exact = rounded.parse::<f32>() == Ok(number as f32);
    if is_exact { rounded.trim_end_matches('0').trim_end_matches('.').into() } else { rounded }
}

pub(super) fn shown(value: &Value, scene: &dyn SceneInfo) -> RecordedValue {
    match value {
        Value::Bool(flag) => RecordedValue::Bool(*flag),
        Value::Number(number) => RecordedValue::Number(*number),
        Value::Int(whole) if *whole as f64 as i64 == *whole => RecordedValue::Number(*whole as f64),
        Value::Vector(vector) => RecordedValue::Vector(*vector),
        Value::Text(text) if text.len() <= MOST_BYTES => RecordedValue::Text(text.to_string()),
        _ => RecordedValue::Described(describe(value, scene)),
    }
}

pub(super) fn words(argument: &Argument, scene: &dyn SceneInfo) -> String {
    match argument {
        Argument::Name(name) => shorten(name.as_deref().cloned().unwrap_or_default()),
        Argument::Position(position) => describe(&Value::Vector(*position), scene),
        Argument::Value(value) => describe(value, scene),
    }
}

fn describe(value: &Value, scene: &dyn SceneInfo) -> String {
    let mut text = String::new();
    write(value, scene, &mut text);
    shorten(text)
}

fn write(value: &Value, scene: &dyn SceneInfo, out: &mut String) {
    let mut list = |brackets: [char; 2], items: &mut dyn Iterator<Item = (Option<&str>, &Value)>| {
        out.push(brackets[0]);
        for (index, (name, item)) in items.enumerate() {
            if out.len() > MOST_BYTES {
                break;
            }
            out.extend((index > 0).then_some(", ").into_iter().chain(name).chain(name.map(|_| ": ")));
            write(item, scene, out);
        }
        out.push(brackets[1]);
    };
    match value {
        Value::Array(items) => list(['[', ']'], &mut items.iter().map(|item| (None, item))),
        Value::Map(map) => list(['{', '}'], &mut map.iter().map(|(name, item)| (Some(name), item))),
        Value::Node(node) => out.push_str(scene.name(*node).as_deref().unwrap_or("null")),
        Value::Foreign(foreign) => out.push_str(&scene.describe(foreign)),
        Value::Vector(vector) => out.push_str(&format!("({:.1}, {:.1}, {:.1})", vector.x, vector.y, vector.z)),
        _ => out.push_str(&value.to_string()),
    }
}

pub(super) fn shorten(text: String) -> String {
    cut(text, MOST_BYTES)
}

fn cut(mut text: String, most_bytes: usize) -> String {
    if text.len() > most_bytes {
        text.truncate(text.floor_char_boundary(most_bytes));
        text.push('…');
    }
    text
}
