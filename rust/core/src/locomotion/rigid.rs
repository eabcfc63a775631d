//! Bodies that the physics engine moves, and Wits only pushes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::flat;
use super::ground::ground_across_cracks;
use super::map::Map;
use super::mover::Mover;
use super::setup::{Action, Momentum, Probe, Support};

/// A body that gains this many meters a second in one frame without being told to, or that tumbles at this many radians a second
/// more than in the frame before, has been hit.
const KNOCK: f32 = 2.0;
const TUMBLE: f32 = 3.0;
/// Seconds for which it is then left to the physics engine.
const STAGGER: f32 = 0.7;
/// The upward part of the up of a body that still stands, and the meters a second at which a fallen one rises.
const UPRIGHT: f32 = 0.8;
const GETTING_UP: f32 = 0.8;
/// It is lifted to this many meters over a step, within about this many seconds, and stays so for this many.
const TOE_ROOM: f32 = 0.05;
const LIFT_TIME: f32 = 0.07;
const LIFTED_FOR: f32 = 0.3;
/// Meters beyond its edge at which it looks for a step.
const LOOK_AHEAD: f32 = 0.15;
/// The upward part of the normal of ground that is no slope.
const LEVEL: f32 = 0.98;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RigidState {
    staggers_for: f32,
    /// In the last frame: its velocity, the speed over its level that it had or was told to have, and its tumbling.
    last: Option<(Vec3, f32, f32)>,
    /// The height of a step that it has felt, and for how many more seconds that counts.
    step: (f32, f32),
}

impl Mover {
    /// Walks by forces. Over steps it is held up, since no collider would climb them.
    pub(super) fn walk_rigid(&mut self, map: &Map, velocity: Vec3, delta: f32, probe: &mut impl Probe) -> Action {
        if self.info.is_flat {
            return self.push_rigid(self.kept_on_mesh(map, velocity, delta), Support::Held, delta, probe);
        }
        let (gait, feet) = (self.gait(map, true), self.feet);
        // A body that lies on its side has its feet at the height of its radius.
        let under = ground_across_cracks(
            feet + Vec3::Y * gait.height / 2.0,
            gait.height / 2.0 + 2.0 * gait.step_height + gait.radius,
            probe,
        );
        self.body.airborne = under.is_none();
        let Some(under) = under else { return self.push_rigid(Vec3::ZERO, Support::Nothing, delta, probe) };
        let rigid = &mut self.body.rigid;
        rigid.step.1 -= delta;
        if let Some(way) = flat(velocity).try_normalize() {
            // On a staircase or against something, a step may be under any part of its front.
            let turns: &[f32] =
                if self.body.blocked || rigid.step.1 > 0.0 { &[0.0, 0.7, -0.7, 1.5, -1.5] } else { &[0.0] };
            let (reach, top) = (gait.radius + LOOK_AHEAD, under.point.y + gait.step_height + gait.radius + LOOK_AHEAD);
            let is_on_slope = |point: Vec3| under.normal.y < LEVEL && under.normal.dot(point - under.point) < TOE_ROOM;
            let found = turns.iter().filter_map(|&turn| {
                ground_across_cracks((feet + way.rotate_y(turn) * reach).with_y(top), top - under.point.y, probe)
            });
            let steps =
                found.filter(|it| it.fixed && it.point.y > under.point.y + TOE_ROOM / 2.0 && !is_on_slope(it.point));
            if let Some(height) = steps.map(|it| it.point.y).reduce(f32::max) {
                rigid.step = (if rigid.step.1 > 0.0 { rigid.step.0.max(height) } else { height }, LIFTED_FOR);
            }
        }
        let (step, velocity) = (rigid.step, self.kept_on_mesh(map, velocity, delta));
        if step.1 > 0.0 && step.0 > under.point.y {
            let rise = (step.0 + TOE_ROOM - feet.y) / LIFT_TIME;
            return self.push_rigid(velocity.with_y(rise.clamp(-1.0, 3.0)), Support::Held, delta, probe);
        }
        // A deck that is moved by its transform has no friction to carry a body with.
        if self.body.is_aboard {
            let rise = (under.point.y + TOE_ROOM - feet.y) / LIFT_TIME;
            return self.push_rigid(velocity.with_y(rise.clamp(-1.0, 3.0)), Support::Held, delta, probe);
        }
        // A level push would only press it into a slope, where friction holds it.
        let slope = flat(under.normal) / under.normal.y.max(0.1);
        if under.normal.y < LEVEL
            && velocity != Vec3::ZERO
            && feet.y - under.point.y < TOE_ROOM + 1.5 * gait.radius * slope.length()
        {
            return self.push_rigid(velocity.with_y(-slope.dot(velocity)), Support::Held, delta, probe);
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
        let (Momentum { linear, angular, up }, is_aloft) = (probe.momentum(), self.is_flying() || self.info.is_flat);
        // One that has fallen gets up before it goes on, with its weight taken off its side.
        let is_down = up.y < UPRIGHT && !is_aloft && support != Support::Nothing;
        let (velocity, support) = if is_down { (Vec3::Y * GETTING_UP, Support::Held) } else { (velocity, support) };
        let (relative, tumble, rigid) = (linear - self.body.carried, flat(angular).length(), &mut self.body.rigid);
        let usual = relative.length().max(velocity.length());
        let is_hit = rigid.last.replace((linear, usual, tumble)).is_some_and(|(before, usual, tumbled)| {
            relative.length() > usual + KNOCK / 2.0 && linear.distance(before) > KNOCK || tumble > tumbled + TUMBLE
        });
        if is_hit || self.body.knock != Vec3::ZERO {
            rigid.staggers_for = STAGGER;
        }
        rigid.staggers_for -= delta;
        if self.body.knock != Vec3::ZERO {
            return Action::Knock(std::mem::take(&mut self.body.knock));
        }
        let (velocity, forward) = (velocity + self.body.carried, self.forward);
        if rigid.staggers_for > 0.0 {
            (self.pace, self.strayed) = (if is_aloft { relative } else { flat(relative) }, true);
            self.journey.monitor.start_again(self.journey.path.remaining(self.feet));
            // A flyer does not drop out of the air, and a deck does not sail from under a walker.
            return match (is_aloft, self.body.is_aboard && !self.body.airborne) {
                (true, _) => Action::Force { velocity: linear, forward: None, support },
                (_, true) => Action::Force {
                    velocity: self.body.carried.with_y(linear.y),
                    forward: None,
                    support: Support::Feet,
                },
                _ => Action::Leave,
            };
        }
        Action::Force { velocity, forward: Some(forward), support }
    }
}
