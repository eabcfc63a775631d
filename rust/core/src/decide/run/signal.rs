use std::rc::Rc;

use glam::Vec3;

use crate::base::ids::NodeId;
use crate::base::value::Value;

/// A signal that waits to be emitted, until no borrow is held.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub node: NodeId,
    pub name: &'static str,
    pub arguments: [Option<Argument>; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A `StringName`; `None` is the empty one.
    Name(Option<Rc<String>>),
    /// In the body's own type and units.
    Position(Vec3),
    Value(Value),
}

impl Signal {
    pub fn new<const COUNT: usize>(node: NodeId, name: &'static str, arguments: [Argument; COUNT]) -> Self {
        const { assert!(COUNT <= 3) };
        let mut given = arguments.into_iter();
        Self { node, name, arguments: std::array::from_fn(|_| given.next()) }
    }
}
