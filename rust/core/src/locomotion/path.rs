//! A path, and how far along it an agent is.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::map::Map;
use super::{flat, flat_distance};
use crate::navigation::navmesh::{BodyShape, Mesh, Spot, share_along};
use crate::navigation::{OffMesh, PathPoint};

/// A lone agent keeps this many meters more from a corner than the mesh asks, since baked corners are ragged.
const CORNER_CLEARANCE: f32 = 0.2;
/// A group fans out over at most this many meters at a corner.
const WIDEST_FAN: f32 = 3.0;
/// Points that bend the path by less than this many meters only mark where it crosses a polygon's edge.
const LEAST_BEND: f32 = 0.01;
/// A straight line between corners is within this many meters of the mesh's height, on all but the steepest ground.
const SAME_FLOOR: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Corner,
    /// Leads round something that the mesh does not know, so it is never cut.
    Detour,
    /// A turn on a grid with no diagonals, which is taken at the very point.
    Rail,
    Link(OffMesh),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Step {
    point: Vec3,
    kind: Kind,
    /// Meters from here to the end.
    rest: f32,
}

/// Where the agent is, for the questions that a path asks of the mesh.
#[derive(Clone, Copy)]
pub(crate) struct Walker<'a> {
    pub map: &'a Map,
    pub feet: Vec3,
    pub spot: Option<Spot>,
    pub layers: u32,
    pub shape: BodyShape,
    /// How far out, from 0 to 1, it takes corners when it is one of a group.
    pub lane: Option<f32>,
}

impl Walker<'_> {
    /// Whether the body can walk straight to a point of the mesh. `None` when there is no mesh to ask.
    pub fn sees(&self, point: Vec3) -> Option<bool> {
        let (mesh, spot) = (&self.map.mesh, self.spot?);
        if mesh.is_straight(spot, point, self.layers) {
            return Some(mesh.has_room(spot.point, point, self.shape, self.layers));
        }
        (!mesh.has_unread() || !mesh.is_unread(mesh.walk(spot, point, self.layers).end.point)).then_some(false)
    }
}

/// A place on a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub point: Vec3,
    /// Level and of length 1.
    pub direction: Vec2,
    /// Meters from the agent.
    pub distance: f32,
    /// How many steps come before it.
    pub steps_before: usize,
}

/// The corners that are left of an agent's path.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Path {
    /// The point to walk at: the next step, or a point beside it. It and `rest` spare each frame a look at `steps`.
    pub aim: Vec3,
    /// Meters from the next step to the end.
    pub rest: f32,
    pub end: Vec3,
    /// The last comes first, so that advancing pops and a detour pushes.
    steps: Vec<Step>,
}

impl Path {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    #[inline]
    pub fn is_on_last_leg(&self) -> bool {
        self.steps.len() == 1
    }

    pub fn clear(&mut self) {
        self.steps.clear();
    }

    #[inline]
    pub fn next_kind(&self) -> Option<Kind> {
        self.steps.last().map(|step| step.kind)
    }

    pub fn is_at_link(&self) -> bool {
        matches!(self.next_kind(), Some(Kind::Link(_)))
    }

    /// The step after the next.
    pub fn after_next(&self) -> Option<Vec3> {
        self.steps.iter().rev().nth(1).map(|step| step.point)
    }

    #[inline]
    pub fn remaining(&self, feet: Vec3) -> f32 {
        flat_distance(feet, self.aim) + self.rest
    }

    /// What is left, in walking order.
    pub fn points(&self) -> impl Iterator<Item = Vec3> + '_ {
        let later = self.steps.iter().rev().skip(1).map(|step| step.point);
        (!self.is_empty()).then_some(self.aim).into_iter().chain(later)
    }

    fn link_index(&self) -> Option<usize> {
        self.steps.iter().rposition(|step| matches!(step.kind, Kind::Link(_))).filter(|&index| index > 0)
    }

    /// The first link, and its ends.
    pub fn first_link(&self) -> Option<(OffMesh, [Vec3; 2])> {
        let index = self.link_index()?;
        let Kind::Link(link) = self.steps[index].kind else { return None };
        Some((link, [self.steps[index].point, self.steps[index - 1].point]))
    }

    /// The corners up to the start of the first link, or else all.
    pub fn points_to_link(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.steps[self.link_index().unwrap_or(0)..].iter().rev().map(|step| step.point)
    }

    pub fn points_after_link(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.steps[..self.link_index().unwrap_or(0)].iter().rev().map(|step| step.point)
    }

    /// Drops the corners that one who goes its own way along the path has no more need of.
    pub fn pass_corners(&mut self, walker: Walker) {
        let is_seen = |point| walker.spot.is_some_and(|spot| walker.map.mesh.is_straight(spot, point, walker.layers));
        while !self.is_at_link() && self.after_next().is_some_and(is_seen) {
            self.pop();
        }
    }

    pub fn skip_to_link(&mut self) {
        self.steps.truncate(self.link_index().map_or(usize::MAX, |index| index + 2));
        if !self.is_at_link() {
            self.pop();
        }
    }

    /// In meters, for one who does not go from corner to corner. It is infinite if a wall is between.
    pub fn distance_to_end(&self, feet: Vec3, spot: Option<Spot>, mesh: &Mesh, layers: u32) -> f32 {
        /// The mesh is not asked about what is further.
        const NEAR: f32 = 30.0;
        let distance = flat_distance(feet, self.end);
        let is_open =
            distance < NEAR && spot.is_none_or(|spot| mesh.holds(spot) && mesh.is_straight(spot, self.end, layers));
        if is_open { distance } else { f32::INFINITY }
    }

    /// Moves each point with what it is on.
    pub fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        self.steps.iter_mut().for_each(|step| step.point = carried(step.point));
        (self.aim, self.end) = (carried(self.aim), carried(self.end));
    }

    /// Places `spacing` meters apart from `from` onwards, the first of them after `skip` meters. They end at the first link.
    pub fn samples(&self, from: Vec3, skip: f32, spacing: f32) -> impl Iterator<Item = Sample> + '_ {
        let (mut start, mut walked, mut distance, mut index) = (from, 0.0, skip, 0);
        std::iter::from_fn(move || {
            loop {
                let step = self.steps.iter().rev().nth(index)?;
                let (direction, length) = (step.point - start).xz().normalize_and_length();
                if distance < walked + length {
                    let point = start.lerp(step.point, (distance - walked) / length);
                    distance += spacing;
                    return Some(Sample { point, direction, distance: distance - spacing, steps_before: index });
                } else if matches!(step.kind, Kind::Link(_)) {
                    return None;
                }
                (start, walked, index) = (step.point, walked + length, index + 1);
            }
        })
    }

    /// The ends of the first link, if that is within `limit` meters, and the meters to it.
    pub fn next_link(&self, feet: Vec3, limit: f32) -> Option<([Vec3; 2], f32)> {
        let remaining = self.remaining(feet);
        let mut near = self.steps.windows(2).rev().take_while(|pair| remaining - pair[1].rest < limit);
        let pair = near.find(|pair| matches!(pair[1].kind, Kind::Link(_)))?;
        Some(([pair[1].point, pair[0].point], remaining - pair[1].rest))
    }

    /// How many meters from `from` the path first comes within `reach` of `point`, looking no further than `limit`.
    pub fn distance_to(&self, from: Vec3, point: Vec3, reach: f32, limit: f32) -> Option<f32> {
        let (mut start, mut walked) = (from, 0.0);
        for step in self.steps.iter().rev() {
            let nearest = start.lerp(step.point, share_along(start.xz(), step.point.xz(), point.xz()));
            if flat_distance(nearest, point) < reach && (nearest.y - point.y).abs() < SAME_FLOOR {
                return Some(walked + flat_distance(start, nearest));
            }
            (start, walked) = (step.point, walked + flat_distance(start, step.point));
            if walked > limit {
                break;
            }
        }
        None
    }

    /// Lets a new path replace a detour that is under way.
    pub fn forget_detour(&mut self) {
        self.steps.iter_mut().filter(|step| step.kind == Kind::Detour).for_each(|step| step.kind = Kind::Corner);
    }

    /// Leads through `points` to the place `rejoin` of the path, in place of all before that.
    pub fn splice(&mut self, points: &[Vec3], rejoin: Sample) {
        self.steps.truncate(self.steps.len() - rejoin.steps_before);
        points.iter().rev().for_each(|&point| self.push(point, Kind::Detour));
    }

    pub fn set_straight(&mut self, end: Vec3) {
        self.steps.clear();
        self.end = end;
        self.push(end, Kind::Corner);
    }

    /// Takes a path whose start the agent may have left since it asked.
    pub fn set(&mut self, points: &[PathPoint], walker: Walker, takes_shortcuts: bool) {
        let Some((last, earlier)) = points.split_last() else { return self.clear() };
        self.set_straight(last.point);
        let corner = if walker.map.has_rails { Kind::Rail } else { Kind::Corner };
        for (index, point) in earlier.iter().enumerate().rev() {
            match point.link {
                Some(link) => self.push(point.point, Kind::Link(link)),
                None if index > 0 && earlier[index - 1].link.is_some() => self.push(point.point, Kind::Corner),
                None if index > 0 && is_between(earlier[index - 1].point, point.point, self.aim) => {}
                None if index == 0 => self.push(point.point, Kind::Corner),
                None => self.push(point.point, corner),
            }
        }
        self.skip_what_is_behind(walker, takes_shortcuts);
        self.take_aim(walker);
    }

    pub fn push(&mut self, point: Vec3, kind: Kind) {
        let rest = self.steps.last().map_or(0.0, |next| next.rest + next.point.distance(point));
        self.steps.push(Step { point, kind, rest });
        (self.aim, self.rest) = (point, rest);
    }

    /// Goes on to the following step. The last is never dropped.
    pub fn pop(&mut self) {
        if let [.., next, _] = self.steps[..] {
            self.steps.pop();
            (self.aim, self.rest) = (next.point, next.rest);
        }
    }

    /// The same, and aims beside that step if there is room.
    pub fn advance(&mut self, walker: Walker) {
        self.pop();
        self.take_aim(walker);
    }

    /// Aims at the step itself. Returns whether the aim was beside it.
    pub fn aim_exactly(&mut self) -> bool {
        let Some(step) = self.steps.last() else { return false };
        std::mem::replace(&mut self.aim, step.point) != step.point
    }

    fn skip_what_is_behind(&mut self, walker: Walker, takes_shortcuts: bool) {
        const AT_THE_POINT: f32 = 0.3;
        let count = self.steps.len();
        while let [.., after, next] = self.steps[..] {
            let is_passed = flat(walker.feet - next.point).dot(after.point - next.point) > 0.0
                && flat_distance(walker.feet, next.point) < flat_distance(after.point, next.point) + AT_THE_POINT;
            let is_here = flat_distance(walker.feet, next.point) < AT_THE_POINT;
            let is_first = self.steps.len() == count;
            let skips = is_first && is_here
                || match walker.sees(after.point) {
                    Some(sees) => sees && (is_first || is_here || takes_shortcuts),
                    None => is_first && is_passed,
                };
            if next.kind != Kind::Corner || !skips {
                break;
            }
            self.steps.pop();
        }
    }

    fn take_aim(&mut self, walker: Walker) {
        let Some(&next) = self.steps.last() else { return };
        (self.aim, self.rest) = (next.point, next.rest);
        if let (Kind::Corner, Some(after)) = (next.kind, self.after_next())
            && let Some(wide) = beside_corner(next.point, after, walker)
        {
            self.aim = wide;
        }
    }
}

fn is_between(before: Vec3, point: Vec3, after: Vec3) -> bool {
    let (along, offset) = (flat(after - before), flat(point - before));
    let share = offset.dot(along) / along.length_squared();
    (0.0..=1.0).contains(&share) && offset.distance(along * share) < LEAST_BEND
}

/// A point on the outside of the bend at `corner`, which the walker can go straight to.
fn beside_corner(corner: Vec3, after: Vec3, walker: Walker) -> Option<Vec3> {
    let mesh = walker.spot.map(|_| &walker.map.mesh)?;
    let (inward, onward) = (flat(corner - walker.feet).try_normalize()?, flat(after - corner).try_normalize()?);
    let outward = (inward - onward).try_normalize()?;
    let at = mesh.nearest_within(corner, CORNER_CLEARANCE, walker.layers)?;
    let far = mesh.walk(
        at,
        corner + outward * if walker.lane.is_some() { WIDEST_FAN } else { 2.0 * CORNER_CLEARANCE },
        walker.layers,
    );
    let room = flat_distance(far.end.point, corner);
    let clearance = CORNER_CLEARANCE.min(room / 2.0);
    let offset = clearance + walker.lane.unwrap_or(0.0) * (room - 2.0 * clearance);
    let wide = mesh.walk(at, corner + outward * offset, walker.layers).end;
    let (wide, fits) = mesh.clear_of_walls(wide, walker.shape, walker.layers);
    let goes_on = || mesh.has_room(wide.point, after, walker.shape, walker.layers);
    (fits && walker.sees(wide.point) == Some(true) && goes_on()).then_some(wide.point)
}
