//! An agent's part in its map's crowd: what it tells avoidance, how often it asks, and what it does with the answer.

use std::cell::RefCell;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::map::Map;
use super::mover::{Legs, Mover};
use super::{flat, flat_distance};
use crate::base::ids::AgentId;
use crate::base::thread_pool;
use crate::crowd::{self, Crowd, Scratch};
use crate::navigation::navmesh::Mesh;

/// Seconds between two looks round, for an agent with nobody near.
const USUAL_INTERVAL: f32 = 0.1;
/// Those within this many metres, who do not come the other way, are its group.
const GROUP_DISTANCE: f32 = 3.0;
/// A gap of less than this many metres to a neighbour is a crush.
const CRUSH: f32 = 0.4;
/// A change of more than this in the wanted velocity, in metres a second, calls for a new look.
const NEW_COURSE: f32 = 0.5;

/// Something that agents avoid, and that makes way for nobody.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Obstacle {
    /// Of its foot.
    pub position: Vec3,
    pub velocity: Vec3,
    /// 0 for one that is only an outline.
    pub radius: f32,
    pub height: f32,
    pub layers: u32,
    /// In world space.
    pub outline: Vec<Vec3>,
    /// A character, who may be where an agent was sent without making that place unreachable.
    pub is_person: bool,
}

/// Who, if anybody, stands on a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Occupant {
    Nobody,
    Person,
    Thing,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Manners {
    /// Its index in this frame's crowd.
    #[serde(skip)]
    place: Option<usize>,
    look_in: f32,
    /// The fewest seconds between two looks, for level of detail.
    pub interval: f32,
    looked_for: Vec3,
    /// The velocity to keep until the next look, if it is not the wanted one.
    pub dodge: Option<Vec3>,
    pub in_group: bool,
    pub in_crush: bool,
}

/// One agent's look round, apart from the agent, so that any thread can take it.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub agent: AgentId,
    place: usize,
    /// Its navigation layers, if it is on the mesh.
    layers: Option<u32>,
    quirk: f32,
    /// As they were, and then as they are to be.
    manners: Manners,
}

impl Look {
    fn take(&mut self, crowd: &Crowd, mesh: &Mesh, delta: f32, scratch: &mut Scratch) {
        let (mut gap, mut is_near, mut in_group, mut is_asked) = (f32::INFINITY, false, false, false);
        let crowd::Mover { position, wanted, radius, .. } = *crowd.mover(self.place);
        crowd.others_near(self.place, position, GROUP_DISTANCE + 2.0 * radius, |_, other| {
            let between = flat_distance(other.position, position) - radius - other.radius;
            gap = gap.min(between);
            is_near |= between < flat(other.velocity - wanted).length() * USUAL_INTERVAL;
            in_group |= other.steers && other.wanted.dot(wanted) >= 0.0;
            is_asked |= other.steers && (other.wanted != Vec3::ZERO || between < 0.0);
        });
        let manners = &mut self.manners;
        let is_urgent = is_near || manners.dodge.is_some();
        // The first interval is cut short by a share of its own, which spreads agents that start together over frames.
        let usual = USUAL_INTERVAL * if manners.looked_for == Vec3::ZERO { 0.5 + self.quirk / 2.0 } else { 1.0 };
        let interval = manners.interval.max(if is_urgent { delta } else { usual });
        // One who stands steps aside for other agents only. A sentry must not dodge a player who creeps up on it.
        let velocity = if wanted == Vec3::ZERO && !is_asked {
            Vec3::ZERO
        } else {
            crowd.avoid(self.place, interval, self.layers.map(|layers| (mesh, layers)), scratch)
        };
        manners.dodge = (velocity != wanted).then_some(velocity);
        (manners.look_in, manners.looked_for) = (interval - delta / 2.0, wanted);
        (manners.in_group, manners.in_crush) = (in_group, gap < CRUSH);
    }

    /// Roughly, from how crowded it was at its last look.
    fn nanoseconds(&self) -> u32 {
        match self.manners {
            Manners { in_crush: true, .. } => 2000,
            Manners { dodge: Some(_), .. } => 800,
            _ => 250,
        }
    }
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Map {
    /// Indexes the crowd, and answers all who look round in this frame.
    pub(super) fn answer(&mut self, looks: &mut [Look], delta: f32) {
        self.crowd.index();
        let (crowd, mesh) = (&self.crowd, &self.mesh);
        thread_pool::share(looks, looks.iter().map(|look| u64::from(look.nanoseconds())).sum(), |looks| {
            SCRATCH.with_borrow_mut(|scratch| looks.iter_mut().for_each(|look| look.take(crowd, mesh, delta, scratch)));
        });
    }

    /// Starts this frame's crowd with the obstacles, so that an obstacle's index in it is its own.
    pub(super) fn open_crowd(&mut self) {
        self.crowd.clear();
        for &Obstacle { position, velocity, radius, height, layers, ref outline, .. } in &self.obstacles {
            self.crowd.add_outline(outline, height, layers);
            let (layers, wanted) = (if radius > 0.0 { layers } else { 0 }, velocity);
            let firm = crowd::Mover { steers: false, mask: 0, ..crowd::Mover::default() };
            self.crowd.add(crowd::Mover { position, velocity, wanted, radius, height, layers, ..firm });
        }
    }
}

impl Mover {
    /// Returns whether it avoids.
    #[inline]
    pub(super) fn join_crowd(&mut self, crowd: &mut Crowd) -> bool {
        // A corpse neither steps aside nor blocks a door.
        let is_corpse = self.build.limp && self.gaze.is_none() && matches!(self.legs, Legs::Idle | Legs::Done(..));
        self.manners.place = self.navigation.avoidance.filter(|_| !is_corpse).map(|avoidance| {
            let stops = self.is_going() && self.journey.go.stop;
            // One who stands to face something holds its ground, and is walked round.
            let is_busy = self.gaze.is_some() && matches!(self.legs, Legs::Idle | Legs::Done(..));
            crowd.add(crowd::Mover {
                position: self.feet,
                velocity: self.velocity,
                wanted: if self.paused { self.velocity } else { self.wanted },
                room: if stops {
                    self.journey.path.remaining(self.feet) - self.journey.go.within
                } else {
                    f32::INFINITY
                },
                radius: self.navigation.radius,
                height: self.navigation.height,
                max_speed: avoidance.max_speed.min(crowd::Mover::default().max_speed),
                horizon: avoidance.horizon,
                priority: avoidance.priority,
                layers: avoidance.layers,
                mask: avoidance.mask,
                steers: !self.paused && self.crossing.is_none() && !is_busy,
            })
        });
        self.manners.place.is_some()
    }

    /// Its question to the crowd, if it is time to look round.
    #[inline]
    pub(super) fn question(&mut self, delta: f32) -> Option<Look> {
        let manners = &mut self.manners;
        manners.look_in -= delta;
        let Some(place) = manners.place else {
            *manners = Manners { interval: manners.interval, ..Manners::default() };
            return None;
        };
        let is_due =
            manners.look_in <= 0.0 || manners.looked_for.distance_squared(self.wanted) > NEW_COURSE * NEW_COURSE;
        is_due.then(|| Look {
            agent: self.agent,
            place,
            layers: self.spot.map(|_| self.navigation.layers),
            quirk: self.quirk,
            manners: *manners,
        })
    }

    pub(super) fn take_answer(&mut self, look: &Look) {
        self.manners = look.manners;
        self.strayed |= self.manners.dodge.is_some();
    }

    /// How many stand still nearer to its goal than it is, if it has come up against them.
    pub(super) fn gathered_at_goal(&self, map: &Map) -> u32 {
        /// In metres.
        const WIDEST_GATHERING: f32 = 30.0;
        let (end, mut count, mut has_met) = (self.journey.path.end.with_y(self.feet.y), 0, false);
        let distance = flat_distance(self.feet, end);
        let Some(place) = self.manners.place.filter(|_| distance < WIDEST_GATHERING) else { return 0 };
        map.crowd.others_near(place, end, distance, |_, other| {
            if other.wanted == Vec3::ZERO {
                count += 1;
                has_met |= flat_distance(other.position, self.feet) < GROUP_DISTANCE;
            }
        });
        if has_met { count } else { 0 }
    }

    pub(super) fn goal_occupant(&self, map: &Map) -> Occupant {
        let mut found = Occupant::Nobody;
        let Some(place) = self.manners.place else { return found };
        let (end, reach) = (self.journey.path.end, self.journey.go.within + self.navigation.radius);
        map.crowd.others_near(place, end.with_y(self.feet.y), reach + GROUP_DISTANCE, |index, other| {
            let distance = flat_distance(other.position, end);
            if map.obstacles.get(index).is_some_and(|obstacle| !obstacle.is_person) {
                if distance + self.journey.go.within < other.radius + self.navigation.radius + CRUSH {
                    found = Occupant::Thing;
                }
            } else if distance < reach + other.radius {
                found = found.max(Occupant::Person);
            }
        });
        found
    }
}
