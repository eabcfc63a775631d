//! The `always_succeed` and `always_fail` decorators, which replace their child's result.

use crate::decide::prelude::*;

pub const SUCCEED: Kind = Kind {
    name: "always_succeed",
    help: "Succeeds when its child ends, whatever the result. With no child it succeeds at once.",
    children: Children::AtMostOne,
    build: |b| Box::new(Always { child: b.children().pop(), result: Status::Success }),
    ..super::DECORATOR
};

pub const FAIL: Kind = Kind {
    name: "always_fail",
    help: "Fails when its child ends, whatever the result. With no child it fails at once.",
    build: |b| Box::new(Always { child: b.children().pop(), result: Status::Failure }),
    ..SUCCEED
};

struct Always {
    child: Option<TaskId>,
    result: Status,
}

impl Behavior for Always {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.result == Status::Success || self.child.is_some_and(|child| cx.could_start(child))
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if self.child.is_some_and(|child| cx.tick(child) == Status::Running) { Status::Running } else { self.result }
    }
}
