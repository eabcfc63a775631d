//! Where a grid has been edited, so that what is made from it is made again only there.

use glam::IVec2;

use super::Cell;

/// The side, in cells, of the blocks by which edits are recorded.
pub const BLOCK: i32 = 32;

/// For each block, the grid's revision when one of its cells last opened or closed.
#[derive(Clone)]
pub struct Edits {
    /// Blocks in each row.
    columns: i32,
    revisions: Vec<u64>,
    /// The revision at which the record starts.
    start: u64,
}

impl Edits {
    pub fn new(size: IVec2, revision: u64) -> Self {
        let blocks = (size + BLOCK - 1) / BLOCK;
        Self { columns: blocks.x, revisions: vec![0; blocks.element_product() as usize], start: revision }
    }

    #[inline]
    pub fn record(&mut self, cell: Cell, revision: u64) {
        self.revisions[(cell.y / BLOCK * self.columns + cell.x / BLOCK) as usize] = revision;
    }

    /// The first cell of each block that was edited after `revision`. `None` if the record does not go back so far.
    pub fn since(&self, revision: u64) -> Option<impl Iterator<Item = Cell>> {
        let edited = (0..).zip(&self.revisions).filter(move |&(_, &edited)| edited > revision);
        let firsts = edited.map(|(block, _)| Cell::new(block % self.columns, block / self.columns) * BLOCK);
        (revision >= self.start).then_some(firsts)
    }
}
