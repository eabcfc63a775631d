//! A* over an octree's free cubes, from both ends at once.
//!
//! A cube that is partly blocked waits in the open list like any other, and is split only when its turn comes. So a
//! wall is searched for small openings only when there is no short way round it. A goal in a sealed room is found out as
//! soon as the search from that end has filled the room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::Poll;

use foldhash::HashMap;
use glam::{IVec3, Vec3};

use super::octree::{Cell, Content, Octree};
use crate::navigation::level::Level;

/// The estimate counts this much more than the way so far. Pulling the path tight makes up for most of that.
const GREED: f32 = 2.0;
/// Each cube that is entered costs this many leaves' sides.
const TOLL: f32 = 1.0;
/// A cube waits as if it were this many leaves further off, for each size that it is under the second. So a whole room is
/// searched for a wide opening before any wall is for a narrow one.
const WAIT: f32 = 120.0;
const PROMPT_SIZE: u8 = 3;
/// A search stays within this many meters of its ends, and gives up after this many steps.
const ROOM: f32 = 100.0;
const MOST_STEPS: u32 = 600_000;
/// Once the goal's end is found to be sealed in, the other has this many more steps to get near it.
const LAST_STEPS: u32 = 400;
/// A slice ends after this many questions to the level, or this many steps.
const SLICE: [u32; 2] = [24, 600];
/// A corner is moved by these shares of the way to the line between its neighbors, where there is room.
const PULLS: [f32; 2] = [0.5, 0.25];
const NO_PARENT: u32 = u32::MAX;

/// A way into a cube, through one of its faces.
#[derive(Clone, Copy)]
struct Step {
    cell: Cell,
    /// The step that it follows.
    parent: u32,
    axis: u8,
    is_upward: bool,
    point: Vec3,
    cost: f32,
}

/// The search from one end.
#[derive(Default)]
struct Side {
    target: Vec3,
    steps: Vec<Step>,
    open: BinaryHeap<Reverse<u64>>,
    /// The step by which each free node was entered.
    entered: HashMap<u32, u32>,
}

impl Side {
    fn start(&mut self, tree: &Octree, from: Option<Vec3>, target: Vec3) {
        self.target = target;
        self.steps.clear();
        self.open.clear();
        self.entered.clear();
        if let Some(point) = from {
            self.push(
                tree,
                Step { cell: tree.leaf_at(point), parent: NO_PARENT, axis: 0, is_upward: false, point, cost: 0.0 },
            );
        }
    }

    fn push(&mut self, tree: &Octree, step: Step) {
        let wait = f32::from(PROMPT_SIZE.saturating_sub(step.cell.size)) * WAIT * tree.leaf();
        let total = step.cost + wait + step.point.distance(self.target) * GREED;
        self.open.push(Reverse(u64::from(total.to_bits()) << 32 | self.steps.len() as u64));
        self.steps.push(step);
    }

    /// Offers `cell`, entered at the point of its face that is nearest to the straight line to the target.
    fn offer(&mut self, tree: &Octree, cell: Cell, way: Step) {
        let (parent, (centre, half), axis) = (self.steps[way.parent as usize], tree.cube(cell), usize::from(way.axis));
        let plane = centre[axis] + if way.is_upward { -half } else { half };
        let [near, far] = [parent.point, self.target].map(|point| (point[axis] - plane).abs() + f32::EPSILON);
        let inner = half - tree.leaf() / 2.0;
        let mut point = parent.point.lerp(self.target, near / (near + far)).clamp(centre - inner, centre + inner);
        point[axis] = plane;
        self.push(
            tree,
            Step { cell, point, cost: parent.cost + parent.point.distance(point) + TOLL * tree.leaf(), ..way },
        );
    }

    /// Takes the best step. Gives the free node that it has entered, if that is new.
    fn advance(&mut self, tree: &mut Octree, is_flat: bool, bounds: [Vec3; 2], level: &mut dyn Level) -> Option<u32> {
        let index = self.open.pop()?.0 as u32;
        let step = self.steps[index as usize];
        match tree.content(step.cell, level) {
            Content::Blocked => None,
            Content::Mixed => {
                let level_bit = (tree.leaf_at(self.target).at.y >> i32::from(step.cell.size - 1) & 1) as u32;
                let faces_parent = |&child: &u32| (child >> step.axis & 1 == 0) == step.is_upward;
                for child in (0..8).filter(faces_parent).filter(|child| !is_flat || child >> 1 & 1 == level_bit) {
                    self.offer(tree, step.cell.child(child), step);
                }
                None
            }
            Content::Free(_, node) if self.entered.contains_key(&node) => None,
            Content::Free(cell, node) => {
                self.entered.insert(node, index);
                if step.point.clamp(bounds[0], bounds[1]) == step.point {
                    for (axis, is_upward) in
                        [0, 1, 2].into_iter().filter(|&it| !is_flat || it != 1).flat_map(|it| [(it, false), (it, true)])
                    {
                        let at = cell.at + IVec3::AXES[usize::from(axis)] * if is_upward { 1 } else { -1 };
                        self.offer(tree, Cell { at, ..cell }, Step { parent: index, axis, is_upward, ..step });
                    }
                }
                Some(node)
            }
        }
    }

    /// From a step back to the start.
    fn trace(&self, last: u32) -> impl Iterator<Item = Vec3> {
        std::iter::successors(self.steps.get(last as usize), |step| self.steps.get(step.parent as usize))
            .map(|it| it.point)
    }
}

/// Finds one path at a time, in slices. It keeps its buffers.
#[derive(Default)]
pub struct AirSearch {
    sides: [Side; 2],
    ends: [Vec3; 2],
    /// It stays in one level plane, as in a 2D game.
    is_flat: bool,
    steps_left: u32,
    /// The path leads to the goal, or to the nearest place beside it where the body fits.
    pub is_whole: bool,
    /// The path of the body's center.
    pub points: Vec<Vec3>,
}

impl AirSearch {
    pub fn start(&mut self, tree: &mut Octree, [from, to]: [Vec3; 2], is_flat: bool, level: &mut dyn Level) {
        let body = tree.body();
        let start = free_point_near(tree, from, is_flat, level, |level, point| {
            level.sweep(from, point, body).is_none() && level.ray(from, point).is_none()
        });
        let goal = free_point_near(tree, to, is_flat, level, |level, point| {
            level.ray(point, to.move_towards(point, 0.05)).is_none() && level.ray(to, point).is_none()
        });
        self.sides[0].start(tree, start, goal.unwrap_or(to));
        self.sides[1].start(tree, goal, start.unwrap_or(from));
        (self.ends, self.is_flat, self.steps_left) = ([from, to], is_flat, MOST_STEPS);
    }

    /// When it is ready, `points` lead to the goal, or as near to it as they can.
    pub fn advance(&mut self, tree: &mut Octree, level: &mut dyn Level) -> Poll<()> {
        let ([from, to], last_query) = (self.ends, tree.queries + SLICE[0]);
        let bounds = [from.min(to) - ROOM, from.max(to) + ROOM];
        for _ in 0..SLICE[1] {
            if self.sides[1].open.is_empty() {
                self.steps_left = self.steps_left.min(LAST_STEPS);
            }
            if self.steps_left == 0 || self.sides[0].open.is_empty() {
                let side = &self.sides[0];
                let distance = |step: &u32| (side.steps[*step as usize].point.distance(to).to_bits(), *step);
                let nearest = side.entered.values().copied().min_by_key(distance);
                self.finish(tree, [nearest, None], level);
                return Poll::Ready(());
            }
            self.steps_left -= 1;
            if let Some(node) = self.sides[self.steps_left as usize % 2].advance(tree, self.is_flat, bounds, level)
                && let steps @ [Some(_), Some(_)] = self.sides.each_ref().map(|side| side.entered.get(&node).copied())
            {
                self.finish(tree, steps, level);
                return Poll::Ready(());
            } else if tree.queries >= last_query {
                break;
            }
        }
        Poll::Pending
    }

    fn finish(&mut self, tree: &mut Octree, steps: [Option<u32>; 2], level: &mut dyn Level) {
        let ([from, to], points) = (self.ends, &mut self.points);
        points.clear();
        points.extend(steps[0].into_iter().flat_map(|step| self.sides[0].trace(step)));
        points.reverse();
        points.extend(steps[1].into_iter().flat_map(|step| self.sides[1].trace(step)));
        if self.is_flat {
            points.iter_mut().for_each(|point| point.y = from.y);
        }
        pull_tight(tree, points, level);
        if points.first() != Some(&from) {
            points.insert(0, from);
        }
        self.is_whole = steps[1].is_some();
        let last = points[points.len() - 1];
        if last != to && self.is_whole {
            points.push(level.sweep(last, to, tree.body()).map_or(to, |share| last.lerp(to, share)));
        }
    }
}

/// `point` itself if its leaf is free, and else the nearest leaf's center that `is_joined` to it.
fn free_point_near(
    tree: &mut Octree,
    point: Vec3,
    is_flat: bool,
    level: &mut dyn Level,
    is_joined: impl Fn(&mut dyn Level, Vec3) -> bool,
) -> Option<Vec3> {
    let (own, body) = (tree.leaf_at(point), tree.body());
    // A small cube that is mostly under a terrain counts as free, so the level has the last word.
    if tree.content(own, level) != Content::Blocked && !level.fills(point, body) {
        return Some(point);
    }
    let all =
        (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1).filter(|way| !is_flat || way.y == 0);
    let ways = (1..=3).flat_map(|axes| all.clone().filter(move |way| way.length_squared() == axes));
    let reach = (tree.body().half_size().max_element() / tree.leaf()) as i32 + 3;
    (1..=reach).flat_map(|leaves| ways.clone().map(move |way| way * leaves)).find_map(|offset| {
        let cell = Cell { at: own.at + offset, size: 0 };
        let centre = tree.cube(cell).0;
        let centre = if is_flat { centre.with_y(point.y) } else { centre };
        (tree.content(cell, level) != Content::Blocked && !level.fills(centre, body) && is_joined(level, centre))
            .then_some(centre)
    })
}

/// Drops the corners that a straight line can skip, and moves the rest inwards.
fn pull_tight(tree: &mut Octree, points: &mut Vec<Vec3>, level: &mut dyn Level) {
    for pull in PULLS {
        drop_corners(tree, points, level);
        for index in 1..points.len().saturating_sub(1) {
            let [before, corner, after] = [points[index - 1], points[index], points[index + 1]];
            let share = before.distance(corner) / (before.distance(corner) + corner.distance(after)).max(f32::EPSILON);
            let nearer = corner.lerp(before.lerp(after, share), pull);
            if tree.is_straight(before, nearer, level) && tree.is_straight(nearer, after, level) {
                points[index] = nearer;
            }
        }
    }
}

/// From each corner that it keeps, it tries the last, and then those ever nearer by halves.
fn drop_corners(tree: &mut Octree, points: &mut Vec<Vec3>, level: &mut dyn Level) {
    let mut kept = 0;
    while kept + 2 < points.len() {
        let (mut seen, mut hidden, mut tried) = (kept + 1, points.len(), points.len() - 1);
        while tried > seen {
            *(if tree.is_straight(points[kept], points[tried], level) { &mut seen } else { &mut hidden }) = tried;
            tried = seen.midpoint(hidden);
        }
        points.drain(kept + 1..seen);
        kept += 1;
    }
}
