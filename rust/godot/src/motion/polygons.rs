//! Where a navigation region's polygons come from. The server does not give them back.

use glam::{Affine3A, Vec3};
use godot::classes::{
    GridMap, NavigationMesh, NavigationPolygon, NavigationRegion2D, NavigationRegion3D, NavigationServer2D,
    NavigationServer3D, TileMapLayer,
};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::navigation::navmesh::Region;

use super::cells;
use crate::convert::{object_of, to_core, to_godot_2d};
use crate::dimension::{Dimension, Placement, Point, Twin, either};
use crate::spatial::affine_of;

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
        (baked.polygon_count() > 0).then_some(baked)
    }
}

impl Baked {
    pub fn polygon_count(&self) -> usize {
        either!(self, |baked| baked.get_polygon_count() as usize)
    }

    /// The radius that it was baked for, in meters.
    pub fn agent_radius(&self) -> f32 {
        match self {
            // The bake rounds its radius up to whole cells.
            Self::Spatial(mesh) => (mesh.get_agent_radius() / mesh.get_cell_size()).ceil() * mesh.get_cell_size(),
            Self::Flat(polygon) => Dimension::Flat.to_metres(polygon.get_agent_radius()),
        }
    }
}

impl Server {
    pub fn singleton(dimension: Dimension) -> Self {
        match dimension {
            Dimension::Spatial => Self::Spatial(NavigationServer3D::singleton()),
            Dimension::Flat => Self::Flat(NavigationServer2D::singleton()),
        }
    }

    /// Two opposite corners of a region, in meters. `None` until the engine has taken its polygons in.
    pub fn bounds_of(&self, region: Rid) -> Option<[Vec3; 2]> {
        let corners = either!(self, |server| {
            let bounds = server.region_get_bounds(region);
            [bounds.position.to_metres(), bounds.end().to_metres()]
        });
        (corners[0] != corners[1]).then_some(corners)
    }
}

/// What made a region.
pub enum Source {
    Region(RegionNode),
    /// These two make one for each cell.
    Tiles(Gd<TileMapLayer>),
    Cells(Gd<GridMap>),
    /// A script, through the server.
    Unknown,
}

impl Source {
    pub fn of(owner: NodeId, region: Rid) -> Self {
        let node = || RegionNode::with_id(owner).filter(|node| either!(node, |node| node.get_rid()) == region);
        let cells = || object_of(owner).map(Self::Cells);
        object_of(owner).map(Self::Tiles).or_else(cells).or_else(|| node().map(Self::Region)).unwrap_or(Self::Unknown)
    }

    /// `None` if only the engine knows the region's polygons. `pose` is that of its owner, which the server hears of late.
    pub fn open(&self, server: &Server, region: Rid, pose: Option<Affine3A>) -> Option<Reader> {
        let dimension = server.dimension();
        let (transform, mut template) = either!(server, |server| {
            let template = Region {
                layers: server.region_get_navigation_layers(region),
                edge_connections: server.region_get_use_edge_connections(region),
                // Costs are lengths, so in 2D they are pixels.
                enter_cost: dimension.to_metres(server.region_get_enter_cost(region)),
                travel_cost: server.region_get_travel_cost(region),
                // A cell's polygons are drawn right up to its walls.
                inset: 0.0,
                ..Region::default()
            };
            (server.region_get_transform(region).to_spatial(), template)
        });
        let pose = pose.filter(|_| matches!(self, Self::Region(_))).unwrap_or(affine_of(transform));
        let parts = match (self, server) {
            (Self::Region(node), _) => {
                let (baked, scale) =
                    (node.baked(), (pose.to_scale_rotation_translation().0.abs() * 1024.0).round() / 1024.0);
                template.inset = baked.as_ref().map_or(0.0, |baked| baked.agent_radius() * scale.x.min(scale.z));
                if let Some(Baked::Spatial(mesh)) = &baked {
                    // The bake counts heights in whole cells, so it takes steps of nearly a cell more than it was asked to.
                    let cells = (mesh.get_agent_max_climb() / mesh.get_cell_height() + 1e-3).floor() + 0.9;
                    template.climb = mesh.get_agent_max_climb().max(cells * mesh.get_cell_height()) * scale.y;
                }
                baked.into_iter().collect()
            }
            (Self::Tiles(tiles), Server::Flat(server)) if tiles.has_method("_tile_data_runtime_update") => {
                template.vertices =
                    cells::outline_in_server(server, region)?.into_iter().map(Point::to_metres).collect();
                template.polygons.push((0..template.vertices.len() as u32).collect());
                Vec::new()
            }
            (Self::Tiles(tiles), _) => cells::of_tile(tiles, to_godot_2d(to_core(transform.origin)), template.layers)?,
            (Self::Cells(grid), _) => vec![Baked::Spatial(cells::of_grid_map(grid, transform)?)],
            (Self::Unknown, _) => return None,
        };
        Some(Reader::new(template, pose, parts))
    }
}

/// Reads a region's polygons, as many at a time as its caller likes.
pub struct Reader {
    /// The region's settings, with any polygons that need no reading.
    template: Region,
    pub pose: Affine3A,
    /// Each resource that is left, its own vertices, and its next polygon.
    parts: Vec<(Baked, Vec<Vec3>, usize)>,
}

impl Reader {
    fn new(template: Region, pose: Affine3A, parts: Vec<Baked>) -> Self {
        let vertices = |baked: &Baked| -> Vec<Vec3> {
            either!(baked, |baked| baked.get_vertices().as_slice().iter().map(|at| at.to_local()).collect())
        };
        Self { template, pose, parts: parts.into_iter().map(|baked| (baked.clone(), vertices(&baked), 0)).collect() }
    }

    pub fn polygons_left(&self) -> usize {
        self.parts.iter().map(|(baked, _, next)| baked.polygon_count().saturating_sub(*next)).sum()
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        let vertices = self.parts.iter().flat_map(|part| &part.1).map(|&vertex| self.pose.transform_point3(vertex));
        vertices.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
    }

    /// Differs if the region's vertices, its number of polygons or its settings do, but not if it has only moved.
    pub fn fingerprint(&self) -> u64 {
        let Region { layers, edge_connections, enter_cost, travel_cost, inset, climb, .. } = self.template;
        let numbers = self.parts.iter().flat_map(|part| part.1.iter().flat_map(Vec3::to_array));
        let words = numbers.chain([enter_cost, travel_cost, inset, climb]).map(f32::to_bits);
        let words = words.chain([layers, edge_connections.into(), self.polygons_left() as u32]);
        wits_core::base::checksum(&words.flat_map(u32::to_le_bytes).collect::<Vec<u8>>())
    }

    /// The next `most` polygons, as a region of their own.
    pub fn read(&mut self, most: usize) -> Region {
        let mut piece = self.template.clone();
        for (baked, vertices, next) in &mut self.parts {
            let end = baked.polygon_count().min(*next + most.saturating_sub(piece.polygons.len()));
            for index in *next..end {
                let (first, corners) =
                    (piece.vertices.len() as u32, either!(&mut *baked, |baked| baked.get_polygon(index as i32)));
                let vertex = |&corner: &i32| {
                    vertices.get(corner as usize).map_or(Vec3::NAN, |&vertex| self.pose.transform_point3(vertex))
                };
                piece.vertices.extend(corners.as_slice().iter().map(vertex));
                piece.polygons.push((first..piece.vertices.len() as u32).collect());
            }
            *next = end.max(*next);
        }
        piece
    }
}
