//! Asking the engine for a path, where it has regions whose polygons Wits cannot read.

use godot::classes::navigation_path_query_parameters_3d::{PathMetadataFlags, PathPostProcessing};
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D,
};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::navigation::{OffMesh, PathPoint, Request};

use super::polygons::Server;
use crate::dimension::Point;

/// No points means that the engine found no polygon.
pub fn find(server: &mut Server, map: Rid, request: &Request) -> Vec<PathPoint> {
    let style =
        if request.edge_centred { PathPostProcessing::EDGECENTERED } else { PathPostProcessing::CORRIDORFUNNEL };
    let metadata = PathMetadataFlags::TYPES | PathMetadataFlags::OWNERS;
    macro_rules! ask {
        ($server:ident, $parameters:ident, $result:ident) => {{
            let (mut parameters, result) = ($parameters::new_gd(), $result::new_gd());
            parameters.set_map(map);
            parameters.set_start_position(Point::from_metres(request.from));
            parameters.set_target_position(Point::from_metres(request.to));
            parameters.set_navigation_layers(request.layers);
            // The engine numbers its 2D and 3D enums alike.
            parameters.set_metadata_flags(EngineBitfield::from_ord(metadata.ord()));
            parameters.set_path_postprocessing(EngineEnum::from_ord(style.ord()));
            // Its default limit would call far goals unreachable.
            parameters.set_path_search_max_polygons(0);
            $server.query_path(&parameters, &result);
            points_of(result.get_path().as_slice(), &result.get_path_types(), &result.get_path_owner_ids())
        }};
    }
    match server {
        Server::Spatial(server) => ask!(server, NavigationPathQueryParameters3D, NavigationPathQueryResult3D),
        Server::Flat(server) => ask!(server, NavigationPathQueryParameters2D, NavigationPathQueryResult2D),
    }
}

fn points_of(path: &[impl Point], types: &PackedInt32Array, owners: &PackedInt64Array) -> Vec<PathPoint> {
    let mut entered = None;
    let points = path.iter().enumerate().map(|(index, point)| {
        let is_link = types.get(index) == Some(PathSegmentType::LINK.ord());
        let link = is_link.then(|| NodeId(owners.get(index).unwrap_or(0) as u64));
        // Both ends of a link may carry its mark.
        entered = link.filter(|_| entered != link);
        PathPoint { point: point.to_metres(), link: entered.map(OffMesh::Link) }
    });
    points.collect()
}
