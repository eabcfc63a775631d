//! A* on hexagons that all cost the same. A step then raises the estimated total by 0, 1 or 2, so a few stacks are the whole
//! open list, and a byte for each cell says how it was reached.
//!
//! Of all the shortest paths it follows only those that take their steps in one order (Sturtevant and Rabin's canonical
//! ordering), so that most cells are offered once.

use std::sync::atomic::{AtomicBool, Ordering};

use super::layer::Terrain;
use super::step::{self, Directions, Moves, RING, STEPS};
use super::{Cell, Outcome, Path};

/// One more than is needed, since a power of two divides quickly.
const STACKS: usize = 4;
/// No hexagon is reached by this step, so it stands for the start.
const START: usize = 4;

/// For each direction of arrival and each 3 × 3 block of open cells, the directions in which the search goes on.
static ONWARD: [[u8; 512]; 8] = {
    let mut table = [[0; 512]; 8];
    let mut entry = 0;
    while entry < 6 * 512 {
        let (place, block) = (entry / 512, entry % 512);
        let mut wanted = 1 << RING[place];
        // After every other direction a path turns only round the end of a wall.
        if place % 2 == 0 || !step::is_open(block, RING[(place + 2) % 6]) {
            wanted |= 1 << RING[(place + 1) % 6];
        }
        if place % 2 == 0 || !step::is_open(block, RING[(place + 4) % 6]) {
            wanted |= 1 << RING[(place + 5) % 6];
        }
        table[START][block] = Moves::Six.allowed(block).0;
        table[RING[place]][block] = wanted & table[START][block];
        entry += 1;
    }
    table
};

/// A cell to visit, and the step that leads to it.
#[derive(Clone, Copy)]
struct Offer {
    x: i16,
    y: i16,
    step: u8,
}

/// Working memory.
#[derive(Default)]
pub struct Hexagonal {
    /// By cell index: 0 until the cell is closed, and then one more than the step that led to it.
    steps: Vec<u8>,
    closed: Vec<u32>,
    /// By the total's remainder.
    stacks: [Vec<Offer>; STACKS],
}

impl Hexagonal {
    /// The ends must be open, and differ.
    pub fn search(&mut self, terrain: Terrain, [from, to]: [Cell; 2], cancelled: &AtomicBool, path: &mut Path) {
        let cells = terrain.cells;
        self.closed.drain(..).for_each(|index| self.steps[index as usize] = 0);
        if self.steps.len() < cells.index_count() {
            self.steps = vec![0; cells.index_count()];
        }
        self.stacks.iter_mut().for_each(Vec::clear);
        self.stacks[0].push(Offer { x: from.x as i16, y: from.y as i16, step: START as u8 });
        let estimate = |cell: Cell| (to - cell).abs().max_element().max((to - cell).element_sum().abs());
        let mut level = 0;
        while self.steps[cells.index(to)] == 0 {
            let Some(offer) = self.stacks[level].pop() else {
                if cancelled.load(Ordering::Relaxed) {
                    return path.outcome = Outcome::Cancelled;
                } else if self.stacks.iter().all(Vec::is_empty) {
                    return;
                }
                level = (level + 1) % STACKS;
                continue;
            };
            let cell = Cell::new(offer.x.into(), offer.y.into());
            let index = cells.index(cell);
            if self.steps[index] != 0 {
                continue;
            }
            self.steps[index] = offer.step + 1;
            self.closed.push(index as u32);
            let here = estimate(cell);
            for direction in Directions(ONWARD[usize::from(offer.step)][cells.block(index)]) {
                if self.steps[cells.neighbour(index, direction)] == 0 {
                    let next = cell + STEPS[direction];
                    let stack = (level + (1 + estimate(next) - here) as usize) % STACKS;
                    self.stacks[stack].push(Offer { x: next.x as i16, y: next.y as i16, step: direction as u8 });
                }
            }
        }
        let back = |cell: Cell| STEPS[step::opposite(usize::from(self.steps[cells.index(cell)] - 1))];
        path.cells.extend(std::iter::successors(Some(to), |&cell| (cell != from).then(|| cell + back(cell))));
        path.cells.reverse();
        (path.outcome, path.cost, path.expanded) =
            (Outcome::Found, (path.cells.len() - 1) as f64, self.closed.len() as u32);
    }
}
