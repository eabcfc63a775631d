//! Keeping feet on the ground with few rays.
//!
//! Rays sample the ground ahead of a body, and between samples its height is arithmetic. While the ground goes on as one
//! plane they are far apart. Elsewhere they are a short stride apart, and two strides ahead, so that a body rises to a step
//! before it gets there and stairs are walked like a ramp.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::setup::{Ground, Probe};
use super::{flat, flat_distance};
use crate::navigation::navmesh::Displacement;

/// Meters between samples: on a plane, on uneven ground, and on stairs.
const LONG_STRIDE: f32 = 1.5;
const SHORT_STRIDE: f32 = 0.4;
const STAIR_STRIDE: f32 = 0.25;
/// How many meters to either side of the sampled line the ground is taken to be the same: on a plane, and elsewhere.
const WIDE_STRIP: f32 = 0.25;
const NARROW_STRIP: f32 = 0.15;
/// Two points are on one plane when they miss it by less than this many meters.
const FLAT: f32 = 0.01;
/// A smaller break in the ground, in meters, is no step.
const LEAST_STEP: f32 = 0.04;
/// Ground that rises less than this for each meter is level.
const LEVEL: f32 = 0.02;
/// What is lower than this many meters is ground, not an obstacle.
const ANKLE: f32 = 0.1;
/// The mesh may part from a plane by this many meters before the ground is looked at again.
const MESH_DRIFT: f32 = 0.1;
/// Baked meshes float up to this many meters over the ground, and the ground is sought this much further down.
const MESH_FLOAT: f32 = 0.5;
const SEARCH_DEPTH: f32 = 1.25;
/// The upward part of the normal of the steepest ground: 60°.
const STEEPEST: f32 = 0.5;
/// Seconds between two looks under a solid body that stands, or that has found nothing firm to stand on.
const RECHECK: f32 = 0.2;

/// A place that a body is at or is moving to.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub feet: Vec3,
    /// The height of the mesh there.
    pub mesh_height: Option<f32>,
}

/// What the tracker must know of a body, in meters.
#[derive(Clone, Copy)]
pub(crate) struct Gait {
    pub step_height: f32,
    pub height: f32,
    /// How far ahead of its middle it meets a step. It is 0 for a body that no collider stops.
    pub radius: f32,
    /// Whether what moves counts as ground. A solid body leaves that to the physics engine.
    pub rides: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Plane {
    point: Vec3,
    /// Rise for each meter along X and Z.
    gradient: Vec2,
}

impl Plane {
    fn of(ground: Ground) -> Self {
        Self { point: ground.point, gradient: -ground.normal.xz() / ground.normal.y }
    }

    #[inline]
    fn height_at(&self, point: Vec3) -> f32 {
        self.point.y + self.gradient.dot((point - self.point).xz())
    }

    /// The same plane, given by its point over or under `place`.
    fn at(self, place: Vec3) -> Self {
        Self { point: place.with_y(self.height_at(place)), ..self }
    }

    /// How far `next` is above this plane, here and at its own point.
    fn gaps_to(&self, next: &Self) -> [f32; 2] {
        [next.height_at(self.point) - self.point.y, next.point.y - self.height_at(next.point)]
    }

    /// The height of the step between two samples. It is 0 where their planes meet between them.
    fn step_to(&self, next: &Self) -> f32 {
        let [here, there] = self.gaps_to(next);
        if here * there > 0.0 { here.abs().min(there.abs()) } else { 0.0 }
    }

    fn goes_on_to(&self, next: &Self) -> bool {
        self.gaps_to(next).iter().all(|gap| gap.abs() < FLAT)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Terrain {
    #[default]
    Unknown,
    /// There is no collider to stand on, so the mesh gives the height.
    Missing,
    Plane,
    /// With the samples at the start of the strip, at its end, and a stride further.
    Uneven([Option<Plane>; 3]),
}

/// What is known of the ground under one body, and just ahead of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroundTracker {
    /// The feet follow the higher of these in a valley, and else the lower.
    surface: [Plane; 2],
    is_valley: bool,
    /// That holds for `length` meters from `origin`, in a strip along `direction`.
    origin: Vec3,
    direction: Vec3,
    length: f32,
    half_width: f32,
    /// How far the mesh was over the ground, when both were last known.
    float: Option<f32>,
    /// The steepest rise for each meter among the samples.
    slope: f32,
    /// For how many more meters of walking a step may be under some part of the body, and how high one may be.
    steps_for: f32,
    step_height: f32,
    recheck_in: f32,
    /// How many surveys in a row have found one plane.
    plane_run: u8,
    terrain: Terrain,
}

impl GroundTracker {
    pub fn forget(&mut self) {
        (self.terrain, self.recheck_in) = (Terrain::Unknown, 0.0);
    }

    /// The level has moved.
    pub fn carry(&mut self, by: Displacement) {
        let samples = if let Terrain::Uneven(samples) = &mut self.terrain { &mut samples[..] } else { &mut [] };
        for plane in self.surface.iter_mut().chain(samples.iter_mut().flatten()) {
            let [under, along_x, along_z] =
                [Vec3::ZERO, Vec3::X, Vec3::Z].map(|step| by.point(plane.at(plane.point + step).point));
            let normal = (along_z - under).cross(along_x - under);
            *plane = Plane::of(Ground { point: under, normal, fixed: true });
        }
        (self.origin, self.direction) = (by.point(self.origin), by.direction(self.direction));
    }

    /// Whether there is ground to give a height.
    #[inline]
    pub fn is_known(&self) -> bool {
        matches!(self.terrain, Terrain::Plane | Terrain::Uneven(_))
    }

    #[inline]
    pub fn is_uneven(&self) -> bool {
        matches!(self.terrain, Terrain::Uneven(_))
    }

    #[inline]
    pub fn has_steps(&self) -> bool {
        self.steps_for > 0.0
    }

    #[inline]
    pub fn is_level(&self) -> bool {
        self.slope < LEVEL && !self.has_steps()
    }

    /// How far above the feet the ground may be within `radius` meters.
    #[inline]
    pub fn highest_within(&self, radius: f32) -> f32 {
        match (self.has_steps(), self.slope < LEVEL) {
            (true, _) => self.step_height + self.slope * radius / 2.0,
            (false, true) => ANKLE,
            (false, false) => 1.5 * ANKLE + self.slope * radius,
        }
    }

    /// Where the feet belong at a point of the strip.
    #[inline]
    pub fn height_at(&self, point: Vec3) -> f32 {
        let [a, b] = [self.surface[0].height_at(point), self.surface[1].height_at(point)];
        if self.is_valley == (a > b) { a } else { b }
    }

    /// The height for a body with no collider under it: the mesh's, or else the one that it had.
    pub fn height_without_ground(&mut self, place: Place) -> f32 {
        let Some(mesh) = place.mesh_height else { return self.origin.y };
        mesh - *self.float.get_or_insert((mesh - place.feet.y).clamp(0.0, MESH_FLOAT))
    }

    /// Makes the strip cover a step from `from` to `to`. `ahead` gives the place so many meters further on.
    #[inline]
    pub fn follow(
        &mut self,
        (from, to): (Vec3, Place),
        ahead: impl Fn(f32) -> Place,
        gait: Gait,
        delta: f32,
        probe: &mut impl Probe,
    ) {
        self.recheck_in -= delta;
        let is_resting = self.recheck_in > 0.0 && gait.radius > 0.0 && self.terrain == Terrain::Missing;
        if to.feet == from && self.recheck_in <= 0.0 {
            self.stand(to, gait, probe);
        } else if to.feet != from && !is_resting {
            self.recheck_in = RECHECK;
            if self.has_steps() {
                self.steps_for -= flat_distance(from, to.feet);
            }
            if !self.covers(to) || gait.radius > 0.0 && self.terrain == Terrain::Missing {
                self.survey((from, to), &ahead, gait, probe);
            }
        }
    }

    /// The body has run into a wall that faces `normal`. It may be the side of a step that the samples missed.
    pub fn feel_for_step(&mut self, feet: Vec3, normal: Vec3, gait: Gait, probe: &mut impl Probe) {
        /// How many meters the body must get further, when it is lifted. Under a low ceiling half a step's lift must do.
        const TOE: f32 = 0.08;
        let onward = -flat(normal).normalize_or_zero() * TOE;
        let is_step = [1.0, 0.5]
            .into_iter()
            .any(|share| probe.sweep(feet + Vec3::Y * gait.step_height * share, onward).is_none());
        if is_step {
            self.expect_steps(0.0, gait);
            self.length = 0.0;
        }
    }

    fn expect_steps(&mut self, distance: f32, gait: Gait) {
        (self.steps_for, self.step_height) =
            (self.steps_for.max(distance + gait.radius + 2.0 * SHORT_STRIDE), gait.step_height);
    }

    #[inline(always)]
    fn covers(&self, place: Place) -> bool {
        let offset = flat(place.feet - self.origin);
        let beside = offset - self.direction * offset.dot(self.direction).max(0.0);
        let is_inside = offset.length_squared() < self.length * self.length
            && beside.length_squared() < self.half_width * self.half_width;
        match (&self.terrain, place.mesh_height.zip(self.float)) {
            (Terrain::Unknown, _) => false,
            // Two rays miss what rises between them, but the mesh may show it.
            (Terrain::Plane, Some((mesh, float))) => {
                is_inside && (mesh - float - self.surface[0].height_at(place.feet)).abs() < MESH_DRIFT
            }
            _ => is_inside,
        }
    }

    /// Looks under a body that stands. Ground that has moved counts as missing, so that the physics engine takes over.
    fn stand(&mut self, place: Place, gait: Gait, probe: &mut impl Probe) {
        let was_at = (self.terrain == Terrain::Plane).then(|| self.height_at(place.feet));
        let under = look_down(place, place.feet.y, 0.0, gait, probe);
        match under.filter(|under| was_at.is_none_or(|height| (under.point.y - height).abs() < FLAT)) {
            Some(_) if was_at.is_some() => {}
            Some(under) => {
                self.set_surface(Terrain::Plane, [under; 2], under.gradient.length(), place);
                self.set_strip(place.feet, place.feet, 0.0);
            }
            None => self.terrain = Terrain::Missing,
        }
        self.recheck_in = RECHECK;
    }

    fn survey(&mut self, (from, to): (Vec3, Place), ahead: &impl Fn(f32) -> Place, gait: Gait, probe: &mut impl Probe) {
        let is_near = |sample: &Plane| flat_distance(sample.point, to.feet) < STAIR_STRIDE;
        let (mut here, mut beyond) = match self.terrain {
            Terrain::Plane => (Some(self.surface[0]), None),
            Terrain::Uneven([first, second, third]) => (second.filter(is_near).or(first.filter(is_near)), third),
            Terrain::Unknown | Terrain::Missing => (None, None),
        };
        if !self.is_uneven() || self.plane_run >= 2 {
            let far = ahead(LONG_STRIDE + gait.radius.max(SHORT_STRIDE));
            let level = here.map_or(from.y, |here| here.height_at(far.feet));
            let found = look_down(far, level, LONG_STRIDE, gait, probe);
            if found.is_some() || self.terrain != Terrain::Missing || gait.radius > 0.0 {
                here = here.or_else(|| look_down(to, from.y, 0.0, gait, probe));
            }
            if self.try_plane(here, found, (to, far), gait) {
                return;
            }
            (here, beyond) = (here.filter(|_| self.terrain != Terrain::Plane), None);
        }
        let here = here.map(|here| here.at(to.feet));
        let next = here.and_then(|here| self.sample_after(here, beyond, (0.0, ahead), gait, probe));
        // With no ground ahead, as at a ledge, only a look straight down will do.
        let Some(here) = here.filter(|_| next.is_some()).or_else(|| look_down(to, from.y, 0.0, gait, probe)) else {
            return self.lose_ground(to, ahead(SHORT_STRIDE));
        };
        let Some(next) = next.or_else(|| self.sample_after(here, None, (0.0, ahead), gait, probe)) else {
            self.set_surface(Terrain::Uneven([None; 3]), [here; 2], here.gradient.length(), to);
            return self.set_strip(to.feet, ahead(ANKLE).feet, NARROW_STRIP);
        };
        let last = self.sample_after(next, None, (flat_distance(to.feet, next.point), ahead), gait, probe);
        self.shape_stride((from, to), [here, next], last, gait);
    }

    /// Takes a long stride if the ground goes on as it is, or goes on missing. Returns whether it did.
    fn try_plane(&mut self, here: Option<Plane>, found: Option<Plane>, (to, far): (Place, Place), gait: Gait) -> bool {
        self.plane_run = 0;
        let Some((here, found)) = here.zip(found) else {
            if here.is_none() && found.is_none() {
                self.lose_ground(to, far);
            }
            return here.is_none() && found.is_none();
        };
        let (rise, distance) = (found.point.y - here.height_at(to.feet), flat_distance(to.feet, far.feet));
        let mesh_agrees =
            far.mesh_height.zip(to.mesh_height).is_none_or(|it| (it.0 - it.1 - rise).abs() < MESH_DRIFT / 2.0);
        if here.goes_on_to(&found) && mesh_agrees && !self.has_steps() {
            self.set_surface(Terrain::Plane, [found.at(to.feet); 2], found.gradient.length(), to);
            self.set_strip(to.feet, far.feet, WIDE_STRIP);
            // The strip ends early, so that a step just past the sample is seen in time.
            self.length = (self.length - gait.radius.max(SHORT_STRIDE)).max(WIDE_STRIP);
            return true;
        }
        // A wide body meets a step before its middle does.
        if gait.radius > 0.0 && here.step_to(&found) > LEAST_STEP && here.gradient.length() < LEVEL {
            self.expect_steps(distance - gait.radius - SHORT_STRIDE, gait);
        }
        false
    }

    /// The ground a stride after `last`, which is `start` meters ahead, unless that is more than a step up or down.
    /// `known` is a sample that may be there already.
    fn sample_after(
        &self,
        last: Plane,
        known: Option<Plane>,
        (start, ahead): (f32, &impl Fn(f32) -> Place),
        gait: Gait,
        probe: &mut impl Probe,
    ) -> Option<Plane> {
        let stride = if self.has_steps() { STAIR_STRIDE } else { SHORT_STRIDE };
        [stride, stride / 2.0].into_iter().find_map(|stride| {
            let place =
                Some(ahead(start + stride)).filter(|place| flat_distance(place.feet, last.point) > LEAST_STEP)?;
            let known = known.filter(|known| flat_distance(known.point, place.feet) < stride / 2.0 + LEAST_STEP);
            let next = known.or_else(|| look_down(place, last.height_at(place.feet), stride, gait, probe))?;
            (last.step_to(&next) <= gait.step_height).then_some(next)
        })
    }

    /// Sets the surface from the body to the next sample.
    fn shape_stride(&mut self, (from, to): (Vec3, Place), [here, next]: [Plane; 2], last: Option<Plane>, gait: Gait) {
        let samples = [Some(here), Some(next), last];
        let steps = [Some(here), last].into_iter().flatten().filter(|other| next.step_to(other) > LEAST_STEP);
        let highest_tread = steps.map(|other| other.point.y).reduce(f32::max);
        let [near_gap, far_gap] = here.gaps_to(&next);
        let offset = from.y - here.height_at(from);
        let surface = if highest_tread.is_none() && near_gap * far_gap < 0.0 && offset.abs() < LEAST_STEP {
            [here, next]
        } else {
            // A ramp from where the feet are. It reaches a higher tread a stride early, and leaves it a stride late.
            let start = if (0.0..2.0 * gait.step_height).contains(&offset) { from } else { here.at(from).point };
            let (along, length) = (next.point - start).xz().normalize_and_length();
            let rise = (highest_tread.unwrap_or(next.point.y).max(next.point.y) - start.y) / length.max(LEAST_STEP);
            [Plane { point: start, gradient: along * rise + next.gradient.reject_from_normalized(along) }; 2]
        };
        if highest_tread.is_some() {
            self.expect_steps(0.0, gait);
        }
        let is_plane = here.goes_on_to(&next) && last.is_some_and(|last| next.goes_on_to(&last));
        self.plane_run = if is_plane && !self.has_steps() { self.plane_run + 1 } else { 0 };
        let slope = samples.iter().flatten().chain(&surface).map(|it| it.gradient.length_squared()).fold(0.0, f32::max);
        self.is_valley = far_gap > 0.0;
        self.set_surface(Terrain::Uneven(samples), surface, slope.sqrt(), to);
        self.set_strip(to.feet, next.point, NARROW_STRIP);
    }

    fn lose_ground(&mut self, here: Place, ahead: Place) {
        // With neither ground nor mesh a body keeps its level, and comes back to it after a push.
        let level = if self.terrain == Terrain::Missing { self.origin.y } else { here.feet.y };
        self.terrain = Terrain::Missing;
        self.set_strip(here.feet.with_y(level), ahead.feet, WIDE_STRIP);
    }

    fn set_surface(&mut self, terrain: Terrain, surface: [Plane; 2], slope: f32, place: Place) {
        (self.terrain, self.surface, self.slope) = (terrain, surface, slope);
        self.float = place.mesh_height.map(|mesh| mesh - self.height_at(place.feet)).or(self.float);
    }

    fn set_strip(&mut self, from: Vec3, to: Vec3, half_width: f32) {
        let (direction, length) = flat(to - from).normalize_and_length();
        (self.origin, self.direction, self.length, self.half_width) =
            (from, direction, length.max(half_width / 2.0), half_width);
    }
}

/// The ground at `place`, which is expected near the height `level`, and may have risen over `distance` meters.
fn look_down(place: Place, level: f32, distance: f32, gait: Gait, probe: &mut impl Probe) -> Option<Plane> {
    let (over_feet, mesh) =
        (level + (gait.step_height + distance).min(gait.height), place.mesh_height.unwrap_or(level));
    // A body that is only placed is put on the mesh's floor, however far over that it is.
    let is_dropped = gait.radius == 0.0 && level > mesh + SEARCH_DEPTH + MESH_FLOAT;
    let top = if is_dropped { mesh + MESH_FLOAT } else { over_feet.max(mesh + MESH_FLOAT / 2.0) };
    let (from, depth) = (place.feet.with_y(top), top - level.min(mesh) + SEARCH_DEPTH);
    let is_on_mesh = gait.radius > 0.0 && place.mesh_height.is_some();
    let ground = if is_on_mesh { ground_across_cracks(from, depth, probe) } else { probe.ground(from, depth) }?;
    (ground.normal.y > STEEPEST && (ground.fixed || gait.rides)).then(|| Plane::of(ground))
}

/// As [`Probe::ground`], for a place on the mesh. A bake bridges cracks, so where there is nothing it takes the highest
/// ground beside the place.
pub(super) fn ground_across_cracks(from: Vec3, depth: f32, probe: &mut impl Probe) -> Option<Ground> {
    /// In meters.
    const WIDEST: f32 = 0.3;
    probe.ground(from, depth).or_else(|| {
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| probe.ground(from + side * WIDEST, depth));
        sides.into_iter().flatten().max_by(|a, b| a.point.y.total_cmp(&b.point.y))
    })
}
