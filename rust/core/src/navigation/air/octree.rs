//! A sparse voxel octree of the places where one body's center can be. Each cube is tested when it is first asked about.

use foldhash::HashMap;
use glam::{IVec3, Vec3};

use crate::base::physics::enter_box;
use crate::navigation::level::{Hull, Level, corners};

/// The roots are this many halvings above the leaves. They tile the world, so it needs no bounds.
const DEPTH: u8 = 7;
/// A leaf's side, as a share of the body's radius, and its limits in meters. An opening is sure to be found if it is two and a half
/// leaves wider than the body.
const LEAF_RADII: f32 = 0.35;
const LEAF_SIDES: [f32; 2] = [0.08, 1.0];

/// What a node holds: one of these, or else the index of the first of its eight children.
const UNKNOWN: u32 = u32::MAX;
const FREE: u32 = u32::MAX - 1;
const TOUCHED: u32 = u32::MAX - 2;

/// A cube of the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell {
    /// Counted in cubes of its own size.
    pub at: IVec3,
    /// Its side is two to the power of this many leaves.
    pub size: u8,
}

impl Cell {
    pub fn child(self, index: u32) -> Self {
        let offset = IVec3::new(index as i32 & 1, index as i32 >> 1 & 1, index as i32 >> 2);
        Self { at: self.at * 2 + offset, size: self.size - 1 }
    }
}

/// What is known of a cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    /// The body fits all over it. With the largest cube round it of which that is true, and that cube's node.
    Free(Cell, u32),
    /// Parts of it may be free.
    Mixed,
    Blocked,
}

pub struct Octree {
    body: Hull,
    leaf: f32,
    roots: HashMap<IVec3, u32>,
    nodes: Vec<u32>,
    /// How often it has asked the level.
    pub queries: u32,
}

impl Octree {
    pub fn new(body: Hull) -> Self {
        let leaf = (body.radius.min(body.half_size().z) * LEAF_RADII).clamp(LEAF_SIDES[0], LEAF_SIDES[1]);
        Self { body, leaf, roots: HashMap::default(), nodes: Vec::new(), queries: 0 }
    }

    pub fn body(&self) -> Hull {
        self.body
    }

    /// The side of the smallest cube, in meters.
    pub fn leaf(&self) -> f32 {
        self.leaf
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn clear(&mut self) {
        self.roots.clear();
        self.nodes.clear();
    }

    /// The center and half the side of each free cube within `reach` meters of a point, but for the smallest.
    pub fn free_cubes_near(&mut self, point: Vec3, reach: f32, level: &mut dyn Level) -> Vec<(Vec3, f32)> {
        const SMALLEST: u8 = 2;
        let mut open: Vec<_> = self.roots_between(point - reach, point + reach).collect();
        let mut cubes = Vec::new();
        while let Some(cell) = open.pop() {
            let (centre, half) = self.cube(cell);
            if ((centre - point).abs() - half).max_element() > reach {
                continue;
            } else if half <= reach / 2.0 && self.content(cell, level) != Content::Mixed {
                cubes.push((centre, half));
            } else if cell.size > SMALLEST {
                open.extend((0..8).map(|index| cell.child(index)));
            }
        }
        cubes
    }

    fn roots_between(&self, low: Vec3, high: Vec3) -> impl Iterator<Item = Cell> + use<> {
        let [low, high] = [low, high].map(|corner| self.leaf_at(corner).at >> i32::from(DEPTH));
        let column = move |x, y| (low.z..=high.z).map(move |z| Cell { at: IVec3::new(x, y, z), size: DEPTH });
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| column(x, y)))
    }

    pub(super) fn leaf_at(&self, point: Vec3) -> Cell {
        Cell { at: (point / self.leaf).floor().as_ivec3(), size: 0 }
    }

    /// Its center, and half its side.
    #[inline]
    pub(super) fn cube(&self, cell: Cell) -> (Vec3, f32) {
        let side = self.leaf * (1 << cell.size) as f32;
        ((cell.at.as_vec3() + 0.5) * side, side / 2.0)
    }

    #[inline]
    pub(super) fn content(&mut self, cell: Cell, level: &mut dyn Level) -> Content {
        let ancestor = |size: u8| Cell { at: cell.at >> i32::from(size - cell.size), size };
        let mut node = self.root(ancestor(DEPTH).at);
        for size in (cell.size..=DEPTH).rev() {
            if self.is_free(ancestor(size), node, level) {
                return Content::Free(ancestor(size), node);
            } else if size > cell.size {
                let bits = ancestor(size - 1).at & 1;
                node = self.children(node) + (bits.x + 2 * bits.y + 4 * bits.z) as u32;
            }
        }
        if cell.size == 0 { Content::Blocked } else { Content::Mixed }
    }

    /// Whether the body can fly straight from one point to the other.
    pub(super) fn is_straight(&mut self, from: Vec3, to: Vec3, level: &mut dyn Level) -> bool {
        self.roots_between(from.min(to), from.max(to)).all(|cell| {
            !self.crosses(cell, from, to) || {
                let node = self.root(cell.at);
                self.is_open_along(cell, node, [from, to], level)
            }
        })
    }

    fn is_open_along(&mut self, cell: Cell, node: u32, [from, to]: [Vec3; 2], level: &mut dyn Level) -> bool {
        self.is_free(cell, node, level)
            || cell.size > 0 && {
                let first = self.children(node);
                (0..8).all(|index| {
                    !self.crosses(cell.child(index), from, to)
                        || self.is_open_along(cell.child(index), first + index, [from, to], level)
                })
            }
    }

    /// A line that runs between two cubes crosses only the one on its positive side.
    #[inline]
    fn crosses(&self, cell: Cell, from: Vec3, to: Vec3) -> bool {
        const NUDGE: f32 = 0.001;
        let (centre, half) = self.cube(cell);
        enter_box(from - centre + NUDGE, to - from, Vec3::splat(half)).is_some()
    }

    #[inline]
    fn root(&mut self, at: IVec3) -> u32 {
        *self.roots.entry(at).or_insert_with(|| {
            self.nodes.push(UNKNOWN);
            self.nodes.len() as u32 - 1
        })
    }

    #[inline]
    fn is_free(&mut self, cell: Cell, node: u32, level: &mut dyn Level) -> bool {
        if self.nodes[node as usize] == UNKNOWN {
            self.nodes[node as usize] = if self.is_touched(cell, level) { TOUCHED } else { FREE };
        }
        self.nodes[node as usize] == FREE
    }

    /// A leaf is tested with a cylinder, which fits a slanting opening better than a box does.
    #[cold]
    fn is_touched(&mut self, cell: Cell, level: &mut dyn Level) -> bool {
        let (centre, half) = self.cube(cell);
        let reach = self.body.half_size() + half;
        self.queries += 1;
        match cell.size {
            0 if self.body.is_round() => level.fills(centre, self.body.padded(half * std::f32::consts::SQRT_2, half)),
            0 | 1 => level.fills_box(centre, reach),
            // A mesh is not seen from behind its faces, as from under a terrain. A smaller cube there has no free neighbor.
            _ => {
                level.fills_box(centre, reach)
                    || corners(reach).any(|corner| level.ray(centre + corner, centre).is_some())
            }
        }
    }

    #[inline]
    fn children(&mut self, node: u32) -> u32 {
        if self.nodes[node as usize] == TOUCHED {
            self.nodes[node as usize] = self.nodes.len() as u32;
            self.nodes.extend([UNKNOWN; 8]);
        }
        self.nodes[node as usize]
    }
}
