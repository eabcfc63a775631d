//! Automatic layout of a state machine's diagram.
//!
//! States are placed on a circle, where no straight arrow passes through a third state. So nobody has to arrange them,
//! and no positions are stored.

use std::f32::consts::TAU;

use glam::Vec2;

/// With more states or arrows than this the authored order is kept, as the search is cubic in the number of states.
const MOST_ARRANGED: (usize, usize) = (16, 48);

/// Each state's point on the unit circle, with Y down. The first is on the left. `arrows` are pairs of indices.
pub fn ring(count: usize, arrows: &[(usize, usize)]) -> Vec<Vec2> {
    let mut lines: Vec<_> = arrows.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
    lines.retain(|&(a, b)| a != b && b < count);
    lines.sort_unstable();
    lines.dedup();
    let mut positions: Vec<usize> = (0..count).collect();
    if count <= MOST_ARRANGED.0 && lines.len() <= MOST_ARRANGED.1 {
        while let Some(better) = improve(&positions, &lines) {
            positions = better;
        }
    }
    let point = |seat| if count == 1 { Vec2::ZERO } else { -Vec2::from_angle(TAU * seat as f32 / count as f32) };
    positions.into_iter().map(point).collect()
}

fn improve(positions: &[usize], lines: &[(usize, usize)]) -> Option<Vec<usize>> {
    let swaps = (1..positions.len()).flat_map(|a| (1..a).map(move |b| (a, b)));
    let swapped = swaps.map(|(a, b)| {
        let mut positions = positions.to_vec();
        positions.swap(a, b);
        positions
    });
    swapped
        .min_by_key(|positions| layout_cost(positions, lines))
        .filter(|best| layout_cost(best, lines) < layout_cost(positions, lines))
}

/// The cost of a layout: the number of crossings, then the total distance that the lines span round the circle.
fn layout_cost(positions: &[usize], lines: &[(usize, usize)]) -> (usize, usize) {
    let chords: Vec<_> =
        lines.iter().map(|&(a, b)| (positions[a].min(positions[b]), positions[a].max(positions[b]))).collect();
    let crossed_by = |&(a, b): &(usize, usize)| chords.iter().filter(|&&(c, d)| a < c && c < b && b < d).count();
    (chords.iter().map(crossed_by).sum(), chords.iter().map(|(a, b)| (b - a).min(positions.len() + a - b)).sum())
}
