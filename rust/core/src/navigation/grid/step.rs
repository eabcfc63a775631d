//! The eight directions, and which of them a cell's neighbours allow.

use glam::IVec2;

/// The four straight steps turn clockwise from east. Diagonal `4 + d` lies between the straight steps `d` and `d + 1`.
pub const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];

/// √2 to 28 binary places. Sums of it are exact, so paths of equal length tie exactly and tie-breaking works.
const DIAGONAL: f64 = 379_625_062.0 / (1 << 28) as f64;

/// For each 3 × 3 block of open bits, the steps from its middle that cut no corner.
const ALLOWED: [u8; 512] = {
    let mut table = [0; 512];
    let mut block = 0;
    while block < 512 {
        let mut d = 0;
        while d < 4 {
            if is_open(block, d) {
                table[block] |= 1 << d;
                if is_open(block, (d + 1) % 4) && is_open(block, 4 + d) {
                    table[block] |= 1 << (4 + d);
                }
            }
            d += 1;
        }
        block += 1;
    }
    table
};

/// Whether the neighbour in a direction is open, in a block from `Cells::block`.
pub const fn is_open(block: usize, direction: usize) -> bool {
    block >> (4 + STEPS[direction].x + 3 * STEPS[direction].y) & 1 == 1
}

#[inline]
pub fn length(direction: usize) -> f64 {
    if direction < 4 { 1.0 } else { DIAGONAL }
}

pub fn opposite(direction: usize) -> usize {
    direction ^ 2
}

/// Whether a path may step diagonally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    Four,
    Eight,
}

impl Moves {
    #[inline]
    pub(super) const fn allowed(self, block: usize) -> Directions {
        Directions(match self {
            Self::Four => ALLOWED[block] & 0x0f,
            Self::Eight => ALLOWED[block],
        })
    }

    /// The length of the shortest path over open ground: Manhattan or octile.
    #[inline]
    pub(super) fn distance(self, offset: IVec2) -> f64 {
        let offset = offset.abs();
        let extra = if self == Self::Four { 1.0 } else { DIAGONAL - 1.0 };
        f64::from(offset.max_element()) + extra * f64::from(offset.min_element())
    }
}

/// A set of indices into [`STEPS`].
#[derive(Clone, Copy, Default)]
pub struct Directions(pub u8);

impl Iterator for Directions {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let direction = self.0.trailing_zeros() as usize;
            self.0 &= self.0 - 1;
            direction & 7
        })
    }
}
