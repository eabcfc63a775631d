//! `WitsGrid`: baking from a `TileMapLayer` or a `GridMap`.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use godot::classes::{GridMap, TileData, TileMapLayer};
use godot::global::Error;
use godot::prelude::*;
use wits_core::navigation::grid::{Cell, Grid, Layout};

use super::resource::{WitsGrid, check_cell_size};
use super::shape::TileKind;
use super::{Planar, Refusal, check_length, check_position, from_cell, to_cell};
use crate::report::node_name;

/// The custom data layers of a `TileSet` that a bake reads.
const SOLID_DATA: &str = "solid";
const COST_DATA: &str = "cost";
/// The tolerance, in cells, for a map's rotation and for the misalignment of its layers.
const ALIGNMENT: f32 = 1e-3;

/// What a bake makes. It replaces the grid's cells only once all of it has succeeded.
pub(super) struct Baked {
    /// As the game numbers them.
    pub tiles: Grid,
    pub layout: Layout,
    pub kind: TileKind,
    /// The map's coordinates of tile (0, 0).
    pub first: Cell,
    pub elevation: Option<f32>,
}

/// What one tile of a map means for the grid.
#[derive(Clone, Copy)]
enum Tile {
    Solid,
    /// Walkable, with the cost that the tile sets, if any.
    Open(Option<f32>),
}

impl WitsGrid {
    pub(super) fn take_bake(&mut self, agent_radius: f32, baked: Result<Baked, Refusal>) -> Error {
        let succeeded = self.edit(|this| {
            let (baked, radius) = (baked?, check_length("agent_radius", agent_radius)?);
            this.take_tiles(baked.tiles, baked.kind)?;
            (this.tiles, this.map_origin) = (baked.layout, from_cell(baked.first));
            this.elevation = baked.elevation.unwrap_or(this.elevation);
            let layout = this.layout();
            this.grid.inflate_tiles(radius, &layout, &this.tiling)?;
            Ok(())
        });
        if succeeded { Error::OK } else { Error::ERR_INVALID_PARAMETER }
    }
}

#[godot_api(secondary)]
impl WitsGrid {
    /// Takes its size, place, shape and cells from a `TileMapLayer` of any tile shape, or from all the layers under `node`.
    ///
    /// A tile is solid if it has a collision polygon, or custom data `solid` that is true. Custom data `cost` above 0
    /// is its cost. Cells whose center is within `agent_radius` pixels of a solid tile are solid too. Cell (0, 0) is
    /// the corner of the used rectangle: see `map_to_cell`.
    #[func]
    fn bake_tile_map(
        &mut self,
        node: Option<Gd<Node>>,
        #[opt(default = 0.0)] agent_radius: f32,
        #[opt(default = false)] empty_is_solid: bool,
    ) -> Error {
        self.take_bake(agent_radius, read_tile_map(node, empty_is_solid))
    }

    /// Takes its size, place and cells from one `level` (a y coordinate) of a `GridMap`.
    ///
    /// An item on that level is solid, unless `floors` has its name: that dictionary, which may be empty,
    /// gives the cost of each item that can be walked on.
    /// Where the level is empty, the item below is the floor. Cells whose center is within
    /// `agent_radius` meters of a solid one are solid too.
    #[func]
    fn bake_grid_map(
        &mut self,
        map: Option<Gd<GridMap>>,
        floors: AnyDictionary,
        #[opt(default = 0)] level: i64,
        #[opt(default = 0.0)] agent_radius: f32,
        #[opt(default = false)] empty_is_solid: bool,
    ) -> Error {
        let level = i16::try_from(level)
            .map_err(|_| format!("level cannot be {level}. Give it the y coordinate of a cell of the GridMap.").into());
        self.take_bake(agent_radius, level.and_then(|level| read_grid_map(map, level.into(), &floors, empty_is_solid)))
    }
}

/// Builds a grid that just covers `tiles`. `layout` places the tiles' own coordinates. Of two tiles on one cell, a
/// solid one wins, and otherwise the later one.
fn assemble(
    source: &Node,
    tiles: &[(Cell, Tile)],
    (layout, kind): (Layout, TileKind),
    empty_is_solid: bool,
) -> Result<Baked, Refusal> {
    let cells = || tiles.iter().map(|tile| tile.0);
    let Some((first, last)) = cells().reduce(Cell::min).zip(cells().reduce(Cell::max)) else {
        return Err(format!("{} has no tiles to bake. Paint some, or bake another layer.", node_name(source)).into());
    };
    let about_source = |error| format!("cannot bake {}: {error}", node_name(source));
    let mut grid = Grid::from_fn(last.saturating_sub(first).saturating_add(IVec2::ONE), |_| !empty_is_solid)
        .map_err(about_source)?;
    for &(cell, tile) in tiles {
        grid.set_solid(cell - first, false)?;
        if let Tile::Open(Some(cost)) = tile {
            grid.set_cost(cell - first, cost).map_err(about_source)?;
        }
    }
    for (cell, _) in tiles.iter().filter(|tile| matches!(tile.1, Tile::Solid)) {
        grid.set_solid(cell - first, true)?;
    }
    let map = kind.tiling(IVec2::ONE)?;
    let layout = Layout { origin: layout.origin + map.layout(layout).to_world(map.to_cell(first).as_vec2()), ..layout };
    Ok(Baked { tiles: grid, layout, kind: kind.counted_from(first), first, elevation: None })
}

/// A map's layout, from the global center of its cell (0, 0) and its global steps to the next column and row.
fn layout_of<P: Planar>(map: &Node, centre: P, across: P, down: P) -> Result<Layout, Refusal> {
    let (across, down) = (across.flat(), down.flat());
    if !(across.y.abs() < ALIGNMENT * across.x && down.x.abs() < ALIGNMENT * down.y) {
        let fix = "Reset its rotation and scale, or bake its colliders.";
        return Err(format!("{} is turned or mirrored, and a grid cannot be. {fix}", node_name(map)).into());
    }
    let cell_size = check_cell_size(Vec2::new(across.x, down.y))?;
    Ok(Layout { origin: check_position(centre)? - cell_size / 2.0, cell_size, ..Layout::default() })
}

fn read_tile_map(node: Option<Gd<Node>>, empty_is_solid: bool) -> Result<Baked, Refusal> {
    let node = node.ok_or("bake_tile_map() was given no node. Pass a TileMapLayer, or a parent of several.")?;
    let below = node.find_children_ex("*").type_("TileMapLayer").owned(false).done();
    let layers = std::iter::once(node.clone()).chain(below.iter_shared()).filter_map(|node| node.try_cast().ok());
    let (mut tiles, mut shared) = (Vec::new(), None);
    for layer in layers.filter(|layer: &Gd<TileMapLayer>| layer.is_enabled()) {
        let Some(set) = layer.get_tile_set() else { continue };
        let (place, size) = (layer.get_global_transform(), set.get_tile_size().to_vector2());
        let centre = place * layer.map_to_local(Vector2i::ZERO);
        let own = layout_of(layer.upcast_ref(), centre, place.a * size.x, place.b * size.y)?;
        let (layout, kind) = *shared.get_or_insert((own, TileKind::of(&set)));
        let map = kind.tiling(IVec2::ONE)?;
        let shift = map.layout(layout).to_cells(own.origin - layout.origin);
        if !shift.abs_diff_eq(shift.round(), ALIGNMENT)
            || !(own.cell_size / layout.cell_size).abs_diff_eq(Vec2::ONE, ALIGNMENT)
            || kind != TileKind::of(&set)
        {
            let name = node_name(layer.upcast_ref());
            return Err(format!("the tiles of {name} do not line up with the other layers'. Bake it alone.").into());
        }
        let physics_layers = if layer.is_collision_enabled() { set.get_physics_layers_count() } else { 0 };
        let mut known = BTreeMap::new();
        for cell in layer.get_used_cells().iter_shared().map(to_cell) {
            // A scene tile has no data.
            let tile = layer.get_cell_tile_data(from_cell(cell)).map_or(Tile::Open(None), |data| {
                *known.entry(data.instance_id()).or_insert_with(|| read_tile(&data, physics_layers))
            });
            tiles.push((map.to_tile(map.to_cell(cell).saturating_add(shift.round().as_ivec2())), tile));
        }
    }
    assemble(&node, &tiles, shared.unwrap_or_default(), empty_is_solid)
}

fn read_tile(data: &TileData, physics_layers: i32) -> Tile {
    let custom = |name: &str| if data.has_custom_data(name) { data.get_custom_data(name) } else { Variant::nil() };
    if custom(SOLID_DATA).booleanize() || (0..physics_layers).any(|layer| data.get_collision_polygons_count(layer) > 0)
    {
        return Tile::Solid;
    }
    // The editor gives 0 to every tile whose cost was never painted.
    Tile::Open(custom(COST_DATA).try_to_relaxed().ok().filter(|&cost: &f32| cost != 0.0))
}

fn read_grid_map(
    map: Option<Gd<GridMap>>,
    level: i32,
    floors: &AnyDictionary,
    empty_is_solid: bool,
) -> Result<Baked, Refusal> {
    let map = map.ok_or("bake_grid_map() was given no map. Pass a GridMap.")?;
    let mut costs = BTreeMap::new();
    for (name, cost) in floors.iter_shared() {
        let item = map.get_mesh_library().map_or(-1, |library| library.find_item_by_name(&name.stringify()));
        if item < 0 {
            let map = node_name(map.upcast_ref());
            return Err(format!("{map} has no item \"{name}\". Name each floor as its MeshLibrary does.").into());
        }
        let refusal = |_| format!("the cost of \"{name}\" cannot be {cost}. Give it a number.");
        costs.insert(item, cost.try_to_relaxed::<f32>().map_err(refusal)?);
    }

    let mut used: Vec<_> = map.get_used_cells().iter_shared().collect();
    used.retain(|cell| cell.y == level || cell.y + 1 == level);
    used.sort_by_key(|cell| cell.y);
    let tile = |&cell: &Vector3i| {
        let cost = costs.get(&map.get_cell_item(cell)).copied();
        (Cell::new(cell.x, cell.z), if cell.y == level && cost.is_none() { Tile::Solid } else { Tile::Open(cost) })
    };
    let tiles: Vec<_> = used.iter().map(tile).collect();

    // A 3D node has no global transform outside the scene tree.
    let place = if map.is_inside_tree() { map.get_global_transform() } else { map.get_transform() };
    let size = map.get_cell_size();
    let centre = place * map.map_to_local(Vector3i::new(0, level, 0));
    let layout = layout_of(map.upcast_ref(), centre, place.basis.col_a() * size.x, place.basis.col_c() * size.z)?;
    let elevation = Some((place * (Vector3::UP * size.y * level as f32)).y);
    Ok(Baked { elevation, ..assemble(map.upcast_ref(), &tiles, (layout, TileKind::default()), empty_is_solid)? })
}
