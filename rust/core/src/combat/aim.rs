//! Where an agent points its weapon.
//!
//! The aim trails the target, and each shot is scattered about it. All of it is a function of the time, so a game can
//! draw it on every frame although the agent thinks on few.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Stat, View, clock, up_to_date};
use crate::base::ids::{AgentId, NodeId};
use crate::base::random::Random;
use crate::base::time::Time;
use crate::perception::{Contact, Knowledge};

/// Seconds. An aim that was not updated for longer than this starts again from straight ahead.
const KEPT_FOR: f64 = 0.5;
/// Seconds. The most that a shot leads its target, since a target does not keep its course for long.
const LONGEST_LEAD: f32 = 2.0;
/// Degrees. The tangent of a wider scatter would grow without limit.
const WIDEST_SCATTER: f32 = 60.0;

/// An agent's aim at one target: a smoothed point that trails it, and the shot being wound up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub target: NodeId,
    /// The smoothed point, as of `at`.
    pub point: Vec3,
    pub at: Time,
    /// The projectile's flight time, in seconds per meter.
    pub slowness: f32,
    pub shot: Option<Shot>,
    /// Whether a task is aiming.
    pub raised: bool,
}

/// A shot that is being wound up. Its offsets are meters to the right of the line of fire, and above it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub starts: Time,
    pub falls: Time,
    /// During the windup the aim moves from the first offset to the last.
    pub first_offset: Vec2,
    pub last_offset: Vec2,
    /// A warning shot. Its offset is from the target itself, not from the trailing aim, so that it is sure to miss.
    pub is_warning: bool,
}

/// The inputs to aiming at one moment: the shooter's eyes and aim stats, and what it knows of the target.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub eyes: Vec3,
    pub target: Contact,
    pub now: Time,
    smoothing: f32,
    lead: f32,
}

impl Sight {
    pub fn new(view: View, agent: AgentId, target: Contact, now: Time) -> Self {
        let body = || view.motion.pose(agent).map(|pose| pose.position);
        let [smoothing, lead] = [Stat::AimSmoothing, Stat::AimLead].map(|stat| view.combat.stat(agent, stat) as f32);
        let velocity = if target.visible { target.velocity } else { Vec3::ZERO };
        let target = Contact { velocity, ..up_to_date(target) };
        Self { eyes: view.senses.eyes_of(agent).or_else(body).unwrap_or_default(), target, now, smoothing, lead }
    }

    pub fn distance(&self) -> f32 {
        self.eyes.distance(self.target.position)
    }

    /// The horizontal direction to the right of the line of fire.
    pub fn right(&self) -> Vec3 {
        (self.target.position - self.eyes).cross(Vec3::Y).normalize_or(Vec3::X)
    }

    /// A point drawn evenly from a disc that is `degrees` in radius as the agent sees it.
    pub fn scatter(&self, random: &mut Random, degrees: f32) -> Vec2 {
        let in_square = || Vec2::from_array([(); 2].map(|()| random.between(-1.0, 1.0) as f32));
        let in_disc = std::iter::repeat_with(in_square).find(|point| point.length_squared() <= 1.0);
        in_disc.unwrap_or_default() * self.distance() * degrees.min(WIDEST_SCATTER).to_radians().tan()
    }
}

impl Aim {
    /// Goes on from `old` if that was on the same target a moment ago, and otherwise starts along `forward`.
    pub fn raise(old: Option<Self>, sight: &Sight, forward: Option<Vec3>, slowness: f32) -> Self {
        let kept = |old: &Self| old.target == sight.target.node && sight.now <= old.at + Time::from_seconds(KEPT_FOR);
        let ahead = forward.map_or(sight.target.position, |forward| sight.eyes + forward * sight.distance());
        let (point, at) = old.filter(kept).map_or((ahead, sight.now), |old| (old.point, old.at));
        Self { target: sight.target.node, point, at, slowness, shot: None, raised: true }
    }

    /// Whether its numbers are valid. One that was loaded from a save may hold any.
    pub fn is_valid(&self) -> bool {
        let has_offsets = |shot: Shot| shot.first_offset.is_finite() && shot.last_offset.is_finite();
        self.point.is_finite() && self.slowness >= 0.0 && self.shot.is_none_or(has_offsets)
    }

    /// Where the target will be when a shot that is fired now reaches it.
    fn intercept(&self, sight: &Sight) -> Vec3 {
        sight.target.position + sight.target.velocity * (sight.distance() * self.slowness).min(LONGEST_LEAD)
    }

    /// The point that the aim converges on, if the target keeps its velocity.
    fn steady(&self, sight: &Sight) -> Vec3 {
        let trailing = sight.target.position - sight.target.velocity * sight.smoothing;
        trailing.lerp(self.intercept(sight), sight.lead)
    }

    /// Advances the smoothed aim to the present. The smoothing is solved exactly for a target at constant velocity, so
    /// the think rate does not change how well an agent shoots.
    pub fn follow(self, sight: &Sight) -> Self {
        let (elapsed, steady) = ((sight.now - self.at).seconds().max(0.0) as f32, self.steady(sight));
        let left = if sight.smoothing > 0.0 { (-elapsed / sight.smoothing).exp() } else { 0.0 };
        let gap = self.point - (steady - sight.target.velocity * elapsed);
        Self { point: steady + gap * left, at: sight.now, ..self }
    }

    /// The angle, in degrees, between the present aim and the point that it converges on.
    pub fn degrees_off(&self, sight: &Sight) -> f32 {
        let [has, wants] = [self.point, self.steady(sight)].map(|point| (point - sight.eyes).normalize_or_zero());
        if wants == Vec3::ZERO { 0.0 } else { has.dot(wants).clamp(-1.0, 1.0).acos().to_degrees() }
    }

    /// Where the weapon points. At the end of a windup, that is where the shot goes.
    pub fn point(&self, sight: &Sight) -> Vec3 {
        let Some(shot) = self.shot else { return self.point };
        let progress = match sight.now.reached(shot.falls) {
            true => 1.0,
            false => ((sight.now - shot.starts).seconds() / (shot.falls - shot.starts).seconds()).max(0.0) as f32,
        };
        let centre = if shot.is_warning { self.point.lerp(self.intercept(sight), progress) } else { self.point };
        let (offset, right) = (shot.first_offset.lerp(shot.last_offset, progress), sight.right());
        let up = right.cross(sight.target.position - sight.eyes).normalize_or(Vec3::Y);
        centre + right * offset.x + up * offset.y
    }
}

/// Where the agent's weapon points in this frame, while a `shoot` task runs.
pub fn aim_point(view: View, agent: AgentId) -> Option<Vec3> {
    let aim = view.combat.fighters.get(agent)?.aim.filter(|aim| aim.raised)?;
    let Knowledge::Known(target) = view.senses.knowledge(agent, aim.target) else { return None };
    let sight = Sight::new(view, agent, target, clock(view, agent));
    Some(aim.follow(&sight).point(&sight))
}
