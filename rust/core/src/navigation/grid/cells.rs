//! Which cells are open, as rows of bits.
//!
//! The rows are kept four times, turned so that each straight direction runs towards higher bits. One piece of code
//! then scans 56 cells at a time in any direction. Solid bits surround each copy, so scans test no bounds.

use std::ops::Range;

use glam::IVec2;

use super::Cell;
use super::step::STEPS;

/// How many cells after the first a [`Cells::window`] is sure to hold.
const WINDOW: usize = 56;
/// Solid bits before and after each copy, so that a window never reads beyond the array.
const MARGIN: usize = 128;
/// How many cells are in each word that [`Cells::from_words`] takes.
pub const WORD: i32 = u32::BITS as i32;

/// A square of [`WORD`] × [`WORD`] cells, with a word for each row.
type Tile = [u32; WORD as usize];

/// How one of the four rotated copies maps a cell to a bit.
#[derive(Clone, Copy, Default)]
struct View {
    origin: i32,
    /// Bits to the next column and to the next row.
    axes: IVec2,
    /// Bytes from one of its rows to the next.
    row_bytes: usize,
}

/// A bitmap of the open cells, stored once for each straight direction.
#[derive(Clone)]
pub struct Cells {
    size: IVec2,
    views: [View; 4],
    bytes: Vec<u8>,
    /// What each step adds to an index.
    offsets: [isize; 8],
    index_count: usize,
}

impl Cells {
    /// Asks about each cell, row by row.
    pub fn new(size: IVec2, mut is_open: impl FnMut(Cell) -> bool) -> Self {
        Self::from_words(size, |first| {
            (0..WORD.min(size.x - first.x)).map(|x| u32::from(is_open(first + Cell::X * x)) << x).sum()
        })
    }

    /// Asks, row by row, for the [`WORD`] cells from a given one eastwards: lowest bit first, and set where open. Bits
    /// beyond the grid are ignored.
    pub fn from_words(size: IVec2, mut word_at: impl FnMut(Cell) -> u32) -> Self {
        let mut cells = Self::solid(size);
        let columns = (0..size.x).step_by(WORD as usize);
        for top in (0..size.y).step_by(WORD as usize) {
            let mut tiles = vec![Tile::default(); columns.len()];
            for y in 0..WORD.min(size.y - top) {
                for (tile, x) in tiles.iter_mut().zip(columns.clone()) {
                    tile[y as usize] = word_at(Cell::new(x, top + y)) & low_bits(size.x - x);
                }
            }
            for (tile, x) in tiles.into_iter().zip(columns.clone()) {
                cells.open_tile(Cell::new(x, top), tile);
            }
        }
        cells
    }

    fn solid(size: IVec2) -> Self {
        let mut views = [View::default(); 4];
        let mut ends = [0; 4];
        let mut end = 0;
        for (direction, view) in views.iter_mut().enumerate() {
            let along = STEPS[direction];
            let across = 1 - along.abs();
            let stride = (size.dot(along.abs()) as usize + 1).next_multiple_of(8);
            let reversed = (size - 1).dot((-along).max(IVec2::ZERO));
            let origin = (end + MARGIN + stride) as i32 + reversed;
            *view = View { origin, axes: along + across * stride as i32, row_bytes: stride / 8 };
            end += (size.dot(across) as usize + 2) * stride + 2 * MARGIN;
            ends[direction] = end;
        }
        let offsets = STEPS.map(|step| step.dot(views[0].axes) as isize);
        Self { size, views, bytes: vec![0; end / 8], offsets, index_count: ends[0] }
    }

    /// Opens the cells of a tile in all four copies.
    fn open_tile(&mut self, first: Cell, rows: Tile) {
        for (direction, words) in [(0, rows), (1, transposed(rows))] {
            let (along, across) = (STEPS[direction], STEPS[1 - direction]);
            for (line, word) in (0..).zip(words).filter(|&(_, word)| word != 0) {
                let start = first + across * line;
                self.open_word(self.turned_index(start, direction), word);
                self.open_word(self.turned_index(start + along * (WORD - 1), direction + 2), word.reverse_bits());
            }
        }
    }

    #[inline]
    fn open_word(&mut self, index: usize, word: u32) {
        let byte = index / 8;
        let merged = self.word(byte) | u64::from(word) << (index % 8);
        self.bytes[byte..byte + 8].copy_from_slice(&merged.to_le_bytes());
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    /// The length of an array with a place for every [`Self::index`].
    pub fn index_count(&self) -> usize {
        self.index_count
    }

    /// Also valid for the solid cells just outside the grid.
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        self.turned_index(cell, 0)
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        let (offset, stride) = (index as u32 - self.views[0].origin as u32, self.views[0].axes.y as u32);
        Cell::new((offset % stride) as i32, (offset / stride) as i32)
    }

    #[inline]
    pub fn neighbour(&self, index: usize, direction: usize) -> usize {
        index.wrapping_add_signed(self.offsets[direction])
    }

    /// The cell's bit index in the copy whose rows run in `direction`, which must be straight.
    #[inline]
    pub fn turned_index(&self, cell: Cell, direction: usize) -> usize {
        let view = &self.views[direction];
        (view.origin + cell.dot(view.axes)) as usize
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && self.is_open_at(self.index(cell))
    }

    #[inline]
    pub fn is_open_at(&self, index: usize) -> bool {
        self.bytes[index / 8] >> (index % 8) & 1 == 1
    }

    #[inline]
    pub fn set_open(&mut self, cell: Cell, open: bool) {
        for direction in 0..4 {
            let index = self.turned_index(cell, direction);
            let byte = &mut self.bytes[index / 8];
            *byte = *byte & !(1 << (index % 8)) | u8::from(open) << (index % 8);
        }
    }

    /// The bits from `index` on, lowest first.
    #[inline]
    pub fn window(&self, index: usize) -> u64 {
        self.word(index / 8) >> (index % 8)
    }

    #[inline]
    fn word(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().unwrap_or_default())
    }

    /// The windows from `index` in the row before, in its own row and in the row after.
    #[inline]
    fn windows(&self, index: usize, direction: usize) -> [u64; 3] {
        let (byte, shift, row) = (index / 8, index % 8, self.views[direction].row_bytes);
        [self.word(byte - row) >> shift, self.word(byte) >> shift, self.word(byte + row) >> shift]
    }

    /// The nine bits around a cell, row by row.
    #[inline]
    pub fn block(&self, index: usize) -> usize {
        let [above, here, below] = self.windows(index - 1, 0);
        (above & 7 | (here & 7) << 3 | (below & 7) << 6) as usize
    }

    /// Visits, from west to east, each run of `columns` that is open in both `rows`, which may be the same. Both may
    /// reach one cell beyond the grid.
    #[inline]
    pub fn open_runs(&self, rows: [i32; 2], columns: Range<i32>, mut visit: impl FnMut(Range<i32>)) {
        let mut start = None;
        for x in columns.clone().step_by(WINDOW) {
            let [upper, lower] = rows.map(|y| self.window(self.index(Cell::new(x, y))));
            let open = upper & lower;
            let within = (1 << (columns.end - x).min(WINDOW as i32)) - 1;
            let mut changes = (open ^ (open << 1 | u64::from(start.is_some()))) & within;
            while changes != 0 {
                let column = x + changes.trailing_zeros() as i32;
                changes &= changes - 1;
                match start.take() {
                    Some(start) => visit(start..column),
                    None => start = Some(column),
                }
            }
        }
        if let Some(start) = start {
            visit(start..columns.end);
        }
    }

    /// Runs from a turned index to the first cell that is solid, or beside which a wall has just ended. Returns the
    /// number of steps, and whether that cell is open.
    #[inline]
    pub fn scan(&self, index: usize, direction: usize) -> (usize, bool) {
        const AHEAD: u64 = ((1 << WINDOW) - 1) << 1;
        let mut steps = 0;
        loop {
            let [left, here, right] = self.windows(index + steps, direction);
            let stops = (!here | left & !(left << 1) | right & !(right << 1)) & AHEAD;
            if stops != 0 {
                let stop = stops.trailing_zeros();
                return (steps + stop as usize, here >> stop & 1 == 1);
            }
            steps += WINDOW;
        }
    }

    /// The accepted cell nearest to `cell`, which is first brought into the grid.
    pub fn nearest(&self, cell: Cell, accepts: impl Fn(Cell) -> bool) -> Option<Cell> {
        let centre = cell.min(self.size - 1).max(Cell::ZERO);
        let mut best: Option<(i32, Cell)> = None;
        for ring in 0..self.size.max_element() {
            if best.is_some_and(|(distance, _)| distance <= ring * ring) {
                break;
            }
            for along in -ring..=ring {
                for offset in [(along, -ring), (along, ring), (-ring, along), (ring, along)].map(IVec2::from) {
                    let (distance, candidate) = (offset.length_squared(), centre + offset);
                    if best.is_none_or(|best| distance < best.0) && self.contains(candidate) && accepts(candidate) {
                        best = Some((distance, candidate));
                    }
                }
            }
        }
        best.map(|best| best.1)
    }
}

/// A word whose lowest `count` bits are set: none if that is negative, and at most all.
pub fn low_bits(count: i32) -> u32 {
    ((1_u64 << count.clamp(0, WORD)) - 1) as u32
}

/// Turns rows into columns, by swapping the two off-diagonal quarters of ever smaller squares.
fn transposed(mut tile: Tile) -> Tile {
    if tile == [0; _] || tile == [u32::MAX; _] {
        return tile;
    }
    for (half, mask) in [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        for square in tile.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> half ^ *lower) & mask;
                *upper ^= differing << half;
                *lower ^= differing;
            }
        }
    }
    tile
}
