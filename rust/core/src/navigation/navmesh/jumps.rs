//! Finding where one kind of body can jump and drop, from the borders of the mesh.
//!
//! Each border is sampled. From a sample it looks across for a facing border that is no higher, and straight down for a
//! floor. The lower end is set back until the arc clears the ledge. An arc is the same both ways, so one test serves for
//! the drop and for the jump up.

use std::sync::Arc as Shared;

use foldhash::{HashMap, HashSet};
use glam::{IVec3, Vec3, Vec3Swizzles};

use super::bounds::Bounds;
use super::links::DirectedLink;
use super::{Border, Mesh, Shift, Spot};
use crate::navigation::OffMesh;
use crate::navigation::arc::Arc;
use crate::navigation::level::{Hull, Level};

/// Meters between two samples of a border, and the size of the cells by which jumps count as the same.
const SPACING: f32 = 1.75;
/// The mesh floats up to this many meters over the ground.
const FLOAT: f32 = 0.6;
/// A bake's cells and simplifying move a border by about this many meters.
const RAGGED: f32 = 0.3;
/// A jump leaves and meets the mesh within the angle of this cosine from straight on.
const SQUARE: f32 = 0.5;
/// A jump costs this many times its length, and this many meters more.
const COST_RATE: f32 = 1.5;
const TOLL: f32 = 2.0;
/// How many landings are tried from one sample.
const MOST_LANDINGS: usize = 3;
/// Meters by which a height may be over a limit.
const SLACK: f32 = 0.03;

/// A body and its limits, in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jumper {
    pub height: f32,
    /// The widest gap, between the ledges themselves.
    pub distance: f32,
    pub drop: f32,
    pub step: f32,
    pub body: Hull,
    pub layers: u32,
}

impl Jumper {
    fn may(&self, rise: f32) -> bool {
        (-self.drop.max(self.step) - SLACK..=self.height.max(self.step) + SLACK).contains(&rise)
    }

    fn deepest(&self) -> f32 {
        self.height.max(self.drop).max(self.step) + FLOAT
    }

    /// How far a border is from its ledge or wall.
    fn inset(&self, border: &Border) -> f32 {
        if border.inset.is_finite() { border.inset } else { self.body.radius }
    }
}

/// The jumps of one [`Jumper`] on one mesh.
#[derive(Clone, Default)]
pub struct Jumps {
    /// One that is on no layer has been dropped.
    pub(super) links: Vec<DirectedLink>,
    /// The last that starts in each triangle, and for each the one before it. Sorting them would take a whole frame.
    last_in: HashMap<(u32, u32), usize>,
    earlier: Vec<Option<usize>>,
    /// One for each pair of components that they join.
    pub(super) bridges: Vec<[Spot; 2]>,
}

impl Jumps {
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// Where each starts and ends, on the mesh.
    pub fn ends(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.links.iter().filter(|link| link.layers != 0).map(|link| link.ends.map(|end| end.point))
    }

    /// The indices of those that start in a triangle.
    #[inline]
    pub(super) fn starting_in(&self, triangle: (u32, u32)) -> impl Iterator<Item = usize> {
        std::iter::successors(self.last_in.get(&triangle).copied(), |&index| self.earlier[index])
    }

    fn add(&mut self, link: DirectedLink) {
        self.earlier.push(self.last_in.insert(link.ends[0].key(), self.links.len()));
        self.links.push(link);
    }

    fn carry(&mut self, shift: &Shift) {
        let carry = |ends: &mut [Spot; 2]| {
            *ends = ends.map(|end| shift.spot(end));
            shift.of_spot(ends[0]) == shift.of_spot(ends[1])
        };
        self.links.iter_mut().for_each(|link| link.layers *= u32::from(carry(&mut link.ends)));
        self.bridges.retain_mut(carry);
    }
}

/// A place on a border.
#[derive(Clone, Copy)]
struct Ledge {
    point: Vec3,
    /// Into the mesh.
    normal: Vec3,
    inset: f32,
}

/// Finds a mesh's [`Jumps`], one sample at a time.
pub struct JumpFinder {
    pub jumper: Jumper,
    /// Empty until all are found.
    pub jumps: Shared<Jumps>,
    /// Those that have yet to be looked at. `None` before the start.
    ledges: Option<Vec<Ledge>>,
    found: Jumps,
    tried: HashSet<[IVec3; 2]>,
    joined: HashSet<[Option<u32>; 2]>,
    landings: Vec<Ledge>,
}

impl JumpFinder {
    pub fn new(jumper: Jumper) -> Self {
        let (jumps, found, tried, joined, landings) = Default::default();
        Self { jumper, jumps, ledges: None, found, tried, joined, landings }
    }

    pub fn is_finished(&self) -> bool {
        self.ledges.as_ref().is_some_and(Vec::is_empty)
    }

    /// Call it before the mesh is moved. A jump between parts that move differently is dropped.
    pub fn carry(&mut self, mesh: &Mesh, shift: &Shift) {
        Shared::make_mut(&mut self.jumps).carry(shift);
        self.found.carry(shift);
        for ledge in self.ledges.iter_mut().flatten() {
            if let Some(by) = shift.at(mesh, ledge.point) {
                (ledge.point, ledge.normal) = (by.point(ledge.point), by.direction(ledge.normal));
            }
        }
    }

    /// Looks at one more sample. Returns whether that was the last.
    pub fn advance(&mut self, mesh: &Mesh, level: &mut dyn Level) -> bool {
        let jumper = self.jumper;
        if let Some(ledge) = self.ledges.get_or_insert_with(|| sample_borders(mesh, &jumper)).pop() {
            self.look_from(ledge, mesh, level);
        }
        if self.is_finished() {
            let found = std::mem::take(&mut self.found);
            (self.jumps, self.tried, self.joined) = (Shared::new(found), HashSet::default(), HashSet::default());
        }
        self.is_finished()
    }

    fn look_from(&mut self, ledge: Ledge, mesh: &Mesh, level: &mut dyn Level) {
        let (jumper, mut landings) = (self.jumper, std::mem::take(&mut self.landings));
        landings.clear();
        let reach = 2.0 * ledge.inset + jumper.distance.max(RAGGED) + 2.0 * RAGGED;
        mesh.borders_near(ledge.point, reach, jumper.deepest(), jumper.layers, |border| {
            let point = border.nearest(ledge.point);
            let way = (point - ledge.point).with_y(0.0).normalize_or(border.normal);
            if point.y < ledge.point.y + RAGGED && way.dot(ledge.normal) < -SQUARE && way.dot(border.normal) > SQUARE {
                landings.push(Ledge { point, normal: border.normal, inset: jumper.inset(&border) });
            }
        });
        let beyond = ledge.point - ledge.normal * (ledge.inset + jumper.body.radius + RAGGED);
        let under = mesh.floor_under(beyond - Vec3::Y * jumper.step, jumper.deepest(), jumper.layers);
        landings.extend(under.map(|spot| Ledge {
            point: spot.point,
            normal: -ledge.normal,
            inset: jumper.body.radius,
        }));
        landings.sort_by(|a, b| {
            a.point.xz().distance(ledge.point.xz()).total_cmp(&b.point.xz().distance(ledge.point.xz()))
        });
        let mut floors = [f32::INFINITY; MOST_LANDINGS];
        for landing in &landings {
            let Some(free) = floors.iter().position(|floor| floor.is_infinite()) else { break };
            if floors.iter().all(|floor| (floor - landing.point.y).abs() > FLOAT) {
                floors[free] = landing.point.y;
                let mut cells = [ledge.point, landing.point].map(|end| (end / SPACING).floor().as_ivec3());
                cells.sort_by_key(IVec3::to_array);
                if self.tried.insert(cells) {
                    self.try_jump([ledge, *landing], mesh, level);
                }
            }
        }
        self.landings = landings;
    }

    fn try_jump(&mut self, ledges: [Ledge; 2], mesh: &Mesh, level: &mut dyn Level) -> Option<()> {
        let (jumper, [a, b]) = (self.jumper, ledges.map(|ledge| ledge.point));
        let [start, end] =
            [mesh.nearest_within(a, RAGGED, jumper.layers)?, mesh.nearest_within(b, RAGGED, jumper.layers)?];
        if mesh.reaches(start, end, jumper.layers) {
            return None;
        }
        let grounds = [on_ground(a, level)?, on_ground(b, level)?];
        let (rise, (way, length)) = (grounds[1].y - grounds[0].y, (b - a).with_y(0.0).normalize_and_length());
        let least = if rise.abs() > jumper.step { 2.0 * RAGGED } else { 0.0 };
        let gap = length - ledges[0].inset - ledges[1].inset - RAGGED;
        if !(jumper.may(rise) || jumper.may(-rise))
            || gap > jumper.distance.max(least)
            || jumper.distance + jumper.height + least == 0.0
        {
            return None;
        }
        let over = height_to_clear(grounds, &jumper, level)?;
        let is_vault = grounds.iter().all(|ground| over > ground.y);
        // The body must be over that height for the whole of a vault, and else only while it is over the higher ledge.
        let span = if is_vault { length } else { ledges[usize::from(rise > 0.0)].inset + jumper.body.radius + RAGGED };
        let clearance = Arc::clearance(length);
        let set_back = |spot: Spot, ground: Vec3, way: Vec3| {
            let needed = span * (((over - ground.y + clearance) / clearance).sqrt() - 1.0) / 2.0;
            mesh.walk(spot, spot.point + way * (needed - (length - span)).max(SLACK), jumper.layers).end
        };
        let ends = [set_back(start, grounds[0], -way), set_back(end, grounds[1], way)];
        let [from, to] = [on_ground(ends[0].point, level)?, on_ground(ends[1].point, level)?];
        let usual = Arc::over(from, to, over);
        [0.0, FLOAT]
            .into_iter()
            .find(|extra| Arc { top: usual.top + extra, ..usual }.is_clear(jumper.body, 1.0, level))?;
        let cost = from.distance(to) * COST_RATE * mesh.least_travel_cost.max(1.0) + TOLL;
        for (ends, [from, to]) in [(ends, grounds), ([ends[1], ends[0]], [grounds[1], grounds[0]])] {
            if jumper.may(over - from.y) && jumper.may(to.y - from.y) {
                self.found.add(DirectedLink { kind: OffMesh::Jump, ends, layers: u32::MAX, cost });
                let is_new = self.joined.insert(ends.map(|end| mesh.component(end, jumper.layers)));
                self.found.bridges.extend(is_new.then_some(ends));
            }
        }
        Some(())
    }
}

fn sample_borders(mesh: &Mesh, jumper: &Jumper) -> Vec<Ledge> {
    let mut ledges = Vec::new();
    mesh.borders(jumper.layers, |border| {
        let count = (border.from.distance(border.to) / SPACING).round().max(1.0);
        let points = (0..count as u32).map(|index| border.from.lerp(border.to, (index as f32 + 0.5) / count));
        ledges.extend(points.map(|point| Ledge { point, normal: border.normal, inset: jumper.inset(&border) }));
    });
    ledges
}

/// The ground under a point of the mesh.
pub fn on_ground(point: Vec3, level: &mut dyn Level) -> Option<Vec3> {
    level.ground(point + Vec3::Y * RAGGED, RAGGED + 2.0 * FLOAT).map(|height| point.with_y(height))
}

/// The height of the higher end, or of a wall between the two. `None` if that wall is too high.
fn height_to_clear([a, b]: [Vec3; 2], jumper: &Jumper, level: &mut dyn Level) -> Option<f32> {
    /// How often the range of the wall's height is halved.
    const HALVINGS: usize = 4;
    let mut is_open = |height: f32| level.ray(a.with_y(height), b.with_y(height)).is_none();
    let higher = a.y.max(b.y);
    if is_open(higher + RAGGED / 2.0) {
        return Some(higher);
    }
    let (mut shut, mut open) = (higher, higher + jumper.height + SLACK);
    if jumper.height == 0.0 || !is_open(open) {
        return None;
    }
    for _ in 0..HALVINGS {
        let middle = shut.midpoint(open);
        *(if is_open(middle) { &mut open } else { &mut shut }) = middle;
    }
    Some(open.min(higher + jumper.height))
}

impl Mesh {
    /// The highest spot within `depth` meters straight under a point.
    fn floor_under(&self, point: Vec3, depth: f32, layers: u32) -> Option<Spot> {
        let (line, mut best) = (Bounds::of(&[point, point - Vec3::Y * depth]), None::<Spot>);
        self.patch_tree.touching(line, |slot| {
            let patch = &self.patches[slot as usize];
            patch.triangle_tree.touching(line, |triangle| {
                let own = &patch.triangles[triangle as usize];
                let found = own.lift(point.xz());
                let is_higher = found.y < point.y && best.is_none_or(|best| best.point.y < found.y);
                if patch.layers & layers != 0 && is_higher && own.nearest(found).distance(found) < SLACK {
                    best = Some(Spot { point: found, patch: slot, stamp: patch.stamp, triangle });
                }
            });
        });
        best
    }
}
