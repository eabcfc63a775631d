//! Regions that move as a whole: a ship, a train, or everything when the world's origin is shifted.
//!
//! Their triangles keep their numbers, so spots and paths on them need only be moved too.

use glam::{Affine3A, DAffine3, Vec3};

use super::bounds::{Bounds, BoundsTree};
use super::patch::Patch;
use super::triangle::Triangle;
use super::{Mesh, Spot};

/// A place within this many meters of a moving region goes with it, unless another region is nearer.
const ABOARD: f32 = 3.0;
/// A region that moves further than this many meters at once has not traveled: the world was shifted.
const LEAP: f32 = 5.0;

/// A move and a turn. It has double precision, since it is applied to the same points in every frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Displacement(DAffine3);

impl Displacement {
    pub fn between(before: Affine3A, after: Affine3A) -> Self {
        Self(after.as_daffine3() * before.as_daffine3().inverse())
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        self.0.transform_point3(point.as_dvec3()).as_vec3()
    }

    /// A level vector stays level, and keeps its length.
    pub fn direction(&self, vector: Vec3) -> Vec3 {
        let level = vector.with_y(0.0);
        let turned = self.0.transform_vector3(level.as_dvec3()).as_vec3().with_y(0.0);
        (turned.normalize_or_zero() * level.length()).with_y(vector.y)
    }

    pub fn is_leap_at(&self, point: Vec3) -> bool {
        self.point(point).distance(point) > LEAP
    }
}

/// How each region of a mesh moves in one frame.
pub struct Shift {
    /// By patch.
    moves: Vec<Option<Displacement>>,
    /// Round all that they carry.
    reach: Bounds,
    has_leap: bool,
}

impl Shift {
    /// `of_region` takes the id that the region was given with.
    pub fn new(mesh: &Mesh, of_region: impl Fn(u64) -> Option<Displacement>) -> Self {
        let (mut reach, mut has_leap) = (Bounds::EMPTY, false);
        let of_patch = |patch: &Patch| {
            let (by, bounds) =
                (of_region(patch.region).filter(|_| !patch.triangles.is_empty())?, patch.triangle_tree.bounds());
            reach = reach.with(bounds.grown(Vec3::splat(ABOARD)));
            has_leap |= by.is_leap_at(bounds.low.midpoint(bounds.high));
            Some(by)
        };
        Self { moves: mesh.patches.iter().map(of_patch).collect(), reach, has_leap }
    }

    pub fn of_spot(&self, spot: Spot) -> Option<Displacement> {
        *self.moves.get(spot.patch as usize)?
    }

    pub fn spot(&self, spot: Spot) -> Spot {
        self.of_spot(spot).map_or(spot, |by| Spot { point: by.point(spot.point), ..spot })
    }

    /// What carries a place. The mesh must not have been moved yet.
    pub fn at(&self, mesh: &Mesh, point: Vec3) -> Option<Displacement> {
        if !self.has_leap && point.clamp(self.reach.low, self.reach.high.max(self.reach.low)) != point {
            return None;
        }
        self.of_spot(mesh.nearest_within(point, if self.has_leap { f32::INFINITY } else { ABOARD }, u32::MAX)?)
    }
}

impl Mesh {
    /// Moves regions, and the links on them. Returns whether that has made or broken a join between two regions.
    pub fn apply(&mut self, shift: &Shift) -> bool {
        let mut links = std::mem::take(&mut self.links.given);
        for end in links.iter_mut().flat_map(|link| &mut link.ends) {
            *end = shift.at(self, *end).map_or(*end, |by| by.point(*end));
        }
        let (mut areas, joins) = (Vec::new(), self.count_joins());
        for (patch, by) in self.patches.iter_mut().zip(&shift.moves) {
            let Some(by) = by else { continue };
            areas.push(patch.triangle_tree.bounds());
            for triangle in &mut patch.triangles {
                let beyond = triangle.beyond;
                *triangle = Triangle::new(triangle.corners.map(|corner| by.point(corner)));
                triangle.beyond = beyond;
            }
            let (mut triangle_tree, mut rim_tree) =
                (std::mem::take(&mut patch.triangle_tree), std::mem::take(&mut patch.rim_tree));
            triangle_tree.refit(|triangle| Bounds::of(&patch.triangles[triangle as usize].corners));
            rim_tree.refit(|rim| Bounds::of(&patch.ends(&patch.rims[rim as usize])));
            areas.push(triangle_tree.bounds());
            (patch.triangle_tree, patch.rim_tree) = (triangle_tree, rim_tree);
            self.regions
                .get_mut(&patch.region)
                .into_iter()
                .flat_map(|region| &mut region.vertices)
                .for_each(|vertex| *vertex = by.point(*vertex));
        }
        let filled = (0..).zip(&self.patches).filter(|(_, patch)| !patch.triangles.is_empty());
        let mut moves = filled.clone().map(|(slot, _)| shift.moves[slot as usize]);
        let is_as_one = moves.next().is_none_or(|first| moves.all(|by| by == first));
        self.patch_tree = BoundsTree::new(filled.map(|(slot, patch)| (slot, patch.triangle_tree.bounds())));
        if !is_as_one {
            self.sew(&areas);
            self.components.take();
        }
        (self.links.given, self.version) = (links, self.version + 1);
        self.join_links();
        self.count_joins() != joins
    }

    /// How many patches have an open seam, and how many links are joined.
    fn count_joins(&self) -> [usize; 2] {
        let is_joined = |patch: &&Patch| patch.rims.iter().flat_map(|rim| &rim.seams).any(|seam| seam.end > seam.start);
        [self.patches.iter().filter(is_joined).count(), self.links.directed[0].len()]
    }
}
