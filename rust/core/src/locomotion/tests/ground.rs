//! Feet on slopes and stairs.

use std::ops::Range;

use glam::{Vec3, vec3};

use super::{FIRST, Yard};
use crate::locomotion::{Action, Ground, Probe, Progress};

/// Ground with a height for each place, and nothing on it.
struct Heights<F> {
    height: F,
    rays: u32,
}

impl<F: Fn(f32, f32) -> f32> Probe for Heights<F> {
    fn level(&mut self) -> &mut dyn crate::navigation::level::Level {
        crate::testing::open_sky()
    }

    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Ground> {
        self.rays += 1;
        let at = |dx: f32, dz: f32| (self.height)(from.x + dx, from.z + dz);
        let slope = |dx: f32, dz: f32| {
            [at(dx, dz) - at(0.0, 0.0), at(0.0, 0.0) - at(-dx, -dz)]
                .into_iter()
                .min_by(|a, b| a.abs().total_cmp(&b.abs()))
                .unwrap()
                / 0.002
        };
        let normal = vec3(-slope(0.002, 0.0), 1.0, -slope(0.0, 0.002)).normalize();
        (0.0..depth).contains(&(from.y - at(0.0, 0.0))).then(|| Ground {
            point: from.with_y(at(0.0, 0.0)),
            normal,
            fixed: true,
        })
    }

    fn is_clear(&mut self, _feet: Vec3, _heights: Range<f32>, _margin: f32) -> bool {
        true
    }
}

/// Walks along X and back, with no mesh. Gives the feet's least and greatest height over the ground, their greatest rise
/// in one frame, and the rays for each frame.
fn walk(slides: bool, speed: f32, height: impl Fn(f32, f32) -> f32) -> [f32; 4] {
    let (mut yard, mut ground) = (Yard::new(slides), Heights { height, rays: 0 });
    let map = &mut yard.motion.maps[yard.map];
    (map.mesh, map.readiness) = (Default::default(), crate::navigation::Readiness::Bare);
    let (mut lowest, mut highest, mut jump, mut frames) = (0.0_f32, 0.0_f32, 0.0_f32, 0);
    for x in [12.0, 0.0] {
        yard.go(FIRST, vec3(x, (ground.height)(x, x / 4.0), x / 4.0), speed);
        while yard.motion.progress(yard.agent, FIRST) == Progress::Moving {
            let before = yard.position();
            let action = crate::testing::advance(&mut yard.motion, yard.map, yard.delta, &mut ground);
            let feet = yard.position();
            assert!(!matches!(action, Action::Slide { .. }) && yard.motion.is_grounded(yard.agent), "at {feet}");
            let over = feet.y - (ground.height)(feet.x, feet.z);
            (lowest, highest, jump, frames) =
                (lowest.min(over), highest.max(over), jump.max((feet.y - before.y).abs()), frames + 1);
        }
        assert_eq!(yard.motion.progress(yard.agent, FIRST), Progress::Arrived);
    }
    [lowest, highest, jump, ground.rays as f32 / frames as f32]
}

#[test]
fn stairs_are_walked_like_a_ramp_that_never_dips_into_a_tread() {
    for (riser, tread) in [(0.18, 0.25), (0.18, 0.3), (0.25, 0.25), (0.1, 0.6), (0.38, 1.0)] {
        for (slides, speed) in [(true, 1.0), (true, 2.0), (true, 4.0), (false, 3.0)] {
            let stairs = |x: f32, _| ((x - 3.07) / tread).ceil().clamp(0.0, 8.0) * riser;
            let [lowest, highest, jump, rays] = walk(slides, speed, stairs);
            let figures =
                format!("{riser} by {tread} at {speed}: {lowest} to {highest} over, {jump} in a frame, {rays} rays");
            assert!(lowest > -0.06 && highest < 0.56 && jump < 0.035 * speed && rays < 0.08 * speed, "{figures}");
        }
    }
}

#[test]
fn feet_stay_on_hills_and_ramps_with_few_rays() {
    for slides in [false, true] {
        let [lowest, highest, _, rays] = walk(slides, 3.5, |x, z| (x / 2.0).sin() * (z / 3.0).cos());
        assert!(lowest > -0.02 && highest < 0.02 && rays < 0.2, "hills: {lowest} to {highest} over, {rays} rays");
        let [lowest, highest, _, rays] = walk(slides, 3.5, |x, _| (x - 3.1).clamp(0.0, 5.0) * 0.6);
        assert!(lowest > -0.01 && highest < 0.01 && rays < 0.2, "a ramp: {lowest} to {highest} over, {rays} rays");
    }
}
