//! Facts are what expressions read besides keys: `target.visible`, `self.time`.

use super::run::Cx;
use crate::base::shared_text;
use crate::base::value::{Type, Value};

/// The prefixes of facts. No blackboard key may have one of these names.
pub const ROOTS: [&str; 6] = ["target", "self", "noise", "event", "profile", "squad"];

/// A read-only value that expressions can name, such as `target.visible`.
pub struct Fact {
    /// Dotted, under one of [`ROOTS`].
    pub name: &'static str,
    pub ty: Type,
    pub help: &'static str,
    /// Must not allocate. It returns a value of type `ty` even when there is no data, as when there is no target.
    pub read: fn(&Cx) -> Value,
}

pub const BODY: Fact = Fact {
    name: "self.body",
    ty: Type::Node,
    help: "The brain's parent. `body.health` reads one of its properties.",
    read: |cx| Value::node(cx.me().body),
};

pub const FACTS: &[Fact] = &[
    BODY,
    Fact {
        name: "self.time",
        ty: Type::Number,
        help: "Seconds on the brain's clock.",
        read: |cx| cx.now.seconds().into(),
    },
    Fact {
        name: "event.name",
        ty: Type::Text,
        help: "The name of this think's event, or an empty string.",
        read: |cx| cx.event().map_or_else(|| Value::Text(shared_text!("")), |event| Value::Text(event.name.clone())),
    },
    Fact {
        name: "event.data",
        ty: Type::Any,
        help: "What was sent with this think's event, or null. `event.data.amount` reads from a dictionary.",
        read: |cx| cx.event().map_or(Value::Null, |event| cx.null_if_freed(&event.data)),
    },
];
