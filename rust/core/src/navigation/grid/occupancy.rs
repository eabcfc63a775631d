//! Cells that somebody stands on. A path goes round one if that is not far, and otherwise leads through, where one must wait.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Cell, Grid, GridError, Outcome, Path, Query, Search, astar};

/// An occupied cell's toll is part of its cost, so that every kind of search and every flow field pays it.
#[derive(Clone)]
pub struct Occupancy {
    toll: f32,
    /// Each occupied cell, with what it costs without the toll.
    cells: BTreeMap<[i32; 2], f32>,
}

impl Default for Occupancy {
    fn default() -> Self {
        Self { toll: 8.0, cells: BTreeMap::new() }
    }
}

impl Grid {
    pub fn is_occupied(&self, cell: Cell) -> bool {
        self.cost_without_toll(cell).is_some()
    }

    pub(super) fn cost_without_toll(&self, cell: Cell) -> Option<f32> {
        self.occupancy.cells.get(&cell.to_array()).copied()
    }

    pub fn set_occupied(&mut self, cell: Cell, is_occupied: bool) -> Result<(), GridError> {
        self.check(cell)?;
        if is_occupied != self.is_occupied(cell) {
            self.revision += 1;
            self.price(cell, self.cost(cell), is_occupied);
        }
        Ok(())
    }

    pub fn clear_occupied(&mut self) {
        let occupied = self.occupancy.clone();
        self.revision += u64::from(!occupied.cells.is_empty());
        occupied.cells.iter().for_each(|(&cell, &cost)| self.price(cell.into(), cost, false));
    }

    /// What an occupied cell costs on top of its own cost.
    pub fn toll(&self) -> f32 {
        self.occupancy.toll
    }

    pub fn set_toll(&mut self, toll: f32) -> Result<(), GridError> {
        Self::check_cost(toll)?;
        Arc::make_mut(&mut self.occupancy).toll = toll.abs();
        let occupied = self.occupancy.clone();
        self.revision += u64::from(!occupied.cells.is_empty());
        occupied.cells.iter().for_each(|(&cell, &cost)| self.price(cell.into(), cost, true));
        Ok(())
    }

    pub(super) fn price(&mut self, cell: Cell, cost: f32, is_occupied: bool) {
        if is_occupied {
            Arc::make_mut(&mut self.occupancy).cells.insert(cell.to_array(), cost);
        } else if self.is_occupied(cell) {
            Arc::make_mut(&mut self.occupancy).cells.remove(&cell.to_array());
        }
        let toll = if is_occupied { self.toll() } else { 0.0 };
        Arc::make_mut(&mut self.costs).set(&self.base.cells, cell, cost + toll);
        self.layers_mut().for_each(|layer| layer.forget_clusters_at(cell));
    }

    /// The open cells that are one step from `cell`.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let steps = self.contains(cell).then(|| self.terrain(1).steps(self.base.cells.index(cell)));
        steps.into_iter().flatten().map(move |direction| cell + super::step::STEPS[direction])
    }

    /// The first step of a cheapest way to `to`, or to as near as it gets. Cells that `is_taken` count as occupied too.
    /// `None` when it is there.
    pub fn first_step(&self, search: &mut Search, ends: [Cell; 2], is_taken: impl Fn(Cell) -> bool) -> Option<Cell> {
        let (query, mut path) = (Query { nearest: true, ..Query::default() }, Path::default());
        self.find(search, ends, &query, &mut path);
        let (&from, &to) = path.cells.first().zip(path.cells.last())?;
        let toll = |cell: Cell| if cell != to && is_taken(cell) && !self.is_occupied(cell) { self.toll() } else { 0.0 };
        if path.cells[1..].iter().any(|&cell| toll(cell) > 0.0) {
            path = Path { outcome: Outcome::Unreachable, ..Path::default() };
            let (terrain, go_on) = (self.terrain(1), AtomicBool::new(false));
            astar::search(
                &mut search.frontier,
                terrain,
                [from, to],
                &query,
                |cell| Some(toll(cell).into()),
                &go_on,
                &mut path,
            );
        }
        path.cells.into_iter().find(|&cell| cell != ends[0])
    }
}
