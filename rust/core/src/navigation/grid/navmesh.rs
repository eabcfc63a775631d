//! Lets agents navigate on a grid. Its open cells become a navmesh, so that avoidance, cover and searching work
//! unchanged. Paths still come from the grid's own searches and flow fields.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::pieces::{Node, Rectangle, Replaced, Square};
use super::{Cell, FlowField, Grid, Layout, MAX_AGENT_SIZE, Moves, Path, Query, Search, line, polygons};
use crate::navigation::navmesh::{Joining, Mesh, Region};
use crate::navigation::{PathPoint, Request};

/// The mesh takes vertices within this fraction of a cell to be the same.
const ROUNDING: f32 = 0.01;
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
    /// Working memory for the cells of a path.
    path: Path,
}

/// The mesh for bodies of one radius: a region for each piece that has any walkable ground.
struct RadiusMesh {
    /// In steps of [`RADIUS_STEP`].
    radius: u32,
    /// The number of its navigation layer, from 0 to 31.
    layer: u32,
    /// The root of the quadtree. `None` until the grid is first meshed.
    pieces: Option<Node>,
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
            self.meshes.push(RadiusMesh { radius, layer: self.meshes.len() as u32, pieces: None });
        }
        1 << (0..self.meshes.len()).min_by_key(|&index| self.meshes[index].radius.abs_diff(radius)).unwrap_or(0)
    }

    /// Brings `mesh` up to date with the grid. True if it may have changed, and must be committed.
    pub fn follow(&mut self, grid: &Grid, placement: Placement, mesh: &mut Mesh) -> bool {
        let (before, moved) = (self.built.replace((grid.revision(), grid.size())), self.placement != placement);
        if before == self.built && !moved && self.meshes.iter().all(|it| it.pieces.is_some()) {
            return false;
        }
        self.placement = placement;
        let rounding = placement.layout.cell_size.min_element() * ROUNDING;
        mesh.set_joining(Joining { cell_size: rounding, cell_height: rounding, margin: 0.0 });
        let edited: Option<Vec<Square>> = before
            .filter(|&(revision, size)| !moved && revision <= grid.revision() && size == grid.size())
            .and_then(|(revision, _)| grid.edits.since(revision))
            .map(|blocks| blocks.map(Square::block).collect());
        for radius_mesh in &mut self.meshes {
            radius_mesh.follow(grid, Fit::new(radius_mesh.radius, placement), edited.as_deref(), mesh);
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

impl RadiusMesh {
    /// Makes the regions again around the `edited` blocks, or everywhere if those are not known.
    fn follow(&mut self, grid: &Grid, fit: Fit, edited: Option<&[Square]>, mesh: &mut Mesh) {
        let edited = edited.filter(|_| self.pieces.is_some());
        let root = self.pieces.get_or_insert(Node::Piece(Vec::new()));
        let region_id = |piece: Square| u64::from(self.layer) << Square::ID_BITS | piece.id();
        let mut replaced = Vec::new();
        root.update(Square::ALL, &grid.layer(fit.size).cells, edited.unwrap_or(&[Square::ALL]), &mut replaced);
        replaced.iter().for_each(|old| mesh.remove_region(region_id(old.piece)));
        if edited.is_none() {
            // The grid may have moved, which changes no rectangle and every vertex.
            replaced = vec![Replaced { piece: Square::ALL, affects_neighbours: true }];
        }
        let mut stale = BTreeMap::new();
        for old in replaced {
            root.pieces_touching(Square::ALL, old.piece, &mut |piece, rectangles| {
                if (old.affects_neighbours || piece == old.piece) && !rectangles.is_empty() {
                    stale.insert(region_id(piece), (piece, rectangles));
                }
            });
        }
        for (id, (piece, rectangles)) in stale {
            mesh.set_region(id, Region { layers: 1 << self.layer, ..fit.region(root, piece, rectangles) });
        }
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

    /// The world position of a strip corner. Neighbouring pieces compute bit-identical positions for shared corners.
    fn corner(&self, strip: IVec2) -> Vec3 {
        let side = (strip % 2 * 2 - 1).as_vec2();
        self.on_ground(self.layout.origin + (strip / 2).as_vec2() * self.layout.cell_size + side * self.inset)
    }

    /// The region for one piece of the quadtree.
    fn region(&self, root: &Node, piece: Square, rectangles: &[Rectangle]) -> Region {
        let mut corners = Vec::new();
        root.pieces_touching(Square::ALL, piece, &mut |_, near| {
            corners.extend(near.iter().flat_map(|it| it.corners()).filter(|&corner| piece.has_corner(corner)));
        });
        polygons::region(rectangles, corners, |strip| self.corner(strip))
    }
}
