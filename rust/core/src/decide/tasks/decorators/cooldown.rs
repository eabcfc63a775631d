//! The `cooldown` decorator, which keeps its child from running again for a while.

use crate::base::time::Time;
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "cooldown",
    help: "Gives its child's result, and then fails for a while if the child succeeded or was aborted. \
           The cooldown goes on when the root starts again.",
    params: &[
        Param::number("seconds", 1.0, "s", "How long it fails for."),
        Param::flag("after_failure", false, "It also cools down after its child has failed."),
        Param::flag("after_abort", true, "It cools down after its child was aborted."),
        Param::flag("at_start", false, "It also cools down when the brain starts or restarts."),
    ],
    build: |b| {
        Box::new(Cooldown {
            child: b.child(),
            seconds: b.number("seconds"),
            duration: b.slot("duration"),
            ready: b.lasting_timer("ready"),
            after_failure: b.flag("after_failure"),
            after_abort: b.flag("after_abort"),
            has_cooled_at_start: b.flag("at_start").then(|| b.lasting_slot("has_cooled_at_start")),
        })
    },
    ..super::DECORATOR
};

struct Cooldown {
    child: TaskId,
    seconds: Number,
    duration: Slot<Time>,
    ready: Timer,
    after_failure: bool,
    after_abort: bool,
    has_cooled_at_start: Option<Slot<bool>>,
}

impl Behavior for Cooldown {
    fn prepare(&self, cx: &mut Cx) {
        if let Some(done) = self.has_cooled_at_start.filter(|&done| !cx.load(done)) {
            let duration = self.seconds.time(cx);
            cx.start(self.ready, duration);
            cx.store(done, true);
        }
    }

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
        if status == Status::Failure && (self.after_failure || (self.after_abort && cx.was_cut_short(self.child))) {
            cx.start(self.ready, cx.load(self.duration));
        }
        status
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        if outcome == Status::Success || (outcome == Status::Running && self.after_abort) {
            cx.start(self.ready, cx.load(self.duration));
        }
    }
}
