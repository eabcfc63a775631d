//! The `selector` composite, also known as a fallback.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "selector",
    family: super::FAMILY,
    help: "Tries its children in order. Succeeds when one succeeds, and fails when all have failed.",
    params: &[
        Param::flag("reactive", false, "An earlier child that could start aborts the one that runs."),
        super::rerun::PARAM,
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| {
        if b.flag(super::rerun::PARAM.name) {
            return super::rerun::build(b, Status::Failure);
        }
        let children = b.children();
        let is_test = children.iter().all(|&child| b.program()[child].is_test);
        let reactive = b.flag("reactive");
        let interrupts: Vec<bool> =
            children.iter().map(|&child| reactive || b.program()[child].def.kind == "interrupt").collect();
        let reactive = interrupts.contains(&true);
        Box::new(Selector { children, is_test, reactive, interrupts, current: b.cache() })
    },
    ..Kind::LEAF
};

/// Tries its children in order until one succeeds. A child is marked if it failed at once although `could_start` was
/// true. It then cannot interrupt until `could_start` has been false, so that it does not abort later children in every
/// think.
struct Selector {
    children: Vec<TaskId>,
    is_test: bool,
    /// Whether any child may interrupt later ones, and whether each may.
    reactive: bool,
    interrupts: Vec<bool>,
    current: Slot<usize>,
}

impl Selector {
    fn interrupter(&self, cx: &mut Cx, current: usize) -> Option<usize> {
        self.children.iter().zip(&self.interrupts).take(current).position(|(&child, &interrupts)| {
            if !interrupts {
                return false;
            }
            let (could_start, barred) = (cx.could_start(child), cx.is_marked(child));
            if barred && !could_start {
                cx.set_mark(child, false);
            }
            could_start && !barred
        })
    }
}

impl Behavior for Selector {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.children.iter().any(|&child| cx.could_start(child))
    }

    fn is_test(&self) -> bool {
        self.is_test
    }

    fn enter(&self, cx: &mut Cx) {
        cx.store(self.current, 0);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (program, mut current) = (cx.program, cx.load(self.current));
        if self.reactive
            && let Some(&running) = self.children.get(current)
            && let Some(earlier) = self.interrupter(cx, current)
        {
            let child = self.children[earlier];
            cx.explain_condition(child, || {
                format!("{} interrupts {}", program[child].describe(), program[running].def.label())
            });
            cx.abort(running);
            current = earlier;
        }
        for (index, &child) in self.children.iter().enumerate().skip(current) {
            cx.store(self.current, index);
            let starts = self.reactive && self.interrupts[index] && !cx.is_running(child);
            match cx.tick(child) {
                Status::Failure if self.reactive => {
                    let barred = starts && cx.could_start(child);
                    cx.set_mark(child, barred);
                }
                Status::Failure => {}
                other => return other,
            }
        }
        Status::Failure
    }

    fn children_passed(&self, run: &Run) -> usize {
        run.load(self.current)
    }

    /// If no child is running after a load, it continues after the last one that failed, or else from the first.
    fn resume(&self, cx: &mut Cx) {
        let failed = self.children.iter().rposition(|&child| cx.status(child) == Some(Status::Failure));
        let untried = failed.map(|failed| failed + 1).filter(|&next| next < self.children.len());
        cx.store(self.current, cx.running_place(&self.children).or(untried).unwrap_or(0));
    }
}
