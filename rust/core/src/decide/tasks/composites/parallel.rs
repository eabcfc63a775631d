//! The `parallel` composite.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "parallel",
    family: super::FAMILY,
    help: "Runs all its children at once, and ends as soon as its result is certain, aborting the rest. \
           A child that has ended stays ended.",
    params: &[
        Param::new("succeed", Shape::Choice(&["all", "any"]), "Which of its children must succeed."),
        Param::optional_number(
            "successes",
            "",
            "How many must succeed, in place of `succeed`. With this, `failures` or `repeat`, it ticks every child \
             before it ends, and the count that is reached first, in their order, decides.",
        ),
        Param::optional_number(
            "failures",
            "",
            "How many must fail for it to fail. Empty for so many that too few are left to succeed.",
        ),
        Param::flag(
            "repeat",
            false,
            "A child that has ended runs again in the next think. Only the results of one think are counted together.",
        ),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AllChildren,
    build: |b| {
        let (children, needs_all) = (b.children(), b.text("succeed") == "all");
        let (successes, failures, repeats) =
            (b.optional_number("successes"), b.optional_number("failures"), b.flag("repeat"));
        if successes.is_none() && failures.is_none() && !repeats {
            return Box::new(Parallel { children, needs_all });
        }
        let successes = successes.unwrap_or(Number::constant(if needs_all { children.len() as f64 } else { 1.0 }));
        Box::new(Counting { children, successes, failures, repeats })
    },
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
            match tick_branch(cx, child, taken_before) {
                Status::Running => result = Status::Running,
                status if status == decisive => return status,
                _ => cx.set_mark(child, true),
            }
        }
        result
    }
}

/// A parallel that counts its children's results. A child's mark means that it has ended, and is not to run again.
struct Counting {
    children: Vec<TaskId>,
    successes: Number,
    failures: Option<Number>,
    repeats: bool,
}

impl Behavior for Counting {
    fn enter(&self, cx: &mut Cx) {
        self.children.iter().for_each(|&child| cx.set_mark(child, false));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let mut successes_left = self.successes.get(cx).ceil();
        let too_many = self.children.len() as f64 - successes_left + 1.0;
        let mut failures_left = self.failures.as_ref().map_or(too_many, |failures| failures.get(cx));
        let (taken_before, mut result, mut goes_on) = (cx.event_taken, None, self.repeats);
        for &child in &self.children {
            let ended = cx.status(child).filter(|_| cx.is_marked(child));
            let status = ended.unwrap_or_else(|| tick_branch(cx, child, taken_before));
            let left = match status {
                Status::Success => &mut successes_left,
                Status::Failure => &mut failures_left,
                Status::Running => {
                    goes_on = true;
                    continue;
                }
            };
            *left -= 1.0;
            result = result.or((*left <= 0.0).then_some(status));
            cx.set_mark(child, !self.repeats);
        }
        result.unwrap_or(if goes_on { Status::Running } else { Status::Failure })
    }
}

/// Offers the think's event to the branch, whether or not another branch has taken it.
fn tick_branch(cx: &mut Cx, child: TaskId, taken_before: bool) -> Status {
    let taken_so_far = std::mem::replace(&mut cx.event_taken, taken_before);
    let status = cx.tick(child);
    cx.event_taken |= taken_so_far;
    status
}
