//! Which cells are open, as rows of bits.
//!
//! The rows are kept four times, turned so that each straight direction runs towards higher bits. One piece of code
//! then scans 56 cells at a time in any direction. Solid bits surround each copy, so scans test no bounds.

use glam::IVec2;

use super::step::STEPS;
use super::{Cell, cells_in};

/// How many cells after the first a [`Cells::window`] is sure to hold.
const WINDOW: usize = 56;
/// Solid bits before and after each copy, so that a window never reads beyond the array.
const MARGIN: usize = 128;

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
    pub fn new(size: IVec2, mut is_open: impl FnMut(Cell) -> bool) -> Self {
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
        let mut cells = Self { size, views, bytes: vec![0; end / 8], offsets, index_count: ends[0] };
        for cell in cells_in(Cell::ZERO, size) {
            if is_open(cell) {
                cells.set_open(cell, true);
            }
        }
        cells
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

    /// The length of the run of open cells, or of solid ones, that starts at `index` and goes east. It stops counting
    /// at `most`.
    pub fn run(&self, index: usize, most: usize) -> usize {
        let flip = if self.is_open_at(index) { u64::MAX } else { 0 };
        let mut length = 0;
        while length < most {
            let same = ((self.window(index + length) ^ flip).trailing_zeros() as usize).min(WINDOW);
            length += same;
            if same < WINDOW {
                break;
            }
        }
        length.min(most)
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
