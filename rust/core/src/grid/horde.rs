//! Moves thousands of points along a flow field, keeping them apart and out of walls.

use glam::{IVec2, Vec2};

use super::{FlowField, Layout};

/// Members of one bin that each point looks at. It bounds the work when a whole horde stands on one spot.
const MOST_PER_BIN: usize = 16;
/// How far a point on top of another gives way, for each unit that it could walk.
const GIVE_WAY: f32 = 3.0;
/// A point stops walking when those ahead overlap it by this share of the spacing. So a queue waits, and does not
/// crush those at its head.
const HALTING_OVERLAP: f32 = 0.3;
/// The longest move between two tests for a wall, in cells.
const LONGEST_MOVE: f32 = 0.5;
/// No point takes more moves than this in one call, whatever distance is asked.
const MOST_MOVES: u32 = 256;
/// Turns by the golden angle, to give points on the very same spot different ways to part.
const PARTING_TURN: f32 = 2.399_963;

/// Working memory. Once it has grown, a move allocates nothing.
#[derive(Default)]
pub struct Horde {
    /// Where each bin begins in `sorted`. Bins are squares of the plane, wrapped around a table.
    starts: Vec<u32>,
    sorted: Vec<(Vec2, u32)>,
    side: i32,
}

impl Horde {
    /// Moves each position up to `distance`. With a `spacing` above 0, those closer than that push each other apart.
    /// Positions that are not finite stay as they are.
    pub fn advance(&mut self, field: &FlowField, layout: &Layout, positions: &mut [Vec2], distance: f32, spacing: f32) {
        let cells = layout.for_agent(field.agent_size());
        let longest = cells.cell_size.min_element() * LONGEST_MOVE;
        let moves = ((distance / longest).ceil() as u32).clamp(1, MOST_MOVES);
        let stride = (distance / moves as f32).min(longest);
        let bins = Layout { origin: layout.origin, cell_size: Vec2::splat(2.0 * spacing) };
        if spacing > 0.0 {
            self.sort(&bins, positions);
        }
        for (id, position) in positions.iter_mut().enumerate().filter(|(_, position)| position.is_finite()) {
            let (mut push, mut pace) = (Vec2::ZERO, 1.0);
            let mut heading = field.direction(layout, *position);
            if spacing > 0.0 {
                let mut blocked = 0.0_f32;
                self.each_overlap(&bins, id as u32, *position, spacing, |overlap| {
                    push += overlap;
                    blocked += if heading == Vec2::ZERO { overlap.length() } else { (-overlap.dot(heading)).max(0.0) };
                });
                // Well under the whole overlap in one call, or neighbours would swap places and shake.
                push *= (GIVE_WAY * stride).min(0.25 * spacing / moves as f32);
                pace = (1.0 - blocked / HALTING_OVERLAP).max(0.0);
            }
            for done in 0..moves {
                if done > 0 {
                    heading = field.direction(layout, *position);
                }
                let walk = if heading == Vec2::ZERO {
                    field
                        .waypoint(layout, *position)
                        .map_or(Vec2::ZERO, |goal| (goal - *position).clamp_length_max(stride))
                } else {
                    heading * stride
                };
                *position = if field.is_open(cells.cell_at(*position)) {
                    slide(field, &cells, *position, (walk * pace + push).clamp_length_max(stride))
                } else {
                    *position + walk
                };
            }
        }
    }

    fn bin(&self, square: IVec2) -> usize {
        ((square.y & (self.side - 1)) * self.side + (square.x & (self.side - 1))) as usize
    }

    /// A counting sort.
    fn sort(&mut self, bins: &Layout, positions: &[Vec2]) {
        self.side = (2 * positions.len()).isqrt().next_power_of_two().max(2) as i32;
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 1, 0);
        for &position in positions {
            let bin = self.bin(bins.cell_at(position));
            self.starts[bin] += 1;
        }
        for bin in 1..self.starts.len() {
            self.starts[bin] += self.starts[bin - 1];
        }
        self.sorted.resize(positions.len(), (Vec2::ZERO, 0));
        for (id, &position) in positions.iter().enumerate() {
            let bin = self.bin(bins.cell_at(position));
            self.starts[bin] -= 1;
            self.sorted[self.starts[bin] as usize] = (position, id as u32);
        }
    }

    /// For each point too near, gives the direction away from it times the share of `spacing` that is missing.
    fn each_overlap(&self, bins: &Layout, id: u32, position: Vec2, spacing: f32, mut visit: impl FnMut(Vec2)) {
        let first = bins.cell_at(position - spacing);
        for offset in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let bin = self.bin(first.wrapping_add(offset));
            let members = &self.sorted[self.starts[bin] as usize..self.starts[bin + 1] as usize];
            // Each point of a packed bin looks at a different part of it.
            let skipped =
                if members.len() > MOST_PER_BIN { id as usize % (members.len() - MOST_PER_BIN + 1) } else { 0 };
            for &(other, other_id) in members[skipped..].iter().take(MOST_PER_BIN) {
                let away = position - other;
                let squared = away.length_squared();
                if squared < spacing * spacing && other_id != id {
                    visit(if squared > 0.0 {
                        away * (squared.sqrt().recip() - spacing.recip())
                    } else {
                        Vec2::from_angle(id as f32 * PARTING_TURN)
                    });
                }
            }
        }
    }
}

/// One axis at a time, so that a point slides along a wall and never slips between two corners.
fn slide(field: &FlowField, cells: &Layout, mut position: Vec2, motion: Vec2) -> Vec2 {
    for part in [motion * Vec2::X, motion * Vec2::Y] {
        if field.is_open(cells.cell_at(position + part)) {
            position += part;
        }
    }
    position
}
