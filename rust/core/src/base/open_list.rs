//! The open and closed sets of A* and of Dijkstra's search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The state of one best-first search over numbered nodes: the cheapest known path to each, and which to expand next.
///
/// `T` is what the caller stores about a path, such as the parent node. Reuse a list: starting again takes constant
/// time. Costs must not be negative.
pub struct OpenList<T> {
    costs: Vec<f64>,
    ways: Vec<T>,
    /// `search` for an open node, one more for a closed one, and less for one that this search has not reached.
    marks: Vec<u32>,
    /// An even number that grows with each search, so that `marks` need not be cleared.
    search: u32,
    /// A [`Priority`] and a node, packed into one number so that they compare quickly.
    heap: BinaryHeap<Reverse<u128>>,
}

impl<T> Default for OpenList<T> {
    fn default() -> Self {
        Self { costs: Vec::new(), ways: Vec::new(), marks: Vec::new(), search: 2, heap: BinaryHeap::new() }
    }
}

/// When a node is expanded: the lowest `total` first, then the lowest `tie_break`, then the lowest node.
pub struct Priority {
    /// The cost so far plus the estimate of the rest.
    pub total: f64,
    pub tie_break: u32,
}

impl<T: Copy + Default> OpenList<T> {
    /// Starts a new search.
    pub fn clear(&mut self) {
        if self.search > u32::MAX - 4 {
            self.marks.fill(0);
            self.search = 0;
        }
        self.search += 2;
        self.heap.clear();
    }

    /// Makes room for the nodes below `node_count`. A graph that grows may call it during a search.
    #[inline]
    pub fn grow(&mut self, node_count: usize) {
        if self.marks.is_empty() {
            // Zeroed memory takes no pages until it is written, and a search touches little of a large grid.
            (self.costs, self.ways) = (vec![0.0; node_count], vec![T::default(); node_count]);
            self.marks = vec![0; node_count];
        } else if self.marks.len() < node_count {
            self.costs.resize(node_count, 0.0);
            self.ways.resize(node_count, T::default());
            self.marks.resize(node_count, 0);
        }
    }

    /// Whether `node` is not closed, and `cost` is lower than that of any known path to it.
    #[inline]
    pub fn improves(&self, node: usize, cost: f64) -> bool {
        self.marks.get(node).is_none_or(|&mark| mark < self.search || mark == self.search && cost < self.costs[node])
    }

    /// Opens `node` if this way [improves](Self::improves) on the known one. There must be [room](Self::grow) for it.
    #[inline]
    pub fn offer(&mut self, node: usize, cost: f64, way: T, priority: impl FnOnce() -> Priority) {
        if self.improves(node, cost) {
            (self.marks[node], self.costs[node], self.ways[node]) = (self.search, cost, way);
            let Priority { total, tie_break } = priority();
            // Floats that are not negative are ordered as their bits are.
            let low = u64::from(tie_break) << 32 | node as u64;
            self.heap.push(Reverse(u128::from(total.to_bits()) << 64 | u128::from(low)));
        }
    }

    #[inline]
    pub fn is_closed(&self, node: usize) -> bool {
        self.marks.get(node).is_some_and(|&mark| mark > self.search)
    }

    /// Closes the most promising node, and returns it with its cost.
    #[inline]
    pub fn pop(&mut self) -> Option<(usize, f64)> {
        loop {
            let node = self.heap.pop()?.0 as u32 as usize;
            if self.marks[node] == self.search {
                self.marks[node] += 1;
                return Some((node, self.costs[node]));
            }
        }
    }

    /// No open node has a lower total than this.
    pub fn least_total(&self) -> f64 {
        self.heap.peek().map_or(f64::INFINITY, |next| f64::from_bits((next.0 >> 64) as u64))
    }

    /// Infinite for a node that was not reached.
    pub fn cost(&self, node: usize) -> f64 {
        if self.has_reached(node) { self.costs[node] } else { f64::INFINITY }
    }

    /// The cheapest way to `node` that was offered.
    pub fn way(&self, node: usize) -> Option<T> {
        self.has_reached(node).then(|| self.ways[node])
    }

    fn has_reached(&self, node: usize) -> bool {
        self.marks.get(node).is_some_and(|&mark| mark >= self.search)
    }
}

/// The usual A* over a graph of known size, which keeps each node's parent.
impl OpenList<u32> {
    /// Starts a new search, and opens `start`.
    pub fn restart(&mut self, node_count: usize, start: usize) {
        if self.marks.len() < node_count {
            self.marks.clear();
        }
        self.clear();
        self.grow(node_count);
        self.offer_step(start, start, 0.0, || 0.0);
    }

    /// Offers the way to `node` through `parent`. Of equal totals, the one nearest to the goal comes first.
    #[inline]
    pub fn offer_step(&mut self, node: usize, parent: usize, cost: f64, estimate: impl FnOnce() -> f64) {
        self.offer(node, cost, parent as u32, || {
            let estimate = estimate();
            Priority { total: cost + estimate, tie_break: (estimate as f32).to_bits() }
        });
    }

    /// The path from `node` back to the start.
    pub fn trace(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.ways[node] as usize).filter(|&parent| parent != node))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_closed_once_by_its_cheapest_way() {
        let mut list = OpenList::default();
        list.restart(4, 0);
        assert_eq!(list.pop(), Some((0, 0.0)));
        list.offer_step(2, 0, 5.0, || 0.0);
        list.offer_step(1, 0, 1.0, || 0.0);
        assert_eq!((list.least_total(), list.pop()), (1.0, Some((1, 1.0))));
        list.offer_step(2, 1, 2.0, || 0.0);
        list.offer_step(1, 2, 0.5, || 0.0);
        assert_eq!([list.pop(), list.pop()], [Some((2, 2.0)), None]);
        assert!(list.trace(2).eq([2, 1, 0]) && list.cost(3) == f64::INFINITY);
    }

    #[test]
    fn a_new_search_forgets_the_last_even_when_the_counter_wraps() {
        let mut list = OpenList { search: u32::MAX - 9, ..OpenList::default() };
        for start in [0, 1].repeat(4) {
            list.restart(2, start);
            assert_eq!((list.way(1 - start), list.pop()), (None, Some((start, 0.0))));
        }
    }
}
