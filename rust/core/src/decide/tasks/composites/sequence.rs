//! The `sequence` composite.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "sequence",
    family: super::FAMILY,
    help: "Runs its children in order. Fails when one fails, and succeeds when all have succeeded.",
    params: &[
        Param::flag("reactive", false, "Tests its earlier checks again on every think, and fails when one fails."),
        super::rerun::PARAM,
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| {
        if b.flag(super::rerun::PARAM.name) {
            return super::rerun::build(b, Status::Success);
        }
        let children = b.children();
        let checks = children.iter().take_while(|&&child| b.program()[child].is_test).count();
        Box::new(Sequence { children, checks, reactive: b.flag("reactive"), current: b.cache() })
    },
    ..Kind::LEAF
};

/// Runs its children in order until one fails.
struct Sequence {
    children: Vec<TaskId>,
    /// How many of the leading children are pure conditions.
    checks: usize,
    reactive: bool,
    current: Slot<usize>,
}

impl Behavior for Sequence {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.children.iter().take(self.checks + 1).all(|&child| cx.could_start(child))
    }

    fn is_test(&self) -> bool {
        self.checks == self.children.len()
    }

    fn enter(&self, cx: &mut Cx) {
        cx.store(self.current, 0);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (program, current) = (cx.program, cx.load(self.current));
        if self.reactive {
            let mut checks = self.children.iter().take(current).filter(|&&child| program[child].is_test);
            if let Some(&failed) = checks.find(|&&check| !cx.could_start(check)) {
                cx.explain_condition(failed, || format!("{} no longer holds", program[failed].describe()));
                return Status::Failure;
            }
        }
        for (index, &child) in self.children.iter().enumerate().skip(current) {
            match cx.tick(child) {
                Status::Success => cx.store(self.current, index + 1),
                other => return other,
            }
        }
        Status::Success
    }

    fn children_passed(&self, run: &Run) -> usize {
        run.load(self.current)
    }

    fn resume(&self, cx: &mut Cx) {
        cx.store(self.current, cx.step_to_resume(&self.children));
    }
}
