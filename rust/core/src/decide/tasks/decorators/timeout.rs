//! The `timeout` decorator, which aborts a child that runs too long.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "timeout",
    help: "Gives its child's result, or aborts the child and fails when that takes too long.",
    params: &[Param::number("seconds", 5.0, "s", "How long the child may run.")],
    build: |b| {
        Box::new(Timeout { id: b.id(), child: b.child(), seconds: b.number("seconds"), limit: b.timer("limit") })
    },
    ..super::DECORATOR
};

struct Timeout {
    id: TaskId,
    child: TaskId,
    seconds: Number,
    limit: Timer,
}

impl Behavior for Timeout {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.child)
    }

    fn enter(&self, cx: &mut Cx) {
        let seconds = self.seconds.time(cx);
        cx.start(self.limit, seconds);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if cx.expired(self.limit) {
            let child = &cx.program[self.child];
            cx.explain(self.id, || format!("{} ran out of time", child.def.label()));
            return Status::Failure;
        }
        cx.tick(self.child)
    }
}
