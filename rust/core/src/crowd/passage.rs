//! Finding the doors and narrow corridors on a path.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::navigation::level::{Hull, Level};
use crate::navigation::navmesh::{BodyShape, Border, Displacement, Mesh};

/// Two agents pass each other where their centers can be this many meters more than their radii apart.
const PASSING_ROOM: f32 = 0.1;
/// An opening in which their centers have fewer radii than this is a door, if it is shorter than [`LONGEST_DOOR`] meters.
/// In a longer corridor of that width, a crowd sorts itself into lanes.
const DOOR_RADII: f32 = 6.0;
const LONGEST_DOOR: f32 = 4.0;
/// Borders further than this many meters above or below are another floor's.
const FLOOR_HEIGHT: f32 = 1.0;

/// One end of a [`Passage`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mouth {
    /// Its middle, on the mesh.
    pub point: Vec3,
    /// Level and of length 1, in the direction of travel.
    pub direction: Vec2,
    /// The room that agents' centers have across it, in meters.
    pub width: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Capacity {
    /// A few can pass each other, but a crowd is quicker in one direction at a time.
    Door,
    SingleFile,
    Link,
}

/// A stretch of a path at which agents take turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub entry: Mouth,
    pub exit: Mouth,
    pub capacity: Capacity,
}

impl Passage {
    /// Meters between the points that [`Passage::find`] is given.
    pub const SPACING: f32 = 0.4;

    /// `approach` is the direction in which the agent comes, for a link that leads straight up or down.
    pub fn of_link(ends: [Vec3; 2], approach: Vec2) -> Self {
        let direction = (ends[1] - ends[0]).xz().normalize_or(approach);
        let [entry, exit] = ends.map(|point| Mouth { point, direction, width: 0.0 });
        Self { entry, exit, capacity: Capacity::Link }
    }

    /// The first stretch of a flight, given as places of the body's center with their directions, at which two such bodies
    /// could not pass each other. Gives its two ends.
    pub fn find_in_air(
        body: Hull,
        points: impl Iterator<Item = (Vec3, Vec3)>,
        level: &mut dyn Level,
    ) -> Option<[Vec3; 2]> {
        let mut is_narrow = |&(point, way): &(Vec3, Vec3)| {
            let aside = way.cross(Vec3::Y).normalize_or(Vec3::X);
            let offsets = [aside, -aside, aside.cross(way), way.cross(aside)].map(|side| side * 2.0 * body.half_size());
            offsets
                .into_iter()
                .all(|offset| level.fills(point + offset, body) || level.fills(point + offset / 2.0, body))
        };
        let mut marked =
            points.map(|it| (it, is_narrow(&it))).skip_while(|it| !it.1).take_while(|it| it.1).map(|it| it.0);
        let (entry, way) = marked.next()?;
        Some([entry, marked.last().map_or(entry, |last| last.0) + way * Self::SPACING / 2.0])
    }

    pub fn of_opening(ends: [Vec3; 2]) -> Self {
        Self { capacity: Capacity::SingleFile, ..Self::of_link(ends, Vec2::X * (ends[1].y - ends[0].y).signum()) }
    }

    /// Looks along a path, given as points with their directions, for a passage that starts within the first `count` of
    /// them. Also returns how many points need no second look.
    pub fn find(
        mesh: &Mesh,
        (layers, shape, radius): (u32, BodyShape, f32),
        points: impl Iterator<Item = (Vec3, Vec2)>,
        count: usize,
    ) -> (Option<Self>, usize) {
        let (mut door, mut narrow, mut seen): (Option<Self>, Option<Self>, _) = (None, None, 0);
        let (widest, mut open_until) = (DOOR_RADII * radius, 0);
        for (point, direction) in points {
            seen += 1;
            let mut mouth = None;
            if seen > open_until {
                let clearance;
                (mouth, clearance) = cross_section(mesh, layers, shape, (point, direction), widest);
                // Every point of an opening is within half its width of a wall.
                let shoulder = if mesh.is_tight_for(shape) { shape.reach() } else { 0.0 };
                open_until = seen + ((clearance - widest / 2.0 - shoulder) / Self::SPACING) as usize;
            }
            let is_narrow = mouth.is_some_and(|mouth| mouth.width < 2.0 * radius + PASSING_ROOM);
            // A corridor's bend is a little wider than its straights.
            let is_past = |passage: Self| passage.exit.point.distance(point) > 3.0 * radius + Self::SPACING;
            if !is_narrow && narrow.is_some_and(is_past) || mouth.is_none() && (door.is_some() && narrow.is_none()) {
                break;
            }
            let Some(mouth) = mouth else {
                if narrow.is_none() && seen >= count {
                    break;
                }
                continue;
            };
            door.get_or_insert(Self { entry: mouth, exit: mouth, capacity: Capacity::Door }).exit = mouth;
            if is_narrow {
                narrow.get_or_insert(Self { entry: mouth, exit: mouth, capacity: Capacity::SingleFile }).exit = mouth;
            } else if narrow.is_none() && seen >= count && door.is_some_and(Self::is_long) {
                break;
            }
        }
        (narrow.or(door.filter(|door| !door.is_long())), seen.max(open_until))
    }

    pub fn carry(&mut self, carrier: &dyn Fn(Vec3) -> Option<Displacement>) {
        for mouth in [&mut self.entry, &mut self.exit] {
            let Some(by) = carrier(mouth.point) else { continue };
            let direction = by.direction(Vec3::new(mouth.direction.x, 0.0, mouth.direction.y));
            (mouth.point, mouth.direction) = (by.point(mouth.point), direction.xz());
        }
    }

    fn is_long(self) -> bool {
        self.entry.point.distance(self.exit.point) > LONGEST_DOOR
    }
}

/// The opening that a path leads through at a point, if walls on both sides leave less room than `widest` meters.
/// Also gives the meters to the nearest wall, up to that.
fn cross_section(
    mesh: &Mesh,
    layers: u32,
    shape: BodyShape,
    (point, heading): (Vec3, Vec2),
    widest: f32,
) -> (Option<Mouth>, f32) {
    // The nearest border on the right and on the left, with its nearest point.
    let mut sides: [Option<(Vec3, Border)>; 2] = [None; 2];
    let mut clearance = widest;
    mesh.borders_near(point, widest, FLOOR_HEIGHT, layers, |border| {
        let (nearest, across) = (border.nearest(point), heading.perp_dot(border.normal.xz()));
        clearance = clearance.min(nearest.xz().distance(point.xz()));
        let side = &mut sides[usize::from(across < 0.0)];
        let is_nearer = side.is_none_or(|known| known.0.distance_squared(point) > nearest.distance_squared(point));
        if across.abs() > 0.5 && border.normal.dot(point - nearest) > -0.01 && is_nearer {
            *side = Some((nearest, border));
        }
    });
    let [Some((right, right_wall)), Some((left, left_wall))] = sides else { return (None, clearance) };
    let across = (left - right + (right_wall.normal - left_wall.normal) * 0.01).xz().normalize_or_zero();
    let (middle, direction) = (left.midpoint(right), -across.perp());
    let shoulders =
        (shape.extent(across) - left_wall.inset).max(0.0) + (shape.extent(-across) - right_wall.inset).max(0.0);
    let width = (left.xz().distance(right.xz()) - shoulders).max(0.0);
    let is_between = direction.dot(heading) > 0.3 && direction.dot((point - middle).xz()).abs() < Passage::SPACING;
    ((width < widest && is_between).then_some(Mouth { point: middle, direction, width }), clearance)
}
