//! Line of sight from cell to cell. It is symmetric: of two open cells, each sees the other or neither does.

use glam::{IVec2, Vec2};

use super::layout::nearest_hexagon;
use super::{Cell, Grid, Moves, cells_in};

/// The furthest that a field of view reaches, in cells.
pub const MAX_SIGHT_RADIUS: i32 = 256;
/// Decides which cell a line is in where it runs exactly between two, in cells. It is parallel to no border.
const NUDGE: Vec2 = Vec2::new(2e-4, 5e-4);

impl Grid {
    /// Whether no solid cell is between the two. A line that runs exactly along borders may take either side, and none
    /// passes between two solid cells that meet at a corner.
    pub fn sees(&self, from: Cell, to: Cell) -> bool {
        // Both ways take the same line, so that rounding cannot tell them apart.
        let [from, to] = if (from.x, from.y) < (to.x, to.y) { [from, to] } else { [to, from] };
        let is_clear = |side: f32| {
            let mut before = from;
            self.moves.line(from, to, side).all(|cell| {
                let last = std::mem::replace(&mut before, cell);
                let has_gap = || self.is_open(last.with_x(cell.x)) || self.is_open(last.with_y(cell.y));
                let is_diagonal = self.moves != Moves::Six && last.cmpne(cell).all();
                (cell == to || self.is_open(cell))
                    && (!is_diagonal || !self.is_open(last) || !self.is_open(cell) || has_gap())
            })
        };
        self.contains(from) && self.contains(to) && (is_clear(1.0) || is_clear(-1.0))
    }

    /// The cells within `radius` that `centre` sees, row by row. They include the walls behind the open ones, so that a
    /// room is seen with its whole outline.
    pub fn visible_cells(&self, centre: Cell, radius: i32) -> Vec<Cell> {
        let is_near = |cell: &Cell| match self.moves {
            Moves::Six => self.moves.distance(cell - centre) <= radius.into(),
            _ => cell.distance_squared(centre) <= radius * radius,
        };
        let is_lit_wall = |wall: Cell| {
            let nearer = (centre - wall).signum();
            let fronts = [nearer, nearer.with_x(0), nearer.with_y(0)].into_iter().filter(|&step| step != IVec2::ZERO);
            let mut fronts =
                fronts.filter(|&step| self.moves != Moves::Six || step.x != step.y).map(|step| wall + step);
            !self.is_open(wall) && fronts.any(|front| self.is_open(front) && self.sees(centre, front))
        };
        let around = cells_in((centre - radius).max(Cell::ZERO), (centre + radius + 1).min(self.size()));
        around.filter(is_near).filter(|&cell| self.sees(centre, cell) || is_lit_wall(cell)).collect()
    }
}

impl Moves {
    /// One cell for each step along the line, after `from`. `side`, which is 1 or −1, settles ties.
    pub(super) fn line(self, from: Cell, to: Cell, side: f32) -> impl Iterator<Item = Cell> {
        let span = to - from;
        let count = if self == Self::Six { self.distance(span) as i32 } else { span.abs().max_element() };
        (1..=count).map(move |step| {
            let (whole, rest) =
                ((span * step).div_euclid(IVec2::splat(count)), (span * step).rem_euclid(IVec2::splat(count)));
            let part = rest.as_vec2() / count as f32 + NUDGE * side;
            from + whole + if self == Self::Six { nearest_hexagon(part) } else { (part + 0.5).as_ivec2() }
        })
    }
}
