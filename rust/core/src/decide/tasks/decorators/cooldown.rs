//! The `cooldown` decorator, which keeps its child from running again for a while.

use crate::base::time::Time;
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "cooldown",
    help: "Gives its child's result, and then fails for a while if the child succeeded or was aborted. \
           The cooldown goes on when the root starts again.",
    params: &[Param::number("seconds", 1.0, "s", "How long it fails for.")],
    build: |b| {
        Box::new(Cooldown {
            child: b.child(),
            seconds: b.number("seconds"),
            duration: b.slot("duration"),
            ready: b.lasting_timer("ready"),
        })
    },
    ..super::DECORATOR
};

struct Cooldown {
    child: TaskId,
    seconds: Number,
    duration: Slot<Time>,
    ready: Timer,
}

impl Behavior for Cooldown {
    fn admits(&self, cx: &mut Cx) -> bool {
        cx.expired(self.ready)
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.child)
    }

    fn enter(&self, cx: &mut Cx) {
        let duration = self.seconds.time(cx);
        cx.store(self.duration, duration);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let status = cx.tick(self.child);
        // A child whose own condition turns false fails, but it was aborted too.
        if status == Status::Failure && cx.was_cut_short(self.child) {
            cx.start(self.ready, cx.load(self.duration));
        }
        status
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        if outcome != Status::Failure {
            cx.start(self.ready, cx.load(self.duration));
        }
    }
}
