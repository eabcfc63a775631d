//! The `call` task, which calls a method of a node.

use godot::prelude::*;
use wits_core::decide::prelude::*;

use super::{ARGS, NODE, OF, Subject, arguments};
use crate::values;

pub const KIND: Kind = Kind {
    name: "call",
    help: "Calls a method of the body, or of another node. Fails when that returns `false` or is missing, and else \
           succeeds at once. It does not wait for a method that awaits.",
    params: &[
        Param::text("method", "The method's name.").required(),
        ARGS,
        Param::new("store", Shape::Key(Type::Any), "A key that takes the result."),
        OF,
        NODE,
    ],
    build: |b| {
        let (method, args) = (StringName::from(&b.text("method")), b.expression(ARGS.name));
        Box::new(Call { subject: Subject::new(b), method, args, store: b.key("store") })
    },
    ..super::REACHING
};

struct Call {
    subject: Subject,
    method: StringName,
    args: Option<Expression>,
    store: Option<KeyId>,
}

impl Behavior for Call {
    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(node) = self.subject.find(cx) else { return Status::Failure };
        let (task, method) = (self.subject.task, &self.method);
        if !node.has_method(method) {
            self.subject.report_missing(cx, &node, "method", method);
            return Status::Failure;
        }
        let (arguments, mut object) = (arguments(self.args.as_ref(), cx), node.upcast::<Object>());
        let body = cx.me().body;
        let call = || object.try_call(method, &arguments).ok().map(|result| values::to_value_for(body, &result));
        let Some(result) = cx.script(call) else {
            let count = arguments.len();
            cx.report(task, || format!("`{method}` does not take these {count} arguments. Correct `args`."));
            return Status::Failure;
        };
        // Any method may return `false` to fail the task. That is stored only in a bool key; others keep their value.
        let refused = result == Value::Bool(false);
        let store = self.store.filter(|&key| !refused || cx.program[key].ty == Type::Bool);
        Status::succeed_if(store.is_none_or(|key| cx.set(task, key, result)) && !refused)
    }
}
