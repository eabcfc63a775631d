//! The `utility` task, which runs its best-scoring option.

use super::option::{self, Entry};
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "utility",
    family: super::FAMILY,
    help: "Scores its options in every think, and runs the best that could start. Succeeds when that succeeds, and \
           goes on to the next best when it fails. Fails when none is left that scores above 0.",
    params: &[
        Param::number("inertia", 0.25, "", "The running option's score counts for this fraction more.")
            .within(0.0, 1e9),
        Param::number("spread", 0.0, "", "Picks at random, by score, among those within this fraction of the best.")
            .within(0.0, 1.0),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| {
        let (inertia, spread) = (b.number("inertia"), b.number("spread"));
        Box::new(Utility { id: b.id(), inertia, spread, options: b.parts(option::build) })
    },
    ..Kind::LEAF
};

/// A utility selector. An option is marked if it failed although `could_start` was true. It is then skipped until it
/// scores 0 or `could_start` is false, or the utility is entered again.
struct Utility {
    id: TaskId,
    options: Vec<Entry>,
    inertia: Number,
    spread: Number,
}

impl Utility {
    /// Stores every option's score, and gives the option that runs.
    fn rate(&self, cx: &mut Cx) -> Option<&Entry> {
        let mut running = None;
        for option in &self.options {
            let mut score = option.rate(cx);
            if cx.is_running(option.task) {
                score *= 1.0 + self.inertia.get(cx);
                running = Some(option);
            } else if cx.is_marked(option.task) {
                let still_barred = score > 0.0 && cx.could_start(option.task);
                cx.set_mark(option.task, still_barred);
                score = 0.0;
            }
            cx.store(option.score, score);
        }
        running
    }

    /// Picks the option to run. `could_start` is tested only for one whose score would win, so a think that keeps the
    /// running option calls no `_check()`.
    fn choose<'a>(&'a self, cx: &mut Cx, running: Option<&'a Entry>) -> Option<&'a Entry> {
        let share = 1.0 - self.spread.get(cx);
        let held = running.map_or(0.0, |option| cx.load(option.score));
        loop {
            let higher = |a: &'a Entry, b: &'a Entry| if cx.load(b.score) > cx.load(a.score) { b } else { a };
            let best = self.options.iter().reduce(higher).filter(|best| cx.load(best.score) > 0.0)?;
            let least = cx.load(best.score) * share;
            if held > 0.0 && held >= least {
                return running;
            }
            if Self::check_can_start(cx, best) {
                return Some(if share < 1.0 { self.draw(cx, best, least) } else { best });
            }
        }
    }

    fn check_can_start(cx: &mut Cx, option: &Entry) -> bool {
        let could_start = cx.could_start(option.task);
        if !could_start {
            cx.store(option.score, 0.0);
        }
        could_start
    }

    /// Picks among the options that score `least` or more, each as likely as its score, in one pass.
    fn draw<'a>(&'a self, cx: &mut Cx, best: &'a Entry, least: f64) -> &'a Entry {
        let (mut picked, mut total) = (best, cx.load(best.score));
        for option in self.options.iter().filter(|option| option.task != best.task) {
            let score = cx.load(option.score);
            if score > 0.0 && score >= least && Self::check_can_start(cx, option) {
                total += score;
                if cx.random().unit() * total < score {
                    picked = option;
                }
            }
        }
        picked
    }

    #[cold]
    fn explain(&self, cx: &mut Cx, chosen: Option<&Entry>) {
        let label = |option: &Entry| cx.program[option.task].step.clone();
        let text = chosen.map_or("no option scores above 0".into(), |option| format!("chose {}", label(option)));
        let scores = self.options.iter().map(|option| (label(option), cx.load(option.score))).collect();
        cx.explain_scores(self.id, text, scores);
    }
}

impl Behavior for Utility {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.options.iter().any(|option| option.rate(cx) > 0.0 && cx.could_start(option.task))
    }

    fn enter(&self, cx: &mut Cx) {
        self.options.iter().for_each(|option| cx.set_mark(option.task, false));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let mut running = self.rate(cx);
        // The loop ends, since each round that does not return sets one option's score to 0.
        loop {
            let chosen = self.choose(cx, running);
            if cx.is_watched() {
                self.explain(cx, chosen);
            }
            let Some(chosen) = chosen else { return Status::Failure };
            if let Some(beaten) = running.take().filter(|running| running.task != chosen.task) {
                cx.abort(beaten.task);
            }
            let status = cx.tick(chosen.task);
            if status != Status::Failure {
                return status;
            }
            let barred = cx.could_start(chosen.task);
            cx.set_mark(chosen.task, barred);
            cx.store(chosen.score, 0.0);
        }
    }
}
