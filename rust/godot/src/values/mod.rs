//! Conversions between the engine's variants and core's values.

mod containers;
pub mod form;

use godot::builtin::VariantOperator;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use wits_core::base::ids::NodeId;
use wits_core::base::value::{Contents, Foreign, Map, Value};
use wits_core::decide::key::KeyType;

pub use self::containers::{Entries, ListOf};
use crate::convert::{id_of, object_of, to_core, to_core_2d};
use crate::dimension::Dimension;

/// Limits on conversion, since containers can contain themselves. What lies past them stays an opaque `Foreign` value.
const MOST_DEPTH: u32 = 32;
const MOST_CONTAINERS: u32 = 100_000;

/// Converts a value in a tree's definition. Typed and packed containers become plain ones.
pub fn to_value(variant: &Variant) -> Value {
    Reader { body: NodeId::NONE, containers_left: MOST_CONTAINERS, keeps_form: false }.read(variant, MOST_DEPTH)
}

/// A value that a game gives to the brain of `body`. If that is 2D, a `Vector2` in pixels becomes a vector in meters.
/// [`to_variant_for`] gives its containers back as they were: typed or packed, and with their `StringName`s.
pub fn to_value_for(body: NodeId, variant: &Variant) -> Value {
    Reader { body, containers_left: MOST_CONTAINERS, keeps_form: true }.read(variant, MOST_DEPTH)
}

/// Converts a dictionary in a tree's definition. Keys that are not strings are converted to text.
pub fn to_map(dictionary: &AnyDictionary) -> Map {
    dictionary.iter_shared().map(|(name, value)| (name.to_string(), to_value(&value))).collect()
}

pub fn to_variant(value: &Value) -> Variant {
    to_variant_for(NodeId::NONE, value)
}

/// A value as the brain of `body` gives it to the game, with vectors in that body's type and units.
pub fn to_variant_for(body: NodeId, value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => number.to_variant(),
        Value::Int(whole) => whole.to_variant(),
        Value::Text(text) => text.as_str().to_variant(),
        Value::Vector(vector) => Dimension::of(body).vector(*vector),
        Value::Pixels(pixels) => Vector2::new(pixels.x, pixels.y).to_variant(),
        Value::Cell(cell) => Vector2i::new(cell.x, cell.y).to_variant(),
        Value::Array(items) => {
            let item = |(place, item)| form::item(items.form(), place, to_variant_for(body, item));
            form::container(items.form(), (0..).zip(items.iter()).map(item).collect::<VarArray>().to_variant())
        }
        Value::Map(map) => form::container(map.form(), dictionary_for(body, map).to_variant()),
        Value::Node(node) => object_of::<Node>(*node).to_variant(),
        Value::Foreign(foreign) => carried(foreign),
    }
}

/// As [`to_variant_for`], for the value of a key that `holds` this type.
#[inline]
pub fn of_key(body: NodeId, value: &Value, holds: Option<KeyType>) -> Variant {
    match value {
        Value::Text(text) if holds == Some(KeyType::StringName) => StringName::from(text.as_str()).to_variant(),
        _ => to_variant_for(body, value),
    }
}

/// The engine's value. A dictionary is a copy, so that a game cannot change it behind the blackboard's back.
pub fn carried(foreign: &Foreign) -> Variant {
    match (foreign.contents(), foreign.get::<Variant>()) {
        (Contents::Color(rgba), _) => Color::from_rgba(rgba.x, rgba.y, rgba.z, rgba.w).to_variant(),
        (Contents::Dictionary(_), Some(dictionary)) => dictionary.call("duplicate", &[]),
        (_, value) => value.cloned().unwrap_or_default(),
    }
}

pub fn to_dictionary(map: &Map) -> VarDictionary {
    dictionary_for(NodeId::NONE, map)
}

fn dictionary_for(body: NodeId, map: &Map) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (place, (name, value)) in (0..).step_by(2).zip(map.iter()) {
        let value = form::item(map.form(), place + 1, to_variant_for(body, value));
        dictionary.set(&form::item(map.form(), place, name.to_variant()), &value);
    }
    dictionary
}

/// The object that `value` carries, if it is a `T`.
pub fn foreign_object<T: GodotClass>(value: &Value) -> Option<Gd<T>> {
    let Value::Foreign(foreign) = value else { return None };
    foreign.get::<Variant>()?.try_to().ok()
}

/// Whether an entry of a property list has all the flags of `usage`.
pub fn has_usage(property: &VarDictionary, usage: PropertyUsageFlags) -> bool {
    property.at("usage").to::<i64>() as u64 & usage.ord() == usage.ord()
}

/// The engine gives null for a missing property too, and only its `in` operator tells the two apart.
pub fn has_member(owner: &Variant, name: &str) -> bool {
    name.to_variant().evaluate(owner, VariantOperator::IN).is_some_and(|it| it.booleanize())
}

/// Sets a property. A typed array or dictionary takes the elements of an untyped one, which `Object.set` ignores.
/// It may run a script.
pub fn assign(object: &mut Gd<Object>, property: &StringName, value: &Variant) {
    if matches!(value.get_type(), VariantType::ARRAY | VariantType::DICTIONARY) {
        let present = object.get(property);
        if present.get_type() == value.get_type() && present.call("is_typed", &[]).booleanize() {
            let typed = present.call("duplicate", &[]);
            typed.call("assign", std::slice::from_ref(value));
            return object.set(property, &typed);
        }
    }
    object.set(property, value);
}

/// An argument of any type that may be left out: `#[opt(default = Optional::null())]`. gdext allows no default for a
/// plain `Variant`, since it might be an array that all calls would share.
#[derive(Clone, Debug)]
pub struct Optional(pub Variant);

impl Optional {
    pub fn null() -> Self {
        Self(Variant::nil())
    }
}

impl GodotConvert for Optional {
    type Via = Variant;

    fn godot_shape() -> godot::meta::shape::GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Optional {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for Optional {
    fn try_from_godot(variant: Variant) -> Result<Self, ConvertError> {
        Ok(Self(variant))
    }
}

// SAFETY: gdext needs the trait only for default arguments, and the only default is null, which is immutable.
unsafe impl godot::meta::GodotImmutable for Optional {}

/// One recursive conversion of a variant to a `Value`, with its options and what is left of its limits.
struct Reader {
    body: NodeId,
    containers_left: u32,
    keeps_form: bool,
}

impl Reader {
    fn read(&mut self, variant: &Variant, depth_left: u32) -> Value {
        let known = match variant.get_type() {
            VariantType::NIL => Some(Value::Null),
            VariantType::BOOL => Some(Value::Bool(variant.to())),
            VariantType::INT => Some(Value::Int(variant.to())),
            VariantType::FLOAT => Some(Value::Number(variant.to())),
            VariantType::STRING | VariantType::STRING_NAME => Some(Value::text(variant.to_string())),
            VariantType::VECTOR3 => Some(to_core(variant.to()).into()),
            VariantType::VECTOR2 if Dimension::of(self.body) == Dimension::Flat => {
                Some(to_core_2d(variant.to()).into())
            }
            VariantType::VECTOR2 if !self.keeps_form => Some(Value::Pixels(variant.to::<Vector2>().to_array().into())),
            VariantType::VECTOR2I => Some(Value::Cell(variant.to::<Vector2i>().to_array().into())),
            VariantType::OBJECT if !variant.booleanize() => Some(Value::Null),
            VariantType::OBJECT if let Ok(node) = variant.try_to::<Gd<Node>>() => Some(Value::Node(id_of(&node))),
            VariantType::OBJECT => variant.try_to::<Gd<Resource>>().ok().map(|resource| {
                Value::Foreign(Foreign::with_contents(variant.clone(), Contents::Resource(id_of(&resource).0)))
            }),
            VariantType::COLOR => {
                let Color { r, g, b, a } = variant.to();
                Some(Value::Foreign(Foreign::color([r, g, b, a].into())))
            }
            _ if depth_left == 0 || self.containers_left == 0 => None,
            _ => self.read_container(variant, depth_left - 1),
        };
        known.unwrap_or_else(|| Value::Foreign(Foreign::new(variant.clone())))
    }

    fn read_container(&mut self, variant: &Variant, depth_left: u32) -> Option<Value> {
        self.containers_left -= 1;
        let items: Vec<Variant> = match variant.get_type() {
            VariantType::ARRAY => variant.to::<AnyArray>().iter_shared().collect(),
            VariantType::PACKED_INT32_ARRAY
            | VariantType::PACKED_INT64_ARRAY
            | VariantType::PACKED_FLOAT32_ARRAY
            | VariantType::PACKED_FLOAT64_ARRAY
            | VariantType::PACKED_STRING_ARRAY
            | VariantType::PACKED_VECTOR2_ARRAY
            | VariantType::PACKED_VECTOR3_ARRAY => variant.try_to_relaxed::<VarArray>().ok()?.iter_shared().collect(),
            VariantType::DICTIONARY => {
                let entries: Vec<(Variant, Variant)> = variant.to::<AnyDictionary>().iter_shared().collect();
                if !entries.iter().all(|it| matches!(it.0.get_type(), VariantType::STRING | VariantType::STRING_NAME)) {
                    let read = entries.iter().map(|it| (self.read(&it.0, depth_left), self.read(&it.1, depth_left)));
                    let contents = Contents::Dictionary(read.collect());
                    return Some(Value::Foreign(Foreign::with_contents(variant.call("duplicate", &[]), contents)));
                }
                let read =
                    entries.iter().map(|(name, value)| (name.to_string(), self.read(value, depth_left))).collect();
                let parts = entries.iter().flat_map(|(name, value)| [name, value]);
                return Some(Value::Map(Map::in_form(
                    read,
                    self.keeps_form.then(|| form::of(variant, parts)).flatten(),
                )));
            }
            _ => return None,
        };
        let form = self.keeps_form.then(|| form::of(variant, items.iter())).flatten();
        Some(Value::array_in(items.iter().map(|item| self.read(item, depth_left)).collect(), form))
    }
}
