//! Checks and converts the values that a tree gives to a custom task's exported variables. `Object.set` would silently
//! ignore one of the wrong type.

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use wits_core::base::value::{Foreign, Value};

use crate::values::{foreign_object, to_variant};

/// The declared type of an exported variable, or of its elements.
pub struct Wanted {
    ty: VariantType,
    /// The class name, if the type is an object. It may be empty.
    class: String,
    /// The type of an array's items or a dictionary's values, if the container is typed.
    items: Option<Box<Wanted>>,
}

impl Wanted {
    /// `info` is an entry of a property list.
    pub fn of(info: &VarDictionary) -> Self {
        let (ty, hint) = (VariantType::from_ord(info.at("type").to()), info.at("hint_string").to_string());
        let is_typed = info.at("hint").to::<i32>() == PropertyHint::TYPE_STRING.ord();
        // The hint is `TYPE/HINT:TEXT` for the items, and a dictionary's has the same for the keys before a `;`.
        let of_items = hint.split_once(';').filter(|_| ty == VariantType::DICTIONARY).map_or(&*hint, |both| both.1);
        let hinted = of_items.split_once(':').filter(|_| is_typed).and_then(|(head, class)| {
            Some(Self::plain(VariantType::from_ord(head.split('/').next()?.parse().ok()?), class))
        });
        let items = item_of_packed(ty).map(|ty| Self::plain(ty, "")).or(hinted);
        Self { ty, class: info.at("class_name").to_string(), items: items.map(Box::new) }
    }

    pub fn plain(ty: VariantType, class: &str) -> Self {
        Self { ty, class: class.into(), items: None }
    }

    /// The value to assign, or `None` if the variable cannot hold it.
    pub fn fit(&self, value: &Value) -> Option<Value> {
        let item = |item: &Value| self.items.as_ref().map_or_else(|| Some(item.clone()), |wanted| wanted.fit(item));
        let made = |made: Variant| Value::Foreign(Foreign::new(made));
        let holds = |holds: bool| holds.then(|| value.clone());
        match (self.ty, value) {
            (VariantType::NIL, _) | (VariantType::OBJECT, Value::Null) => Some(value.clone()),
            (VariantType::OBJECT, _) => {
                // `is_class` knows only native classes, so any object passes for a script class.
                let is_native = ClassDb::singleton().class_exists(&self.class);
                holds(foreign_object::<Object>(value).is_some_and(|it| !is_native || it.is_class(&self.class)))
            }
            (VariantType::INT, Value::Number(number)) => (number.fract() == 0.0).then_some(Value::Int(*number as i64)),
            (VariantType::FLOAT, Value::Int(_)) | (VariantType::STRING_NAME, Value::Text(_)) => Some(value.clone()),
            (VariantType::NODE_PATH, Value::Text(text)) => Some(made(NodePath::from(text.as_str()).to_variant())),
            (VariantType::COLOR, Value::Text(text)) => Some(made(Color::from_string(text.as_str())?.to_variant())),
            (VariantType::DICTIONARY, Value::Map(map)) => {
                map.iter().map(|(name, value)| Some((name, item(value)?))).collect::<Option<_>>().map(Value::Map)
            }
            (ty, Value::Array(items)) if ty == VariantType::ARRAY || item_of_packed(ty).is_some() => {
                items.iter().map(item).collect::<Option<Vec<_>>>().map(Value::array)
            }
            (ty, Value::Array(parts)) => {
                from_parts(ty, &parts.iter().map(Value::as_number).collect::<Option<Vec<_>>>()?).map(made)
            }
            (ty, _) => holds(to_variant(value).get_type() == ty),
        }
    }

    /// How to write a value of this type, for error messages.
    pub fn advice(&self) -> String {
        let form = match self.ty {
            VariantType::INT => "a whole number",
            VariantType::VECTOR2 | VariantType::VECTOR2I => "[x, y]",
            VariantType::VECTOR3 | VariantType::VECTOR3I => "[x, y, z]",
            VariantType::COLOR => "[r, g, b], [r, g, b, a], \"#rrggbb\" or a color's name",
            VariantType::OBJECT => return format!("{{\"resource\": PATH}} for a {}", self.class),
            ty => {
                return match &self.items {
                    Some(items) => format!("a {}, each of whose values is {}", type_name(ty), items.advice()),
                    None => format!("a value of the type {}", type_name(ty)),
                };
            }
        };
        form.into()
    }
}

fn type_name(ty: VariantType) -> GString {
    godot::global::type_string(ty.ord().into())
}

fn item_of_packed(ty: VariantType) -> Option<VariantType> {
    Some(match ty {
        VariantType::PACKED_BYTE_ARRAY | VariantType::PACKED_INT32_ARRAY | VariantType::PACKED_INT64_ARRAY => {
            VariantType::INT
        }
        VariantType::PACKED_FLOAT32_ARRAY | VariantType::PACKED_FLOAT64_ARRAY => VariantType::FLOAT,
        VariantType::PACKED_STRING_ARRAY => VariantType::STRING,
        VariantType::PACKED_VECTOR2_ARRAY => VariantType::VECTOR2,
        VariantType::PACKED_VECTOR3_ARRAY => VariantType::VECTOR3,
        VariantType::PACKED_VECTOR4_ARRAY => VariantType::VECTOR4,
        VariantType::PACKED_COLOR_ARRAY => VariantType::COLOR,
        _ => return None,
    })
}

fn from_parts(ty: VariantType, parts: &[f64]) -> Option<Variant> {
    let whole = |part: f64| (f64::from(part as i32) == part).then_some(part as i32);
    Some(match (ty, parts) {
        (VariantType::VECTOR2, &[x, y]) => Vector2::new(x as f32, y as f32).to_variant(),
        (VariantType::VECTOR3, &[x, y, z]) => Vector3::new(x as f32, y as f32, z as f32).to_variant(),
        (VariantType::VECTOR2I, &[x, y]) => Vector2i::new(whole(x)?, whole(y)?).to_variant(),
        (VariantType::VECTOR3I, &[x, y, z]) => Vector3i::new(whole(x)?, whole(y)?, whole(z)?).to_variant(),
        (VariantType::COLOR, &[r, g, b]) => Color::from_rgb(r as f32, g as f32, b as f32).to_variant(),
        (VariantType::COLOR, &[r, g, b, a]) => Color::from_rgba(r as f32, g as f32, b as f32, a as f32).to_variant(),
        _ => return None,
    })
}
