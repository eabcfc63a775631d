//! Moves thousands of points along a flow field, keeping them apart and out of walls.

use glam::{IVec2, Vec2};

use super::{FlowField, Layout, Shape};
use crate::base::spatial_hash::SpatialHash;

/// The most neighbors that a point checks in one bin. It bounds the work when a whole horde stands on one spot.
const MOST_PER_BIN: usize = 16;
/// How far a fully overlapped point is pushed, for each unit that it could walk.
const GIVE_WAY: f32 = 3.0;
/// A point stops walking when those ahead overlap it by this share of the spacing. So a queue waits, and does not
/// crush those at its head.
const HALTING_OVERLAP: f32 = 0.3;
/// The longest move between two tests for a wall, in cells.
const LONGEST_MOVE: f32 = 0.5;
/// No point takes more moves than this in one call, whatever distance is asked.
const MOST_MOVES: u32 = 256;
/// The golden angle, in radians. Points at exactly the same position separate in directions that are multiples of it.
const PARTING_TURN: f32 = 2.399_963;

/// Moves a crowd of plain points. It holds only working memory, and once that has grown a move allocates nothing.
#[derive(Default)]
pub struct Horde {
    /// Each point with its index. A bin is twice the spacing across, so four hold all of a point's neighbors.
    bins: SpatialHash<(Vec2, u32)>,
    /// The center of bin (0, 0).
    origin: Vec2,
}

impl Horde {
    /// Moves each position up to the `distance` for its index. With a `spacing` above 0, those closer than that push each other apart.
    /// Positions that are not finite stay as they are.
    pub fn advance(
        &mut self,
        field: &FlowField,
        layout: &Layout,
        positions: &mut [Vec2],
        distance: impl Fn(usize) -> f32,
        spacing: f32,
    ) {
        let cells = layout.for_agent(field.agent_size());
        let longest = cells.cell_size.min_element() * LONGEST_MOVE;
        if spacing > 0.0 {
            self.index(layout, positions, spacing);
        }
        for (id, position) in positions.iter_mut().enumerate().filter(|(_, position)| position.is_finite()) {
            let distance = distance(id);
            let moves = if distance > longest { ((distance / longest).ceil() as u32).min(MOST_MOVES) } else { 1 };
            let stride = (distance / moves as f32).min(longest);
            let (mut push, mut pace) = (Vec2::ZERO, 1.0);
            let mut heading = field.direction(layout, *position);
            if spacing > 0.0 {
                let mut blocked = 0.0_f32;
                self.each_overlap(id as u32, *position, spacing, |overlap| {
                    push += overlap;
                    blocked += if heading == Vec2::ZERO { overlap.length() } else { (-overlap.dot(heading)).max(0.0) };
                });
                // The push is limited to a quarter of the overlap in one call, or neighbors would swap places and
                // jitter.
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

    fn index(&mut self, layout: &Layout, positions: &[Vec2], spacing: f32) {
        self.origin = layout.origin + spacing;
        let entries = positions.iter().zip(0..).map(|(&position, id)| (position - self.origin, (position, id)));
        let side = (2 * positions.len()).isqrt().max(2);
        self.bins.fill(entries, 2.0 * spacing, side * side);
    }

    /// For each point too near, gives the direction away from it times the share of `spacing` that is missing.
    fn each_overlap(&self, id: u32, position: Vec2, spacing: f32, mut visit: impl FnMut(Vec2)) {
        let first = self.bins.cell(position - spacing - self.origin);
        for offset in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let members = self.bins.entries_in(first + offset);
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
    if cells.shape.has_six_sides() && field.is_open(cells.cell_at(position + motion)) {
        return position + motion;
    }
    let along =
        if cells.shape == Shape::Square { motion * Vec2::X } else { cells.to_world(cells.to_cells(motion) * Vec2::X) };
    for part in [along, motion - along] {
        if field.is_open(cells.cell_at(position + part)) {
            position += part;
        }
    }
    position
}
