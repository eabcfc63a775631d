//! One navigation map: its mesh, its agents, and the queues that they are in.

use std::collections::VecDeque;
use std::sync::Arc;

use super::air::Air;
use super::avoidance::Obstacle;
use super::planning::Search;
use super::side_view::Ledges;
use crate::base::ids::AgentId;
use crate::crowd::{Crowd, Gates};
use crate::navigation::grid::{Grid, GridNavmesh, Moves, Placement};
use crate::navigation::maneuver::ManeuverSearch;
use crate::navigation::navmesh::{JumpFinder, Jumps, Mesh};
use crate::navigation::{Pathfinder, Readiness};

slotmap::new_key_type! {
    pub struct MapId;
}

/// A navmesh, and everybody who walks on it.
#[derive(Default)]
pub struct Map {
    pub mesh: Mesh,
    pub readiness: Readiness,
    /// The mesh's unread areas are still being read, so a path through them is waited for.
    pub is_being_read: bool,
    pub obstacles: Vec<Obstacle>,
    /// Whether anybody could avoid anything in the last frame. If not, nobody needs the obstacles.
    pub has_crowd: bool,
    /// No place is cheaper than another, so a straight way is the best way.
    pub(super) even_costs: bool,
    /// Where the grid lies that the mesh stands for. That has its own searches.
    pub(super) grid: Option<Placement>,
    /// Paths keep to the rows and columns of the grid.
    pub(super) has_rails: bool,
    pub ledges: Ledges,
    pub(super) crowd: Crowd,
    pub(super) gates: Gates,
    pub(super) version: u32,
    pub(super) members: Vec<AgentId>,
    /// Those who wait for a path, the longest first.
    pub(super) queue: VecDeque<AgentId>,
    pub(super) pathfinder: Pathfinder,
    pub(super) maneuver: ManeuverSearch,
    pub(super) air: Air,
    /// For each kind of jumper, with the layers of the colliders that stop it.
    pub(super) jumps: Vec<(u32, JumpFinder)>,
    pub(super) no_jumps: Arc<Jumps>,
    /// A region has moved in this frame.
    pub(super) is_moving: bool,
    /// The search that it has yet to finish.
    pub(super) search: Option<Search>,
}

impl Map {
    /// Makes the mesh that of a grid, or brings it up to date.
    pub fn follow_grid(&mut self, navmesh: &mut GridNavmesh, grid: &Grid, placement: Placement) {
        if navmesh.follow(grid, placement, &mut self.mesh) {
            self.commit();
            // A cell's cost may have changed, which the mesh does not show.
            self.invalidate_paths();
            (self.grid, self.even_costs, self.has_rails) =
                (Some(placement), grid.has_even_costs(), grid.moves() == Moves::Four);
            self.readiness = if self.mesh.is_empty() { Readiness::Bare } else { Readiness::Ready };
        }
    }

    /// Applies the changes to the mesh. If there were any, paths on it are found again.
    pub fn commit(&mut self) {
        if self.mesh.commit() {
            self.restart_jumps();
            self.invalidate_paths();
        }
        self.even_costs = self.mesh.has_even_costs();
    }

    /// Has all jumps found again.
    pub fn restart_jumps(&mut self) {
        self.jumps.iter_mut().for_each(|(_, finder)| *finder = JumpFinder::new(finder.jumper));
    }

    pub fn invalidate_paths(&mut self) {
        self.version = self.version.wrapping_add(1);
    }

    pub fn members(&self) -> &[AgentId] {
        &self.members
    }
}
