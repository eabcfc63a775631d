//! What stands still: the mesh's borders, and the outlines of obstacles.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Mover;
use super::solve::Limit;
use crate::navigation::navmesh::{Border, share_along};

/// Seconds for which a velocity must stay clear of walls. Longer would make agents shy of doors.
pub(super) const WALL_HORIZON: f32 = 0.15;
/// Meters. Nearer than this, an agent is on a border.
const ON_BORDER: f32 = 0.005;

/// The mesh already keeps an agent's radius from the real wall, so here the agent is a point.
pub(super) fn border_limit(border: &Border, position: Vec3, dodge: Vec2) -> Option<Limit> {
    let [from, to] = [border.from, border.to].map(|end| (end - position).xz());
    let outward = -border.normal.xz();
    let distance = outward.dot(from);
    if distance < -ON_BORDER {
        return None;
    }
    let face = Limit { normal: outward, most: distance.max(0.0) / WALL_HORIZON };
    if !face.forbids(dodge) {
        return Some(face);
    }
    // The way may lead past an end of the border, as it does at each corner of a path.
    let past = |end: Vec2, rest: Vec2, turn: f32| {
        let along = if end.length() < ON_BORDER { rest } else { end.perp() * turn };
        Limit { normal: along.normalize_or(outward), most: 0.0 }
    };
    Some([past(from, to, 1.0), past(to, from, -1.0)].into_iter().find(|way| !way.forbids(dodge)).unwrap_or(face))
}

pub(super) struct Outline {
    pub corners: Range<usize>,
    pub centre: Vec2,
    pub radius: f32,
    pub bottom: f32,
    pub top: f32,
    pub layers: super::Layers,
    /// It keeps movers in, and not out.
    pub is_pen: bool,
}

pub(super) fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

pub(super) fn nearest_on((from, to): (Vec2, Vec2), point: Vec2) -> Vec2 {
    from.lerp(to, share_along(from, to, point))
}

pub(super) fn encloses(corners: &[Vec2], point: Vec2) -> bool {
    let crosses = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    edges(corners).filter(crosses).count() % 2 == 1
}

pub(super) fn distance_to(corners: &[Vec2], point: Vec2) -> f32 {
    edges(corners).map(|edge| nearest_on(edge, point).distance(point)).fold(f32::INFINITY, f32::min)
}

/// Keeps an agent in a pen, or out of any other outline. One who is in the latter is led out by the shortest way.
pub(super) fn outline_limits(corners: &[Vec2], is_pen: bool, me: &Mover, horizon: f32, limits: &mut Vec<Limit>) {
    let position = me.position.xz();
    let offsets = edges(corners).map(|edge| (nearest_on(edge, position) - position).normalize_and_length());
    if encloses(corners, position) != is_pen {
        let out = offsets.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| !is_pen);
        limits.extend(out.map(|(towards, _)| Limit { normal: -towards, most: -me.max_speed * 0.5 }));
        return;
    }
    let all = offsets.map(|(normal, distance)| Limit { normal, most: (distance - me.radius) / horizon });
    limits.extend(all.filter(|limit| limit.most < me.max_speed));
}
