//! Keeping core's index of a navigation map in step with the engine's regions.

use std::collections::BTreeMap;

use godot::classes::{NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use wits_core::ids::NodeId;
use wits_core::motion::mesh::{Joining, Mesh, Region};
use wits_core::motion::{Map, MapId, Readiness};

use super::obstacles::Obstacles;
use crate::convert::{object_of, to_core};

/// Seconds after which polygons that the engine has still not taken in are given up on.
const LONGEST_BUILD: f32 = 30.0;

/// One of the engine's navigation maps.
pub struct Atlas {
    pub id: MapId,
    pub rid: Rid,
    /// In all its regions that Wits can read. A path query costs time in proportion.
    pub polygons: usize,
    pub obstacles: Obstacles,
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
            iteration: 0,
            regions: BTreeMap::new(),
            building_for: 0.0,
        }
    }

    pub fn follow(&mut self, map: &mut Map, server: &Gd<NavigationServer3D>, delta: f32) {
        let iteration = server.map_get_iteration_id(self.rid);
        if iteration != self.iteration {
            self.iteration = iteration;
            self.read(map, server);
            // This query scans every polygon, so it is spared while the map is known to have some.
            let is_known = map.readiness == Readiness::Ready && !map.mesh.is_empty();
            let has_polygons = is_known || server.map_get_closest_point_owner(self.rid, Vector3::ZERO).is_valid();
            map.readiness = if has_polygons { Readiness::Ready } else { Readiness::Coming };
            self.building_for = 0.0;
        }
        if map.readiness != Readiness::Ready {
            map.readiness = self.outlook(server, delta);
        }
    }

    /// Whether a map that has no polygons is about to get some.
    fn outlook(&mut self, server: &Gd<NavigationServer3D>, delta: f32) -> Readiness {
        let regions = server.map_get_regions(self.rid);
        let nodes =
            || regions.iter_shared().filter_map(|region| node_of(server, region)).filter(|node| node.is_enabled());
        if nodes().any(|node| node.is_baking()) {
            return Readiness::Coming;
        }
        let is_building =
            nodes().any(|node| node.get_navigation_mesh().is_some_and(|mesh| mesh.get_polygon_count() > 0));
        self.building_for = if is_building { self.building_for + delta } else { 0.0 };
        if is_building && self.building_for < LONGEST_BUILD { Readiness::Coming } else { Readiness::Bare }
    }

    fn read(&mut self, map: &mut Map, server: &Gd<NavigationServer3D>) {
        let all = server.map_get_regions(self.rid);
        let enabled: Vec<Rid> = all.iter_shared().filter(|&region| server.region_get_enabled(region)).collect();
        // The server does not give polygons back, so those of a `GridMap` or a script cannot be indexed. An index with
        // holes would put walls where there are none.
        let nodes: Option<Vec<_>> = enabled.iter().map(|&region| Some((region, node_of(server, region)?))).collect();
        let mut before = std::mem::take(&mut self.regions);
        for (region, node) in nodes.unwrap_or_default() {
            let (id, iteration) = (region.to_u64(), server.region_get_iteration_id(region));
            let polygons = match before.remove(&id) {
                Some((known, polygons)) if known == iteration => polygons,
                _ => index(&mut map.mesh, server, region, node.get_navigation_mesh()),
            };
            self.regions.insert(id, (iteration, polygons));
        }
        before.into_keys().for_each(|id| map.mesh.remove_region(id));
        self.polygons = self.regions.values().map(|&(_, polygons)| polygons).sum();

        let joins_edges = server.map_get_use_edge_connections(self.rid);
        map.mesh.set_joining(Joining {
            cell_size: server.map_get_cell_size(self.rid),
            cell_height: server.map_get_cell_height(self.rid),
            margin: if joins_edges { server.map_get_edge_connection_margin(self.rid) } else { 0.0 },
        });
        let cost = enabled.first().map_or(1.0, |&region| server.region_get_travel_cost(region));
        let is_usual = |&region: &Rid| {
            server.region_get_travel_cost(region) == cost && server.region_get_enter_cost(region) == 0.0
        };
        let is_shortcut = |link: Rid| server.link_get_enabled(link) && server.link_get_travel_cost(link) < cost;
        map.even_costs = enabled.iter().all(is_usual) && !server.map_get_links(self.rid).iter_shared().any(is_shortcut);
        map.changed();
    }
}

fn node_of(server: &Gd<NavigationServer3D>, region: Rid) -> Option<Gd<NavigationRegion3D>> {
    object_of::<NavigationRegion3D>(NodeId(server.region_get_owner_id(region))).filter(|node| node.get_rid() == region)
}

/// Returns how many polygons the region has.
fn index(mesh: &mut Mesh, server: &Gd<NavigationServer3D>, region: Rid, baked: Option<Gd<NavigationMesh>>) -> usize {
    let mut shape = Region {
        layers: server.region_get_navigation_layers(region),
        edge_connections: server.region_get_use_edge_connections(region),
        ..Region::default()
    };
    if let Some(baked) = baked {
        let transform = server.region_get_transform(region);
        shape.vertices = baked.get_vertices().as_slice().iter().map(|&vertex| to_core(transform * vertex)).collect();
        let polygon = |index| baked.get_polygon(index).as_slice().iter().map(|&corner| corner as u32).collect();
        shape.polygons = (0..baked.get_polygon_count()).map(polygon).collect();
    }
    let polygons = shape.polygons.len();
    mesh.set_region(region.to_u64(), shape);
    polygons
}
