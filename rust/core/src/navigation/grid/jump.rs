//! Jump point search (Harabor and Grastien), for grids where every cell costs the same.
//!
//! Of all the shortest paths it follows only those that *sweep* before they *run*. A sweep is a diagonal, or a column
//! when there are four directions. From each of its cells, runs scan bit rows for the next place where a wall ends.
//! Only those places are queued, and sweeps that have strayed too far from the goal to be worth finishing yet.
//!
//! The queue orders nodes only roughly, which is far cheaper than a heap. Paths are shortest all the same: a cell that
//! is reached again by a shorter way is queued again, and the search goes on until no level can hold a shorter path.

use std::sync::atomic::{AtomicBool, Ordering};

use super::buckets::Buckets;
use super::cells::Cells;
use super::step::{self, Directions, Moves, STEPS};
use super::{Cell, Outcome, Path};

/// Whole numbers whose ratio is √2 to twelve digits.
const STRAIGHT: u64 = 470_832;
const DIAGONAL: u64 = 665_857;
/// A level of the queue spans about half a cell.
const LEVEL_SHIFT: u32 = 18;
/// How much a sweep may add to the estimated length of the whole path before it is queued.
const SWEEP_SLACK: u64 = 8 * STRAIGHT;
/// How much `epoch` rises with each search. It is more than the length of any path.
const EPOCH: u64 = 1 << 44;
/// Weights are in 256ths.
const WEIGHT_SHIFT: u32 = 8;

/// For each direction of arrival and each 3 × 3 block of open cells, the directions in which the search goes on.
type Onward = [[u8; 512]; 8];
static ONWARD_FOUR: Onward = onward(Moves::Four);
static ONWARD_EIGHT: Onward = onward(Moves::Eight);

const fn onward(moves: Moves) -> Onward {
    let mut table = [[0; 512]; 8];
    let mut entry = 0;
    while entry < 8 * 512 {
        let (arrival, block) = (entry / 512, entry % 512);
        let (right, behind, left) = ((arrival + 1) % 4, (arrival + 2) % 4, (arrival + 3) % 4);
        let mut wanted = 1 << arrival;
        if arrival >= 4 {
            wanted |= 1 << (arrival - 4) | 1 << right;
        } else if matches!(moves, Moves::Four) && arrival % 2 == 1 {
            wanted |= 1 << left | 1 << right;
        } else {
            // A run turns only around the end of a wall (a forced neighbor). Any other turn is no shorter than a
            // sweep.
            if !step::is_open(block, 4 + right) {
                wanted |= 1 << right | 1 << (4 + arrival);
            }
            if !step::is_open(block, 4 + behind) {
                wanted |= 1 << left | 1 << (4 + left);
            }
        }
        table[arrival][block] = wanted & moves.allowed(block).0;
        entry += 1;
    }
    table
}

/// A jump point that the search has reached.
#[derive(Clone, Copy)]
struct Node {
    length: u64,
    cell: Cell,
    parent: u32,
    onward: Directions,
}

/// Working memory of jump point search.
#[derive(Default)]
pub struct Jump {
    /// By cell index: `epoch` less the shortest length to it. Each search raises `epoch`, so nothing needs clearing.
    scores: Vec<u64>,
    epoch: u64,
    nodes: Vec<Node>,
    queue: Buckets,
}

impl Jump {
    /// Fills `path`, with its length as its cost. The ends must be open and differ.
    pub fn search(
        &mut self,
        cells: &Cells,
        moves: Moves,
        [from, to]: [Cell; 2],
        weight: f32,
        cancelled: &AtomicBool,
        path: &mut Path,
    ) {
        if self.scores.len() < cells.index_count() || self.epoch > u64::MAX - EPOCH {
            (self.scores, self.epoch) = (vec![0; cells.index_count()], 0);
        }
        self.epoch += EPOCH;
        self.nodes.clear();
        match moves {
            Moves::Four => Pass::<false>::new(self, cells, to, weight).search(from, cancelled, path),
            Moves::Six | Moves::Eight => Pass::<true>::new(self, cells, to, weight).search(from, cancelled, path),
        }
    }
}

/// One search under way. `EIGHT` says whether diagonal steps are allowed.
struct Pass<'a, const EIGHT: bool> {
    cells: &'a Cells,
    scores: &'a mut [u64],
    epoch: u64,
    nodes: &'a mut Vec<Node>,
    queue: &'a mut Buckets,
    weight: u64,
    goal: Cell,
    /// The goal's turned index for each straight direction.
    goal_bits: [usize; 4],
    /// The length of the shortest path so far, and its last node.
    best: (u64, u32),
}

impl<'a, const EIGHT: bool> Pass<'a, EIGHT> {
    const MOVES: Moves = if EIGHT { Moves::Eight } else { Moves::Four };
    const RUNS: u8 = if EIGHT { 0b1111 } else { 0b0101 };
    const SWEEP_STEP: u64 = if EIGHT { DIAGONAL } else { STRAIGHT };

    fn new(jump: &'a mut Jump, cells: &'a Cells, goal: Cell, weight: f32) -> Self {
        Self {
            cells,
            scores: &mut jump.scores,
            epoch: jump.epoch,
            nodes: &mut jump.nodes,
            queue: &mut jump.queue,
            weight: (weight * (1 << WEIGHT_SHIFT) as f32) as u64,
            goal,
            goal_bits: [0, 1, 2, 3].map(|direction| cells.turned_index(goal, direction)),
            best: (u64::MAX, 0),
        }
    }

    fn search(mut self, from: Cell, cancelled: &AtomicBool, path: &mut Path) {
        let start = self.cells.index(from);
        self.queue.restart(self.estimate(from) >> LEVEL_SHIFT);
        self.scores[start] = self.epoch;
        self.enqueue(Node { length: 0, cell: from, parent: 0, onward: Self::MOVES.allowed(self.cells.block(start)) });
        while let Some(id) = self.queue.pop() {
            if self.queue.level() << LEVEL_SHIFT >= self.best.0 {
                break;
            }
            if cancelled.load(Ordering::Relaxed) {
                return path.outcome = Outcome::Cancelled;
            }
            let node = self.nodes[id as usize];
            let superseded = self.scores[self.cells.index(node.cell)] != self.epoch - node.length;
            if superseded || self.best.0 != u64::MAX && node.length + self.estimate(node.cell) >= self.best.0 {
                continue;
            }
            path.expanded += 1;
            for direction in Directions(node.onward.0 & Self::RUNS) {
                self.run(id, node.cell, node.length, direction & 3);
            }
            for direction in Directions(node.onward.0 & !Self::RUNS) {
                self.sweep(id, node.cell, node.length, direction);
            }
        }
        if self.best.0 != u64::MAX {
            self.trace(path);
        }
    }

    #[inline(always)]
    fn estimate(&self, cell: Cell) -> u64 {
        let (x, y) = (u64::from(cell.x.abs_diff(self.goal.x)), u64::from(cell.y.abs_diff(self.goal.y)));
        let distance = x.max(y) * STRAIGHT + x.min(y) * if EIGHT { DIAGONAL - STRAIGHT } else { STRAIGHT };
        (distance * self.weight) >> WEIGHT_SHIFT
    }

    #[inline(always)]
    fn onward(&self, index: usize, arrival: usize) -> Directions {
        Directions(if EIGHT { &ONWARD_EIGHT } else { &ONWARD_FOUR }[arrival][self.cells.block(index)])
    }

    /// Records the length, if it is the shortest yet to that cell.
    #[inline(always)]
    fn improves(&mut self, index: usize, length: u64) -> bool {
        let better = self.epoch - length > self.scores[index];
        if better {
            self.scores[index] = self.epoch - length;
        }
        better
    }

    #[inline(always)]
    fn enqueue(&mut self, node: Node) {
        self.queue.push((node.length + self.estimate(node.cell)) >> LEVEL_SHIFT, self.nodes.len() as u32);
        self.nodes.push(node);
    }

    #[inline(always)]
    fn run(&mut self, parent: u32, from: Cell, length: u64, direction: usize) {
        let bit = self.cells.turned_index(from, direction);
        let (steps, open) = self.cells.scan(bit, direction);
        let to_goal = self.goal_bits[direction].wrapping_sub(bit);
        if to_goal <= steps {
            self.best = self.best.min((length + to_goal as u64 * STRAIGHT, parent));
        } else if open {
            let (cell, length) = (from + STEPS[direction] * steps as i32, length + steps as u64 * STRAIGHT);
            let index = self.cells.index(cell);
            if self.improves(index, length) {
                self.enqueue(Node { length, cell, parent, onward: self.onward(index, direction) });
            }
        }
    }

    #[inline(always)]
    fn sweep(&mut self, parent: u32, mut cell: Cell, mut length: u64, direction: usize) {
        let runs = if EIGHT { [direction & 3, (direction + 1) & 3] } else { [0, 2] };
        let limit = length + self.estimate(cell) + SWEEP_SLACK;
        let mut index = self.cells.index(cell);
        loop {
            cell += STEPS[direction];
            length += Self::SWEEP_STEP;
            index = self.cells.neighbour(index, direction);
            if index == self.goal_bits[0] {
                return self.best = self.best.min((length, parent));
            }
            if !self.improves(index, length) {
                return;
            }
            let onward = self.onward(index, direction);
            if length + self.estimate(cell) > limit {
                return self.enqueue(Node { length, cell, parent, onward });
            }
            self.run(parent, cell, length, runs[0]);
            self.run(parent, cell, length, runs[1]);
            if onward.0 >> direction & 1 == 0 {
                return;
            }
        }
    }

    /// Fills in every cell of the path. Between two nodes lies one sweep and then one run, so their positions are
    /// enough.
    fn trace(&self, path: &mut Path) {
        let (mut cell, mut id) = (self.goal, self.best.1);
        let mut length = 0.0;
        loop {
            let node = &self.nodes[id as usize];
            let offset = cell - node.cell;
            let sweep = offset.signum()
                * if EIGHT { Cell::splat(offset.abs().min_element()) } else { Cell::Y * offset.y.abs() };
            for leg in [offset - sweep, sweep] {
                let step = leg.signum();
                path.cells.extend((0..leg.abs().max_element()).map(|back| cell - step * back));
                cell -= leg;
            }
            length += Self::MOVES.distance(offset);
            if id == 0 {
                break;
            }
            id = node.parent;
        }
        path.cells.push(cell);
        path.cells.reverse();
        (path.outcome, path.cost) = (Outcome::Found, length);
    }
}
