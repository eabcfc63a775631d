//! Placing the states of a machine's graph. Lengths are in pixels, with Y down.
//!
//! States that the user has placed stay where they are. If none is placed, they take cells of a grid, chosen by local
//! search for short arrows that do not cross, and the grid grows until the labels have room and detours are short.

#[cfg(test)]
mod tests;

use glam::{IVec2, Vec2};

use super::routing::{self, Area, Arrow, Route};
use crate::base::geometry::segments_cross;
use crate::base::random::Random;

/// The least room between the boxes of neighboring cells.
const SPACING: Vec2 = Vec2::new(40.0, 16.0);
/// The multiples of the least cell that are tried, in the order of their [`GROWTH_COST`].
const GROWTHS: [Vec2; 8] = [
    Vec2::new(1.0, 1.0),
    Vec2::new(1.0, 1.3),
    Vec2::new(1.0, 1.7),
    Vec2::new(1.2, 1.5),
    Vec2::new(1.1, 2.2),
    Vec2::new(1.4, 2.0),
    Vec2::new(1.7, 2.7),
    Vec2::new(2.2, 3.8),
];
/// What growth along each axis costs, against the mean square of the arrows' detours. The panel is short of width.
const GROWTH_COST: Vec2 = Vec2::new(1600.0, 400.0);
/// With more lines than this, the search ignores crossings, whose count takes time in the square of the lines.
const MOST_UNTANGLED: usize = 40;
/// Bounds the search, in tests of a line against a line or a state.
const MOST_WORK: usize = 1_500_000;
const MOST_MOVES: usize = 4000;

/// A box of the graph. It has a center if the user has placed it.
#[derive(Clone, Copy)]
pub struct State {
    pub size: Vec2,
    pub centre: Option<Vec2>,
}

/// The box of each state and the route of each arrow. An arrow whose end is no state is left out.
pub fn graph(states: &[State], arrows: &[Arrow]) -> (Vec<Area>, Vec<Route>) {
    let arrows: Vec<Arrow> = arrows.iter().copied().filter(|it| it.from.max(it.to) < states.len()).collect();
    let widest = states.iter().fold(Vec2::ZERO, |most, state| most.max(state.size));
    let label = arrows.iter().fold(Vec2::ZERO, |most, arrow| most.max(arrow.labels[0]));
    let cell = widest + label + SPACING;
    if states.iter().any(|state| state.centre.is_some()) {
        let boxes = fill_in(states, cell);
        let routes = routing::route(&boxes, &arrows).0;
        return (boxes, routes);
    }
    let cells = choose_cells(states.len(), &arrows);
    let growths = if arrows.len() > 2 * MOST_UNTANGLED { &GROWTHS[GROWTHS.len() - 1..] } else { &GROWTHS[..] };
    let (mut graph, mut least) = (Default::default(), f32::INFINITY);
    for &growth in growths {
        if growth.dot(GROWTH_COST) >= least {
            break;
        }
        let place = |(at, state): (&IVec2, &State)| Area {
            centre: at.as_vec2() * (cell * growth).round(),
            half: state.size / 2.0,
        };
        let boxes: Vec<Area> = cells.iter().zip(states).map(place).collect();
        let (routes, is_clear) = routing::route(&boxes, &arrows);
        let detours = routes.iter().map(|route| route.detour.powi(2)).sum::<f32>() / routes.len().max(1) as f32;
        let cost = if is_clear { growth.dot(GROWTH_COST) + detours } else { f32::INFINITY };
        if cost <= least {
            (graph, least) = ((boxes, routes), cost);
        }
    }
    graph
}

/// Gives each state that has no place, or that has another's as a copy does, the free place nearest to the others.
fn fill_in(states: &[State], cell: Vec2) -> Vec<Area> {
    let own_place = |(index, state): (usize, &State)| {
        let centre = state.centre.filter(|_| states[..index].iter().all(|other| other.centre != state.centre))?;
        Some(Area { centre, half: state.size / 2.0 })
    };
    let mut boxes: Vec<Option<Area>> = states.iter().enumerate().map(own_place).collect();
    let middle = boxes.iter().flatten().map(|it| it.centre).sum::<Vec2>() / boxes.iter().flatten().count() as f32;
    let ring = |far: i32| {
        let square = (-far..=far).flat_map(move |x| (-far..=far).map(move |y| IVec2::new(-x, -y)));
        let mut ring: Vec<IVec2> = square.filter(|step| step.abs().max_element() == far).collect();
        ring.sort_by_key(|step| step.length_squared());
        ring
    };
    let mut places = (0..).flat_map(ring).map(|step| (middle + step.as_vec2() * cell / 2.0).round());
    for (index, state) in states.iter().enumerate() {
        if boxes[index].is_none() {
            let room = |centre| Area { centre, half: cell * 0.9 - state.size / 2.0 };
            let centre = places.find(|&centre| boxes.iter().flatten().all(|other| !other.overlaps(room(centre))));
            boxes[index] = centre.map(|centre| Area { centre, half: state.size / 2.0 });
        }
    }
    boxes.into_iter().flatten().collect()
}

/// A cell for each state, by threshold accepting: two cells swap their contents unless that makes things much worse.
fn choose_cells(count: usize, arrows: &[Arrow]) -> Vec<IVec2> {
    let mut lines: Vec<[usize; 2]> = arrows.iter().map(|it| [it.from.min(it.to), it.from.max(it.to)]).collect();
    lines.retain(|line| line[0] != line[1]);
    lines.sort_unstable();
    lines.dedup();
    let columns = ((count as f32 * 1.2).sqrt().ceil() as usize).max(1);
    let rows = (count + count / 4).div_ceil(columns);
    // The first `count` are taken. Rows run to and fro, so that states that follow each other start as neighbors.
    let snake = |index: usize| {
        let (column, row) = (index % columns, index / columns);
        IVec2::new(if row % 2 == 0 { column } else { columns - 1 - column } as i32, row as i32)
    };
    let mut cells: Vec<IVec2> = (0..columns * rows).map(snake).collect();
    let work = count + lines.len() * if lines.len() > MOST_UNTANGLED { 1 } else { lines.len() / 2 + count };
    let moves = if count < 2 { 0 } else { (MOST_WORK / work).min(MOST_MOVES) };
    let (mut random, mut cost) = (Random::new(1), layout_cost(&cells[..count], &lines));
    let mut best = (cost, cells[..count].to_vec());
    for made in 0..moves {
        let (one, other) = (random.below(count), random.below(cells.len()));
        cells.swap(one, other);
        let new_cost = layout_cost(&cells[..count], &lines);
        if new_cost > cost + 2.0 * (1.0 - made as f32 / moves as f32) {
            cells.swap(one, other);
            continue;
        }
        cost = new_cost;
        if cost < best.0 {
            best = (cost, cells[..count].to_vec());
        }
    }
    best.1
}

/// The lines' lengths, their crossings and the states that they run through, the area, and how far in the start is.
fn layout_cost(cells: &[IVec2], lines: &[[usize; 2]]) -> f32 {
    let Some(&first) = cells.first() else { return 0.0 };
    let (low, high) = cells.iter().fold((first, first), |(low, high), &cell| (low.min(cell), high.max(cell)));
    let (size, start) = ((high - low + 1).as_vec2(), (first - low).as_vec2());
    let mut cost = size.x * size.y * 0.15 + start.x * 1.2 + start.y * 0.1;
    let ends = |line: &[usize; 2]| line.map(|state| cells[state].as_vec2());
    for (index, line) in lines.iter().enumerate() {
        let [a, b] = ends(line);
        // A level arrow has more room for its label than an upright one.
        cost += ((b - a) * Vec2::new(1.0, 1.15)).length();
        if lines.len() <= MOST_UNTANGLED {
            let is_on_it = |at: Vec2| (b - a).perp_dot(at - a) == 0.0 && (at - a).dot(at - b) < 0.0;
            let crosses = |other: &&[usize; 2]| {
                !other.iter().any(|state| line.contains(state)) && segments_cross([a, b], ends(other))
            };
            cost += cells.iter().filter(|cell| is_on_it(cell.as_vec2())).count() as f32 * 2.0;
            cost += lines[..index].iter().filter(crosses).count() as f32 * 1.5;
        }
    }
    cost
}
