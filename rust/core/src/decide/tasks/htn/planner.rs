//! The `htn` task: decomposes its root task into a plan, runs it, and replans.

use super::decompose::{Decomposition, MOST_TRIALS};
use super::network::{self, Compound};
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{self, Attempts, Domain, Plan, Progress, SimulatedBlackboard};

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
        Box::new(Htn { id: b.id(), tasks, domain, max_depth, reactive: b.flag("reactive"), method })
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
}

impl Htn {
    /// Finds a plan. Procedural preconditions may be scripts, so they are tested only for the actions of a plan that is
    /// otherwise valid. An action that fails them is excluded, and planning starts again.
    fn plan(&self, cx: &mut Cx, first_methods: usize, attempts: &mut Attempts) -> (Option<Plan>, Decomposition<'_>) {
        let most_depth = self.max_depth.get(cx) as usize;
        let mut work = Decomposition::new(cx, &self.tasks, &self.domain.actions, most_depth);
        let mut excluded = 0;
        let plan = loop {
            let plan = work.run(&mut SimulatedBlackboard::new(cx), first_methods, excluded);
            match plan.map_or(0, |plan| self.domain.unusable(cx, &plan, attempts)) {
                0 => break plan,
                unusable => excluded |= unusable,
            }
        };
        plans::charge(cx, work.trials);
        (plan, work)
    }

    /// Adopts a plan from one of the `first_methods`, if there is any.
    fn replan(&self, cx: &mut Cx, first_methods: usize, attempts: &mut Attempts) -> bool {
        let (plan, work) = self.plan(cx, first_methods, attempts);
        if let Some(plan) = plan {
            self.domain.adopt(cx, plan, attempts);
            cx.store(self.method, Some(work.first_method()));
            if cx.is_watched() {
                let text = format!("{}: {}", work.describe(), self.domain.describe(cx, &plan));
                cx.explain(self.id, || text);
            }
        } else if work.trials >= MOST_TRIALS {
            cx.explain(self.id, || format!("{}: no plan within {MOST_TRIALS} tries", self.tasks[0].name));
        } else if !self.domain.has_plan(cx) {
            cx.explain(self.id, || format!("{}: no plan", self.tasks[0].name));
        }
        work.end(cx);
        plan.is_some()
    }
}

impl Behavior for Htn {
    fn planned(&self, run: &Run) -> Vec<TaskId> {
        self.domain.planned(run)
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        let (plan, work) = self.plan(cx, usize::MAX, &mut Attempts::default());
        work.end(cx);
        plan.is_some()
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
