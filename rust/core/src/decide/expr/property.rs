//! Properties of nodes and resources in expressions, such as `body.health`.
//!
//! A getter is a game's code, which must not run in the middle of an expression. So an agent reads all the properties of
//! its program when a think starts, and again after each script and each write to a key that holds their owner.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::Term;
use super::types::Typed;
use crate::base::value::Type;
use crate::decide::facts::BODY;
use crate::decide::program::KeyId;

/// A property that an expression reads.
pub struct Property {
    /// The key that holds the node or resource, or `None` for the agent's body.
    pub owner: Option<KeyId>,
    /// Its name. Those of the properties within it follow, each after a colon.
    pub path: String,
    /// Its place in [`crate::decide::Program::properties`].
    pub index: Cell<usize>,
    /// The engine's own form of `path`, which the host makes once.
    pub engine_path: OnceCell<Box<dyn Any>>,
    /// Whether it was reported as missing.
    pub reported: Cell<bool>,
}

impl Property {
    pub fn is_same(&self, other: &Self) -> bool {
        (self.owner, &self.path) == (other.owner, &other.path)
    }
}

/// The members that [`super::eval::part`] takes from a value itself, in the tree's own units.
const AXES: [&str; 3] = ["x", "y", "z"];

/// The term for `whole.name`, if that is a property. Otherwise `Err` gives `whole` back.
pub(super) fn read(whole: Typed, name: &str) -> Result<Typed, Typed> {
    let (owner, path) = match &whole {
        (Term::Fact(fact), _) if fact.name == BODY.name => (None, name.into()),
        (Term::Key(key), ty) if ty.is_nullable() => (Some(*key), name.into()),
        (Term::Property(outer, _), _) if !AXES.contains(&name) => (outer.owner, format!("{}:{name}", outer.path)),
        _ => return Err(whole),
    };
    let property = Property { owner, path, index: 0.into(), engine_path: OnceCell::new(), reported: false.into() };
    let owner = if let Term::Property(_, owner) = whole.0 { owner } else { whole.0.into() };
    Ok((Term::Property(Rc::new(property), owner), Type::Any))
}
