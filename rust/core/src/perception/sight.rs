//! Sight. A target is tested by distance, then against the view cones, and only then with a line-of-sight ray.

use glam::{Affine3A, FloatExt, Vec3};

use super::kinds::{Scratch, Sense, SensorPose};
use super::memory::{Certainty, LastKnown, Level, Record, View, since};
use super::observers::Sensor;
use super::targets::TargetSetup;
use super::turn::{Sensing, closeness};
use super::{Name, PartId, Reason, Relation, Scene, Signal, TELEPORT_SPEED, Tuning};

/// The speed of reaction and of awareness in the peripheral cone, compared with the main one.
const PERIPHERAL_PACE: f32 = 0.5;
/// Meters. A target that is already seen and this near is tested as if at eye height, so that it does not drop out of
/// the bottom of the cone.
const ARMS_LENGTH: f32 = 2.0;
/// Widens the quick cone test a little, so that rounding never rejects a point that the exact test would accept.
const CONE_SLACK: f32 = 1e-4;
/// Seconds. A reaction this near to its end counts as over, or rounding could delay it by a whole frame.
const REACTION_SLACK: f32 = 1e-4;

/// The sense of sight, with a main and a peripheral view cone and a reaction time.
pub(super) struct Sight;

impl Sense for Sight {
    const WORD: &'static str = "sight";

    fn sense(turn: &mut Sensing<impl Scene>, eyes: &SensorPose, scratch: &mut Scratch) {
        turn.look(eyes, scratch);
    }
}

/// A sensor's view cones, as sines and cosines that are worked out when its settings change.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cones {
    focus_cos: f32,
    peripheral_cos: f32,
    vertical_sin: f32,
    /// The farthest that anything is seen.
    reach: f32,
}

impl Cones {
    pub fn new(tuning: &Tuning) -> Self {
        // Rounding takes a dot product past 1, so an angle that holds everything or nothing gets a limit beyond that.
        let cos_of_half = |angle: f32| match angle {
            ..=0.0 => f32::INFINITY,
            360.0.. => f32::NEG_INFINITY,
            _ => (angle / 2.0).to_radians().cos(),
        };
        let vertical = tuning.vertical_field_of_view;
        let peripheral_range = if tuning.peripheral_field_of_view > 0.0 { tuning.peripheral_range } else { 0.0 };
        Self {
            focus_cos: cos_of_half(tuning.field_of_view),
            peripheral_cos: cos_of_half(tuning.peripheral_field_of_view),
            vertical_sin: if vertical < 180.0 { (vertical / 2.0).to_radians().sin() } else { f32::INFINITY },
            reach: tuning.sight_range.max(peripheral_range) + tuning.sight_margin,
        }
    }
}

/// A point that is inside a view cone, and how well it is seen if nothing is in the way.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    point: Vec3,
    /// Scales how fast the observer reacts and grows aware: 1 in the main cone, less in the peripheral one.
    pace: f32,
    closeness: f32,
}

impl SensorPose<'_> {
    /// A cheap, conservative cone test, which rejects points before any target's data is read.
    fn rough_cone(&self) -> impl Fn(Vec3) -> bool {
        let (cones, is_pitched) = (&self.sensor.cones, self.pitch != 0.0);
        let least_cos = cones.focus_cos.min(cones.peripheral_cos) - CONE_SLACK;
        move |point| {
            let distance = point.distance(self.position);
            is_pitched | (distance <= ARMS_LENGTH) | ((point - self.position).dot(self.forward) >= least_cos * distance)
        }
    }

    /// A direction as the cones have it. The eyes sweep from level to their `pitch`, so they lose nothing by it.
    #[inline]
    fn levelled(&self, direction: Vec3) -> Vec3 {
        if self.pitch == 0.0 {
            return direction;
        }
        let elevation = direction.dot(self.up).clamp(-1.0, 1.0).asin();
        let (sine, cosine) = (elevation - elevation.clamp(self.pitch.min(0.0), self.pitch.max(0.0))).sin_cos();
        direction.reject_from_normalized(self.up).normalize_or(self.forward) * cosine + self.up * sine
    }

    /// Tests a point against the view cones. `clarity` scales their ranges. A target that is `held`, which is to say
    /// already seen, gets the extra `sight_margin`.
    fn frame(&self, point: Vec3, clarity: f32, held: bool) -> Option<Sighting> {
        let (tuning, cones) = (&self.sensor.tuning, &self.sensor.cones);
        let mut offset = point - self.position;
        let distance = offset.length();
        if held && distance < ARMS_LENGTH {
            offset = offset.reject_from_normalized(self.up);
        }
        let direction = self.levelled(offset.normalize_or(self.forward));
        if direction.dot(self.up).abs() > cones.vertical_sin {
            return None;
        }
        let (cos, margin) = (direction.dot(self.forward), if held { tuning.sight_margin } else { 0.0 });
        let within = |cone_cos: f32, range: f32, pace: f32| {
            let inside = cos >= cone_cos && range > 0.0 && distance <= range + margin;
            inside.then(|| Sighting { point, pace, closeness: closeness(distance / range) })
        };
        within(cones.focus_cos, tuning.sight_range * clarity, 1.0)
            .or_else(|| within(cones.peripheral_cos, tuning.peripheral_range * clarity, PERIPHERAL_PACE))
    }
}

/// A target that is inside a view cone, and so needs a line-of-sight ray.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    part: PartId,
    position: Vec3,
    distance: f32,
    clarity: f32,
    held: bool,
}

impl<S: Scene> Sensing<'_, S> {
    fn look(&mut self, eyes: &SensorPose, Scratch { nearby, candidates, in_view, .. }: &mut Scratch) {
        let (sensor, targets) = (eyes.sensor, &self.space.targets);
        // Most neighbors are outside the cone, and in a large level reading a target misses the cache.
        let (in_cone, has_extra_points) = (eyes.rough_cone(), targets.spread > 0.0);
        let reach = sensor.cones.reach + targets.spread;
        targets.index.near(eyes.position, reach, nearby, |(point, _)| has_extra_points | in_cone(point));
        candidates.clear();
        in_view.clear();
        let parts = nearby.iter().map(|&(point, place)| (targets.parts[place as usize], point));
        candidates.extend(parts.filter_map(|(part, point)| self.consider(eyes, part, point)));
        if targets.lags() {
            self.add_followed(eyes, candidates);
            // `consider` prefetched each position. They are read only now, so that the cache misses overlap.
            candidates.retain_mut(|candidate| {
                let now = self.frame_target(eyes, candidate.part, self.scene.position(candidate.part), candidate.held);
                now.map(|now| *candidate = now).is_some()
            });
        }
        // Targets that are already seen come first, so that newcomers cannot push them past `max_targets`.
        candidates.sort_by(|a, b| b.held.cmp(&a.held).then(a.distance.total_cmp(&b.distance)));
        for candidate in candidates.iter().take(sensor.tuning.max_targets as usize) {
            let target = &self.sides.targets[candidate.part].setup;
            if let Some(sighting) = self.find_point(eyes, candidate, target) {
                self.see(sensor, candidate.part, target, sighting);
                in_view.push(candidate.part);
            }
        }
    }

    /// Makes a candidate of a target, unless it is ignored or outside the cones. `indexed` is its position in the
    /// spatial index. If the index lags, the caller must test the cones again with the true position.
    fn consider(&self, eyes: &SensorPose, part: PartId, indexed: Vec3) -> Option<Candidate> {
        let (targets, memory) = (&self.space.targets, &self.observer.memory);
        let setup = &self.sides.targets[part].setup;
        let ignored = match setup.interest {
            Name::NONE => matches!(self.relation_to(part), None | Some(Relation::Friendly)),
            _ => memory.noticed.contains(&part),
        };
        if ignored || self.is_own(eyes.sensor, setup.node) {
            return None;
        }
        let view = memory.find(setup.node).map_or(View::Hidden, |record| record.view);
        let at = |position| self.frame_target(eyes, part, position, view == View::Seen);
        if !targets.lags() {
            return at(indexed);
        }
        if view == View::Hidden {
            at(indexed)?;
        }
        Some(Candidate { part, position: indexed, distance: 0.0, clarity: 0.0, held: view == View::Seen })
    }

    /// Adds the targets that were in view in the last turn, which a lagging index may have missed.
    fn add_followed(&self, eyes: &SensorPose, candidates: &mut Vec<Candidate>) {
        for record in self.observer.memory.records.iter().filter(|record| record.view != View::Hidden) {
            if candidates.iter().all(|candidate| candidate.part != record.part)
                && self.sides.targets.get(record.part).is_some_and(|target| target.setup.space == self.observer.space)
            {
                candidates.extend(self.consider(eyes, record.part, record.last_known.position));
            }
        }
    }

    fn frame_target(&self, eyes: &SensorPose, part: PartId, position: Vec3, held: bool) -> Option<Candidate> {
        let (setup, tuning) = (&self.sides.targets[part].setup, &eyes.sensor.tuning);
        let light = self.space.zones.light_at(position).unwrap_or(self.light);
        let clarity = setup.visibility * tuning.night_vision.lerp(1.0, light);
        let distance = position.distance(eyes.position);
        let worth_a_ray = eyes.frame(position, clarity, held).is_some()
            || self.extra_points(part, setup).any(|point| eyes.frame(point, clarity, held).is_some());
        worth_a_ray.then_some(Candidate { part, position, distance, clarity, held })
    }

    fn extra_points<'t>(&self, part: PartId, setup: &'t TargetSetup) -> impl Iterator<Item = Vec3> + use<'t, S> {
        let pose = if setup.extra_points.is_empty() { Affine3A::IDENTITY } else { self.scene.pose(part) };
        setup.extra_points.iter().map(move |point| pose.transform_point3(*point))
    }

    /// The first of a target's points that is in view.
    fn find_point(&mut self, eyes: &SensorPose, candidate: &Candidate, target: &TargetSetup) -> Option<Sighting> {
        let points = std::iter::once(candidate.position).chain(self.extra_points(candidate.part, target));
        points.filter_map(|point| eyes.frame(point, candidate.clarity, candidate.held)).find(|sighting| {
            !self.space.zones.smoke_hides(eyes.position, sighting.point)
                && self.is_clear(eyes, sighting.point, target.solid)
        })
    }

    fn see(&mut self, sensor: &Sensor, part: PartId, target: &TargetSetup, sighting: Sighting) {
        let (now, memory) = (self.now, &mut self.observer.memory);
        let record = memory.entry(target.node, part);
        // Another sensor, or another part of the target, may have had it in view in this turn already.
        let elapsed = if record.view == View::Hidden { 0.0 } else { since(record.sighted_at, now) };
        let was_seen = record.view == View::Seen;
        if let Some(remaining) = react(record, elapsed * sighting.pace, sensor.tuning.reaction_time) {
            self.look_again_in = self.look_again_in.min(remaining / sighting.pace);
        }
        let pose = self.scene.parent_pose(part);
        let origin = Vec3::from(pose.translation);
        let velocity = (origin - record.sighted_origin) / elapsed;
        let velocity = if velocity.length() <= TELEPORT_SPEED { velocity } else { Vec3::ZERO };
        let first_in_turn = record.sight_rate.is_none();
        (record.sighted_origin, record.sighted_at, record.facing) = (origin, now, -Vec3::from(pose.z_axis));
        record.size = *self.sides.targets[part].size.get_or_init(|| self.scene.size_of(target.solid));
        let rate = sensor.tuning.sight_gain * sighting.pace * sighting.closeness * target.visibility;
        // A target gains no awareness in its first turn in view, since it may have appeared only just now.
        let rate = if elapsed > 0.0 && target.interest == Name::NONE { rate } else { 0.0 };
        record.sight_rate = Some(record.sight_rate.map_or(rate, |other| other.max(rate)));
        let velocity = if first_in_turn { velocity } else { record.last_known.velocity };
        let last_known = LastKnown { position: sighting.point, origin, velocity, sense: Sight::NAME, at: now };
        match (record.view, target.interest) {
            (View::Seen, Name::NONE) => {
                record.place(last_known, Certainty::Identified);
                record.seen_at = now;
                if !was_seen {
                    record.seen_since = now;
                    self.news.tell(Signal::Seen(target.node), Reason::Seen);
                }
            }
            (View::Seen, interest) => {
                record.view = View::Hidden;
                memory.noticed.push(part);
                memory.stimulate(origin, interest, target.node, now, self.news);
                self.news.signals.push(Signal::Noticed { thing: target.node, interest });
            }
            _ if record.level >= Level::Suspicious => {
                let unidentified = record.certainty < Certainty::Identified;
                record.place(last_known, Certainty::Placed);
                if unidentified {
                    self.draw_attention(origin, Name::GLIMPSE, target.node);
                }
            }
            _ => {}
        }
    }
}

/// Adds `seconds` to the time for which a target has been in view. Returns the reaction time that is left, or `None`
/// once the target is seen.
fn react(record: &mut Record, seconds: f32, reaction_time: f32) -> Option<f32> {
    let reacted = match record.view {
        View::Seen => return None,
        View::Reacting(reacted) => reacted + seconds,
        View::Hidden => 0.0,
    };
    let remaining = Some(reaction_time - reacted).filter(|remaining| *remaining > REACTION_SLACK);
    record.view = if remaining.is_some() { View::Reacting(reacted) } else { View::Seen };
    remaining
}
