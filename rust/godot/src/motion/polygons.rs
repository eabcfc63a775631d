//! Where a navigation region's polygons come from. The server does not give them back.

use godot::classes::{
    NavigationMesh, NavigationPolygon, NavigationRegion2D, NavigationRegion3D, NavigationServer2D, NavigationServer3D,
    TileMapLayer,
};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::navigation::navmesh::Region;

use crate::convert::{object_of, to_core, to_godot, to_godot_2d};
use crate::dimension::{Placement, Point, Twin, either};

pub type Server = Twin<NavigationServer3D, NavigationServer2D>;
pub type RegionNode = Twin<NavigationRegion3D, NavigationRegion2D>;
pub type Baked = Twin<NavigationMesh, NavigationPolygon>;

impl RegionNode {
    /// `None` while it has no polygons.
    pub fn baked(&self) -> Option<Baked> {
        let baked = match self {
            Self::Spatial(node) => Baked::Spatial(node.get_navigation_mesh()?),
            Self::Flat(node) => Baked::Flat(node.get_navigation_polygon()?),
        };
        either!(&baked, |baked| baked.get_polygon_count() > 0).then_some(baked)
    }
}

/// The node that made a region.
pub enum Source {
    Region(RegionNode),
    /// It makes one for each tile.
    Tiles(Gd<TileMapLayer>),
}

impl Source {
    /// `None` for the region of a `GridMap` or a script.
    pub fn of(server: &Server, region: Rid) -> Option<Self> {
        let owner = NodeId(either!(server, |server| server.region_get_owner_id(region)));
        object_of(owner).map(Self::Tiles).or_else(|| {
            RegionNode::with_id(owner).filter(|node| either!(node, |node| node.get_rid()) == region).map(Self::Region)
        })
    }

    pub fn is_baking(&self) -> bool {
        matches!(self, Self::Region(node) if either!(node, |node| node.is_enabled() && node.is_baking()))
    }

    pub fn has_polygons(&self) -> bool {
        match self {
            Self::Region(node) => either!(node, |node| node.is_enabled()) && node.baked().is_some(),
            Self::Tiles(_) => true,
        }
    }

    pub fn read(&self, server: &Server, region: Rid) -> Region {
        let (layers, edge_connections, transform) = either!(server, |server| (
            server.region_get_navigation_layers(region),
            server.region_get_use_edge_connections(region),
            server.region_get_transform(region).to_spatial()
        ));
        let mut shape = Region { layers, edge_connections, ..Region::default() };
        let parts = match self {
            Self::Region(node) => node.baked().into_iter().collect(),
            Self::Tiles(tiles) => of_tile(tiles, to_godot_2d(to_core(transform.origin)), layers).unwrap_or_default(),
        };
        for part in parts {
            either!(part, |baked| {
                let (first, vertices) = (shape.vertices.len() as u32, baked.get_vertices());
                shape
                    .vertices
                    .extend(vertices.as_slice().iter().map(|at| to_core(transform * to_godot(at.to_local()))));
                let corners = |index| baked.get_polygon(index).to_vec().into_iter();
                let polygon = |index| corners(index).map(|corner| first.saturating_add(corner as u32)).collect();
                shape.polygons.extend((0..baked.get_polygon_count()).map(polygon));
            });
        }
        shape
    }
}

/// The polygons that the tile at a global position has on exactly these navigation layers.
fn of_tile(tiles: &Gd<TileMapLayer>, position: Vector2, layers: u32) -> Option<Vec<Baked>> {
    let set = tiles.get_tile_set().filter(|_| tiles.is_inside_tree())?;
    let cell = tiles.local_to_map(tiles.to_local(position));
    let tile = tiles.get_cell_tile_data(cell)?;
    let polygon = |index| {
        let flipped = tile.get_navigation_polygon_ex(index).flip_h(tiles.is_cell_flipped_h(cell));
        flipped.flip_v(tiles.is_cell_flipped_v(cell)).transpose(tiles.is_cell_transposed(cell)).done()
    };
    let indices =
        (0..set.get_navigation_layers_count()).filter(|&index| set.get_navigation_layer_layers(index) == layers);
    Some(indices.filter_map(polygon).map(Baked::Flat).collect())
}
