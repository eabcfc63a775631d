//! A waypoint graph over the navmesh: evenly spaced nodes, joined where an agent can walk straight between them.
//!
//! The engine finds only shortest paths, and each costs in proportion to the whole map. A search here can weigh every
//! step, reaches many goals at once, and can stop and go on in the next frame. There is a node in the middle of each
//! cell, and more along the borders, so that no door is too narrow. Cells are filled in when a search first needs them.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{IVec3, Vec3};

use super::field::{Ground, MeshVersion};
use super::ground_distance;
use super::slice::caching;
use crate::base::budget::{Budget, Work};
use crate::base::open_list::{OpenList, Priority};
use crate::navigation::navmesh::Spot;

/// The longest edge, in cells: a little over a diagonal.
const LONGEST_EDGE: f32 = 1.5;
/// About how many microseconds it takes to join a new node to its neighbors, and to expand a known one.
const JOINING_USEC: u32 = 8;
const EXPANSIONS_PER_USEC: u32 = 4;

/// The spacing of a [`Graph`]'s nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    Coarse,
    Fine,
}

impl Resolution {
    /// The side of a cell, in meters.
    fn cell(self) -> f32 {
        match self {
            Self::Coarse => 2.0,
            Self::Fine => 1.0,
        }
    }
}

/// The cached graphs: one for each navmesh, set of navigation layers and spacing.
#[derive(Default)]
pub(crate) struct Graphs(Vec<Graph>);

impl Graphs {
    pub fn over(&mut self, ground: Ground, spacing: Resolution) -> &mut Graph {
        /// Keeps the graphs of maps that are gone from piling up.
        const MOST_GRAPHS: usize = 64;
        let key = (ground.mesh_version(), ground.layers, spacing);
        let index = self.0.iter().position(|graph| graph.key == key).unwrap_or_else(|| {
            self.0.retain(|graph| graph.key.0.0 != ground.map || graph.key.0 == key.0);
            self.0.drain(..self.0.len().saturating_sub(MOST_GRAPHS));
            self.0.push(Graph {
                key,
                nodes: Vec::new(),
                edges: Vec::new(),
                cells: BTreeMap::new(),
                near: Vec::new(),
                expansions: 0,
            });
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}

/// A waypoint graph over a navmesh, built lazily around the places that are searched.
pub(crate) struct Graph {
    key: (MeshVersion, u32, Resolution),
    /// Each with its edges, once they are known.
    nodes: Vec<(Spot, Option<Range<usize>>)>,
    edges: Vec<(usize, f32)>,
    cells: BTreeMap<[i32; 3], Range<usize>>,
    /// What [`Graph::around`] last found.
    near: Vec<(usize, f32)>,
    expansions: u32,
}

impl Graph {
    pub fn spot(&self, node: usize) -> Spot {
        self.nodes[node].0
    }

    /// The nodes that a short, straight walk from `spot` reaches, each with its distance.
    pub fn around(&mut self, ground: Ground, spot: Spot) -> &[(usize, f32)] {
        let middle = self.cell_of(spot.point);
        self.near.clear();
        for index in 0..27 {
            for node in self.fill(ground, middle + IVec3::new(index % 3, index / 3 % 3, index / 9) - 1) {
                let distance = self.spot(node).point.distance(spot.point);
                if distance <= LONGEST_EDGE * self.key.2.cell() && ground.reaches(spot, self.spot(node)) {
                    self.near.push((node, distance));
                }
            }
        }
        &self.near
    }

    /// A node near `spot` that can be walked to in a straight line, so never one behind a wall.
    pub fn beside(&mut self, ground: Ground, spot: Spot) -> Option<usize> {
        let mut own = self.fill(ground, self.cell_of(spot.point));
        own.find(|&node| ground.reaches(spot, self.spot(node)))
            .or_else(|| self.around(ground, spot).iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|near| near.0))
    }

    /// Which edges leave `node`. Read each with [`Graph::edge`].
    pub fn expand(&mut self, ground: Ground, node: usize, budget: &mut Budget) -> Range<usize> {
        self.expansions = (self.expansions + 1) % EXPANSIONS_PER_USEC;
        caching(budget, |budget| budget.charge(Work::Other((self.expansions == 0).into())));
        self.nodes[node].1.clone().unwrap_or_else(|| {
            caching(budget, |budget| budget.charge(Work::Other(JOINING_USEC)));
            let first = self.edges.len();
            self.around(ground, self.spot(node));
            self.edges.extend(self.near.iter().filter(|edge| edge.0 != node));
            self.nodes[node].1.insert(first..self.edges.len()).clone()
        })
    }

    /// The node that an edge leads to, and its length.
    pub fn edge(&self, edge: usize) -> (usize, f32) {
        self.edges[edge]
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        (point / self.key.2.cell()).floor().as_ivec3()
    }

    fn fill(&mut self, ground: Ground, cell: IVec3) -> Range<usize> {
        if let Some(known) = self.cells.get(&cell.to_array()) {
            return known.clone();
        }
        let (Ground { mesh, layers, .. }, size) = (ground, self.key.2.cell());
        let (first, middle) = (self.nodes.len(), (cell.as_vec3() + 0.5) * size);
        if let Some(spot) = mesh.locate(middle, size, layers) {
            if self.cell_of(spot.point) == cell && ground_distance(spot.point, middle) < size / 100.0 {
                self.nodes.push((spot, None));
            }
            mesh.borders_near(middle, size, size, layers, |border| {
                let count = (border.from.distance(border.to) / size).ceil() as u32;
                for point in (0..count).map(|index| border.from.lerp(border.to, index as f32 / count as f32)) {
                    if self.cell_of(point) == cell {
                        self.nodes.extend(mesh.nearest_within(point, size, layers).map(|spot| (spot, None)));
                    }
                }
            });
        }
        self.cells.insert(cell.to_array(), first..self.nodes.len());
        first..self.nodes.len()
    }
}

/// The cheapest known path to a node: its cost, its length and the node before.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Way {
    pub cost: f32,
    pub length: f32,
    pub parent: Option<usize>,
}

/// Dijkstra's search, or A* when it is given estimates. The caller weighs the edges.
#[derive(Default)]
pub(crate) struct GraphSearch {
    open: OpenList<Way>,
    /// Counts the offers, whose order breaks ties. Nodes are numbered as earlier searches met them, so breaking ties by
    /// node would make a result depend on who searched before.
    offers: u32,
}

impl GraphSearch {
    pub fn clear(&mut self) {
        self.open.clear();
        self.offers = 0;
    }

    pub fn way(&self, node: usize) -> Option<Way> {
        self.open.way(node)
    }

    pub fn improves(&self, node: usize, cost: f32) -> bool {
        self.open.improves(node, cost.into())
    }

    /// Relaxes `node` with a new path. `estimate` is the A* heuristic: a lower bound on the remaining cost.
    pub fn offer(&mut self, node: usize, way: Way, estimate: f32) {
        self.open.grow(node + 1);
        self.open.offer(node, way.cost.into(), way, || {
            self.offers += 1;
            Priority { total: (way.cost + estimate).into(), tie_break: self.offers }
        });
    }

    /// A lower bound on the cost of every node that is not settled yet.
    pub fn frontier(&self) -> f32 {
        self.open.least_total() as f32
    }

    /// Pops the cheapest open node, whose path is then final.
    pub fn settle(&mut self) -> Option<(usize, Way)> {
        let (node, _) = self.open.pop()?;
        Some((node, self.open.way(node)?))
    }

    /// Starts a search by distance alone.
    pub fn start_from(&mut self, graph: &mut Graph, ground: Ground, from: Spot) {
        self.clear();
        for &(node, length) in graph.around(ground, from) {
            self.offer(node, Way { cost: length, length, parent: None }, 0.0);
        }
    }

    /// One step of Dijkstra's search by distance: settles the next nearest node, and returns it with its path length.
    pub fn spread(&mut self, graph: &mut Graph, ground: Ground, budget: &mut Budget) -> Option<(usize, f32)> {
        let (node, way) = self.settle()?;
        for edge in graph.expand(ground, node, budget) {
            let (next, step) = graph.edge(edge);
            self.offer(next, Way { cost: way.cost + step, length: way.cost + step, parent: Some(node) }, 0.0);
        }
        Some((node, way.length))
    }
}
