//! The `for_each` decorator, which runs its child for each element of an array.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "for_each",
    help: "Writes each element of an array to a key in turn, and runs its child for it. Fails when the child fails, \
           and succeeds after the last element.",
    params: &[
        Param::new("array", Shape::Expression(Type::Array, ""), "The array. It is read again before each round.")
            .required(),
        Param::new("key", Shape::Key(Type::Any), "The key that takes each element.").required(),
    ],
    build: |b| {
        let (array, key) = (b.expression("array"), b.key("key").unwrap_or_default());
        Box::new(ForEach { id: b.id(), child: b.child(), array, key, index: b.slot("index") })
    },
    ..super::DECORATOR
};

struct ForEach {
    id: TaskId,
    child: TaskId,
    array: Option<Expression>,
    key: KeyId,
    index: Slot<usize>,
}

impl Behavior for ForEach {
    fn enter(&self, cx: &mut Cx) {
        cx.store(self.index, 0);
    }

    // Each round enters a task, so the limit on entries in one think also ends this loop.
    fn tick(&self, cx: &mut Cx) -> Status {
        loop {
            let index = cx.load(self.index);
            if !cx.is_running(self.child) {
                let array = self.array.as_ref().map_or(Value::Null, |array| array.value(cx));
                let Some(element) = array.items().get(index) else { return Status::Success };
                if !cx.set(self.id, self.key, cx.null_if_freed(element)) {
                    return Status::Failure;
                }
            }
            match cx.tick(self.child) {
                Status::Success => cx.store(self.index, index.saturating_add(1)),
                other => return other,
            }
        }
    }
}
