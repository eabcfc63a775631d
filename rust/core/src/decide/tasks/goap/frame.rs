//! Evaluating a model's terms for a search, whose states are plain numbers.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::model::{Encoding, Formula, Model};
use crate::base::random::derive_seed;
use crate::decide::expr::Term;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::fitted;

/// A blackboard of a model's inputs, which stands in for the agent's own while a term is evaluated.
#[derive(Default)]
pub struct Frame {
    values: Box<[Value]>,
    /// The values that are neither numbers nor bools, and their indices by hash.
    symbols: Vec<Value>,
    index: HashMap<u64, usize, FixedState>,
}

impl Frame {
    pub fn load(&mut self, inputs: &[Value]) {
        if self.values.len() < inputs.len() {
            self.values = inputs.into();
        }
        self.values[..inputs.len()].clone_from_slice(inputs);
    }

    pub fn clear(&mut self) {
        self.values.fill(Value::Null);
        self.symbols.clear();
        self.index.clear();
    }

    /// Evaluates a term that reads no planned key.
    pub fn value(&mut self, cx: &mut Cx, term: &Term) -> Value {
        if let Term::Constant(value) = term { value.clone() } else { self.stand_in(cx, |cx| term.value(cx)) }
    }

    pub fn evaluate(&mut self, cx: &mut Cx, model: &Model, formula: &Formula, state: &[f64]) -> Value {
        self.assume(cx, model, formula, state);
        self.value(cx, &formula.term)
    }

    /// The number that `variable` gets from `formula` in `state`.
    pub fn result(&mut self, cx: &mut Cx, model: &Model, variable: usize, formula: &Formula, state: &[f64]) -> f64 {
        self.assume(cx, model, formula, state);
        match (model.keys.get(variable), &formula.term) {
            (Some(&key), term) => {
                let value = self.value(cx, term);
                self.encode(model.encodings[variable], &fitted(cx.program, key, value))
            }
            (None, Term::CompareNumbers(_, pair)) => {
                let [left, right] = self.stand_in(cx, |cx| pair.each_ref().map(|side| side.number(cx)));
                // Equal infinities have no difference.
                if left == right { 0.0 } else { left - right }
            }
            (None, term) if model.encodings[variable] == Encoding::Number => {
                self.stand_in(cx, |cx| -distance(cx, term)) + 0.0
            }
            (None, term) => self.stand_in(cx, |cx| term.test(cx)).into(),
        }
    }

    /// NaN for a value of the wrong type, which then equals nothing.
    pub fn encode(&mut self, encoding: Encoding, value: &Value) -> f64 {
        match (encoding, value) {
            (Encoding::Symbol, _) => self.intern(value) as f64,
            (Encoding::Bool, Value::Bool(flag)) => (*flag).into(),
            // The sum turns −0 into 0, since states are compared by their bits.
            (Encoding::Number, _) if let Some(number) = value.as_number() => number + 0.0,
            _ => f64::NAN,
        }
    }

    fn intern(&mut self, value: &Value) -> usize {
        let mut hash = hash_value(0, value);
        while let Some(&known) = self.index.get(&hash) {
            if self.symbols[known] == *value {
                return known;
            }
            hash = hash.wrapping_add(1);
        }
        self.index.insert(hash, self.symbols.len());
        self.symbols.push(value.clone());
        self.symbols.len() - 1
    }

    fn assume(&mut self, cx: &Cx, model: &Model, formula: &Formula, state: &[f64]) {
        for &variable in &formula.reads {
            self.values[variable] = match model.encodings[variable] {
                Encoding::Number => fitted(cx.program, model.keys[variable], state[variable].into()),
                Encoding::Bool => (state[variable] == 1.0).into(),
                Encoding::Symbol => self.symbols[state[variable] as usize].clone(),
            };
        }
    }

    fn stand_in<R>(&mut self, cx: &mut Cx, evaluate: impl FnOnce(&mut Cx) -> R) -> R {
        std::mem::swap(&mut cx.brains.agents[cx.agent].board.values, &mut self.values);
        let result = evaluate(cx);
        std::mem::swap(&mut cx.brains.agents[cx.agent].board.values, &mut self.values);
        result
    }
}

/// How far a condition is from holding. It is 0 if and only if it holds.
fn distance(cx: &mut Cx, term: &Term) -> f64 {
    /// For a strict comparison of equal numbers, and for what cannot be measured.
    const NEAR: f64 = 1e-6;
    const FAR: f64 = 1e6;
    match term {
        Term::Or(pair) => distance(cx, &pair[0]).min(distance(cx, &pair[1])),
        Term::And(pair) => distance(cx, &pair[0]) + distance(cx, &pair[1]),
        Term::CompareNumbers(comparison, pair) => {
            let [left, right] = pair.each_ref().map(|side| side.number(cx));
            if comparison.holds(left, right) { 0.0 } else { NEAR.max(FAR.min((left - right).abs())) }
        }
        _ => FAR * f64::from(!term.test(cx)),
    }
}

/// Adds `bits` to a hash that is the same on every platform.
#[inline]
pub fn mix(hash: u64, bits: u64) -> u64 {
    /// 2⁶⁴ divided by the golden ratio.
    const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from((hash ^ bits).wrapping_add(SCATTER)) * u128::from(SCATTER);
    product as u64 ^ (product >> 64) as u64
}

/// Adds `value` to a hash that is the same in every run. So all nodes, whose ids are not, hash alike.
pub fn hash_value(hash: u64, value: &Value) -> u64 {
    match value {
        Value::Text(text) => mix(hash, derive_seed(0, text)),
        Value::Vector(at) => at.to_array().iter().fold(hash, |hash, part| mix(hash, part.to_bits().into())),
        Value::Cell(at) => at.to_array().iter().fold(hash, |hash, &part| mix(hash, part as u64)),
        Value::Array(items) => items.iter().fold(mix(hash, items.len() as u64), hash_value),
        _ => mix(hash, value.as_number().map_or(value.is_true().into(), f64::to_bits)),
    }
}
