//! Noises that come from moving.

use glam::{Vec3, Vec3Swizzles};

use super::{Name, Noise, PartId, Scene, Senses, TELEPORT_SPEED};
use crate::ids::{NodeId, SpaceId};
use crate::time::Time;

/// Seconds between footsteps.
const STRIDE: f32 = 0.35;
/// A measured speed is a little off, and one that is set to a threshold should reach it.
const SPEED_TOLERANCE: f32 = 1.01;

/// How loud a body is at each speed along the ground.
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    pub source: NodeId,
    /// Up to this speed it is silent.
    pub sneak_speed: f32,
    pub run_speed: f32,
    pub radius: f32,
    pub run_radius: f32,
}

impl Gait {
    fn radius_at(&self, speed: f32) -> Option<f32> {
        let running = speed * SPEED_TOLERANCE >= self.run_speed;
        let radius = if running { self.run_radius } else { self.radius };
        (speed > self.sneak_speed * SPEED_TOLERANCE).then_some(radius)
    }
}

#[derive(Debug)]
pub(super) struct Walker {
    part: PartId,
    gait: Gait,
    last: Option<Vec3>,
    /// Metres and seconds since the stride began.
    covered: f32,
    took: f32,
}

impl Walker {
    fn advance(&mut self, position: Vec3, delta: f32) -> Option<Noise> {
        let step = self.last.replace(position)?.xz().distance(position.xz());
        self.covered += if step <= TELEPORT_SPEED * delta { step } else { 0.0 };
        // A stride starts with the first movement, so that its speed is not thinned by the rest before it.
        self.took += if self.covered > 0.0 { delta } else { 0.0 };
        if self.took < STRIDE {
            return None;
        }
        let radius = self.gait.radius_at(std::mem::take(&mut self.covered) / std::mem::take(&mut self.took))?;
        Some(Noise { position, radius, kind: Name::FOOTSTEP, source: self.gait.source })
    }
}

impl Senses {
    /// Starts, changes or stops an emitter's footsteps.
    pub fn set_gait(&mut self, space: SpaceId, part: PartId, gait: Option<Gait>) {
        let walkers = &mut self.open_space(space).walkers;
        match (walkers.iter().position(|walker| walker.part == part), gait) {
            (Some(place), Some(gait)) => walkers[place].gait = gait,
            (Some(place), None) => drop(walkers.remove(place)),
            (None, Some(gait)) => walkers.push(Walker { part, gait, last: None, covered: 0.0, took: 0.0 }),
            (None, None) => {}
        }
    }

    pub(super) fn make_footsteps(&mut self, space: SpaceId, delta: Time, scene: &impl Scene) {
        let mut walkers = std::mem::take(&mut self.spaces[space].walkers);
        for walker in &mut walkers {
            if let Some(noise) = walker.advance(scene.position(walker.part), delta.seconds() as f32) {
                self.make_noise(space, noise);
            }
        }
        self.spaces[space].walkers = walkers;
    }
}
