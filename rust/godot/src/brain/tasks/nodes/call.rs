//! The `call` task, which calls a method of a node.

use godot::prelude::*;
use wits_core::decide::prelude::*;

use super::listener::Listener;
use super::{ARGS, NODE, OF, Subject, arguments};
use crate::brain::tasks::coroutine;
use crate::values;

pub const KIND: Kind = Kind {
    name: "call",
    help: "Calls a method of the body, or of another node. Fails when that returns `false` or is missing, and else \
           succeeds. With `wait` it runs until a method that awaits has returned.",
    params: &[
        Param::text("method", "The method's name.").required(),
        ARGS,
        Param::new("store", Shape::Key(Type::Any), "A key that takes the result."),
        Param::flag("wait", false, "Waits for a method that awaits. When the task is aborted, the method goes on."),
        OF,
        NODE,
    ],
    build: |b| {
        let (method, args) = (StringName::from(&b.text("method")), b.expression(ARGS.name));
        Box::new(Call { subject: Subject::new(b), method, args, store: b.key("store"), wait: b.flag("wait") })
    },
    ..super::REACHING
};

struct Call {
    subject: Subject,
    method: StringName,
    args: Option<Expression>,
    store: Option<KeyId>,
    wait: bool,
}

/// A method that is suspended in `await`, and its node.
struct Pending {
    end: Listener,
    node: Gd<Object>,
}

impl Call {
    fn start(&self, cx: &mut Cx) -> Status {
        let Some(node) = self.subject.find(cx) else { return Status::Failure };
        let (task, method) = (self.subject.task, &self.method);
        if !node.has_method(method) {
            self.subject.report_missing(cx, &node, "method", method);
            return Status::Failure;
        }
        let (arguments, mut node) = (arguments(self.args.as_ref(), cx), node.upcast::<Object>());
        let Some(result) = cx.script(|| node.try_call(method, &arguments).ok()) else {
            let count = arguments.len();
            cx.report(task, || format!("`{method}` does not take these {count} arguments. Correct `args`."));
            return Status::Failure;
        };
        let Some(state) = self.wait.then(|| coroutine::state_in(&result)).flatten() else {
            return self.finish(cx, values::to_value_for(cx.me().body, &result));
        };
        let end = Listener::new(cx, state, coroutine::COMPLETED.into());
        cx.put_scratch(task, Box::new(Pending { end, node }));
        Status::Running
    }

    /// Any method may return `false` to fail the task. That is stored only in a key that takes it; others keep their value.
    fn finish(&self, cx: &mut Cx, result: Value) -> Status {
        let refused = result == Value::Bool(false);
        let store = self.store.filter(|&key| !refused || cx.program[key].takes(&result));
        Status::succeed_if(store.is_none_or(|key| cx.set(self.subject.task, key, result)) && !refused)
    }
}

impl Behavior for Call {
    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(pending) = cx.scratch::<Pending>(self.subject.task) else { return self.start(cx) };
        match pending.end.heard.take() {
            Some(result) => self.finish(cx, cx.null_if_freed(&result)),
            None if pending.node.is_instance_valid() => Status::Running,
            None => Status::Failure,
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.take_scratch::<Pending>(self.subject.task);
    }
}
