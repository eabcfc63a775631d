//! The `wait` task, which succeeds after a time.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "wait",
    help: "Succeeds after a while.",
    params: &[Param::number("seconds", 1.0, "s", "How long it runs for.")],
    build: |b| Box::new(Wait { seconds: b.number("seconds"), end: b.timer("end") }),
    ..super::LEAF
};

struct Wait {
    seconds: Number,
    end: Timer,
}

impl Behavior for Wait {
    fn enter(&self, cx: &mut Cx) {
        let seconds = self.seconds.time(cx);
        cx.start(self.end, seconds);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if cx.expired(self.end) { Status::Success } else { Status::Running }
    }
}
