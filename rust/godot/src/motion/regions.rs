//! Keeping core's index of a navigation map in step with the engine's regions.

use std::collections::BTreeMap;

use godot::prelude::*;
use wits_core::locomotion::{Map, MapId};
use wits_core::navigation::Readiness;
use wits_core::navigation::navmesh::Joining;

use super::obstacles::Obstacles;
use super::on_grid::Tiling;
use super::polygons::{Server, Source};
use crate::dimension::either;

/// Seconds after which polygons that the engine has still not taken in are given up on.
const LONGEST_BUILD: f32 = 30.0;

/// One of the engine's navigation maps, or a grid that takes the place of its regions.
pub struct Atlas {
    pub id: MapId,
    pub rid: Rid,
    /// In all its regions that Wits can read. A path query costs time in proportion.
    pub polygons: usize,
    pub obstacles: Obstacles,
    pub tiling: Option<Tiling>,
    iteration: u32,
    /// Each region's iteration when it was read, and its polygons.
    regions: BTreeMap<u64, (u32, usize)>,
    building_for: f32,
}

impl Atlas {
    pub fn new(id: MapId, rid: Rid) -> Self {
        Self {
            id,
            rid,
            polygons: 0,
            obstacles: Obstacles::default(),
            tiling: None,
            iteration: 0,
            regions: BTreeMap::new(),
            building_for: 0.0,
        }
    }

    pub fn follow(&mut self, map: &mut Map, server: &Server, delta: f32) {
        if let Some(tiling) = &mut self.tiling {
            return tiling.follow(map, server.dimension());
        }
        let iteration = either!(server, |server| server.map_get_iteration_id(self.rid));
        if iteration != self.iteration {
            self.iteration = iteration;
            self.read(map, server);
            // This query scans every polygon, so it is spared while the map is known to have some.
            let is_known = map.readiness == Readiness::Ready && !map.mesh.is_empty();
            let has_polygons = is_known
                || either!(server, |server| server.map_get_closest_point_owner(self.rid, Default::default()))
                    .is_valid();
            map.readiness = if has_polygons { Readiness::Ready } else { Readiness::Coming };
            self.building_for = 0.0;
        }
        if map.readiness != Readiness::Ready {
            map.readiness = self.outlook(server, delta);
        }
    }

    /// Whether a map that has no polygons is about to get some.
    fn outlook(&mut self, server: &Server, delta: f32) -> Readiness {
        let regions = either!(server, |server| server.map_get_regions(self.rid));
        let sources = || regions.iter_shared().filter_map(|region| Source::of(server, region));
        if sources().any(|source| source.is_baking()) {
            return Readiness::Coming;
        }
        let is_building = sources().any(|source| source.has_polygons());
        self.building_for = if is_building { self.building_for + delta } else { 0.0 };
        if is_building && self.building_for < LONGEST_BUILD { Readiness::Coming } else { Readiness::Bare }
    }

    fn read(&mut self, map: &mut Map, server: &Server) {
        let enabled: Vec<Rid> = either!(server, |server| {
            server.map_get_regions(self.rid).iter_shared().filter(|&region| server.region_get_enabled(region)).collect()
        });
        // An index with holes would put walls where there are none, so it has all the regions or none.
        let sources: Option<Vec<_>> =
            enabled.iter().map(|&region| Some((region, Source::of(server, region)?))).collect();
        let mut before = std::mem::take(&mut self.regions);
        for (region, source) in sources.unwrap_or_default() {
            let (id, iteration) = (region.to_u64(), either!(server, |server| server.region_get_iteration_id(region)));
            let polygons = match before.remove(&id) {
                Some((known, polygons)) if known == iteration => polygons,
                _ => {
                    let shape = source.read(server, region);
                    let polygons = shape.polygons.len();
                    map.mesh.set_region(id, shape);
                    polygons
                }
            };
            self.regions.insert(id, (iteration, polygons));
        }
        before.into_keys().for_each(|id| map.mesh.remove_region(id));
        self.polygons = self.regions.values().map(|&(_, polygons)| polygons).sum();
        map.mesh.set_joining(self.joining(server));
        map.even_costs = either!(server, |server| {
            let cost = enabled.first().map_or(1.0, |&region| server.region_get_travel_cost(region));
            let is_usual = |&region: &Rid| {
                server.region_get_travel_cost(region) == cost && server.region_get_enter_cost(region) == 0.0
            };
            let is_shortcut = |link: Rid| server.link_get_enabled(link) && server.link_get_travel_cost(link) < cost;
            enabled.iter().all(is_usual) && !server.map_get_links(self.rid).iter_shared().any(is_shortcut)
        });
        map.changed();
    }

    fn joining(&self, server: &Server) -> Joining {
        let [cell_size, margin] = either!(server, |server| {
            let joins_edges = server.map_get_use_edge_connections(self.rid);
            [
                server.map_get_cell_size(self.rid),
                if joins_edges { server.map_get_edge_connection_margin(self.rid) } else { 0.0 },
            ]
        })
        .map(|length| server.dimension().to_metres(length));
        let cell_height =
            if let Server::Spatial(server) = server { server.map_get_cell_height(self.rid) } else { cell_size };
        Joining { cell_size, cell_height, margin }
    }
}
