//! The `emit_signal` and `wait_signal` tasks.

use godot::prelude::*;
use wits_core::decide::prelude::*;

use super::listener::Listener;
use super::{ARGS, NODE, OF, Subject, arguments};

const SIGNAL: Param = Param::text("signal", "The signal's name.").required();

pub const EMIT: Kind = Kind {
    name: "emit_signal",
    help: "Emits a signal of the body, or of another node. Succeeds at once, or fails when there is no such signal.",
    params: &[SIGNAL, ARGS, OF, NODE],
    build: |b| Box::new(Emit { signal: Named::new(b), args: b.expression(ARGS.name) }),
    ..super::REACHING
};

pub const WAIT: Kind = Kind {
    name: "wait_signal",
    help: "Succeeds once the body, or another node, has emitted a signal. Fails when there is no such signal, or the \
           node is freed first.",
    params: &[SIGNAL, Param::new("store", Shape::Key(Type::Any), "A key that takes its first argument."), OF, NODE],
    timing: Timing::WaitsOnWorld,
    build: |b| Box::new(Wait { signal: Named::new(b), store: b.key("store") }),
    ..super::REACHING
};

/// The node and the signal that a task emits or waits for.
struct Named {
    subject: Subject,
    name: StringName,
}

impl Named {
    fn new(b: &mut Builder) -> Self {
        Self { subject: Subject::new(b), name: StringName::from(&b.text(SIGNAL.name)) }
    }

    fn source(&self, cx: &mut Cx) -> Option<Gd<Object>> {
        let node = self.subject.find(cx)?;
        if !node.has_signal(&self.name) {
            self.subject.report_missing(cx, &node, "signal", &self.name);
            return None;
        }
        Some(node.upcast())
    }
}

struct Emit {
    signal: Named,
    args: Option<Expression>,
}

impl Behavior for Emit {
    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(mut source) = self.signal.source(cx) else { return Status::Failure };
        let arguments = arguments(self.args.as_ref(), cx);
        cx.script(|| _ = source.try_emit_signal(&self.signal.name, &arguments));
        Status::Success
    }
}

struct Wait {
    signal: Named,
    store: Option<KeyId>,
}

impl Wait {
    fn listen(&self, cx: &mut Cx) -> Option<Box<Listener>> {
        let source = self.signal.source(cx)?;
        Some(Box::new(Listener::new(cx, source, self.signal.name.clone())))
    }
}

impl Behavior for Wait {
    fn tick(&self, cx: &mut Cx) -> Status {
        let task = self.signal.subject.task;
        let Some(listener) = cx.take_scratch(task).or_else(|| self.listen(cx)) else { return Status::Failure };
        match listener.heard.take() {
            Some(argument) => {
                Status::succeed_if(self.store.is_none_or(|key| cx.set(task, key, cx.null_if_freed(&argument))))
            }
            None if listener.source.is_instance_valid() => {
                cx.put_scratch(task, listener);
                Status::Running
            }
            None => Status::Failure,
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.take_scratch::<Listener>(self.signal.subject.task);
    }

    fn save(&self, cx: &mut Cx) -> Option<Value> {
        Some(Value::array(cx.scratch::<Listener>(self.signal.subject.task)?.heard.borrow().clone()))
    }

    fn load(&self, cx: &mut Cx, saved: Value) {
        let task = self.signal.subject.task;
        cx.take_scratch::<Listener>(task);
        if let Some(listener) = self.listen(cx) {
            listener.heard.replace(saved.items().first().cloned());
            cx.put_scratch(task, listener);
        }
    }
}
