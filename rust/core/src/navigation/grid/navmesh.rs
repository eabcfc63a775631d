//! Lets agents navigate on a grid. Its open cells become a navmesh, so that avoidance, cover and searching work
//! unchanged. Paths still come from the grid's own searches and flow fields.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Cell, FlowField, Grid, Layout, MAX_AGENT_SIZE, Moves, Path, Query, Search, cells_in, line};
use crate::navigation::navmesh::{Joining, Mesh, Region};
use crate::navigation::{PathPoint, Request};

/// The side, in cells, of the blocks that are meshed separately, so that an edit rebuilds only the blocks that it
/// touches.
const BLOCK: i32 = 32;
/// Each cell is two strips along each axis: one across its near edge, then its middle.
const STRIPS: i32 = 2 * BLOCK;
/// Bodies whose radii differ by less than this many metres may share a mesh.
const RADIUS_STEP: f32 = 0.05;
/// The least and the greatest fraction of a cell that is kept clear beside a wall, so that no strip has zero width.
const INSETS: [f32; 2] = [0.05, 0.48];

/// Where the grid lies in the world, in metres.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Placement {
    pub layout: Layout,
    pub elevation: f32,
}

/// The meshes of one grid: one for each width of body, each on a navigation layer of its own.
#[derive(Default)]
pub struct GridNavmesh {
    meshes: Vec<RadiusMesh>,
    placement: Placement,
    /// The grid's revision and size when it was last meshed.
    built: Option<(u64, IVec2)>,
    path: Path,
}

/// The mesh for bodies of one radius.
struct RadiusMesh {
    /// In steps of [`RADIUS_STEP`].
    radius: u32,
    /// The open cells of each block as it was meshed, a row in each word. They start one cell before the block.
    blocks: Vec<[u64; BLOCK as usize + 1]>,
}

/// How a body of one radius maps to the grid: its size in cells, and its clearance from walls.
#[derive(Clone, Copy)]
struct Fit {
    size: u8,
    /// The grid's layout for this size of agent, whose centre is then in a cell that it fits on.
    layout: Layout,
    /// How far its centre stays from the cells that it does not fit on.
    inset: Vec2,
    elevation: f32,
}

impl GridNavmesh {
    /// The navigation layer for a body of that radius. When all 32 are taken, it is that of the most similar body.
    pub fn layer_for(&mut self, radius: f32) -> u32 {
        let radius = (radius / RADIUS_STEP).round() as u32;
        if self.meshes.len() < u32::BITS as usize && self.meshes.iter().all(|it| it.radius != radius) {
            self.meshes.push(RadiusMesh { radius, blocks: Vec::new() });
            self.built = self.built.map(|(_, size)| (u64::MAX, size));
        }
        1 << (0..self.meshes.len()).min_by_key(|&index| self.meshes[index].radius.abs_diff(radius)).unwrap_or(0)
    }

    /// Brings `mesh` up to date with the grid. True if it may have changed, and must be committed.
    pub fn follow(&mut self, grid: &Grid, placement: Placement, mesh: &mut Mesh) -> bool {
        let (before, moved) = (self.built.replace((grid.revision(), grid.size())), self.placement != placement);
        if before == self.built && !moved {
            return false;
        }
        self.placement = placement;
        let rounding = placement.layout.cell_size.min_element() / 100.0;
        mesh.set_joining(Joining { cell_size: rounding, cell_height: rounding, margin: 0.0 });
        for (index, it) in (0..).zip(&mut self.meshes) {
            let id = |block: usize| index << 32 | block as u64;
            if moved || before.is_some_and(|(_, size)| size != grid.size()) {
                (0..std::mem::take(&mut it.blocks).len()).for_each(|block| mesh.remove_region(id(block)));
            }
            let fit = Fit::new(it.radius, placement);
            for (block, place) in cells_in(Cell::ZERO, (grid.size() + BLOCK - 1) / BLOCK).enumerate() {
                let first = place * BLOCK;
                let bit = |x: i32, y: usize| u64::from(grid.fits(first - 1 + Cell::new(x, y as i32), fit.size)) << x;
                let rows = std::array::from_fn(|y| (0..=BLOCK).map(|x| bit(x, y)).sum());
                if it.blocks.get(block) != Some(&rows) {
                    it.blocks.resize(it.blocks.len().max(block + 1), rows);
                    it.blocks[block] = rows;
                    mesh.set_region(id(block), Region { layers: 1 << index, ..fit.mesh(first, &rows) });
                }
            }
        }
        true
    }

    /// A path read from a flow field without a search. `None` unless the field is for this agent's size and leads to
    /// the request's goal.
    pub fn read(&mut self, grid: &Grid, field: &mut FlowField, mesh: &Mesh, asked: &Request) -> Option<Vec<PathPoint>> {
        let fit = self.fit_of(asked).filter(|fit| fit.size == field.agent_size())?;
        let goal = self.placement.layout.cell_at(asked.to.xz());
        if !field.goals().contains(&goal) {
            return None;
        }
        field.update(grid);
        self.path.cells.clear();
        self.path.cells.extend(field.way_from(grid.nearest_open(fit.layout.cell_at(asked.from.xz()), fit.size)?));
        (self.path.cells.last().copied() == grid.nearest_open(goal, fit.size))
            .then(|| self.points(grid, fit, mesh, asked))
    }

    /// A cheapest path to the goal, or else to the nearest reachable point.
    pub fn find(&mut self, grid: &Grid, search: &mut Search, mesh: &Mesh, asked: &Request) -> Vec<PathPoint> {
        let Some(fit) = self.fit_of(asked) else { return Vec::new() };
        // Clamping to just outside the grid keeps the distances to a far goal from overflowing.
        let ends = [asked.from, asked.to].map(|end| fit.layout.cell_at(end.xz()).clamp(Cell::NEG_ONE, grid.size()));
        grid.find(search, ends, &Query { nearest: true, agent_size: fit.size, ..Query::default() }, &mut self.path);
        self.points(grid, fit, mesh, asked)
    }

    fn fit_of(&self, request: &Request) -> Option<Fit> {
        Some(Fit::new(self.meshes.get(request.layers.trailing_zeros() as usize)?.radius, self.placement))
    }

    /// Straightens the cells of `self.path`, and joins them to the request's own ends.
    fn points(&mut self, grid: &Grid, fit: Fit, mesh: &Mesh, request: &Request) -> Vec<PathPoint> {
        let walk = |from, to| mesh.nearest(from, request.layers).map(|from| mesh.walk(from, to, request.layers));
        let is_straight = |from, to| walk(from, to).is_some_and(|walk| walk.wall.is_none());
        let centre = |cell: Cell| fit.on_ground(fit.layout.centre(cell));
        let cells = &mut self.path.cells;
        if grid.moves == Moves::Eight {
            line::pull(grid.terrain(fit.size), cells, &mut Vec::new(), |from, to| {
                is_straight(centre(from), centre(to))
            });
        }
        let Some(end) = cells.last().and_then(|&last| walk(centre(last), request.to)) else { return Vec::new() };
        let mut points: Vec<Vec3> = [request.from].into_iter().chain(cells.iter().copied().map(centre)).collect();
        points.push(end.end.point);
        // The centres of the first and the last cell are only wanted where a corner is in the way.
        for index in [points.len() - 2, 1] {
            if index + 1 < points.len() && is_straight(points[index - 1], points[index + 1]) {
                points.remove(index);
            }
        }
        points.into_iter().map(|point| PathPoint { point, link: None }).collect()
    }
}

impl Fit {
    fn new(radius: u32, Placement { layout, elevation }: Placement) -> Self {
        let (radius, cell) = (radius as f32 * RADIUS_STEP, layout.cell_size);
        // Rounding must not make a body that just fits a corridor too wide for it.
        let across = (2.0 * radius - RADIUS_STEP) / cell.min_element();
        let size = (across.ceil() as u8).clamp(1, MAX_AGENT_SIZE);
        let inset = (radius - cell * f32::from(size - 1) / 2.0).clamp(cell * INSETS[0], cell * INSETS[1]);
        Self { size, layout: layout.for_agent(size), inset, elevation }
    }

    fn on_ground(&self, place: Vec2) -> Vec3 {
        Vec3::new(place.x, self.elevation, place.y)
    }

    /// The world position of a strip corner. Neighbouring blocks compute bit-identical positions for shared corners.
    fn corner(&self, strip: IVec2) -> Vec3 {
        let side = (strip % 2 * 2 - 1).as_vec2();
        self.on_ground(self.layout.origin + (strip / 2).as_vec2() * self.layout.cell_size + side * self.inset)
    }

    /// The mesh of the block whose first cell is `first`.
    fn mesh(&self, first: Cell, rows: &[u64]) -> Region {
        let boxes = rectangles(rows);
        // Polygons join only along whole edges, so each has a vertex wherever a neighbour might.
        let mut corners = [0_u128; STRIPS as usize + 1];
        for &[low, high] in &boxes {
            [low.y, high.y].into_iter().for_each(|y| corners[y as usize] |= 1 << low.x | 1 << high.x);
        }
        let is_vertex =
            |at: &IVec2| at.min_element() == 0 || at.max_element() == STRIPS || corners[at.y as usize] >> at.x & 1 != 0;
        let mut region = Region::default();
        for [low, high] in boxes {
            let ring = (low.x..high.x).map(|x| IVec2::new(x, low.y));
            let ring = ring.chain((low.y..high.y).map(|y| IVec2::new(high.x, y)));
            let ring = ring.chain((low.x..high.x).rev().map(|x| IVec2::new(x + 1, high.y)));
            let ring = ring.chain((low.y..high.y).rev().map(|y| IVec2::new(low.x, y + 1)));
            let start = region.vertices.len() as u32;
            region.vertices.extend(ring.filter(is_vertex).map(|at| self.corner(2 * first + at)));
            let end = region.vertices.len() as u32;
            if end - start == 4 {
                region.polygons.push((start..end).collect());
            } else {
                // The fan starts from the rectangle's middle, because one from a corner would have triangles with no
                // area.
                region.vertices.push(self.corner(2 * first + low).midpoint(self.corner(2 * first + high)));
                region.polygons.push([end].into_iter().chain(start..end).chain([start]).collect());
            }
        }
        region
    }
}

/// Covers a block's walkable strips: those that touch only open cells.
fn rectangles(rows: &[u64]) -> Vec<[IVec2; 2]> {
    let mut free: [u64; STRIPS as usize] = std::array::from_fn(|y| {
        let cells = rows[y / 2 + 1] & rows[y.div_ceil(2)];
        (0..STRIPS as u64).map(|x| (cells >> (x / 2 + 1) & cells >> x.div_ceil(2) & 1) << x).sum()
    });
    let mut found = Vec::new();
    for y in 0..free.len() {
        while free[y] != 0 {
            let x = free[y].trailing_zeros();
            let width = (free[y] >> x).trailing_ones();
            let run = u64::MAX >> (u64::BITS - width) << x;
            let height = free[y..].iter().take_while(|&&row| row & run == run).count();
            free[y..y + height].iter_mut().for_each(|row| *row &= !run);
            let low = IVec2::new(x as i32, y as i32);
            found.push([low, low + IVec2::new(width as i32, height as i32)]);
        }
    }
    found
}
