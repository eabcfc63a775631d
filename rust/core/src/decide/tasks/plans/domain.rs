//! A planner's actions, and the running and revalidation of its plan.

use super::action::{self, Action};
use super::plan::Plan;
use super::simulation::SimulatedBlackboard;
use crate::decide::prelude::*;

/// One bit for each action.
pub type ActionSet = u128;
const MOST_ACTIONS: usize = ActionSet::BITS as usize;

pub const RETRY: Param = Param::number("retry", 1.0, "s", "How long it leaves alone what has failed.");

/// The planning domain: a planner's actions, with the slot that holds each agent's current plan.
pub struct Domain {
    pub planner: TaskId,
    pub actions: Vec<Action>,
    pub retry: Number,
    plan: Slot<Plan>,
}

/// What a planner has done in this think. It may adopt one plan, and one more for each action that fails, which bounds
/// replanning within a think.
#[derive(Default)]
pub struct Attempts {
    failed: ActionSet,
    adopted: u32,
    /// Cached procedural preconditions: the actions tested since an action last ended, and those that passed.
    asked: ActionSet,
    passed: ActionSet,
}

impl Attempts {
    pub fn may_plan(&self) -> bool {
        self.adopted <= self.failed.count_ones()
    }
}

/// The result of ticking a plan's first action.
pub enum Progress {
    Running,
    /// An action succeeded, and the plan goes on.
    Stepped,
    Finished,
    /// The plan is gone, because an action failed or a later one could no longer start.
    Broken,
}

impl Domain {
    /// `inspect` sees each action as the present task, once it is built.
    pub fn build(b: &mut Builder, inspect: fn(&mut Builder)) -> Self {
        let mut names = std::collections::BTreeSet::new();
        let mut actions = b.parts(|b| {
            let name = b.def().name.clone();
            if name.is_empty() {
                b.error("an action needs a name. Give it one.");
            } else if !names.insert(name.clone()) {
                b.error(format!("this planner has another action called `{name}`. Rename one."));
            }
            let built = action::build(b);
            inspect(b);
            built
        });
        if actions.len() > MOST_ACTIONS {
            b.error(format!("a planner takes at most {MOST_ACTIONS} actions. Split it into several."));
            actions.truncate(MOST_ACTIONS);
        }
        Self { planner: b.id(), actions, retry: b.number("retry"), plan: b.slot("plan") }
    }

    pub fn members(&self, set: ActionSet) -> impl Iterator<Item = (usize, &Action)> {
        self.actions.iter().enumerate().filter(move |(index, _)| set >> index & 1 == 1)
    }

    /// Those of `wanted` that have not failed lately, and pass their procedural checks in the world as it is.
    pub fn usable(&self, cx: &mut Cx, wanted: ActionSet, attempts: &mut Attempts) -> ActionSet {
        for (index, action) in self.members(wanted & !attempts.asked & !attempts.failed) {
            let passes = cx.expired(action.rest) && cx.program[action.task].behavior.children_could_start(cx);
            attempts.passed |= ActionSet::from(passes) << index;
        }
        attempts.asked |= wanted;
        wanted & attempts.passed & !attempts.failed
    }

    /// The actions of `plan` that are not [`Domain::usable`].
    pub fn unusable(&self, cx: &mut Cx, plan: &Plan, attempts: &mut Attempts) -> ActionSet {
        let wanted = plan.steps().filter(|&step| step < self.actions.len()).fold(0, |set, step| set | 1 << step);
        wanted & !self.usable(cx, wanted, attempts)
    }

    pub fn has_plan(&self, cx: &Cx) -> bool {
        cx.load(self.plan).first().is_some()
    }

    pub fn adopt(&self, cx: &mut Cx, plan: Plan, attempts: &mut Attempts) {
        attempts.adopted += 1;
        cx.store(self.plan, plan);
    }

    /// Drops the plan. The running action is not aborted, in case the next plan starts with it.
    pub fn forget(&self, cx: &mut Cx) {
        cx.store(self.plan, Plan::EMPTY);
    }

    pub fn abort_actions(&self, cx: &mut Cx) {
        self.actions.iter().for_each(|action| cx.abort(action.task));
    }

    /// Simulates `plan` from the current blackboard. An error holds the first action whose precondition would be false,
    /// or `None` when all would run but `aim` would not be true at the end.
    pub fn simulate(&self, cx: &mut Cx, plan: &Plan, aim: Option<&Expression>) -> Result<(), Option<TaskId>> {
        let mut simulated = SimulatedBlackboard::new(cx);
        for step in plan.steps() {
            let action = self.actions.get(step).ok_or(None)?;
            if !simulated.allows(action.task) {
                return Err(Some(action.task));
            }
            simulated.apply(&action.effects);
        }
        if aim.is_none_or(|aim| simulated.test(&aim.term)) { Ok(()) } else { Err(None) }
    }

    /// Forgets the plan if the rest of it would no longer work.
    pub fn review(&self, cx: &mut Cx, aim: Option<&Expression>) {
        let (program, plan) = (cx.program, cx.load(self.plan));
        let Err(obstacle) = self.simulate(cx, &plan, aim) else { return };
        self.forget(cx);
        cx.explain(self.planner, || match obstacle {
            Some(task) => format!("the plan broke at {}", program[task].describe()),
            None => "the plan no longer reaches its goal".into(),
        });
    }

    /// Ticks the first action of the plan.
    pub fn follow(&self, cx: &mut Cx, attempts: &mut Attempts) -> Progress {
        let (program, plan) = (cx.program, cx.load(self.plan));
        let Some(index) = plan.first() else { return Progress::Finished };
        let Some(action) = self.actions.get(index) else {
            self.forget(cx);
            return Progress::Broken;
        };
        if !cx.is_running(action.task) {
            self.abort_actions(cx);
        }
        let status = cx.tick(action.task);
        if status == Status::Running {
            return Progress::Running;
        }
        (attempts.asked, attempts.passed) = (0, 0);
        let rest = plan.rest();
        if status == Status::Failure {
            let retry = self.retry.time(cx);
            cx.start(action.rest, retry);
            attempts.failed |= 1 << index;
            cx.explain(self.planner, || format!("{} failed", program[action.task].def.name));
        } else if let Some((_, next)) = self.members(self.unusable(cx, &rest, attempts)).next() {
            cx.explain(self.planner, || format!("{} could no longer start", program[next.task].def.name));
        } else {
            cx.store(self.plan, rest);
            return if rest.first().is_some() { Progress::Stepped } else { Progress::Finished };
        }
        self.forget(cx);
        Progress::Broken
    }

    pub fn planned(&self, run: &Run) -> Vec<TaskId> {
        run.load(self.plan).steps().filter_map(|step| Some(self.actions.get(step)?.task)).collect()
    }

    pub fn describe(&self, cx: &Cx, plan: &Plan) -> String {
        let names: Vec<&str> = plan.steps().map(|step| cx.program[self.actions[step].task].def.label()).collect();
        if names.is_empty() { "nothing to do".into() } else { names.join(" → ") }
    }
}
