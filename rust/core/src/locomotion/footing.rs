//! Keeping a body on the ground with as few questions to the physics engine as will do.
//!
//! A ray a stride ahead shows whether the ground goes on as one plane; while it does, heights are arithmetic. A body
//! that could slide also proves, before it glides, that nothing is within its reach. It asks again before it has moved
//! by its own radius, so whatever appears meanwhile is met while sliding can still push the body out on the near side.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::setup::{Ground, Probe};
use super::{flat, flat_distance};

/// The highest step that a body walks up or down, in metres.
pub const STEP_HEIGHT: f32 = 0.4;
/// How many metres ahead the ground is looked at.
const STRIDE: f32 = 1.5;
/// How many metres to either side of that line the ground is taken to be the same.
const STRIP: f32 = 0.25;
/// Two points are on one plane when they miss it by less than this many metres.
const FLAT: f32 = 0.01;
/// A body at rest is not moved by less than this many metres.
const SETTLED: f32 = 1e-4;
/// Ground that leaves the plane by more than this many metres in a stride is a ramp or a step, and is slid over.
const GENTLE: f32 = 0.1;
/// The mesh may part from the plane by this many metres before the ground is looked at again.
const MESH_DRIFT: f32 = 0.1;
/// Baked meshes float up to this many metres over the ground, and the ground is sought this far to either side.
const MESH_FLOAT: f32 = 0.5;
const SEARCH_DEPTH: f32 = 1.25;
/// The upward part of the normal of the steepest ground: 60°.
const STEEPEST: f32 = 0.5;
/// The reach that a glider asks for, as shares of its radius: first in the open, then along a wall.
const REACHES: [f32; 2] = [0.8, 0.2];
/// Seconds for which a clear reach, and the ground under a body that stands, are believed.
const TRUST: f32 = 0.2;
/// Seconds of sliding before gliding is tried again.
const RETRY: f32 = 0.25;

/// A place that a body is at or is moving to.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub feet: Vec3,
    /// The height of the mesh there.
    pub mesh_height: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Terrain {
    /// Nothing is known.
    #[default]
    Unknown,
    Plane(Ground),
    /// The ground changes, so each frame looks at it.
    Uneven(Ground),
    /// There is no collider to stand on, so the mesh gives the height.
    Missing,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Footing {
    terrain: Terrain,
    /// `terrain` holds for `surveyed` metres from `surveyed_from`, in a strip along the direction `surveyed_along`.
    surveyed_from: Vec3,
    surveyed_along: Vec3,
    surveyed: f32,
    /// How far the mesh was over the ground, when both were last known.
    float: Option<f32>,
    /// Nothing is within `reach` metres of a body at `clear_at`.
    clear_at: Vec3,
    reach: f32,
    trusted_for: f32,
    slide_for: f32,
    /// How far sliding left the feet over the ground, as a round collider is on a slope, and that slope's normal.
    hover: f32,
    hover_normal: Vec3,
}

impl Footing {
    /// Forgets what it knew of the body's surroundings.
    pub fn lose(&mut self) {
        (self.terrain, self.reach) = (Terrain::Unknown, 0.0);
    }

    pub fn keep_sliding(&mut self) {
        self.slide_for = RETRY;
    }

    /// The height for a body that is only ever placed. `ahead` gives the place so many metres further on.
    #[inline]
    pub fn ground_height(&mut self, to: Place, ahead: impl FnOnce(f32) -> Place, probe: &mut impl Probe) -> f32 {
        if !self.covers(to) {
            self.survey(to, ahead(STRIDE), probe);
        } else if let Terrain::Uneven(_) = self.terrain {
            self.terrain = look_down(to, probe).map_or(Terrain::Missing, Terrain::Uneven);
        }
        match (self.terrain, to.mesh_height) {
            (Terrain::Plane(ground) | Terrain::Uneven(ground), _) => ground.height_at(to.feet),
            (_, Some(mesh)) => mesh - *self.float.get_or_insert((mesh - to.feet.y).clamp(0.0, MESH_FLOAT)),
            (_, None) => self.surveyed_from.y,
        }
    }

    /// The height for a body on the floor that moves from `from` to `to`, or `None` if it must slide there.
    #[inline]
    pub fn safe_height(
        &mut self,
        (from, to): (Vec3, Place),
        ahead: impl FnOnce(f32) -> Place,
        radius: f32,
        delta: f32,
        probe: &mut impl Probe,
    ) -> Option<f32> {
        self.trusted_for -= delta;
        self.slide_for -= delta;
        if self.slide_for > 0.0 {
            return None;
        }
        let height = self.try_gliding(from, to, ahead, radius, probe);
        if height.is_none() {
            self.lose();
            self.keep_sliding();
        }
        height
    }

    #[inline]
    fn try_gliding(
        &mut self,
        from: Vec3,
        to: Place,
        ahead: impl FnOnce(f32) -> Place,
        radius: f32,
        probe: &mut impl Probe,
    ) -> Option<f32> {
        if self.terrain == Terrain::Unknown {
            self.settle(from, radius, probe)?;
        }
        let (Terrain::Plane(mut ground) | Terrain::Uneven(mut ground)) = self.terrain else { return None };
        let is_moving = to.feet != from;
        if is_moving && !self.covers(to) {
            let ahead = ahead(STRIDE);
            let far = look_down(ahead, probe).filter(|far| far.fixed)?;
            let miss = (ground.height_at(far.point) - far.point.y).abs();
            if miss > GENTLE {
                return None;
            }
            self.note_survey(to, ahead, if miss < FLAT { Terrain::Plane(ground) } else { Terrain::Uneven(ground) });
        }
        let is_due = self.trusted_for <= 0.0;
        let is_standing = is_due && flat_distance(to.feet, self.clear_at) < self.reach / 2.0;
        if is_standing || is_moving && matches!(self.terrain, Terrain::Uneven(_)) {
            let under = look_down(to, probe).filter(|under| under.fixed)?;
            let allowed = if is_moving { GENTLE / 2.0 } else { FLAT };
            if (ground.height_at(under.point) - under.point.y).abs() > allowed
                || under.normal.dot(self.hover_normal) < 0.99
            {
                return None;
            }
            ground = under;
            if let Terrain::Plane(known) | Terrain::Uneven(known) = &mut self.terrain {
                *known = under;
            }
        }
        let height = ground.height_at(to.feet);
        if is_due || flat(to.feet - self.clear_at).length_squared() > self.reach * self.reach {
            let (feet, step) = (to.feet.with_y(height), flat_distance(from, to.feet));
            let mut reaches = REACHES.into_iter().map(|share| share * radius).filter(|&reach| reach > step);
            self.reach = reaches.find(|&reach| probe.is_clear(feet, ground.normal, reach))?;
            (self.clear_at, self.trusted_for) = (feet, TRUST);
        }
        let is_settled = !is_moving && (height + self.hover - from.y).abs() < SETTLED;
        Some(if is_settled { from.y } else { height + self.hover })
    }

    /// Takes over from sliding, if the body rests on plain ground and not on an edge.
    fn settle(&mut self, feet: Vec3, radius: f32, probe: &mut impl Probe) -> Option<()> {
        const RESTING: f32 = 0.03;
        let ground = look_down(Place { feet, mesh_height: None }, probe).filter(|ground| ground.fixed)?;
        let slope = flat(ground.normal).length() / ground.normal.y;
        (self.hover, self.hover_normal) = (feet.y - ground.point.y, ground.normal);
        (self.terrain, self.surveyed, self.trusted_for) = (Terrain::Plane(ground), 0.0, 0.0);
        let rests = (-RESTING..radius * slope + RESTING).contains(&self.hover);
        if slope < FLAT {
            // Where within its margin the physics engine left the body is chance.
            self.hover = 0.0;
        }
        rests.then_some(())
    }

    #[inline(always)]
    fn covers(&self, place: Place) -> bool {
        let offset = flat(place.feet - self.surveyed_from);
        let beside = offset - self.surveyed_along * offset.dot(self.surveyed_along).max(0.0);
        let is_inside =
            offset.length_squared() < self.surveyed * self.surveyed && beside.length_squared() < STRIP * STRIP;
        match (self.terrain, place.mesh_height.zip(self.float)) {
            (Terrain::Unknown, _) => false,
            // Two rays miss what rises between them, but the mesh may show it.
            (Terrain::Plane(ground), Some((mesh, float))) => {
                is_inside && (mesh - float - ground.height_at(place.feet)).abs() < MESH_DRIFT
            }
            _ => is_inside,
        }
    }

    fn survey(&mut self, here: Place, ahead: Place, probe: &mut impl Probe) {
        let far = look_down(ahead, probe);
        let mesh_rise = ahead.mesh_height.zip(here.mesh_height).map(|(ahead, here)| ahead - here);
        let goes_on = |ground: &Ground| {
            let rise = ground.height_at(ahead.feet) - ground.height_at(here.feet);
            far.is_some_and(|far| (ground.height_at(far.point) - far.point.y).abs() < FLAT)
                && mesh_rise.is_none_or(|mesh_rise| (mesh_rise - rise).abs() < MESH_DRIFT / 2.0)
        };
        let terrain = match self.terrain {
            Terrain::Plane(ground) if goes_on(&ground) => self.terrain,
            Terrain::Missing if far.is_none() => Terrain::Missing,
            _ => match look_down(here, probe) {
                Some(ground) if goes_on(&ground) => Terrain::Plane(ground),
                Some(ground) => Terrain::Uneven(ground),
                None => Terrain::Missing,
            },
        };
        self.note_survey(here, ahead, terrain);
    }

    fn note_survey(&mut self, here: Place, ahead: Place, terrain: Terrain) {
        // With neither ground nor mesh a body keeps its level, and comes back to it after a push.
        let level = if terrain == Terrain::Missing && self.terrain == terrain { self.surveyed_from } else { here.feet };
        (self.terrain, self.surveyed_from) = (terrain, here.feet.with_y(level.y));
        self.surveyed_along = flat(ahead.feet - here.feet).normalize_or_zero();
        self.surveyed = flat_distance(here.feet, ahead.feet).max(STRIP);
        if let (Terrain::Plane(ground) | Terrain::Uneven(ground), Some(mesh)) = (terrain, here.mesh_height) {
            self.float = Some(mesh - ground.height_at(here.feet));
        }
    }
}

fn look_down(place: Place, probe: &mut impl Probe) -> Option<Ground> {
    let level = place.mesh_height.unwrap_or(place.feet.y);
    let ground = probe.ground(place.feet.with_y(level + MESH_FLOAT), MESH_FLOAT + SEARCH_DEPTH)?;
    (ground.normal.y > STEEPEST).then_some(ground)
}
