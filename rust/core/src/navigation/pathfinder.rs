//! Finding a path on the navmesh: a search for the corridor, the funnel through it, and room for the body.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::navmesh::{Barrier, Crossing, Jumps, LandmarkBuilder, Mesh, Search, SearchStatus, Spot, funnel};
use super::{PathPoint, Request};

/// Goals in one triangle and one cell of this many meters share a search.
const GOAL_CELL: f32 = 2.0;
/// How many shared searches are kept.
const MOST_SHARED: usize = 4;

/// How a [`Pathfinder`]'s work stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pathfinding {
    Unfinished,
    /// [`Pathfinder::points`] lead to the goal, or to the nearest place that can be reached.
    Found,
    /// Barriers close every way.
    Blocked,
}

/// What a search from the goal outwards is good for.
#[derive(Clone, Copy, PartialEq)]
struct SharedGoal {
    triangle: (u32, u32),
    cell: IVec3,
    layers: u32,
    mesh_version: u64,
}

/// Finds one path at a time, in as many slices as its caller likes. It keeps its buffers, so it rarely allocates.
///
/// The mesh must not change between [`start`](Self::start) and the end of the search.
#[derive(Default)]
pub struct Pathfinder {
    request: Request,
    /// The start, and the goal or the nearest reachable place to it.
    ends: Option<[Spot; 2]>,
    barriers: Vec<Barrier>,
    own: Search,
    landmark_builder: LandmarkBuilder,
    /// Searches outwards from goals that many agents have. The one that was used last comes first.
    shared: Vec<(SharedGoal, Search)>,
    is_shared: bool,
    corridor: Vec<Crossing>,
    corners: Vec<Vec3>,
    points: Vec<PathPoint>,
}

impl Pathfinder {
    /// Lets the searches that start from now on take these jumps.
    pub fn allow(&mut self, jumps: &Arc<Jumps>) {
        self.own.jumps.clone_from(jumps);
    }

    /// Begins a search from `from` that crosses none of `barriers`. `is_common` says that many more agents are about to
    /// ask for this goal, so that one search should serve them all.
    pub fn start(&mut self, mesh: &Mesh, request: Request, from: Spot, barriers: &[Barrier], is_common: bool) {
        let Request { to, layers, shape, .. } = request;
        let nearest = mesh.nearest_reachable(from, to, layers, &self.own.jumps).unwrap_or(from);
        let goal = mesh.clear_of_walls(nearest, shape, layers).0;
        (self.request, self.ends) = (request, Some([from, goal]));
        barriers.clone_into(&mut self.barriers);
        self.is_shared = is_common
            && barriers.is_empty()
            && self.own.jumps.is_empty()
            && !mesh.is_tight_for(shape)
            && from.key() != goal.key();
        if !self.is_shared {
            return self.own.start(mesh, from, Some(goal), layers, shape);
        }
        let cell = (goal.point / GOAL_CELL).round().as_ivec3();
        let wanted = SharedGoal { triangle: goal.key(), cell, layers, mesh_version: mesh.version() };
        let known = self.shared.iter().position(|shared| shared.0 == wanted);
        if known.is_none() && self.shared.len() < MOST_SHARED {
            self.shared.push((wanted, Search::default()));
        }
        let place = known.unwrap_or(self.shared.len() - 1);
        self.shared[..=place].rotate_right(1);
        if known.is_none() {
            // The root depends on the key alone, so a path does not depend on who asked first.
            let root = mesh.in_triangle_of(goal, cell.as_vec3() * GOAL_CELL);
            self.shared[0].0 = wanted;
            self.shared[0].1.start(mesh, root, None, layers, shape);
        }
    }

    /// Expands at most `most_nodes` triangles.
    pub fn advance(&mut self, mesh: &Mesh, most_nodes: u32) -> Pathfinding {
        let Some([from, mut goal]) = self.ends else { return Pathfinding::Blocked };
        let search = if self.is_shared { &mut self.shared[0].1 } else { &mut self.own };
        match search.advance(mesh, &self.barriers, self.is_shared.then_some(from), most_nodes) {
            SearchStatus::Unfinished => return Pathfinding::Unfinished,
            SearchStatus::Reached(node) => search.corridor(mesh, node, &mut self.corridor),
            SearchStatus::Exhausted if !self.barriers.is_empty() => return Pathfinding::Blocked,
            // Regions that join in one direction only can make an island look connected.
            SearchStatus::Exhausted => {
                self.corridor.clear();
                goal = mesh.walk(from, goal.point, self.request.layers).end;
            }
        }
        self.trace(mesh, from, goal);
        Pathfinding::Found
    }

    /// Says that the search under way is a long one, so that it is worth [preparing](Self::prepare) for more.
    pub fn expect_long_searches(&mut self, mesh: &Mesh) {
        if let Some([from, _]) = self.ends.filter(|_| !self.is_shared && self.own.jumps.is_empty()) {
            self.landmark_builder.start(&mut self.own.landmarks, mesh, from, self.request.layers);
        }
    }

    /// Does some work that makes later searches quicker, and may change which of several good paths they find. Returns
    /// whether there is more.
    pub fn prepare(&mut self, mesh: &Mesh, most_nodes: u32) -> bool {
        self.landmark_builder.advance(&mut self.own.landmarks, mesh, most_nodes)
    }

    /// The path that was found last. It starts where the agent stood.
    pub fn points(&self) -> &[PathPoint] {
        &self.points
    }

    /// Turns the corridor into points, one stretch between links at a time.
    fn trace(&mut self, mesh: &Mesh, mut from: Spot, goal: Spot) {
        self.points.clear();
        let corridor = std::mem::take(&mut self.corridor);
        let mut first = 0;
        for (index, crossing) in corridor.iter().enumerate() {
            if let Crossing::Link { kind, ends: [entry, exit] } = *crossing {
                self.add_stretch(mesh, from, &corridor[first..index], entry.point);
                self.points.last_mut().into_iter().for_each(|last| last.link = Some(kind));
                (from, first) = (exit, index + 1);
            }
        }
        self.add_stretch(mesh, from, &corridor[first..], goal.point);
        self.corridor = corridor;
    }

    fn add_stretch(&mut self, mesh: &Mesh, from: Spot, portals: &[Crossing], to: Vec3) {
        let Request { layers, shape, edge_centred, .. } = self.request;
        let takes_shortcuts = !edge_centred && mesh.has_even_costs() && self.barriers.is_empty();
        self.corners.clear();
        self.corners.push(from.point);
        if edge_centred {
            self.corners.extend(portals.iter().filter_map(Crossing::portal).map(|[left, right]| left.midpoint(right)));
            self.corners.push(to);
        } else {
            funnel(portals, to, &mut self.corners);
        }
        if takes_shortcuts {
            mesh.straighten(from, &mut self.corners, layers);
        }
        if mesh.is_tight_for(shape) {
            mesh.widen(&mut self.corners, shape, layers, !edge_centred);
        }
        self.points.extend(self.corners.iter().map(|&point| PathPoint { point, link: None }));
    }
}
