//! A* on hexagons that all cost the same. A step then raises the estimated total by 0, 1 or 2, so three stacks are the whole
//! open list, and a byte for each cell says how it was reached.

use std::sync::atomic::{AtomicBool, Ordering};

use super::layer::Terrain;
use super::step::{self, Moves, STEPS};
use super::{Cell, Outcome, Path};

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
    stacks: [Vec<Offer>; 3],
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
        self.stacks[0].push(Offer { x: from.x as i16, y: from.y as i16, step: 0 });
        let estimate = |cell: Cell| (to - cell).abs().max_element().max((to - cell).element_sum().abs());
        let mut level = 0;
        while self.steps[cells.index(to)] == 0 {
            let Some(offer) = self.stacks[level].pop() else {
                if cancelled.load(Ordering::Relaxed) {
                    return path.outcome = Outcome::Cancelled;
                } else if self.stacks.iter().all(Vec::is_empty) {
                    return;
                }
                level = (level + 1) % 3;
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
            for direction in Moves::Six.allowed(cells.block(index)) {
                if self.steps[cells.neighbour(index, direction)] == 0 {
                    let next = cell + STEPS[direction];
                    let stack = (level + (1 + estimate(next) - here) as usize) % 3;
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
