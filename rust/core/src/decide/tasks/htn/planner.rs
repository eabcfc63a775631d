//! The `htn` task: decomposes its root task into a plan, runs it, and replans.

use super::decompose::{Decomposition, Limit, MOST_TRIALS};
use super::network::{self, Compound};
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{self, ActionSet, Attempts, Domain, Plan, Progress, SimulatedBlackboard};

/// Each method of the first task gets half the tries of the last one that used up its own, but no fewer than this.
const LEAST_TRIALS: u64 = 512;

pub const KIND: Kind = Kind {
    name: "htn",
    family: plans::FAMILY,
    help: "Breaks its first task down into actions, by the earliest methods that work, and follows that plan. \
           Plans again when it breaks. Succeeds at the end of a plan, and fails when there is none.",
    params: &[
        network::PARAM,
        Param::flag("reactive", true, "An earlier method of the first task takes over as soon as it has a plan."),
        plans::RETRY,
        Param::number("max_depth", 16.0, "", "How deeply tasks may lie within tasks. A deeper method does not work.")
            .within(1.0, 128.0),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| {
        let domain = Domain::build(b, |_| {});
        let (tasks, max_depth) = (network::build(b, &domain), b.number("max_depth"));
        let methods = tasks.iter().take(1).flat_map(|task| &task.methods).map(|method| method.label.clone());
        let method = b.choice_slot("method", methods.collect());
        let (exhausted, rest) = (b.cache(), Timer(b.cache()));
        Box::new(Htn { id: b.id(), tasks, domain, max_depth, reactive: b.flag("reactive"), method, exhausted, rest })
    },
    ..Kind::LEAF
};

/// An HTN planner. Its children are its primitive actions.
struct Htn {
    id: TaskId,
    tasks: Vec<Compound>,
    domain: Domain,
    max_depth: Number,
    reactive: bool,
    /// The first task's method that the plan comes from.
    method: Slot<Option<usize>>,
    /// One bit for each of the first task's first 128 methods that used up its tries. They are left alone until `rest`.
    exhausted: Slot<u128>,
    rest: Timer,
}

/// The result of planning: the first task's method with its plan, and the first method that a limit stopped.
#[derive(Default)]
struct Planned {
    found: Option<(usize, Plan)>,
    stopped: Option<(usize, Limit)>,
}

impl Htn {
    /// Finds a plan by one of the `first_methods` of the first task.
    fn plan(&self, cx: &mut Cx, first_methods: usize, attempts: &mut Attempts) -> (Planned, Decomposition<'_>) {
        let most_depth = self.max_depth.get(cx) as usize;
        let mut work = Decomposition::new(cx, &self.tasks, &self.domain.actions, most_depth);
        let resting = if cx.expired(self.rest) { 0 } else { cx.load(self.exhausted) };
        let (mut planned, mut exhausted, mut excluded, mut allowance) = (Planned::default(), resting, 0, MOST_TRIALS);
        for method in 0..self.tasks[0].methods.len().min(first_methods) {
            let bit = 1u128.unbounded_shl(method as u32);
            let plan = if resting & bit == 0 {
                self.plan_by(cx, &mut work, (method, allowance), &mut excluded, attempts)
            } else {
                work.limit = Some(Limit::Trials);
                None
            };
            if let Some(plan) = plan {
                planned.found = Some((method, plan));
                break;
            }
            planned.stopped = planned.stopped.or(work.limit.map(|limit| (method, limit)));
            if work.limit == Some(Limit::Trials) {
                (exhausted, allowance) = (exhausted | bit, LEAST_TRIALS.max(allowance / 2));
            }
        }
        if resting == 0 && exhausted != 0 {
            let retry = self.domain.retry.time(cx);
            cx.start(self.rest, retry);
        }
        cx.store(self.exhausted, exhausted);
        plans::charge(cx, work.trials);
        (planned, work)
    }

    /// Procedural preconditions may be scripts, so they are tested only for the actions of a plan that is otherwise
    /// valid. An action that fails them is `excluded`, and planning starts again with the tries that are left.
    fn plan_by(
        &self,
        cx: &mut Cx,
        work: &mut Decomposition,
        (method, allowance): (usize, u64),
        excluded: &mut ActionSet,
        attempts: &mut Attempts,
    ) -> Option<Plan> {
        let most_trials = work.trials + allowance;
        loop {
            let left = LEAST_TRIALS.max(most_trials.saturating_sub(work.trials));
            let plan = work.run(&mut SimulatedBlackboard::new(cx), method, *excluded, left)?;
            match self.domain.unusable(cx, &plan, attempts) {
                0 => return Some(plan),
                unusable => *excluded |= unusable,
            }
        }
    }

    /// Adopts a plan from one of the `first_methods`, if there is any.
    fn replan(&self, cx: &mut Cx, first_methods: usize, attempts: &mut Attempts) -> bool {
        let (planned, work) = self.plan(cx, first_methods, attempts);
        if cx.is_watched() && (planned.found.is_some() || !self.domain.has_plan(cx)) {
            self.explain(cx, &planned, &work);
        }
        work.end(cx);
        let Some((method, plan)) = planned.found else { return false };
        self.domain.adopt(cx, plan, attempts);
        cx.store(self.method, Some(method));
        true
    }

    #[cold]
    fn explain(&self, cx: &mut Cx, planned: &Planned, work: &Decomposition) {
        let task = &self.tasks[0];
        let within = planned.stopped.map_or(String::new(), |it| format!(" within {}", work.describe_limit(it.1)));
        let Some((_, plan)) = &planned.found else {
            return cx.explain(self.id, || format!("{}: no plan{within}", task.name));
        };
        if let Some((method, _)) = planned.stopped {
            cx.explain(self.id, || format!("{}: no plan{within}", task.methods[method].label));
        }
        let remark = work.limit.map_or(String::new(), |it| format!(" (the first within {})", work.describe_limit(it)));
        let text = format!("{}: {}{remark}", work.describe(), self.domain.describe(cx, plan));
        cx.explain(self.id, || text);
    }
}

impl Behavior for Htn {
    fn planned(&self, run: &Run) -> Vec<TaskId> {
        self.domain.planned(run)
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        let (planned, work) = self.plan(cx, usize::MAX, &mut Attempts::default());
        work.end(cx);
        planned.found.is_some()
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let mut attempts = Attempts::default();
        loop {
            self.domain.review(cx, None);
            if self.domain.has_plan(cx) {
                let earlier = cx.load(self.method).unwrap_or(0);
                if self.reactive && earlier > 0 && attempts.may_plan() {
                    self.replan(cx, earlier, &mut attempts);
                }
            } else if !attempts.may_plan() {
                cx.wake_at(cx.now);
                return Status::Running;
            } else if !self.replan(cx, usize::MAX, &mut attempts) {
                return Status::Failure;
            }
            match self.domain.follow(cx, &mut attempts) {
                Progress::Running => return Status::Running,
                Progress::Finished => return Status::Success,
                Progress::Stepped | Progress::Broken => {}
            }
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.domain.forget(cx);
    }
}
