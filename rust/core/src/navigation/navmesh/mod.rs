//! The navigation mesh that the engine has baked, indexed for walks and searches.
//!
//! The engine's queries scan every polygon of the map. Here a walk costs the triangles that it crosses, and a search
//! descends a tree of boxes. Every query takes navigation layers, and sees only the regions on one of them.

mod borders;
mod bounds;
mod clearance;
mod funnel;
mod jumps;
mod landmarks;
mod links;
mod patch;
mod seams;
mod search;
mod shift;
mod snapshot;
#[cfg(test)]
pub(crate) mod tests;
mod triangle;
mod unread;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use glam::{IVec3, Vec3, Vec3Swizzles};

pub use self::borders::Border;
use self::bounds::BoundsTree;
pub use self::clearance::BodyShape;
pub(super) use self::funnel::{Crossing, funnel};
pub use self::jumps::{JumpFinder, Jumper, Jumps, on_ground};
pub(super) use self::landmarks::LandmarkBuilder;
pub use self::links::Link;
use self::links::Links;
use self::patch::Patch;
use self::seams::Components;
pub use self::search::Barrier;
pub(super) use self::search::{Search, SearchStatus};
pub use self::shift::{Displacement, Shift};
pub(crate) use self::triangle::share_along;
use self::unread::Unread;
pub use self::walk::Walk;
use crate::base::prefetch::prefetch;
use crate::base::random::Random;

/// Points nearer to each other than this, in meters, differ only by rounding.
const TOLERANCE: f32 = 0.001;
/// How many points [`Mesh::random_point`] tries before it settles for one in a straight line.
const RANDOM_TRIES: usize = 24;

/// One navigation region, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub vertices: Vec<Vec3>,
    /// Convex, and wound either way.
    pub polygons: Vec<Vec<u32>>,
    pub layers: u32,
    pub enabled: bool,
    /// Whether its edges may join others across [`Joining::margin`].
    pub edge_connections: bool,
    /// What a path pays to come in, and then for each meter.
    pub enter_cost: f32,
    pub travel_cost: f32,
    /// How many meters its borders keep from the walls. Infinite if it is known to suit every body that uses it.
    pub inset: f32,
    /// The highest step that its bake walks over, in meters.
    pub climb: f32,
    /// The same for all the pieces of a large region, which is given in pieces so that no frame has to index it all.
    pub piece_of: Option<u64>,
}

impl Default for Region {
    fn default() -> Self {
        Self {
            vertices: Vec::new(),
            polygons: Vec::new(),
            layers: 1,
            enabled: true,
            edge_connections: true,
            enter_cost: 0.0,
            travel_cost: 1.0,
            inset: f32::INFINITY,
            climb: 0.0,
            piece_of: None,
        }
    }
}

/// The map's rules for joining polygons, in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joining {
    /// Two edges are one if their ends fall in the same cells of this size.
    pub cell_size: f32,
    pub cell_height: f32,
    /// The widest gap between two regions that can be walked across; 0 for none.
    pub margin: f32,
}

impl Default for Joining {
    fn default() -> Self {
        Self { cell_size: 0.25, cell_height: 0.25, margin: 0.25 }
    }
}

impl Joining {
    fn cell(&self) -> Vec3 {
        Vec3::new(self.cell_size.max(TOLERANCE), self.cell_height.max(TOLERANCE), self.cell_size.max(TOLERANCE))
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        (point / self.cell()).floor().as_ivec3()
    }

    /// How far apart two joined edges can be.
    fn reach(&self) -> Vec3 {
        self.cell().max(Vec3::splat(self.margin.max(0.0)))
    }
}

/// A point on the mesh, with its triangle, from which walks start without a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub point: Vec3,
    patch: u32,
    stamp: u32,
    triangle: u32,
}

impl Spot {
    /// Names its triangle, until the mesh changes.
    pub(super) fn key(self) -> (u32, u32) {
        (self.patch, self.triangle)
    }
}

/// The regions and links of one navigation map. Changes take effect at [`Mesh::commit`].
#[derive(Default)]
pub struct Mesh {
    regions: BTreeMap<u64, Region>,
    changed: BTreeSet<u64>,
    joining: Joining,
    version: u64,
    patches: Vec<Patch>,
    patch_tree: BoundsTree,
    links: Links,
    unread: Unread,
    /// The links or the unread areas have changed since the last commit.
    is_stale: bool,
    triangle_count: usize,
    least_travel_cost: f32,
    least_inset: f32,
    highest_climb: f32,
    has_uneven_costs: bool,
    /// Found when a set of layers is first asked about.
    components: OnceLock<Box<Components>>,
}

impl Mesh {
    /// Adds or replaces a region. Giving the same one again changes nothing.
    pub fn set_region(&mut self, id: u64, region: Region) {
        if self.regions.get(&id) != Some(&region) {
            self.regions.insert(id, region);
            self.changed.insert(id);
        }
    }

    pub fn remove_region(&mut self, id: u64) {
        if self.regions.remove(&id).is_some() {
            self.changed.insert(id);
        }
    }

    pub fn set_joining(&mut self, joining: Joining) {
        if self.joining != joining {
            self.joining = joining;
            self.changed.extend(self.regions.keys());
        }
    }

    /// Indexes the regions that have changed, and joins them to their neighbors. Returns whether anything had changed.
    pub fn commit(&mut self) -> bool {
        if !std::mem::take(&mut self.is_stale) && self.changed.is_empty() {
            return false;
        }
        self.version += 1;
        let (mut areas, mut free) = (Vec::new(), Vec::new());
        for (slot, patch) in self.patches.iter_mut().enumerate().rev() {
            if !patch.triangles.is_empty() && self.changed.contains(&patch.region) {
                areas.push(std::mem::take(patch).triangle_tree.bounds());
            }
            if patch.triangles.is_empty() {
                free.push(slot);
            }
        }
        for id in std::mem::take(&mut self.changed) {
            let Some(region) = self.regions.get(&id).filter(|region| region.enabled) else { continue };
            let patch = Patch::new(id, self.version as u32, region, &self.joining);
            areas.push(patch.triangle_tree.bounds());
            match free.pop() {
                Some(slot) => self.patches[slot] = patch,
                None => self.patches.push(patch),
            }
        }
        let filled = (0..).zip(&self.patches).filter(|(_, patch)| !patch.triangles.is_empty());
        self.patch_tree = BoundsTree::new(filled.map(|(slot, patch)| (slot, patch.triangle_tree.bounds())));
        self.sew(&areas);
        self.components.take();
        self.join_links();
        self.sum_up();
        true
    }

    /// Numbers the triangles, and finds what holds for the whole map.
    fn sum_up(&mut self) {
        self.triangle_count = 0;
        for patch in &mut self.patches {
            patch.first_triangle = self.triangle_count as u32;
            self.triangle_count += patch.triangles.len();
        }
        let patches = || self.patches.iter().filter(|patch| !patch.triangles.is_empty());
        let rate = patches().map(|patch| patch.travel_cost).fold(f32::INFINITY, f32::min);
        self.least_inset = patches().map(|patch| patch.inset).fold(f32::INFINITY, f32::min);
        self.highest_climb = patches().map(|patch| patch.climb).fold(0.0, f32::max);
        self.has_uneven_costs = patches().any(|patch| patch.travel_cost != rate || patch.enter_cost != 0.0)
            || self.links.directed[0].iter().any(|link| link.is_shortcut(rate));
        self.least_travel_cost = rate;
    }

    /// Whether no region or link is cheaper than another, so that a straight way is the best way.
    pub fn has_even_costs(&self) -> bool {
        !self.has_uneven_costs
    }

    /// The highest step that any region's bake walks over, in meters.
    pub fn highest_climb(&self) -> f32 {
        self.highest_climb
    }

    /// Grows with each commit that changed something.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Whether there is nothing to walk on, on any layer.
    pub fn is_empty(&self) -> bool {
        !self.patch_tree.bounds().low.is_finite()
    }

    /// Whether the spot's region is as it was when the spot was found.
    #[inline]
    pub fn holds(&self, spot: Spot) -> bool {
        self.patch_of(spot).is_some()
    }

    #[inline]
    pub(crate) fn prefetch(&self, spot: Spot) {
        self.patch_of(spot).inspect(|patch| prefetch(&patch.triangles[spot.triangle as usize]));
    }

    #[inline]
    fn patch_of(&self, spot: Spot) -> Option<&Patch> {
        let patch = self.patches.get(spot.patch as usize)?;
        (patch.stamp == spot.stamp && (spot.triangle as usize) < patch.triangles.len()).then_some(patch)
    }

    /// The nearest point in three dimensions, as the engine would give it.
    pub fn nearest(&self, point: Vec3, layers: u32) -> Option<Spot> {
        self.nearest_within(point, f32::INFINITY, layers)
    }

    pub fn nearest_within(&self, point: Vec3, distance: f32, layers: u32) -> Option<Spot> {
        self.nearest_where(point, distance, layers, |_| true)
    }

    fn nearest_where(&self, point: Vec3, distance: f32, layers: u32, suits: impl Fn(Spot) -> bool) -> Option<Spot> {
        if !point.is_finite() {
            return None;
        }
        let mut found = None;
        self.patch_tree.nearest(point, &mut (distance + TOLERANCE).max(0.0).powi(2), |slot, best| {
            let patch = &self.patches[slot as usize];
            if patch.layers & layers == 0 {
                return;
            }
            patch.triangle_tree.nearest(point, best, |triangle, best| {
                let candidate = patch.triangles[triangle as usize].nearest(point);
                let spot = Spot { point: candidate, patch: slot, stamp: patch.stamp, triangle };
                if candidate.distance_squared(point) < *best && suits(spot) {
                    (*best, found) = (candidate.distance_squared(point), Some(spot));
                }
            });
        });
        found
    }

    /// Visits each floor that is over or under a place. A place that is exactly on an edge has none.
    pub fn floors_at(&self, place: glam::Vec2, layers: u32, mut visit: impl FnMut(Spot)) {
        let line = bounds::Bounds::of(&[f32::MIN, f32::MAX].map(|y| Vec3::new(place.x, y, place.y)));
        self.patch_tree.touching(line, |slot| {
            let patch = &self.patches[slot as usize];
            if patch.layers & layers != 0 {
                patch.triangle_tree.touching(line, |triangle| {
                    let own = &patch.triangles[triangle as usize];
                    if own.covers(place) {
                        visit(Spot { point: own.lift(place), patch: slot, stamp: patch.stamp, triangle });
                    }
                });
            }
        });
    }

    /// The spot of `spot`'s triangle that is nearest to `point`.
    pub(super) fn in_triangle_of(&self, spot: Spot, point: Vec3) -> Spot {
        Spot { point: self.triangle(spot).nearest(point), ..spot }
    }

    /// The spot straight above or below a body's feet, or else the nearest. The mesh floats over the floor, so on a
    /// ramp the nearest point is off to one side.
    pub fn locate(&self, feet: Vec3, distance: f32, layers: u32) -> Option<Spot> {
        self.nearest_within(feet, distance, layers).map(|nearest| self.walk(nearest, feet, layers).end)
    }

    /// A point within `radius` along the ground that is [connected](Self::connected) to `from`. Where floors are
    /// stacked, it is on the one nearest in height.
    pub fn random_point(&self, from: Spot, radius: f32, layers: u32, random: &mut Random) -> Spot {
        if !self.holds(from) || radius.is_nan() || radius <= 0.0 {
            return from;
        }
        let all = self.patch_tree.bounds();
        let (low, high) = (all.low.max(from.point - radius), all.high.min(from.point + radius));
        let mut fallback = from;
        for _ in 0..RANDOM_TRIES {
            let mut between = |low: f32, high: f32| random.between(low.into(), high.into()) as f32;
            let aim = Vec3::new(between(low.x, high.x), from.point.y, between(low.z, high.z));
            if aim.distance(from.point) > radius {
                continue;
            }
            let straight = self.walk(from, aim, layers);
            if straight.wall.is_none() {
                return straight.end;
            }
            let under = self.locate(aim, f32::INFINITY, layers).filter(|spot| spot.point.xz() == aim.xz());
            if let Some(spot) = under.filter(|&spot| self.connected(from, spot, layers)) {
                return spot;
            }
            fallback = straight.end;
        }
        self.walk(from, from.point.midpoint(fallback.point), layers).end
    }
}

/// The level normal of an edge, towards its triangle.
fn inward(from: Vec3, to: Vec3) -> Vec3 {
    Vec3::new(from.z - to.z, 0.0, to.x - from.x).normalize_or_zero()
}
