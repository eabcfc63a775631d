//! A better estimate for A* on large maps: distances to a few landmarks, and the triangle inequality (ALT).
//!
//! A straight line knows nothing of walls, so a search floods every room that faces the goal. If one place is 90 m from a
//! landmark and another 20 m, the way between them is at least 70 m, whatever the straight line says.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::search::{Search, SearchStatus};
use super::{BodyShape, Jumps, Mesh, Spot};

/// The landmarks come in this many groups of four, which are measured together.
const GROUPS: usize = 2;

/// For one triangle and four landmarks: the last corner of the way from each, and what it costs up to there.
#[derive(Clone, Copy)]
struct Corners {
    x: Vec4,
    z: Vec4,
    cost: Vec4,
}

/// What the way from a place to each landmark costs. NaN where that is not known.
pub(super) type Distances = [Vec4; GROUPS];

/// The table for one version of a mesh and one set of layers.
#[derive(Default)]
pub struct Landmarks {
    made_for: Option<(u64, u32)>,
    triangles: Vec<[Corners; GROUPS]>,
    count: usize,
    /// Every way costs the same in both directions.
    is_symmetric: bool,
}

impl Landmarks {
    pub(super) fn fit(&self, mesh: &Mesh, layers: u32) -> bool {
        self.made_for == Some((mesh.version, layers))
    }

    /// `rate` is the triangle's travel cost.
    #[inline]
    pub(super) fn distances(&self, triangle: usize, point: Vec2, rate: f32) -> Distances {
        self.triangles[triangle].map(|Corners { x, z, cost }| {
            let (x, z) = (x - point.x, z - point.y);
            cost + (x * x + z * z).sqrt() * rate
        })
    }

    /// No way from one place to another costs less.
    #[inline]
    pub(super) fn least_cost(&self, from: Distances, to: Distances) -> f32 {
        let gaps =
            from.into_iter().zip(to).map(|(from, to)| if self.is_symmetric { (from - to).abs() } else { from - to });
        gaps.fold(Vec4::ZERO, |most, gap| Vec4::select(gap.cmpgt(most), gap, most)).max_element()
    }
}

/// Fills a [`Landmarks`] table, a little at a time. Each landmark is as far as can be from those before it.
#[derive(Default)]
pub struct LandmarkBuilder {
    search: Search,
    is_at_work: bool,
}

impl LandmarkBuilder {
    /// Starts a table for the part of the mesh that leads to `near`, unless the mesh has one already.
    pub fn start(&mut self, table: &mut Landmarks, mesh: &Mesh, near: Spot, layers: u32) {
        if table.made_for.is_some_and(|made_for| made_for.0 == mesh.version) {
            return;
        }
        let unknown = Corners { x: Vec4::ZERO, z: Vec4::ZERO, cost: Vec4::NAN };
        let is_symmetric = mesh.links.given.iter().all(|link| link.bidirectional)
            && mesh.patches.iter().all(|it| it.enter_cost == 0.0);
        *table = Landmarks { made_for: Some((mesh.version, layers)), triangles: Vec::new(), count: 0, is_symmetric };
        table.triangles.resize(mesh.triangle_count, [unknown; GROUPS]);
        let first =
            mesh.nearest_reachable(near, mesh.patch_tree.bounds().low, layers, &Jumps::default()).unwrap_or(near);
        self.search.start(mesh, first, None, layers, BodyShape::default());
        self.is_at_work = true;
    }

    /// Expands at most `most_nodes` triangles. Returns whether there is more to do.
    pub fn advance(&mut self, table: &mut Landmarks, mesh: &Mesh, most_nodes: u32) -> bool {
        let Some((_, layers)) = table.made_for.filter(|made_for| self.is_at_work && made_for.0 == mesh.version) else {
            return false;
        };
        if matches!(self.search.advance(mesh, &[], None, most_nodes), SearchStatus::Unfinished) {
            return true;
        }
        let (group, lane, mut farthest) = (table.count / 4, table.count % 4, (0.0, None));
        for (slot, patch) in (0..).zip(&mesh.patches) {
            for (triangle, own) in (0..).zip(&patch.triangles) {
                let Some((corner, cost)) = self.search.last_corner(mesh, slot, triangle) else { continue };
                let index = (patch.first_triangle + triangle) as usize;
                let corners = &mut table.triangles[index][group];
                (corners.x[lane], corners.z[lane], corners.cost[lane]) = (corner.x, corner.y, cost);
                let point = own.corners.iter().sum::<Vec3>() / 3.0;
                let distances = table.distances(index, point.xz(), patch.travel_cost);
                let nearest = distances.iter().flat_map(Vec4::to_array).fold(f32::INFINITY, f32::min);
                if nearest > farthest.0 {
                    farthest = (nearest, Some(Spot { point, patch: slot, stamp: patch.stamp, triangle }));
                }
            }
        }
        table.count += 1;
        let next = farthest.1.filter(|_| table.count < 4 * GROUPS);
        next.into_iter().for_each(|next| self.search.start(mesh, next, None, layers, BodyShape::default()));
        self.is_at_work = next.is_some();
        self.is_at_work
    }
}
