//! A* forwards from the blackboard, which can stop after any node and go on in a later think.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use super::analysis::each_conjunct;
use super::goal::Goal;
use crate::base::open_list::{OpenList, Priority};
use crate::base::random::derive_seed;
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{ActionSet, Domain, MOST_STEPS, Plan, SimulatedBlackboard};

/// The result of advancing a search. `TooLarge` means that it found no plan within the limits on nodes and steps.
pub enum Outcome {
    Found { plan: Plan, cost: f64 },
    Unfinished,
    Impossible,
    TooLarge,
}

/// A resumable A* search over blackboard states. Its buffers are reused by later searches.
#[derive(Default)]
pub struct Search {
    /// How many times an action has been tried.
    pub trials: u64,
    usable: ActionSet,
    most_nodes: usize,
    /// Some states were skipped because of the limit on nodes or on steps.
    clipped: bool,
    /// For the heuristic: a lower bound on the cost of meeting each of the goal's needs.
    min_costs: Vec<f64>,
    nodes: Vec<Node>,
    /// The planned keys' values, for one node after another.
    states: Vec<Value>,
    /// The latest node with each fingerprint.
    index: HashMap<u64, usize, BuildHasherDefault<DefaultHasher>>,
    open: OpenList<()>,
}

/// A search node: a state, with the action and the parent that reach it most cheaply.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: usize,
    action: usize,
    steps: usize,
    cost: f64,
    /// An earlier node with the same fingerprint.
    same_hash: Option<usize>,
}

impl Search {
    pub fn begin(cx: &mut Cx, goal: &Goal, domain: &Domain, usable: ActionSet, most_nodes: usize) -> Box<Self> {
        let mut search = cx.brains.scratch.take::<Option<Box<Self>>>().unwrap_or_default();
        (search.trials, search.usable, search.most_nodes, search.clipped) = (0, usable, most_nodes, false);
        search.min_costs.extend(goal.needs.iter().map(|helpers| {
            let costs = domain.members(helpers & usable).map(|(_, action)| action.cost.as_constant());
            costs.map(|cost| cost.and_then(Value::as_number).unwrap_or(0.0)).fold(f64::INFINITY, f64::min)
        }));
        search.visit(&mut SimulatedBlackboard::new(cx), goal, Node::default());
        search
    }

    pub fn end(mut self: Box<Self>, cx: &mut Cx) {
        self.min_costs.clear();
        self.nodes.clear();
        self.states.clear();
        self.index.clear();
        self.open.clear();
        cx.brains.scratch.keep(Some(self));
    }

    /// Goes on until it ends, or has made `most_trials` since it began.
    pub fn advance(&mut self, cx: &mut Cx, goal: &Goal, domain: &Domain, most_trials: u64) -> Outcome {
        let mut simulated = SimulatedBlackboard::new(cx);
        while self.trials < most_trials {
            let Some((here, _)) = self.open.pop() else {
                return if self.clipped { Outcome::TooLarge } else { Outcome::Impossible };
            };
            simulated.rewind(0);
            for (&key, value) in goal.planned_keys.iter().zip(self.state(goal, here)) {
                simulated.assume(key, value.clone());
            }
            if simulated.test(&goal.wants.term) {
                return Outcome::Found { plan: self.plan_to(here), cost: self.nodes[here].cost };
            }
            self.expand(&mut simulated, goal, domain, here);
        }
        Outcome::Unfinished
    }

    fn expand(&mut self, simulated: &mut SimulatedBlackboard, goal: &Goal, domain: &Domain, parent: usize) {
        let (from, moment) = (self.nodes[parent], simulated.moment());
        if from.steps == MOST_STEPS {
            self.clipped = true;
            return;
        }
        for (index, action) in domain.members(self.usable) {
            self.trials += 1;
            if !simulated.allows(action.task) {
                continue;
            }
            let cost = from.cost + simulated.number(&action.cost).clamp(0.0, f64::INFINITY);
            if cost.is_finite() {
                simulated.apply(&action.effects);
                self.visit(
                    simulated,
                    goal,
                    Node { parent, action: index, steps: from.steps + 1, cost, ..Node::default() },
                );
                simulated.rewind(moment);
            }
        }
    }

    /// Opens the currently simulated state as `node`, unless it is closed or a known path to it costs no more.
    fn visit(&mut self, simulated: &mut SimulatedBlackboard, goal: &Goal, node: Node) {
        let state = || goal.planned_keys.iter().map(|&key| simulated.peek(key));
        let print = fingerprint(state());
        let same_hash = self.index.get(&print).copied();
        let mut with_same_hash = std::iter::successors(same_hash, |&other| self.nodes[other].same_hash);
        let known = with_same_hash.find(|&other| self.state(goal, other).iter().eq(state()));
        if known.is_some_and(|known| !self.open.improves(known, node.cost)) {
            return;
        }
        let remainder = self.estimate(simulated, goal);
        let place = match known {
            _ if remainder.is_infinite() => return,
            Some(known) => {
                self.nodes[known] = Node { same_hash: self.nodes[known].same_hash, ..node };
                known
            }
            None if self.nodes.len() < self.most_nodes => {
                self.states.extend(goal.planned_keys.iter().map(|&key| simulated.peek(key).clone()));
                self.index.insert(print, self.nodes.len());
                self.nodes.push(Node { same_hash, ..node });
                self.nodes.len() - 1
            }
            None => return self.clipped = true,
        };
        self.open.grow(self.nodes.len());
        let priority = || Priority { total: node.cost + remainder, tie_break: (remainder as f32).to_bits() };
        self.open.offer(place, node.cost, (), priority);
    }

    /// The heuristic: the highest lower bound among the unmet needs. It is consistent, as no action lowers it by more
    /// than its own cost, so plans are optimal.
    fn estimate(&self, simulated: &mut SimulatedBlackboard, goal: &Goal) -> f64 {
        let (mut min_costs, mut dearest) = (self.min_costs.iter(), 0.0);
        each_conjunct(&goal.wants.term, &mut |need| {
            dearest =
                min_costs.next().copied().filter(|&floor| floor > dearest && !simulated.test(need)).unwrap_or(dearest);
        });
        dearest
    }

    fn state(&self, goal: &Goal, node: usize) -> &[Value] {
        let width = goal.planned_keys.len();
        &self.states[node * width..][..width]
    }

    fn plan_to(&self, last: usize) -> Plan {
        let (mut plan, mut node) = (Plan::EMPTY, self.nodes[last]);
        while let Some(place) = node.steps.checked_sub(1) {
            plan.set(place, node.action);
            node = self.nodes[node.parent];
        }
        plan
    }
}

/// A hash that is the same on every platform and in every release, since saved games hold some.
pub fn fingerprint<'a>(values: impl Iterator<Item = &'a Value>) -> u64 {
    /// 2⁶⁴ divided by the golden ratio.
    const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
    values.fold(0, |hash, value| {
        let bits = match value {
            Value::Number(number) => number.to_bits(),
            Value::Int(whole) => *whole as u64,
            Value::Text(text) => derive_seed(0, text),
            Value::Vector(at) => at.to_array().iter().fold(0, |bits: u64, x| bits << 16 ^ u64::from(x.to_bits())),
            other => other.is_true().into(),
        };
        (hash ^ bits).wrapping_add(1).wrapping_mul(SCATTER).rotate_left(29)
    })
}
