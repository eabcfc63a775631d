//! A* over the navmesh's triangles and links.
//!
//! Each node keeps the funnel by which it is reached, so its cost is close to the length of the taut path, and not that of
//! a line through edges' middles. The estimate is then nearly exact, and few triangles are expanded.
//!
//! The crates for this do not fit. `polyanya` has no links, no costs for entering a region and no search that can pause.
//! `landmass` owns its agents and their avoidance, and needs the mesh in a second copy.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::landmarks::{Distances, Landmarks};
use super::links::DirectedLink;
use super::triangle::Beyond;
use super::{BodyShape, Crossing, Jumps, Mesh, Spot};
use crate::base::geometry::segments_cross;
use crate::base::open_list::{OpenList, Priority};

/// The nodes that come before the links', the triangles' and the jumps'. The start has its own, so its triangle can be entered again.
const START: usize = 0;
const GOAL: usize = 1;
const FIRST_LINK: usize = 2;
/// The estimate counts this much more than the cost so far. Of the many ways that are nearly as short as each other,
/// only a few are then tried.
const GREED: f32 = 1.05;
/// Landmarks know of detours, so greed leads astray less often.
const GREED_WITH_LANDMARKS: f32 = 1.12;
/// In meters. A gap that seems too narrow for the body costs this much, so it is used only if there is no other way.
const SQUEEZE_COST: f32 = 1000.0;
/// A barrier closes only what is within this many meters above or below it.
const BARRIER_HEIGHT: f32 = 1.5;

/// A line across the mesh that a path must not cross, because something that the mesh does not know closes it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Barrier(pub [Vec3; 2]);

impl Barrier {
    pub fn stops(&self, from: Vec2, to: Vec2, height: f32) -> bool {
        let [a, b] = self.0;
        (a.midpoint(b).y - height).abs() < BARRIER_HEIGHT && segments_cross([a.xz(), b.xz()], [from, to])
    }
}

pub enum SearchStatus {
    Unfinished,
    /// With the node at which the corridor ends.
    Reached(usize),
    Exhausted,
}

/// The last corner of a taut path, and the two points between which it can go straight on.
#[derive(Clone, Copy, Default)]
struct Funnel {
    apex: Vec2,
    /// From the start to `apex`.
    cost: f32,
    left: Vec2,
    right: Vec2,
}

impl Funnel {
    fn at(apex: Vec2, cost: f32) -> Self {
        Self { apex, cost, left: apex, right: apex }
    }

    /// Positive if `point` is to the left of the line from the apex through `side`.
    #[inline]
    fn turn(&self, side: Vec2, point: Vec2) -> f32 {
        (side - self.apex).perp_dot(point - self.apex)
    }

    /// The side that a path must go round to reach a portal, if the whole of it is out of sight.
    #[inline]
    fn corner_before(&self, [left, right]: [Vec2; 2]) -> Option<Vec2> {
        if self.turn(self.left, right) > 0.0 {
            Some(self.left)
        } else {
            (self.turn(self.right, left) < 0.0).then_some(self.right)
        }
    }

    #[inline]
    fn through(self, [left, right]: [Vec2; 2], rate: f32) -> Self {
        match self.corner_before([left, right]) {
            Some(apex) => Self { apex, cost: self.cost + self.apex.distance(apex) * rate, left, right },
            None => Self {
                left: if self.turn(self.left, left) <= 0.0 { left } else { self.left },
                right: if self.turn(self.right, right) >= 0.0 { right } else { self.right },
                ..self
            },
        }
    }

    /// Where the best way to `goal` crosses the portal, and its cost so far. With no goal, that is the nearest point.
    #[inline]
    fn crossing(&self, portal: [Vec2; 2], goal: Option<Vec2>, rate: f32) -> (Vec2, f32) {
        let best_from = |from: Vec2| best_point(portal, from, goal.unwrap_or(from));
        let point = best_from(self.apex);
        match self.corner_before([point; 2]) {
            None => (point, self.cost + self.apex.distance(point) * rate),
            Some(corner) => {
                let point = best_from(corner);
                (point, self.cost + (self.apex.distance(corner) + corner.distance(point)) * rate)
            }
        }
    }
}

/// The point of a segment by which the way from `from` to `to` is shortest.
#[inline]
fn best_point([a, b]: [Vec2; 2], from: Vec2, to: Vec2) -> Vec2 {
    let (along, from, to) = (b - a, from - a, to - a);
    let [near, far] = [along.perp_dot(from).abs() + f32::EPSILON, along.perp_dot(to).abs() + f32::EPSILON];
    let share = (along.dot(from) * far + along.dot(to) * near) / ((near + far) * along.length_squared());
    a + along * if share > 0.0 { share.min(1.0) } else { 0.0 }
}

/// How a node was entered from its parent.
#[derive(Clone, Copy, Default)]
enum Via {
    /// The start and the goal.
    #[default]
    Nothing,
    /// An edge of the parent's triangle, and which of its seams if it is a rim.
    Edge(u8, u16),
    Link,
}

/// The best known way to a node.
#[derive(Clone, Copy, Default)]
struct Way {
    parent: u32,
    patch: u32,
    triangle: u32,
    via: Via,
    /// Where it enters the triangle.
    point: Vec2,
    funnel: Funnel,
}

/// A search that can stop after any node and go on later. With no goal it spreads out from its start against the links'
/// direction, and so finds the way from anywhere to that start.
#[derive(Default)]
pub struct Search {
    open: OpenList<Way>,
    goal: Option<Spot>,
    layers: u32,
    /// Those of the agent, for a search that has a goal.
    pub jumps: Arc<Jumps>,
    /// Empty until somebody fills it.
    pub landmarks: Landmarks,
    /// From the goal, if the landmarks are good for this search.
    goal_distances: Option<Distances>,
    /// No way to the goal costs less than this, if it takes a link that is cheaper than walking.
    least_by_shortcut: f32,
    /// The body, if the mesh has places that may be too narrow for it.
    wide_body: Option<BodyShape>,
    /// For each edge of each triangle, whether the body fits through, once that is known; and what that holds for.
    fits: (Vec<Option<bool>>, BodyShape, u32, u64),
}

impl Search {
    pub fn start(&mut self, mesh: &Mesh, from: Spot, goal: Option<Spot>, layers: u32, shape: BodyShape) {
        (self.goal, self.layers, self.wide_body) = (goal, layers, mesh.is_tight_for(shape).then_some(shape));
        let shortcuts = mesh.links.directed[0].iter().filter(|link| link.is_shortcut(mesh.least_travel_cost));
        let to_goal = |from: Spot| goal.map_or(0.0, |goal| from.point.xz().distance(goal.point.xz()));
        let costs = shortcuts.map(|link| link.cost + to_goal(link.ends[1]) * mesh.least_travel_cost);
        self.least_by_shortcut = costs.fold(f32::INFINITY, f32::min);
        if self.wide_body.is_some() && (self.fits.1, self.fits.2, self.fits.3) != (shape, layers, mesh.version) {
            self.fits.0.clear();
            self.fits.0.resize(3 * mesh.triangle_count, None);
            (self.fits.1, self.fits.2, self.fits.3) = (shape, layers, mesh.version);
        }
        self.goal_distances = goal
            .filter(|_| self.landmarks.fit(mesh, layers) && self.jumps.is_empty())
            .map(|goal| self.distances(mesh, goal.key(), goal.point.xz()));
        self.open.clear();
        self.open.grow(Self::first_triangle(mesh) + mesh.triangle_count + self.jumps.links.len());
        self.offer_place(mesh, START, (START, Via::Nothing), from, 0.0);
    }

    /// Goes on until it reaches its goal, or else the triangle of `until`.
    pub fn advance(&mut self, mesh: &Mesh, barriers: &[Barrier], until: Option<Spot>, most_nodes: u32) -> SearchStatus {
        let last = until.map_or(GOAL, |spot| Self::node_of(mesh, spot.patch, spot.triangle));
        for _ in 0..most_nodes {
            if self.open.is_closed(last) {
                return SearchStatus::Reached(last);
            }
            let Some((node, _)) = self.open.pop() else { return SearchStatus::Exhausted };
            if let Some(way) = self.open.way(node).filter(|_| node != GOAL) {
                self.expand(mesh, barriers, node, way);
            }
        }
        SearchStatus::Unfinished
    }

    /// The portals and links on the way between the start and `node`, in the order in which an agent takes them.
    pub fn corridor(&self, mesh: &Mesh, mut node: usize, corridor: &mut Vec<Crossing>) {
        corridor.clear();
        let is_reversed = self.goal.is_none();
        while let Some(way) = self.open.way(node).filter(|_| node != START) {
            match (way.via, self.open.way(way.parent as usize)) {
                (Via::Edge(edge, seam), Some(parent)) => {
                    let [left, right] = mesh.portal(parent.patch, parent.triangle, edge.into(), seam.into());
                    corridor.push(Crossing::Portal(if is_reversed { [right, left] } else { [left, right] }));
                }
                (Via::Link, _) => {
                    let link = self.link_of(mesh, node);
                    let ends = if is_reversed { [link.ends[1], link.ends[0]] } else { link.ends };
                    corridor.push(Crossing::Link { kind: link.kind, ends });
                }
                _ => {}
            }
            node = way.parent as usize;
        }
        if !is_reversed {
            corridor.reverse();
        }
    }

    /// The last corner of the way to a triangle, and what the way costs up to there.
    pub(super) fn last_corner(&self, mesh: &Mesh, patch: u32, triangle: u32) -> Option<(Vec2, f32)> {
        self.open.way(Self::node_of(mesh, patch, triangle)).map(|way| (way.funnel.apex, way.funnel.cost))
    }

    #[inline]
    fn distances(&self, mesh: &Mesh, (patch, triangle): (u32, u32), point: Vec2) -> Distances {
        let patch = &mesh.patches[patch as usize];
        self.landmarks.distances((patch.first_triangle + triangle) as usize, point, patch.travel_cost)
    }

    fn link_of(&self, mesh: &Mesh, node: usize) -> DirectedLink {
        match node.checked_sub(Self::first_triangle(mesh) + mesh.triangle_count) {
            Some(jump) => self.jumps.links[jump],
            None => mesh.links.directed[usize::from(self.goal.is_none())][node - FIRST_LINK],
        }
    }

    fn first_triangle(mesh: &Mesh) -> usize {
        FIRST_LINK + mesh.links.directed[0].len()
    }

    #[inline]
    fn node_of(mesh: &Mesh, patch: u32, triangle: u32) -> usize {
        Self::first_triangle(mesh) + (mesh.patches[patch as usize].first_triangle + triangle) as usize
    }

    #[inline]
    fn expand(&mut self, mesh: &Mesh, barriers: &[Barrier], node: usize, way: Way) {
        let patch = &mesh.patches[way.patch as usize];
        for (edge, beyond) in patch.triangles[way.triangle as usize].beyond.into_iter().enumerate() {
            match beyond {
                Beyond::Triangle(next) => self.cross(mesh, barriers, (node, &way), (edge, 0), (way.patch, next)),
                Beyond::Rim(rim) => {
                    for (index, seam) in patch.rims[rim as usize].seams.iter().enumerate() {
                        if mesh.is_open(seam, self.layers) {
                            let next = mesh.patches[seam.patch as usize].rims[seam.rim as usize].triangle;
                            self.cross(mesh, barriers, (node, &way), (edge, index), (seam.patch, next));
                        }
                    }
                }
            }
        }
        let is_open = |from: Vec2, to: Vec3| !barriers.iter().any(|barrier| barrier.stops(from, to.xz(), to.y));
        let cost_to = |to: Spot| way.funnel.crossing([to.point.xz(); 2], None, patch.travel_cost).1;
        let here = (way.patch, way.triangle);
        if let Some(goal) = self.goal.filter(|goal| goal.key() == here && is_open(way.point, goal.point)) {
            self.offer_place(mesh, GOAL, (node, Via::Nothing), goal, cost_to(goal));
        }
        let links = &mesh.links.directed[usize::from(self.goal.is_none())];
        let links = (links.partition_point(|link| link.ends[0].key() < here)..links.len())
            .take_while(|&index| links[index].ends[0].key() == here);
        let (jumps, first_jump) =
            ((!self.jumps.is_empty()).then(|| self.jumps.clone()), Self::first_triangle(mesh) + mesh.triangle_count);
        let jumps = jumps.iter().flat_map(|jumps| jumps.starting_in(here)).map(|index| first_jump + index);
        for link_node in links.map(|index| FIRST_LINK + index).chain(jumps) {
            let link @ DirectedLink { ends: [entry, exit], .. } = self.link_of(mesh, link_node);
            let beyond = &mesh.patches[exit.patch as usize];
            if link.layers & self.layers != 0
                && beyond.layers & self.layers != 0
                && is_open(way.point, entry.point)
                && is_open(entry.point.xz(), exit.point.with_y(entry.point.y))
            {
                let entered = if self.goal.is_some() { beyond } else { patch };
                let cost = cost_to(entry) + link.cost + entered.enter_cost;
                self.offer_place(mesh, link_node, (node, Via::Link), exit, cost);
            }
        }
    }

    /// Offers the triangle beyond an edge, or beyond one seam of it.
    #[inline]
    fn cross(
        &mut self,
        mesh: &Mesh,
        barriers: &[Barrier],
        (parent, way): (usize, &Way),
        (edge, seam): (usize, usize),
        (patch, triangle): (u32, u32),
    ) {
        let node = Self::node_of(mesh, patch, triangle);
        if self.open.is_closed(node) {
            return;
        }
        let (own, beyond) = (&mesh.patches[way.patch as usize], &mesh.patches[patch as usize]);
        let ends = mesh.portal(way.patch, way.triangle, edge, seam);
        let portal = ends.map(Vec3::xz);
        let mut funnel = way.funnel.through(portal, own.travel_cost);
        let (point, mut cost) = funnel.crossing(portal, self.goal.map(|goal| goal.point.xz()), own.travel_cost);
        if barriers.iter().any(|barrier| barrier.stops(way.point, point, ends[0].midpoint(ends[1]).y)) {
            return;
        }
        let mut toll = 0.0;
        if let Some(shape) = self.wide_body {
            let known = &mut self.fits.0[3 * (own.first_triangle + way.triangle) as usize + edge];
            let fits = || mesh.fits_through(ends, shape, self.layers);
            toll += if if seam == 0 { *known.get_or_insert_with(fits) } else { fits() } { 0.0 } else { SQUEEZE_COST };
        }
        if patch != way.patch && !own.is_one_region_with(beyond) {
            toll += if self.goal.is_some() { beyond.enter_cost } else { own.enter_cost };
        }
        (cost, funnel.cost) = (cost + toll, funnel.cost + toll);
        if beyond.travel_cost != own.travel_cost {
            funnel = Funnel::at(point, cost);
        }
        let via = Via::Edge(edge as u8, seam as u16);
        self.offer(mesh, node, Way { parent: parent as u32, patch, triangle, via, point, funnel }, cost);
    }

    fn offer_place(&mut self, mesh: &Mesh, node: usize, (parent, via): (usize, Via), place: Spot, cost: f32) {
        let (Spot { patch, triangle, .. }, point) = (place, place.point.xz());
        let way = Way { parent: parent as u32, patch, triangle, via, point, funnel: Funnel::at(point, cost) };
        self.offer(mesh, node, way, cost);
    }

    /// Two ways enter a triangle at different points, so they are compared with their estimates added.
    #[inline]
    fn offer(&mut self, mesh: &Mesh, node: usize, way: Way, cost: f32) {
        let on_foot = self.goal.map_or(0.0, |goal| way.point.distance(goal.point.xz()) * mesh.least_travel_cost);
        let (mut estimate, mut greed) = (on_foot.min(self.least_by_shortcut), GREED);
        if let Some(goal) = self.goal_distances {
            estimate = estimate
                .max(self.landmarks.least_cost(self.distances(mesh, (way.patch, way.triangle), way.point), goal));
            greed = GREED_WITH_LANDMARKS;
        }
        let priority = || Priority { total: f64::from(cost + estimate * greed), tie_break: estimate.to_bits() };
        self.open.offer(node, f64::from(cost + estimate), way, priority);
    }
}

impl Mesh {
    /// The left and right ends of a triangle's edge, or of one seam of it, as seen from inside the triangle.
    #[inline]
    fn portal(&self, patch: u32, triangle: u32, edge: usize, seam: usize) -> [Vec3; 2] {
        let patch = &self.patches[patch as usize];
        let triangle = &patch.triangles[triangle as usize];
        let [right, left] = triangle.edge(edge);
        match triangle.beyond[edge] {
            Beyond::Triangle(_) => [left, right],
            Beyond::Rim(rim) => {
                let seam = patch.rims[rim as usize].seams[seam];
                [seam.end, seam.start].map(|share| if share == 1.0 { left } else { right + (left - right) * share })
            }
        }
    }
}
