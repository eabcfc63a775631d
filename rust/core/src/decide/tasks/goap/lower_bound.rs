//! The admissible heuristic: what it must cost at least to meet the goal's own needs.

use super::problem::{Gain, OperatorSet, Problem};
use super::relaxed_plan::uses;

/// A lower bound on the cost from a state to the goal. It is consistent, as no operator lowers it by more than its own
/// cost, so A* finds the cheapest plan with it.
#[derive(Default)]
pub struct LowerBound {
    terms: Vec<NeedBound>,
}

/// What bounds the cost of one of the goal's needs.
struct NeedBound {
    need: usize,
    least_cost: f64,
    /// The longest step and the least cost for each unit, if its variable moves only in steps.
    steps: Option<(f64, f64)>,
    /// No operator helps both it and an earlier need that is summed.
    is_summed: bool,
}

impl LowerBound {
    pub fn load(&mut self, problem: &Problem, goal: &[usize]) {
        self.terms.clear();
        let mut summed: OperatorSet = 0;
        for &index in goal {
            let need = &problem.needs[index];
            let (mut least_cost, mut longest, mut unit_cost) = (f64::INFINITY, 0.0, f64::INFINITY);
            for helper in problem.helpers(index) {
                let operator = &problem.operators[helper.operator];
                let cost = if operator.cost_varies { 0.0 } else { operator.cost };
                least_cost = least_cost.min(cost);
                if let Gain::Step(step) = helper.gain {
                    (longest, unit_cost) = (step.abs().max(longest), unit_cost.min(cost / step.abs()));
                }
            }
            let is_summed = summed & need.helped_by == 0;
            summed |= if is_summed { need.helped_by } else { 0 };
            let steps = problem.moves_in_steps(need).then_some((longest, unit_cost));
            self.terms.push(NeedBound { need: index, least_cost, steps, is_summed });
        }
    }

    pub fn of(&self, problem: &Problem, state: &[f64]) -> f64 {
        let (mut sum, mut dearest) = (0.0, 0.0);
        for term in self.terms.iter().filter(|term| !problem.needs[term.need].holds(state)) {
            let need = &problem.needs[term.need];
            let gap = need.gap(state[need.variable]);
            let cost = term.steps.map_or(term.least_cost, |(longest, unit_cost)| {
                (uses(gap, longest) * term.least_cost).max(gap * unit_cost)
            });
            sum += if term.is_summed { cost } else { 0.0 };
            dearest = cost.max(dearest);
        }
        dearest.max(sum)
    }
}
