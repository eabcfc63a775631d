//! Serving the agents that wait for a path, within the frame's budget.

use super::journey::Plan;
use super::map::{Map, MapId};
use super::mover::Mover;
use super::order::{Event, Progress};
use super::{Bodies, Motion};
use crate::base::budget::{Budget, Work};
use crate::base::ids::AgentId;
use crate::navigation::{PathPoint, Pathfinding, Request};

/// A search expands this many triangles between two looks at the budget, which takes about as many microseconds as the
/// second says.
const NODES_IN_A_SLICE: u32 = 256;
const SLICE_USEC: u32 = 40;
/// A search of this many slices is long. Frames with time to spare then give up to [`SPARE_SLICES`] to preparing for more.
const LONG_SEARCH: u32 = 3;
const SPARE_SLICES: u32 = 8;
/// What a path from the engine or a grid is taken to cost, in microseconds.
const OUTSIDE_USEC: u32 = 90;
/// A goal is common if this many of the next [`LOOK_AHEAD`] in the queue have theirs within [`SAME_GOAL`] metres of it.
const COMMON: usize = 6;
const LOOK_AHEAD: usize = 24;
const SAME_GOAL: f32 = 1.0;

/// A search that is under way. A long one takes several frames.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub agent: AgentId,
    map: MapId,
    request: Request,
    /// The agent's journey and the map's version, when it began.
    began_on: (u32, u32),
}

impl Motion {
    /// Finds paths for a map's queue until the budget runs out, and at least works on one.
    pub(super) fn find_paths(&mut self, map: MapId, budget: &mut Budget, bodies: &mut impl Bodies) {
        while let Some(search) =
            self.maps.get_mut(map).and_then(|map| map.search.take()).or_else(|| self.begin_search(map, budget, bodies))
        {
            if self.is_still_wanted(search) && !self.go_on_searching(search, budget, bodies) {
                self.maps[map].search = Some(search);
            }
            if !budget.has_room() {
                return;
            }
        }
        let Some(Map { pathfinder, mesh, .. }) = self.maps.get_mut(map) else { return };
        for _ in 0..SPARE_SLICES {
            if !(budget.has_room() && pathfinder.prepare(mesh, NODES_IN_A_SLICE)) {
                break;
            }
            budget.charge(Work::Other(SLICE_USEC));
        }
    }

    /// A search on a mesh that has changed goes back to the front of the queue.
    fn is_still_wanted(&mut self, search: Search) -> bool {
        let waits = |mover: &&Mover| mover.journey.plan == Plan::Asked && mover.journey.serial == search.began_on.0;
        let (Some(_), Some(map)) = (self.movers.get(search.agent).filter(waits), self.maps.get_mut(search.map)) else {
            return false;
        };
        if map.version != search.began_on.1 {
            map.queue.push_front(search.agent);
        }
        map.version == search.began_on.1
    }

    /// Takes the next from the queue. One whose path is not the pathfinder's to find is answered at once.
    fn begin_search(&mut self, id: MapId, budget: &mut Budget, bodies: &mut impl Bodies) -> Option<Search> {
        let map = self.maps.get_mut(id)?;
        let waits = |agent: AgentId| self.movers.get(agent).filter(|it| it.map == id && it.journey.plan == Plan::Asked);
        let mover = std::iter::from_fn(|| map.queue.pop_front()).find_map(waits)?;
        let request = mover.request(map);
        let search = Search { agent: mover.agent, map: id, request, began_on: (mover.journey.serial, map.version) };
        let (mesh, barriers) = (&map.mesh, &mover.journey.barriers);
        let is_outside = map.is_grid && barriers.is_empty() || mesh.is_unread(mover.feet) || mesh.is_unread(request.to);
        let start = mover.spot.filter(|&spot| mesh.holds(spot)).or_else(|| mesh.nearest(mover.feet, request.layers));
        match start.filter(|_| !is_outside) {
            Some(start) => {
                let others = map.queue.iter().take(LOOK_AHEAD).filter_map(|&agent| self.movers.get(agent));
                let alike = others.filter(|other| other.journey.go.goal.distance(request.to) < SAME_GOAL);
                map.pathfinder.start(mesh, request, start, barriers, alike.count() >= COMMON);
                budget.charge(Work::Path);
            }
            None => self.ask_outside(search, budget, bodies),
        }
        Some(search)
    }

    /// Returns whether the search has ended. In a deterministic game it always has, since no snapshot holds half of one.
    fn go_on_searching(&mut self, search: Search, budget: &mut Budget, bodies: &mut impl Bodies) -> bool {
        let (map, mover) = (&mut self.maps[search.map], &mut self.movers[search.agent]);
        let nodes = if budget.deterministic { u32::MAX } else { NODES_IN_A_SLICE };
        let (mut outcome, mut slices) = (map.pathfinder.advance(&map.mesh, nodes), 1);
        while matches!(outcome, Pathfinding::Unfinished) {
            budget.charge(Work::Other(SLICE_USEC));
            slices += 1;
            if slices == LONG_SEARCH {
                map.pathfinder.expect_long_searches(&map.mesh);
            }
            if !budget.has_room() {
                return false;
            }
            outcome = map.pathfinder.advance(&map.mesh, nodes);
        }
        if matches!(outcome, Pathfinding::Blocked) {
            mover.journey.found_no_other_way();
        } else if map.mesh.has_unread()
            && mover.journey.barriers.is_empty()
            && may_miss_a_way(map, &search.request, map.pathfinder.points())
        {
            self.ask_outside(search, budget, bodies);
        } else {
            self.outbox.events.extend(mover.take_path(map, &search.request, map.pathfinder.points()));
        }
        true
    }

    /// Gets the path from the grid, or from the engine if it may lead through regions that only the engine can read.
    fn ask_outside(&mut self, search: Search, budget: &mut Budget, bodies: &mut impl Bodies) {
        let (map, mover) = (&self.maps[search.map], &mut self.movers[search.agent]);
        if map.is_being_read {
            return mover.journey.ask_again_soon();
        }
        let is_asked = map.is_grid || map.mesh.has_unread();
        let points = if is_asked {
            bodies.find_path(search.map, map, search.agent, &search.request, budget)
        } else {
            Vec::new()
        };
        budget.charge(Work::Other(if map.is_grid { 0 } else { OUTSIDE_USEC }));
        if !points.is_empty() {
            self.outbox.events.extend(mover.take_path(map, &search.request, &points));
        } else if let Some(failure) = mover.journey.found_no_polygon() {
            mover.end_journey(Progress::Failed(failure), &mut self.outbox);
        }
    }
}

/// Whether an unread region could give a shorter way than `path`, or one that gets nearer to the goal.
fn may_miss_a_way(map: &Map, request: &Request, path: &[PathPoint]) -> bool {
    /// In metres.
    const NEAR_ENOUGH: f32 = 2.0;
    let length: f32 = path.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum();
    path.last().is_none_or(|end| end.point.distance(request.to) > NEAR_ENOUGH)
        || map.mesh.is_unread_between(request.from, request.to, length)
}

impl Mover {
    fn request(&self, map: &Map) -> Request {
        let from = self.spot.filter(|&spot| map.mesh.holds(spot)).map_or(self.feet, |spot| spot.point);
        let (shape, edge_centred) = (self.info.shape, self.navigation.edge_centred);
        Request { shape, edge_centred, ..Request::new(from, self.journey.go.goal, self.navigation.layers) }
    }

    /// Returns the event for the game, if it wants one.
    fn take_path(&mut self, map: &Map, request: &Request, points: &[PathPoint]) -> Option<(AgentId, Event)> {
        if self.crossing.is_some() {
            self.journey.plan = Plan::Wanted;
            return None;
        }
        if self.spot.is_none_or(|spot| !map.mesh.holds(spot)) {
            self.locate(map);
        }
        let walker = self.walker(map);
        self.journey.adopt(request, points, walker);
        self.navigation.reports_path.then_some((self.agent, Event::PathChanged))
    }
}
