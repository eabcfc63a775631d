//! Footstep noises, made automatically from how fast an emitter moves.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Name, Noise, PartId, Scene, Senses};
use crate::base::ids::{NodeId, SpaceId};
use crate::base::time::Time;

/// Seconds between footsteps, and between samples of a walker's position.
const STRIDE: f32 = 0.33;
const SAMPLE_INTERVAL: f32 = 0.11;
const PHASES: usize = 7;
/// Meters a second. A faster move counts as a teleport, and makes no noise.
const FASTEST_RUN: f32 = 25.0;
/// Allows for error in the measured speed, so that a body moving at exactly `run_speed` runs, and one at exactly
/// `sneak_speed` is silent.
const SPEED_TOLERANCE: f32 = 1.01;

/// An emitter's footstep settings: how far its steps are heard when it sneaks, walks and runs.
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

/// An emitter that makes footsteps from its own movement.
#[derive(Debug)]
pub(super) struct Walker {
    part: PartId,
    pub gait: Gait,
    pub steps: Steps,
}

/// How far a walker is into its stride.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Steps {
    last: Option<Vec3>,
    /// Seconds since `last`.
    waited: f32,
    /// Meters and seconds since the stride began. `None` while it stands.
    stride: Option<(f32, f32)>,
}

impl Walker {
    fn advance(&mut self, delta: f32, scene: &impl Scene) -> Option<Noise> {
        self.steps.waited += delta;
        if self.steps.waited < SAMPLE_INTERVAL {
            return None;
        }
        let (position, seconds) = (scene.position(self.part), std::mem::take(&mut self.steps.waited));
        let step = self.steps.last.replace(position)?.xz().distance(position.xz());
        let walks = step > 0.0 && step <= FASTEST_RUN * seconds;
        // The first interval of a walk is not counted: the body set off part of the way through it, so its speed would
        // come out too low.
        let longer = |(covered, took)| (covered + step, took + seconds);
        self.steps.stride = walks.then(|| self.steps.stride.map_or((0.0, 0.0), longer));
        let (covered, took) = std::mem::take(self.steps.stride.as_mut().filter(|(_, took)| *took >= STRIDE)?);
        let radius = self.gait.radius_at(covered / took)?;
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
            (None, Some(gait)) => {
                // Spreads walkers that start together over the frames.
                let waited = (walkers.len() % PHASES) as f32 / PHASES as f32 * SAMPLE_INTERVAL;
                walkers.push(Walker { part, gait, steps: Steps { last: None, waited, stride: None } });
            }
            (None, None) => {}
        }
    }

    pub(super) fn make_footsteps(&mut self, space: SpaceId, delta: Time, scene: &impl Scene) {
        let mut walkers = std::mem::take(&mut self.spaces[space].walkers);
        let delta = delta.seconds() as f32;
        for walker in &mut walkers {
            if let Some(noise) = walker.advance(delta, scene) {
                self.make_noise(space, noise);
            }
        }
        self.spaces[space].walkers = walkers;
    }
}
