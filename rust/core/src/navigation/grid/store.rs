//! A grid's cells as bytes, all little-endian:
//!
//! | bytes | hold |
//! |---|---|
//! | 1 | the format's version |
//! | 2 + 2 | the width and the height |
//! | one for 8 cells | a bit for each cell, row by row and lowest first, set where it is solid |
//! | 4 + 4, repeated | a number of cells, and the cost that they share as a float |

use glam::IVec2;

use super::{Cell, Grid, GridError, cells_in};

const VERSION: u8 = 1;

impl Grid {
    pub fn to_bytes(&self) -> Vec<u8> {
        let size = self.size();
        let mut solid = vec![0_u8; (size.element_product() as usize).div_ceil(8)];
        let mut runs: Vec<(u32, f32)> = Vec::new();
        for (at, cell) in cells_in(Cell::ZERO, size).enumerate() {
            solid[at / 8] |= u8::from(!self.is_open(cell)) << (at % 8);
            match runs.last_mut() {
                Some((count, cost)) if *cost == self.cost(cell) => *count += 1,
                _ => runs.push((1, self.cost(cell))),
            }
        }
        let mut bytes = vec![VERSION];
        bytes.extend([size.x as u16, size.y as u16].into_iter().flat_map(u16::to_le_bytes));
        bytes.extend(solid);
        bytes.extend(runs.into_iter().flat_map(|(count, cost)| [count, cost.to_bits()]).flat_map(u32::to_le_bytes));
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, GridError> {
        let (size, rest) = match *bytes {
            [VERSION, x0, x1, y0, y1, ref rest @ ..] => {
                (IVec2::new(u16::from_le_bytes([x0, x1]).into(), u16::from_le_bytes([y0, y1]).into()), rest)
            }
            [version, ..] if version > VERSION => return Err(GridError::Version(version)),
            _ => return Err(GridError::Damaged),
        };
        let count = size.x as usize * size.y as usize;
        let (solid, runs) = rest.split_at_checked(count.div_ceil(8)).ok_or(GridError::Damaged)?;
        let (runs, []) = runs.as_chunks::<8>() else { return Err(GridError::Damaged) };
        let runs = runs.iter().map(|&run| u64::from_le_bytes(run)).map(|run| (run as u32, (run >> 32) as u32));
        if runs.clone().map(|run| u64::from(run.0)).sum::<u64>() != count as u64 {
            return Err(GridError::Damaged);
        }
        let mut grid = Self::from_words(size, |first| {
            let at = (first.y * size.x + first.x) as usize;
            let bits = solid[at / 8..].iter().take(8).rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            !(bits >> (at % 8)) as u32
        })?;
        let mut start = 0;
        for (count, cost) in runs.map(|(count, cost)| (count as i32, f32::from_bits(cost))) {
            if cost != 1.0 {
                for at in start..start + count {
                    grid.set_cost(Cell::new(at % size.x, at / size.x), cost).map_err(|_| GridError::Damaged)?;
                }
            }
            start += count;
        }
        Ok(grid)
    }
}
