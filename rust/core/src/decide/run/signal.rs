//! Godot signals, queued as plain data for the extension to emit.

use std::rc::Rc;

use glam::Vec3;

use crate::base::ids::NodeId;
use crate::base::value::Value;

/// A queued signal. It is emitted later, when no borrow is held, since its handlers run the game's code.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub node: NodeId,
    pub name: &'static str,
    pub arguments: [Option<Argument>; 3],
}

/// An argument of a [`Signal`], tagged with how to convert it for Godot.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A `StringName`; `None` is the empty one.
    Name(Option<Rc<String>>),
    /// Converted to the body's vector type and units, 2D or 3D.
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
