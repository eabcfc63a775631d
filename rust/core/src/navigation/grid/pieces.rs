//! Divides the walkable ground of a grid into square pieces, and each piece into rectangles.
//!
//! The pieces are the leaves of a quadtree: large on open ground, so that there are few, and small among walls, so that
//! each is cheap to make again. They depend only on the cells, and not on the order of the edits.
//!
//! Rectangles are measured in *strips*. Along each axis, cell `n` is strip `2n`, which lies across its border with the
//! cell before, and strip `2n + 1`, its middle. A strip is walkable if every cell that it touches is open.

use glam::IVec2;

use super::cells::Cells;
use super::edits::BLOCK;
use super::{Cell, MAX_SIDE};

/// The side of the largest piece, in cells. It bounds the cells that an edit reads, and the rounding along an edge.
const LARGEST_PIECE: i32 = 256;
/// A piece with more rectangles than this is quartered, unless it is a single block.
const MOST_RECTANGLES: usize = 64;

/// Walkable strips, from `low` up to but not including `high`.
#[derive(Clone, Copy, PartialEq)]
pub struct Rectangle {
    pub low: IVec2,
    pub high: IVec2,
}

impl Rectangle {
    /// In order around it, starting along the x axis.
    pub fn corners(self) -> [IVec2; 4] {
        [self.low, self.low.with_x(self.high.x), self.high, self.high.with_x(self.low.x)]
    }
}

/// A square of cells in the quadtree.
#[derive(Clone, Copy, PartialEq)]
pub struct Square {
    first: Cell,
    /// In cells.
    side: i32,
}

impl Square {
    /// The root, which covers any grid.
    pub const ALL: Self = Self { first: Cell::ZERO, side: MAX_SIDE };
    /// How many bits an [`Self::id`] takes.
    pub const ID_BITS: u32 = 48;

    pub fn block(first: Cell) -> Self {
        Self { first, side: BLOCK }
    }

    /// A number that no other square has.
    pub fn id(self) -> u64 {
        (self.side as u64) << 32 | (self.first.y as u64) << 16 | self.first.x as u64
    }

    /// Whether a corner of a strip is inside it or on its edge.
    pub fn has_corner(self, corner: IVec2) -> bool {
        corner.cmpge(2 * self.first).all() && corner.cmple(2 * self.end()).all()
    }

    /// The corners of its rectangles that are on its edge, and so are vertices of its neighbors too.
    fn shared_corners(self, rectangles: &[Rectangle]) -> impl Iterator<Item = IVec2> {
        let corners = rectangles.iter().flat_map(|rectangle| rectangle.corners());
        corners.filter(move |corner| (corner.cmpeq(2 * self.first) | corner.cmpeq(2 * self.end())).any())
    }

    fn end(self) -> Cell {
        self.first + self.side
    }

    /// Whether they overlap, or meet at an edge or a corner.
    fn touches(self, other: Self) -> bool {
        self.first.cmple(other.end()).all() && other.first.cmple(self.end()).all()
    }

    fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        [Cell::ZERO, Cell::X, Cell::Y, Cell::ONE].map(|place| Self { first: self.first + place * side, side })
    }
}

/// A piece that an update has replaced, with one or more that cover the same ground.
pub struct Replaced {
    pub piece: Square,
    /// Whether the corners along its edge may have changed.
    pub affects_neighbours: bool,
}

/// A node of the quadtree. Its methods are told which square it covers.
pub enum Node {
    Piece(Vec<Rectangle>),
    Quartered(Box<[Node; 4]>),
}

impl Node {
    fn new(square: Square, cells: &Cells) -> Self {
        rectangles(square, cells).map_or_else(
            || Self::Quartered(Box::new(square.quarters().map(|quarter| Self::new(quarter, cells)))),
            Self::Piece,
        )
    }

    /// Reads the cells again in and beside the `edited` squares. Adds to `replaced` what that changes.
    ///
    /// An edit reaches less than a block, even for the largest agent, so it changes only the pieces that touch its own.
    pub fn update(&mut self, square: Square, cells: &Cells, edited: &[Square], replaced: &mut Vec<Replaced>) {
        let edited: Vec<Square> = edited.iter().copied().filter(|edited| edited.touches(square)).collect();
        if edited.is_empty() {
            return;
        }
        match (&mut *self, rectangles(square, cells)) {
            (Self::Piece(old), Some(new)) if *old == new => {}
            (Self::Piece(old), Some(new)) => {
                let affects_neighbours = square.shared_corners(old).ne(square.shared_corners(&new));
                replaced.push(Replaced { piece: square, affects_neighbours });
                *old = new;
            }
            (Self::Quartered(nodes), None) => {
                for (node, quarter) in nodes.iter_mut().zip(square.quarters()) {
                    node.update(quarter, cells, &edited, replaced);
                }
            }
            _ => {
                self.pieces_touching(square, square, &mut |piece, _| {
                    replaced.push(Replaced { piece, affects_neighbours: true });
                });
                *self = Self::new(square, cells);
            }
        }
    }

    /// Visits the pieces that overlap `area`, or meet it at an edge or a corner.
    pub fn pieces_touching<'a>(
        &'a self,
        square: Square,
        area: Square,
        visit: &mut impl FnMut(Square, &'a [Rectangle]),
    ) {
        match self {
            _ if !square.touches(area) => {}
            Self::Piece(rectangles) => visit(square, rectangles),
            Self::Quartered(nodes) => {
                for (node, quarter) in nodes.iter().zip(square.quarters()) {
                    node.pieces_touching(quarter, area, visit);
                }
            }
        }
    }
}

/// Covers the walkable strips of a square. `None` if the square should be quartered instead.
///
/// Each run of strips in a row is a rectangle, which grows for as long as the rows below have the same run.
fn rectangles(square: Square, cells: &Cells) -> Option<Vec<Rectangle>> {
    if !cells.contains(square.first) {
        return Some(Vec::new());
    }
    if square.side > LARGEST_PIECE {
        return None;
    }
    let (first, end) = (square.first, square.end().min(cells.size()));
    let mut found = Vec::<Rectangle>::new();
    // The rectangles that reach the row above and this row, from west to east, as indices into `found`.
    let (mut above, mut here) = (Vec::<usize>::new(), Vec::new());
    for y in 2 * first.y..2 * end.y {
        let mut candidates = above.iter().copied().peekable();
        cells.open_runs([(y - 1).div_euclid(2), y / 2], first.x - 1..end.x, |columns| {
            let run = (2 * columns.start + 1).max(2 * first.x)..2 * columns.end;
            if run.is_empty() {
                return;
            }
            while candidates.next_if(|&index| found[index].low.x < run.start).is_some() {}
            let same = candidates.next_if(|&index| (found[index].low.x..found[index].high.x) == run);
            let index = same.unwrap_or_else(|| {
                found.push(Rectangle { low: IVec2::new(run.start, y), high: IVec2::new(run.end, y) });
                found.len() - 1
            });
            found[index].high.y += 1;
            here.push(index);
        });
        if found.len() > MOST_RECTANGLES && square.side > BLOCK {
            return None;
        }
        std::mem::swap(&mut above, &mut here);
        here.clear();
    }
    Some(found)
}
