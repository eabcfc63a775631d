//! The search for a plan, forwards from the agent's state. It can stop after any node and go on in a later think.
//!
//! It makes up to four [`Pass`]es. The first is A*, which settles every problem that fits in `max_nodes`. The others
//! give up the promise of the cheapest plan in order to find one at all.

use super::lower_bound::LowerBound;
use super::model::Model;
use super::nodes::{Entry, Node, Nodes, Way};
use super::problem::{OperatorSet, Problem};
use super::relaxed_plan::{Estimate, RelaxedPlan};
use super::sharing::Inputs;
use crate::base::open_list::Priority;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{MOST_STEPS, Plan};

/// The beam is one node wider for each so many of `max_nodes`.
const NODES_PER_BEAM_WIDTH: usize = 250;
/// A goal is worked toward in parts only if it seems further than this many steps. A nearer one with no plan has most
/// likely none at all.
const FAR: f64 = MOST_STEPS as f64 / 2.0;
const MOST_SPARE_WORKSPACES: usize = 4;

/// A plan, and how good it is.
#[derive(Clone, Copy)]
pub struct Found {
    pub plan: Plan,
    pub cost: f64,
    pub quality: Quality,
}

/// What is known of a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Cheapest,
    /// It reaches the goal, but `max_nodes` was too low to rule out a cheaper one.
    Complete,
    /// It only brings the goal nearer.
    Partial,
}

/// Why there is no plan.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Failure {
    #[default]
    Impossible,
    TooManyNodes,
    TooManySteps,
}

pub type Outcome = Result<Found, Failure>;

/// A resumable search. Its outcome, and the work that it takes, depend only on its inputs.
#[derive(Default)]
pub struct Search {
    pub inputs: Inputs,
    /// The work done so far, in units of about 10 ns.
    pub work: u64,
    pub outcome: Option<Outcome>,
    workspace: Option<Box<Workspace>>,
}

/// One way to order and to prune the search.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Pass {
    /// A* with the [`LowerBound`].
    #[default]
    Exact,
    /// Greedy best-first by the [`RelaxedPlan`], over its helpful operators only.
    Helpful,
    /// The same over all operators, if that found nothing.
    Greedy,
    /// A beam search over helpful operators, for a cheaper plan than the one that was found.
    Beam,
}

/// All that a search needs only while it is under way.
#[derive(Default)]
struct Workspace {
    problem: Problem,
    lower_bound: LowerBound,
    relaxed_plan: RelaxedPlan,
    nodes: Nodes,
    most_nodes: usize,
    pass: Pass,
    /// The limit that made this pass leave out states, if any did.
    failure: Failure,
    /// The cheapest complete plan so far.
    best: Option<Found>,
    /// The node of this pass with the lowest estimate.
    nearest: usize,
    /// The number of steps that the beam has got to, and how many such nodes it has expanded.
    layer: (usize, usize),
    before: Vec<f64>,
    after: Vec<f64>,
}

/// Workspaces that are kept for their buffers.
#[derive(Default)]
#[expect(clippy::vec_box, reason = "they move in and out of searches")]
struct Spare(Vec<Box<Workspace>>);

impl Search {
    /// Goes on until it ends, or has done more than `most_work` since it began.
    pub fn advance(&mut self, cx: &mut Cx, model: &Model, most_work: u64) {
        while self.outcome.is_none() && self.work <= most_work {
            let is_new = self.workspace.is_none();
            let space =
                self.workspace.get_or_insert_with(|| cx.brains.scratch.of::<Spare>().0.pop().unwrap_or_default());
            self.outcome = if is_new { space.load(cx, model, &self.inputs) } else { space.step(cx, model) };
            self.work += 1 + std::mem::take(&mut space.problem.work) + std::mem::take(&mut space.relaxed_plan.work);
        }
        if self.outcome.is_some() {
            self.release_workspace(cx);
        }
    }

    /// Forgets its progress, and keeps its inputs.
    pub fn reset(&mut self, cx: &mut Cx) {
        self.release_workspace(cx);
        (self.work, self.outcome) = (0, None);
    }

    fn release_workspace(&mut self, cx: &mut Cx) {
        let Some(mut space) = self.workspace.take() else { return };
        space.problem.clear();
        let Spare(spare) = cx.brains.scratch.of();
        spare.extend((spare.len() < MOST_SPARE_WORKSPACES).then_some(space));
    }
}

impl Workspace {
    fn load(&mut self, cx: &mut Cx, model: &Model, inputs: &Inputs) -> Option<Outcome> {
        let goal = &model.goal.tests;
        if !self.problem.load(cx, model, &inputs.values, inputs.usable) || !self.relaxed_plan.load(&self.problem, goal)
        {
            return Some(Err(Failure::Impossible));
        }
        self.lower_bound.load(&self.problem, goal);
        (self.most_nodes, self.best) = (inputs.most_nodes, None);
        self.begin(model, Pass::Exact);
        None
    }

    fn begin(&mut self, model: &Model, pass: Pass) {
        (self.pass, self.failure, self.nearest, self.layer) = (pass, Failure::Impossible, 0, (0, 0));
        self.nodes.clear();
        self.after.clone_from(&self.problem.start);
        self.visit(model, Way::default());
    }

    /// Expands one node, or ends the pass.
    fn step(&mut self, cx: &mut Cx, model: &Model) -> Option<Outcome> {
        let is_greedy = matches!(self.pass, Pass::Helpful | Pass::Greedy);
        let is_over = match self.failure {
            _ if is_greedy && self.best.is_some() => true,
            Failure::TooManyNodes => true,
            Failure::TooManySteps => is_greedy && self.partial_plan().is_some(),
            Failure::Impossible => false,
        };
        let Some(here) = self.nodes.pop().filter(|_| !is_over) else { return self.end_pass(model) };
        let Node { way, estimate } = *self.nodes.get(here);
        let is_pruned = self.pass == Pass::Beam && !self.enters_beam(way.steps);
        match self.pass {
            Pass::Exact if way.cost + estimate.cost >= self.best_cost() => return self.end_pass(model),
            _ if is_pruned => {}
            _ if way.steps == MOST_STEPS => self.failure = Failure::TooManySteps,
            Pass::Exact | Pass::Greedy => self.expand(cx, model, here, OperatorSet::MAX),
            Pass::Helpful | Pass::Beam => self.expand(cx, model, here, estimate.helpful),
        }
        None
    }

    /// Gives the outcome, or begins the next pass.
    fn end_pass(&mut self, model: &Model) -> Option<Outcome> {
        let next = match (self.pass, self.best, self.failure) {
            (Pass::Exact, Some(best), Failure::Impossible | Failure::TooManySteps) => {
                return Some(Ok(Found { quality: Quality::Cheapest, ..best }));
            }
            (Pass::Beam, Some(best), _) => return Some(Ok(best)),
            (_, Some(_), _) => Pass::Beam,
            (Pass::Exact | Pass::Greedy, _, Failure::Impossible) => return Some(Err(Failure::Impossible)),
            (Pass::Exact, ..) => Pass::Helpful,
            (.., Failure::TooManyNodes | Failure::TooManySteps) if let Some(found) = self.partial_plan() => {
                return Some(Ok(found));
            }
            (Pass::Helpful, ..) => Pass::Greedy,
            (.., failure) => return Some(Err(failure)),
        };
        self.begin(model, next);
        None
    }

    fn enters_beam(&mut self, steps: usize) -> bool {
        self.layer = (steps, if steps == self.layer.0 { self.layer.1 + 1 } else { 1 });
        self.layer.1 <= self.most_nodes.div_ceil(NODES_PER_BEAM_WIDTH)
    }

    /// The way to the nearest node, if that is progress toward a far goal that there seems to be enough for.
    fn partial_plan(&self) -> Option<Found> {
        let Node { way, estimate } = *self.nodes.get(self.nearest);
        let is_worth_it = way.steps > 0 && !estimate.is_short && way.steps as f64 + estimate.steps > FAR;
        is_worth_it.then(|| Found { plan: self.nodes.plan(way), cost: way.cost, quality: Quality::Partial })
    }

    fn best_cost(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, |best| best.cost)
    }

    fn expand(&mut self, cx: &mut Cx, model: &Model, parent: usize, operators: OperatorSet) {
        let (from, width) = (self.nodes.get(parent).way, self.problem.start.len());
        self.before.clear();
        self.before.extend_from_slice(self.nodes.state(parent, width));
        self.problem.work += 4 + self.problem.operators.len() as u64 / 2;
        for operator in (0..self.problem.operators.len()).filter(|operator| operators >> operator & 1 == 1) {
            if !self.problem.allows(operator, &self.before) {
                continue;
            }
            let cost = from.cost + self.problem.cost(cx, model, operator, &self.before);
            if cost < self.best_cost() {
                self.problem.apply(cx, model, operator, &self.before, &mut self.after);
                self.problem.work += 4 + width as u64 / 4;
                let action = model.actions[self.problem.operators[operator].action].index;
                self.visit(model, Way { parent, action, steps: from.steps + 1, cost });
            }
        }
    }

    /// Takes the state in `after` as the best plan if it meets the goal, and else opens it if it is worth that.
    fn visit(&mut self, model: &Model, way: Way) {
        let (problem, goal, state) = (&self.problem, &model.goal.tests[..], &self.after[..]);
        if goal.iter().all(|&need| problem.needs[need].holds(state)) {
            self.best = Some(Found { plan: self.nodes.plan(way), cost: way.cost, quality: Quality::Complete });
            return;
        }
        let least = self.lower_bound.of(problem, state);
        if way.cost + least >= self.best_cost() {
            return;
        }
        let entry = self.nodes.find(state);
        let estimate = match entry {
            Entry::Known(node) => self.nodes.improves(node, way.cost).then(|| self.nodes.get(node).estimate),
            Entry::New { .. } if self.nodes.len() >= self.most_nodes => return self.failure = Failure::TooManyNodes,
            Entry::New { .. } if self.pass == Pass::Exact => Some(Estimate { cost: least, ..Estimate::default() }),
            Entry::New { .. } => self.relaxed_plan.estimate(problem, goal, state),
        };
        let Some(estimate) = estimate else { return };
        let (total, tie_break) = match self.pass {
            Pass::Exact => (way.cost + estimate.cost, estimate.cost),
            Pass::Helpful | Pass::Greedy => (estimate.cost, way.cost),
            Pass::Beam => (way.steps as f64, way.cost + estimate.cost),
        };
        let priority = Priority { total, tie_break: (tie_break as f32).to_bits() };
        let place = self.nodes.open(entry, state, Node { way, estimate }, priority);
        if estimate.cost < self.nodes.get(self.nearest).estimate.cost {
            self.nearest = place;
        }
    }
}
