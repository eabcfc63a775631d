//! The `invert` decorator, which swaps success and failure.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "invert",
    help: "Succeeds when its child fails, and fails when it succeeds.",
    build: |b| {
        let child = b.child();
        Box::new(Invert { child, is_test: b.program()[child].is_test })
    },
    ..super::DECORATOR
};

struct Invert {
    child: TaskId,
    is_test: bool,
}

impl Behavior for Invert {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        !(self.is_test && cx.could_start(self.child))
    }

    fn is_test(&self) -> bool {
        self.is_test
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        match cx.tick(self.child) {
            Status::Running => Status::Running,
            ended => Status::succeed_if(ended == Status::Failure),
        }
    }
}
