//! A `sequence` or `selector` with `rerun`, which starts from its first child in every think.

use crate::decide::prelude::*;

pub const PARAM: Param = Param::flag(
    "rerun",
    false,
    "Runs its earlier children again in every think, in place of `reactive`'s tests. A later child that was running is \
     aborted only after an earlier one has ticked and taken over.",
);

struct Rerun {
    children: Vec<TaskId>,
    /// The result of a child that makes it go on to the next, and its own after the last.
    goes_on: Status,
}

pub fn build(b: &mut Builder, goes_on: Status) -> Box<dyn Behavior> {
    if b.flag("reactive") {
        b.error("`reactive` and `rerun` are two ways to do one thing. Turn one off.");
    }
    Box::new(Rerun { children: b.children(), goes_on })
}

impl Behavior for Rerun {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        if self.goes_on == Status::Failure {
            return self.children.iter().any(|&child| cx.could_start(child));
        }
        let checks = self.children.iter().take_while(|&&child| cx.program[child].is_test).count();
        self.children.iter().take(checks + 1).all(|&child| cx.could_start(child))
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        for (index, &child) in self.children.iter().enumerate() {
            let status = cx.tick(child);
            if status != self.goes_on {
                // A think that stops early gives `Running` for a child that it has not entered.
                if cx.is_running(child) {
                    self.children[index + 1..].iter().for_each(|&later| cx.abort(later));
                }
                return status;
            }
        }
        self.goes_on
    }
}
