//! What the engine's side calls: setting movers up, and the stages of a frame.
//!
//! A frame is [`Motion::observe`] for bodies that the game moved, [`Motion::intend`] for each map, [`Motion::step`]
//! for each body, and then [`Motion::next_request`] and [`Motion::deliver`] for as long as the budget lasts.

use glam::Vec3;

use super::Motion;
use super::journey::Plan;
use super::map::{Map, MapId};
use super::mover::{Crossing, Mover};
use super::order::{Event, Progress};
use super::route::{Post, Route, Waypoint};
use super::setup::{Action, Build, Mode, Navigation, Pose, Probe, Slid};
use crate::base::ids::AgentId;
use crate::base::prefetch::{AHEAD, prefetch};
use crate::base::random::Random;
use crate::navigation::{PathPoint, Request};

impl Motion {
    pub fn attach(&mut self, agent: AgentId, map: MapId, mode: Mode, pose: Pose, seed: u64) {
        self.detach(agent);
        if let Some(entry) = self.maps.get_mut(map) {
            entry.members.push(agent);
            self.movers.insert(agent, Mover::new(agent, map, mode, pose, Random::new(seed).unit() as f32));
        }
    }

    pub fn detach(&mut self, agent: AgentId) {
        if let Some(mover) = self.movers.remove(agent) {
            leave(&mut self.maps[mover.map], agent);
        }
    }

    /// Removes a map, and detaches whoever is still on it.
    pub fn close_map(&mut self, map: MapId) {
        for agent in self.maps.remove(map).map(|map| map.members).unwrap_or_default() {
            self.movers.remove(agent);
        }
    }

    /// Makes this the body's first place. A game often places a body just after it has added it to the scene.
    pub fn begin_at(&mut self, agent: AgentId, position: Vec3, forward: Vec3) {
        if let Some((mover, _)) = self.mover_on_map(agent) {
            (mover.feet, mover.forward, mover.spot) = (position - Vec3::Y * mover.build.lift, forward, None);
            mover.post = Post { position, forward };
        }
    }

    pub fn set_build(&mut self, agent: AgentId, build: Build) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.feet.y += mover.build.lift - build.lift;
            mover.build = build;
        }
    }

    pub fn set_navigation(&mut self, agent: AgentId, map: MapId, navigation: Navigation) {
        let Some(mover) = self.movers.get_mut(agent).filter(|_| self.maps.contains_key(map)) else { return };
        if (mover.map, mover.navigation.layers) != (map, navigation.layers) {
            mover.spot = None;
            mover.journey.restart();
        }
        if mover.map != map {
            leave(&mut self.maps[mover.map], agent);
            self.maps[map].members.push(agent);
        }
        (mover.map, mover.navigation) = (map, navigation);
    }

    pub fn set_mode(&mut self, agent: AgentId, mode: Mode) {
        if let Some((mover, map)) = self.mover_on_map(agent).filter(|(mover, _)| mover.mode != mode) {
            let pace = mover.pace;
            mover.mode = mode;
            mover.land(map, mover.feet);
            mover.pace = pace;
        }
    }

    /// A paused mover keeps its orders, and stands in the others' way.
    pub fn set_paused(&mut self, agent: AgentId, paused: bool) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.paused = paused;
            if paused {
                mover.velocity = Vec3::ZERO;
            }
        }
    }

    /// `is_new` says that this is another route, and not the same one with its waypoints moved.
    pub fn set_route(&mut self, agent: AgentId, waypoints: &[Waypoint], is_new: bool) {
        let Some(Route { waypoints: known, next, backwards }) =
            self.movers.get_mut(agent).map(|mover| &mut mover.route)
        else {
            return;
        };
        if is_new || next.is_some_and(|next| next >= waypoints.len()) {
            (*next, *backwards) = (None, false);
        }
        waypoints.clone_into(known);
    }

    /// The game has moved or turned the body, `delta` seconds after it was last seen. A long move is a teleport.
    pub fn observe(&mut self, agent: AgentId, position: Vec3, forward: Vec3, delta: f32) {
        if let Some((mover, map)) = self.mover_on_map(agent) {
            mover.observe(map, position, forward, delta);
        }
    }

    /// Works out where everybody on a map wants to go in this frame.
    pub fn intend(&mut self, map: MapId, delta: f32) {
        self.flocks.expire(map);
        let Some(map) = self.maps.get_mut(map) else { return };
        map.open_crowd();
        map.has_crowd = false;
        for index in 0..map.members.len() {
            map.members.get(index + AHEAD).inspect(|&&agent| prefetch(&self.movers[agent]));
            let mover = &mut self.movers[map.members[index]];
            if !mover.paused {
                mover.intend(map, delta, &mut self.news);
            }
            map.has_crowd |= mover.join_crowd(&mut map.crowd);
            if !mover.paused {
                self.looks.extend(mover.question(delta));
            }
        }
        if map.has_crowd {
            map.answer(&mut self.looks, delta);
            self.looks.drain(..).for_each(|look| self.movers[look.agent].take_answer(&look));
        }
    }

    #[inline]
    pub fn step(&mut self, agent: AgentId, delta: f32, probe: &mut impl Probe) -> Action {
        match self.movers.get_mut(agent) {
            Some(mover) if !mover.paused => mover.step(&self.maps[mover.map], delta, probe, &mut self.news),
            _ => Action::Leave,
        }
    }

    /// A hint that the agent will soon think or step.
    #[inline]
    pub fn prefetch(&self, agent: AgentId) {
        self.movers.get(agent).map(prefetch);
    }

    /// As [`Self::prefetch`], and some time after it, for what a step needs besides.
    #[inline]
    pub fn prefetch_ground(&self, agent: AgentId) {
        if let Some(Mover { spot: Some(spot), map, .. }) = self.movers.get(agent) {
            self.maps[*map].mesh.prefetch(*spot);
        }
    }

    /// The same, for what a think needs besides.
    #[inline]
    pub fn prefetch_waypoint(&self, agent: AgentId) {
        self.movers.get(agent).and_then(|mover| mover.route.waypoints.get(mover.route.next?)).map(prefetch);
    }

    /// Something solid is about to reach the body, so it must slide for a while if it can.
    pub fn beware(&mut self, agent: AgentId) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.carriage.footing.keep_sliding();
        }
    }

    pub fn slid(&mut self, agent: AgentId, slid: Slid, delta: f32) {
        if let Some((mover, map)) = self.mover_on_map(agent) {
            mover.slid(map, slid, delta);
        }
    }

    /// The oldest path that only the engine can find.
    pub fn next_request(&mut self, map: MapId) -> Option<Request> {
        let id = map;
        let map = self.maps.get_mut(id)?;
        for _ in 0..map.queue.len() {
            let agent = map.queue.pop_front()?;
            let is_waiting = |mover: &&mut Mover| mover.map == id && mover.journey.plan == Plan::Asked;
            let Some(mover) = self.movers.get_mut(agent).filter(is_waiting) else { continue };
            let walker = mover.walker(map);
            let request = mover.journey.request(agent, walker, &mover.navigation);
            let is_own = |other: &Request| (other.agent, other.journey) == (agent, request.journey);
            if map.in_flight.iter().any(is_own) || mover.journey.plan_alone(&request, walker) {
                continue;
            } else if map.in_flight.iter().any(|other| request.resembles(other)) {
                map.queue.push_back(agent);
            } else {
                map.in_flight.push(request);
                return Some(request);
            }
        }
        None
    }

    /// Answers a request, in the same frame or a later one. No points means that the engine found no polygon.
    pub fn deliver(&mut self, map: MapId, request: &Request, points: &[PathPoint]) {
        let id = map;
        let Some(map) = self.maps.get_mut(id) else { return };
        map.in_flight.retain(|other| (other.agent, other.journey) != (request.agent, request.journey));
        map.remember(request, points);
        let is_waiting = |mover: &&mut Mover| {
            mover.map == id && mover.journey.serial == request.journey && mover.journey.plan == Plan::Asked
        };
        let Some(mover) = self.movers.get_mut(request.agent).filter(is_waiting) else { return };
        if mover.crossing.is_some() {
            mover.journey.plan = Plan::Wanted;
        } else if !points.is_empty() {
            mover.locate(map);
            let walker = mover.walker(map);
            mover.journey.adopt(request, points, walker);
        } else if let Some(failure) = mover.journey.found_nothing() {
            mover.end_journey(Progress::Failed(failure), &mut self.news);
        }
    }

    /// Lets an agent that waits at a link cross it by itself, in a straight line.
    pub fn walk_link(&mut self, agent: AgentId) {
        if let Some(mover) = self.movers.get_mut(agent)
            && let Some(Crossing::Awaited { to, .. }) = mover.crossing
        {
            mover.crossing = Some(Crossing::Walked { to });
        }
    }

    /// The game has taken the body over the link, or has given up. It goes on from where it is.
    pub fn finish_link(&mut self, agent: AgentId) {
        if let Some((mover, map)) = self.mover_on_map(agent) {
            mover.finish_link(map);
        }
    }

    pub fn pop_event(&mut self) -> Option<(AgentId, Event)> {
        self.news.events.pop_front()
    }

    fn mover_on_map(&mut self, agent: AgentId) -> Option<(&mut Mover, &Map)> {
        let mover = self.movers.get_mut(agent)?;
        let map = &self.maps[mover.map];
        Some((mover, map))
    }
}

fn leave(map: &mut Map, agent: AgentId) {
    // Scenes leave the tree last child first, so the search starts at the end.
    if let Some(place) = map.members.iter().rposition(|&member| member == agent) {
        map.members.remove(place);
    }
    // What one run of a scene has learnt must not change the next.
    if map.members.is_empty() {
        map.forget_paths();
    }
}
