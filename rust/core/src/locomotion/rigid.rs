//! Bodies that the physics engine moves, and Wits only pushes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::flat;
use super::map::Map;
use super::mover::Mover;
use super::setup::{Action, Probe, Support};

/// A body that is this many metres a second faster than it was told to be, or that tumbles at this many radians a second
/// more than in the frame before, has been hit.
const KNOCK: f32 = 2.0;
const TUMBLE: f32 = 3.0;
/// Seconds for which it is then left to the physics engine.
const STAGGER: f32 = 0.7;
/// It is lifted to this many metres over a step, within about this many seconds, and stays so for this many.
const TOE_ROOM: f32 = 0.05;
const LIFT_TIME: f32 = 0.07;
const LIFTED_FOR: f32 = 0.3;
/// Metres beyond its edge at which it looks for a step.
const LOOK_AHEAD: f32 = 0.15;
/// The upward part of the normal of ground that is no slope.
const LEVEL: f32 = 0.98;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RigidState {
    staggers_for: f32,
    /// Its velocity and its tumbling in the last frame.
    last: [Vec3; 2],
    /// The height of a step that it has felt, and for how many more seconds that counts.
    step: (f32, f32),
}

impl RigidState {
    pub fn is_staggering(&self) -> bool {
        self.staggers_for > 0.0
    }
}

impl Mover {
    /// Walks by forces. Over steps it is held up, since no collider would climb them.
    pub(super) fn walk_rigid(&mut self, map: &Map, velocity: Vec3, delta: f32, probe: &mut impl Probe) -> Action {
        if self.info.is_flat {
            return self.push_rigid(self.kept_on_mesh(map, velocity, delta), Support::Held, delta, probe);
        }
        let (gait, feet) = (self.gait(map, true), self.feet);
        // A body that lies on its side has its feet at the height of its radius.
        let under =
            probe.ground(feet + Vec3::Y * gait.height / 2.0, gait.height / 2.0 + 2.0 * gait.step_height + gait.radius);
        self.body.airborne = under.is_none();
        let Some(under) = under else { return self.push_rigid(Vec3::ZERO, Support::Nothing, delta, probe) };
        let rigid = &mut self.body.rigid;
        rigid.step.1 -= delta;
        if let Some(way) = flat(velocity).try_normalize() {
            let turns: &[f32] = if self.body.blocked { &[0.0, 0.8, -0.8, 1.5, -1.5] } else { &[0.0] };
            for &turn in turns {
                let ahead = feet + way.rotate_y(turn) * (gait.radius + LOOK_AHEAD);
                let top = under.point.y + gait.step_height + gait.radius;
                let is_on_slope =
                    |point: Vec3| under.normal.y < LEVEL && under.normal.dot(point - under.point) < TOE_ROOM;
                let step = probe
                    .ground(ahead.with_y(top), gait.step_height + gait.radius)
                    .filter(|it| it.fixed && !is_on_slope(it.point));
                if let Some(step) = step.map(|it| it.point.y).filter(|&height| height > under.point.y + TOE_ROOM / 2.0)
                {
                    rigid.step = (if rigid.step.1 > 0.0 { rigid.step.0.max(step) } else { step }, LIFTED_FOR);
                }
            }
        }
        let (step, velocity) = (rigid.step, self.kept_on_mesh(map, velocity, delta));
        if step.1 > 0.0 && step.0 > under.point.y {
            let rise = (step.0 + TOE_ROOM - feet.y) / LIFT_TIME;
            return self.push_rigid(velocity.with_y(rise.clamp(-1.0, 3.0)), Support::Held, delta, probe);
        }
        self.push_rigid(velocity, Support::Feet, delta, probe)
    }

    /// Asks for a velocity, unless the body has been hit.
    pub(super) fn push_rigid(
        &mut self,
        velocity: Vec3,
        support: Support,
        delta: f32,
        probe: &mut impl Probe,
    ) -> Action {
        let ([linear, angular], rigid) = (probe.momentum(), &mut self.body.rigid);
        let (linear, tumble) = (linear - self.body.carried, flat(angular));
        let [last_linear, last_tumble] = std::mem::replace(&mut rigid.last, [linear, tumble]);
        let is_hit = linear.distance(last_linear) > KNOCK && linear.length() > self.pace.length() + KNOCK / 2.0;
        if is_hit || tumble.length() > last_tumble.length() + TUMBLE || self.body.knock != Vec3::ZERO {
            rigid.staggers_for = STAGGER;
        }
        rigid.staggers_for -= delta;
        if self.body.knock != Vec3::ZERO {
            return Action::Knock(std::mem::take(&mut self.body.knock));
        }
        let (velocity, forward) = (velocity + self.body.carried, self.forward);
        if rigid.is_staggering() {
            (self.pace, self.strayed) = (if support == Support::Held { linear } else { flat(linear) }, true);
            self.journey.monitor.start_again(self.journey.path.remaining(self.feet));
            // A flyer does not drop out of the air.
            return if self.is_flying() || self.info.is_flat {
                Action::Force { velocity: linear, forward: None, support }
            } else {
                Action::Leave
            };
        }
        Action::Force { velocity, forward: Some(forward), support }
    }
}
