//! A blackboard's values in a save.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::handles::directory;
use crate::decide::value::Value;
use crate::ids::NodeId;

/// Deeper than any value that a game can hand over. It keeps damaged bytes from overflowing the stack.
const MOST_DEPTH: u32 = 40;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Saved {
    Null,
    Bool(bool),
    Number(f64),
    Int(i64),
    Text(Rc<String>),
    Vector(Vec3),
    Array(Rc<Vec<Value>>),
    Map(Vec<(String, Value)>),
    Node(NodeId),
    Engine(String),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let saved = match self.clone() {
            Self::Null => Saved::Null,
            Self::Bool(flag) => Saved::Bool(flag),
            Self::Number(number) => Saved::Number(number),
            Self::Int(whole) => Saved::Int(whole),
            Self::Text(text) => Saved::Text(text),
            Self::Vector(vector) => Saved::Vector(vector),
            Self::Array(items) => Saved::Array(items),
            Self::Map(map) => Saved::Map(map.iter().map(|(name, value)| (name.into(), value.clone())).collect()),
            Self::Node(node) => Saved::Node(node),
            Self::Foreign(value) => Saved::Engine(directory(<S::Error as ser::Error>::custom)?.pack(&value)),
        };
        saved.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let depth = DEPTH.get();
        if depth > MOST_DEPTH {
            return Err(de::Error::custom("a value is nested too deeply"));
        }
        DEPTH.set(depth + 1);
        let saved = Saved::deserialize(input);
        DEPTH.set(depth);
        Ok(match saved? {
            Saved::Null => Self::Null,
            Saved::Bool(flag) => Self::Bool(flag),
            Saved::Number(number) => Self::Number(number),
            Saved::Int(whole) => Self::Int(whole),
            Saved::Text(text) => Self::Text(text),
            Saved::Vector(vector) => Self::Vector(vector),
            Saved::Array(items) => Self::Array(items),
            Saved::Map(entries) => Self::Map(entries.into_iter().collect()),
            Saved::Node(node) => Self::node(node),
            Saved::Engine(text) => directory(<D::Error as de::Error>::custom)?.unpack(&text),
        })
    }
}
