//! The `run_limit` decorator, which limits how many times its child runs.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "run_limit",
    help: "Gives its child's result a number of times, and from then on fails, until the brain restarts.",
    params: &[
        Param::number("times", 1.0, "", "How many runs it allows."),
        Param::new("count", Shape::Choice(&["successes", "starts"]), "Which of the child's runs use one up."),
    ],
    build: |b| {
        let counts_starts = b.text("count") == "starts";
        Box::new(RunLimit { child: b.child(), times: b.number("times"), counts_starts, used: b.lasting_slot("used") })
    },
    ..super::DECORATOR
};

struct RunLimit {
    child: TaskId,
    times: Number,
    counts_starts: bool,
    used: Slot<u64>,
}

impl Behavior for RunLimit {
    fn admits(&self, cx: &mut Cx) -> bool {
        // A child that cannot start must not use up a start.
        (cx.load(self.used) as f64) < self.times.get(cx) && (!self.counts_starts || cx.could_start(self.child))
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.counts_starts || cx.could_start(self.child)
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        cx.tick(self.child)
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        if self.counts_starts || outcome == Status::Success {
            cx.store(self.used, cx.load(self.used).saturating_add(1));
        }
    }
}
