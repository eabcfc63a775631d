//! Dictionaries and arrays as properties and parameters.
//!
//! gdext takes only a container of exactly the declared type, and aborts the game on a typed dictionary. The engine's
//! own classes convert, and so do these. Use them, or `AnyDictionary` and `AnyArray`, for whatever a script passes in.

use std::fmt::{self, Display};
use std::ops::{Deref, DerefMut};

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::report;

/// An untyped dictionary. One that arrives typed is copied, and any other is shared.
#[derive(Clone, Debug, Default)]
pub struct Entries(pub VarDictionary);

impl GodotConvert for Entries {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Entries {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone().upcast_any_dictionary()
    }
}

impl FromGodot for Entries {
    fn try_from_godot(given: AnyDictionary) -> Result<Self, ConvertError> {
        if !given.to_variant().call("is_typed", &[]).booleanize() {
            return given.to_variant().try_to().map(Self);
        }
        let mut untyped = VarDictionary::new();
        given.iter_shared().for_each(|(name, value)| untyped.set(&name, &value));
        Ok(Self(untyped))
    }
}

impl SimpleVar for Entries {}
impl Export for Entries {}

impl Deref for Entries {
    type Target = VarDictionary;

    fn deref(&self) -> &VarDictionary {
        &self.0
    }
}

impl DerefMut for Entries {
    fn deref_mut(&mut self) -> &mut VarDictionary {
        &mut self.0
    }
}

/// An `Array[T]`, with the nulls that the inspector adds. One that arrives with another type is copied.
pub struct ListOf<T: GodotClass> {
    items: Array<Option<Gd<T>>>,
    /// The index of the first given item that was not a `T`.
    stray: Option<usize>,
}

impl<T: GodotClass> ListOf<T> {
    /// For setters: whether every item was a `T` or null. If not, reports it, and the property keeps its value.
    pub fn is_accepted(&self, subject: impl Display, property: &str) -> bool {
        let class = T::class_id();
        let complain = |place: &usize| {
            report::error(subject, format_args!("{property}[{place}] is no {class}. Give it only {class} resources."));
        };
        self.stray.inspect(complain).is_none()
    }
}

impl<T: GodotClass> From<Array<Option<Gd<T>>>> for ListOf<T> {
    fn from(items: Array<Option<Gd<T>>>) -> Self {
        Self { items, stray: None }
    }
}

impl<T: GodotClass> GodotConvert for ListOf<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<Option<Gd<T>>>::godot_shape()
    }
}

impl<T: GodotClass> ToGodot for ListOf<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.items.clone().upcast_any_array()
    }
}

impl<T: GodotClass> FromGodot for ListOf<T> {
    fn try_from_godot(given: AnyArray) -> Result<Self, ConvertError> {
        let given = match given.try_cast_array() {
            Ok(items) => return Ok(Self { items, stray: None }),
            Err(given) => given,
        };
        let items: Array<_> = given.iter_shared().map_while(|item| item.try_to::<Option<Gd<T>>>().ok()).collect();
        Ok(Self { stray: (items.len() < given.len()).then_some(items.len()), items })
    }
}

impl<T: GodotClass> SimpleVar for ListOf<T> {}
impl<T: GodotClass> Export for ListOf<T> {}

impl<T: GodotClass> Deref for ListOf<T> {
    type Target = Array<Option<Gd<T>>>;

    fn deref(&self) -> &Self::Target {
        &self.items
    }
}

// Written by hand, because deriving these traits would require them of `T`.

impl<T: GodotClass> Default for ListOf<T> {
    fn default() -> Self {
        Array::new().into()
    }
}

impl<T: GodotClass> Clone for ListOf<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), stray: self.stray }
    }
}

impl<T: GodotClass> fmt::Debug for ListOf<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.items.fmt(out)
    }
}
