use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "repeat",
    help: "Runs its child again each time it succeeds, at most once in a think. Fails when the child fails, and \
           succeeds after the last round.",
    params: &[Param::number("times", 0.0, "", "The number of rounds. 0 is for ever.")],
    build: |b| Box::new(Repeat { child: b.child(), times: b.number("times"), left: b.slot() }),
    ..super::DECORATOR
};

struct Repeat {
    child: TaskId,
    times: Number,
    /// 0 is for ever.
    left: Slot<u64>,
}

impl Behavior for Repeat {
    fn looks_promising(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.child)
    }

    fn enter(&self, cx: &mut Cx) {
        let times = self.times.get(cx).ceil();
        cx.store(self.left, times as u64);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (status, left) = (cx.tick(self.child), cx.load(self.left));
        if status != Status::Success || left == 1 {
            return status;
        }
        cx.store(self.left, left.saturating_sub(1));
        Status::Running
    }
}
