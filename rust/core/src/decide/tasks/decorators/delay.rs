//! The `delay` decorator, which waits before it runs its child.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "delay",
    help: "Waits, then runs its child and gives its result.",
    params: &[Param::number("seconds", 1.0, "s", "How long it waits first.")],
    build: |b| Box::new(Delay { child: b.child(), seconds: b.number("seconds"), start: b.timer("start") }),
    ..super::DECORATOR
};

struct Delay {
    child: TaskId,
    seconds: Number,
    start: Timer,
}

impl Behavior for Delay {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.child)
    }

    fn enter(&self, cx: &mut Cx) {
        let seconds = self.seconds.time(cx);
        cx.start(self.start, seconds);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if cx.expired(self.start) { cx.tick(self.child) } else { Status::Running }
    }

    fn adopt(&self, _cx: &mut Cx) {}
}
