//! Depth-first decomposition with backtracking. It keeps its own stack, so no network can overflow the thread's.
//!
//! Backtracking can take exponential time, and spend it all under one method. So when a search has used up its tries,
//! a limited discrepancy search follows: it allows one *detour* from the preferred methods, then two, and so on, which
//! soon reaches the next method of every task on the way.

use super::network::{Compound, Method, Step};
use crate::decide::run::Cx;
use crate::decide::tasks::plans::{Action, ActionSet, MOST_STEPS, Plan, SimulatedBlackboard};

/// How many methods and steps the first search may try.
pub const MOST_TRIALS: u64 = 8192;

/// A limit that made a search leave out plans. Of several, the greatest is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Depth,
    Steps,
    Trials,
}

/// A position in the decomposition: a [`Choice`], and a step of the method that it took.
#[derive(Clone, Copy)]
struct Cursor {
    choice: usize,
    step: usize,
}

/// How far the methods of a [`Choice`] have got, at best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// They failed at a condition or an action, so the next method is no detour.
    #[default]
    Nowhere,
    /// One came to another task. The next is a detour only until it is done, since no earlier one could be.
    Subtask,
    /// One was done, and something after it failed.
    End,
}

/// A backtracking point: a compound task being decomposed, with the state needed to try its next method.
#[derive(Clone, Copy, Default)]
struct Choice {
    task: usize,
    /// How many methods were tried. The last of them is the current one.
    methods_tried: usize,
    /// What follows once the task is done.
    then: Option<Cursor>,
    depth: usize,
    moment: usize,
    planned: usize,
    /// The detours that lead to it.
    detours: usize,
    reach: Reach,
    /// What `reach` was when the current method was taken.
    earlier_reach: Reach,
}

/// The search for an HTN plan, with its stack of backtracking points.
pub struct Decomposition<'a> {
    tasks: &'a [Compound],
    actions: &'a [Action],
    most_depth: usize,
    choices: Vec<Choice>,
    pub trials: u64,
    /// What limited the search under the latest method of the first task.
    pub limit: Option<Limit>,
    /// The latest pass left out a method for being one detour too many.
    is_narrowed: bool,
}

impl<'a> Decomposition<'a> {
    pub fn new(cx: &mut Cx, tasks: &'a [Compound], actions: &'a [Action], most_depth: usize) -> Self {
        let choices = cx.brains.scratch.take();
        Self { tasks, actions, most_depth, choices, trials: 0, limit: None, is_narrowed: false }
    }

    /// Finds a plan with no `excluded` action, by the first task's method at `root`. The first search may make
    /// `allowance` tries, and the second twice as many.
    pub fn run(
        &mut self,
        simulated: &mut SimulatedBlackboard,
        root: usize,
        excluded: ActionSet,
        allowance: u64,
    ) -> Option<Plan> {
        self.limit = None;
        let mut plan = self.pass(simulated, root, excluded, usize::MAX, self.trials + allowance);
        if self.limit == Some(Limit::Trials) {
            let most_trials = self.trials + 2 * allowance;
            for most_detours in 1.. {
                plan = self.pass(simulated, root, excluded, most_detours, most_trials);
                if plan.is_some() || !self.is_narrowed {
                    break;
                }
            }
        }
        plan
    }

    fn pass(
        &mut self,
        simulated: &mut SimulatedBlackboard,
        root: usize,
        excluded: ActionSet,
        most_detours: usize,
        most_trials: u64,
    ) -> Option<Plan> {
        self.choices.clear();
        self.choices.push(Choice { methods_tried: root, depth: 1, ..Choice::default() });
        self.is_narrowed = false;
        let mut plan = Plan::EMPTY;
        while self.trials < most_trials {
            self.trials += 1;
            let choice = self.choices.last_mut()?;
            let allowed = choice.depth > 1 || choice.methods_tried == root;
            let method = self.tasks[choice.task].methods.get(choice.methods_tried).filter(|_| allowed);
            let is_too_far = choice.reach > Reach::Nowhere && choice.detours == most_detours;
            let Some(method) = method.filter(|_| !is_too_far) else {
                self.is_narrowed |= method.is_some();
                self.choices.pop();
                continue;
            };
            (choice.methods_tried, choice.earlier_reach) = (choice.methods_tried + 1, choice.reach);
            simulated.rewind(choice.moment);
            if method.condition.as_ref().is_none_or(|condition| simulated.test(&condition.term))
                && let Some(length) = self.walk(simulated, &mut plan, excluded)
            {
                return Some(plan.steps().take(length).collect());
            }
        }
        self.limit = Some(Limit::Trials);
        None
    }

    /// Plans from the latest choice onwards, and gives the plan's length if that gets to the end. It stops at an action
    /// that cannot be done, and at a task, which becomes the latest choice.
    fn walk(&mut self, simulated: &mut SimulatedBlackboard, plan: &mut Plan, excluded: ActionSet) -> Option<usize> {
        let latest = self.choices.last()?;
        let (mut planned, mut detours) = (latest.planned, latest.detours + usize::from(latest.reach > Reach::Nowhere));
        let mut cursor = Some(Cursor { choice: self.choices.len() - 1, step: 0 });
        while let Some(here) = cursor {
            self.trials += 1;
            let choice = self.choices[here.choice];
            cursor = Some(Cursor { step: here.step + 1, ..here });
            match self.taken(&choice).steps.get(here.step) {
                None => {
                    detours -= usize::from(choice.earlier_reach == Reach::Subtask);
                    self.choices[here.choice].reach = Reach::End;
                    cursor = choice.then;
                }
                Some(&Step::Action(index)) => {
                    let action = &self.actions[index];
                    if excluded >> index & 1 == 1 || !simulated.allows(action.task) {
                        return None;
                    } else if planned == MOST_STEPS {
                        return self.stop_at(Limit::Steps);
                    }
                    simulated.apply(&action.effects);
                    plan.set(planned, index);
                    planned += 1;
                }
                Some(Step::Task(_)) if choice.depth >= self.most_depth => return self.stop_at(Limit::Depth),
                Some(&Step::Task(task)) => {
                    self.choices[here.choice].reach = choice.reach.max(Reach::Subtask);
                    let (then, depth, moment) = (cursor, choice.depth + 1, simulated.moment());
                    self.choices.push(Choice { task, then, depth, moment, planned, detours, ..Choice::default() });
                    return None;
                }
            }
        }
        Some(planned)
    }

    fn stop_at(&mut self, limit: Limit) -> Option<usize> {
        self.limit = self.limit.max(Some(limit));
        None
    }

    fn taken(&self, choice: &Choice) -> &'a Method {
        &self.tasks[choice.task].methods[choice.methods_tried - 1]
    }

    /// All the methods that the plan that was just found took.
    pub fn describe(&self) -> String {
        let labels: Vec<&str> = self.choices.iter().map(|choice| self.taken(choice).label.as_str()).collect();
        labels.join(", ")
    }

    pub fn describe_limit(&self, limit: Limit) -> String {
        match limit {
            Limit::Depth => format!("max_depth of {}", self.most_depth),
            Limit::Steps => format!("{MOST_STEPS} steps"),
            Limit::Trials => format!("{MOST_TRIALS} tries"),
        }
    }

    pub fn end(self, cx: &mut Cx) {
        cx.brains.scratch.keep(self.choices);
    }
}
