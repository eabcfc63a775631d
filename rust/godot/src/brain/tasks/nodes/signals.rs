//! The `emit_signal` and `wait_signal` tasks.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::base::time::Time;
use wits_core::decide::prelude::*;

use super::{ARGS, NODE, OF, Subject, arguments};
use crate::runtime::{threads, with_world};
use crate::values;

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

/// A running `wait_signal` task's connection to its signal. Dropping it disconnects.
struct Listener {
    source: Gd<Object>,
    signal: StringName,
    callable: Callable,
    /// The first argument of the first emission.
    heard: Rc<RefCell<Option<Value>>>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.source.is_instance_valid() && self.source.is_connected(&self.signal, &self.callable) {
            self.source.disconnect(&self.signal, &self.callable);
        }
    }
}

impl Wait {
    fn listen(&self, cx: &mut Cx) -> Option<Box<Listener>> {
        let (mut source, agent) = (self.signal.source(cx)?, cx.agent);
        let heard = Rc::new(RefCell::new(None));
        let (note, body) = (heard.clone(), cx.me().body);
        let callable = threads::main_thread_callable("wait_signal", move |arguments| {
            note.borrow_mut()
                .get_or_insert_with(|| arguments.first().map_or(Value::Null, |it| values::to_value_for(body, it)));
            with_world(|world| world.brains.wake_in(agent, Time::ZERO));
        });
        source.connect(&self.signal.name, &callable);
        Some(Box::new(Listener { source, signal: self.signal.name.clone(), callable, heard }))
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
