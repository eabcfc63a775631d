//! The `goap` task: chooses a goal, searches for a plan over one or more thinks, and runs it.

use super::analysis::check_travel;
use super::goal::{self, Goal, GoalSet};
use super::search::{Failure, Found, Outcome, Quality};
use super::sharing::{Inputs, SharedSearch, WORK_PER_THINK};
use crate::base::time::Time;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{self, ActionSet, Attempts, Domain, MOST_STEPS, Progress};

const MOST_NODES: usize = 50_000;
/// Seconds until an agent asks again, after a frame had no room for its search.
const CROWDED_WAIT: f64 = 0.1;

pub const KIND: Kind = Kind {
    name: "goap",
    family: plans::FAMILY,
    help: "Finds the cheapest chain of its actions to the goal of the highest priority that has one, and follows it. \
           A goal that is too far for one plan is worked toward in parts. \
           Plans again when the plan breaks, or a higher goal appears. Succeeds when it reaches a goal. \
           Fails when every goal is reached already, is not wanted, or has no plan.",
    params: &[
        goal::PARAM,
        plans::RETRY,
        Param::number(
            "max_nodes",
            1000.0,
            "",
            "How many states one search may hold. A problem with more may get a dearer plan.",
        )
        .within(2.0, MOST_NODES as f64),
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
            is_partial: b.slot("is_partial"),
            sought: b.cache(),
            work: b.cache(),
            usable: b.cache(),
            most_nodes: b.cache(),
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
    /// The plan only brings its goal nearer.
    is_partial: Slot<bool>,
    /// The goal and the progress of the search that is under way, and those of its inputs that are no values. The search
    /// itself is the task's scratch. If that is lost, it is redone up to there.
    sought: Slot<Option<usize>>,
    work: Slot<u64>,
    usable: Slot<ActionSet>,
    most_nodes: Slot<usize>,
    /// The goals that had no plan in this round. However short `retry` is, they are skipped until the others were
    /// searched.
    searched: Slot<GoalSet>,
}

/// A search that is suspended between thinks, and the index of its goal.
struct Paused(SharedSearch, usize);

/// A plan is empty when others are making all that the goal lacks. Then this agent has no part in it.
fn with_steps(outcome: Outcome) -> Outcome {
    outcome.and_then(|found| found.plan.first().and(Some(found)).ok_or(Failure::Impossible))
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

    fn read_inputs(&self, cx: &mut Cx, goal: &Goal, attempts: &mut Attempts) -> Inputs {
        let (usable, most_nodes) = (self.domain.usable(cx, goal.actions, attempts), self.max_nodes.get(cx));
        Inputs::read(cx, &goal.model, usable, most_nodes as usize)
    }

    /// Spends up to `allowance` on the goal at `index`. With `None`, the search goes on in a later think.
    fn search(&self, cx: &mut Cx, index: usize, allowance: &mut u64, attempts: &mut Attempts) -> Option<Outcome> {
        if cx.load(self.sought) != Some(index) {
            self.drop_search(cx);
        }
        let goal = &self.goals[index];
        let paused = cx.take_scratch::<Paused>(self.id).filter(|paused| paused.1 == index);
        let search = match &paused {
            Some(paused) => paused.0.clone(),
            None => {
                let inputs = self.read_inputs(cx, goal, attempts);
                if let Some(failure) = goal.known_failure(cx, inputs.fingerprint) {
                    inputs.discard(cx);
                    self.drop_search(cx);
                    return Some(Err(failure));
                }
                cx.store(self.usable, inputs.usable);
                cx.store(self.most_nodes, inputs.most_nodes);
                goal.searches.find(cx, inputs)
            }
        };
        let slice = search.advance(cx, &goal.model, cx.load(self.work), allowance);
        let Some(outcome) = slice.outcome.map(with_steps) else {
            cx.store(self.sought, Some(index));
            cx.store(self.work, slice.done);
            cx.put_scratch(self.id, paused.unwrap_or_else(|| Box::new(Paused(search, index))));
            cx.wake_at(cx.now + Time::from_seconds(if slice.was_cut { CROWDED_WAIT } else { 0.0 }));
            return None;
        };
        goal.note_outcome(cx, outcome.err(), search.fingerprint(), slice.done);
        drop(paused);
        search.release(cx);
        self.drop_search(cx);
        Some(outcome)
    }

    /// Searches for one think's worth, and leaves the search that is under way alone.
    fn try_search(&self, cx: &mut Cx, goal: &Goal, allowance: &mut u64, attempts: &mut Attempts) -> Option<Outcome> {
        let inputs = self.read_inputs(cx, goal, attempts);
        let search = goal.searches.find(cx, inputs);
        let slice = search.advance(cx, &goal.model, 0, allowance);
        let outcome = slice.outcome.map(with_steps);
        outcome.inspect(|outcome| goal.note_outcome(cx, outcome.err(), search.fingerprint(), slice.done));
        search.release(cx);
        outcome
    }

    /// Looks for a plan for a goal above `floor`, and adopts it. False when that must go on in a later think.
    fn seek(&self, cx: &mut Cx, floor: f64, allowance: &mut u64, attempts: &mut Attempts) -> bool {
        while let Some(index) = self.next_goal(cx, floor) {
            match self.search(cx, index, allowance, attempts) {
                None => return false,
                Some(Ok(found)) if self.adopt(cx, index, &found, attempts) => break,
                Some(Ok(_)) => return false,
                Some(Err(failure)) => {
                    self.give_up(cx, &self.goals[index], failure);
                    cx.store(self.searched, cx.load(self.searched) | 1 << index);
                }
            }
        }
        self.stop_searching(cx);
        true
    }

    /// False if the plan does not work, since the world has moved on while it was searched for.
    fn adopt(&self, cx: &mut Cx, index: usize, found: &Found, attempts: &mut Attempts) -> bool {
        let (goal, is_partial) = (&self.goals[index], found.quality == Quality::Partial);
        if self.domain.simulate(cx, &found.plan, (!is_partial).then_some(&goal.wants)).is_err() {
            return false;
        }
        self.domain.adopt(cx, found.plan, attempts);
        cx.store(self.pursued, Some(index));
        cx.store(self.is_partial, is_partial);
        if cx.is_watched() {
            let remark = match found.quality {
                Quality::Cheapest => String::new(),
                Quality::Complete => format!(", the least found within max_nodes of {}", cx.load(self.most_nodes)),
                Quality::Partial => ", a part of the way".into(),
            };
            let steps = self.domain.describe(cx, &found.plan);
            self.explain_priorities(cx, format!("{}: {steps} (cost {}{remark})", goal.name, found.cost));
        }
        true
    }

    fn give_up(&self, cx: &mut Cx, goal: &Goal, failure: Failure) {
        goal.rest(cx, &self.domain.retry);
        cx.explain(self.id, || match failure {
            Failure::Impossible => format!("{}: no plan", goal.name),
            Failure::TooManyNodes => format!("{}: no plan within max_nodes of {}", goal.name, self.max_nodes),
            Failure::TooManySteps => format!("{}: no plan within {MOST_STEPS} steps", goal.name),
        });
    }

    fn drop_search(&self, cx: &mut Cx) {
        if let Some(paused) = cx.take_scratch::<Paused>(self.id) {
            paused.0.release(cx);
        }
        cx.store(self.sought, None);
        cx.store(self.work, 0);
    }

    fn stop_searching(&self, cx: &mut Cx) {
        if cx.load(self.sought).is_some() {
            self.drop_search(cx);
        }
        cx.store(self.searched, 0);
    }

    /// Whether the goal at `index` is worth starting the planner for. A search that is too long for one think is taken
    /// to succeed, unless the last one failed. Then it goes on in each think that asks, and interrupts nothing meanwhile.
    fn could_pursue(&self, cx: &mut Cx, index: usize, allowance: &mut u64, attempts: &mut Attempts) -> bool {
        let (goal, is_idle, sought) = (&self.goals[index], !cx.is_running(self.id), cx.load(self.sought));
        if goal.effective_priority(cx) <= 0.0 {
            if is_idle && sought == Some(index) {
                self.drop_search(cx);
            }
            return false;
        }
        let is_doubtful = is_idle && goal.has_failed(cx);
        let outcome = match sought {
            _ if !is_doubtful => self.try_search(cx, goal, allowance, attempts),
            Some(other) if other != index => None,
            _ => self.search(cx, index, allowance, attempts),
        };
        outcome.map_or(!is_doubtful, |outcome| outcome.inspect_err(|&failure| self.give_up(cx, goal, failure)).is_ok())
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
            self.domain.review(cx, (!cx.load(self.is_partial)).then_some(&goal.wants));
        }
        if self.domain.has_plan(cx) { priority } else { 0.0 }
    }
}

impl Behavior for Goap {
    fn planned(&self, run: &Run) -> Vec<TaskId> {
        self.domain.planned(run)
    }

    /// Searches, so that a goal with no plan does not interrupt a lower branch again and again.
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        let (mut attempts, mut allowance) = (Attempts::default(), WORK_PER_THINK);
        (0..self.goals.len()).any(|index| self.could_pursue(cx, index, &mut allowance, &mut attempts))
    }

    fn enter(&self, cx: &mut Cx) {
        self.stop_searching(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (mut attempts, mut allowance) = (Attempts::default(), WORK_PER_THINK);
        loop {
            let floor = match cx.load(self.pursued).and_then(|index| self.goals.get(index)) {
                Some(goal) if goal.wants.test(cx) => return Status::Success,
                Some(goal) if self.domain.has_plan(cx) => self.review(cx, goal),
                _ => 0.0,
            };
            let settled = attempts.may_plan() && self.seek(cx, floor, &mut allowance, &mut attempts);
            let has_plan = self.domain.has_plan(cx);
            if cx.load(self.sought).is_none() && !(settled || has_plan) {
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

    /// The values that the search under way began with, so that it ends the same after a snapshot is restored.
    fn save(&self, cx: &mut Cx) -> Option<Value> {
        cx.scratch::<Paused>(self.id).map(|paused| paused.0.input_values())
    }

    fn load(&self, cx: &mut Cx, saved: Value) {
        cx.take_scratch::<Paused>(self.id);
        let Some((index, goal)) = cx.load(self.sought).and_then(|it| Some((it, self.goals.get(it)?))) else { return };
        if saved.items().len() == goal.model.keys.len() + goal.model.givens.len() {
            let most_nodes = cx.load(self.most_nodes).clamp(2, MOST_NODES);
            let inputs = Inputs::new(&goal.model, saved.items().to_vec(), cx.load(self.usable), most_nodes);
            let search = goal.searches.find(cx, inputs);
            cx.put_scratch(self.id, Box::new(Paused(search, index)));
        }
    }
}
