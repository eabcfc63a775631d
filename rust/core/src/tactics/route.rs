//! Pathfinding for flanking: a route round a target that stays out of its line of sight.

use std::task::Poll;

use glam::Vec3;

use super::field::{Field, Ground, MeshVersion, Subject};
use super::graph::{GraphSearch, Resolution, Way};
use super::slice::Slice;
use super::{degrees_between, ground_distance, heading};
use crate::base::ids::AgentId;
use crate::navigation::navmesh::{Spot, share_along};

/// The extra cost of a meter in the target's sight. A hidden meter costs 1.
const EXPOSURE_COST: f32 = 12.0;
/// The extra cost of a meter that is within `min_distance` of the target.
const CLOSENESS_COST: f32 = 4.0;
/// Degrees to spare at the goal, since an agent stops a little short of it.
const ANGLE_MARGIN: f32 = 6.0;
/// Meters by which a straightened route may leave the one that was found.
const STRAIGHTENING: f32 = 0.3;

/// The goal and the cost settings of a flanking route.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RouteRequest {
    pub target: Subject,
    /// Where the line of fire starts.
    pub from: Vec3,
    pub angle: f32,
    /// 1 for the right of one who looks along the line of fire, −1 for the left, 0 for either.
    pub side: f32,
    pub min_distance: f32,
    pub max_distance: f32,
    pub max_exposure: f32,
    pub max_length: f32,
}

impl RouteRequest {
    /// How many degrees `point` is off the line of fire, seen from the target.
    pub fn angle_of(&self, point: Vec3) -> f32 {
        degrees_between(heading(self.target.origin, self.from), heading(self.target.origin, point))
    }

    fn suits(&self, point: Vec3) -> bool {
        let right = heading(self.from, self.target.origin).cross(Vec3::Y);
        (self.min_distance..=self.max_distance).contains(&ground_distance(point, self.target.origin))
            && self.angle_of(point) >= self.angle + ANGLE_MARGIN
            && right.dot(point - self.target.origin) * self.side >= 0.0
    }

    /// The A* heuristic: a lower bound on the distance from `point` to an acceptable goal.
    fn estimate(&self, point: Vec3) -> f32 {
        let distance = ground_distance(point, self.target.origin);
        let short = (self.angle - self.angle_of(point)).clamp(0.0, 90.0).to_radians();
        (distance * short.sin()).max(distance - self.max_distance)
    }
}

/// A resumable A* search for a flanking route, in which steps in the target's sight cost more.
#[derive(Default)]
pub(crate) struct Search {
    request: RouteRequest,
    agent: AgentId,
    /// The navmesh version that the search started on, its start, and the navmesh's height above the ground there.
    start: Option<(MeshVersion, Spot, f32)>,
    flood: GraphSearch,
    /// For each node: whether the target sees it, and the meters in sight on the best way there.
    exposure: Vec<Option<(bool, f32)>>,
    /// The nodes beside the start.
    entries: Vec<(usize, f32)>,
    spots: Vec<Spot>,
    /// Its corners, the goal last.
    pub route: Vec<Vec3>,
}

impl Search {
    pub fn reset(&mut self, agent: AgentId, request: RouteRequest) {
        (self.agent, self.request, self.start) = (agent, request, None);
        self.route.clear();
    }

    /// Continues the search. Once it is ready, `route` holds the result, which is empty if there is no route.
    pub fn advance(&mut self, field: &mut Field, slice: &mut Slice) -> Poll<()> {
        let ground = field.ground;
        let (_, start, float) = match self.start.filter(|start| start.0 == ground.mesh_version()) {
            Some(start) => start,
            None => self.begin(field),
        };
        while slice.allows(field.sight.budget) {
            let Some((node, way)) = self.flood.settle() else { return Poll::Ready(()) };
            let graph = field.tactics.graphs.over(ground, Resolution::Coarse);
            let (feet, (is_seen, exposed)) = (graph.spot(node).point - Vec3::Y * float, self.exposure_of(node));
            let edges = graph.expand(ground, node, field.sight.budget);
            if is_seen
                && self.request.suits(feet)
                && !field.tactics.claims.is_taken(field.sight.space, self.agent, feet)
                && field.sight.has_shot_from(feet, &self.request.target)
            {
                let graph = field.tactics.graphs.over(ground, Resolution::Coarse);
                let nodes = std::iter::successors(Some(node), |&node| self.flood.way(node)?.parent);
                self.spots.clear();
                self.spots.extend(nodes.map(|node| graph.spot(node)).chain([start]));
                self.spots.reverse();
                self.route.extend(straighten(ground, &self.spots).map(|point| point - Vec3::Y * float));
                return Poll::Ready(());
            }
            for edge in edges {
                let (next, step) = field.tactics.graphs.over(ground, Resolution::Coarse).edge(edge);
                self.relax(field, (Way { parent: Some(node), ..way }, is_seen, exposed), next, step);
            }
        }
        Poll::Pending
    }

    fn begin(&mut self, field: &mut Field) -> (MeshVersion, Spot, f32) {
        let (ground, here) = (field.ground, field.here);
        let float = field.sight.float_at(here.point);
        self.flood.clear();
        self.exposure.clear();
        let start = *self.start.insert((ground.mesh_version(), here, float));
        let is_seen = field.sight.sees(&self.request.target, here.point + field.sight.standing() - Vec3::Y * float);
        field.tactics.graphs.over(ground, Resolution::Coarse).around(ground, here).clone_into(&mut self.entries);
        for entry in 0..self.entries.len() {
            let (node, step) = self.entries[entry];
            self.relax(field, (Way { cost: 0.0, length: 0.0, parent: None }, is_seen, 0.0), node, step);
        }
        start
    }

    fn exposure_of(&self, node: usize) -> (bool, f32) {
        self.exposure[node].unwrap_or_default()
    }

    /// Relaxes the edge to `node`, which extends the path `before` by `step` meters.
    fn relax(&mut self, field: &mut Field, (before, was_seen, exposed): (Way, bool, f32), node: usize, step: f32) {
        let (request, length) = (&self.request, before.length + step);
        let point = field.tactics.graphs.over(field.ground, Resolution::Coarse).spot(node).point;
        if !self.flood.improves(node, before.cost + step) {
            return;
        }
        let estimate = request.estimate(point);
        if length + estimate > request.max_length {
            return;
        }
        if node >= self.exposure.len() {
            self.exposure.resize(node + 1, None);
        }
        let head = point + field.sight.standing() - Vec3::Y * self.start.map_or(0.0, |start| start.2);
        let (is_seen, total) =
            self.exposure[node].get_or_insert_with(|| (field.sight.sees(&request.target, head), 0.0));
        let in_sight = step * (f32::from(was_seen) + f32::from(*is_seen)) / 2.0;
        let too_close = step * f32::from(point.distance(request.target.origin) < request.min_distance);
        let cost = before.cost + step + in_sight * EXPOSURE_COST + too_close * CLOSENESS_COST;
        if exposed + in_sight <= request.max_exposure && self.flood.improves(node, cost) {
            *total = exposed + in_sight;
            self.flood.offer(node, Way { cost, length, parent: before.parent }, estimate);
        }
    }
}

/// Drops the start and the nearly collinear corners. Full string pulling could lead into the target's sight.
fn straighten(ground: Ground, spots: &[Spot]) -> impl Iterator<Item = Vec3> {
    let level = |index: usize| glam::Vec2::new(spots[index].point.x, spots[index].point.z);
    let is_straight = move |from: usize, to: usize| {
        let (a, b) = (level(from), level(to));
        (from + 1..to).map(level).all(|point| a.lerp(b, share_along(a, b, point)).distance(point) <= STRAIGHTENING)
            && ground.reaches(spots[from], spots[to])
    };
    let next =
        move |&from: &usize| (from + 1..spots.len()).take_while(|&to| to == from + 1 || is_straight(from, to)).last();
    std::iter::successors(Some(0), next).skip(1).map(|index| spots[index].point)
}
