//! What the engine's side calls: setting movers up, and the frame.
//!
//! A frame is [`Motion::observe`] for the bodies that the game has moved, and then [`Motion::advance`].

use std::sync::Arc;

use glam::Vec3;

use super::Motion;
use super::abilities::Abilities;
use super::crossing::Crossing;
use super::journey::Plan;
use super::kinds::AnyLocomotion;
use super::map::{Map, MapId};
use super::mover::{Activity, Mover};
use super::order::Event;
use super::patrol::{Post, Route, Waypoint};
use super::setup::{Action, BodyInfo, Mode, Navigation, Pose, Probe, Slid};
use crate::base::budget::Budget;
use crate::base::ids::{AgentId, NodeId};
use crate::base::prefetch::{AHEAD, prefetch};
use crate::base::random::Random;
use crate::navigation::air::Area;
use crate::navigation::level::Level;
use crate::navigation::{PathPoint, Request};

/// What a frame of movement needs from the engine.
pub trait Bodies {
    /// The body that an agent is after, or [`NodeId::NONE`].
    fn target_of(&self, agent: AgentId) -> NodeId;

    /// A path that core cannot find: on a grid, or through regions that only the engine can read. No points means that
    /// there is no polygon at all.
    fn find_path(
        &mut self,
        id: MapId,
        map: &Map,
        agent: AgentId,
        request: &Request,
        budget: &mut Budget,
    ) -> Vec<PathPoint>;

    /// The colliders on these layers that stay where they are.
    fn level(&mut self, mask: u32) -> &mut dyn Level;

    /// Calls [`Motion::step`] for each body, and does what that says.
    fn move_each(&mut self, motion: &mut Motion, delta: f32);
}

impl Motion {
    /// One frame for everybody on `maps`: route, steer, queue, avoid, move.
    pub fn advance(&mut self, maps: &[MapId], delta: f32, budget: &mut Budget, bodies: &mut impl Bodies) {
        // Moving bodies is not limited by the budget, so it must come after all that is.
        maps.iter().for_each(|&map| self.find_paths(map, budget, bodies));
        self.outbox.may_search_for_detour = true;
        for &map in maps {
            self.steer(map, delta);
            self.take_turns(map, delta);
            self.avoid(map, delta, bodies);
        }
        bodies.move_each(self, delta);
    }

    /// One frame for an agent that is [held](Self::set_held), outside the budget. All others stand in its way meanwhile.
    pub fn advance_alone(&mut self, agent: AgentId, delta: f32, budget: &mut Budget, bodies: &mut impl Bodies) {
        let Some(mover) = self.movers.get_mut(agent).filter(|mover| !mover.paused) else { return };
        let (id, was_held) = (mover.map, std::mem::take(&mut mover.is_held));
        let map = &mut self.maps[id];
        // It alone has the pathfinder, and no limit.
        map.search.take().into_iter().for_each(|search| map.queue.push_front(search.agent));
        let (others, usec) = (std::mem::take(&mut map.queue), std::mem::take(&mut budget.usec));
        mover.steer(map, delta, &mut self.outbox);
        if mover.journey.plan == Plan::Asked {
            map.queue.push_back(agent);
            self.find_paths(id, budget, bodies);
        }
        let (map, mover) = (&mut self.maps[id], &mut self.movers[agent]);
        (map.queue, budget.usec, mover.journey.ticket) = (others, usec, None);
        if mover.crowd_layers().1 != 0 && mover.wanted != Vec3::ZERO {
            map.open_crowd();
            for &member in &map.members {
                let other = &mut self.movers[member];
                let was_held = std::mem::replace(&mut other.is_held, member != agent);
                map.has_crowd |= other.join_crowd(&mut map.crowd);
                other.is_held = was_held;
            }
            self.queries.extend(self.movers[agent].avoidance_query(delta));
            self.avoid(id, delta, bodies);
        } else {
            mover.avoidance.dodge = None;
        }
        self.outbox.may_search_for_detour = true;
        bodies.move_each(self, delta);
        self.set_held(agent, was_held);
    }

    /// A held mover sits out the frames. Unlike a paused one, it keeps its velocity.
    pub fn set_held(&mut self, agent: AgentId, is_held: bool) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.is_held = is_held;
        }
    }

    /// Whether more frames would do nothing to its body.
    pub fn is_at_rest(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_none_or(|mover| {
            let has_order =
                matches!(mover.activity, Activity::Going(_) | Activity::Driving(..)) || mover.crossing.is_some();
            let moves =
                mover.body.airborne || mover.pace + mover.body.knock != Vec3::ZERO || mover.velocity != Vec3::ZERO;
            mover.paused || !has_order && !moves && mover.is_facing()
        })
    }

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
            (mover.feet, mover.forward, mover.spot) = (position - Vec3::Y * mover.info.lift, forward, None);
            mover.post = Post { position, forward };
        }
    }

    pub fn set_body_info(&mut self, agent: AgentId, info: BodyInfo) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.feet.y += mover.info.lift - info.lift;
            let before = if (info.radius - mover.info.radius).abs() < 0.01 { mover.standing_height } else { 0.0 };
            (mover.info, mover.standing_height) = (info, before.max(info.height));
            mover.measure_platformer();
        }
    }

    /// `area` is what a flyer must stay in.
    pub fn set_abilities(&mut self, agent: AgentId, abilities: Abilities, area: Option<Area>) {
        let Some(mover) = self.movers.get_mut(agent) else { return };
        if mover.area.as_deref() != area.as_ref() {
            mover.area = area.map(Arc::new);
            mover.journey.want_path();
        }
        if std::mem::replace(&mut mover.abilities, abilities) != abilities {
            mover.journey.want_path();
        }
        if !mover.locomotion.is(abilities.kind) {
            (mover.locomotion, mover.spot, mover.body.airborne) = (AnyLocomotion::new(abilities.kind), None, false);
            mover.journey.restart();
        }
        mover.measure_platformer();
        let map = mover.map;
        self.maps[map].drop_unused_graphs(&self.movers);
        self.jumps_for(agent);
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

    /// Works out the velocity that everybody on a map wants, and tells the crowd.
    fn steer(&mut self, map: MapId, delta: f32) {
        self.flocks.expire(map);
        let Some(map) = self.maps.get_mut(map) else { return };
        map.open_crowd();
        map.air.pass_time(delta);
        map.is_moving = false;
        for index in 0..map.members.len() {
            map.members.get(index + AHEAD).inspect(|&&agent| prefetch(&self.movers[agent]));
            let mover = &mut self.movers[map.members[index]];
            if !mover.is_still() {
                mover.steer(map, delta, &mut self.outbox);
            }
            map.has_crowd |= mover.join_crowd(&mut map.crowd);
            if !mover.is_still() {
                self.queries.extend(mover.avoidance_query(delta));
                self.queueing.extend(mover.journey.ticket.is_some().then_some(mover.agent));
            }
        }
    }

    fn take_turns(&mut self, map: MapId, delta: f32) {
        let Some(Map { gates, .. }) = self.maps.get_mut(map) else { return };
        gates.start_frame();
        for &agent in &self.queueing {
            self.movers[agent].journey.ticket.take_if(|ticket| !gates.count(ticket));
        }
        gates.decide(delta);
        for agent in self.queueing.drain(..) {
            self.movers[agent].journey.ticket.iter_mut().for_each(|ticket| gates.answer(ticket));
        }
    }

    fn avoid(&mut self, map: MapId, delta: f32, bodies: &impl Bodies) {
        if let Some(map) = self.maps.get_mut(map).filter(|map| map.has_crowd) {
            self.queries.iter().for_each(|query| query.prepare(&mut map.crowd, bodies));
            map.answer(&mut self.queries, delta);
            self.queries.drain(..).for_each(|query| self.movers[query.agent].take_answer(&query));
        }
    }

    #[inline]
    pub fn step(&mut self, agent: AgentId, delta: f32, probe: &mut impl Probe) -> Action {
        match self.movers.get_mut(agent) {
            Some(mover) if !mover.is_still() => mover.step(&self.maps[mover.map], delta, probe, &mut self.outbox),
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
            mover.body.gliding.suspend();
        }
    }

    pub fn slid(&mut self, agent: AgentId, slid: Slid, delta: f32) {
        if let Some((mover, map)) = self.mover_on_map(agent) {
            mover.slid(map, slid, delta);
        }
    }

    /// Lets an agent that waits at a link cross it by itself.
    pub fn walk_link(&mut self, agent: AgentId) {
        if let Some(mover) = self.movers.get_mut(agent)
            && let Some(Crossing::Awaited { to, .. }) = mover.crossing
        {
            mover.crossing = Some(Crossing::Starting { to, is_jump: false });
        }
    }

    /// The game has taken the body over the link, or has given up. It goes on from where it is.
    pub fn finish_link(&mut self, agent: AgentId) {
        if let Some((mover, map)) = self.mover_on_map(agent) {
            mover.finish_link(map);
        }
    }

    pub fn pop_event(&mut self) -> Option<(AgentId, Event)> {
        self.outbox.events.pop_front()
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
}
