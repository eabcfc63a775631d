//! Paths, steering and the bodies that follow them.
//!
//! Tasks and scripts give orders through the methods in this file. Each order has an [`Owner`]: a newer order replaces
//! an older one, and an owner can give back only its own. A frame is in `frame.rs`.
//!
//! | from an order to a moving body | in |
//! |---|---|
//! | finding a path | `planning` |
//! | following it, and noticing that it fails | `journey`, `path`, `progress`, `detour` |
//! | sharing the way | `queueing`, `avoidance` |
//! | moving the body | `walk`, `ground`, `gliding`, `crossing`, `jumping`, `rigid`, `carrying`, `stepping` |
//!
//! What differs between walkers, flyers, vehicles and platformers is in `kinds`.

mod abilities;
mod air;
mod avoidance;
mod carrying;
mod crossing;
mod detour;
mod flocks;
mod frame;
mod gliding;
mod ground;
mod journey;
mod jumping;
mod kinds;
mod map;
mod mover;
mod order;
mod path;
mod patrol;
mod planning;
mod progress;
mod queueing;
mod rigid;
mod saved;
mod setup;
mod side_view;
mod snapshot;
mod stepping;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;

use glam::Vec3;
use slotmap::{SecondaryMap, SlotMap};

pub use self::abilities::{Abilities, Kind};
pub use self::avoidance::Obstacle;
pub use self::carrying::{Carrier, carried};
pub(crate) use self::flocks::Flocks;
pub use self::frame::Bodies;
pub use self::map::{Map, MapId};
use self::mover::{Activity, FaceOrder, Mover, Outbox};
pub use self::order::{Drive, Event, Face, Failure, Go, Owner, Owners, Progress};
pub use self::patrol::{Halt, Post, Route, Tour, Waypoint};
pub use self::setup::{
    Action, Avoidance, BodyInfo, Ground, Mode, Momentum, Navigation, Pose, Probe, Slid, Support, Sweep,
};
pub use self::stepping::{Heading, Stepped};
use crate::base::geometry::Size;
use crate::base::ids::AgentId;
use crate::navigation::Readiness;
use crate::navigation::air::Area;
use crate::navigation::navmesh::{Mesh, Spot};

/// A trajectory has this many points, each this many seconds after the last.
pub const TRAJECTORY_POINTS: usize = 10;
pub const TRAJECTORY_INTERVAL: f32 = 0.1;
/// No speed is higher, in meters a second, and no place further out, in meters. Squares of these stay finite.
pub const FASTEST: f32 = 1e4;
pub const FARTHEST: f32 = 1e9;
/// A flyer's goal is on the ground if that is within this many meters under it.
pub const GROUND_GOAL: f32 = 1.25;
/// In seconds.
const LONGEST_AVOIDANCE_INTERVAL: f32 = 2.0;

/// Every body that a brain moves. Orders for an agent that has none do nothing.
#[derive(Default)]
pub struct Motion {
    pub maps: SlotMap<MapId, Map>,
    pub(crate) movers: SecondaryMap<AgentId, Mover>,
    outbox: Outbox,
    queries: Vec<avoidance::AvoidanceQuery>,
    /// Those who hold a ticket in this frame.
    queueing: Vec<AgentId>,
    flocks: Flocks,
    /// Working memory: the occupied cells, for a step.
    taken: Vec<[i32; 2]>,
}

impl Motion {
    /// Starts a journey. Repeating it with a new goal or speed, while it is under way, changes it in mid-stride.
    pub fn go(&mut self, agent: AgentId, owner: Owner, go: Go) {
        let Some(mover) = self.movers.get_mut(agent) else { return };
        if !is_place(go.goal) {
            return self.fail(agent, owner, Failure::NoTarget);
        }
        let go = Go { speed: up_to(go.speed, FASTEST), within: up_to(go.within, FARTHEST), ..go };
        if mover.activity == Activity::Going(owner) {
            // A task that repeats a fixed place means the same place on a level that has moved since.
            let is_repeated = std::mem::replace(&mut mover.journey.given, go.goal) == go.goal;
            mover.journey.update(if is_repeated { Go { goal: mover.journey.go.goal, ..go } } else { go });
        } else {
            (mover.activity, mover.body.flying) = (Activity::Going(owner), false);
            mover.journey.start(go);
            // No exit gives back a script's order to face, so setting off does.
            mover.face_order.take_if(|face_order| face_order.owner == Owner::SCRIPT);
        }
    }

    pub fn drive(&mut self, agent: AgentId, owner: Owner, drive: Drive) {
        let Some(mover) = self.movers.get_mut(agent) else { return };
        let velocity = if is_place(drive.velocity) { drive.velocity.clamp_length_max(FASTEST) } else { Vec3::ZERO };
        let acceleration = drive.acceleration.map(|acceleration| up_to(acceleration, FARTHEST));
        if mover.is_going() {
            mover.journey.restart();
        }
        mover.activity = Activity::Driving(owner, Drive { velocity, acceleration, ..drive });
        mover.body.flying = drive.flying;
    }

    /// Ends `owner`'s journey, or one that could not start, and tells the game why.
    pub fn fail(&mut self, agent: AgentId, owner: Owner, failure: Failure) {
        if let Some(mover) = self.movers.get_mut(agent) {
            if !matches!(mover.activity, Activity::Going(other) | Activity::Driving(other, _) if other != owner) {
                mover.halt(Activity::Done(owner, Progress::Failed(failure)));
            }
            self.outbox.events.push_back((agent, Event::Failed(failure)));
        }
    }

    /// Turns the body, and keeps it turned while it moves, until the order is given back.
    pub fn face(&mut self, agent: AgentId, owner: Owner, face: Face) {
        let (Face::Point(vector) | Face::Direction(vector)) = face;
        if let Some(mover) = self.movers.get_mut(agent).filter(|_| is_place(vector)) {
            mover.face_order = Some(FaceOrder { owner, face, reached: false });
            mover.turn_at_once();
            let reached = mover.is_facing();
            mover.face_order = Some(FaceOrder { owner, face, reached });
        }
    }

    /// Gives back whatever `owner` still holds. The body slows to a stand unless it gets a new order.
    pub fn release(&mut self, agent: AgentId, owner: Owner) {
        self.release_movement(agent, owner);
        self.release_face(agent, owner);
    }

    pub fn release_movement(&mut self, agent: AgentId, owner: Owner) {
        if let Some(mover) = self.movers.get_mut(agent)
            && matches!(mover.activity, Activity::Going(own) | Activity::Driving(own, _) | Activity::Done(own, _) if own == owner)
        {
            mover.halt(Activity::Idle);
        }
    }

    pub fn release_face(&mut self, agent: AgentId, owner: Owner) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.face_order.take_if(|face_order| face_order.owner == owner);
        }
    }

    /// Drops every order, whoever gave it.
    pub fn stop(&mut self, agent: AgentId) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.halt(Activity::Idle);
            (mover.face_order, mover.coast_for) = (None, 0.0);
        }
    }

    /// Knocks the body. The ground slows it down, and an upward part throws it.
    pub fn push(&mut self, agent: AgentId, velocity: Vec3) {
        if let Some(mover) = self.movers.get_mut(agent).filter(|_| is_place(velocity)) {
            mover.push(velocity.clamp_length_max(FASTEST));
        }
    }

    /// How `owner`'s journey or drive stands. An agent with no body has failed for lack of a mesh.
    pub fn progress(&self, agent: AgentId, owner: Owner) -> Progress {
        match self.movers.get(agent).map(|mover| mover.activity) {
            None => Progress::Failed(Failure::NoMesh),
            Some(Activity::Going(own) | Activity::Driving(own, _)) if own == owner => Progress::Moving,
            Some(Activity::Going(_) | Activity::Driving(..)) => Progress::Taken,
            Some(Activity::Done(own, progress)) if own == owner => progress,
            Some(Activity::Done(..) | Activity::Idle) => Progress::Free,
        }
    }

    /// How `owner`'s order to face stands.
    pub fn face_progress(&self, agent: AgentId, owner: Owner) -> Progress {
        match self.movers.get(agent).and_then(|mover| mover.face_order) {
            None => Progress::Free,
            Some(face_order) if face_order.owner != owner => Progress::Taken,
            Some(face_order) if face_order.reached => Progress::Arrived,
            Some(_) => Progress::Moving,
        }
    }

    /// 0 never turns the body. The facing of an upright one then turns at once.
    pub fn set_turn_rate(&mut self, agent: AgentId, degrees_per_second: f32) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.turn_rate = up_to(degrees_per_second, FARTHEST).to_radians();
        }
    }

    /// For level of detail: the agent looks round for others at most this often. 0 is as often as it needs to.
    pub fn set_avoidance_interval(&mut self, agent: AgentId, seconds: f32) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.avoidance.interval = up_to(seconds, LONGEST_AVOIDANCE_INTERVAL);
        }
    }

    /// With a speed, the body moves at that speed in the direction that it steers, as root motion asks.
    pub fn set_root_speed(&mut self, agent: AgentId, speed: Option<f32>) {
        if let Some(mover) = self.movers.get_mut(agent) {
            mover.root_speed = speed.map(|speed| up_to(speed, FASTEST));
        }
    }

    /// An agent whose journey or turn has just ended, and whose brain should think.
    pub fn pop_woken(&mut self) -> Option<AgentId> {
        self.outbox.woken.pop()
    }

    #[inline]
    pub fn pose(&self, agent: AgentId) -> Option<Pose> {
        self.movers.get(agent).map(Mover::pose)
    }

    pub fn post(&self, agent: AgentId) -> Option<Post> {
        self.movers.get(agent).map(|mover| mover.post)
    }

    pub fn is_flat(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_some_and(|mover| mover.info.is_flat)
    }

    pub fn size(&self, agent: AgentId) -> Size {
        self.movers.get(agent).map_or(Size::PERSON, |it| Size {
            radius: it.hull().radius,
            height: it.standing_height.max(it.info.height),
        })
    }

    /// The room that the agent takes in a crowd, in meters.
    pub fn radius(&self, agent: AgentId) -> Option<f32> {
        self.movers.get(agent).map(|mover| mover.navigation.radius)
    }

    /// The mesh under the agent, its place on it, and its navigation layers. A flyer and a platformer have none.
    pub fn mesh(&self, agent: AgentId) -> Option<(&Mesh, Spot, u32)> {
        let mover = self.movers.get(agent).filter(|mover| mover.uses_mesh())?;
        let (mesh, layers) = (&self.maps[mover.map].mesh, mover.navigation.layers);
        let nearest = || mesh.nearest(mover.feet, layers).filter(|_| !mesh.is_unread(mover.feet));
        let spot = mover.spot.filter(|&spot| mesh.holds(spot)).or_else(nearest)?;
        Some((mesh, spot, layers))
    }

    /// Whether the agent's mesh is still being baked or built.
    pub fn awaits_mesh(&self, agent: AgentId) -> bool {
        self.movers.get(agent).filter(|mover| mover.uses_mesh()).is_some_and(|mover| {
            let map = &self.maps[mover.map];
            map.readiness == Readiness::Coming || map.is_being_read && map.mesh.is_unread(mover.feet)
        })
    }

    /// Whether a journey is under way, whoever ordered it.
    pub fn is_going(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_some_and(Mover::is_going)
    }

    /// Whether it is on a journey, and the game is not taking it over a link.
    pub fn walks_by_itself(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_some_and(|mover| mover.is_going() && mover.crossing.is_none())
    }

    /// Whether it avoids others, or they would avoid it.
    pub fn is_in_crowd(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_some_and(|mover| mover.avoidance.place.is_some())
    }

    pub fn is_grounded(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_some_and(|mover| !mover.is_flying() && !mover.is_falling())
    }

    /// Whether its body would fall, hang in the air or be left behind if it were paused.
    pub fn needs_moving(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_none_or(|mover| {
            let may_ride = mover.body.is_aboard || self.maps[mover.map].ledges.level.has_platforms();
            mover.is_falling() || may_ride || mover.is_flying() && mover.info.is_rigid
        })
    }

    pub fn body_info(&self, agent: AgentId) -> Option<&BodyInfo> {
        self.movers.get(agent).map(|mover| &mover.info)
    }

    pub fn abilities(&self, agent: AgentId) -> Option<&Abilities> {
        self.movers.get(agent).map(|mover| &mover.abilities)
    }

    /// What a task must know to choose places for a flyer. `None` for any other kind.
    pub fn flyer(&self, agent: AgentId) -> Option<(&BodyInfo, &Abilities, Option<&Arc<Area>>)> {
        let mover = self.movers.get(agent).filter(|mover| mover.abilities.kind == Kind::Fly)?;
        Some((&mover.info, &mover.abilities, mover.area.as_ref()))
    }

    /// How far the body is rolled to its left, in radians.
    pub fn roll(&self, agent: AgentId) -> f32 {
        self.movers.get(agent).map_or(0.0, kinds::roll)
    }

    /// The velocity that the agent is trying for, after avoidance and acceleration.
    pub fn desired_velocity(&self, agent: AgentId) -> Vec3 {
        self.movers.get(agent).map_or(Vec3::ZERO, Mover::desired_velocity)
    }

    /// The level direction that the agent faces, which is also its body's unless that stays upright.
    #[inline]
    pub fn facing(&self, agent: AgentId) -> Option<Vec3> {
        self.movers.get(agent).map(|mover| mover.forward)
    }

    /// The level direction that the agent is turning to. While it stands that is the way that it faces, or the last way that
    /// it wanted to if Wits does not turn it.
    pub fn desired_facing(&self, agent: AgentId) -> Option<Vec3> {
        self.movers.get(agent).map(|mover| {
            let is_left_to_game = !mover.info.is_upright && (mover.mode == Mode::Manual || mover.turn_rate == 0.0);
            mover.heading().or(mover.last_heading.filter(|_| is_left_to_game)).unwrap_or(mover.forward)
        })
    }

    /// What is left of the agent's path. The points are on the mesh, which floats over the ground, or where a flyer's origin
    /// will be.
    pub fn path_points(&self, agent: AgentId) -> impl Iterator<Item = Vec3> + '_ {
        self.movers.get(agent).into_iter().flat_map(kinds::route)
    }

    /// The direction that the agent was told to face, if it was, and how fast it turns in radians a second.
    pub fn gaze(&self, agent: AgentId) -> Option<(Option<Vec3>, f32)> {
        self.movers.get(agent).map(|mover| (mover.face_order.and_then(|_| mover.heading()), mover.turn_rate))
    }

    /// Where the body's origin is expected to be over the next second.
    pub fn trajectory(&self, agent: AgentId) -> Option<[Vec3; TRAJECTORY_POINTS]> {
        let mover = self.movers.get(agent)?;
        Some(mover.predict(&self.maps[mover.map]))
    }
}

/// Whether every part of a vector is a number of a sensible size.
pub fn is_place(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(FARTHEST)).all()
}

/// Negative numbers and NaN become 0.
fn up_to(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

#[inline]
fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

#[inline]
fn flat_distance(from: Vec3, to: Vec3) -> f32 {
    flat(to - from).length()
}
