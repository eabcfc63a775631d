//! Where regions join, and which of their pieces can reach each other.

use std::sync::OnceLock;

use glam::{Vec3, Vec3Swizzles};

use super::bounds::Bounds;
use super::patch::{Seam, label_groups};
use super::triangle::share_along;
use super::{Mesh, Spot};

/// The connected pieces of the mesh, for one set of layers.
pub(super) struct Components {
    layers: u32,
    /// Where each patch's islands start in `of_island`.
    first_island: Vec<u32>,
    of_island: Vec<u32>,
    /// Those for other layers. A chain can grow while other threads read the mesh.
    next: OnceLock<Box<Components>>,
}

impl Mesh {
    /// Whether an agent on `layers` can walk from one spot to the other. Navigation links are not counted.
    pub fn connected(&self, a: Spot, b: Spot, layers: u32) -> bool {
        self.component(a, layers).is_some_and(|component| self.component(b, layers) == Some(component))
    }

    /// A number that two spots share if they are [connected](Self::connected). It holds until the version changes.
    pub fn component(&self, spot: Spot, layers: u32) -> Option<u32> {
        let patch = self.patch_of(spot).filter(|patch| patch.layers & layers != 0)?;
        let find = || Box::new(self.find_components(layers));
        let mut known = self.components.get_or_init(find);
        while known.layers != layers {
            known = known.next.get_or_init(find);
        }
        let island = known.first_island[spot.patch as usize] + patch.islands[spot.triangle as usize];
        Some(known.of_island[island as usize])
    }

    /// The corners of every triangle on `layers`, with its [component](Self::component).
    pub fn triangles(&self, layers: u32) -> impl Iterator<Item = ([Vec3; 3], u32)> {
        (0..).zip(&self.patches).flat_map(move |(slot, patch)| {
            (0..).zip(&patch.triangles).filter_map(move |(triangle, own)| {
                let spot = Spot { point: own.corners[0], patch: slot, stamp: patch.stamp, triangle };
                Some((own.corners, self.component(spot, layers)?))
            })
        })
    }

    fn find_components(&self, layers: u32) -> Components {
        let (mut first_island, mut count) = (Vec::new(), 0);
        for patch in &self.patches {
            first_island.push(count);
            count += patch.island_count;
        }
        let island = |patch: u32, rim: u32| {
            let owner = &self.patches[patch as usize];
            first_island[patch as usize] + owner.islands[owner.rims[rim as usize].triangle as usize]
        };
        let mut neighbours = vec![Vec::new(); count as usize];
        for (index, patch) in (0..).zip(&self.patches) {
            for (rim, seams) in (0..).zip(patch.rims.iter().map(|rim| &rim.seams)) {
                for seam in seams.iter().filter(|seam| self.is_open(seam, layers) && patch.layers & layers != 0) {
                    neighbours[island(index, rim) as usize].push(island(seam.patch, seam.rim));
                }
            }
        }
        let (of_island, _) = label_groups(neighbours.len(), |island, open| open.extend(&neighbours[island]));
        Components { layers, first_island, of_island, next: OnceLock::new() }
    }

    /// Whether an agent on `layers` can walk across.
    pub(super) fn is_open(&self, seam: &Seam, layers: u32) -> bool {
        seam.end > seam.start && self.patches[seam.patch as usize].layers & layers != 0
    }

    /// Finds anew the seams of every rim that a change within `changed` can affect.
    pub(super) fn sew(&mut self, changed: &[Bounds]) {
        // A rim that gains or loses a shared edge also loses or gains its margin, which its neighbors notice.
        let mut rims = Vec::new();
        for bounds in changed {
            self.rims_touching(bounds.grown(2.0 * self.joining.reach()), |patch, rim| rims.push((patch, rim)));
        }
        rims.sort_unstable();
        rims.dedup();
        for (patch, rim) in rims {
            self.patches[patch as usize].rims[rim as usize].seams = self.find_seams(patch, rim);
        }
    }

    pub(super) fn rims_touching(&self, bounds: Bounds, mut visit: impl FnMut(u32, u32)) {
        self.patch_tree.touching(bounds, |patch| {
            self.patches[patch as usize].rim_tree.touching(bounds, |rim| visit(patch, rim));
        });
    }

    fn rim_ends(&self, patch: u32, rim: u32) -> [Vec3; 2] {
        let patch = &self.patches[patch as usize];
        patch.ends(&patch.rims[rim as usize])
    }

    fn foreign_rims_near(&self, own: u32, ends: [Vec3; 2], mut visit: impl FnMut(u32, u32)) {
        let bounds = Bounds::of(&ends).grown(self.joining.reach());
        self.patch_tree.touching(bounds, |patch| {
            if patch != own {
                self.patches[patch as usize].rim_tree.touching(bounds, |rim| visit(patch, rim));
            }
        });
    }

    /// Offers the rims of other regions whose ends are in the same cells as this one's.
    fn shared_rims(&self, own: u32, ends: [Vec3; 2], mut visit: impl FnMut(u32, u32)) {
        let [a, b] = ends.map(|end| self.joining.cell_of(end));
        self.foreign_rims_near(own, ends, |patch, rim| {
            let cells = self.rim_ends(patch, rim).map(|end| self.joining.cell_of(end));
            if cells == [b, a] || cells == [a, b] {
                visit(patch, rim);
            }
        });
    }

    /// As in the engine: a shared edge joins, and only edges that share none are joined across the margin.
    fn find_seams(&self, own: u32, own_rim: u32) -> Vec<Seam> {
        let ends = self.rim_ends(own, own_rim);
        let faces = |other: [Vec3; 2]| (ends[1] - ends[0]).xz().dot((other[1] - other[0]).xz()) < 0.0;
        let mut seams = Vec::new();
        self.shared_rims(own, ends, |patch, rim| {
            seams.push(Seam { start: 0.0, end: f32::from(faces(self.rim_ends(patch, rim))), patch, rim });
        });
        let margin = self.joining.margin;
        if seams.is_empty() && margin > 0.0 && self.patches[own as usize].edge_connections {
            self.foreign_rims_near(own, ends, |patch, rim| {
                let other = self.rim_ends(patch, rim);
                let near = runs_beside(ends, other, margin) || runs_beside(other, ends, margin);
                let beyond = &self.patches[patch as usize];
                let mut free =
                    near && beyond.edge_connections && !beyond.is_one_region_with(&self.patches[own as usize]);
                if free {
                    self.shared_rims(patch, other, |_, _| free = false);
                }
                if free {
                    let [end, start] = other.map(|point| share_along(ends[0].xz(), ends[1].xz(), point.xz()));
                    seams.push(Seam { start, end: if faces(other) { end } else { start }, patch, rim });
                }
            });
        }
        seams.sort_by(|a, b| a.start.total_cmp(&b.start));
        seams
    }
}

/// Whether some of `other` lies beside `edge`, and all of that part is within `margin` of it.
fn runs_beside([from, to]: [Vec3; 2], other: [Vec3; 2], margin: f32) -> bool {
    let shares = other.map(|point| (point - from).dot(to - from) / from.distance_squared(to));
    if shares[0].max(shares[1]) < 0.0 || shares[0].min(shares[1]) > 1.0 {
        return false;
    }
    (0..2).all(|end| {
        let share = shares[end].clamp(0.0, 1.0);
        let cut = if share == shares[end] { end as f32 } else { (share - shares[0]) / (shares[1] - shares[0]) };
        other[0].lerp(other[1], cut).distance(from.lerp(to, share)) <= margin
    })
}
