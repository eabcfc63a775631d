//! The `goap` task: chooses a goal, searches for a plan over one or more thinks, and runs it.

use super::analysis::check_travel;
use super::goal::{self, Goal, GoalSet};
use super::search::{Outcome, Search};
use crate::base::time::Time;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{self, Attempts, Domain, Progress};

/// How many actions a search may try in one think. Work is counted, not timed, so the number of thinks that a plan
/// takes is deterministic.
const TRIALS_PER_THINK: u64 = 1024;

pub const KIND: Kind = Kind {
    name: "goap",
    family: plans::FAMILY,
    help: "Finds the cheapest chain of its actions to the goal of the highest priority that has one, and follows it. \
           Plans again when that breaks, or a higher goal appears. Succeeds when it reaches a goal. \
           Fails when every goal is reached already, is not wanted, or has no plan.",
    params: &[
        goal::PARAM,
        plans::RETRY,
        Param::number("max_nodes", 1000.0, "", "How many states one search may hold.").within(2.0, 50_000.0),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| {
        let domain = Domain::build(b, check_travel);
        let goals = Goal::build_all(b, &domain);
        let names = goals.iter().map(|goal| goal.name.clone()).collect();
        Box::new(Goap {
            id: b.id(),
            goals,
            domain,
            max_nodes: b.number("max_nodes"),
            pursued: b.choice_slot("goal", names),
            sought: b.cache(),
            sought_since: b.cache(),
            trials: b.cache(),
            searched: b.cache(),
        })
    },
    ..Kind::LEAF
};

/// A GOAP planner. Its children are its actions.
struct Goap {
    id: TaskId,
    goals: Vec<Goal>,
    domain: Domain,
    max_nodes: Number,
    /// The goal of the latest plan.
    pursued: Slot<Option<usize>>,
    /// The goal, start time and progress of the search that is under way. If the paused search is lost, it is redone up
    /// to there.
    sought: Slot<Option<usize>>,
    sought_since: Slot<Time>,
    trials: Slot<u64>,
    /// The goals that had no plan in this round. However short `retry` is, they are skipped until the others were
    /// searched.
    searched: Slot<GoalSet>,
}

/// A search that is suspended between thinks. `stamp` (goal, start time, trials) detects one that a load has made
/// stale.
struct Paused {
    search: Box<Search>,
    stamp: (usize, Time, u64),
}

impl Goap {
    /// The goal to search for: the current search's while its priority is above `floor`, else the highest above
    /// `floor`.
    fn next_goal(&self, cx: &mut Cx, floor: f64) -> Option<usize> {
        let (sought, searched) = (cx.load(self.sought), cx.load(self.searched));
        let pursued = cx.load(self.pursued).filter(|_| floor > 0.0);
        let mut best = (None, floor);
        for (index, goal) in self.goals.iter().enumerate() {
            let effective_priority =
                if searched >> index & 1 == 1 || pursued == Some(index) { 0.0 } else { goal.effective_priority(cx) };
            if sought == Some(index) && effective_priority > floor {
                return sought;
            } else if effective_priority > best.1 {
                best = (Some(index), effective_priority);
            }
        }
        best.0
    }

    fn begin(&self, cx: &mut Cx, goal: &Goal, attempts: &mut Attempts) -> Box<Search> {
        let (usable, most_nodes) = (self.domain.usable(cx, goal.actions, attempts), self.max_nodes.get(cx));
        Search::begin(cx, goal, &self.domain, usable, most_nodes as usize)
    }

    /// Spends up to `allowance` trials on the goal at `index`.
    fn search(&self, cx: &mut Cx, index: usize, allowance: &mut u64, attempts: &mut Attempts) -> Outcome {
        if cx.load(self.sought) != Some(index) {
            cx.store(self.sought_since, cx.now);
            cx.store(self.trials, 0);
        }
        let (goal, since, done) = (&self.goals[index], cx.load(self.sought_since), cx.load(self.trials));
        let paused = cx.take_scratch::<Paused>(self.id).filter(|paused| paused.stamp == (index, since, done));
        let mut search = paused.map_or_else(|| self.begin(cx, goal, attempts), |paused| paused.search);
        let outcome = search.advance(cx, goal, &self.domain, done.saturating_add(*allowance));
        let spent = search.trials.saturating_sub(done);
        plans::charge(cx, spent);
        *allowance = allowance.saturating_sub(spent);
        let unfinished = matches!(outcome, Outcome::Unfinished);
        cx.store(self.sought, unfinished.then_some(index));
        if unfinished {
            cx.store(self.trials, search.trials);
            cx.put_scratch(self.id, Box::new(Paused { stamp: (index, since, search.trials), search }));
        } else {
            search.end(cx);
        }
        outcome
    }

    /// Looks for a plan for a goal above `floor`, and adopts it. False when that must go on in the next think.
    fn seek(&self, cx: &mut Cx, floor: f64, allowance: &mut u64, attempts: &mut Attempts) -> bool {
        while let Some(index) = self.next_goal(cx, floor) {
            let goal = &self.goals[index];
            match self.search(cx, index, allowance, attempts) {
                Outcome::Unfinished => return false,
                // The world may have moved on since the search began.
                Outcome::Found { plan, .. } if self.domain.simulate(cx, &plan, Some(&goal.wants)).is_err() => {
                    return false;
                }
                Outcome::Found { plan, cost } => {
                    self.domain.adopt(cx, plan, attempts);
                    cx.store(self.pursued, Some(index));
                    if cx.is_watched() {
                        let text = format!("{}: {} (cost {cost})", goal.name, self.domain.describe(cx, &plan));
                        self.explain_priorities(cx, text);
                    }
                    break;
                }
                outcome => {
                    self.give_up(cx, goal, &outcome);
                    cx.store(self.searched, cx.load(self.searched) | 1 << index);
                }
            }
        }
        self.stop_searching(cx);
        true
    }

    fn give_up(&self, cx: &mut Cx, goal: &Goal, outcome: &Outcome) {
        goal.give_up(cx, &self.domain.retry);
        cx.explain(self.id, || match outcome {
            Outcome::TooLarge => format!("{}: no plan within max_nodes and {} steps", goal.name, plans::MOST_STEPS),
            _ => format!("{}: no plan", goal.name),
        });
    }

    fn stop_searching(&self, cx: &mut Cx) {
        if cx.load(self.sought).is_some() {
            cx.take_scratch::<Paused>(self.id);
            cx.store(self.sought, None);
        }
        cx.store(self.searched, 0);
    }

    #[cold]
    fn explain_priorities(&self, cx: &mut Cx, text: String) {
        // A priority may draw random numbers, and tracing must not change what an agent does.
        let stream = cx.random().clone();
        let priorities = self.goals.iter().map(|goal| (goal.name.clone(), goal.priority.get(cx))).collect();
        *cx.random() = stream;
        cx.explain_scores(self.id, text, priorities);
    }

    /// Revalidates the plan, and returns its goal's priority. If the goal is not wanted or the plan would not work, it
    /// drops the plan and returns 0.
    fn review(&self, cx: &mut Cx, goal: &Goal) -> f64 {
        let priority = goal.priority.get(cx);
        if priority <= 0.0 {
            cx.explain(self.id, || format!("{}: no longer wanted", goal.name));
            self.domain.forget(cx);
        } else {
            self.domain.review(cx, Some(&goal.wants));
        }
        if self.domain.has_plan(cx) { priority } else { 0.0 }
    }
}

impl Behavior for Goap {
    fn planned(&self, run: &Run) -> Vec<TaskId> {
        self.domain.planned(run)
    }

    /// Searches for one think's worth, so that a goal with no plan does not interrupt a lower branch again and again.
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        let (mut attempts, mut allowance) = (Attempts::default(), TRIALS_PER_THINK);
        self.goals.iter().any(|goal| {
            if goal.effective_priority(cx) <= 0.0 {
                return false;
            }
            let mut search = self.begin(cx, goal, &mut attempts);
            let outcome = search.advance(cx, goal, &self.domain, allowance);
            plans::charge(cx, search.trials);
            allowance = allowance.saturating_sub(search.trials);
            search.end(cx);
            let hopeless = matches!(outcome, Outcome::Impossible | Outcome::TooLarge);
            if hopeless {
                self.give_up(cx, goal, &outcome);
            }
            !hopeless
        })
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (mut attempts, mut allowance) = (Attempts::default(), TRIALS_PER_THINK);
        loop {
            let floor = match cx.load(self.pursued).and_then(|index| self.goals.get(index)) {
                Some(goal) if goal.wants.test(cx) => return Status::Success,
                Some(goal) if self.domain.has_plan(cx) => self.review(cx, goal),
                _ => 0.0,
            };
            let settled = attempts.may_plan() && self.seek(cx, floor, &mut allowance, &mut attempts);
            let has_plan = self.domain.has_plan(cx);
            if cx.load(self.sought).is_some() || !(settled || has_plan) {
                cx.wake_at(cx.now);
            }
            if !has_plan {
                self.domain.abort_actions(cx);
                return if settled { Status::Failure } else { Status::Running };
            }
            if let Progress::Running = self.domain.follow(cx, &mut attempts) {
                return Status::Running;
            }
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.stop_searching(cx);
        self.domain.forget(cx);
        cx.store(self.pursued, None);
    }
}
