//! The trait that each sense implements, and the table of senses.

use std::cell::Cell;

use glam::{Affine3A, Vec3};

use super::index::Entry;
use super::observers::Sensor;
use super::turn::Sensing;
use super::{Name, PartId, Relation, Scene, hearing, heat, sight, touch};

/// One way for a sensor to learn of targets. Its settings are rows of [`Tuning`](super::Tuning).
///
/// A sense keeps no state: it writes what it finds to the observer's memory. Awareness levels, signals, the choice of a
/// target and saved games all follow from that.
pub(super) trait Sense {
    /// What trees read as `target.sense` and `noise.kind`.
    const WORD: &'static str;
    const NAME: Name = Name::built_in(Self::WORD);

    /// Runs once in an observer's turn for each of its working sensors. It must not allocate.
    fn sense(turn: &mut Sensing<impl Scene>, eyes: &SensorPose, scratch: &mut Scratch);
}

macro_rules! senses {
    ($($sense:ty),*) => {
        pub(super) const WORDS: &[&str] = &[$(<$sense>::WORD),*];

        /// Runs every sense for one sensor. The calls are direct, so a sense that is switched off costs one comparison.
        #[inline]
        pub(super) fn run_all(turn: &mut Sensing<impl Scene>, eyes: &SensorPose, scratch: &mut Scratch) {
            $(<$sense>::sense(turn, eyes, scratch);)*
        }
    };
}

// In the order in which they run. Sight is first, so that the others can leave out what is in view.
senses!(sight::Sight, touch::Touch, hearing::Hearing, heat::Heat);

/// A sensor with its position and orientation in this turn.
pub(super) struct SensorPose<'a> {
    pub sensor: &'a Sensor,
    pub position: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
    /// The radians by which it looks up.
    pub pitch: f32,
    pub part: PartId,
    /// Where its rays start, once one has been cast.
    pub ray_start: Cell<Option<Vec3>>,
}

impl<'a> SensorPose<'a> {
    /// It pitches towards `focus`.
    pub fn new(part: PartId, sensor: &'a Sensor, pose: Affine3A, focus: Option<Vec3>) -> Self {
        /// The sine of the least pitch that is worth the work.
        const LEAST_PITCH: f32 = 0.25;
        let (forward, up) = (-Vec3::from(pose.z_axis).normalize_or_zero(), Vec3::from(pose.y_axis).normalize_or_zero());
        let position = Vec3::from(pose.translation);
        let sine = focus.map_or(0.0, |focus| (focus - position).normalize_or_zero().dot(up).clamp(-1.0, 1.0));
        let pitch = if sine.abs() < LEAST_PITCH { 0.0 } else { sine.asin() };
        Self { sensor, position, forward, up, pitch, part, ray_start: Cell::new(None) }
    }
}

/// Scratch buffers that all turns share, so that sensing does not allocate.
#[derive(Default)]
pub(super) struct Scratch {
    /// The result of a search of a spatial index.
    pub nearby: Vec<Entry>,
    pub candidates: Vec<sight::Candidate>,
    /// The targets that sight has just found in this sensor's view.
    pub in_view: Vec<PartId>,
    unseen: Vec<Unseen>,
}

/// A target that is near a sensor, and not in its view.
#[derive(Clone, Copy)]
pub(super) struct Unseen {
    pub part: PartId,
    pub position: Vec3,
    /// Meters from the sensor.
    pub distance: f32,
}

impl<S: Scene> Sensing<'_, S> {
    /// The hostile and neutral targets within `range` meters on any side that the sensor does not have in view. The
    /// nearest come first, and there are at most `max_targets`.
    pub fn unseen_within<'s>(&self, eyes: &SensorPose, range: f32, scratch: &'s mut Scratch) -> &'s [Unseen] {
        let (Scratch { nearby, in_view, unseen, .. }, targets) = (scratch, &self.space.targets);
        targets.index.near(eyes.position, range, nearby, |_| true);
        unseen.clear();
        for &(indexed, index) in nearby.iter() {
            let part = targets.parts[index as usize];
            if self.relation_to(part).is_some_and(|relation| relation != Relation::Friendly)
                && !self.is_own(eyes.sensor, self.sides.targets[part].setup.node)
                && !in_view.contains(&part)
            {
                let position = if targets.lags() { self.scene.position(part) } else { indexed };
                let distance = position.distance(eyes.position);
                unseen.extend((distance < range).then_some(Unseen { part, position, distance }));
            }
        }
        unseen.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        unseen.truncate(eyes.sensor.tuning.max_targets as usize);
        unseen
    }
}
