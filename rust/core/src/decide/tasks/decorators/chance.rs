//! The `chance` decorator, which runs its child with some probability.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "chance",
    help: "Draws once on entry, and either runs its child and gives its result, or fails.",
    params: &[Param::number("probability", 0.5, "", "How likely it is to run the child.").within(0.0, 1.0)],
    build: |b| Box::new(Chance { child: b.child(), probability: b.number("probability"), won: b.slot("won") }),
    ..super::DECORATOR
};

struct Chance {
    child: TaskId,
    probability: Number,
    won: Slot<bool>,
}

impl Behavior for Chance {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.child)
    }

    fn enter(&self, cx: &mut Cx) {
        let won = self.probability.get(cx) > cx.random().unit();
        cx.store(self.won, won);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if cx.load(self.won) { cx.tick(self.child) } else { Status::Failure }
    }

    fn adopt(&self, cx: &mut Cx) {
        cx.store(self.won, true);
    }
}
