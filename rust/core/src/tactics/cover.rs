//! Generates cover points. Candidates lie along the navmesh's borders, and rays test for an obstacle beyond each. They
//! are generated one column of the level at a time, when a query first reaches it.

use std::collections::BTreeMap;

use glam::{Affine3A, IVec2, Vec3};

use super::columns::{COLUMN, column_of};
use super::field::{Ground, Sight, Subject};
use super::{Mark, heading, terrain};
use crate::base::budget::Work;
use crate::base::ids::NodeId;
use crate::decide::run::{Format, Word};
use crate::locomotion::FARTHEST;
use crate::navigation::navmesh::Spot;

/// The furthest that a query looks, in meters.
pub const MOST_RADIUS: f32 = 200.0;
/// All in meters: the distance between points along a border.
const SPACING: f32 = 1.0;
/// How far from the mesh's border an obstacle may stand. A bake keeps an agent's radius clear, and rounds that up.
const REACH: f32 = 1.5;
/// Half the width of a body that must be hidden.
const SHOULDER: f32 = 0.3;
/// How far a point is moved along the wall when a shoulder would stick out past a corner.
pub(super) const CORNER_SHIFT: f32 = 0.45;
/// The side steps at which it looks for the end of a wall, and how much further than that it steps to peek.
const SIDE_STEPS: [f32; 3] = [0.7, 1.3, 1.9];
const PEEK_MARGIN: f32 = 0.4;
/// How far an agent must be able to walk for a direction to count as an exit.
const EXIT_LENGTH: f32 = 2.0;
/// A designer's point replaces generated ones this near.
pub(super) const MARKER_ROOM: f32 = 0.75;
/// A surface whose normal is more upright than this is a slope, not a wall.
const SLOPE: f32 = 0.7;
/// The cosine of 70°: the widest angle between its facing and a threat at which cover still protects.
const SHELTER: f32 = 0.34;
/// A point may be this much nearer to a wall than a body's radius, since a body need not arrive exactly.
pub(super) const SQUEEZE: f32 = 0.1;
/// How far before a border a ray starts, since a wall may stand on the border itself.
const RUN_UP: f32 = 0.05;
const COLUMN_USEC: u32 = 4;

/// A point at which an agent can hide behind an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cover {
    /// On the ground.
    pub position: Vec3,
    /// A horizontal unit vector towards the obstacle. Zero for a place on uneven ground, which may hide from any side.
    pub facing: Vec3,
    /// Whether it hides a standing agent. Behind low cover an agent must crouch.
    pub high: bool,
    /// Where to stand to look past it, on the left and on the right.
    pub sides: [Option<Vec3>; 2],
    pub exits: u8,
    /// The designer's node, for a point that was not generated.
    pub node: NodeId,
    pub(crate) spot: Spot,
    pub(super) component: Option<u32>,
}

impl Cover {
    pub fn is_terrain(&self) -> bool {
        self.facing == Vec3::ZERO
    }

    /// Where to stand to look out: behind low cover that is the point itself first.
    pub fn peeks(&self) -> impl Iterator<Item = Vec3> + use<> {
        self.hold().peeks()
    }

    pub(crate) fn hold(&self) -> Hold {
        Hold { shelter: self.shelter(), sides: self.sides.map(|side| side.unwrap_or(Vec3::INFINITY)) }
    }

    pub(crate) fn shelter(&self) -> Shelter {
        Shelter { position: self.position, facing: self.facing, high: self.high }
    }
}

/// The cover point that an agent is using. It holds only positions, so it stays valid when the navmesh is baked again.
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    pub shelter: Shelter,
    /// Infinite for a side with no peek.
    sides: [Vec3; 2],
}

impl Hold {
    pub fn peeks(self) -> impl Iterator<Item = Vec3> {
        let over = (!self.shelter.high).then_some(self.shelter.position);
        over.into_iter().chain(self.sides).filter(|peek| peek.is_finite())
    }
}

impl Word for Hold {
    const WORDS: usize = 4 * Vec3::WORDS + 1;
    const PARTS: &[(&str, Format)] = &[
        ("_high", Format::Flag),
        ("_position", Format::Point),
        ("_facing", Format::Point),
        ("_left", Format::Point),
        ("_right", Format::Point),
    ];

    fn load(words: &[u64]) -> Self {
        let [position, facing, left, right] =
            std::array::from_fn(|index| Vec3::load(&words[1 + index * Vec3::WORDS..]));
        Self { shelter: Shelter { position, facing, high: bool::load(words) }, sides: [left, right] }
    }

    fn store(self, words: &mut [u64]) {
        self.shelter.high.store(words);
        let vectors = [self.shelter.position, self.shelter.facing].into_iter().chain(self.sides);
        vectors.zip(words[1..].chunks_mut(Vec3::WORDS)).for_each(|(vector, words)| vector.store(words));
    }
}

/// The position, direction and height of cover: all that is needed to test it against a threat.
#[derive(Clone, Copy)]
pub(crate) struct Shelter {
    pub position: Vec3,
    /// Zero for a point that is not cover.
    pub facing: Vec3,
    pub high: bool,
}

impl Shelter {
    /// Whether the obstacle is on the threat's side.
    pub fn faces(&self, threat: &Subject) -> bool {
        self.facing == Vec3::ZERO || self.facing.dot(heading(self.position, threat.origin)) >= SHELTER
    }

    /// Whether the obstacle is towards the threat, and the threat has no line of sight to the head or either shoulder.
    pub fn hides(&self, sight: &mut Sight, threat: &Subject) -> bool {
        let head = self.position + sight.head(self.high);
        let shoulder = heading(self.position, threat.origin).cross(Vec3::Y) * SHOULDER;
        self.faces(threat) && [head + shoulder, head - shoulder, head].iter().all(|&point| !sight.sees(threat, point))
    }
}

/// A cover point that a designer adds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub position: Vec3,
    pub facing: Vec3,
    pub high: bool,
}

/// A box in which no cover is generated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoCoverZone {
    pub pose: Affine3A,
    pub size: Vec3,
}

impl NoCoverZone {
    fn holds(&self, point: Vec3) -> bool {
        self.pose.inverse().transform_point3(point).abs().cmple(self.size / 2.0).all()
    }
}

/// Generates the cover points of one column, including designers' markers. `body_radius` is the radius of the bodies that
/// will use them.
pub(super) fn generate(
    ground: Ground,
    sight: &mut Sight,
    marks: &BTreeMap<NodeId, Mark>,
    column: IVec2,
    body_radius: f32,
) -> Vec<Cover> {
    sight.budget.charge(Work::Other(COLUMN_USEC));
    let is_ruled_out = |point: Vec3| {
        marks.values().any(|mark| match mark {
            Mark::Cover(marker) => marker.position.distance(point) < MARKER_ROOM,
            Mark::NoCoverZone(ban) => ban.holds(point),
            Mark::Place(_) => false,
        })
    };
    let middle = (column.as_vec2() + 0.5) * COLUMN;
    let mut points: Vec<Cover> = Vec::new();
    ground.mesh.borders_near(Vec3::new(middle.x, 0.0, middle.y), COLUMN, FARTHEST, ground.layers, |border| {
        // The count is odd, so that one point lies behind the middle of a short obstacle such as a crate.
        let count = (border.from.distance(border.to) / SPACING) as u32 | 1;
        let samples = (0..count).map(|index| border.from.lerp(border.to, (index as f32 + 0.5) / count as f32));
        for sample in samples.filter(|&sample| column_of(sample) == column) {
            let cover = ground.locate(sample).and_then(|spot| probe(ground, sight, spot, -border.normal, body_radius));
            let is_new = |new: &Cover| points.iter().all(|old| old.position.distance(new.position) > SHOULDER);
            points.extend(cover.filter(|cover| is_new(cover) && !is_ruled_out(cover.position)));
        }
    });
    terrain::generate(ground, sight, column, |cover| {
        let is_apart = points.iter().all(|old| old.position.distance(cover.position) > SPACING);
        points.extend((is_apart && !is_ruled_out(cover.position)).then_some(cover));
    });
    for (&node, mark) in marks {
        if let Mark::Cover(marker) = mark
            && column_of(marker.position) == column
            && let Some(spot) = ground.locate(marker.position)
        {
            let position = spot.point - Vec3::Y * sight.float_at(spot.point);
            let shelter = Shelter { position, facing: heading(Vec3::ZERO, marker.facing), high: marker.high };
            points.push(Cover { node, ..survey(ground, sight, spot, shelter, 0.0) });
        }
    }
    points
}

/// The cover at a point of a border, if something as wide as a body stands beyond it.
fn probe(ground: Ground, sight: &mut Sight, mut spot: Spot, outward: Vec3, body_radius: f32) -> Option<Cover> {
    let (float, crouching, standing) = (sight.float_at(spot.point), sight.crouching().y, sight.standing().y);
    let mut wall = |from: Vec3, height: f32, direction: Vec3| {
        let from = from + Vec3::Y * (height - float);
        let hit = sight.cast(from - direction * RUN_UP, from + direction * REACH, NodeId::NONE)?;
        (hit.normal.y.abs() < SLOPE).then(|| (heading(hit.normal, Vec3::ZERO), (hit.position - from).dot(direction)))
    };
    let (facing, room) = wall(spot.point, crouching, outward)?;
    // A baked navmesh keeps clear of walls, but drawn polygons, such as a tile set's, may run right up to them.
    let is_tight = room < body_radius - SQUEEZE;
    if is_tight {
        spot = ground.mesh.slide(spot, -facing * (body_radius - room), ground.layers);
    }
    let shoulders = [-SHOULDER, SHOULDER].map(|side| facing.cross(Vec3::Y) * side);
    if let Some(bare) = shoulders.into_iter().find(|&side| wall(spot.point + side, crouching, facing).is_none()) {
        // A shoulder sticks out past a corner. Corners are the best cover, so the point is moved in and not dropped.
        spot = ground.mesh.slide(spot, -bare.normalize_or_zero() * CORNER_SHIFT, ground.layers);
        shoulders.into_iter().try_for_each(|side| wall(spot.point + side, crouching, facing).map(drop))?;
    }
    let is_wall_near =
        |way| wall(spot.point, crouching, way).is_some_and(|(_, room)| room < body_radius - 2.0 * SQUEEZE);
    if is_tight && [-facing, facing.cross(Vec3::Y), Vec3::Y.cross(facing)].into_iter().any(is_wall_near) {
        return None;
    }
    let high = wall(spot.point, standing, facing).is_some();
    let shelter = Shelter { position: spot.point - Vec3::Y * float, facing, high };
    Some(survey(ground, sight, spot, shelter, if is_tight { body_radius } else { 0.0 }))
}

/// Completes a cover point with its peek positions and exits. A peek stays `margin` from the navmesh's border.
fn survey(ground: Ground, sight: &mut Sight, spot: Spot, shelter: Shelter, margin: f32) -> Cover {
    let Shelter { position, facing, high } = shelter;
    let right = facing.cross(Vec3::Y);
    let step_aside = |side: Vec3, length: f32| {
        let step = ground.mesh.slide(spot, side * (length + margin), ground.layers).point - spot.point - side * margin;
        (step.dot(side) > length - PEEK_MARGIN / 2.0).then_some(position + step)
    };
    let sides = [-right, right].map(|side| {
        let mut stands = SIDE_STEPS.into_iter().map_while(|length| Some((length, step_aside(side, length)?)));
        let (length, stand) = stands.find(|&(_, stand)| {
            let eyes = stand + sight.head(high);
            sight.cast(eyes, eyes + facing * REACH, NodeId::NONE).is_none()
        })?;
        step_aside(side, length + PEEK_MARGIN).or(Some(stand))
    });
    let (exits, component) = (exits(ground, spot, facing), ground.mesh.component(spot, ground.layers));
    Cover { position, facing, high, sides, exits, node: NodeId::NONE, spot, component }
}

/// In how many of four directions an agent can walk away.
pub(crate) fn exits(ground: Ground, spot: Spot, facing: Vec3) -> u8 {
    let right = facing.cross(Vec3::Y);
    let is_open = |&way: &Vec3| {
        let end = ground.mesh.slide(spot, way * EXIT_LENGTH, ground.layers).point;
        (end - spot.point).dot(way) > EXIT_LENGTH - PEEK_MARGIN
    };
    [facing, right, -facing, -right].into_iter().filter(is_open).count() as u8
}
