//! Serving the agents that wait for a path, within the frame's budget.

use std::task::Poll;

use glam::Vec3;

use super::journey::Plan;
use super::map::{Map, MapId};
use super::mover::{Mover, Outbox};
use super::order::{Event, Progress};
use super::progress::PLUMMET;
use super::{Bodies, Motion, kinds};
use crate::base::budget::{Budget, Work};
use crate::base::ids::AgentId;
use crate::navigation::{PathPoint, Pathfinding, Readiness, Request};

/// A search expands this many triangles between two looks at the budget, which takes about as many microseconds as the
/// second says.
const NODES_IN_A_SLICE: u32 = 256;
const SLICE_USEC: u32 = 40;
/// A search of this many slices is long. Frames with time to spare then give up to [`SPARE_SLICES`] to preparing for more.
const LONG_SEARCH: u32 = 3;
const SPARE_SLICES: u32 = 8;
/// What a path from the engine or a grid is taken to cost, in microseconds.
const OUTSIDE_USEC: u32 = 90;
/// A goal is common if this many of the next [`LOOK_AHEAD`] in the queue have theirs within [`SAME_GOAL`] meters of it.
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
    slices: u32,
}

/// What a [`Locomotion`](super::kinds::Locomotion) is given for one slice of its search.
pub(super) struct Planner<'a> {
    pub map: &'a mut Map,
    pub budget: &'a mut Budget,
    pub bodies: &'a mut dyn Bodies,
    pub outbox: &'a mut Outbox,
    /// As they were when the search began.
    pub request: Request,
    pub within: f32,
    /// How many came before this one.
    pub slices: u32,
    id: MapId,
    /// Many more in the queue have the same goal.
    is_common: bool,
    /// Which of the map's jumps are the agent's.
    jumps: Option<usize>,
}

impl Motion {
    /// Finds paths for a map's queue until the budget runs out, and at least works on one.
    pub(super) fn find_paths(&mut self, map: MapId, budget: &mut Budget, bodies: &mut impl Bodies) {
        self.find_jumps(map, budget, bodies);
        while let Some(search) =
            self.maps.get_mut(map).and_then(|map| map.search.take()).or_else(|| self.next_search(map))
        {
            if self.is_still_wanted(search) {
                self.maps[map].search = self.go_on_searching(search, budget, bodies);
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

    /// Takes the next from the queue.
    fn next_search(&mut self, id: MapId) -> Option<Search> {
        let map = self.maps.get_mut(id)?;
        let waits = |agent: AgentId| self.movers.get(agent).filter(|it| it.map == id && it.journey.plan == Plan::Asked);
        let mover = std::iter::from_fn(|| map.queue.pop_front()).find_map(waits)?;
        let began_on = (mover.journey.serial, map.version);
        Some(Search { agent: mover.agent, map: id, request: mover.request(map), began_on, slices: 0 })
    }

    /// Gives the search back if it has not ended. It always ends in a deterministic game, since no snapshot holds half of
    /// one, and on a level that moves, where the next frame would start it again.
    fn go_on_searching(&mut self, search: Search, budget: &mut Budget, bodies: &mut impl Bodies) -> Option<Search> {
        let (Search { request, slices, map: id, .. }, jumps) = (search, self.jumps_for(search.agent));
        let (map, outbox) = (&mut self.maps[id], &mut self.outbox);
        let others = map.queue.iter().take(LOOK_AHEAD).filter_map(|&agent| self.movers.get(agent));
        let is_common = slices == 0
            && others.filter(|other| other.journey.go.goal.distance(request.to) < SAME_GOAL).count() >= COMMON;
        let (mover, must_end) = (&mut self.movers[search.agent], budget.deterministic || map.is_moving);
        let within = mover.journey.go.within;
        let mut planner = Planner { map, budget, bodies, outbox, request, within, slices, id, is_common, jumps };
        while kinds::search(mover, &mut planner).is_pending() {
            planner.slices += 1;
            if !must_end && !planner.budget.has_room() {
                return Some(Search { slices: planner.slices, ..search });
            }
        }
        None
    }
}

impl Planner<'_> {
    /// One slice of a search on the navmesh. A path that is not the pathfinder's to find is got at once.
    pub fn search_mesh(&mut self, mover: &mut Mover) -> Poll<()> {
        if self.slices == 0 && !self.start_on_mesh(mover) {
            return Poll::Ready(());
        }
        let map = &mut *self.map;
        match map.pathfinder.advance(&map.mesh, NODES_IN_A_SLICE) {
            Pathfinding::Unfinished => {
                self.budget.charge(Work::Other(SLICE_USEC));
                if self.slices + 2 == LONG_SEARCH && !self.budget.deterministic && !map.is_moving {
                    map.pathfinder.expect_long_searches(&map.mesh);
                }
                return Poll::Pending;
            }
            Pathfinding::Blocked => mover.journey.found_no_other_way(),
            Pathfinding::Found
                if map.mesh.has_unread()
                    && mover.journey.barriers.is_empty()
                    && may_miss_a_way(map, &self.request, map.pathfinder.points()) =>
            {
                self.ask_outside(mover);
            }
            Pathfinding::Found => {
                self.outbox.events.extend(mover.take_path(map, &self.request, map.pathfinder.points()))
            }
        }
        Poll::Ready(())
    }

    /// Returns whether the pathfinder has been started. If not, the agent has had its answer.
    fn start_on_mesh(&mut self, mover: &mut Mover) -> bool {
        let (map, request, barriers) = (&mut *self.map, self.request, &mover.journey.barriers);
        if map.readiness == Readiness::Bare && !mover.navigation.needs_mesh {
            mover.journey.go_straight(request.to, mover.walker(map));
            return false;
        }
        let mesh = &map.mesh;
        let is_outside =
            map.grid.is_some() && barriers.is_empty() || mesh.is_unread(mover.feet) || mesh.is_unread(request.to);
        let start = mover.spot.filter(|&spot| mesh.holds(spot)).or_else(|| mesh.nearest(mover.feet, request.layers));
        let Some(start) = start.filter(|_| !is_outside) else {
            self.ask_outside(mover);
            return false;
        };
        let finder = self.jumps.map(|place| &map.jumps[place].1);
        let can_walk = || {
            mesh.locate(request.to, f32::INFINITY, request.layers)
                .is_some_and(|goal| mesh.connected(start, goal, request.layers))
        };
        if finder.is_some_and(|finder| !finder.is_finished()) && !can_walk() {
            mover.journey.ask_again_soon();
            return false;
        }
        map.pathfinder.allow(finder.map_or(&map.no_jumps, |finder| &finder.jumps));
        map.pathfinder.start(mesh, request, start, barriers, self.is_common);
        self.budget.charge(Work::Path);
        true
    }

    /// Gets the path from the grid, or from the engine if it may lead through regions that only the engine can read.
    fn ask_outside(&mut self, mover: &mut Mover) {
        let map = &*self.map;
        if map.is_being_read {
            return mover.journey.ask_again_soon();
        }
        let is_asked = map.grid.is_some() || map.mesh.has_unread();
        let points = if is_asked {
            self.bodies.find_path(self.id, map, mover.agent, &self.request, self.budget)
        } else {
            Vec::new()
        };
        self.budget.charge(Work::Other(if map.grid.is_some() { 0 } else { OUTSIDE_USEC }));
        if !points.is_empty() {
            self.outbox.events.extend(mover.take_path(map, &self.request, &points));
        } else if let Some(failure) = mover.journey.found_no_polygon() {
            mover.end_journey(Progress::Failed(failure), self.outbox);
        }
    }
}

/// Whether an unread region could give a shorter way than `path`, or one that gets nearer to the goal.
fn may_miss_a_way(map: &Map, request: &Request, path: &[PathPoint]) -> bool {
    /// In meters.
    const NEAR_ENOUGH: f32 = 2.0;
    let length: f32 = path.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum();
    path.last().is_none_or(|end| end.point.distance(request.to) > NEAR_ENOUGH)
        || map.mesh.is_unread_between(request.from, request.to, length)
}

impl Mover {
    /// Goes straight if it may and can, and else joins the queue for a path.
    pub(super) fn plan(&mut self, map: &mut Map, may_go_straight: bool, delta: f32, outbox: &mut Outbox) {
        if self.spot.is_none() {
            self.locate(map);
        }
        // One who is falling does not know yet where it will start from.
        if self.body.airborne && self.spot.is_none() && self.velocity.y.abs() < PLUMMET && self.velocity != Vec3::ZERO {
            return;
        }
        if let Some(failure) = self.journey.make_plan(self.walker(map), &self.navigation, may_go_straight, delta) {
            self.end_journey(Progress::Failed(failure), outbox);
        } else if self.journey.plan == Plan::Asked {
            map.queue.push_back(self.agent);
        } else if self.journey.plan == Plan::Current && self.navigation.reports_path {
            outbox.events.push_back((self.agent, Event::PathChanged));
        }
    }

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
