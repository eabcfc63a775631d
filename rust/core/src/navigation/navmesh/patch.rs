//! One region, indexed. It is built alone, so a region that moves costs nothing in the others.

use glam::{IVec3, Vec3, Vec3Swizzles};

use super::bounds::{Bounds, BoundsTree};
use super::triangle::{Beyond, Triangle};
use super::{Joining, Region, TOLERANCE};

/// An edge with no neighbor in its own region.
pub(super) struct Rim {
    pub triangle: u32,
    pub edge: u8,
    /// In order of their starts.
    pub seams: Vec<Seam>,
}

/// A stretch of a rim that leads into another region.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    /// Shares of the rim's length. They are equal where regions are joined but no straight walk leads across.
    pub start: f32,
    pub end: f32,
    pub patch: u32,
    pub rim: u32,
}

/// The default is a free slot, which is on no layer.
#[derive(Default)]
pub(super) struct Patch {
    pub region: u64,
    /// The version of the mesh in which this was built.
    pub stamp: u32,
    pub layers: u32,
    pub edge_connections: bool,
    pub enter_cost: f32,
    pub travel_cost: f32,
    pub inset: f32,
    pub climb: f32,
    piece_of: Option<u64>,
    /// How many triangles the patches before it have.
    pub first_triangle: u32,
    pub triangles: Vec<Triangle>,
    pub triangle_tree: BoundsTree,
    pub rims: Vec<Rim>,
    pub rim_tree: BoundsTree,
    /// For each triangle, which of the region's separate pieces it is in.
    pub islands: Vec<u32>,
    pub island_count: u32,
}

impl Patch {
    pub fn new(id: u64, stamp: u32, region: &Region, joining: &Joining) -> Self {
        let mut triangles = triangulate(region);
        let edges = (0..triangles.len() as u32).flat_map(|triangle| (0..3).map(move |edge| (triangle, edge)));
        // Exact matches come first, so that small triangles within one cell keep their true neighbors.
        let exact = |point: Vec3| IVec3::from_array((point + 0.0).to_array().map(|axis| axis.to_bits() as i32));
        let loose = pair_edges(&mut triangles, edges.collect(), exact);
        let loose = pair_edges(&mut triangles, loose, |point| joining.cell_of(point));
        let mut rims = Vec::with_capacity(loose.len());
        for (triangle, edge) in loose {
            triangles[triangle as usize].beyond[usize::from(edge)] = Beyond::Rim(rims.len() as u32);
            rims.push(Rim { triangle, edge, seams: Vec::new() });
        }
        let (islands, island_count) = find_islands(&triangles);
        let mut patch = Self {
            region: id,
            stamp,
            layers: region.layers,
            edge_connections: region.edge_connections,
            enter_cost: region.enter_cost.max(0.0),
            travel_cost: region.travel_cost.max(0.0),
            inset: region.inset,
            climb: region.climb,
            piece_of: region.piece_of,
            first_triangle: 0,
            triangle_tree: BoundsTree::new((0..).zip(triangles.iter().map(|triangle| Bounds::of(&triangle.corners)))),
            triangles,
            rims,
            rim_tree: BoundsTree::default(),
            islands,
            island_count,
        };
        patch.rim_tree = BoundsTree::new((0..).zip(patch.rims.iter().map(|rim| Bounds::of(&patch.ends(rim)))));
        patch
    }

    /// Whether two patches are pieces of one region.
    pub fn is_one_region_with(&self, other: &Self) -> bool {
        self.piece_of.is_some() && self.piece_of == other.piece_of
    }

    pub fn ends(&self, rim: &Rim) -> [Vec3; 2] {
        self.triangles[rim.triangle as usize].edge(usize::from(rim.edge))
    }
}

/// Fans of triangles, all wound the same way. Polygons with a missing or senseless vertex are left out.
fn triangulate(region: &Region) -> Vec<Triangle> {
    let mut fans = Vec::new();
    let mut corners = Vec::new();
    for polygon in &region.polygons {
        corners.clear();
        corners.extend(polygon.iter().filter_map(|&i| region.vertices.get(i as usize)).filter(|at| at.is_finite()));
        if corners.len() == polygon.len() && corners.len() >= 3 {
            let fan = corners[1..].windows(2).map(|pair: &[Vec3]| [corners[0], pair[0], pair[1]]);
            fans.extend(fan.filter(|[a, b, c]| a != b && b != c && c != a));
        }
    }
    let area = |[a, b, c]: [Vec3; 3]| (b - a).xz().perp_dot((c - a).xz());
    let usual: f32 = fans.iter().copied().map(area).sum();
    let wind = |[a, b, c]: [Vec3; 3]| {
        // The sign of a sliver's area is noise, so it turns as the rest of its region does.
        let own = area([a, b, c]);
        let sliver = own.abs() <= TOLERANCE * a.distance(b).max(a.distance(c));
        Triangle::new(if (if sliver { usual } else { own }) < 0.0 { [a, c, b] } else { [a, b, c] })
    };
    fans.into_iter().map(wind).collect()
}

/// Joins edges that run opposite ways between the same two keys, and returns the rest.
fn pair_edges(triangles: &mut [Triangle], edges: Vec<(u32, u8)>, key: impl Fn(Vec3) -> IVec3) -> Vec<(u32, u8)> {
    let keyed = edges.into_iter().map(|(triangle, edge)| {
        let [a, b] = triangles[triangle as usize].edge(usize::from(edge)).map(|end| key(end).to_array());
        ((a.min(b), a.max(b)), a < b, triangle, edge)
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_unstable();
    let mut loose = Vec::new();
    for group in keyed.chunk_by(|a, b| a.0 == b.0) {
        let (first, last) = (group[0], group[group.len() - 1]);
        let mut rest = group;
        if first.1 != last.1 && first.2 != last.2 {
            triangles[first.2 as usize].beyond[usize::from(first.3)] = Beyond::Triangle(last.2);
            triangles[last.2 as usize].beyond[usize::from(last.3)] = Beyond::Triangle(first.2);
            rest = &group[1..group.len() - 1];
        }
        loose.extend(rest.iter().map(|entry| (entry.2, entry.3)));
    }
    loose
}

fn find_islands(triangles: &[Triangle]) -> (Vec<u32>, u32) {
    label_groups(triangles.len(), |triangle, open| {
        for beyond in triangles[triangle].beyond {
            if let Beyond::Triangle(next) = beyond {
                open.push(next);
            }
        }
    })
}

/// Numbers the connected groups of a graph: each node's group, and how many there are.
pub(super) fn label_groups(nodes: usize, push_neighbours: impl Fn(usize, &mut Vec<u32>)) -> (Vec<u32>, u32) {
    let (mut groups, mut count, mut open) = (vec![u32::MAX; nodes], 0, Vec::new());
    for first in 0..nodes {
        if groups[first] != u32::MAX {
            continue;
        }
        open.push(first as u32);
        while let Some(node) = open.pop() {
            if groups[node as usize] == u32::MAX {
                groups[node as usize] = count;
                push_neighbours(node as usize, &mut open);
            }
        }
        count += 1;
    }
    (groups, count)
}
