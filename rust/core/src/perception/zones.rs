//! Zones that change sight: those with a light level of their own, and smoke.

use glam::{Affine3A, Vec3};

use super::{PartId, Scene, Senses};
use crate::base::ids::SpaceId;
use crate::base::physics::enter_box;

/// Meters. Smoke hides nothing that is this near.
const SEEN_THROUGH_SMOKE: f32 = 1.5;

/// The shape of a [`Zone`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Ellipsoid,
    Box,
}

/// What a [`Zone`] does to sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// From 0 (night) to 1 (day).
    Light(f32),
    Smoke,
}

/// A volume that has its own light level, or is filled with smoke.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    pub shape: Shape,
    pub size: Vec3,
    pub effect: Effect,
}

/// A zone with its transform in this frame.
#[derive(Debug)]
struct Placed {
    part: PartId,
    zone: Zone,
    /// Transforms world space into the space in which the shape is a unit sphere, or a box from −1 to 1.
    to_unit: Affine3A,
    /// Proportional to the zone's volume, for finding the smallest. A zone with no volume has no effect.
    volume: f32,
}

impl Placed {
    fn touches(&self, from: Vec3, to: Vec3) -> bool {
        let (from, step) = (self.to_unit.transform_point3(from), self.to_unit.transform_vector3(to - from));
        self.volume > 0.0
            && match self.zone.shape {
                Shape::Box => enter_box(from, step, Vec3::ONE).is_some(),
                Shape::Ellipsoid => {
                    let nearest = (-from.dot(step) / step.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
                    (from + step * nearest).length_squared() <= 1.0
                }
            }
    }
}

/// The zones of one space.
#[derive(Debug, Default)]
pub(super) struct Zones(Vec<Placed>);

impl Zones {
    pub fn gather(&mut self, scene: &impl Scene) {
        for placed in &mut self.0 {
            let pose = scene.pose(placed.part) * Affine3A::from_scale(placed.zone.size / 2.0);
            (placed.to_unit, placed.volume) = (pose.inverse(), pose.matrix3.determinant().abs());
        }
    }

    /// The light of the smallest zone around a point, so that a lamp counts inside a dark hall.
    pub fn light_at(&self, point: Vec3) -> Option<f32> {
        let around = self.0.iter().filter_map(|placed| match placed.zone.effect {
            Effect::Light(light) if placed.touches(point, point) => Some((placed.volume, light)),
            _ => None,
        });
        around.min_by(|a, b| a.0.total_cmp(&b.0)).map(|smallest| smallest.1)
    }

    pub fn smoke_hides(&self, eyes: Vec3, point: Vec3) -> bool {
        self.0.iter().any(|placed| placed.zone.effect == Effect::Smoke && placed.touches(eyes, point))
            && eyes.distance(point) > SEEN_THROUGH_SMOKE
    }
}

impl Senses {
    /// Adds, changes or removes a zone.
    pub fn set_zone(&mut self, space: SpaceId, part: PartId, zone: Option<Zone>) {
        let zones = &mut self.open_space(space).zones.0;
        zones.retain(|placed| placed.part != part);
        zones.extend(zone.map(|zone| Placed { part, zone, to_unit: Affine3A::IDENTITY, volume: 0.0 }));
    }
}
