//! Ways round what stands still. Paths know nothing of it, and limits alone would leave an agent pressed against a
//! flat side, or in the pocket between two who stand.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Mover;
use super::pairs::COMFORT;
use super::walls::{edges, encloses, nearest_on};
use crate::base::geometry::segments_cross;
use crate::navigation::navmesh::Mesh;

/// How much an agent's present course counts against its wanted one when it picks a side. It keeps it from dithering.
const PERSISTENCE: f32 = 1.5;
/// Radii that an agent looks ahead at the least, if its goal is that far.
const SHORTEST_LOOK: f32 = 3.0;

/// A direction that just clears something.
#[derive(Clone, Copy)]
struct Way {
    direction: Vec2,
    /// Where it passes the outermost point.
    beside: Vec2,
}

pub(super) struct Detour<'a> {
    pub me: &'a Mover,
    pub ground: Option<(&'a Mesh, u32)>,
}

impl Detour<'_> {
    fn look_ahead(&self, speed: f32) -> f32 {
        (speed * self.me.horizon).max(self.me.radius * SHORTEST_LOOK).min(self.me.room)
    }

    /// Past a circle, on the right of it for a `side` of 1 and on the left for -1.
    fn tangent(&self, heading: Vec2, centre: Vec2, radius: f32, side: f32) -> Way {
        let (towards, distance) = (centre - self.me.position.xz()).normalize_and_length();
        let sine = ((radius + self.me.radius + COMFORT) / distance).min(1.0);
        let direction = towards.rotate(Vec2::new((1.0 - sine * sine).sqrt(), sine * side));
        Way { direction, beside: centre + heading.perp() * side * (radius + self.me.radius) }
    }

    /// The lesser turn, unless there is no ground on that side.
    fn pick(&self, wanted: Vec2, mut ways: [Option<Way>; 2]) -> Vec2 {
        let leaning = wanted + self.me.velocity.xz() * PERSISTENCE;
        if let [Some(right), Some(left)] = ways
            && left.direction.dot(leaning) > right.direction.dot(leaning)
        {
            ways.reverse();
        }
        let here = self.ground.and_then(|(mesh, layers)| Some((mesh, layers, mesh.nearest(self.me.position, layers)?)));
        let has_ground = |way: &Way| {
            let beside = Vec3::new(way.beside.x, 0.0, way.beside.y);
            here.is_none_or(|(mesh, layers, here)| mesh.walk(here, beside, layers).wall.is_none())
        };
        ways.into_iter().flatten().find(has_ground).map_or(wanted, |way| way.direction * wanted.length())
    }

    /// `wanted`, turned to pass a huddle of movers.
    pub fn round_movers<'m>(&self, standing: impl Iterator<Item = &'m Mover> + Clone, wanted: Vec2) -> Vec2 {
        let (position, (heading, speed)) = (self.me.position.xz(), wanted.normalize_and_length());
        let look = self.look_ahead(speed);
        let blocker = |direction: Vec2| {
            standing.clone().find(|other| {
                let centre = other.position.xz();
                let passing = nearest_on((position, position + direction * look), centre).distance(centre);
                passing < (self.me.radius + other.radius).min(position.distance(centre)) - COMFORT * 0.01
            })
        };
        if speed == 0.0 || blocker(heading).is_none() {
            return wanted;
        }
        let sweep = |side: f32| {
            let mut way = Way { direction: heading, beside: position };
            for _ in standing.clone() {
                let Some(other) = blocker(way.direction) else { break };
                way = self.tangent(heading, other.position.xz(), other.radius, side);
            }
            blocker(way.direction).is_none().then_some(way)
        };
        self.pick(wanted, [sweep(1.0), sweep(-1.0)])
    }

    /// `wanted`, turned to pass an outline.
    pub fn round_outline(&self, corners: &[Vec2], wanted: Vec2) -> Vec2 {
        let (position, (heading, speed)) = (self.me.position.xz(), wanted.normalize_and_length());
        let course = (position, position + heading * self.look_ahead(speed));
        let blocks = |edge: (Vec2, Vec2)| {
            let clearance = self.me.radius.min(nearest_on(edge, position).distance(position));
            let grazed = nearest_on(course, edge.0).distance(edge.0).min(nearest_on(edge, course.1).distance(course.1));
            grazed < clearance || segments_cross(edge.into(), course.into())
        };
        if speed == 0.0 || !edges(corners).any(blocks) || encloses(corners, position) {
            return wanted;
        }
        let widest = |side: f32| {
            // One minus the cosine grows with the angle, and unlike `atan2` it is the same on every platform.
            let turn = |way: &Way| (1.0 - heading.dot(way.direction)).copysign(heading.perp_dot(way.direction) * side);
            let behind_the_other_side =
                |offset: Vec2| heading.perp_dot(offset) * side < 0.0 && heading.dot(offset) < 0.0;
            let candidates = corners.iter().filter(|&&corner| !behind_the_other_side(corner - position));
            candidates
                .map(|&corner| self.tangent(heading, corner, 0.0, side))
                .max_by(|a, b| turn(a).total_cmp(&turn(b)))
        };
        self.pick(wanted, [widest(1.0), widest(-1.0)])
    }
}
