//! A read-only index of the baked navigation mesh.
//!
//! The engine's queries scan every polygon of the map. Here a walk costs the triangles that it crosses, and a search
//! descends a tree of boxes. Every query takes navigation layers, and sees only the regions on one of them.

mod borders;
mod bounds;
mod patch;
mod seams;
mod snapshot;
#[cfg(test)]
pub(crate) mod tests;
mod triangle;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use glam::{IVec3, Vec3, Vec3Swizzles};

pub use self::borders::Border;
use self::bounds::BoundsTree;
use self::patch::Patch;
use self::seams::Components;
pub(crate) use self::triangle::share_along;
pub use self::walk::Walk;
use crate::base::prefetch::prefetch;
use crate::base::random::Random;

/// Points nearer to each other than this, in metres, differ only by rounding.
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
}

impl Default for Region {
    fn default() -> Self {
        Self { vertices: Vec::new(), polygons: Vec::new(), layers: 1, enabled: true, edge_connections: true }
    }
}

/// The map's rules for joining polygons, in metres.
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

/// The regions of one navigation map. Changes take effect at [`Mesh::commit`].
#[derive(Default)]
pub struct Mesh {
    regions: BTreeMap<u64, Region>,
    changed: BTreeSet<u64>,
    joining: Joining,
    version: u64,
    patches: Vec<Patch>,
    patch_tree: BoundsTree,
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

    /// Indexes the regions that have changed, and joins them to their neighbours.
    pub fn commit(&mut self) {
        if self.changed.is_empty() {
            return;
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
                if candidate.distance_squared(point) < *best {
                    *best = candidate.distance_squared(point);
                    found = Some(Spot { point: candidate, patch: slot, stamp: patch.stamp, triangle });
                }
            });
        });
        found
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
