//! The engine's calls on a rigid body or a vehicle, in meters.

use glam::Vec3;
use godot::classes::{RigidBody2D, RigidBody3D, VehicleBody3D, VehicleWheel3D};
use godot::prelude::*;
use wits_core::locomotion::Support;

use crate::convert::{id_of, object_of, to_core, to_core_2d, to_godot, to_godot_2d};
use crate::dimension::{Point, Twin, either};

/// The most that it is pushed, in meters a second squared, on the ground and when it is held up or jumps.
const THRUST: [f32; 2] = [40.0, 1000.0];
/// It turns away this share of its error in each second, at up to this many radians a second, and gains that at this rate.
const RIGHTING: f32 = 12.0;
const FASTEST_TURN: f32 = 8.0;
const TURN_THRUST: f32 = 150.0;
/// A walker with no gravity of its own is kept on the ground by this, in meters a second squared.
const WEIGHTLESS_PULL: f32 = 9.8;
/// A body that is this near to rest, in meters or radians a second, is left alone so that it can sleep.
const AT_REST: f32 = 0.02;
/// A vehicle makes up this share of its error in speed in each second, by up to this many meters a second squared.
const THROTTLE: f32 = 6.0;
const MOST_THROTTLE: f32 = 14.0;
/// The furthest that its wheels steer, in radians, and how many radians a second they do.
pub const FULL_LOCK: f32 = 0.75;
const STEERING_RATE: f32 = 4.0;

pub type Rigid = Twin<RigidBody3D, RigidBody2D>;

impl Rigid {
    /// A frozen body is placed like any node.
    pub fn unless_frozen(body: &Gd<Node>) -> Option<Self> {
        Self::of(body).filter(|body| either!(body, |body| !body.is_freeze_enabled()))
    }

    /// Its linear and angular velocity.
    pub fn momentum(&self) -> [Vec3; 2] {
        match self {
            Self::Spatial(body) => [body.get_linear_velocity(), body.get_angular_velocity()].map(to_core),
            Self::Flat(body) => [to_core_2d(body.get_linear_velocity()), Vec3::Y * -body.get_angular_velocity()],
        }
    }

    pub fn set_momentum(&mut self, [linear, angular]: [Vec3; 2]) {
        either!(&mut *self, |body| body.set_linear_velocity(Point::from_metres(linear)));
        self.set_spin(angular);
    }

    fn set_spin(&mut self, spin: Vec3) {
        match self {
            Self::Spatial(body) => body.set_angular_velocity(to_godot(spin)),
            Self::Flat(body) => body.set_angular_velocity(-spin.y),
        }
    }

    pub fn knock(&mut self, velocity: Vec3) {
        either!(self, |body| {
            let impulse = Point::from_metres(velocity * body.get_mass());
            body.apply_impulse(impulse);
        });
    }

    /// Applies the force that brings it to `velocity` in one frame, as far as it has the thrust.
    pub fn push_towards(&mut self, velocity: Vec3, support: Support, lift: f32, delta: f32) {
        let error = velocity - self.momentum()[0];
        if let Self::Spatial(body) = self
            && support != Support::Held
            && body.get_gravity_scale() == 0.0
        {
            let weight = Vector3::DOWN * WEIGHTLESS_PULL * body.get_mass();
            body.apply_central_force(weight);
        }
        match self {
            _ if support == Support::Nothing
                || support == Support::Feet && error.length() + velocity.length() < AT_REST => {}
            Self::Flat(body) => {
                let force =
                    (to_godot_2d((error / delta).clamp_length_max(THRUST[usize::from(support == Support::Held)]))
                        - body.get_gravity())
                        * body.get_mass();
                body.apply_central_force(force);
            }
            Self::Spatial(body) if support == Support::Held => {
                let force =
                    (to_godot((error / delta).clamp_length_max(THRUST[1])) - body.get_gravity()) * body.get_mass();
                body.apply_central_force(force);
            }
            Self::Spatial(body) => {
                let mass = body.get_mass();
                body.apply_central_force(to_godot((error.with_y(0.0) / delta).clamp_length_max(THRUST[0]) * mass));
                // Friction is made up for where it acts, or it would tip the body.
                let friction = body.get_physics_material_override().map_or(1.0, |it| it.get_friction().min(1.0));
                let grip = velocity.clamp_length_max(0.5) * 2.0 * friction * body.get_gravity().length() * mass;
                body.apply_force_ex(to_godot(grip)).position(Vector3::DOWN * lift).done();
            }
        }
    }

    /// Spins it towards standing up, and towards turning by `yaw` radians to its left.
    pub fn stand_up(&mut self, up: Vec3, yaw: f32, delta: f32) {
        let tilt = up.cross(Vec3::Y).normalize_or(Vec3::X) * up.angle_between(Vec3::Y);
        let wanted =
            ((tilt + Vec3::Y * yaw * up.y.max(0.0)) * RIGHTING.min(0.5 / delta)).clamp_length_max(FASTEST_TURN);
        let spin = self.momentum()[1];
        if wanted.length() + spin.length() > 10.0 * AT_REST {
            self.set_spin(spin.move_towards(wanted, TURN_THRUST * delta));
        }
    }
}

/// What a `VehicleBody3D`'s wheels come to.
#[derive(Clone, Copy, Default)]
pub struct Wheels {
    pub count: usize,
    pub driven: usize,
    /// Meters along its Z from the wheels that do not steer to those that do. It is 0 if it has not both.
    pub base: f32,
    /// About where they meet the ground, from its origin.
    pub bottom: f32,
}

impl Wheels {
    pub fn of(body: &Gd<Node>) -> Option<Self> {
        object_of::<VehicleBody3D>(id_of(body))?;
        let wheels: Vec<_> =
            body.get_children().iter_shared().filter_map(|child| child.try_cast::<VehicleWheel3D>().ok()).collect();
        let axle = |steers: bool| {
            let own = wheels.iter().filter(|wheel| wheel.is_used_as_steering() == steers);
            own.clone().map(|wheel| wheel.get_position().z).sum::<f32>() / own.count() as f32
        };
        let base = Some(axle(true) - axle(false)).filter(|base| base.is_finite()).unwrap_or(0.0);
        let tread = |wheel: &Gd<VehicleWheel3D>| wheel.get_position().y - wheel.get_radius();
        // Wheels move with their springs, and a body's size must not.
        let bottom = (wheels.iter().map(tread).fold(0.0, f32::min) * 4.0).round() / 4.0;
        Some(Self {
            count: wheels.len(),
            driven: wheels.iter().filter(|wheel| wheel.is_used_as_traction()).count(),
            base,
            bottom,
        })
    }

    /// Its front is where it steers. The engine has that at +Z.
    pub fn faces_z(&self) -> bool {
        self.base >= 0.0
    }

    /// `speed` is along `forward`, and `curvature` to its right.
    pub fn drive(&self, body: &Rigid, forward: Vec3, (speed, curvature): (f32, f32), delta: f32) {
        let Some(mut car) = object_of::<VehicleBody3D>(either!(body, |body| id_of(body))) else { return };
        let (now, mass) = (body.momentum()[0].dot(forward), car.get_mass());
        let (lock, steering) = ((-curvature * self.base.abs()).atan().clamp(-FULL_LOCK, FULL_LOCK), car.get_steering());
        car.set_steering(steering + (lock - steering).clamp(-STEERING_RATE * delta, STEERING_RATE * delta));
        let to_z = if self.faces_z() { 1.0 } else { -1.0 };
        // A disabled body is in no physics space, where asking for its gravity is an error.
        let gravity = if car.can_process() { car.get_gravity() } else { Vector3::DOWN * WEIGHTLESS_PULL };
        let downhill = gravity.dot(car.get_global_basis().col_c().normalized()) * to_z;
        let thrust = ((speed - now) * THROTTLE - downhill).clamp(-MOST_THROTTLE, MOST_THROTTLE);
        let brakes = speed == 0.0 || thrust * now < 0.0 && now.abs() > 0.2;
        car.set_engine_force(if brakes { 0.0 } else { thrust * to_z * mass / self.driven.max(1) as f32 });
        // The engine takes a brake for an impulse at each wheel.
        // Each wheel would stop the whole car, so more than it takes to do that would shake it.
        let braking =
            if speed == 0.0 { MOST_THROTTLE.min(now.abs() / delta / 2.0 + downhill.abs()) } else { thrust.abs() };
        car.set_brake(if brakes { braking * mass * delta / self.count.max(1) as f32 } else { 0.0 });
        if !brakes {
            car.set_sleeping(false);
        }
    }
}
