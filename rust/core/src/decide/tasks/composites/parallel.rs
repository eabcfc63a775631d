//! The `parallel` composite.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "parallel",
    family: super::FAMILY,
    help: "Runs all its children at once, and ends as soon as its result is certain, aborting the rest. \
           A child that has ended stays ended.",
    params: &[Param::new("succeed", Shape::Choice(&["all", "any"]), "Which of its children must succeed.")],
    children: Children::AtLeastOne,
    carries: Carries::AllChildren,
    build: |b| Box::new(Parallel { children: b.children(), needs_all: b.text("succeed") == "all" }),
    ..Kind::LEAF
};

/// Ticks all its children in each think. A child's mark means that it has ended.
struct Parallel {
    children: Vec<TaskId>,
    needs_all: bool,
}

impl Behavior for Parallel {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        let mut starts = self.children.iter().map(|&child| cx.could_start(child));
        if self.needs_all { starts.all(|starts| starts) } else { starts.any(|starts| starts) }
    }

    fn enter(&self, cx: &mut Cx) {
        self.children.iter().for_each(|&child| cx.set_mark(child, false));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let decisive = Status::succeed_if(!self.needs_all);
        let mut result = Status::succeed_if(self.needs_all);
        let taken_before = cx.event_taken;
        for &child in &self.children {
            if cx.is_marked(child) {
                continue;
            }
            // Each branch is offered the event, whether or not another has taken it.
            let taken_so_far = std::mem::replace(&mut cx.event_taken, taken_before);
            let status = cx.tick(child);
            cx.event_taken |= taken_so_far;
            match status {
                Status::Running => result = Status::Running,
                status if status == decisive => return status,
                _ => cx.set_mark(child, true),
            }
        }
        result
    }
}
