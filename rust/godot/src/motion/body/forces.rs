//! Pushing and steering a body that the physics engine moves.

use glam::Vec3;
use wits_core::locomotion::Support;

use super::{Body, rolled};
use crate::convert::to_core;
use crate::dimension::{Dimension, either};
use crate::motion::rigid::Rigid;

impl Body {
    pub(super) fn live_rigid(&self) -> Option<Rigid> {
        self.rigid.clone().filter(|rigid| either!(rigid, |body| body.is_instance_valid()))
    }

    pub fn momentum(&self) -> [Vec3; 2] {
        self.live_rigid().as_ref().map(Rigid::momentum).unwrap_or_default()
    }

    pub fn knock(&mut self, velocity: Vec3) {
        self.live_rigid().iter_mut().for_each(|rigid| rigid.knock(velocity));
    }

    /// Carries out [`Action::Force`](wits_core::locomotion::Action::Force).
    pub fn push_towards(&mut self, velocity: Vec3, forward: Option<Vec3>, support: Support, lift: f32, delta: f32) {
        let Some(mut rigid) = self.live_rigid() else { return };
        rigid.push_towards(velocity, support, lift, delta);
        let Some(forward) = forward else { return };
        if (self.is_upright || either!(&rigid, |body| body.is_lock_rotation_enabled())) && self.turn(forward) {
            self.node.set_transform(&self.transform);
        }
        let (own, up) =
            (self.own_forward(), to_core((self.transform.basis * rolled(-self.roll)).col_b()).normalize_or(Vec3::Y));
        let forward = match (self.is_upright, self.node.dimension()) {
            (false, _) => forward,
            (true, Dimension::Flat) => Vec3::X,
            (true, Dimension::Spatial) => own,
        };
        rigid.stand_up(up, own.cross(forward).y.atan2(own.dot(forward)), delta);
    }

    pub fn steer(&mut self, speed: f32, curvature: f32, delta: f32) {
        if let (Some(wheels), Some(rigid)) = (self.wheels, self.live_rigid()) {
            wheels.drive(&rigid, self.own_forward(), (speed, curvature), delta);
        }
    }

    /// For a brain that stops moving it.
    pub fn halt(&mut self) {
        self.steer(0.0, 0.0, 1.0 / 60.0);
        if self.character.is_some() {
            self.set_velocity(Vec3::ZERO);
        }
    }
}
