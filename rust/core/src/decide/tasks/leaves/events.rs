//! The `wait_event` and `send_event` tasks.

use std::rc::Rc;

use crate::decide::prelude::*;
use crate::decide::run::{Event, MOST_EVENTS};

pub const WAIT: Kind = Kind {
    name: "wait_event",
    help: "Succeeds in the think that offers the event.",
    params: &[
        Param::text("event", "The event's name.").required(),
        Param::new("store", Shape::Key(Type::Any), "A key that takes the event's data."),
    ],
    timing: Timing::WaitsOnWorld,
    build: |b| Box::new(WaitEvent { id: b.id(), name: b.text("event"), store: b.key("store") }),
    ..super::LEAF
};

pub const SEND: Kind = Kind {
    name: "send_event",
    help: "Queues an event for a later think, and succeeds at once. Fails when there is no such brain, or its queue \
           is full.",
    params: &[
        Param::text("event", "The event's name.").required(),
        Param::new("value", Shape::Value, "The event's data, as it stands."),
        Param::new("expression", Shape::Expression(Type::Any, ""), "The event's data, in place of `value`."),
        Param::new("to", Shape::Expression(Type::Node, ""), "Another brain, or its body. Without it, this brain."),
    ],
    timing: Timing::Instant,
    build: |b| {
        let name = Rc::new(b.text("event"));
        Box::new(SendEvent { id: b.id(), name, data: b.value_or_expression(), to: b.expression("to") })
    },
    ..super::LEAF
};

struct WaitEvent {
    id: TaskId,
    name: String,
    store: Option<KeyId>,
}

impl Behavior for WaitEvent {
    fn tick(&self, cx: &mut Cx) -> Status {
        if !cx.hears(self.id, &self.name) {
            return Status::Running;
        }
        cx.take_event();
        let data = cx.event().map_or(Value::Null, |event| cx.null_if_freed(&event.data));
        Status::succeed_if(self.store.is_none_or(|key| cx.set(self.id, key, data)))
    }
}

struct SendEvent {
    id: TaskId,
    name: Rc<String>,
    data: Option<Expression>,
    to: Option<Expression>,
}

impl Behavior for SendEvent {
    fn tick(&self, cx: &mut Cx) -> Status {
        let receiver = match self.to.as_ref().map(|to| to.value(cx)) {
            None => Some(cx.agent),
            Some(Value::Node(node)) => {
                cx.brains.agents.iter().find(|it| it.1.brain == node || it.1.body == node).map(|it| it.0)
            }
            Some(_) => None,
        };
        let Some(receiver) = receiver else { return Status::Failure };
        let data = self.data.as_ref().map_or(Value::Null, |data| data.value(cx));
        let queued = cx.brains.send_event(receiver, Event { name: self.name.clone(), data });
        if !queued {
            cx.report(self.id, || format!("{MOST_EVENTS} events wait already, so this one is dropped. Send fewer."));
        }
        Status::succeed_if(queued)
    }
}
