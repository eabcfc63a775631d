//! The heuristic that guides a search through counted things: a relaxed plan, as in the FF planner, that keeps a stock.
//!
//! It works back from the goal. For what is lacking it takes the operator that looks cheapest, as often as it takes, and
//! then gets what those uses need and use up. Order is ignored, and so is the loss of a place or a flag that was once
//! had. The result is close to the real cost, but may be above it.

use super::problem::{Gain, Helper, OperatorSet, Problem};

/// Keeps rounding from asking for one more use.
const TOLERANCE: f64 = 1e-9;
/// How far past its bound a strict need is taken to lie.
const STRICT_MARGIN: f64 = 1e-6;
const MOST_USES: f64 = 1e9;
/// Added to each operator's cost, so that a free one still counts as progress.
const STEP_COST: f64 = 1e-3;
/// Puts a shortage, or a helper whose gain is unknown, behind every alternative.
const PENALTY: f64 = 1e6;
/// Recipes that share ingredients can unfold into exponentially many. Beyond this many, prices stand in for them.
const MOST_UNFOLDED: u32 = 256;
/// Prices can fall for ever round a profitable cycle. They are refined only this often.
const MOST_SWEEPS: u32 = 3;

/// What the relaxed plan from a state comes to.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub cost: f64,
    pub steps: f64,
    /// The operators in it, which are the ones worth trying first.
    pub helpful: OperatorSet,
    /// It ran out of something that cannot be made.
    pub is_short: bool,
}

/// The cheapest known way to get more for a need.
#[derive(Clone, Copy)]
struct Supply {
    setup: f64,
    per_use: f64,
    step: f64,
    /// For what the state lacks, or for one use if it lacks nothing.
    total: f64,
}

impl Supply {
    const NONE: Self = Self { setup: f64::INFINITY, per_use: 0.0, step: f64::INFINITY, total: f64::INFINITY };

    fn cost_of(&self, lack: f64) -> f64 {
        self.setup + self.per_use * uses(lack, self.step)
    }
}

/// The working memory of the heuristic.
#[derive(Default)]
pub struct RelaxedPlan {
    /// The work done since the search last took it.
    pub work: u64,
    /// The needs in the order in which they are priced.
    order: Vec<usize>,
    supplies: Vec<Supply>,
    /// What it costs to meet each need from the state.
    prices: Vec<f64>,
    /// The variables, after what the relaxed plan has made and used up so far.
    stock: Vec<f64>,
    /// For each need that is not counted, how often it has been met.
    times_met: Vec<f64>,
    /// The operators whose preconditions are being met, those that were used, and those that cannot be used again.
    pending: OperatorSet,
    used: OperatorSet,
    exhausted: OperatorSet,
    unfolded: u32,
    estimate: Estimate,
}

/// How many uses that gain `step` each make up for `lack`. At least one.
#[inline]
pub fn uses(lack: f64, step: f64) -> f64 {
    if lack > step { (lack / step - TOLERANCE).ceil().min(MOST_USES) } else { 1.0 }
}

impl RelaxedPlan {
    /// False when the goal could not be reached even if nothing were ever lost.
    pub fn load(&mut self, problem: &Problem, goal: &[usize]) -> bool {
        self.order.clear();
        self.order.extend(0..problem.needs.len());
        let is_reachable = self.price_needs(problem, goal, &problem.start);
        // With ingredients before their products, one sweep finds most prices.
        self.order.sort_unstable_by(|&a, &b| self.supplies[a].total.total_cmp(&self.supplies[b].total).then(a.cmp(&b)));
        is_reachable
    }

    /// `None` when no plan can lead from `state` to the goal.
    pub fn estimate(&mut self, problem: &Problem, goal: &[usize], state: &[f64]) -> Option<Estimate> {
        if !self.price_needs(problem, goal, state) {
            return None;
        }
        (self.used, self.exhausted, self.unfolded, self.estimate) = (0, 0, 0, Estimate::default());
        if goal.len() > 1 {
            // A later need may use up what an earlier one got, which the loop below then gets again.
            goal.iter().for_each(|&need| _ = self.secure(problem, need, 0.0, 0.0));
        }
        for &need in goal {
            let shortage = self.secure(problem, need, 0.0, 0.0);
            if shortage > 0.0 {
                self.estimate.cost += PENALTY + self.supplies[need].cost_of(shortage).min(PENALTY);
                self.estimate.is_short = true;
            }
        }
        Some(self.estimate)
    }

    /// Starts from `state`, and finds each need's price and supply. False when one of the goal's has none.
    fn price_needs(&mut self, problem: &Problem, goal: &[usize], state: &[f64]) -> bool {
        self.stock.clear();
        self.stock.extend_from_slice(state);
        self.times_met.clear();
        self.times_met.extend(problem.needs.iter().map(|need| f64::from(need.holds(state))));
        self.prices.clear();
        self.prices.extend(self.times_met.iter().map(|&met| if met > 0.0 { 0.0 } else { f64::INFINITY }));
        self.supplies.clear();
        self.supplies.resize(problem.needs.len(), Supply::NONE);
        for sweep in 1.. {
            let (mut has_reached, mut has_improved) = (false, false);
            for &index in &self.order {
                let need = &problem.needs[index];
                let gap = need.gap(state[need.variable]);
                for helper in problem.helpers(index) {
                    let supply = self.supply(problem, helper, gap);
                    if supply.total < self.supplies[index].total {
                        self.supplies[index] = supply;
                    }
                }
                self.work += 1 + problem.helpers(index).len() as u64;
                if self.supplies[index].total < self.prices[index] {
                    (has_reached, has_improved) = (has_reached || self.prices[index].is_infinite(), true);
                    self.prices[index] = self.supplies[index].total;
                }
            }
            if !(has_reached || has_improved && sweep < MOST_SWEEPS) {
                break;
            }
        }
        goal.iter().all(|&need| self.prices[need].is_finite())
    }

    #[inline]
    fn supply(&self, problem: &Problem, helper: &Helper, gap: f64) -> Supply {
        let (mut setup, mut per_use) = (0.0, effort(problem, helper.operator));
        for precondition in problem.preconditions(helper.operator) {
            *if precondition.wear > 0.0 { &mut per_use } else { &mut setup } += self.prices[precondition.need];
        }
        let step = match helper.gain {
            Gain::Step(step) | Gain::Transfer { rate: step, .. } => step.abs(),
            _ => f64::INFINITY,
        };
        // Only what cannot be reached may be infinite, however large the numbers get.
        let is_reached = (setup + per_use).is_finite();
        let total = if is_reached { (setup + per_use * uses(gap, step)).min(1e30) } else { f64::INFINITY };
        Supply { setup, per_use, step, total }
    }

    /// How much is missing for `need` to hold with `extra` to spare. Nothing is if it is not above 0.
    #[inline]
    fn lack(&self, problem: &Problem, index: usize, extra: f64) -> f64 {
        let need = &problem.needs[index];
        if need.is_counted {
            need.gap(self.stock[need.variable]) + extra + if need.is_strict { STRICT_MARGIN } else { 0.0 }
        } else {
            1.0 + extra - self.times_met[index].max((self.used & need.helped_by != 0).into())
        }
    }

    /// Makes `need` hold with `extra` to spare, for uses that take `wear` each. Returns how much it is short of that.
    fn secure(&mut self, problem: &Problem, index: usize, extra: f64, wear: f64) -> f64 {
        let need = &problem.needs[index];
        loop {
            let lack = self.lack(problem, index, extra);
            if lack <= TOLERANCE || lack.is_nan() {
                return 0.0;
            }
            let direction = need.direction(self.stock[need.variable]);
            let (gained, is_enough) = if self.unfolded >= MOST_UNFOLDED {
                self.estimate.cost += self.supplies[index].cost_of(lack).min(PENALTY);
                (lack, true)
            } else if let Some((helper, step)) = self.choose(problem, index, lack, wear.max(lack - extra)) {
                let wanted = uses(lack, step);
                let done = self.perform(problem, helper, need.variable, wanted);
                self.exhausted |= OperatorSet::from(done < wanted) << helper.operator;
                (done * step, done == wanted)
            } else {
                // An operator that is waiting for this need and would also supply it is a cycle, and no shortage.
                return if need.helped_by & self.pending != 0 { 0.0 } else { lack };
            };
            if need.is_counted {
                self.stock[need.variable] += gained * direction;
            } else {
                self.times_met[index] += gained;
            }
            if is_enough {
                return 0.0;
            }
        }
    }

    /// The helper that looks cheapest for `lack`, and what each use of it gains. A reset is made when the variable is
    /// `depth` outside its bound.
    fn choose(&mut self, problem: &Problem, index: usize, lack: f64, depth: f64) -> Option<(Helper, f64)> {
        let need = &problem.needs[index];
        let direction = need.direction(self.stock[need.variable]);
        let (mut best, mut least) = (None, f64::INFINITY);
        for helper in problem.helpers(index).iter().filter(|it| (self.pending | self.exhausted) >> it.operator & 1 == 0)
        {
            let (step, mut price) = match helper.gain {
                Gain::Meets => (1.0, 0.0),
                Gain::Step(step) | Gain::Transfer { rate: step, .. } => (step * direction, 0.0),
                Gain::Reset(slack) => ((slack + depth).min(lack), 0.0),
                Gain::Unknown => (lack, PENALTY),
            };
            let mut times = uses(lack, step);
            if let Gain::Transfer { source, .. } = helper.gain {
                price += self.price(problem, source, times - 1.0);
                times = 1.0;
            }
            price += times * effort(problem, helper.operator);
            for precondition in problem.preconditions(helper.operator) {
                price += self.price(problem, precondition.need, (times - 1.0) * precondition.wear);
            }
            self.work += 3;
            if step > 0.0 && price < least {
                (best, least) = (Some((*helper, step)), price);
            }
        }
        best
    }

    /// What [`Self::secure`] would roughly cost. What cannot be made is free while there is some.
    #[inline]
    fn price(&self, problem: &Problem, need: usize, extra: f64) -> f64 {
        let (lack, supply) = (self.lack(problem, need, extra), &self.supplies[need]);
        let is_there = lack <= TOLERANCE || supply.total.is_infinite() && lack - extra <= TOLERANCE;
        if is_there { 0.0 } else { supply.cost_of(lack) }
    }

    /// Adds up to `wanted` uses of `helper` to the plan, and returns how many there is enough for. It leaves the gain of
    /// `variable` to the caller. A transfer is one use that moves that many units.
    fn perform(&mut self, problem: &Problem, helper: Helper, variable: usize, wanted: f64) -> f64 {
        let (operator, bit) = (helper.operator, 1 << helper.operator);
        (self.pending, self.unfolded, self.work) = (self.pending | bit, self.unfolded + 1, self.work + 4);
        self.estimate.helpful |= bit;
        let (mut times, mut moved) = (wanted, None);
        if let Gain::Transfer { source, .. } = helper.gain {
            let units = self.affordable(problem, source, 1.0, wanted);
            let from = problem.needs[source].variable;
            (times, moved) = (units.min(1.0), Some((from, units, self.stock[from] - units)));
        }
        for precondition in problem.preconditions(operator) {
            times = self.affordable(problem, precondition.need, precondition.wear, times);
            // It is taken at once, so that making the next ingredient cannot use it too.
            let need = &problem.needs[precondition.need];
            if need.is_counted && precondition.wear > 0.0 {
                self.stock[need.variable] -= times * precondition.wear * need.direction(0.0);
            }
        }
        self.pending &= !bit;
        if times == 0.0 {
            return 0.0;
        }
        for change in problem.changes(operator).iter().filter(|it| !it.is_wear && it.variable != variable) {
            self.stock[change.variable] += times * change.drift;
        }
        self.used |= bit;
        self.estimate.cost += times * effort(problem, operator);
        self.estimate.steps += times;
        moved.map_or(times, |(from, units, left)| {
            self.stock[from] = left;
            units
        })
    }

    /// Secures `need` for `times` uses that take `wear` each, and returns for how many of them that worked.
    fn affordable(&mut self, problem: &Problem, need: usize, wear: f64, times: f64) -> f64 {
        if times == 0.0 {
            return 0.0;
        }
        let shortage = self.secure(problem, need, (times - 1.0) * wear, wear);
        if shortage > 0.0 { (times - uses(shortage, wear)).max(0.0) } else { times }
    }
}

/// An operator that is ruled out at the start, by a cost that may yet fall, counts as free.
#[inline]
fn effort(problem: &Problem, operator: usize) -> f64 {
    let cost = problem.operators[operator].cost;
    STEP_COST + if cost.is_finite() { cost } else { 0.0 }
}
