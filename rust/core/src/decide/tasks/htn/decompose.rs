//! Depth-first decomposition with backtracking. It keeps its own stack, so no network can overflow the thread's.

use super::network::{Compound, Method, Step};
use crate::decide::run::Cx;
use crate::decide::tasks::plans::{Action, ActionSet, MOST_STEPS, Plan, SimulatedBlackboard};

/// How many methods and steps one plan may try. Backtracking can otherwise take exponential time.
pub const MOST_TRIALS: u64 = 8192;

/// A position in the decomposition: a [`Choice`], and a step of the method that it took.
#[derive(Clone, Copy)]
struct Cursor {
    choice: usize,
    step: usize,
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
}

/// One depth-first search for an HTN plan, with its stack of backtracking points.
pub struct Decomposition<'a> {
    tasks: &'a [Compound],
    actions: &'a [Action],
    most_depth: usize,
    choices: Vec<Choice>,
    pub trials: u64,
}

impl<'a> Decomposition<'a> {
    pub fn new(cx: &mut Cx, tasks: &'a [Compound], actions: &'a [Action], most_depth: usize) -> Self {
        Self { tasks, actions, most_depth, choices: cx.brains.scratch.take(), trials: 0 }
    }

    /// Finds the first plan that has no `excluded` action, trying only the first `first_methods` methods of the root
    /// task.
    pub fn run(
        &mut self,
        simulated: &mut SimulatedBlackboard,
        first_methods: usize,
        excluded: ActionSet,
    ) -> Option<Plan> {
        self.choices.clear();
        self.choices.push(Choice { depth: 1, ..Choice::default() });
        let mut plan = Plan::EMPTY;
        while self.trials < MOST_TRIALS {
            self.trials += 1;
            let choice = self.choices.last_mut()?;
            let allowed = choice.depth > 1 || choice.methods_tried < first_methods;
            let Some(method) = self.tasks[choice.task].methods.get(choice.methods_tried).filter(|_| allowed) else {
                self.choices.pop();
                continue;
            };
            choice.methods_tried += 1;
            simulated.rewind(choice.moment);
            if method.condition.as_ref().is_none_or(|condition| simulated.test(&condition.term))
                && let Some(length) = self.walk(simulated, &mut plan, excluded)
            {
                return Some(plan.steps().take(length).collect());
            }
        }
        None
    }

    /// Plans from the latest choice onwards, and gives the plan's length if that gets to the end. It stops at an action
    /// that cannot be done, and at a task, which becomes the latest choice.
    fn walk(&mut self, simulated: &mut SimulatedBlackboard, plan: &mut Plan, excluded: ActionSet) -> Option<usize> {
        let mut planned = self.choices.last()?.planned;
        let mut cursor = Some(Cursor { choice: self.choices.len() - 1, step: 0 });
        while let Some(here) = cursor {
            self.trials += 1;
            let choice = self.choices[here.choice];
            cursor = Some(Cursor { step: here.step + 1, ..here });
            match self.taken(&choice).steps.get(here.step) {
                None => cursor = choice.then,
                Some(&Step::Action(index)) => {
                    let action = &self.actions[index];
                    if planned == MOST_STEPS || excluded >> index & 1 == 1 || !simulated.allows(action.task) {
                        return None;
                    }
                    simulated.apply(&action.effects);
                    plan.set(planned, index);
                    planned += 1;
                }
                Some(&Step::Task(task)) => {
                    if choice.depth < self.most_depth {
                        let (depth, moment) = (choice.depth + 1, simulated.moment());
                        self.choices.push(Choice { task, methods_tried: 0, then: cursor, depth, moment, planned });
                    }
                    return None;
                }
            }
        }
        Some(planned)
    }

    fn taken(&self, choice: &Choice) -> &'a Method {
        &self.tasks[choice.task].methods[choice.methods_tried - 1]
    }

    /// Which of the first task's methods the plan that was just found took.
    pub fn first_method(&self) -> usize {
        self.choices[0].methods_tried - 1
    }

    /// All the methods that the plan that was just found took.
    pub fn describe(&self) -> String {
        let labels: Vec<&str> = self.choices.iter().map(|choice| self.taken(choice).label.as_str()).collect();
        labels.join(", ")
    }

    pub fn end(self, cx: &mut Cx) {
        cx.brains.scratch.keep(self.choices);
    }
}
