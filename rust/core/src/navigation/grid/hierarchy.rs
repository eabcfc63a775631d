//! Hierarchical A* (after Botea, Müller and Schaeffer).
//!
//! The grid is cut into square clusters, each of which knows the cost between every two of its portals. A search over
//! portals picks a corridor of clusters, and A* finds the cheapest path within that corridor. So the path need not
//! pass through the portals themselves, which is where most of the usual error comes from.
//!
//! A cluster is built when a search first enters it, and forgotten when one of its cells changes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::layer::Terrain;
use super::step::{self, Directions, STEPS};
use super::{Cell, Outcome, Path, Query, astar, cells_in};
use crate::base::open_list::OpenList;

/// Cells along a cluster's side.
const SIDE: i32 = 16;
/// A wider opening between two clusters gets several portals.
const PORTAL_WIDTH: i32 = 8;
/// Ends closer than this many cells are searched directly: it is as quick, and a detour would show most there.
pub const SHORTEST_SPAN: i32 = 2 * SIDE;

/// The clusters of a grid, each built when a search first needs it.
#[derive(Clone)]
pub struct Hierarchy {
    /// How many clusters there are along each side.
    size: IVec2,
    clusters: Vec<OnceLock<Arc<Cluster>>>,
}

/// A square of cells, with its portals and the costs between them.
struct Cluster {
    /// Each cell by which a path may leave, with the steps that lead out.
    portals: Vec<(Cell, Directions)>,
    /// For each portal, the cost to each portal without leaving the cluster.
    costs: Vec<f32>,
}

/// Working memory of a hierarchical search.
#[derive(Default)]
pub struct Scratch {
    flood: OpenList<u32>,
    /// For each portal of the goal's cluster, the cost to the goal.
    to_goal: Vec<f64>,
    /// For each cluster, whether the final A* may enter it.
    corridor: Vec<bool>,
}

impl Hierarchy {
    pub fn new(cells: IVec2) -> Self {
        let size = (cells + SIDE - 1) / SIDE;
        Self { size, clusters: vec![OnceLock::new(); size.element_product() as usize] }
    }

    /// Drops the cluster of a changed cell. For a cell on a border it drops the cluster across it too, whose portals
    /// depend on the cell.
    pub fn forget(&mut self, cell: Cell) {
        for step in &STEPS[..4] {
            let slot = self.slot((cell + *step).clamp(Cell::ZERO, self.size * SIDE - 1));
            self.clusters[slot].take();
        }
    }

    pub fn build_all(&self, terrain: Terrain, scratch: &mut Scratch) {
        for place in cells_in(IVec2::ZERO, self.size) {
            self.cluster(terrain, place * SIDE, &mut scratch.flood);
        }
    }

    #[cfg(test)]
    pub fn built(&self) -> usize {
        self.clusters.iter().filter_map(OnceLock::get).count()
    }

    #[inline]
    fn slot(&self, cell: Cell) -> usize {
        (cell.y / SIDE * self.size.x + cell.x / SIDE) as usize
    }

    fn cluster(&self, terrain: Terrain, cell: Cell, flood: &mut OpenList<u32>) -> &Cluster {
        self.clusters[self.slot(cell)].get_or_init(|| Arc::new(Cluster::new(terrain, cell / SIDE * SIDE, flood)))
    }

    /// Fills `path`. The ends must be open, and in different clusters.
    pub fn search(
        &self,
        (frontier, scratch): (&mut OpenList<u32>, &mut Scratch),
        terrain: Terrain,
        [from, to]: [Cell; 2],
        query: &Query,
        cancelled: &AtomicBool,
        path: &mut Path,
    ) {
        let Scratch { flood, to_goal, corridor } = scratch;
        let cells = terrain.cells;
        let (start, goal) = (cells.index(from), cells.index(to));
        let scale = terrain.lowest_cost() * f64::from(query.weight);
        let offer = |frontier: &mut OpenList<u32>, cell: Cell, parent: usize, cost: f64| {
            if cost.is_finite() {
                frontier.offer_step(cells.index(cell), parent, cost, || scale * terrain.moves.distance(to - cell));
            }
        };

        let (first, last) = (self.cluster(terrain, from, flood), self.cluster(terrain, to, flood));
        flood_cluster(terrain, to, Flow::Inward, flood);
        to_goal.clear();
        to_goal.extend(last.portals.iter().map(|portal| flood.cost(local(portal.0))));
        flood_cluster(terrain, from, Flow::Outward, flood);
        frontier.restart(cells.index_count(), start);
        for &(portal, _) in &first.portals {
            offer(frontier, portal, start, flood.cost(local(portal)));
        }

        loop {
            let Some((index, cost)) = frontier.pop() else { return };
            if index == goal {
                break;
            }
            if cancelled.load(Ordering::Relaxed) {
                return path.outcome = Outcome::Cancelled;
            }
            path.expanded += 1;
            let cell = cells.cell(index);
            let cluster = self.cluster(terrain, cell, flood);
            let Some(at) = cluster.portals.iter().position(|portal| portal.0 == cell) else { continue };
            for (portal, &across) in cluster.portals.iter().zip(&cluster.costs[at * cluster.portals.len()..]) {
                offer(frontier, portal.0, index, cost + f64::from(across));
            }
            for direction in cluster.portals[at].1 {
                offer(frontier, cell + STEPS[direction], index, cost + terrain.cost(cells.neighbour(index, direction)));
            }
            if std::ptr::eq(cluster, last) {
                offer(frontier, to, index, cost + to_goal[at]);
            }
        }

        corridor.clear();
        corridor.resize(self.clusters.len(), false);
        for index in frontier.trace(goal) {
            corridor[self.slot(cells.cell(index))] = true;
        }
        astar::search(
            frontier,
            terrain,
            [from, to],
            query,
            |cell| corridor[self.slot(cell)].then_some(0.0),
            cancelled,
            path,
        );
    }
}

impl Cluster {
    fn new(terrain: Terrain, corner: Cell, flood: &mut OpenList<u32>) -> Self {
        let mut portals: Vec<(Cell, Directions)> = Vec::new();
        for (direction, &out) in STEPS[..4].iter().enumerate() {
            for cell in crossings(terrain, corner + out.max(IVec2::ZERO) * (SIDE - 1), out) {
                match portals.iter_mut().find(|portal| portal.0 == cell) {
                    Some(portal) => portal.1.0 |= 1 << direction,
                    None => portals.push((cell, Directions(1 << direction))),
                }
            }
        }
        let mut costs = Vec::with_capacity(portals.len() * portals.len());
        for &(from, _) in &portals {
            flood_cluster(terrain, from, Flow::Outward, flood);
            costs.extend(portals.iter().map(|to| flood.cost(local(to.0)) as f32));
        }
        Self { portals, costs }
    }
}

/// The cheapest cell of each opening in the border that begins at `first`. The clusters on both sides find the same.
fn crossings(terrain: Terrain, first: Cell, out: IVec2) -> impl Iterator<Item = Cell> {
    let cells = terrain.cells;
    let at = move |along: i32| first + (1 - out.abs()) * along;
    let is_open = move |along: &i32| cells.is_open(at(*along)) && cells.is_open(at(*along) + out);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..SIDE).find(is_open)?;
        end = start + (start..SIDE.min(start + PORTAL_WIDTH)).take_while(is_open).count() as i32;
        let cheapest = (start..end).min_by_key(|&along| {
            let cost = terrain.cost(cells.index(at(along))) + terrain.cost(cells.index(at(along) + out));
            (cost.to_bits(), (2 * along + 1 - start - end).abs())
        });
        cheapest.map(at)
    })
}

/// Whether costs are measured from a cell or to it. They differ, because a step costs what the cell that it enters
/// does.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Outward,
    Inward,
}

/// A cell's number within its cluster.
fn local(cell: Cell) -> usize {
    (cell.y % SIDE * SIDE + cell.x % SIDE) as usize
}

/// Leaves in `flood` the cost between `source` and each cell of its cluster.
fn flood_cluster(terrain: Terrain, source: Cell, flow: Flow, flood: &mut OpenList<u32>) {
    let corner = source / SIDE * SIDE;
    flood.restart((SIDE * SIDE) as usize, local(source));
    while let Some((node, cost)) = flood.pop() {
        let offset = IVec2::new(node as i32 % SIDE, node as i32 / SIDE);
        let index = terrain.cells.index(corner + offset);
        for direction in terrain.steps(index) {
            let next = offset + STEPS[direction];
            if next.min_element() >= 0 && next.max_element() < SIDE {
                let entered = if flow == Flow::Outward { terrain.cells.neighbour(index, direction) } else { index };
                flood.offer_step(local(next), node, cost + step::length(direction) * terrain.cost(entered), || 0.0);
            }
        }
    }
}
