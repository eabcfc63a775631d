//! Lets agents navigate on a grid. Its open cells become a navmesh, so that avoidance, cover and searching work
//! unchanged. Paths still come from the grid's own searches and flow fields.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::edits::BLOCK;
use super::pieces::{Node, Rectangle, Replaced, Square};
use super::{
    Cell, FlowField, Footprint, Grid, Layout, Moves, Path, Placement, Query, Search, Shape, cells_in, honeycomb, line,
    polygons,
};
use crate::navigation::navmesh::{BodyShape, Joining, Mesh, Region, share_along};
use crate::navigation::{PathPoint, Request};

/// The mesh takes vertices within this fraction of a cell to be the same.
const ROUNDING: f32 = 0.01;
/// Bodies are measured in this many steps to a cell. Those that measure the same share a mesh.
const STEPS_IN_A_CELL: f32 = 50.0;
/// The fraction of a cell that a body keeps from walls at the least, and by which it may be wider than a corridor.
const SKIN: f32 = 0.004;
const SQUEEZE: f32 = 0.05;
/// The least and the greatest fraction of a cell that is kept clear beside a wall, so that no strip has zero width.
const INSETS: [f32; 2] = [0.05, 0.48];
/// How far the corners of a brick stand out of the hexagon that its mesh is made for, in cells.
const BRICK_CORNERS: f32 = 0.125;

/// The meshes of one grid: one for each size of body, each on a navigation layer of its own.
#[derive(Default)]
pub struct GridNavmesh {
    meshes: Vec<BodyMesh>,
    placement: Placement,
    /// The grid's revision and size when it was last meshed.
    built: Option<(u64, IVec2)>,
    /// Working memory for the cells of a path.
    path: Path,
}

/// The mesh for bodies of one size: a region for each piece that has any walkable ground.
struct BodyMesh {
    measure: Measure,
    /// The number of its navigation layer, from 0 to 31.
    layer: u32,
    /// The root of the quadtree. `None` until the grid is first meshed.
    pieces: Option<Node>,
}

/// A body along the grid's two axes, in [steps](STEPS_IN_A_CELL).
#[derive(Clone, Copy, PartialEq)]
struct Measure {
    /// From its origin to its middle, and from there to its sides.
    centre: IVec2,
    reach: IVec2,
}

/// How a body maps to the grid: its size in cells, and its clearance from walls.
#[derive(Clone, Copy)]
struct Fit {
    size: Footprint,
    /// The grid's layout for this body, whose origin is then in a cell that it fits on.
    layout: Layout,
    /// How far its origin stays from the cells that it does not fit on, in cells.
    inset: Vec2,
    elevation: f32,
}

impl Measure {
    fn of(body: BodyShape, layout: &Layout) -> Self {
        let (across, down) = (layout.to_cells(Vec2::X), layout.to_cells(Vec2::Y));
        // How far it reaches in a sum of the two coordinates.
        let reach = |x: f32, y: f32| {
            let slope = Vec2::new(across.dot(Vec2::new(x, y)), down.dot(Vec2::new(x, y)));
            slope.abs().dot(body.half_size) + slope.length() * body.radius
        };
        let to_sides = || Vec2::splat(reach(1.0, 0.5).max(reach(0.5, 1.0)).max(reach(0.5, -0.5)));
        let reach = match layout.shape {
            Shape::Square | Shape::Isometric => Vec2::new(reach(1.0, 0.0), reach(0.0, 1.0)),
            Shape::Hexagon { .. } => to_sides(),
            Shape::Brick { .. } => to_sides() + BRICK_CORNERS,
        };
        let centre = (layout.to_cells(body.centre) * STEPS_IN_A_CELL).round().as_ivec2();
        Self { centre, reach: ((reach + SKIN) * STEPS_IN_A_CELL).ceil().as_ivec2() }
    }
}

impl GridNavmesh {
    /// The navigation layer for a body. When all 32 are taken, it is that of the most similar one.
    pub fn layer_for(&mut self, body: BodyShape, layout: &Layout) -> u32 {
        let measure = Measure::of(body, layout);
        if self.meshes.len() < u32::BITS as usize && self.meshes.iter().all(|it| it.measure != measure) {
            self.meshes.push(BodyMesh { measure, layer: self.meshes.len() as u32, pieces: None });
        }
        let apart = |a: IVec2, b: IVec2| a.as_vec2().distance(b.as_vec2());
        let unlikeness = |it: &&BodyMesh| {
            (apart(it.measure.reach, measure.reach) + apart(it.measure.centre, measure.centre)).to_bits()
        };
        1 << self.meshes.iter().min_by_key(unlikeness).map_or(0, |it| it.layer)
    }

    /// Brings `mesh` up to date with the grid. True if it may have changed, and must be committed.
    pub fn follow(&mut self, grid: &Grid, placement: Placement, mesh: &mut Mesh) -> bool {
        let (before, moved) = (self.built.replace((grid.revision(), grid.size())), self.placement != placement);
        if before == self.built && !moved && self.meshes.iter().all(|it| it.pieces.is_some()) {
            return false;
        }
        let was_six_sided = std::mem::replace(&mut self.placement, placement).layout.shape.has_six_sides();
        // Hexagons have no tree of pieces to say which regions there are.
        if (moved || before.is_some_and(|before| before.1 != grid.size()))
            && (was_six_sided || placement.layout.shape.has_six_sides())
        {
            self.meshes.iter_mut().for_each(|it| it.clear(before.map_or(IVec2::ZERO, |before| before.1), mesh));
        }
        let rounding = placement.layout.cell_size.min_element() * ROUNDING;
        mesh.set_joining(Joining { cell_size: rounding, cell_height: rounding, margin: 0.0 });
        let edited: Option<Vec<Cell>> = before
            .filter(|&(revision, size)| !moved && revision <= grid.revision() && size == grid.size())
            .and_then(|(revision, _)| grid.edits.since(revision))
            .map(Iterator::collect);
        for body_mesh in &mut self.meshes {
            body_mesh.follow(grid, Fit::new(body_mesh.measure, placement), edited.as_deref(), mesh);
        }
        true
    }

    /// A path read from a flow field without a search. `None` unless the field is for this agent's size and leads to
    /// the request's goal.
    pub fn read(&mut self, grid: &Grid, field: &mut FlowField, mesh: &Mesh, asked: &Request) -> Option<Vec<PathPoint>> {
        let fit = self.fit_of(asked).filter(|fit| fit.size == field.agent_size().into())?;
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
        Some(Fit::new(self.meshes.get(request.layers.trailing_zeros() as usize)?.measure, self.placement))
    }

    /// Straightens the cells of `self.path`, and joins them to the request's own ends.
    fn points(&mut self, grid: &Grid, fit: Fit, mesh: &Mesh, request: &Request) -> Vec<PathPoint> {
        let walk = |from, to| mesh.nearest(from, request.layers).map(|from| mesh.walk(from, to, request.layers));
        let is_straight = |from, to| walk(from, to).is_some_and(|walk| walk.wall.is_none());
        let centre = |cell: Cell| fit.on_ground(fit.layout.centre(cell));
        let cells = &mut self.path.cells;
        if grid.moves != Moves::Four {
            line::pull(grid.terrain(fit.size), cells, &mut Vec::new(), |from, to| {
                is_straight(centre(from), centre(to))
            });
        }
        let Some(end) = cells.last().and_then(|&last| walk(centre(last), request.to)) else { return Vec::new() };
        let mut points: Vec<Vec3> = [request.from].into_iter().chain(cells.iter().copied().map(centre)).collect();
        points.push(end.end.point);
        // The centers of the first and the last cell are only wanted where a corner is in the way, or to get onto a row.
        let is_in_line = |[a, b, c]: [Vec2; 3]| {
            let is_on = |point: Vec2, end: Vec2| {
                b.lerp(end, share_along(b, end, point)).distance(point) < ROUNDING * fit.layout.cell_size.x
            };
            is_on(a, c) || is_on(c, a)
        };
        for index in [points.len() - 2, 1] {
            if let Some(&[before, centre, after]) = points.get(index - 1..index + 2)
                && is_straight(before, after)
                && (grid.moves != Moves::Four || cells.len() == 1 || is_in_line([before, centre, after].map(Vec3::xz)))
            {
                points.remove(index);
            }
        }
        points.into_iter().map(|point| PathPoint { point, link: None }).collect()
    }
}

impl BodyMesh {
    /// Makes the regions again around the `edited` blocks, or everywhere if those are not known.
    fn follow(&mut self, grid: &Grid, fit: Fit, edited: Option<&[Cell]>, mesh: &mut Mesh) {
        let edited = edited.filter(|_| self.pieces.is_some());
        let root = self.pieces.get_or_insert(Node::Piece(Vec::new()));
        let region_id = |piece| region_id(self.layer, piece);
        if fit.layout.shape.has_six_sides() {
            // An edit changes what a large body fits on in the blocks before it too.
            let before = -IVec2::splat((fit.size != Footprint::ONE).into());
            let near = |&first: &Cell| cells_in(before, Cell::splat(2)).map(move |offset| first + offset * BLOCK);
            let stale: BTreeSet<[i32; 2]> = match edited {
                Some(edited) => edited.iter().flat_map(near).map(Into::into).collect(),
                None => blocks(grid.size()).map(Into::into).collect(),
            };
            for first in stale
                .into_iter()
                .map(Cell::from)
                .filter(|first| first.min_element() >= 0 && first.cmple(grid.size()).all())
            {
                let position = |point| fit.on_ground(fit.layout.point(point));
                let region = honeycomb::region(&grid.layer(fit.size).cells, first, fit.inset.x, position);
                mesh.set_region(region_id(Square::block(first)), Region { layers: 1 << self.layer, ..region });
            }
            return;
        }
        let edited: Option<Vec<Square>> = edited.map(|edited| edited.iter().copied().map(Square::block).collect());
        let edited = edited.as_deref();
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

    /// Removes its regions, which were made for a grid of that `size`.
    fn clear(&mut self, size: IVec2, mesh: &mut Mesh) {
        let Some(root) = self.pieces.take() else { return };
        root.pieces_touching(Square::ALL, Square::ALL, &mut |piece, _| {
            mesh.remove_region(region_id(self.layer, piece))
        });
        blocks(size).for_each(|first| mesh.remove_region(region_id(self.layer, Square::block(first))));
    }
}

fn region_id(layer: u32, piece: Square) -> u64 {
    u64::from(layer) << Square::ID_BITS | piece.id()
}

/// The first cell of each block, up to the one just past the grid.
fn blocks(size: IVec2) -> impl Iterator<Item = Cell> {
    cells_in(Cell::ZERO, size / BLOCK + 1).map(|block| block * BLOCK)
}

impl Fit {
    fn new(measure: Measure, Placement { layout, elevation, .. }: Placement) -> Self {
        let [centre, reach] = [measure.centre, measure.reach].map(|steps| steps.as_vec2() / STEPS_IN_A_CELL);
        let size = Footprint::new((2.0 * reach - SQUEEZE).ceil().as_ivec2());
        let inset = (reach - (size.sides() - 1).as_vec2() / 2.0).clamp(Vec2::splat(INSETS[0]), Vec2::splat(INSETS[1]));
        let layout = Layout { origin: layout.origin - layout.to_world(centre), ..layout };
        Self { size, layout: layout.for_agent(size), inset, elevation }
    }

    fn on_ground(&self, place: Vec2) -> Vec3 {
        Vec3::new(place.x, self.elevation, place.y)
    }

    /// The world position of a strip corner. Neighboring pieces compute bit-identical positions for shared corners.
    fn corner(&self, strip: IVec2) -> Vec3 {
        let side = (strip % 2 * 2 - 1).as_vec2();
        self.on_ground(self.layout.point((strip / 2).as_vec2() - 0.5 + side * self.inset))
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
