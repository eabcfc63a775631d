//! An agent's part in its map's crowd: what it tells avoidance, how often it asks, and what it does with the answer.

use std::cell::RefCell;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::abilities::Kind;
use super::map::Map;
use super::mover::{Activity, Mover};
use super::setup::Avoidance;
use super::{Bodies, flat, flat_distance};
use crate::base::ids::{AgentId, NodeId};
use crate::base::thread_pool;
use crate::crowd::{self, Crowd, Layers, Scratch};
use crate::navigation::navmesh::Mesh;

/// Seconds between two looks round, for an agent with nobody near.
const USUAL_INTERVAL: f32 = 0.1;
/// Those within this many meters, who do not come the other way, are its group.
const GROUP_DISTANCE: f32 = 3.0;
/// A gap of less than this many meters to a neighbor is a crush.
const CRUSH: f32 = 0.4;
/// A change of more than this in the wanted velocity, in meters a second, calls for a new look.
const NEW_COURSE: f32 = 0.5;
/// A body is inside another from when their middles are within the first of these parts of its radius, until the second.
const INSIDE_RADII: [f32; 2] = [1.0, 1.8];
/// One who waits for its turn gives way to all who do not, as if its priority were this much lower.
const WAITING_PRIORITY: f32 = 0.5;
/// Whoever is nearer to a passage goes first, so that no arch of bodies forms across its mouth.
const PRIORITY_PER_METRE: f32 = 0.01;
/// Seconds that an agent looks ahead in a queue, and once it is admitted. A longer look keeps gaps that waste the door.
const QUEUE_HORIZONS: [f32; 2] = [0.5, 0.3];
/// The cosine of the angle from an agent's heading within which a neighbor is in front of it.
const AHEAD: f32 = 0.5;
/// Seconds that a vehicle looks ahead, at the least.
const DRIVERS_HORIZON: f32 = 2.5;
/// The share of its horizon that a flyer needs, since it can dodge in more ways.
const FLYERS_HORIZON: f32 = 0.5;
/// Flyers that have no avoidance settings avoid each other on this layer.
const FLYERS_LAYER: u32 = 1 << 31;
/// Seconds between two looks, for a flyer that is dodging.
const AIR_INTERVAL: f32 = 0.05;
/// It looks sooner if two who close at this many meters a second would touch by then.
const AIR_CLOSING: f32 = 6.0;
/// For a body that avoids only because it would collide.
const USUAL_AVOIDANCE: Avoidance =
    Avoidance { layers: 0, mask: 0, priority: 1.0, horizon: 1.0, max_speed: f32::INFINITY };

/// Something that agents avoid, and that makes way for nobody.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Obstacle {
    /// Of its foot.
    pub position: Vec3,
    pub velocity: Vec3,
    /// 0 for one that is only an outline.
    pub radius: f32,
    pub height: f32,
    pub avoidance_layers: u32,
    pub collision_layer: u32,
    /// [`NodeId::NONE`] unless it is a target.
    pub body: NodeId,
    /// In world space.
    pub outline: Vec<Vec3>,
    /// A character, who may be where an agent was sent without making that place unreachable.
    pub is_person: bool,
}

/// What stands on a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Occupant {
    Person,
    Thing,
}

/// What an agent found when it last looked for others to avoid.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AvoidanceState {
    /// Its index in this frame's crowd.
    #[serde(skip)]
    pub place: Option<usize>,
    look_in: f32,
    /// The fewest seconds between two looks, for level of detail.
    pub interval: f32,
    looked_for: Vec3,
    /// The velocity to keep until the next look, if it is not the wanted one.
    pub dodge: Option<Vec3>,
    pub in_group: bool,
    pub in_crush: bool,
    /// Somebody who is hardly moving is right in front of it, or it stands among others.
    pub is_held_back: bool,
    /// It overlaps a body that it collides with, so deeply that they must have started there.
    pub is_inside_another: bool,
}

/// One agent's look round, apart from the agent, so that any thread can take it.
#[derive(Clone, Copy)]
pub(super) struct AvoidanceQuery {
    pub agent: AgentId,
    place: usize,
    /// Its navigation layers, if it is on the mesh.
    layers: Option<u32>,
    phase: f32,
    /// The way that its path leads, whether or not it is walking.
    heading: Vec3,
    /// That of its collider, if colliders stop it, and else 0.
    solid_radius: f32,
    /// For a flyer: whether it stays in one plane.
    flies: Option<bool>,
    /// As they were, and then as they are to be.
    avoidance: AvoidanceState,
}

impl AvoidanceQuery {
    pub fn prepare(&self, crowd: &mut Crowd, bodies: &impl Bodies) {
        let target = if self.solid_radius > 0.0 || crowd.mover(self.place).rams {
            bodies.target_of(self.agent)
        } else {
            NodeId::NONE
        };
        crowd.set_target(self.place, target);
    }

    fn take_in_air(&mut self, crowd: &Crowd, is_flat: bool, delta: f32) {
        let (wanted, (velocity, gap)) = (crowd.mover(self.place).wanted, crowd.avoid_in_air(self.place, is_flat));
        let avoidance = &mut self.avoidance;
        (avoidance.dodge, avoidance.in_crush) = ((velocity != wanted).then_some(velocity), gap < CRUSH);
        let is_urgent = avoidance.dodge.is_some() || avoidance.in_crush;
        let usual = if is_urgent { (gap / AIR_CLOSING).clamp(delta, AIR_INTERVAL.max(delta)) } else { USUAL_INTERVAL };
        let usual = usual * if avoidance.looked_for == Vec3::ZERO { 0.5 + self.phase / 2.0 } else { 1.0 };
        (avoidance.look_in, avoidance.looked_for) = (avoidance.interval.max(usual) - delta / 2.0, wanted);
    }

    fn take(&mut self, crowd: &Crowd, mesh: &Mesh, delta: f32, scratch: &mut Scratch) {
        if let Some(is_flat) = self.flies {
            return self.take_in_air(crowd, is_flat, delta);
        }
        let (mut gap, mut is_near, mut in_group, mut is_asked) = (f32::INFINITY, false, false, false);
        let (mut is_held_back, mut is_inside, me) = (false, false, crowd.mover(self.place));
        let crowd::Mover { position, wanted, radius, .. } = *me;
        let inside = self.solid_radius * INSIDE_RADII[usize::from(self.avoidance.is_inside_another)];
        crowd.others_near(self.place, position, GROUP_DISTANCE + 2.0 * radius, |_, other| {
            let between = flat_distance(other.position, position) - radius - other.radius;
            gap = gap.min(between);
            is_near |= between < flat(other.velocity - wanted).length() * USUAL_INTERVAL;
            in_group |= other.steers && other.wanted.dot(wanted) >= 0.0;
            is_asked |= other.steers && between < 0.0 || other.is_agent && other.wanted != Vec3::ZERO;
            is_held_back |= between < CRUSH
                && other.velocity.length_squared() < 1.0
                && self.heading.dot((other.position - position).normalize_or_zero()) > AHEAD;
            is_inside |= other.is_agent && between + radius + other.radius < inside && me.collides_with(other);
        });
        let avoidance = &mut self.avoidance;
        let is_urgent = is_near || is_inside || avoidance.dodge.is_some();
        // The first interval is cut short by a share of its own, which spreads agents that start together over frames.
        let usual = USUAL_INTERVAL * if avoidance.looked_for == Vec3::ZERO { 0.5 + self.phase / 2.0 } else { 1.0 };
        let interval = avoidance.interval.max(if is_urgent { delta } else { usual });
        // One who stands steps aside for other agents only. A sentry must not dodge a player who creeps up on it.
        let velocity = if wanted == Vec3::ZERO && !is_asked {
            Vec3::ZERO
        } else {
            crowd.avoid(self.place, interval, self.layers.map(|layers| (mesh, layers)), scratch)
        };
        avoidance.dodge = (velocity != wanted).then_some(velocity);
        (avoidance.look_in, avoidance.looked_for) = (interval - delta / 2.0, wanted);
        (avoidance.in_group, avoidance.in_crush) = (in_group, gap < CRUSH);
        (avoidance.is_held_back, avoidance.is_inside_another) = (is_held_back, is_inside);
    }

    /// Roughly, from how crowded it was at its last look.
    fn nanoseconds(&self) -> u32 {
        match self.avoidance {
            AvoidanceState { in_crush: true, .. } => 2000,
            AvoidanceState { dodge: Some(_), .. } => 800,
            _ => 250,
        }
    }
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Map {
    /// Indexes the crowd, and answers all who look round in this frame.
    pub(super) fn answer(&mut self, queries: &mut [AvoidanceQuery], delta: f32) {
        self.crowd.index();
        let (crowd, mesh) = (&self.crowd, &self.mesh);
        thread_pool::share(queries, queries.iter().map(|look| u64::from(look.nanoseconds())).sum(), |queries| {
            SCRATCH
                .with_borrow_mut(|scratch| queries.iter_mut().for_each(|look| look.take(crowd, mesh, delta, scratch)));
        });
    }

    /// Starts this frame's crowd with the obstacles, so that an obstacle's index in it is its own.
    pub(super) fn open_crowd(&mut self) {
        self.crowd.clear();
        self.has_crowd = false;
        for &Obstacle {
            position,
            velocity,
            radius,
            height,
            avoidance_layers,
            collision_layer,
            body,
            ref outline,
            ..
        } in &self.obstacles
        {
            self.crowd.add_outline(outline, height, avoidance_layers);
            let layers = if radius > 0.0 { crowd::layers(avoidance_layers, collision_layer) } else { 0 };
            let firm =
                crowd::Mover { steers: false, is_agent: false, mask: 0, wanted: velocity, ..crowd::Mover::default() };
            self.crowd.add(crowd::Mover { position, velocity, radius, height, layers, body, ..firm });
        }
    }
}

impl Mover {
    /// The layers on which others avoid it, and those that it avoids.
    #[inline]
    pub(super) fn crowd_layers(&self) -> (Layers, Layers) {
        // On a ledge there is no way round another, so platformers pass in front of each other.
        if self.platformer.is_some() {
            return (0, 0);
        }
        let Avoidance { layers, mask, .. } = self.navigation.avoidance.unwrap_or(USUAL_AVOIDANCE);
        // A task that steers in three dimensions keeps its own distances.
        let stopped_by = if self.is_solid() && !self.body.flying { self.info.collision_mask } else { 0 };
        let flyers = if self.abilities.kind == Kind::Fly && !self.body.flying && self.navigation.avoidance.is_none() {
            FLYERS_LAYER
        } else {
            0
        };
        (crowd::layers(layers | flyers, self.info.collision_layer), crowd::layers(mask | flyers, stopped_by))
    }

    /// The room that it takes in a crowd, in meters: what its navigation agent says, but no less than a collider that
    /// others of its kind would hit.
    #[inline]
    pub(super) fn crowd_radius(&self) -> f32 {
        match self.navigation.avoidance {
            None => self.info.radius,
            Some(_) if self.info.collision_layer & self.info.collision_mask != 0 => {
                self.navigation.radius.max(self.info.radius)
            }
            Some(_) => self.navigation.radius,
        }
    }

    /// Returns whether there is anything that it would avoid.
    #[inline]
    pub(super) fn join_crowd(&mut self, crowd: &mut Crowd) -> bool {
        let (layers, mask) = self.crowd_layers();
        let stands = matches!(self.activity, Activity::Idle | Activity::Done(..));
        // A corpse neither steps aside nor blocks a door.
        if layers | mask == 0 || self.info.limp && self.face_order.is_none() && stands {
            self.avoidance.place = None;
            return false;
        }
        let Avoidance { priority, horizon, max_speed, .. } = self.navigation.avoidance.unwrap_or(USUAL_AVOIDANCE);
        let (priority, horizon) = match &self.journey.ticket {
            Some(ticket) => (
                priority - PRIORITY_PER_METRE * ticket.distance - WAITING_PRIORITY * f32::from(ticket.must_wait),
                horizon.min(QUEUE_HORIZONS[usize::from(ticket.is_admitted)]),
            ),
            None => (priority, horizon),
        };
        let horizon = if self.abilities.kind == Kind::Fly { horizon * FLYERS_HORIZON } else { horizon };
        let stops = self.is_going() && self.journey.go.stop;
        // One who stands to face something holds its ground, and is walked round.
        let drives = self.abilities.kind == Kind::Drive;
        let holds_ground = (self.face_order.is_some() || drives) && stands && !self.avoidance.is_inside_another;
        // A vehicle cannot step aside, so the others make way for it.
        let (priority, horizon) =
            if drives { (priority + 1.0, horizon.max(DRIVERS_HORIZON)) } else { (priority, horizon) };
        let velocity = if self.is_held { Vec3::ZERO } else { self.velocity };
        self.avoidance.place = Some(crowd.add(crowd::Mover {
            position: self.feet,
            velocity,
            wanted: if self.is_still() || self.crossing.is_some() { velocity } else { self.wanted },
            room: if stops || drives && self.is_going() {
                self.journey.path.remaining(self.feet) - self.journey.go.within
            } else {
                f32::INFINITY
            },
            radius: self.crowd_radius(),
            height: if self.navigation.avoidance.is_some() && !self.is_flying() {
                self.navigation.height
            } else {
                self.info.height
            },
            max_speed: max_speed.min(crowd::Mover::default().max_speed),
            horizon,
            priority,
            layers,
            mask,
            body: self.info.node,
            // The circle round a long body would keep it out of reach.
            rams: drives,
            goal: if self.is_going() { self.journey.go.goal } else { Vec3::INFINITY },
            steers: !self.is_still() && self.crossing.is_none() && !holds_ground && mask != 0,
            ..crowd::Mover::default()
        }));
        mask != 0
    }

    /// Its question to the crowd, if it is time to look round.
    #[inline]
    pub(super) fn avoidance_query(&mut self, delta: f32) -> Option<AvoidanceQuery> {
        let (avoids, solid_radius) = (self.crowd_layers().1 != 0, if self.is_solid() { self.info.radius } else { 0.0 });
        let avoidance = &mut self.avoidance;
        avoidance.look_in -= delta;
        let Some(place) = avoidance.place.filter(|_| avoids) else {
            *avoidance = AvoidanceState { interval: avoidance.interval, ..AvoidanceState::default() };
            return None;
        };
        let is_due =
            avoidance.look_in <= 0.0 || avoidance.looked_for.distance_squared(self.wanted) > NEW_COURSE * NEW_COURSE;
        is_due.then(|| AvoidanceQuery {
            agent: self.agent,
            place,
            layers: self.spot.map(|_| self.navigation.layers),
            phase: self.phase,
            heading: flat(self.journey.path.aim - self.feet).normalize_or_zero(),
            solid_radius,
            flies: (self.abilities.kind == Kind::Fly).then_some(self.info.is_flat),
            avoidance: *avoidance,
        })
    }

    pub(super) fn take_answer(&mut self, look: &AvoidanceQuery) {
        self.avoidance = look.avoidance;
        self.strayed |= self.avoidance.dodge.is_some();
    }

    /// How many stand still nearer to its goal than it is, if it has come up against them.
    pub(super) fn gathered_at_goal(&self, map: &Map) -> u32 {
        /// In meters.
        const WIDEST_GATHERING: f32 = 30.0;
        let (end, mut count, mut has_met) = (self.journey.path.end.with_y(self.feet.y), 0, false);
        let distance = flat_distance(self.feet, end);
        let Some(place) = self.avoidance.place.filter(|_| distance < WIDEST_GATHERING) else { return 0 };
        map.crowd.others_near(place, end, distance, |_, other| {
            if other.wanted == Vec3::ZERO {
                count += 1;
                has_met |= flat_distance(other.position, self.feet) < GROUP_DISTANCE;
            }
        });
        if has_met { count } else { 0 }
    }

    pub(super) fn goal_occupant(&self, map: &Map) -> Option<Occupant> {
        let (place, mut found) = (self.avoidance.place?, None);
        let (end, reach) = (self.journey.path.end, self.journey.go.within + self.crowd_radius());
        map.crowd.others_near(place, end.with_y(self.feet.y), reach + GROUP_DISTANCE, |index, other| {
            let distance = flat_distance(other.position, end);
            if map.obstacles.get(index).is_some_and(|obstacle| !obstacle.is_person) {
                if distance + self.journey.go.within < other.radius + self.crowd_radius() + CRUSH {
                    found = Some(Occupant::Thing);
                }
            } else if distance < reach + other.radius {
                found = found.max(Some(Occupant::Person));
            }
        });
        found
    }
}
