//! The eight directions, and which of them a cell's neighbors allow.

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

/// The steps to a hexagon's six neighbors, in order round it.
pub const RING: [usize; 6] = [0, 1, 5, 2, 3, 7];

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

/// The same for hexagons, which have no corners to cut.
const ALLOWED_SIX: [u8; 512] = {
    let mut table = [0; 512];
    let mut index = 0;
    while index < 512 * RING.len() {
        let (block, direction) = (index / RING.len(), RING[index % RING.len()]);
        table[block] |= (is_open(block, direction) as u8) << direction;
        index += 1;
    }
    table
};

/// Whether the neighbor in a direction is open, in a block from `Cells::block`.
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

/// How many neighbors a path may step to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    Four,
    Six,
    Eight,
}

impl Moves {
    #[inline]
    pub(super) const fn allowed(self, block: usize) -> Directions {
        Directions(match self {
            Self::Four => ALLOWED[block] & 0x0f,
            Self::Six => ALLOWED_SIX[block],
            Self::Eight => ALLOWED[block],
        })
    }

    /// Of a step, in cells.
    #[inline]
    pub(super) fn length(self, direction: usize) -> f64 {
        if self == Self::Six { 1.0 } else { length(direction) }
    }

    /// The length of the shortest path over open ground: Manhattan, hexagonal or octile.
    #[inline]
    pub(super) fn distance(self, offset: IVec2) -> f64 {
        if self == Self::Six {
            return offset.abs().max_element().max(offset.element_sum().abs()).into();
        }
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
