//! Asking the engine for paths, at once or on a thread.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use godot::classes::navigation_path_query_parameters_3d::{PathMetadataFlags, PathPostProcessing};
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::{NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D, World3D};
use godot::prelude::*;
use wits_core::ids::NodeId;
use wits_core::motion::{MapId, PathPoint, Request};

use crate::convert::{to_core, to_godot};

/// The rest wait in their map's queue, where one answer may serve several of them.
const MOST_IN_FLIGHT: usize = 32;

/// A `NavigationAgent3D`'s settings for its path queries.
#[derive(Clone, Copy)]
pub struct QuerySettings {
    pub postprocessing: PathPostProcessing,
    pub simplify: Option<f32>,
    pub longest: f32,
    pub widest: f32,
    pub most_polygons: i32,
    pub search_distance: f32,
}

impl Default for QuerySettings {
    fn default() -> Self {
        let postprocessing = PathPostProcessing::CORRIDORFUNNEL;
        Self { postprocessing, simplify: None, longest: 0.0, widest: 0.0, most_polygons: 4096, search_distance: 0.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Query {
    pub map: MapId,
    pub rid: Rid,
    pub request: Request,
    pub settings: QuerySettings,
}

impl Query {
    /// May be called on any thread.
    pub fn run(&self) -> Vec<PathPoint> {
        let Self { rid, request, settings, .. } = self;
        let mut parameters = NavigationPathQueryParameters3D::new_gd();
        parameters.set_map(*rid);
        parameters.set_start_position(to_godot(request.from));
        parameters.set_target_position(to_godot(request.to));
        parameters.set_navigation_layers(request.layers);
        parameters.set_metadata_flags(PathMetadataFlags::TYPES | PathMetadataFlags::OWNERS);
        parameters.set_path_postprocessing(settings.postprocessing);
        parameters.set_simplify_path(settings.simplify.is_some());
        parameters.set_simplify_epsilon(settings.simplify.unwrap_or(0.0));
        parameters.set_path_return_max_length(settings.longest);
        parameters.set_path_return_max_radius(settings.widest);
        parameters.set_path_search_max_polygons(settings.most_polygons);
        parameters.set_path_search_max_distance(settings.search_distance);
        let result = NavigationPathQueryResult3D::new_gd();
        NavigationServer3D::singleton().query_path(&parameters, &result);

        let (path, types, owners) = (result.get_path(), result.get_path_types(), result.get_path_owner_ids());
        let mut entered = None;
        let points = path.as_slice().iter().enumerate().map(|(index, &point)| {
            let is_link = types.get(index) == Some(PathSegmentType::LINK.ord());
            let link = is_link.then(|| NodeId(owners.get(index).unwrap_or(0) as u64));
            // Both ends of a link may carry its mark.
            entered = link.filter(|_| entered != link);
            PathPoint { point: to_core(point), link: entered }
        });
        points.collect()
    }
}

/// A thread that runs queries in the order that they were sent.
pub struct Worker {
    queries: Option<Sender<Query>>,
    answers: Receiver<(Query, Vec<PathPoint>)>,
    thread: Option<JoinHandle<()>>,
    /// The world of each query under way. A world owns its map, which must outlive the query.
    worlds: std::collections::VecDeque<Gd<World3D>>,
}

impl Worker {
    /// `None` on a platform without threads.
    pub fn start() -> Option<Self> {
        let ((queries, inbox), (outbox, answers)) = (channel::<Query>(), channel());
        let work = move || {
            for query in inbox {
                if outbox.send((query, query.run())).is_err() {
                    break;
                }
            }
        };
        let thread = std::thread::Builder::new().name("wits paths".into()).spawn(work).ok()?;
        Some(Self { queries: Some(queries), answers, thread: Some(thread), worlds: Default::default() })
    }

    pub fn is_full(&self) -> bool {
        self.worlds.len() >= MOST_IN_FLIGHT
    }

    /// False if the thread has died.
    pub fn send(&mut self, query: Query, world: &Gd<World3D>) -> bool {
        let is_sent = self.queries.as_ref().is_some_and(|queries| queries.send(query).is_ok());
        self.worlds.extend(is_sent.then(|| world.clone()));
        is_sent
    }

    pub fn receive(&mut self) -> Option<(Query, Vec<PathPoint>)> {
        self.worlds.front()?;
        let answer = self.answers.try_recv().ok()?;
        self.worlds.pop_front();
        Some(answer)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.queries = None;
        if let Some(thread) = self.thread.take() {
            // A panic on the thread has been printed already.
            let _ = thread.join();
        }
    }
}
