//! The `log` task, which prints a line to the output.

use godot::prelude::*;
use wits_core::decide::prelude::*;

use crate::convert::object_of;
use crate::report;

pub const KIND: Kind = Kind {
    name: "log",
    help: "Prints a line that starts with the body's path, and succeeds at once.",
    params: &[
        Param::text("message", "What to print."),
        Param::new("expression", Shape::Expression(Type::Any, ""), "A value to print after the message."),
    ],
    trusted_only: false,
    build: |b| Box::new(Log { message: b.text("message"), expression: b.expression("expression") }),
    ..super::REACHING
};

struct Log {
    message: String,
    expression: Option<Expression>,
}

fn name_of(node: wits_core::base::ids::NodeId) -> String {
    object_of::<Node>(node).map_or("AIBrain".into(), |node| report::node_name(&node))
}

impl Behavior for Log {
    fn tick(&self, cx: &mut Cx) -> Status {
        let value = self.expression.as_ref().map(|expression| match expression.value(cx) {
            Value::Node(node) => name_of(node),
            value => value.to_string(),
        });
        let words = [format!("{}:", name_of(cx.me().body)), self.message.clone(), value.unwrap_or_default()];
        let line = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        // Printing can run a script: a game's custom `Logger`.
        cx.script(|| godot_print!("{line}"));
        Status::Success
    }
}
