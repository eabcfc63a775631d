//! Values that the engine makes and core carries.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use glam::Vec4;

use super::value::{Type, Value};

/// A value of the engine's, such as a resource or a transform, with as much as core knows of it.
#[derive(Clone, Debug)]
pub struct Foreign(Rc<(Box<dyn Any>, Contents)>);

/// What expressions can see of a [`Foreign`] value, and what it is compared by.
#[derive(Debug, PartialEq)]
pub enum Contents {
    /// It equals only its own clones.
    Opaque,
    /// Red, green, blue and alpha.
    Color(Vec4),
    /// The instance id.
    Resource(u64),
    /// A dictionary with a key that is no string.
    Dictionary(Vec<(Value, Value)>),
}

impl Foreign {
    pub fn new(value: impl Any) -> Self {
        Self::with_contents(value, Contents::Opaque)
    }

    pub fn with_contents(value: impl Any, contents: Contents) -> Self {
        Self(Rc::new((Box::new(value), contents)))
    }

    /// A color needs nothing from the engine, so expressions can make one.
    pub fn color(rgba: Vec4) -> Self {
        Self::with_contents((), Contents::Color(rgba))
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.0.downcast_ref()
    }

    pub fn contents(&self) -> &Contents {
        &self.0.1
    }

    pub fn type_of(&self) -> Type {
        match self.contents() {
            Contents::Opaque => Type::Any,
            Contents::Color(_) => Type::Color,
            Contents::Resource(_) => Type::Resource,
            Contents::Dictionary(_) => Type::Dictionary,
        }
    }
}

impl PartialEq for Foreign {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || (*self.contents() != Contents::Opaque && self.contents() == other.contents())
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.contents() {
            Contents::Color(rgba) => write!(out, "({}, {}, {}, {})", rgba.x, rgba.y, rgba.z, rgba.w),
            Contents::Dictionary(entries) => {
                let entries: Vec<String> = entries.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(out, "{{{}}}", entries.join(", "))
            }
            Contents::Opaque | Contents::Resource(_) => out.write_str("<engine value>"),
        }
    }
}
