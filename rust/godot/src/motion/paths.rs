//! Asking the engine for paths, at once or on a thread.

use std::collections::VecDeque;

use godot::classes::navigation_path_query_parameters_3d::{PathMetadataFlags, PathPostProcessing};
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D, NavigationServer2D, NavigationServer3D,
};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::thread_pool::{self, Job};
use wits_core::locomotion::MapId;
use wits_core::navigation::{PathPoint, Request};

use super::EngineWorld;
use crate::dimension::{Dimension, Point, Twin, either};

/// The rest wait in their map's queue, where one answer may serve several of them.
const MOST_IN_FLIGHT: usize = 32;

/// A navigation agent's settings for its path queries, in its own units.
#[derive(Clone, Copy)]
pub struct QuerySettings {
    /// The engine numbers its 2D and 3D enums alike.
    pub postprocessing: i32,
    pub simplify: Option<f32>,
    pub longest: f32,
    pub widest: f32,
    pub most_polygons: i32,
    pub search_distance: f32,
}

impl Default for QuerySettings {
    fn default() -> Self {
        let postprocessing = PathPostProcessing::CORRIDORFUNNEL.ord();
        Self { postprocessing, simplify: None, longest: 0.0, widest: 0.0, most_polygons: 4096, search_distance: 0.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Query {
    pub map: MapId,
    pub rid: Rid,
    pub dimension: Dimension,
    pub request: Request,
    pub settings: QuerySettings,
}

impl Query {
    /// May be called on any thread.
    pub fn run(&self) -> Vec<PathPoint> {
        let result = match self.dimension {
            Dimension::Spatial => {
                let (parameters, result) =
                    (NavigationPathQueryParameters3D::new_gd(), NavigationPathQueryResult3D::new_gd());
                self.describe(Twin::Spatial(parameters.clone()));
                NavigationServer3D::singleton().query_path(&parameters, &result);
                Twin::Spatial(result)
            }
            Dimension::Flat => {
                let (parameters, result) =
                    (NavigationPathQueryParameters2D::new_gd(), NavigationPathQueryResult2D::new_gd());
                self.describe(Twin::Flat(parameters.clone()));
                NavigationServer2D::singleton().query_path(&parameters, &result);
                Twin::Flat(result)
            }
        };
        either!(result, |result| points_of(
            result.get_path().as_slice(),
            &result.get_path_types(),
            &result.get_path_owner_ids()
        ))
    }

    fn describe(&self, parameters: Twin<NavigationPathQueryParameters3D, NavigationPathQueryParameters2D>) {
        let Self { rid, request, settings, .. } = self;
        let metadata = PathMetadataFlags::TYPES | PathMetadataFlags::OWNERS;
        either!(parameters, |mut parameters| {
            parameters.set_map(*rid);
            parameters.set_start_position(Point::from_metres(request.from));
            parameters.set_target_position(Point::from_metres(request.to));
            parameters.set_navigation_layers(request.layers);
            parameters.set_metadata_flags(EngineBitfield::from_ord(metadata.ord()));
            parameters.set_path_postprocessing(EngineEnum::from_ord(settings.postprocessing));
            parameters.set_simplify_path(settings.simplify.is_some());
            parameters.set_simplify_epsilon(settings.simplify.unwrap_or(0.0));
            parameters.set_path_return_max_length(settings.longest);
            parameters.set_path_return_max_radius(settings.widest);
            parameters.set_path_search_max_polygons(settings.most_polygons);
            parameters.set_path_search_max_distance(settings.search_distance);
        });
    }
}

fn points_of(path: &[impl Point], types: &PackedInt32Array, owners: &PackedInt64Array) -> Vec<PathPoint> {
    let mut entered = None;
    let points = path.iter().enumerate().map(|(index, point)| {
        let is_link = types.get(index) == Some(PathSegmentType::LINK.ord());
        let link = is_link.then(|| NodeId(owners.get(index).unwrap_or(0) as u64));
        // Both ends of a link may carry its mark.
        entered = link.filter(|_| entered != link);
        PathPoint { point: point.to_metres(), link: entered }
    });
    points.collect()
}

/// The queries that the thread pool is running. They are answered in the order that they were sent.
pub struct Worker {
    /// Each with its world, which owns the map and so must outlive the query.
    under_way: VecDeque<(Query, Job<Vec<PathPoint>>, EngineWorld)>,
}

impl Worker {
    /// `None` where there are no threads.
    pub fn start() -> Option<Self> {
        thread_pool::has_workers().then(|| Self { under_way: VecDeque::new() })
    }

    pub fn is_full(&self) -> bool {
        self.under_way.len() >= MOST_IN_FLIGHT
    }

    pub fn send(&mut self, query: Query, world: &EngineWorld) {
        self.under_way.push_back((query, thread_pool::spawn(move || query.run()), world.clone()));
    }

    pub fn receive(&mut self) -> Option<(Query, Vec<PathPoint>)> {
        let (query, job, _world) = self.under_way.pop_front_if(|(_, job, _)| job.is_done())?;
        Some((query, job.wait().unwrap_or_default()))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        for (_, job, _world) in self.under_way.drain(..) {
            job.wait();
        }
    }
}
