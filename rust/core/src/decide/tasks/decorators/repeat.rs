//! The kinds that run their child again, at most once in a think.

use std::collections::BTreeMap;

use crate::decide::prelude::*;

const DEFAULT_TRIES: f64 = 3.0;

pub const REPEAT: Kind = Kind {
    name: "repeat",
    help: "Runs its child again each time it succeeds, at most once in a think. Fails when the child fails, and \
           succeeds after the last round.",
    params: &[
        Param::number("times", 0.0, "", "The number of rounds. 0 is for ever."),
        Param::flag("ignore_failures", false, "A round that fails counts as one that succeeded."),
    ],
    build: |b| {
        let (times, otherwise) = (b.number("times"), (!b.flag("ignore_failures")).then_some(Status::Failure));
        build(b, times, Status::Success, otherwise)
    },
    ..super::DECORATOR
};

pub const RETRY: Kind = Kind {
    name: "retry",
    help: "Runs its child again each time it fails, at most once in a think. Succeeds when the child succeeds, and \
           fails after the last try.",
    params: &[Param::number("times", DEFAULT_TRIES, "", "The number of tries, the first included. 0 is for ever.")],
    build: |b| {
        let times = b.number("times");
        build(b, times, Status::Failure, Some(Status::Success))
    },
    ..super::DECORATOR
};

pub const UNTIL: Kind = Kind {
    name: "until",
    help: "Runs its child again, at most once in a think, until the child gives `result`. Then it succeeds.",
    params: &[Param::new("result", Shape::Choice(&["success", "failure"]), "The result that it waits for.")],
    build: |b| {
        let again_on = Status::succeed_if(b.text("result") == "failure");
        build(b, Number::constant(0.0), again_on, Some(Status::Success))
    },
    ..super::DECORATOR
};

/// The loop behind `repeat`, `retry` and `until`.
struct Rounds {
    child: TaskId,
    times: Number,
    /// The child's result that starts another round. It is also the result of the last one.
    again_on: Status,
    /// Its own result when the child ends with the opposite of `again_on`. With `None` that starts another round too.
    otherwise: Option<Status>,
    /// The rounds that are left. 0 is no limit.
    left: Slot<u64>,
    /// The rounds that have ended, to count against a `times` that was patched after a save.
    done: Slot<u64>,
    /// A load found that no round is left, with none under way.
    is_over: Slot<bool>,
}

fn build(b: &mut Builder, times: Number, again_on: Status, otherwise: Option<Status>) -> Box<dyn Behavior> {
    let (child, left, done, is_over) = (b.child(), b.slot("left"), b.slot("done"), b.slot("is_over"));
    Box::new(Rounds { child, times, again_on, otherwise, left, done, is_over })
}

impl Rounds {
    /// Counts the rounds that are done against the present `times`. A round that is under way is finished.
    fn recount(&self, cx: &mut Cx) {
        let (times, done) = (self.times.get(cx).ceil() as u64, cx.load(self.done));
        cx.store(self.left, if times == 0 { 0 } else { times.saturating_sub(done).max(1) });
        cx.store(self.is_over, (1..=done).contains(&times) && !cx.is_running(self.child));
    }
}

impl Behavior for Rounds {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.otherwise != Some(Status::Failure) || cx.could_start(self.child)
    }

    fn enter(&self, cx: &mut Cx) {
        let times = self.times.get(cx).ceil();
        cx.store(self.left, times as u64);
        cx.store(self.done, 0);
        cx.store(self.is_over, false);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if cx.load(self.is_over) {
            return self.again_on;
        }
        let (status, left) = (cx.tick(self.child), cx.load(self.left));
        match (status, self.otherwise) {
            (Status::Running, _) => status,
            (_, Some(result)) if status != self.again_on => result,
            _ if left == 1 => self.again_on,
            _ => {
                cx.store(self.left, left.saturating_sub(1));
                cx.store(self.done, cx.load(self.done).saturating_add(1));
                Status::Running
            }
        }
    }

    /// A save of Wits 1.0 holds no parameters, but may hold a count that the present `times` could not have given.
    fn resume(&self, cx: &mut Cx) {
        let (times, left) = (self.times.as_constant().map(|times| times.ceil() as u64), cx.load(self.left));
        if times.is_some_and(|times| (left == 0) != (times == 0) || left > times) {
            self.recount(cx);
        }
    }

    fn retune(&self, cx: &mut Cx, before: &BTreeMap<String, String>) {
        // A save that lacks `done` implies it, if `times` was a number.
        let default = if self.again_on == Status::Failure { DEFAULT_TRIES } else { 0.0 };
        let (times, left) = (before.get("times").map_or(Ok(default), |text| text.parse()), cx.load(self.left));
        if let Some(times) = times.ok().filter(|times| times.is_finite() && left > 0) {
            cx.store(self.done, cx.load(self.done).max((times.ceil() as u64).saturating_sub(left)));
        }
        self.recount(cx);
    }
}
