//! Blackboard values in a save. A type that JSON lacks is written as an object whose first field names the type.

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Value as Json, json};

use super::handles::directory;
use crate::base::value::{ContainerType, Map, Value};

/// The deepest nesting of JSON arrays and objects in one value. With the records around it, this stays within the
/// parser's limit.
const MOST_DEPTH: u32 = 110;

/// One value from the game, such as a blackboard value or an event's data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data(pub Value);

/// Values by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Named(pub Vec<(String, Value)>);

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        write(&self.0, MOST_DEPTH).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        read(&Json::deserialize(input)?).map(Self).ok_or_else(unreadable)
    }
}

impl Serialize for Named {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, write(value, MOST_DEPTH))))
    }
}

impl<'de> Deserialize<'de> for Named {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        read_entries(&Json::deserialize(input)?).map(Self).ok_or_else(unreadable)
    }
}

fn unreadable<E: de::Error>() -> E {
    E::custom("a value cannot be read")
}

fn write(value: &Value, depth_left: u32) -> Json {
    let number = |number: f64| if number.is_finite() { Json::from(number) } else { number.to_string().into() };
    let Some(depth_left) = depth_left.checked_sub(2) else {
        directory().lose("container that is nested too deeply");
        return Json::Null;
    };
    let with_form = |field: &str, content: Json, form: Option<&ContainerType>| {
        let empty = form.filter(|form| form.empty != Value::Null).map(|form| ("like", write(&form.empty, depth_left)));
        let names = form.filter(|form| !form.names.is_empty()).map(|form| ("string_names", json!(form.names)));
        Json::from_iter([(field, content)].into_iter().chain(empty).chain(names))
    };
    match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Int(whole) => (*whole).into(),
        Value::Number(real) if real.is_finite() => (*real).into(),
        Value::Number(real) => Json::from_iter([("float", number(*real))]),
        Value::Text(text) => text.as_str().into(),
        Value::Vector(vector) => {
            Json::from_iter([("vector", Json::from_iter(vector.to_array().map(|part| number(shortest(part)))))])
        }
        Value::Pixels(pixels) => {
            Json::from_iter([("pixels", Json::from_iter(pixels.to_array().map(|part| number(shortest(part)))))])
        }
        Value::Cell(cell) => json!({ "cell": cell.to_array() }),
        Value::Array(items) => {
            let list = items.iter().map(|item| write(item, depth_left)).collect();
            if items.form().is_some() { with_form("array", list, items.form()) } else { list }
        }
        Value::Map(map) => with_form(
            "dictionary",
            map.iter().map(|(name, item)| (name, write(item, depth_left))).collect(),
            map.form(),
        ),
        Value::Node(node) => directory().node_name(*node).map_or(Json::Null, |name| Json::from_iter([("node", name)])),
        Value::Foreign(value) => Json::from_iter([("godot", write(&directory().pack(value), depth_left))]),
    }
}

/// The number with the fewest digits that rounds to `narrow`.
fn shortest(narrow: f32) -> f64 {
    narrow.to_string().parse().ok().filter(|&wide| wide as f32 == narrow).unwrap_or(narrow.into())
}

fn read(json: &Json) -> Option<Value> {
    let number = |json: &Json| json.as_f64().or_else(|| json.as_str()?.parse().ok());
    let fields = match json {
        Json::Null => return Some(Value::Null),
        Json::Bool(flag) => return Some(Value::Bool(*flag)),
        Json::Number(given) => return given.as_i64().map(Value::Int).or(given.as_f64().map(Value::Number)),
        Json::String(text) => return Some(Value::text(text)),
        Json::Array(items) => return Some(Value::array_in(items.iter().map(read).collect::<Option<_>>()?, None)),
        Json::Object(fields) => fields,
    };
    let (tag, content) = fields.iter().next()?;
    let form = match fields.len() {
        1 => None,
        _ => Some(ContainerType {
            empty: read(&json["like"])?,
            names: Option::<Vec<u32>>::deserialize(&json["string_names"]).ok()?.unwrap_or_default(),
        }),
    };
    Some(match tag.as_str() {
        "float" => Value::Number(number(content)?),
        "vector" => Value::Vector(Vec3::new(
            number(&content[0])? as f32,
            number(&content[1])? as f32,
            number(&content[2])? as f32,
        )),
        "pixels" => Value::Pixels(Vec2::new(number(&content[0])? as f32, number(&content[1])? as f32)),
        "cell" => Value::Cell(IVec2::from_array(Deserialize::deserialize(content).ok()?)),
        "array" => Value::array_in(content.as_array()?.iter().map(read).collect::<Option<_>>()?, form),
        "dictionary" => Value::Map(Map::in_form(read_entries(content)?, form)),
        "node" => Value::node(directory().node_named(content.as_str()?).unwrap_or_default()),
        "godot" => directory().unpack(&read(content)?),
        _ => return None,
    })
}

fn read_entries(json: &Json) -> Option<Vec<(String, Value)>> {
    json.as_object()?.iter().map(|(name, value)| Some((name.clone(), read(value)?))).collect()
}
