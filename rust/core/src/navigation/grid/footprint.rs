//! How many cells an agent covers.

use glam::IVec2;

use super::MAX_AGENT_SIZE;

/// Columns and rows, each from 1 to [`MAX_AGENT_SIZE`]. The agent stands on the middle cell, or on the first of the middle ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint(IVec2);

impl Footprint {
    pub const ONE: Self = Self(IVec2::ONE);
    /// How many different ones there are.
    pub(super) const COUNT: usize = (MAX_AGENT_SIZE as usize).pow(2);

    #[inline]
    pub fn new(sides: IVec2) -> Self {
        Self(sides.clamp(IVec2::ONE, IVec2::splat(MAX_AGENT_SIZE.into())))
    }

    #[inline]
    pub fn sides(self) -> IVec2 {
        self.0
    }

    pub(super) fn index(self) -> usize {
        (self.0 - 1).dot(IVec2::new(1, MAX_AGENT_SIZE.into())) as usize
    }
}

/// A square one.
impl From<u8> for Footprint {
    #[inline]
    fn from(side: u8) -> Self {
        Self::new(IVec2::splat(side.into()))
    }
}
