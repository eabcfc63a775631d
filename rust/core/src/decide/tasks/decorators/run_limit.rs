//! The `run_limit` decorator, which limits how many times its child runs.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "run_limit",
    help: "Gives its child's result a number of times, and from then on fails, until the brain restarts.",
    params: &[
        Param::number("times", 1.0, "", "How many runs it allows."),
        Param::new(
            "count",
            Shape::Choice(&["successes", "starts", "failures", "ends"]),
            "Which of the child's runs use one up.",
        ),
    ],
    build: |b| {
        let counted: &[Status] = match b.text("count").as_str() {
            "starts" => &[Status::Success, Status::Failure, Status::Running],
            "failures" => &[Status::Failure],
            "ends" => &[Status::Success, Status::Failure],
            _ => &[Status::Success],
        };
        let counts_starts = counted.contains(&Status::Running);
        Box::new(RunLimit {
            child: b.child(),
            times: b.number("times"),
            counted,
            counts_starts,
            used: b.lasting_slot("used"),
        })
    },
    ..super::DECORATOR
};

struct RunLimit {
    child: TaskId,
    times: Number,
    /// The outcomes that use up a run. `Running` is an abort.
    counted: &'static [Status],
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
        if self.counted.contains(&outcome) {
            cx.store(self.used, cx.load(self.used).saturating_add(1));
        }
    }
}
