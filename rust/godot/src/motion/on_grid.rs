//! Agents that walk on a `WitsGrid` instead of a navigation mesh.

use godot::prelude::*;
use wits_core::base::budget::{Budget, Work};
use wits_core::locomotion::Map;
use wits_core::navigation::grid::GridNavmesh;
use wits_core::navigation::{PathPoint, Request};

use crate::dimension::Dimension;
use crate::grid::{WitsFlowField, WitsGrid, with_search};

/// What a brain has been given to walk on.
#[derive(Clone)]
pub struct GridChoice {
    pub grid: Gd<WitsGrid>,
    /// One of that grid's.
    pub field: Option<Gd<WitsFlowField>>,
}

/// A grid, and the meshes that stand for it.
pub struct GridSource {
    pub grid: Gd<WitsGrid>,
    pub navmesh: GridNavmesh,
}

impl GridSource {
    pub fn follow(&mut self, map: &mut Map, dimension: Dimension) {
        let grid = self.grid.bind();
        map.follow_grid(&mut self.navmesh, &grid.grid, grid.placement(dimension));
    }

    /// Reads the way from `field` if that leads to the goal, and else searches for it.
    pub fn find(
        &mut self,
        map: &Map,
        request: &Request,
        given: Option<&GridChoice>,
        budget: &mut Budget,
    ) -> Vec<PathPoint> {
        let (grid, navmesh) = (&self.grid.bind().grid, &mut self.navmesh);
        let field = given.filter(|given| given.grid == self.grid).and_then(|given| given.field.clone());
        let read = field.and_then(|mut field| navmesh.read(grid, &mut field.bind_mut().field, &map.mesh, request));
        read.unwrap_or_else(|| {
            budget.charge(Work::Path);
            with_search(|search| navmesh.find(grid, search, &map.mesh, request))
        })
    }
}
