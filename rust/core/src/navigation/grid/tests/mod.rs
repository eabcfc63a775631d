//! Searches are compared with a plain Dijkstra that shares no code with them.

mod fields;
mod navmesh;
mod properties;
mod published;
mod queries;
mod shapes;
mod storage;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::*;
use crate::base::random::Random;

/// `#` is solid, and a digit is a cost.
fn drawn(rows: &[&str]) -> Grid {
    let mark = |cell: Cell| char::from(rows[cell.y as usize].as_bytes()[cell.x as usize]);
    let mut grid =
        Grid::from_fn(IVec2::new(rows[0].len() as i32, rows.len() as i32), |cell| mark(cell) != '#').unwrap();
    for cell in cells_in(Cell::ZERO, grid.size()) {
        grid.set_cost(cell, mark(cell).to_digit(10).unwrap_or(1) as f32).unwrap();
    }
    grid
}

fn any_cell(random: &mut Random, size: IVec2) -> Cell {
    Cell::new(random.below(size.x as usize) as i32, random.below(size.y as usize) as i32)
}

/// Noise and long walls, and patches of each of the `costs`.
fn any_grid(random: &mut Random, size: IVec2, costs: &[f32]) -> Grid {
    let density = [0.0, 0.02, 0.1, 0.2, 0.35][random.below(5)];
    let mut grid = Grid::from_fn(size, |_| random.unit() >= density).unwrap();
    let block = |random: &mut Random, most: IVec2| {
        let first = any_cell(random, size);
        cells_in(first, (first + 1 + any_cell(random, most)).min(size))
    };
    for wall in 0..random.below(8) {
        let most = if wall % 2 == 0 { size.with_y(1) } else { size.with_x(1) };
        block(random, most).for_each(|cell| grid.set_solid(cell, true).unwrap());
    }
    for &cost in costs.iter().cycle().take(8 * costs.len()) {
        block(random, size / 4 + 1).for_each(|cell| grid.set_cost(cell, cost).unwrap());
    }
    grid
}

fn find(grid: &Grid, from: impl Into<Cell>, to: impl Into<Cell>, query: Query) -> Path {
    let mut path = Path::default();
    grid.find(&mut Search::default(), [from.into(), to.into()], &query, &mut path);
    path
}

fn fits(grid: &Grid, cell: Cell, agent_size: u8) -> bool {
    let first = cell - (i32::from(agent_size) - 1) / 2;
    cells_in(first, first + i32::from(agent_size)).all(|cell| grid.is_open(cell))
}

fn step_cost(grid: &Grid, from: Cell, to: Cell, agent_size: u8) -> Option<f64> {
    let squared = from.distance_squared(to);
    if grid.moves() == Moves::Six {
        let is_near = squared == 1 || squared == 2 && (to - from).element_sum() == 0;
        return (is_near && grid.is_open(from) && grid.is_open(to)).then(|| grid.cost(to).into());
    }
    let near = squared == 1 || squared == 2 && grid.moves() == Moves::Eight;
    let clear = || [from, to, from.with_x(to.x), from.with_y(to.y)].iter().all(|&cell| fits(grid, cell, agent_size));
    (near && clear()).then(|| f64::from(squared).sqrt() * f64::from(grid.cost(to)))
}

/// Panics on an illegal step.
fn walk(grid: &Grid, cells: &[Cell], agent_size: u8) -> f64 {
    cells.windows(2).map(|leg| step_cost(grid, leg[0], leg[1], agent_size).expect("a legal step")).sum()
}

/// The cheapest cost from each cell to any of the goals.
fn dijkstra(grid: &Grid, goals: &[Cell], agent_size: u8) -> impl Fn(Cell) -> f64 + use<> {
    let width = grid.size().x;
    let slot = move |cell: Cell| (cell.y * width + cell.x) as usize;
    let mut costs = vec![f64::INFINITY; grid.size().element_product() as usize];
    let goals = goals.iter().filter(|&&goal| fits(grid, goal, agent_size));
    let mut open: BinaryHeap<_> = goals.map(|goal| Reverse((0, goal.to_array()))).collect();
    while let Some(Reverse((bits, cell))) = open.pop() {
        let (cost, cell) = (f64::from_bits(bits), Cell::from(cell));
        if costs[slot(cell)].is_infinite() {
            costs[slot(cell)] = cost;
            for before in cells_in(cell - 1, cell + 2) {
                let step = step_cost(grid, before, cell, agent_size).filter(|_| costs[slot(before)].is_infinite());
                open.extend(step.map(|step| Reverse(((cost + step).to_bits(), before.to_array()))));
            }
        }
    }
    move |cell| costs[slot(cell)]
}

#[track_caller]
fn assert_same_cost(actual: f64, expected: f64) {
    assert!(
        actual == expected || (actual - expected).abs() <= 1e-7 * actual.min(expected),
        "{actual} is not {expected}"
    );
}
