//! One navigation map: its mesh, its agents, and the paths that they wait for or share.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;

use super::give_way::Obstacle;
use super::{flat, flat_distance};
use crate::base::ids::AgentId;
use crate::crowd::Crowd;
use crate::navigation::grid::{Grid, GridNavmesh, Placement};
use crate::navigation::navmesh::{Mesh, Spot};
use crate::navigation::{PathPoint, Readiness, Request};

slotmap::new_key_type! {
    pub struct MapId;
}

/// Goals in one cell of this many metres share their paths.
const GOAL_CELL: f32 = 0.25;
/// An agent takes over a known path that starts within this many metres of it.
const JOIN_DISTANCE: f32 = 3.0;
/// The known paths are dropped when there are more than this.
const MOST_KNOWN_PATHS: usize = 8192;
/// A walk that ends further than this many metres above or below its point has ended on another floor.
const SAME_FLOOR: f32 = 0.75;

type PathKey = ([i32; 3], u32, u64);
pub(super) type KnownPaths = Vec<(PathKey, Vec<Box<[PathPoint]>>)>;

impl Request {
    #[cfg(test)]
    pub(crate) fn new(agent: AgentId, from: Vec3, to: Vec3, layers: u32) -> Self {
        Self { agent, from, to, layers, query: 0, version: 0, journey: 0 }
    }

    fn key(&self) -> PathKey {
        ((self.to / GOAL_CELL).round().as_ivec3().to_array(), self.layers, self.query)
    }

    /// Whether the answer to `other` is likely to serve this too.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        self.key() == other.key() && self.from.distance(other.from) < JOIN_DISTANCE
    }
}

#[derive(Default)]
pub struct Map {
    /// Empty when the engine has polygons that Wits cannot read. Agents then trust the engine's paths alone.
    pub mesh: Mesh,
    pub readiness: Readiness,
    /// No region or link is cheaper than another, so a straight way is the best way.
    pub even_costs: bool,
    pub obstacles: Vec<Obstacle>,
    /// Whether anybody avoided in the last frame. If not, nobody needs the obstacles.
    pub has_crowd: bool,
    pub(super) crowd: Crowd,
    pub(super) version: u32,
    pub(super) members: Vec<AgentId>,
    pub(super) queue: VecDeque<AgentId>,
    pub(super) in_flight: Vec<Request>,
    known: BTreeMap<PathKey, Vec<Box<[PathPoint]>>>,
    known_count: usize,
}

impl Map {
    /// Makes the mesh that of a grid, or brings it up to date.
    pub fn follow_grid(&mut self, navmesh: &mut GridNavmesh, grid: &Grid, placement: Placement) {
        if navmesh.follow(grid, placement, &mut self.mesh) {
            self.even_costs = grid.has_even_costs();
            self.changed();
            self.readiness = if self.mesh.is_empty() { Readiness::Bare } else { Readiness::Ready };
        }
    }

    /// Says that the engine's map has changed, so that paths on it are found again.
    pub fn changed(&mut self) {
        self.mesh.commit();
        self.version = self.version.wrapping_add(1);
        self.forget_paths();
    }

    pub fn members(&self) -> &[AgentId] {
        &self.members
    }

    /// Whether a straight walk from `from` ends at `to`, which is a point of the mesh.
    pub(super) fn is_straight(&self, from: Spot, to: Vec3, layers: u32) -> bool {
        let end = self.mesh.walk(from, to, layers).end.point;
        flat(end - to).length_squared() < 1e-3 && (end.y - to.y).abs() < SAME_FLOOR
    }

    pub(super) fn remember(&mut self, request: &Request, path: &[PathPoint]) {
        if request.version != self.version || path.len() < 2 || self.mesh.is_empty() {
            return;
        }
        if self.known_count >= MOST_KNOWN_PATHS {
            self.forget_paths();
        }
        self.known_count += 1;
        self.known.entry(request.key()).or_default().push(path.into());
    }

    /// A path to the same goal that starts near `spot`, and that can be joined from there.
    pub(super) fn recall(&self, request: &Request, spot: Spot) -> Option<&[PathPoint]> {
        let joins = |path: &[PathPoint]| {
            let entry = if path[0].link.is_some() { path[0] } else { path[1] };
            // One who stands at the end of a path that fell short needs the engine to say whether it goes on.
            let is_ahead = flat_distance(spot.point, path[path.len() - 1].point) > JOIN_DISTANCE;
            path[0].point.distance(spot.point) < JOIN_DISTANCE
                && is_ahead
                && self.is_straight(spot, path[0].point, request.layers)
                && self.is_straight(spot, entry.point, request.layers)
        };
        self.known.get(&request.key())?.iter().map(|path| &**path).find(|path| joins(path))
    }

    pub(super) fn known_paths(&self) -> KnownPaths {
        self.known.iter().map(|(key, paths)| (*key, paths.clone())).collect()
    }

    pub(super) fn set_known_paths(&mut self, known: KnownPaths) {
        self.known = known.into_iter().collect();
        self.known.values_mut().for_each(|paths| paths.retain(|path| path.len() >= 2));
        self.known_count = self.known.values().map(Vec::len).sum();
    }

    pub fn forget_paths(&mut self) {
        self.known.clear();
        self.known_count = 0;
    }
}
