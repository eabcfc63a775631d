//! The kinds that run their child again, at most once in a think.

use crate::decide::prelude::*;

pub const REPEAT: Kind = Kind {
    name: "repeat",
    help: "Runs its child again each time it succeeds, at most once in a think. Fails when the child fails, and \
           succeeds after the last round.",
    params: &[Param::number("times", 0.0, "", "The number of rounds. 0 is for ever.")],
    build: |b| {
        let times = b.number("times");
        build(b, times, Status::Success, Status::Failure)
    },
    ..super::DECORATOR
};

pub const RETRY: Kind = Kind {
    name: "retry",
    help: "Runs its child again each time it fails, at most once in a think. Succeeds when the child succeeds, and \
           fails after the last try.",
    params: &[Param::number("times", 3.0, "", "The number of tries, the first included. 0 is for ever.")],
    build: |b| {
        let times = b.number("times");
        build(b, times, Status::Failure, Status::Success)
    },
    ..super::DECORATOR
};

pub const UNTIL: Kind = Kind {
    name: "until",
    help: "Runs its child again, at most once in a think, until the child gives `result`. Then it succeeds.",
    params: &[Param::new("result", Shape::Choice(&["success", "failure"]), "The result that it waits for.")],
    build: |b| {
        let again_on = Status::succeed_if(b.text("result") == "failure");
        build(b, Number::constant(0.0), again_on, Status::Success)
    },
    ..super::DECORATOR
};

/// The loop behind `repeat`, `retry` and `until`.
struct Rounds {
    child: TaskId,
    times: Number,
    /// The child's result that starts another round. It is also the result of the last one.
    again_on: Status,
    /// Its own result when the child ends with the opposite of `again_on`.
    otherwise: Status,
    /// The rounds that are left. 0 is no limit.
    left: Slot<u64>,
}

fn build(b: &mut Builder, times: Number, again_on: Status, otherwise: Status) -> Box<dyn Behavior> {
    Box::new(Rounds { child: b.child(), times, again_on, otherwise, left: b.slot("left") })
}

impl Behavior for Rounds {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.otherwise == Status::Success || cx.could_start(self.child)
    }

    fn enter(&self, cx: &mut Cx) {
        let times = self.times.get(cx).ceil();
        cx.store(self.left, times as u64);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (status, left) = (cx.tick(self.child), cx.load(self.left));
        match status {
            Status::Running => status,
            _ if status != self.again_on => self.otherwise,
            _ if left == 1 => status,
            _ => {
                cx.store(self.left, left.saturating_sub(1));
                Status::Running
            }
        }
    }
}
