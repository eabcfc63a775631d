//! The bodies and maps of one space: reading what the game has done to them.

use glam::Vec3;
use godot::prelude::*;
use slotmap::SecondaryMap;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::locomotion::{Kind, Map, MapId, Mode, Motion, Navigation, Owner, Waypoint};
use wits_core::tasks::Systems;
use wits_core::world::World;

use super::body::Body;
use super::collider::Collider;
use super::fast_bodies::FastBodies;
use super::locomotion::LocomotionChoice;
use super::moving_levels::Watched;
use super::navigation_agent::NavigationAgent;
use super::obstacles::{Person, Sources};
use super::on_grid::{GridChoice, GridSource};
use super::polygons::Server;
use super::regions::{NavigationMap, POLYGONS_IN_A_FRAME};
use super::saved::bring_collider;
use super::side_view::SideViewReader;
use super::{EngineWorld, flight_area, waypoints};
use crate::convert::{id_of, object_of};
use crate::dimension::{Dimension, Twin, either};
use crate::grid::WitsGrid;
use crate::runtime::threads;
use crate::spatial::position_of;
use crate::{report, signals};

/// Nodes do not say when their settings change, so each agent's are read again after this many frames.
const SETTINGS_FRAMES: usize = 30;
/// A large crowd takes longer, so that no frame reads more agents' settings than this.
const MOST_SETTINGS_IN_A_FRAME: usize = 4;
/// Nor do navigation agents say when they are given a target. This many are asked in each frame, and each on one frame in
/// four at the most. Once a game has used that, each is asked on every other frame.
const TARGETS_IN_A_FRAME: usize = 8;
const TARGET_FRAMES: [usize; 2] = [4, 2];
/// A level's regions reach the server at most this many frames after its agents have started.
const NEWCOMER_FRAMES: usize = 3;
/// A script that moves a travelling body on this many frames in a row is at odds with its brain.
const MEDDLING_FRAMES: u8 = 45;
/// A body that the game moves further than this many meters at once must not sweep through what lies between.
const TELEPORT: f32 = 1.0;

/// What every frame touches of an agent.
pub struct MovedBody {
    pub agent: AgentId,
    pub body: Body,
    pub collider: Collider,
    pub is_manual: bool,
    pub paused: bool,
    /// It moves only when its brain is advanced.
    pub is_held: bool,
    /// Its brain's `active` is off.
    pub is_inactive: bool,
    /// It has not had a frame yet, and the game may still be setting it up.
    pub is_new: bool,
    pub route_is_new: bool,
    /// Wits placed it in the last frame. It is looked at just before it is placed again, and not also in `gather`.
    pub was_placed: bool,
    /// The game moved it in the last frame.
    pub was_moved: bool,
}

impl MovedBody {
    pub fn minds_fast_bodies(&self) -> bool {
        self.collider.rides && !self.body.is_platformer()
    }

    /// The game or the physics engine moves it, so it is looked at in every frame.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.is_manual || self.body.is_rigid()
    }
}

/// What is read of an agent only now and then.
pub struct Settings {
    pub place: usize,
    pub brain: NodeId,
    pub route: NodeId,
    pub navigation_agent: Option<NavigationAgent>,
    /// The last frame on which the game moved it, on how many in a row, and where its parent was at the first.
    meddling: (usize, u8, Option<Vec3>),
    /// What has been found wrong while it ran.
    pub warnings: Vec<String>,
    pub grid: Option<GridChoice>,
    pub locomotion: LocomotionChoice,
}

/// The bodies that brains move in one space, and the maps that they are on.
pub struct SpaceBodies {
    pub moved_bodies: Vec<MovedBody>,
    pub settings: SecondaryMap<AgentId, Settings>,
    /// The world's own map comes first.
    pub maps: Vec<NavigationMap>,
    pub map_ids: Vec<MapId>,
    pub(super) server: Server,
    /// The frame on which an agent last came.
    last_arrival: usize,
    /// The game has sent an agent by its `target_position`.
    uses_targets: bool,
    /// The engine's avoidance is being told where the bodies are.
    is_shown: bool,
    /// A script steers a body that has a brain by its navigation agent's avoidance.
    has_scripted_avoidance: bool,
    /// The route that was read last.
    waypoints: Vec<Waypoint>,
    pub(super) frame: usize,
    /// Some actor, or its route, may be new.
    pub(super) has_news: bool,
    pub(super) people: Vec<Person>,
    pub(super) had_crowd: bool,
    pub(super) fast_bodies: FastBodies,
    pub(super) has_characters: bool,
    side_view: SideViewReader,
    /// Some body is a platformer, or was lately.
    has_platformers: bool,
    /// Some collider of the level, by which a shift of the world is noticed.
    pub(super) landmark: Option<Watched>,
    /// The bodies and the engine's agents that brains move, sorted. `None` after one has come or gone.
    pub(super) own: Option<(Vec<NodeId>, Vec<u64>)>,
}

impl SpaceBodies {
    pub fn new(motion: &mut Motion, world: &EngineWorld) -> Self {
        let maps = vec![NavigationMap::new(
            motion.maps.insert(Map::default()),
            either!(world, |world| world.get_navigation_map()),
        )];
        let server = Server::singleton(world.dimension());
        Self {
            moved_bodies: Vec::new(),
            settings: SecondaryMap::new(),
            map_ids: vec![maps[0].id],
            maps,
            server,
            last_arrival: 0,
            uses_targets: false,
            is_shown: false,
            has_scripted_avoidance: false,
            waypoints: Vec::new(),
            frame: 0,
            has_news: false,
            people: Vec::new(),
            had_crowd: false,
            fast_bodies: FastBodies::default(),
            has_characters: false,
            side_view: SideViewReader::default(),
            has_platformers: false,
            landmark: None,
            own: None,
        }
    }

    pub fn dimension(&self) -> Dimension {
        self.server.dimension()
    }

    pub fn add(&mut self, agent: AgentId, brain: NodeId, body: Body, mode: Mode) {
        let (place, route, (navigation_agent, grid, meddling, warnings, locomotion)) =
            (self.moved_bodies.len(), NodeId::NONE, Default::default());
        self.settings
            .insert(agent, Settings { place, brain, route, navigation_agent, meddling, warnings, grid, locomotion });
        (self.own, self.has_news, self.last_arrival) = (None, true, self.frame);
        self.moved_bodies.push(MovedBody {
            agent,
            body,
            collider: Collider::default(),
            is_manual: mode == Mode::Manual,
            paused: false,
            is_held: false,
            is_inactive: false,
            is_new: true,
            route_is_new: false,
            was_placed: false,
            was_moved: false,
        });
    }

    pub fn remove(&mut self, agent: AgentId) {
        let Some(settings) = self.settings.remove(agent) else { return };
        self.own = None;
        self.moved_bodies.swap_remove(settings.place).body.set_upright(false);
        if let Some(moved) = self.moved_bodies.get(settings.place) {
            self.settings[moved.agent].place = settings.place;
        }
        settings
            .navigation_agent
            .into_iter()
            .for_each(|mut navigation_agent| navigation_agent.hand_back(&mut self.server));
    }

    pub fn gather(&mut self, motion: &mut Motion, delta: f32) {
        if self.moved_bodies.is_empty() {
            self.follow_side_view(motion, None);
            return self.close_empty_maps(motion);
        }
        (self.frame, self.has_news) = (self.frame + 1, false);
        for place in 0..self.moved_bodies.len() {
            let moved = &mut self.moved_bodies[place];
            if moved.is_new || moved.route_is_new {
                self.refresh(motion, place);
                self.moved_bodies[place].is_new = false;
            } else if !moved.was_placed {
                let before = moved.body.pose().position;
                let was_moved = std::mem::replace(&mut moved.was_moved, moved.body.look());
                if moved.was_moved || (was_moved || moved.is_watched()) && !moved.is_held {
                    self.report_move(motion, place, before, delta);
                }
                if self.moved_bodies[place].is_manual {
                    self.wrap_or_hand_back(motion, place);
                }
            }
        }
        let turns = |period: usize| (self.frame % period..self.moved_bodies.len()).step_by(period);
        let period = SETTINGS_FRAMES.max(self.moved_bodies.len() / MOST_SETTINGS_IN_A_FRAME);
        let target_period = match self.uses_targets {
            true => TARGET_FRAMES[1],
            false => TARGET_FRAMES[0].max(self.moved_bodies.len() / TARGETS_IN_A_FRAME),
        };
        let (for_settings, for_masks, for_targets) = (turns(period), turns(SETTINGS_FRAMES), turns(target_period));
        for place in for_targets {
            if self.follow_target(motion, place) {
                self.read_settings(motion, place);
            }
        }
        for place in for_settings {
            self.read_settings(motion, place);
        }
        // What a glider may pass through cannot wait that long.
        for place in for_masks.filter(|_| period > SETTINGS_FRAMES) {
            if self.moved_bodies[place].body.mask() != self.moved_bodies[place].collider.mask {
                self.read_settings(motion, place);
            }
        }
        self.close_empty_maps(motion);
        self.follow_side_view(motion, Some(delta));
        let has_newcomers = self.frame <= self.last_arrival + NEWCOMER_FRAMES;
        for nav_map in &mut self.maps {
            nav_map.follow(&mut motion.maps[nav_map.id], &self.server, has_newcomers, POLYGONS_IN_A_FRAME);
        }
    }

    /// Platformers are all on the world's own map, which has the level for them.
    fn follow_side_view(&mut self, motion: &mut Motion, delta: Option<f32>) {
        if self.has_platformers {
            let level = &mut motion.maps[self.maps[0].id].ledges.level;
            match self.moved_bodies.iter().find(|moved| moved.body.is_platformer()) {
                Some(moved) => self.side_view.follow(&moved.body.node(), level, delta),
                None => {
                    self.has_platformers = false;
                    self.side_view.rest(level);
                }
            }
        }
    }

    /// Tells core of a body that the game has moved from `before`, `delta` seconds after it was last seen.
    pub(super) fn report_move(&mut self, motion: &mut Motion, place: usize, before: Vec3, delta: f32) {
        let moved = &self.moved_bodies[place];
        let (agent, pose) = (moved.agent, moved.body.pose());
        motion.observe(agent, pose.position, pose.forward, delta);
        if pose.position.distance(before) > TELEPORT {
            Twin::of(&moved.body.node()).into_iter().for_each(bring_collider);
        } else if pose.position != before
            && !moved.is_watched()
            && !moved.paused
            && !moved.is_held
            && motion.walks_by_itself(agent)
        {
            self.note_meddling(place);
        }
    }

    /// Warns once of a script that keeps moving a body which its brain moves too. A moving parent is no such thing.
    fn note_meddling(&mut self, place: usize) {
        let (body, settings) =
            (self.moved_bodies[place].body.node(), &mut self.settings[self.moved_bodies[place].agent]);
        let (parent_at, (last, count, first_parent_at)) =
            (body.get_parent().and_then(|it| position_of(id_of(&it))), settings.meddling);
        let goes_on = self.frame <= last + 2 && parent_at == first_parent_at;
        settings.meddling = (self.frame, if goes_on { count.saturating_add(1) } else { 1 }, parent_at);
        if settings.meddling.1 == MEDDLING_FRAMES {
            settings.warn(format!(
                "A script moves {} on every frame, and so does its brain. Remove that code, or set the brain's Movement to Manual.",
                body.get_name()
            ));
        }
    }

    /// A brain that has no journey, and does not move the body, leaves its navigation agent to the game.
    pub(super) fn wrap_or_hand_back(&mut self, motion: &Motion, place: usize) -> bool {
        let moved = &self.moved_bodies[place];
        let Some(node) = &mut self.settings[moved.agent].navigation_agent else { return false };
        let wraps = !(moved.is_manual || moved.is_inactive) || motion.is_going(moved.agent);
        if wraps && !node.is_wrapped && node.is_alive() {
            node.wrap(&mut self.server);
            // A target from before that is the game's own, unless the agent is only starting.
            if !moved.is_new || moved.is_manual {
                node.take_target();
            }
        } else if !wraps {
            node.hand_back(&mut self.server);
        }
        wraps
    }

    /// Makes a new `target_position` a journey. Returns whether there was one.
    fn follow_target(&mut self, motion: &mut Motion, place: usize) -> bool {
        let agent = self.moved_bodies[place].agent;
        let node = self.settings[agent].navigation_agent.as_mut().filter(|node| node.is_wrapped);
        let Some(go) = node.and_then(NavigationAgent::take_target) else { return false };
        self.uses_targets = true;
        // The game may have placed the body just before it sent it off.
        if !self.moved_bodies[place].is_new {
            self.look_at_body(motion, place);
        }
        motion.go(agent, Owner::SCRIPT, go);
        true
    }

    pub(super) fn look_at_body(&mut self, motion: &mut Motion, place: usize) {
        let body = &mut self.moved_bodies[place].body;
        if let (before, true) = (body.pose().position, body.look()) {
            self.report_move(motion, place, before, 0.0);
        }
    }

    /// While the engine steers some agents, tells its avoidance where Wits' own are.
    fn show_to_engine(&mut self, motion: &Motion) {
        let has_strangers = self.maps.iter().any(|map| map.obstacles.has_strangers) || self.has_scripted_avoidance;
        if std::mem::replace(&mut self.is_shown, has_strangers) || has_strangers {
            for (agent, settings) in &mut self.settings {
                let pose = motion.pose(agent).filter(|_| has_strangers && motion.is_in_crowd(agent));
                settings.navigation_agent.iter_mut().for_each(|node| node.show(&mut self.server, pose));
            }
        }
    }

    /// Follows what no brain moves: obstacles for those who avoid, and fast colliders for those who glide.
    pub fn watch_others(&mut self, world: &mut World, space: SpaceId, delta: f32) {
        let Systems { motion, senses, .. } = &mut *world.systems;
        let is_due = self.own.is_none() || self.frame.is_multiple_of(SETTINGS_FRAMES);
        let (own_bodies, own_agents) = self.own.get_or_insert_with(|| Self::own_of(&self.moved_bodies, &self.settings));
        if is_due {
            self.has_characters = self.moved_bodies.iter().any(MovedBody::minds_fast_bodies);
            let mut nodes = self.settings.values().filter_map(|settings| settings.navigation_agent.as_ref());
            self.has_scripted_avoidance =
                nodes.any(|node| !node.is_wrapped && signals::is_awaited(node.id(), "velocity_computed"));
        }
        match self.moved_bodies.first().filter(|_| self.has_characters) {
            Some(moved) => self.fast_bodies.follow(
                &moved.body.node(),
                self.server.dimension(),
                |node| own_bodies.binary_search(&node).is_ok(),
                delta,
            ),
            None => self.fast_bodies.rest(),
        }
        if delta <= 0.0 || !self.maps.iter().any(|nav_map| motion.maps[nav_map.id].has_crowd) {
            self.had_crowd = false;
            return;
        }
        let is_due = !std::mem::replace(&mut self.had_crowd, true) || is_due;
        if is_due {
            let others = senses.target_bodies(space).filter(|node| own_bodies.binary_search(node).is_err());
            self.people.clear();
            self.people.extend(others.map(Person::of));
        }
        for nav_map in &mut self.maps {
            let (server, people) = (&self.server, &self.people[..]);
            let sources = Sources { server, map: nav_map.rid, people, own_agents, seeks_strangers: is_due };
            nav_map.obstacles.read(sources, &mut motion.maps[nav_map.id].obstacles, delta);
        }
        self.show_to_engine(motion);
    }

    pub(super) fn own_of(
        moved_bodies: &[MovedBody],
        settings: &SecondaryMap<AgentId, Settings>,
    ) -> (Vec<NodeId>, Vec<u64>) {
        let mut bodies: Vec<_> = moved_bodies.iter().map(|moved| id_of(&moved.body.node())).collect();
        let navigation_agents = settings.values().filter_map(|settings| settings.navigation_agent.as_ref());
        let mut agents: Vec<_> = navigation_agents.map(|navigation_agent| navigation_agent.rid.to_u64()).collect();
        bodies.sort_unstable();
        agents.sort_unstable();
        (bodies, agents)
    }

    /// Sets up the agents that are new, and reads the maps that have changed, between two frames.
    pub fn catch_up(&mut self, motion: &mut Motion) {
        for place in 0..if self.has_news { self.moved_bodies.len() } else { 0 } {
            if self.moved_bodies[place].is_new || self.moved_bodies[place].route_is_new {
                self.refresh(motion, place);
            }
        }
        self.follow_side_view(motion, None);
        for nav_map in self.maps.iter_mut() {
            if !motion.maps[nav_map.id].members().is_empty() {
                nav_map.follow(&mut motion.maps[nav_map.id], &self.server, self.has_news, usize::MAX);
            }
        }
    }

    /// Reads all that the game may have changed about an agent.
    pub fn refresh(&mut self, motion: &mut Motion, place: usize) {
        self.read_settings(motion, place);
        let moved = &mut self.moved_bodies[place];
        let (before, has_moved) = (moved.body.pose().position, moved.body.look());
        if moved.is_new {
            let pose = moved.body.pose();
            motion.begin_at(moved.agent, pose.position, pose.forward);
            // A body that was added and then placed would otherwise shove whoever stands where it was added.
            Twin::of(&moved.body.node()).into_iter().for_each(bring_collider);
        } else if has_moved {
            self.report_move(motion, place, before, 0.0);
        }
        if self.moved_bodies[place].route_is_new {
            self.read_route(motion, place);
        }
    }

    /// As [`SpaceBodies::refresh`], for a question that needs only the body's place and the mesh that it walks on.
    pub fn refresh_place(&mut self, motion: &mut Motion, place: usize) {
        let moved = &self.moved_bodies[place];
        if moved.is_new
            || self.settings[moved.agent].navigation_agent.as_ref().is_some_and(NavigationAgent::has_changed_ground)
        {
            self.refresh(motion, place);
        } else {
            self.look_at_body(motion, place);
        }
    }

    pub fn read_route(&mut self, motion: &mut Motion, place: usize) {
        let moved = &mut self.moved_bodies[place];
        let is_new = std::mem::take(&mut moved.route_is_new);
        match object_of::<Node>(self.settings[moved.agent].route) {
            // A route under the body moves with it, so only its first place counts.
            Some(node) if is_new || !moved.body.node().is_ancestor_of(&node) => {
                waypoints::read(&node, is_new, &mut self.waypoints);
                motion.set_route(moved.agent, &self.waypoints, is_new);
            }
            Some(_) => {}
            None => motion.set_route(moved.agent, &[], is_new),
        }
    }

    pub fn read_settings(&mut self, motion: &mut Motion, place: usize) {
        let moved = &mut self.moved_bodies[place];
        let (agent, settings) = (moved.agent, &mut self.settings[moved.agent]);
        let was_upright = moved.body.is_upright();
        let abilities = settings.locomotion.abilities(&moved.body.node());
        let (info, collider) = moved.body.measure(&abilities);
        moved.collider = collider;
        motion.set_body_info(agent, info);
        if was_upright && !moved.body.is_upright() {
            motion.observe(agent, moved.body.pose().position, moved.body.pose().forward, 0.0);
        }
        if !settings.navigation_agent.as_ref().is_some_and(NavigationAgent::is_alive) {
            let old = std::mem::replace(
                &mut settings.navigation_agent,
                NavigationAgent::find(&moved.body.node(), self.server.dimension()),
            );
            if old.is_some() || settings.navigation_agent.is_some() {
                self.own = None;
            }
            old.into_iter().for_each(|mut old| old.hand_back(&mut self.server));
        }
        let wraps = self.wrap_or_hand_back(motion, place);
        self.follow_target(motion, place);
        let settings = &mut self.settings[agent];
        let (mut navigation, rid) = match &mut settings.navigation_agent {
            Some(node) => {
                if wraps {
                    node.wrap(&mut self.server);
                }
                (node.read(), node.map())
            }
            None => (Navigation { radius: info.radius, height: info.height, ..Navigation::default() }, Rid::Invalid),
        };
        let (grid, is_platformer) =
            (settings.grid.as_ref().map(|choice| choice.grid.clone()), abilities.kind == Kind::Platform);
        let ((rid, grid), dimension) =
            (if is_platformer { (Rid::Invalid, None) } else { (rid, grid) }, self.dimension());
        self.has_platformers |= is_platformer;
        let map = self.map_of(motion, rid, grid);
        if let Some(grid) = &mut map.grid_source {
            let layers = grid.navmesh.layer_for(info.shape, &grid.grid.bind().placement(dimension).layout);
            navigation = Navigation { layers, needs_mesh: true, ..navigation };
        }
        motion.set_navigation(agent, map.id, navigation);
        let area = object_of(self.settings[agent].locomotion.flight_area).filter(|_| abilities.kind == Kind::Fly);
        motion.set_abilities(
            agent,
            abilities,
            area.and_then(|area| flight_area::read(&area, info.radius.max(info.height / 2.0))),
        );
    }

    /// Those who walk on a grid still avoid the obstacles of the engine's map `rid`.
    fn map_of(&mut self, motion: &mut Motion, rid: Rid, grid: Option<Gd<WitsGrid>>) -> &mut NavigationMap {
        let rid = if rid.is_valid() { rid } else { self.maps[0].rid };
        let fits = |nav_map: &NavigationMap| {
            nav_map.rid == rid && nav_map.grid_source.as_ref().map(|it| &it.grid) == grid.as_ref()
        };
        let place = self.maps.iter().position(fits).unwrap_or(self.maps.len());
        if place == self.maps.len() {
            self.maps.push(NavigationMap::new(motion.maps.insert(Map::default()), rid));
            self.map_ids.push(self.maps[place].id);
            self.maps[place].grid_source = grid.map(|grid| GridSource { grid, navmesh: Default::default() });
        }
        &mut self.maps[place]
    }

    /// A game frees a map of its own once it has no agents.
    fn close_empty_maps(&mut self, motion: &mut Motion) {
        for nav_map in
            self.maps.extract_if(1.., |nav_map| motion.maps[nav_map.id].members().is_empty()).collect::<Vec<_>>()
        {
            motion.close_map(nav_map.id);
            self.map_ids.retain(|&id| id != nav_map.id);
        }
    }
}

impl Settings {
    /// Gives a warning once, and keeps it for `get_warnings`.
    pub fn warn(&mut self, message: String) {
        /// So many are kept.
        const MOST: usize = 4;
        if let Some(brain) =
            object_of::<Node>(self.brain).filter(|_| self.warnings.len() < MOST && !self.warnings.contains(&message))
            && !report::is_stand_in(&brain)
        {
            self.warnings.push(message.clone());
            let subject = report::node_name(&brain);
            threads::defer(move || report::warning(subject, message));
        }
    }
}
