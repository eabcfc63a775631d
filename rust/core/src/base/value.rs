//! What parameters, blackboard keys and expressions hold.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use super::foreign::{Contents, Foreign};
use super::ids::NodeId;
use super::scale::Scale;

/// The dynamically typed value of a parameter, blackboard key or expression. Sixteen bytes, and cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// The value of an integer key, or an argument or an element as it was given. Arithmetic gives [`Value::Number`].
    Int(i64),
    Text(Rc<String>),
    Vector(Vec3),
    /// A `Vector2` as a tree's definition holds it. It becomes a [`Value::Vector`] where it is used as one.
    Pixels(Vec2),
    /// A `Vector2i`, which is never scaled.
    Cell(IVec2),
    Array(Rc<List<Value>>),
    Map(Map),
    Node(NodeId),
    Foreign(Foreign),
}

/// The type of a key or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Number,
    Text,
    Vector,
    Cell,
    Array,
    /// A node, or null.
    Node,
    Dictionary,
    Color,
    /// A resource, or null.
    Resource,
    /// Known only when it is read, as an event's data is.
    Any,
}

impl Type {
    /// As the manual and the editor call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Number => "number",
            Self::Text => "string",
            Self::Vector => "vector",
            Self::Cell => "cell",
            Self::Array => "array",
            Self::Node => "node",
            Self::Dictionary => "dictionary",
            Self::Color => "color",
            Self::Resource => "resource",
            Self::Any => "any",
        }
    }

    pub fn accepts(self, other: Self) -> bool {
        self == other || self == Self::Any || other == Self::Any
    }

    /// Whether its values may be null. They count as true when they are not.
    pub fn is_nullable(self) -> bool {
        matches!(self, Self::Node | Self::Resource)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::Text => "a string",
            Self::Vector => "a vector",
            Self::Cell => "a cell",
            Self::Array => "an array",
            Self::Node => "a node",
            Self::Dictionary => "a dictionary",
            Self::Color => "a color",
            Self::Resource => "a resource",
            Self::Any => "a value of another type",
        })
    }
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Rc::new(text.into()))
    }

    pub fn array(items: impl IntoIterator<Item = Self>) -> Self {
        Self::array_in(items.into_iter().collect(), None)
    }

    pub fn array_in(items: Vec<Self>, form: Option<ContainerType>) -> Self {
        Self::Array(Rc::new(List { items, form: form.map(Box::new) }))
    }

    pub fn node(node: NodeId) -> Self {
        if node.is_some() { Self::Node(node) } else { Self::Null }
    }

    pub fn type_of(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Number(_) | Self::Int(_) => Type::Number,
            Self::Text(_) => Type::Text,
            Self::Vector(_) | Self::Pixels(_) => Type::Vector,
            Self::Cell(_) => Type::Cell,
            Self::Array(_) => Type::Array,
            Self::Null | Self::Node(_) => Type::Node,
            Self::Map(_) => Type::Dictionary,
            Self::Foreign(foreign) => foreign.type_of(),
        }
    }

    /// The type in words, for messages.
    pub fn describe(&self) -> String {
        match self {
            Self::Null => "null".into(),
            _ => self.type_of().to_string(),
        }
    }

    /// Converts the value for a blackboard key of type `wanted`. If it has another type, `Err` returns it unchanged.
    pub fn fit(self, wanted: Type, scale: Scale) -> Result<Self, Self> {
        match self {
            Self::Pixels(pixels) if wanted.accepts(Type::Vector) => Ok(scale.to_metres(pixels).into()),
            Self::Cell(pixels) if wanted == Type::Vector => Ok(scale.to_metres(pixels.as_vec2()).into()),
            _ if wanted == Type::Any => Ok(self),
            Self::Null if wanted.is_nullable() => Ok(self),
            _ if self.type_of() != wanted => Err(self),
            Self::Int(whole) => Ok(Self::Number(whole as f64)),
            _ => Ok(self),
        }
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Int(whole) => Some(whole as f64),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_vector(&self) -> Option<Vec3> {
        if let Self::Vector(vector) = *self { Some(vector) } else { None }
    }

    /// The elements of an array. Anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// The entries of a dictionary whose keys are not all strings. Anything else has none.
    pub fn foreign_entries(&self) -> &[(Self, Self)] {
        match self {
            Self::Foreign(foreign) if let Contents::Dictionary(entries) = foreign.contents() => entries,
            _ => &[],
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// Truthiness, by the rules of GDScript's `if`.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Bool(flag) => *flag,
            Self::Null => false,
            Self::Number(_) | Self::Int(_) => self.as_number() != Some(0.0),
            Self::Text(text) => !text.is_empty(),
            Self::Vector(vector) => *vector != Vec3::ZERO,
            Self::Pixels(pixels) => *pixels != Vec2::ZERO,
            Self::Cell(cell) => *cell != IVec2::ZERO,
            Self::Array(items) => !items.is_empty(),
            Self::Map(map) => !map.is_empty(),
            Self::Foreign(foreign) if foreign.type_of() == Type::Dictionary => !self.foreign_entries().is_empty(),
            Self::Node(_) | Self::Foreign(_) => true,
        }
    }

    /// Equality by the rules of GDScript's `==`, so 3 equals 3.0.
    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(whole), Self::Number(number)) | (Self::Number(number), Self::Int(whole)) => {
                *whole as f64 == *number
            }
            _ => self == other,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number.into())
    }
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        Self::Vector(vector)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let join = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(flag) => flag.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Int(whole) => whole.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Vector(vector) => write!(out, "({}, {}, {})", vector.x, vector.y, vector.z),
            Self::Pixels(pixels) => write!(out, "({}, {})", pixels.x, pixels.y),
            Self::Cell(cell) => write!(out, "({}, {})", cell.x, cell.y),
            Self::Array(items) => write!(out, "[{}]", join(items.iter().map(Self::to_string).collect())),
            Self::Map(map) => write!(out, "{{{}}}", join(map.iter().map(|(k, v)| format!("{k}: {v}")).collect())),
            Self::Node(_) => out.write_str("<node>"),
            Self::Foreign(foreign) => foreign.fmt(out),
        }
    }
}

/// The items of an array or a dictionary. Equality ignores its [`ContainerType`].
#[derive(Clone, Debug, Default)]
pub struct List<T> {
    items: Vec<T>,
    form: Option<Box<ContainerType>>,
}

/// The Godot type details of an array or a dictionary, kept so that a game reads back the same types that it stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ContainerType {
    /// An empty container of the same type, if it was typed or packed.
    pub empty: Value,
    /// The indices of the strings that were `StringName`s, in order. A dictionary counts each key and each value.
    pub names: Vec<u32>,
}

impl<T> List<T> {
    pub fn form(&self) -> Option<&ContainerType> {
        self.form.as_deref()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

/// Named values, in the order in which they were written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map(Rc<List<(String, Value)>>);

impl Map {
    pub fn in_form(items: Vec<(String, Value)>, form: Option<ContainerType>) -> Self {
        Self(Rc::new(List { items, form: form.map(Box::new) }))
    }

    pub fn form(&self) -> Option<&ContainerType> {
        self.0.form()
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A copy that lacks the entries called `names`.
    pub fn without(&self, names: &[&str]) -> Self {
        self.iter().filter(|entry| !names.contains(&entry.0)).map(|(name, value)| (name, value.clone())).collect()
    }
}

impl<Name: Into<String>> FromIterator<(Name, Value)> for Map {
    fn from_iter<Entries: IntoIterator<Item = (Name, Value)>>(entries: Entries) -> Self {
        Self::in_form(entries.into_iter().map(|(name, value)| (name.into(), value)).collect(), None)
    }
}
