//! Finding a way round what the mesh does not know: a crate, a low beam, a shut door, somebody who will not move.
//!
//! The mesh's triangles are too coarse for that, so a small A* runs on a lattice, and asks the physics engine and the crowd
//! about each point. If that finds nothing, the way is closed with a [`Barrier`], and the pathfinder looks for another.

use foldhash::{HashMap, HashMapExt};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::flat_distance;
use super::ground::Gait;
use super::map::Map;
use super::mover::Mover;
use super::path::Sample;
use super::setup::Probe;
use crate::base::open_list::OpenList;
use crate::crowd::{Blocker, Capacity, Passage};
use crate::navigation::navmesh::{Barrier, Spot};

/// An obstacle is sought this many meters past the body's edge, and its far side this many meters along the path.
const LOOK_AHEAD: f32 = 1.2;
const LONGEST_OBSTACLE: f32 = 25.0;
/// Meters that a detour keeps from what it passes.
const MARGIN: f32 = 0.04;
/// The lattices that are tried, each as its spacing in radii and its most points: a fine one finds tight gaps, and a coarse
/// one long ways round. No body of that radius fits between two points.
const LATTICES: [(f32, usize); 2] = [(0.6, 300), (1.3, 700)];
/// The estimate counts this much more than the way so far. A detour need not be the shortest.
const GREED: f64 = 1.5;
/// A barrier reaches at most this many meters to each side, and this much past the mesh's border.
const WIDEST_BARRIER: f32 = 30.0;
const OVERHANG: f32 = 0.05;
/// An opening of up to this many meters is checked from side to side, before any lattice is tried.
const WIDEST_OPENING: f32 = 4.0;

/// Something on the path just ahead.
#[derive(Clone, Copy)]
pub(super) struct Obstruction {
    /// The first place on the path at which the body does not fit.
    pub first: Vec3,
    /// The first place beyond. `None` if it covers the rest of the path.
    pub rejoin: Option<Sample>,
    /// `None` for a collider.
    pub blocker: Option<Blocker>,
    /// Across the narrowest place that it covers.
    pub barrier: Option<Barrier>,
    /// It covers that place from side to side.
    pub is_sealed: bool,
}

/// A place for the body, on the ground and on the mesh.
#[derive(Clone, Copy)]
struct Stand {
    feet: Vec3,
    spot: Option<Spot>,
}

/// What one agent can find out about the places near it.
pub(super) struct Surroundings<'a, P> {
    mover: &'a Mover,
    map: &'a Map,
    gait: Gait,
    is_jammed: bool,
    probe: &'a mut P,
}

impl Surroundings<'_, ()> {
    /// A barrier that closes a passage.
    pub fn barrier_in(map: &Map, passage: &Passage, layers: u32) -> Barrier {
        let (entry, across) = (passage.entry.point, lift(passage.entry.direction.perp()));
        match map.mesh.nearest(entry, layers).filter(|_| passage.capacity != Capacity::Link) {
            Some(spot) => barrier_across(map, spot, across, layers),
            None => Barrier(
                [1.0, -1.0].map(|side| entry.midpoint(passage.exit.point).with_y(entry.y) + across * side * OVERHANG),
            ),
        }
    }
}

impl<'a, P: Probe> Surroundings<'a, P> {
    /// With `is_jammed`, agents that are not getting anywhere count as obstacles too.
    pub fn of(mover: &'a Mover, map: &'a Map, is_jammed: bool, probe: &'a mut P) -> Self {
        Self { mover, map, gait: mover.gait(map, true), is_jammed, probe }
    }

    fn start(&self) -> Stand {
        Stand { feet: self.mover.feet, spot: self.mover.spot }
    }

    fn spacing(&self) -> f32 {
        self.gait.radius.max(0.1)
    }

    /// Where a short walk towards `to` ends, and whether the ground there can be stepped to.
    fn step(&mut self, from: Stand, to: Vec3) -> (Stand, bool) {
        self.stand_at(from, self.step_on_mesh(from, to).spot, to)
    }

    /// The same, for a place whose spot is known.
    fn stand_at(&mut self, from: Stand, spot: Option<Spot>, to: Vec3) -> (Stand, bool) {
        let rise = spot.zip(from.spot).map_or(0.0, |(to, from)| to.point.y - from.point.y);
        let guess = spot.map_or(to, |spot| spot.point).with_y(from.feet.y + rise);
        let reach = self.gait.step_height + flat_distance(from.feet, guess);
        let is_walker = self.mover.is_solid() && !self.mover.is_flying();
        let ground = is_walker.then(|| self.probe.ground(guess.with_y(from.feet.y + reach), 2.0 * reach)).flatten();
        let Some(ground) = ground else { return (Stand { feet: guess, spot }, true) };
        let slope = ground.normal.xz().length() / ground.normal.y.max(0.1);
        let allowed = self.gait.step_height + rise.max(slope.min(1.0) * flat_distance(from.feet, guess));
        let is_low = ground.point.y - from.feet.y <= if ground.fixed { allowed } else { rise.max(0.0) + 2.0 * MARGIN };
        (Stand { feet: if is_low { ground.point } else { guess }, spot }, is_low)
    }

    fn blocker_at(&self, stand: Stand) -> Option<Blocker> {
        self.map.crowd.blocker_at(self.mover.avoidance.place?, stand.feet, self.is_jammed)
    }

    fn fits(&mut self, stand: Stand, margin: f32) -> bool {
        let low = self.mover.body.ground.highest_within(2.0 * self.gait.radius).max(self.gait.step_height);
        self.blocker_at(stand).is_none()
            && (!self.mover.is_solid() || self.probe.is_clear(stand.feet, low..self.gait.height, margin))
    }

    /// Where a short walk towards `to` ends, if the body can go there.
    fn open_step(&mut self, from: Stand, to: Vec3, margin: f32) -> Option<Stand> {
        let (stand, is_low) = self.step(from, to);
        (is_low && self.fits(stand, margin)).then_some(stand)
    }

    fn is_open_line(&mut self, from: Stand, to: Vec3) -> bool {
        let count = (flat_distance(from.feet, to) / self.spacing()).ceil();
        let end = (1..=count as u32)
            .try_fold(from, |at, step| self.open_step(at, from.feet.lerp(to, step as f32 / count), MARGIN));
        end.is_some_and(|end| flat_distance(end.feet, to) < MARGIN && (end.feet.y - to.y).abs() < self.gait.height)
    }

    /// Follows the path to see what is on it.
    pub fn find_obstruction(&mut self) -> Option<Obstruction> {
        let (mover, spacing) = (self.mover, self.spacing() / 2.0);
        let (path, mut at, mut found) = (&mover.journey.path, self.start(), None::<Obstruction>);
        let length = (path.remaining(mover.feet) - mover.journey.go.within + spacing).min(LONGEST_OBSTACLE);
        let (mut narrowest, mut last_blocked) = (None::<(Stand, Barrier)>, 0.0);
        for sample in path.samples(mover.feet, spacing, spacing).take_while(|sample| sample.distance < length) {
            // A straight walk from the last sample would stop at a corner between the two.
            let locate =
                |spot: Spot| self.map.mesh.locate(sample.point.with_y(spot.point.y), 1.0, mover.navigation.layers);
            let (stand, is_low) = self.stand_at(at, at.spot.and_then(locate), sample.point);
            at = stand;
            // The body may be touching a wall beside it, which is not in its way.
            if is_low && self.fits(stand, if found.is_some() { MARGIN } else { -MARGIN / 2.0 }) {
                match &mut found {
                    None if sample.distance > mover.crowd_radius() + LOOK_AHEAD => break,
                    None => {}
                    Some(found) => {
                        found.rejoin = Some(Sample { point: stand.feet, ..sample });
                        if sample.distance > last_blocked + self.gait.radius {
                            break;
                        }
                    }
                }
                continue;
            }
            let blocker = self.blocker_at(stand);
            found
                .get_or_insert(Obstruction {
                    first: stand.feet,
                    rejoin: None,
                    blocker,
                    barrier: None,
                    is_sealed: false,
                })
                .rejoin = None;
            last_blocked = sample.distance;
            for turn in [Vec2::new(0.0, 1.0), Vec2::new(0.5, 0.87), Vec2::new(-0.5, 0.87)] {
                let across = stand.spot.map(|spot| {
                    barrier_across(self.map, spot, lift(sample.direction.rotate(turn)), mover.navigation.layers)
                });
                if let Some(barrier) = across.filter(|new| narrowest.is_none_or(|known| width(new) < width(&known.1))) {
                    narrowest = Some((stand, barrier));
                }
            }
        }
        let is_sealed = narrowest.is_some_and(|(stand, barrier)| self.is_sealed(stand, barrier));
        found.map(|found| Obstruction {
            barrier: narrowest.filter(|_| found.rejoin.is_some()).map(|it| it.1),
            is_sealed,
            ..found
        })
    }

    fn is_sealed(&mut self, stand: Stand, barrier: Barrier) -> bool {
        let count = (2.0 * width(&barrier) / self.spacing()).ceil();
        let mut points = (0..=count as u32).map(|step| barrier.0[0].lerp(barrier.0[1], step as f32 / count));
        width(&barrier) < WIDEST_OPENING && points.all(|point| self.open_step(stand, point, 0.0).is_none())
    }

    /// Whether what blocks a place leaves room under it.
    pub fn is_overhead(&mut self, feet: Vec3) -> bool {
        let low = self.gait.step_height;
        self.mover.is_solid()
            && self.probe.is_clear(feet, low..low.midpoint(self.gait.height), -MARGIN)
            && !self.probe.is_clear(feet, low.midpoint(self.gait.height)..self.gait.height, 0.0)
    }

    /// Whether the mesh itself has no room for the body near a place.
    pub fn is_too_narrow(&self, feet: Vec3) -> bool {
        let (mesh, layers) = (&self.map.mesh, self.mover.navigation.layers);
        let samples = self.mover.journey.path.samples(feet, 0.0, self.spacing());
        let near = samples.take_while(|sample| sample.distance < 3.0 * self.spacing());
        near.filter_map(|sample| mesh.nearest(sample.point, layers))
            .any(|spot| !mesh.clear_of_walls(spot, self.mover.info.shape, layers).1)
    }

    /// The corners of a free way to `goal`, which is the last of them. They are on the mesh, if there is one.
    pub fn find_detour(&mut self, goal: Vec3) -> Option<Vec<Vec3>> {
        let radius = self.spacing();
        let mut stands = LATTICES.into_iter().find_map(|(radii, most)| self.search(goal, radii * radius, most))?;
        let mut index = 1;
        while index + 1 < stands.len() {
            if self.is_open_line(stands[index - 1], stands[index + 1].feet) {
                stands.remove(index);
            } else {
                index += 1;
            }
        }
        Some(stands[1..].iter().map(|stand| stand.spot.map_or(stand.feet, |spot| spot.point)).collect())
    }

    /// A* over the points `spacing` meters apart round the body, of which it tries at most `most`.
    fn search(&mut self, goal: Vec3, spacing: f32, most: usize) -> Option<Vec<Stand>> {
        let origin = self.mover.feet;
        // Each point that was tried, and its node if the body fits there.
        let mut tried: HashMap<IVec2, Option<usize>> = HashMap::with_capacity(most);
        let (mut nodes, mut open) = (vec![(IVec2::ZERO, self.start())], OpenList::default());
        open.restart(most + 9, 0);
        tried.insert(IVec2::ZERO, Some(0));
        while let Some((node, cost)) = open.pop().filter(|_| tried.len() < most) {
            let (cell, stand) = nodes[node];
            if flat_distance(stand.feet, goal) < 2.0 * spacing && self.is_open_line(stand, goal) {
                let mut way: Vec<Stand> = open.trace(node).map(|node| nodes[node].1).collect();
                way.reverse();
                way.push(self.step(stand, goal).0);
                return Some(way);
            }
            for next in (0..9).map(|index| cell + IVec2::new(index % 3 - 1, index / 3 - 1)) {
                let point = origin + lift(next.as_vec2() * spacing);
                // A point just off the mesh is moved onto its border, which finds the gaps along walls.
                let is_reached = |at: &Stand| flat_distance(at.feet, point) < spacing * 0.7;
                if !is_reached(&self.step_on_mesh(stand, point)) {
                    continue;
                }
                let found = *tried.entry(next).or_insert_with(|| {
                    let there = self.open_step(stand, point, MARGIN)?;
                    nodes.push((next, there));
                    Some(nodes.len() - 1)
                });
                if let Some(found) = found {
                    let feet = nodes[found].1.feet;
                    open.offer_step(found, node, cost + f64::from(stand.feet.distance(feet)), || {
                        f64::from(feet.distance(goal)) * GREED
                    });
                }
            }
        }
        None
    }

    fn step_on_mesh(&self, from: Stand, to: Vec3) -> Stand {
        let spot = from.spot.map(|spot| self.map.mesh.walk(spot, to, self.mover.navigation.layers).end);
        Stand { feet: spot.map_or(to, |spot| spot.point), spot }
    }
}

fn lift(level: Vec2) -> Vec3 {
    Vec3::new(level.x, 0.0, level.y)
}

fn width(barrier: &Barrier) -> f32 {
    flat_distance(barrier.0[0], barrier.0[1])
}

/// From border to border through `spot`, along `across`.
fn barrier_across(map: &Map, spot: Spot, across: Vec3, layers: u32) -> Barrier {
    Barrier(
        [across, -across]
            .map(|way| map.mesh.walk(spot, spot.point + way * WIDEST_BARRIER, layers).end.point + way * OVERHANG),
    )
}
