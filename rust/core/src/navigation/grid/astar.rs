//! A* from cell to cell, for any costs.

use std::sync::atomic::{AtomicBool, Ordering};

use super::layer::Terrain;
use super::step::STEPS;
use super::{Cell, Outcome, Path, Query};
use crate::base::open_list::OpenList;

/// Fills `path`, entering only cells that have a `toll`, which adds to their cost. The ends must be open.
pub fn search(
    frontier: &mut OpenList<u32>,
    terrain: Terrain,
    [from, to]: [Cell; 2],
    query: &Query,
    toll: impl Fn(Cell) -> Option<f64>,
    cancelled: &AtomicBool,
    path: &mut Path,
) {
    let cells = terrain.cells;
    let scale = terrain.lowest_cost() * f64::from(query.weight);
    let (start, goal) = (cells.index(from), cells.index(to));
    let mut closest = (i32::MAX, start);
    frontier.restart(cells.index_count(), start);
    path.outcome = loop {
        let Some((index, cost)) = frontier.pop() else { return };
        let cell = cells.cell(index);
        if cell.distance_squared(to) < closest.0 {
            closest = (cell.distance_squared(to), index);
        }
        if index == goal {
            break Outcome::Found;
        }
        if query.max_nodes.is_some_and(|most| path.expanded >= most.get()) {
            break Outcome::Partial;
        }
        if cancelled.load(Ordering::Relaxed) {
            return path.outcome = Outcome::Cancelled;
        }
        path.expanded += 1;
        for direction in terrain.steps(index) {
            let (next, next_cell) = (cells.neighbour(index, direction), cell + STEPS[direction]);
            if let Some(toll) = toll(next_cell) {
                let cost = cost + terrain.moves.length(direction) * terrain.cost(next) + toll;
                frontier.offer_step(next, index, cost, || scale * terrain.moves.distance(to - next_cell));
            }
        }
    };
    path.cost = frontier.cost(closest.1);
    path.cells.extend(frontier.trace(closest.1).map(|index| cells.cell(index)));
    path.cells.reverse();
}
