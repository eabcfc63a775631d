//! Straight lines between the centers of cells, and string pulling.

use super::layer::Terrain;
use super::{Cell, Moves};

/// A shortcut may cost this much more than the path that it replaces, which allows for rounding.
const TOLERANCE: f64 = 1.0 + 1e-9;

/// Each cell's cost times the length of line within it. `None` when the line touches a solid cell, even at a corner.
/// Both ends must be open.
pub fn cost(terrain: Terrain, from: Cell, to: Cell) -> Option<f64> {
    let cells = terrain.cells;
    if terrain.moves == Moves::Six {
        let entry = |cell| cells.is_open(cell).then(|| terrain.cost(cells.index(cell)));
        let sides = Moves::Six.line(from, to, 1.0).zip(Moves::Six.line(from, to, -1.0));
        return sides.map(|(left, right)| Some(entry(left)?.max(entry(right)?))).sum();
    }
    let span = (to - from).abs();
    let (sideways, upright) = (if to.x < from.x { 2 } else { 0 }, if to.y < from.y { 3 } else { 1 });
    // Time runs from 0 to `end` along the line, in units that make every crossing of a border a whole number.
    let (per_column, per_row) = (2 * span.y.max(1), 2 * span.x.max(1));
    let end = per_column * per_row / 2;
    let mut next_column = if span.x == 0 { end } else { per_column / 2 };
    let mut next_row = if span.y == 0 { end } else { per_row / 2 };
    let (mut index, mut time, mut sum) = (cells.index(from), 0, 0.0);
    loop {
        let leaves = next_column.min(next_row).min(end);
        sum += f64::from(leaves - time) * terrain.cost(index);
        time = leaves;
        if time == end {
            return Some(sum / f64::from(end) * f64::from(span.length_squared()).sqrt());
        }
        if next_column == next_row && !cells.is_open_at(cells.neighbour(index, upright)) {
            return None;
        }
        if next_column <= next_row {
            index = cells.neighbour(index, sideways);
            next_column += per_column;
        } else {
            index = cells.neighbour(index, upright);
            next_row += per_row;
        }
        if !cells.is_open_at(index) {
            return None;
        }
    }
}

/// Drops the cells that a straight line can skip at no more cost, where the caller `allows` that line.
/// `totals` is working memory.
pub fn pull(terrain: Terrain, path: &mut Vec<Cell>, totals: &mut Vec<f64>, allows: impl Fn(Cell, Cell) -> bool) {
    // Line of sight can be lost and regained along a path, so the binary search may stop early. A second pass drops the
    // corners that this left.
    for _ in 0..2 {
        totals.clear();
        totals.push(0.0);
        for leg in path.windows(2) {
            totals.push(totals[totals.len() - 1] + cost(terrain, leg[0], leg[1]).unwrap_or(0.0));
        }
        let (mut anchor, mut kept) = (0, 1);
        while anchor + 1 < path.len() {
            let sees = |far: usize| {
                let limit = (totals[far] - totals[anchor]) * TOLERANCE;
                cost(terrain, path[anchor], path[far]).is_some_and(|cost| cost <= limit)
                    && allows(path[anchor], path[far])
            };
            anchor = furthest(anchor, path.len() - 1, sees);
            path[kept] = path[anchor];
            kept += 1;
        }
        path.truncate(kept);
    }
}

/// The index of a far path cell that `anchor` has a line of sight to, found by an exponential and then a binary search.
fn furthest(anchor: usize, last: usize, sees: impl Fn(usize) -> bool) -> usize {
    if sees(last) {
        return last;
    }
    let (mut seen, mut hidden) = (anchor + 1, last);
    while seen + 1 < hidden {
        let probe = (2 * seen - anchor).min(seen.midpoint(hidden));
        if sees(probe) { seen = probe } else { hidden = probe }
    }
    seen
}
