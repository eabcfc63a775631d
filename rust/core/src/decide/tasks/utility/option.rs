//! The `option` task: one scored choice of a `utility`.

use super::consideration::{self, Consideration};
use crate::decide::prelude::*;
use crate::decide::tasks::steps::Steps;

pub const KIND: Kind = Kind {
    name: "option",
    family: super::FAMILY,
    help: "One choice of a `utility`. It scores its weight times its considerations. \
           Runs its children in order, fails when one fails, and succeeds when all have succeeded.",
    params: &[
        consideration::PARAM,
        Param::number("weight", 1.0, "", "Its highest score.").within(0.0, 1e9),
        Param::number("cooldown", 0.0, "s", "How long it scores 0 after it ended or was aborted."),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    parents: &["utility"],
    ..Kind::LEAF
};

/// What a `utility` knows of one of its options.
pub struct Entry {
    pub task: TaskId,
    /// Its score in the latest think.
    pub score: Slot<f64>,
    weight: Number,
    considerations: Vec<Consideration>,
    ready: Timer,
}

/// Runs an option's children in order, and starts its cooldown on exit.
struct Choice {
    steps: Steps,
    cooldown: Number,
    ready: Timer,
}

pub fn build(b: &mut Builder) -> (Box<dyn Behavior>, Entry) {
    let considerations = b.records("considerations", Consideration::build).into_iter().flatten().collect();
    let entry = Entry {
        task: b.id(),
        score: b.cache(),
        weight: b.number("weight"),
        considerations,
        ready: b.lasting_timer("ready"),
    };
    (Box::new(Choice { cooldown: b.number("cooldown"), ready: entry.ready, steps: Steps::build(b) }), entry)
}

impl Entry {
    /// The option's score. It does not test its children's preconditions, which may call scripts.
    pub fn rate(&self, cx: &mut Cx) -> f64 {
        let condition = cx.program[self.task].condition.as_ref();
        if cx.expired(self.ready) && condition.is_none_or(|condition| condition.test(cx)) {
            self.weight.get(cx) * consideration::combined(&self.considerations, cx)
        } else {
            0.0
        }
    }
}

impl Behavior for Choice {
    fn admits(&self, cx: &mut Cx) -> bool {
        cx.expired(self.ready)
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.steps.could_start(cx)
    }

    fn enter(&self, cx: &mut Cx) {
        self.steps.rewind(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        self.steps.tick(cx)
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        let cooldown = self.cooldown.time(cx);
        cx.start(self.ready, cooldown);
    }

    fn children_passed(&self, run: &Run) -> usize {
        self.steps.passed(run)
    }

    fn resume(&self, cx: &mut Cx) {
        self.steps.resume(cx);
    }
}
