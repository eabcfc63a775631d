//! Asking for a path, and the choice of search.

use std::num::NonZeroU32;
use std::sync::atomic::AtomicBool;

use super::hexagonal::Hexagonal;
use super::jump::Jump;
use super::{Cell, Footprint, Grid, MAX_WEIGHT, Moves, astar, hierarchy, line};
use crate::base::open_list::OpenList;

/// The options of a path search. The default asks for every cell of a cheapest path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// The weight on the A* heuristic, from 1 to [`MAX_WEIGHT`]. A higher one searches fewer cells, for a path that
    /// costs at most this many times the cheapest.
    pub weight: f32,
    /// The most cells to expand. With a cap the search is always plain A*, whose work it bounds.
    pub max_nodes: Option<NonZeroU32>,
    /// Moves a blocked start to the nearest open cell, and a goal out of reach to the nearest cell within reach.
    pub nearest: bool,
    pub agent_size: Footprint,
    /// Keeps only the corners that a straight line cannot skip.
    pub smooth: bool,
    pub hierarchical: bool,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            weight: 1.0,
            max_nodes: None,
            nearest: false,
            agent_size: Footprint::ONE,
            smooth: false,
            hierarchical: false,
        }
    }
}

/// How a path search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    Found,
    /// The path ends at the reachable cell nearest to the goal.
    Nearest,
    /// The cap was reached. The path ends at the cell nearest to the goal of those that were searched.
    Partial,
    #[default]
    Unreachable,
    Cancelled,
}

/// The result of a path search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub outcome: Outcome,
    /// Both ends included. Empty when unreachable or cancelled.
    pub cells: Vec<Cell>,
    /// The cost of the path from cell to cell, before any smoothing.
    pub cost: f64,
    /// Nodes that the search expanded.
    pub expanded: u32,
}

/// Working memory, for any grid. Once it and the [`Path`] have grown, a search allocates nothing. It holds no results.
#[derive(Default)]
pub struct Search {
    jump: Jump,
    hexagonal: Hexagonal,
    pub(super) frontier: OpenList<u32>,
    hierarchy: hierarchy::Scratch,
    totals: Vec<f64>,
}

impl Grid {
    /// Overwrites `path`. A cell outside the grid counts as solid.
    pub fn find(&self, search: &mut Search, ends: [Cell; 2], query: &Query, path: &mut Path) {
        self.find_unless(&AtomicBool::new(false), search, ends, query, path);
    }

    /// As [`Self::find`], but gives up when another thread sets `cancelled`.
    pub fn find_unless(
        &self,
        cancelled: &AtomicBool,
        search: &mut Search,
        asked: [Cell; 2],
        query: &Query,
        path: &mut Path,
    ) {
        path.cells.clear();
        (path.outcome, path.cost, path.expanded) = (Outcome::Unreachable, 0.0, 0);
        let Some(ends @ [from, to]) = self.usable_ends(asked, query) else { return };
        let weight = if query.weight >= 1.0 { query.weight.min(MAX_WEIGHT) } else { 1.0 };
        let query = &Query { weight, ..*query };
        let terrain = self.terrain(query.agent_size);
        let uncapped = query.max_nodes.is_none();
        if from == to {
            path.cells.push(from);
            path.outcome = Outcome::Found;
        } else if uncapped && self.moves == Moves::Six && self.costs.is_uniform(terrain.cells) {
            search.hexagonal.search(terrain, ends, cancelled, path);
            path.cost *= terrain.lowest_cost();
        } else if uncapped && self.uses_blocks(query) && (to - from).abs().max_element() >= hierarchy::SHORTEST_SPAN {
            let memory = (&mut search.frontier, &mut search.hierarchy);
            self.layer(query.agent_size).hierarchy().search(memory, terrain, ends, query, cancelled, path);
        } else if uncapped && self.costs.is_uniform(terrain.cells) {
            search.jump.search(terrain.cells, self.moves, ends, weight, cancelled, path);
            path.cost *= terrain.lowest_cost();
        } else {
            astar::search(&mut search.frontier, terrain, ends, query, |_| Some(0.0), cancelled, path);
        }
        if path.outcome == Outcome::Found && to != asked[1] {
            path.outcome = Outcome::Nearest;
        }
        if query.smooth {
            line::pull(terrain, &mut path.cells, &mut search.totals, |_, _| true);
        }
    }

    /// Builds the components and clusters that `query` needs ahead of time, instead of during the first search.
    pub fn prepare(&self, search: &mut Search, query: &Query) {
        let layer = self.layer(query.agent_size);
        if let Some(cell) = self.nearest_open(Cell::ZERO, query.agent_size) {
            layer.component(cell);
        }
        if self.uses_blocks(query) {
            layer.hierarchy().build_all(self.terrain(query.agent_size), &mut search.hierarchy);
        }
    }

    fn uses_blocks(&self, query: &Query) -> bool {
        query.hierarchical && self.moves != Moves::Six
    }

    /// The start and goal to search between, moved if the query allows it. `None` if no path can join them.
    fn usable_ends(&self, [from, to]: [Cell; 2], query: &Query) -> Option<[Cell; 2]> {
        if !query.nearest {
            return self.connects(from, to, query.agent_size).then_some([from, to]);
        }
        let layer = self.layer(query.agent_size);
        let from = self.nearest_open(from, query.agent_size)?;
        let component = layer.component(from);
        Some([from, layer.cells.nearest(to, |cell| layer.component(cell) == component)?])
    }
}
