//! The declaration of a blackboard key, and which values it takes.

use std::rc::Rc;

use crate::base::scale::Scale;
use crate::base::value::{Map, Type, Value};

/// What a tree's `key_details` may say of a key. Each is a string.
pub const DETAILS: [&str; 3] = ["type", "description", "group"];

/// What the `type` in a key's details may be. A key with none has the type of its default.
pub const DECLARABLE: [(&str, KeyType); 6] = [
    ("int", KeyType::Int),
    ("string_name", KeyType::StringName),
    ("dictionary", KeyType::Plain(Type::Dictionary)),
    ("color", KeyType::Plain(Type::Color)),
    ("resource", KeyType::Plain(Type::Resource)),
    ("variant", KeyType::Plain(Type::Any)),
];

/// What a key holds. Expressions see less of a difference: to them an integer is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyType {
    Plain(Type),
    Int,
    /// Text that a game reads as a `StringName`.
    StringName,
}

impl KeyType {
    /// The type that `key_details` declares for the key `name`, or else that of its `default`.
    pub fn of(name: &str, default: &Value, key_details: &Map) -> Self {
        let declared = detail(key_details, name, "type");
        DECLARABLE.iter().find(|it| Some(it.0) == declared).map_or(Self::Plain(default.type_of()), |it| it.1)
    }

    /// As the manual and the editor call it.
    pub fn name(self) -> &'static str {
        DECLARABLE.iter().find(|it| it.1 == self).map_or(self.in_expressions().name(), |it| it.0)
    }

    /// The type in words, for messages.
    pub fn describe(self) -> String {
        if self == Self::Int { "an integer".into() } else { self.in_expressions().to_string() }
    }

    pub fn in_expressions(self) -> Type {
        match self {
            Self::Plain(ty) => ty,
            Self::Int => Type::Number,
            Self::StringName => Type::Text,
        }
    }

    /// Converts `value` as an assignment in GDScript would, so an integer key drops the fraction. If it has another type,
    /// `Err` returns it unchanged.
    #[inline]
    pub fn fit(self, value: Value, scale: Scale) -> Result<Value, Value> {
        match (self, value) {
            (Self::Int, whole @ Value::Int(_)) => Ok(whole),
            (Self::Int, Value::Number(number)) if number.is_finite() => Ok(Value::Int(number as i64)),
            (Self::Int, other) => Err(other),
            (_, value) => value.fit(self.in_expressions(), scale),
        }
    }
}

/// One of the [`DETAILS`] of the key `name`, unless it is missing or empty.
pub fn detail<'a>(key_details: &'a Map, name: &str, which: &str) -> Option<&'a str> {
    key_details.get(name)?.as_map()?.get(which)?.as_text().filter(|text| !text.is_empty())
}

/// The declaration of a blackboard key. A `shared` key has one value for a whole group of agents.
pub struct Key {
    pub name: Rc<String>,
    pub holds: KeyType,
    /// Its type in expressions.
    pub ty: Type,
    pub default: Value,
    pub shared: bool,
    /// The unit of the parameters that it is used for, such as `m/s`, or empty.
    pub unit: &'static str,
}

impl Key {
    /// Whether [`KeyType::fit`] takes `value`.
    pub fn takes(&self, value: &Value) -> bool {
        self.holds.fit(value.clone(), Scale::default()).is_ok()
    }
}
