//! A blackboard's values in a snapshot.

use std::rc::Rc;

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::handles::{deeper, directory};
use crate::base::ids::NodeId;
use crate::base::value::{ContainerType, Map, Value};

/// Deeper than any value that a game can hand over. It keeps damaged bytes from overflowing the stack.
const MOST_DEPTH: u32 = 200;

/// The serialized form of a [`Value`] in a snapshot.
#[derive(Serialize, Deserialize)]
enum Raw {
    Null,
    Bool(bool),
    Number(f64),
    Int(i64),
    Text(Rc<String>),
    Vector(Vec3),
    Array(Vec<Value>, Option<ContainerType>),
    Map(Vec<(String, Value)>, Option<ContainerType>),
    Node(NodeId),
    Engine(Value),
    Pixels(Vec2),
    Cell(IVec2),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let raw = match self.clone() {
            Self::Null => Raw::Null,
            Self::Bool(flag) => Raw::Bool(flag),
            Self::Number(number) => Raw::Number(number),
            Self::Int(whole) => Raw::Int(whole),
            Self::Text(text) => Raw::Text(text),
            Self::Vector(vector) => Raw::Vector(vector),
            Self::Array(items) => Raw::Array(items.to_vec(), items.form().cloned()),
            Self::Map(map) => {
                Raw::Map(map.iter().map(|(name, value)| (name.into(), value.clone())).collect(), map.form().cloned())
            }
            Self::Pixels(pixels) => Raw::Pixels(pixels),
            Self::Cell(cell) => Raw::Cell(cell),
            Self::Node(node) => Raw::Node(node),
            Self::Foreign(value) => Raw::Engine(directory().pack(&value)),
        };
        raw.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let raw = deeper(MOST_DEPTH, || Raw::deserialize(input));
        Ok(match raw.ok_or_else(|| de::Error::custom("a value is nested too deeply"))?? {
            Raw::Null => Self::Null,
            Raw::Bool(flag) => Self::Bool(flag),
            Raw::Number(number) => Self::Number(number),
            Raw::Int(whole) => Self::Int(whole),
            Raw::Text(text) => Self::Text(text),
            Raw::Vector(vector) => Self::Vector(vector),
            Raw::Array(items, form) => Self::array_in(items, form),
            Raw::Map(entries, form) => Self::Map(Map::in_form(entries, form)),
            Raw::Pixels(pixels) => Self::Pixels(pixels),
            Raw::Cell(cell) => Self::Cell(cell),
            Raw::Node(node) => Self::node(node),
            Raw::Engine(description) => directory().unpack(&description),
        })
    }
}
