//! All that an animator shows of an agent, whether this peer runs it or mirrors it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use super::Cues;
use super::intent::CRAWL;
use crate::base::ids::AgentId;
use crate::combat::View;
use crate::locomotion::Face;

/// How an agent moves and stands.
#[derive(Clone, Copy)]
pub struct Bearing {
    /// Level, and of length 1.
    pub facing: Vec3,
    /// The level way that it goes, or else faces. A facing takes time to turn, in which a sprite would walk backwards.
    pub direction: Vec3,
    /// Along the ground: what it does, and what it asks for.
    pub velocity: Vec3,
    pub wanted: Vec3,
    /// Its speed upwards, while it is in the air.
    pub rise: Option<f32>,
    /// Meters over its origin.
    pub eye_height: f32,
    pub is_upright: bool,
    pub is_flat: bool,
    pub cues: Cues,
}

/// What the peer that runs an agent has said of it.
#[derive(Clone, Copy, Default)]
pub struct Mirror {
    pub cues: Cues,
    /// `None` until its first pose has come.
    pub facing: Option<Vec3>,
    pub velocity: Vec3,
    pub is_airborne: bool,
    /// Its look point, and whether it attends to anything there.
    pub look_point: Vec3,
    pub attends: bool,
}

pub type Mirrors = SecondaryMap<AgentId, Mirror>;

impl Bearing {
    pub fn of(view: View, mirrors: &Mirrors, agent: AgentId) -> Option<Self> {
        let (motion, mirror) = (view.motion, mirrors.get(agent));
        let (mover, is_platformer) = (motion.movers.get(agent)?, motion.is_platformer(agent));
        let own = if mover.is_held && motion.is_at_rest(agent) { Vec3::ZERO } else { mover.velocity };
        let whole = mirror.map_or(own, |mirror| mirror.velocity);
        let (velocity, rise) = if is_platformer { (whole * Vec3::X, -whole.z) } else { (whole.with_y(0.0), whole.y) };
        let facing = mirror.and_then(|mirror| mirror.facing).unwrap_or(mover.forward);
        let is_free = mirror.map_or(mover.face_order.is_none() && mover.body.knock == Vec3::ZERO, |_| false);
        let is_airborne = mirror.map_or_else(|| !motion.is_grounded(agent), |mirror| mirror.is_airborne);
        Some(Self {
            facing,
            direction: if is_free && velocity.length() > CRAWL && !is_platformer {
                velocity.normalize()
            } else {
                facing
            },
            velocity,
            wanted: mirror.map_or_else(|| motion.desired_velocity(agent).with_y(0.0), |_| velocity),
            rise: (is_airborne && !mover.is_flying()).then_some(rise),
            eye_height: eye_level(view, agent)?.y - mover.pose().position.y,
            is_upright: mover.info.is_upright,
            is_flat: mover.info.is_flat,
            cues: match mirror {
                Some(mirror) => mirror.cues,
                None => Cues::of(agent, view.brains.agents.get(agent)?, view.combat),
            },
        })
    }

    /// A level vector in the agent's own frame: `x` to its right and `y` ahead.
    pub fn own(&self, vector: Vec3) -> Vec2 {
        Vec2::new(self.facing.xz().perp_dot(vector.xz()), self.facing.xz().dot(vector.xz()))
    }
}

/// What an agent attends to: its target, a noise, what it has been told to face, or else its way round the next corner.
pub fn attention(view: View, mirrors: &Mirrors, agent: AgentId) -> Option<Vec3> {
    /// It looks this many seconds along its path, and at least so many meters.
    const AHEAD: [f32; 2] = [1.2, 2.0];
    if let Some(mirror) = mirrors.get(agent) {
        return mirror.attends.then_some(mirror.look_point);
    }
    let mover = view.motion.movers.get(agent)?;
    let (eyes, reach) = (eye_level(view, agent)?, (mover.wanted.length() * AHEAD[0]).max(AHEAD[1]));
    let faced = || match mover.face_order?.face {
        Face::Point(point) => Some(point.with_y(point.y.max(eyes.y.min(point.y + eyes.y - mover.feet.y)))),
        Face::Direction(direction) => Some(eyes + direction.normalize_or(mover.forward) * AHEAD[1]),
    };
    let along_path = || {
        let (mut point, mut left) = (mover.feet, reach);
        for corner in mover.journey.path.points() {
            (point, left) = (point.move_towards(corner, left), (left - point.distance(corner)).max(0.0));
        }
        let way =
            (point - mover.feet).with_y(0.0).try_normalize().filter(|_| mover.is_going() && left < reach - 0.5)?;
        Some(eyes + way * reach)
    };
    view.senses.focus_of(agent).or_else(faced).or_else(along_path)
}

/// The same, or else a point straight ahead.
pub fn look_point(view: View, mirrors: &Mirrors, agent: AgentId) -> Option<Vec3> {
    const AHEAD: f32 = 5.0;
    let told = mirrors.get(agent).filter(|mirror| mirror.facing.is_some()).map(|mirror| mirror.look_point);
    let ahead = || Some(eye_level(view, agent)? + view.motion.facing(agent)? * AHEAD);
    told.or_else(|| attention(view, mirrors, agent)).or_else(ahead)
}

fn eye_level(view: View, agent: AgentId) -> Option<Vec3> {
    /// As a share of the body's height.
    const EYES: f32 = 0.9;
    let mover = view.motion.movers.get(agent)?;
    Some(mover.feet + Vec3::Y * mover.info.height * EYES)
}
