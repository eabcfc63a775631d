//! The bodies and maps of one space, and their part in a frame.

use godot::classes::{NavigationServer2D, NavigationServer3D};
use godot::prelude::*;
use slotmap::SecondaryMap;
use wits_core::base::budget::Work;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::prefetch::AHEAD;
use wits_core::locomotion::{Action, Map, Mode, Motion, Navigation, Waypoint};
use wits_core::tasks::Systems;
use wits_core::world::World;

use super::body::Body;
use super::collider::{Collider, Prober};
use super::guide::Guide;
use super::obstacles::{Person, Sources};
use super::on_grid::{GridChoice, Tiling};
use super::paths::{Query, QuerySettings, Worker};
use super::polygons::Server;
use super::regions::Atlas;
use super::traffic::Traffic;
use super::{EngineWorld, route};
use crate::convert::{id_of, object_of};
use crate::dimension::{Dimension, either};
use crate::direct::NoFreeing;
use crate::grid::WitsGrid;
use crate::spatial::Parents;

/// Nodes do not say when their settings change, so each agent's are read again after this many frames.
const SETTINGS_FRAMES: usize = 30;
/// A large crowd takes longer, so that no frame reads more agents' settings than this.
const MOST_SETTINGS_IN_A_FRAME: usize = 4;
/// On a map with this many polygons a query takes long enough to be felt in a frame.
const POLYGONS_FOR_A_THREAD: usize = 1000;

/// What every frame touches of an agent.
pub struct Actor {
    pub agent: AgentId,
    pub body: Body,
    pub collider: Collider,
    pub is_manual: bool,
    pub paused: bool,
    /// It has not had a frame yet, and the game may still be setting it up.
    pub is_new: bool,
    pub route_is_new: bool,
    /// Wits placed it in the last frame. It is looked at just before it is placed again, and not also in `gather`.
    pub was_placed: bool,
    /// The game moved it in the last frame.
    pub was_moved: bool,
}

/// The rest.
pub struct Details {
    pub place: usize,
    pub brain: NodeId,
    pub route: NodeId,
    pub guide: Option<Guide>,
    pub settings: QuerySettings,
    pub grid: Option<GridChoice>,
}

pub struct Stage {
    pub actors: Vec<Actor>,
    pub details: SecondaryMap<AgentId, Details>,
    /// The world's own map comes first.
    pub atlases: Vec<Atlas>,
    server: Server,
    /// The route that was read last.
    waypoints: Vec<Waypoint>,
    pub(super) frame: usize,
    /// Some actor, or its route, may be new.
    pub(super) has_news: bool,
    pub(super) people: Vec<Person>,
    pub(super) had_crowd: bool,
    pub(super) traffic: Traffic,
    pub(super) has_characters: bool,
    /// The bodies and the engine's agents that brains move, sorted. `None` after one has come or gone.
    pub(super) own: Option<(Vec<NodeId>, Vec<u64>)>,
}

impl Stage {
    pub fn new(motion: &mut Motion, world: &EngineWorld) -> Self {
        let atlases =
            vec![Atlas::new(motion.maps.insert(Map::default()), either!(world, |world| world.get_navigation_map()))];
        let server = match world.dimension() {
            Dimension::Spatial => Server::Spatial(NavigationServer3D::singleton()),
            Dimension::Flat => Server::Flat(NavigationServer2D::singleton()),
        };
        Self {
            actors: Vec::new(),
            details: SecondaryMap::new(),
            atlases,
            server,
            waypoints: Vec::new(),
            frame: 0,
            has_news: false,
            people: Vec::new(),
            had_crowd: false,
            traffic: Traffic::default(),
            has_characters: false,
            own: None,
        }
    }

    pub fn dimension(&self) -> Dimension {
        self.server.dimension()
    }

    pub fn add(&mut self, agent: AgentId, brain: NodeId, body: Body, mode: Mode) {
        let (place, settings) = (self.actors.len(), QuerySettings::default());
        self.details.insert(agent, Details { place, brain, route: NodeId::NONE, guide: None, settings, grid: None });
        (self.own, self.has_news) = (None, true);
        self.actors.push(Actor {
            agent,
            body,
            collider: Collider::default(),
            is_manual: mode == Mode::Manual,
            paused: false,
            is_new: true,
            route_is_new: false,
            was_placed: false,
            was_moved: false,
        });
    }

    pub fn remove(&mut self, agent: AgentId) {
        let Some(details) = self.details.remove(agent) else { return };
        self.own = None;
        self.actors.swap_remove(details.place);
        if let Some(moved) = self.actors.get(details.place) {
            self.details[moved.agent].place = details.place;
        }
        details.guide.into_iter().for_each(|guide| guide.hand_back(&mut self.server));
    }

    pub fn gather(&mut self, motion: &mut Motion, delta: f32) {
        if self.actors.is_empty() {
            return self.close_empty_atlases(motion);
        }
        (self.frame, self.has_news) = (self.frame + 1, false);
        for place in 0..self.actors.len() {
            let actor = &mut self.actors[place];
            if actor.is_new || actor.route_is_new {
                self.refresh(motion, place);
                self.actors[place].is_new = false;
            } else if !actor.was_placed {
                let was_moved = std::mem::replace(&mut actor.was_moved, actor.body.look());
                if actor.was_moved || was_moved || actor.is_manual {
                    actor.report(motion, delta);
                }
            }
        }
        let turns = |period: usize| (self.frame % period..self.actors.len()).step_by(period);
        let period = SETTINGS_FRAMES.max(self.actors.len() / MOST_SETTINGS_IN_A_FRAME);
        let (for_settings, for_masks) = (turns(period), turns(SETTINGS_FRAMES));
        for place in for_settings {
            self.read_settings(motion, place);
        }
        // What a glider may pass through cannot wait that long.
        for place in for_masks.filter(|_| period > SETTINGS_FRAMES) {
            if self.actors[place].body.mask() != self.actors[place].collider.mask {
                self.read_settings(motion, place);
            }
        }
        self.close_empty_atlases(motion);
        for atlas in &mut self.atlases {
            atlas.follow(&mut motion.maps[atlas.id], &self.server, delta);
        }
    }

    /// Follows what no brain moves: obstacles for those who avoid, and fast colliders for those who glide.
    pub fn watch_others(&mut self, world: &mut World, space: SpaceId, delta: f32) {
        let Systems { motion, senses, .. } = &mut world.systems;
        let is_due = self.own.is_none() || self.frame.is_multiple_of(SETTINGS_FRAMES);
        let (own_bodies, own_agents) = self.own.get_or_insert_with(|| Self::own_of(&self.actors, &self.details));
        if is_due {
            self.has_characters = self.actors.iter().any(|actor| actor.collider.rides);
        }
        match self.actors.first().filter(|_| self.has_characters) {
            Some(actor) => self.traffic.follow(
                &actor.body.node(),
                self.server.dimension(),
                |node| own_bodies.binary_search(&node).is_ok(),
                delta,
            ),
            None => self.traffic.rest(),
        }
        if delta <= 0.0 || !self.atlases.iter().any(|atlas| motion.maps[atlas.id].has_crowd) {
            self.had_crowd = false;
            return;
        }
        let is_due = !std::mem::replace(&mut self.had_crowd, true) || is_due;
        if is_due {
            let others = senses.target_bodies(space).filter(|node| own_bodies.binary_search(node).is_err());
            self.people.clear();
            self.people.extend(others.map(Person::of));
        }
        for atlas in &mut self.atlases {
            let (server, people) = (&self.server, &self.people[..]);
            let sources = Sources { server, map: atlas.rid, people, own_agents, seeks_strangers: is_due };
            atlas.obstacles.read(sources, &mut motion.maps[atlas.id].obstacles, delta);
        }
    }

    pub(super) fn own_of(actors: &[Actor], details: &SecondaryMap<AgentId, Details>) -> (Vec<NodeId>, Vec<u64>) {
        let mut bodies: Vec<_> = actors.iter().map(|actor| id_of(&actor.body.node())).collect();
        let guides = details.values().filter_map(|details| details.guide.as_ref());
        let mut agents: Vec<_> = guides.map(|guide| guide.rid.to_u64()).collect();
        bodies.sort_unstable();
        agents.sort_unstable();
        (bodies, agents)
    }

    /// Sets up the agents that are new, and reads the maps that have changed, between two frames.
    pub fn catch_up(&mut self, motion: &mut Motion) {
        for place in 0..if self.has_news { self.actors.len() } else { 0 } {
            if self.actors[place].is_new || self.actors[place].route_is_new {
                self.refresh(motion, place);
            }
        }
        for atlas in self.atlases.iter_mut() {
            if !motion.maps[atlas.id].members().is_empty() {
                atlas.follow(&mut motion.maps[atlas.id], &self.server, 0.0);
            }
        }
    }

    /// Reads all that the game may have changed about an agent.
    pub fn refresh(&mut self, motion: &mut Motion, place: usize) {
        self.read_settings(motion, place);
        let actor = &mut self.actors[place];
        let has_moved = actor.body.look();
        if actor.is_new {
            let pose = actor.body.pose();
            motion.begin_at(actor.agent, pose.position, pose.forward);
        } else if has_moved {
            actor.report(motion, 0.0);
        }
        if actor.route_is_new {
            self.read_route(motion, place);
        }
    }

    /// As [`Stage::refresh`], for a question that needs only the body's place and the mesh that it walks on.
    pub fn refresh_place(&mut self, motion: &mut Motion, place: usize) {
        let actor = &mut self.actors[place];
        if actor.is_new || self.details[actor.agent].guide.as_ref().is_some_and(Guide::has_changed_ground) {
            self.refresh(motion, place);
        } else if actor.body.look() {
            actor.report(motion, 0.0);
        }
    }

    pub fn read_route(&mut self, motion: &mut Motion, place: usize) {
        let actor = &mut self.actors[place];
        let is_new = std::mem::take(&mut actor.route_is_new);
        match object_of::<Node>(self.details[actor.agent].route) {
            // A route under the body moves with it, so only its first place counts.
            Some(node) if is_new || !actor.body.node().is_ancestor_of(&node) => {
                route::read(&node, is_new, &mut self.waypoints);
                motion.set_route(actor.agent, &self.waypoints, is_new);
            }
            Some(_) => {}
            None => motion.set_route(actor.agent, &[], is_new),
        }
    }

    pub fn read_settings(&mut self, motion: &mut Motion, place: usize) {
        let actor = &mut self.actors[place];
        let (agent, details) = (actor.agent, &mut self.details[actor.agent]);
        let (build, collider) = actor.body.measure();
        actor.collider = collider;
        motion.set_build(agent, build);
        if !details.guide.as_ref().is_some_and(Guide::is_alive) {
            let old = std::mem::replace(&mut details.guide, Guide::find(&actor.body.node(), self.server.dimension()));
            if old.is_some() || details.guide.is_some() {
                self.own = None;
            }
            old.into_iter().for_each(|guide| guide.hand_back(&mut self.server));
        }
        details.settings = details.guide.as_ref().map(Guide::query_settings).unwrap_or_default();
        let (mut navigation, rid) = match &mut details.guide {
            Some(guide) => {
                guide.take_over(&mut self.server);
                (guide.navigation(&details.settings), guide.map())
            }
            None => {
                (Navigation { radius: collider.radius, height: collider.height, ..Navigation::default() }, Rid::Invalid)
            }
        };
        let grid = details.grid.as_ref().map(|choice| choice.grid.clone());
        let atlas = self.atlas_of(motion, rid, grid);
        if let Some(tiling) = &mut atlas.tiling {
            let layers = tiling.navmesh.layer_for(if collider.has_shape { collider.radius } else { 0.0 });
            navigation = Navigation { layers, query: 0, needs_mesh: true, ..navigation };
        }
        motion.set_navigation(agent, atlas.id, navigation);
    }

    /// Those who walk on a grid still avoid the obstacles of the engine's map `rid`.
    fn atlas_of(&mut self, motion: &mut Motion, rid: Rid, grid: Option<Gd<WitsGrid>>) -> &mut Atlas {
        let rid = if rid.is_valid() { rid } else { self.atlases[0].rid };
        let fits = |atlas: &Atlas| atlas.rid == rid && atlas.tiling.as_ref().map(|it| &it.grid) == grid.as_ref();
        let place = self.atlases.iter().position(fits).unwrap_or(self.atlases.len());
        if place == self.atlases.len() {
            self.atlases.push(Atlas::new(motion.maps.insert(Map::default()), rid));
            self.atlases[place].tiling = grid.map(|grid| Tiling { grid, navmesh: Default::default() });
        }
        &mut self.atlases[place]
    }

    /// A game frees a map of its own once it has no agents.
    fn close_empty_atlases(&mut self, motion: &mut Motion) {
        for atlas in
            self.atlases.extract_if(1.., |atlas| motion.maps[atlas.id].members().is_empty()).collect::<Vec<_>>()
        {
            motion.close_map(atlas.id);
        }
    }

    /// Moves the bodies that are only placed. What may run a script is left in `later`.
    pub fn step(&mut self, motion: &mut Motion, prober: &mut Prober, delta: f32, later: &mut Vec<(AgentId, Action)>) {
        for atlas in &self.atlases {
            motion.intend(atlas.id, delta);
        }
        let mut parents = Parents::default();
        for place in 0..self.actors.len() {
            let Some((actor, later_actors)) = self.actors[place..].split_first_mut() else { break };
            actor.was_placed = false;
            if actor.paused || actor.is_new {
                continue;
            }
            // SAFETY: until the body is placed, only core's rules and physics queries run, and they free nothing.
            let scope = unsafe { NoFreeing::promise() };
            let (was_moved, held) = if actor.is_manual { (false, None) } else { actor.body.hold(&scope, &mut parents) };
            if was_moved {
                actor.report(motion, 0.0);
            }
            later_actors.get(AHEAD).inspect(|it| motion.prefetch(it.agent));
            if self.traffic.threatens(actor.body.pose().position, actor.collider.mask) {
                motion.beware(actor.agent);
            }
            let action = motion.step(actor.agent, delta, &mut prober.of(&actor.collider));
            later_actors.get(AHEAD / 2).inspect(|it| motion.prefetch_ground(it.agent));
            match action {
                Action::Leave => {}
                Action::Place(pose) if !actor.body.runs_script => {
                    actor.body.place_held(pose, held);
                    actor.was_placed = true;
                }
                action => later.push((actor.agent, action)),
            }
        }
    }

    /// Serves the path queues, within the budget.
    pub fn find_paths(&mut self, world: &mut World, engine_world: &EngineWorld, worker: &mut Option<Worker>) {
        let (motion, budget) = (&mut world.systems.motion, &mut world.budget);
        while let Some((query, points)) = worker.as_mut().and_then(Worker::receive) {
            motion.deliver(query.map, &query.request, &points);
        }
        for (index, atlas) in self.atlases.iter_mut().enumerate() {
            // Only the world's own map can be kept alive while a thread reads it.
            let is_threaded = index == 0 && atlas.polygons >= POLYGONS_FOR_A_THREAD && !budget.deterministic;
            if is_threaded && worker.is_none() {
                *worker = Worker::start();
            }
            let mut worker = worker.as_mut().filter(|_| is_threaded);
            while !worker.as_ref().is_some_and(|worker| worker.is_full())
                && let Some(request) = motion.next_request(atlas.id)
            {
                let details = self.details.get(request.agent);
                if let Some(tiling) = &mut atlas.tiling {
                    let given = details.and_then(|details| details.grid.as_ref());
                    // A task may have edited the grid since this frame began.
                    tiling.follow(&mut motion.maps[atlas.id], self.server.dimension());
                    let points = tiling.find(&motion.maps[atlas.id], &request, given, budget);
                    motion.deliver(atlas.id, &request, &points);
                } else {
                    let settings = details.map(|details| details.settings).unwrap_or_default();
                    let query =
                        Query { map: atlas.id, rid: atlas.rid, dimension: self.server.dimension(), request, settings };
                    budget.charge(Work::Path);
                    match &mut worker {
                        Some(worker) => worker.send(query, engine_world),
                        None => motion.deliver(atlas.id, &request, &query.run()),
                    }
                }
                if !budget.has_room() {
                    break;
                }
            }
        }
    }
}

impl Actor {
    fn report(&self, motion: &mut Motion, delta: f32) {
        let pose = self.body.pose();
        motion.observe(self.agent, pose.position, pose.forward, delta);
    }
}
