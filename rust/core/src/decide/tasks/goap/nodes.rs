//! The states that a search has reached, each with the cheapest known way to it.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::frame::mix;
use super::relaxed_plan::Estimate;
use crate::base::open_list::{OpenList, Priority};
use crate::decide::tasks::plans::Plan;

/// How a state is reached.
#[derive(Clone, Copy, Default)]
pub struct Way {
    pub parent: usize,
    /// The last step, as an index among the planner's actions.
    pub action: usize,
    pub steps: usize,
    pub cost: f64,
}

/// A search node: how its state is reached, and what is estimated to remain from there.
#[derive(Clone, Copy)]
pub struct Node {
    pub way: Way,
    pub estimate: Estimate,
}

/// The nodes of one pass of a search. Its buffers are reused by the next.
#[derive(Default)]
pub struct Nodes {
    nodes: Vec<Node>,
    /// The variables, for one node after another.
    states: Vec<f64>,
    /// Each node by the hash of its state. One whose hash is taken has the next number that is not.
    index: HashMap<u64, usize, FixedState>,
    open: OpenList<()>,
}

/// The result of looking up a state.
#[derive(Clone, Copy)]
pub enum Entry {
    Known(usize),
    New { hash: u64 },
}

impl Nodes {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.states.clear();
        self.index.clear();
        self.open.clear();
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn get(&self, node: usize) -> &Node {
        &self.nodes[node]
    }

    pub fn state(&self, node: usize, width: usize) -> &[f64] {
        &self.states[node * width..][..width]
    }

    pub fn find(&self, state: &[f64]) -> Entry {
        let mut hash = state.iter().fold(0, |hash, value| mix(hash, value.to_bits()));
        while let Some(&node) = self.index.get(&hash) {
            if self.state(node, state.len()).iter().zip(state).all(|(a, b)| a.to_bits() == b.to_bits()) {
                return Entry::Known(node);
            }
            hash = hash.wrapping_add(1);
        }
        Entry::New { hash }
    }

    /// Whether `node` is still open, and `cost` is below that of its known way.
    pub fn improves(&self, node: usize, cost: f64) -> bool {
        self.open.improves(node, cost)
    }

    /// Opens `state`, which `entry` was found for, and returns its index.
    pub fn open(&mut self, entry: Entry, state: &[f64], node: Node, priority: Priority) -> usize {
        let place = match entry {
            Entry::Known(place) => {
                self.nodes[place] = node;
                place
            }
            Entry::New { hash } => {
                self.index.insert(hash, self.nodes.len());
                self.states.extend_from_slice(state);
                self.nodes.push(node);
                self.nodes.len() - 1
            }
        };
        self.open.grow(self.nodes.len());
        self.open.offer(place, node.way.cost, (), || priority);
        place
    }

    /// Closes the most promising node.
    pub fn pop(&mut self) -> Option<usize> {
        self.open.pop().map(|(node, _)| node)
    }

    pub fn plan(&self, mut way: Way) -> Plan {
        let mut plan = Plan::EMPTY;
        while let Some(place) = way.steps.checked_sub(1) {
            plan.set(place, way.action);
            way = self.nodes[way.parent].way;
        }
        plan
    }
}
