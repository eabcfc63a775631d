//! One search for all agents whose inputs are equal.
//!
//! Sharing saves time and changes no result. Each agent counts the work for itself, and gets the outcome in the think in
//! which a search of its own would have ended, whatever others have done before.

use std::cell::RefCell;
use std::rc::Rc;

use super::frame::{hash_value, mix};
use super::model::Model;
use super::search::{Outcome, Search};
use crate::base::budget::Work;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{ActionSet, SimulatedBlackboard};

/// How much an agent may search in one think, in the units of [`Search::work`].
pub const WORK_PER_THINK: u64 = 16_384;
/// What it may still do once searches have used their share of the frame. Small problems end within it.
const LEAST_WORK: u64 = 1024;
const WORK_PER_USEC: u64 = 100;
/// How many searches each goal remembers.
const MOST_KEPT: usize = 32;

/// All that a search depends on, apart from its model.
#[derive(Default, PartialEq)]
pub struct Inputs {
    /// The planned keys, then the givens.
    pub values: Vec<Value>,
    pub usable: ActionSet,
    pub most_nodes: usize,
    /// A hash of the rest that is the same in every run. `None` if equal hashes would not mean equal outcomes.
    pub fingerprint: Option<u64>,
}

impl Inputs {
    /// Give them to [`Searches::find`] or [`Inputs::discard`], which keep their buffer.
    pub fn read(cx: &mut Cx, model: &Model, usable: ActionSet, most_nodes: usize) -> Self {
        let Self { mut values, .. } = cx.brains.scratch.take();
        let mut simulated = SimulatedBlackboard::new(cx);
        values.extend(model.keys.iter().map(|&key| simulated.get(key)));
        values.extend(model.givens.iter().map(|term| simulated.value(term)));
        drop(simulated);
        cx.budget.charge(Work::Other(1 + (values.len() + model.actions.len()) as u32 / 32));
        Self::new(model, values, usable, most_nodes)
    }

    pub fn new(model: &Model, values: Vec<Value>, usable: ActionSet, most_nodes: usize) -> Self {
        let seed = [usable as u64, (usable >> 64) as u64, most_nodes as u64].into_iter().fold(0, mix);
        let fingerprint = values.iter().try_fold(seed, |hash, value| match value {
            // Only which of the nodes are the same matters.
            Value::Node(_) => Some(mix(hash, !(values.iter().position(|other| other == value)? as u64))),
            _ => is_plain(value).then(|| hash_value(hash, value)),
        });
        Self { values, usable, most_nodes, fingerprint: fingerprint.filter(|_| !model.reads_world) }
    }

    pub fn discard(mut self, cx: &mut Cx) {
        self.values.clear();
        cx.brains.scratch.keep(self);
    }
}

/// Whether [`hash_value`] takes in all of `value`.
fn is_plain(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::Int(_) => true,
        Value::Text(_) | Value::Vector(_) | Value::Cell(_) => true,
        Value::Array(items) => items.iter().all(is_plain),
        _ => false,
    }
}

/// An agent's hold on a search, which others may hold too.
#[derive(Clone, Default)]
pub struct SharedSearch(Rc<RefCell<Search>>);

/// The latest searches for one goal, with their inputs' fingerprints.
#[derive(Default)]
pub struct Searches(RefCell<Vec<(Option<u64>, SharedSearch)>>);

/// What one think's work on a search came to.
pub struct Slice {
    /// The work that the agent has now counted in all.
    pub done: u64,
    pub outcome: Option<Outcome>,
    /// The frame had no room for all that the agent was allowed.
    pub was_cut: bool,
}

impl Searches {
    /// The search for `inputs`. A new one takes the place of the oldest that nobody holds.
    pub fn find(&self, cx: &mut Cx, mut inputs: Inputs) -> SharedSearch {
        let (mut kept, fingerprint) = (self.0.borrow_mut(), inputs.fingerprint);
        let mut candidates = kept.iter().filter(|entry| fingerprint.is_some() && entry.0 == fingerprint);
        if let Some((_, search)) = candidates.find(|entry| entry.1.0.borrow().inputs == inputs) {
            inputs.discard(cx);
            return search.clone();
        }
        let is_full = kept.len() == MOST_KEPT;
        let free = kept.iter().position(|entry| (is_full || entry.0.is_none()) && entry.1.is_held_by(1));
        let search = free.map(|place| kept.remove(place).1).unwrap_or_default();
        if kept.len() == MOST_KEPT {
            // Its holders go on with it. Should one of two release it, the other works it out again.
            kept.remove(0);
        }
        kept.push((fingerprint, search.clone()));
        search.0.borrow_mut().reset(cx);
        std::mem::swap(&mut search.0.borrow_mut().inputs, &mut inputs);
        inputs.discard(cx);
        search
    }
}

impl SharedSearch {
    pub fn fingerprint(&self) -> Option<u64> {
        self.0.borrow().inputs.fingerprint
    }

    pub fn input_values(&self) -> Value {
        Value::array(self.0.borrow().inputs.values.iter().cloned())
    }

    /// Goes on from the work that the agent has `done`, and takes what that uses from its `allowance`.
    pub fn advance(&self, cx: &mut Cx, model: &Model, done: u64, allowance: &mut u64) -> Slice {
        let search = &mut *self.0.borrow_mut();
        let fingerprint = search.inputs.fingerprint;
        // What was searched in earlier frames is in no snapshot, so a deterministic budget must not know of it.
        let paid_in_frame = || fingerprint.map_or(0, |fingerprint| cx.budget.searches.paid(fingerprint));
        let paid = if cx.budget.deterministic { paid_in_frame() } else { search.work };
        let room = if cx.budget.has_room_to_search() { u64::MAX } else { paid.saturating_sub(done).max(LEAST_WORK) };
        let (limit, was_cut) = (done.saturating_add(room.min(*allowance)), room < *allowance);
        search.advance(cx, model, limit);
        let reached = search.work.min(limit);
        let unpaid = reached.saturating_sub(paid.max(done));
        cx.budget.charge(Work::Other((unpaid / WORK_PER_USEC) as u32));
        if let Some(fingerprint) = fingerprint.filter(|_| cx.budget.deterministic && unpaid > 0) {
            cx.budget.searches.pay(fingerprint, reached);
        }
        *allowance -= reached.saturating_sub(done);
        Slice { done: reached, outcome: search.outcome.filter(|_| search.work <= limit), was_cut }
    }

    /// Ends the agent's hold. If it was the last, the search frees what no other agent will ask for.
    pub fn release(self, cx: &mut Cx) {
        if !self.is_held_by(2) {
            return;
        }
        let search = &mut *self.0.borrow_mut();
        if search.inputs.fingerprint.is_none() {
            search.inputs.values.clear();
            search.reset(cx);
        } else if search.outcome.is_none() && search.work > 2 * WORK_PER_THINK {
            search.reset(cx);
        }
    }

    fn is_held_by(&self, holders: usize) -> bool {
        Rc::strong_count(&self.0) == holders
    }
}
