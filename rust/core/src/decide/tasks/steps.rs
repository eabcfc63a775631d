//! The children of an `option` or an `action`, which run in order so that neither needs a `sequence` inside it.

use crate::decide::prelude::*;

/// An implicit sequence of children, with the slot that counts how many have succeeded.
#[derive(Clone)]
pub struct Steps {
    children: Vec<TaskId>,
    done: Slot<usize>,
}

impl Steps {
    pub fn build(b: &mut Builder) -> Self {
        Self { children: b.children(), done: b.cache() }
    }

    /// Whether the leading conditions, and the first child that is not a condition, could all start.
    pub fn could_start(&self, cx: &mut Cx) -> bool {
        let acting = self.children.iter().position(|&child| !cx.program[child].is_test);
        self.children.iter().take(acting.map_or(usize::MAX, |index| index + 1)).all(|&child| cx.could_start(child))
    }

    pub fn rewind(&self, cx: &mut Cx) {
        cx.store(self.done, 0);
    }

    pub fn passed(&self, run: &Run) -> usize {
        run.load(self.done)
    }

    pub fn resume(&self, cx: &mut Cx) {
        cx.store(self.done, cx.step_to_resume(&self.children));
    }

    pub fn tick(&self, cx: &mut Cx) -> Status {
        while let Some(&child) = self.children.get(cx.load(self.done)) {
            let status = cx.tick(child);
            if status != Status::Success {
                return status;
            }
            cx.store(self.done, cx.load(self.done) + 1);
        }
        Status::Success
    }
}
