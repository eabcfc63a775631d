//! One agent's planning problem, as plain numbers: a state is one `f64` for each of the model's variables.

use std::ops::Range;

use super::frame::Frame;
use super::model::{Condition, Encoding, Form, Model, ModelAction, ModelChange, Test};
use crate::decide::expr::Comparison;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{ActionSet, fitted};

/// One bit for each of a problem's operators.
pub type OperatorSet = u128;

/// The work of evaluating a formula, in the units of [`super::search::Search::work`].
const FORMULA_WORK: u64 = 6;

/// A [`Model`] with its inputs filled in. Its buffers are reused by later searches.
#[derive(Default)]
pub struct Problem {
    pub start: Vec<f64>,
    /// One for each of the model's tests.
    pub needs: Vec<Need>,
    /// The actions that could ever start.
    pub operators: Vec<Operator>,
    /// The work done since the search last took it.
    pub work: u64,
    preconditions: Vec<Precondition>,
    changes: Vec<Change>,
    helpers: Vec<Helper>,
    frame: Frame,
    /// Room for a state that an operator is tried on.
    probe: Vec<f64>,
}

/// A test that a variable lies within two bounds, or outside them.
pub struct Need {
    pub variable: usize,
    low: f64,
    high: f64,
    is_inverted: bool,
    /// It was written with `<` or `>`.
    pub is_strict: bool,
    /// It can be approached step by step, unlike a flag or a place.
    pub is_counted: bool,
    /// The operators that might turn it true.
    pub helped_by: OperatorSet,
    helpers: Range<usize>,
}

/// An action whose cost, preconditions and changes are numbers as far as they can be.
pub struct Operator {
    /// Its index among the model's actions.
    pub action: usize,
    /// What it costs at the start.
    pub cost: f64,
    pub cost_varies: bool,
    preconditions: Range<usize>,
    changes: Range<usize>,
}

/// A need of an operator's.
pub struct Precondition {
    pub need: usize,
    /// How much of it each use takes away. For a need that is not counted, 1 if the operator turns it false.
    pub wear: f64,
}

/// What an operator does to one variable.
#[derive(Clone, Copy)]
pub struct Change {
    pub variable: usize,
    pub rule: Rule,
    /// What it adds. For a formula, that is what it would add at the start.
    pub drift: f64,
    /// It is the wear of a counted precondition.
    pub is_wear: bool,
}

/// How a [`Change`] is worked out.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Add,
    Set(f64),
    Formula,
}

/// An operator that might turn a need true.
#[derive(Clone, Copy)]
pub struct Helper {
    pub operator: usize,
    pub gain: Gain,
}

/// What one use of an operator does for a need.
#[derive(Clone, Copy)]
pub enum Gain {
    /// It meets a need that is not counted.
    Meets,
    /// It adds this much to the variable.
    Step(f64),
    /// It sets the variable to a value that is this far inside the bound.
    Reset(f64),
    /// It adds `rate` times another variable, as `stock + carried` does. `source` is the need for some of that.
    Transfer { source: usize, rate: f64 },
    /// A formula that does not help at the start, but might later.
    Unknown,
}

impl Need {
    fn new(test: &Test, bound: f64) -> Self {
        let (low, high) = match test.comparison {
            Comparison::Less => (f64::NEG_INFINITY, bound.next_down()),
            Comparison::AtMost => (f64::NEG_INFINITY, bound),
            Comparison::Greater => (bound.next_up(), f64::INFINITY),
            Comparison::AtLeast => (bound, f64::INFINITY),
            _ => (bound, bound),
        };
        Self {
            variable: test.variable,
            low,
            high,
            is_inverted: test.comparison == Comparison::Unequal,
            is_strict: matches!(test.comparison, Comparison::Less | Comparison::Greater),
            is_counted: false,
            helped_by: 0,
            helpers: 0..0,
        }
    }

    #[inline]
    pub fn holds(&self, state: &[f64]) -> bool {
        self.accepts(state[self.variable])
    }

    #[inline]
    fn accepts(&self, value: f64) -> bool {
        (self.low <= value && value <= self.high) != self.is_inverted
    }

    /// How far `value` is outside the bounds. It is negative inside them.
    #[inline]
    pub fn gap(&self, value: f64) -> f64 {
        (self.low - value).max(value - self.high)
    }

    /// 1 if it is the lower bound that `value` has to mind, and −1 if it is the upper one.
    #[inline]
    pub fn direction(&self, value: f64) -> f64 {
        if self.low - value >= value - self.high { 1.0 } else { -1.0 }
    }

    fn is_one_sided(&self) -> bool {
        self.low != self.high
    }

    fn is_helped_by_adding(&self, step: f64) -> bool {
        step > 0.0 && self.low > f64::NEG_INFINITY || step < 0.0 && self.high < f64::INFINITY
    }
}

impl Problem {
    /// False when a part of the goal that no plan can change is false.
    pub fn load(&mut self, cx: &mut Cx, model: &Model, inputs: &[Value], usable: ActionSet) -> bool {
        self.frame.load(inputs);
        for (value, &encoding) in inputs[..model.keys.len()].iter().zip(&model.encodings) {
            self.start.push(self.frame.encode(encoding, value));
        }
        for formula in &model.derived {
            self.start.push(self.frame.result(cx, model, self.start.len(), formula, &self.start));
        }
        for test in &model.tests {
            let operand = self.frame.value(cx, &test.operand);
            self.needs.push(Need::new(test, self.frame.encode(model.encodings[test.variable], &operand)));
        }
        for (index, action) in model.actions.iter().enumerate() {
            if usable >> action.index & 1 == 1 && self.could_hold(cx, &action.condition) {
                self.add_operator(cx, model, index, action);
            }
        }
        (0..self.operators.len()).for_each(|operator| self.measure_drift(cx, model, operator));
        (0..self.needs.len()).for_each(|need| self.find_helpers(cx, model, need));
        (0..self.operators.len()).for_each(|operator| self.find_wear(operator));
        self.work += (4 * (self.needs.len() + self.changes.len()) + self.needs.len() * self.changes.len() / 4) as u64;
        self.could_hold(cx, &model.goal)
    }

    pub fn clear(&mut self) {
        self.start.clear();
        self.needs.clear();
        self.operators.clear();
        self.preconditions.clear();
        self.changes.clear();
        self.helpers.clear();
        self.frame.clear();
        self.work = 0;
    }

    #[inline]
    pub fn preconditions(&self, operator: usize) -> &[Precondition] {
        &self.preconditions[self.operators[operator].preconditions.clone()]
    }

    #[inline]
    pub fn changes(&self, operator: usize) -> &[Change] {
        &self.changes[self.operators[operator].changes.clone()]
    }

    #[inline]
    pub fn helpers(&self, need: usize) -> &[Helper] {
        &self.helpers[self.needs[need].helpers.clone()]
    }

    /// Whether only fixed steps ever change the variable of a counted `need`.
    pub fn moves_in_steps(&self, need: &Need) -> bool {
        need.is_counted && self.changes.iter().all(|it| it.variable != need.variable || it.rule == Rule::Add)
    }

    #[inline]
    pub fn allows(&self, operator: usize, state: &[f64]) -> bool {
        self.preconditions(operator).iter().all(|precondition| self.needs[precondition.need].holds(state))
    }

    /// Not finite for an operator that its cost rules out.
    #[inline]
    pub fn cost(&mut self, cx: &mut Cx, model: &Model, operator: usize, state: &[f64]) -> f64 {
        let operator = &self.operators[operator];
        if !operator.cost_varies {
            return operator.cost;
        }
        self.work += FORMULA_WORK;
        as_cost(&self.frame.evaluate(cx, model, &model.actions[operator.action].cost, state))
    }

    /// Writes the state that `operator` leads to into `after`.
    pub fn apply(&mut self, cx: &mut Cx, model: &Model, operator: usize, before: &[f64], after: &mut Vec<f64>) {
        after.clear();
        after.extend_from_slice(before);
        let Operator { action, changes, .. } = &self.operators[operator];
        for (change, source) in self.changes[changes.clone()].iter().zip(&model.actions[*action].changes) {
            after[change.variable] = match change.rule {
                Rule::Add => before[change.variable] + change.drift,
                Rule::Set(value) => value,
                Rule::Formula => {
                    self.work += FORMULA_WORK;
                    let state = if matches!(source.form, Form::Derived { .. }) { &after[..] } else { before };
                    self.frame.result(cx, model, change.variable, &source.result, state)
                }
            };
        }
    }

    fn could_hold(&mut self, cx: &mut Cx, condition: &Condition) -> bool {
        condition.fixed.iter().all(|term| self.frame.value(cx, term).is_true())
    }

    fn add_operator(&mut self, cx: &mut Cx, model: &Model, index: usize, action: &ModelAction) {
        let cost = as_cost(&self.frame.evaluate(cx, model, &action.cost, &self.start));
        let cost_varies = !action.cost.reads.is_empty();
        if !cost.is_finite() && !cost_varies {
            return;
        }
        let (first_precondition, first_change) = (self.preconditions.len(), self.changes.len());
        self.preconditions.extend(action.condition.tests.iter().map(|&need| Precondition { need, wear: 0.0 }));
        for change in &action.changes {
            let (rule, drift) = self.rule(cx, model, change);
            self.changes.push(Change { variable: change.variable, rule, drift, is_wear: false });
        }
        let (preconditions, changes) = (first_precondition..self.preconditions.len(), first_change..self.changes.len());
        self.operators.push(Operator { action: index, cost, cost_varies, preconditions, changes });
    }

    fn rule(&mut self, cx: &mut Cx, model: &Model, change: &ModelChange) -> (Rule, f64) {
        match &change.form {
            Form::Set => (Rule::Set(self.frame.result(cx, model, change.variable, &change.result, &self.start)), 0.0),
            Form::Add(term, sign) => {
                let step = self.frame.value(cx, term);
                // An integer key may not take a fraction as it is.
                let kept = fitted(cx.program, model.keys[change.variable], step.clone()).as_number();
                let step = step.as_number().filter(|&step| kept == Some(step));
                step.map_or((Rule::Formula, 0.0), |step| (Rule::Add, step * sign))
            }
            _ => (Rule::Formula, 0.0),
        }
    }

    fn measure_drift(&mut self, cx: &mut Cx, model: &Model, operator: usize) {
        if self.changes(operator).iter().all(|change| change.rule != Rule::Formula) {
            return;
        }
        let (start, mut after) = (std::mem::take(&mut self.start), std::mem::take(&mut self.probe));
        self.apply(cx, model, operator, &start, &mut after);
        for change in &mut self.changes[self.operators[operator].changes.clone()] {
            let drift = after[change.variable] - start[change.variable];
            if change.rule == Rule::Formula && drift.is_finite() {
                change.drift = drift;
            }
        }
        (self.start, self.probe) = (start, after);
    }

    fn find_helpers(&mut self, cx: &mut Cx, model: &Model, index: usize) {
        let need = &mut self.needs[index];
        let (variable, first) = (need.variable, self.helpers.len());
        need.is_counted = model.encodings[variable] == Encoding::Number
            && !need.is_inverted
            && self.changes.iter().any(|it| it.variable == variable && !matches!(it.rule, Rule::Set(_)));
        for operator in 0..self.operators.len() {
            let place = self.changes(operator).iter().position(|change| change.variable == variable);
            if let Some(gain) = place.and_then(|place| self.gain(cx, model, index, operator, place)) {
                self.helpers.push(Helper { operator, gain });
                self.needs[index].helped_by |= 1 << operator;
            }
        }
        self.needs[index].helpers = first..self.helpers.len();
    }

    /// `None` only when the operator's change at `place` surely cannot turn the need true.
    fn gain(&mut self, cx: &mut Cx, model: &Model, index: usize, operator: usize, place: usize) -> Option<Gain> {
        let (need, change) = (&self.needs[index], self.changes(operator)[place]);
        let source = &model.actions[self.operators[operator].action].changes[place];
        let steps_closer = need.is_helped_by_adding(change.drift);
        let might_help = match change.rule {
            Rule::Add => steps_closer,
            Rule::Set(value) => need.accepts(value),
            Rule::Formula => !matches!(source.form, Form::Derived { might_help: false }),
        };
        let plain = match change.rule {
            _ if !might_help => return None,
            _ if !need.is_counted => return Some(Gain::Meets),
            Rule::Set(value) => Gain::Reset(-need.gap(value)),
            _ if steps_closer => Gain::Step(change.drift),
            _ => Gain::Unknown,
        };
        let Form::Computed { sources } = &source.form else { return Some(plain) };
        let transfer = sources.iter().find_map(|&from| {
            let variable = self.needs[from].variable;
            let is_used_up = self.changes(operator).iter().any(|change| change.variable == variable);
            let rate = self.slope(cx, model, source, variable);
            let is_transfer = (is_used_up || !steps_closer) && self.needs[index].is_helped_by_adding(rate);
            is_transfer.then_some(Gain::Transfer { source: from, rate })
        });
        transfer.or(Some(plain))
    }

    /// How much more `change` gives at the start when `variable` is 1 higher.
    fn slope(&mut self, cx: &mut Cx, model: &Model, change: &ModelChange, variable: usize) -> f64 {
        self.probe.clone_from(&self.start);
        self.probe[variable] += 1.0;
        self.work += 2 * FORMULA_WORK;
        let mut result = |state: &[f64]| self.frame.result(cx, model, change.variable, &change.result, state);
        result(&self.probe) - result(&self.start)
    }

    fn find_wear(&mut self, operator: usize) {
        let Operator { preconditions, changes, .. } = &self.operators[operator];
        for precondition in &mut self.preconditions[preconditions.clone()] {
            let (need, changes) = (&self.needs[precondition.need], &mut self.changes[changes.clone()]);
            let Some(change) = changes.iter_mut().find(|it| it.variable == need.variable && !it.is_wear) else {
                continue;
            };
            precondition.wear = match change.rule {
                Rule::Set(value) if !need.is_counted => (!need.accepts(value)).into(),
                _ if !need.is_counted || !need.is_one_sided() => 0.0,
                // Emptying a count that only has to be above 0 uses up one of it.
                Rule::Set(value) if need.is_strict && !need.accepts(value) => need.gap(value).floor() + 1.0,
                Rule::Set(value) => need.gap(value).max(0.0),
                _ => (-change.drift * need.direction(0.0)).max(0.0),
            };
            change.is_wear = need.is_counted && precondition.wear > 0.0;
        }
    }
}

fn as_cost(value: &Value) -> f64 {
    value.as_number().map_or(f64::NAN, |cost| cost.clamp(0.0, f64::INFINITY))
}
