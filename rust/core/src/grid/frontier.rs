//! The open and closed sets of A* and of Dijkstra's search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Default)]
pub struct Frontier {
    costs: Vec<f64>,
    parents: Vec<u32>,
    /// `epoch` for an open node, one more for a closed one, and less for one that this search has not seen.
    marks: Vec<u32>,
    epoch: u32,
    /// Total, estimate and node in one number, so that of equal totals the one nearest to the goal comes first.
    heap: BinaryHeap<Reverse<u128>>,
}

impl Frontier {
    /// Forgets the last search, and opens `start`.
    pub fn restart(&mut self, node_count: usize, start: usize) {
        if self.marks.len() < node_count || self.epoch > u32::MAX - 4 {
            (self.costs, self.parents) = (vec![0.0; node_count], vec![0; node_count]);
            (self.marks, self.epoch) = (vec![0; node_count], 0);
        }
        self.epoch += 2;
        self.heap.clear();
        self.offer(start, start, 0.0, || 0.0);
    }

    /// Opens `node`, unless it is closed or has a way that is as cheap.
    #[inline]
    pub fn offer(&mut self, node: usize, parent: usize, cost: f64, estimate: impl FnOnce() -> f64) {
        let mark = self.marks[node];
        if mark < self.epoch || mark == self.epoch && cost < self.costs[node] {
            (self.marks[node], self.costs[node], self.parents[node]) = (self.epoch, cost, parent as u32);
            let estimate = estimate();
            // Floats that are not negative are ordered as their bits are.
            let tie = u64::from((estimate as f32).to_bits()) << 32 | node as u64;
            self.heap.push(Reverse(u128::from((cost + estimate).to_bits()) << 64 | u128::from(tie)));
        }
    }

    /// Closes the most promising node, and returns it with its cost.
    #[inline]
    pub fn pop(&mut self) -> Option<(usize, f64)> {
        loop {
            let node = self.heap.pop()?.0 as u32 as usize;
            if self.marks[node] == self.epoch {
                self.marks[node] += 1;
                return Some((node, self.costs[node]));
            }
        }
    }

    /// Infinite for a node that was not reached.
    pub fn cost(&self, node: usize) -> f64 {
        if self.marks[node] >= self.epoch { self.costs[node] } else { f64::INFINITY }
    }

    /// From `node` back to the start.
    pub fn trace(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.parents[node] as usize).filter(|&parent| parent != node))
    }
}
