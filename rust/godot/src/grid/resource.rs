//! `WitsGrid`: its properties, its cells and how it is saved.

use godot::prelude::*;
use wits_core::navigation::grid::{self, Cell, Grid, GridError, Layout, Tiling, cells_in};

use super::shape::TileKind;
use super::{MAX_LENGTH, Planar, Refusal, check_position, from_cell, resource_name, to_cell};
use crate::{direct, report};

const SMALLEST_CELL: f32 = 0.001;

/// A grid of open and solid cells that finds paths and flow fields, for 2D and 3D games.
///
/// Set `size` and call `set_solid()`, or bake it from a `TileMapLayer`, a `GridMap` or colliders. Then ask
/// `find_path()`. An edit takes effect at once, and there is nothing to update.
///
/// A step costs its length in cells times the cost of the cell that it enters, and never cuts a corner.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct WitsGrid {
    /// Columns and rows, up to 4096 each. A new size keeps the cells that remain, and adds open ones.
    #[export]
    #[var(get, set)]
    size: PhantomVar<Vector2i>,
    /// Whether paths go in eight directions, or only in four. Hexagons and half-offset squares always have six.
    #[export]
    #[var(get = has_diagonals, set)]
    #[init(val = true)]
    pub(super) diagonals: bool,
    /// The shape of the cells, as a `TileSet` has it. `bake_tile_map` sets this and the next two.
    #[export(enum = (Square, Isometric, HalfOffsetSquare, Hexagon))]
    #[var(get, set)]
    tile_shape: PhantomVar<i64>,
    /// How cells that are not square are numbered, as a `TileSet` has it.
    #[export(enum = (Stacked, StackedOffset, StairsRight, StairsDown, DiamondRight, DiamondDown))]
    #[var(get, set)]
    tile_layout: PhantomVar<i64>,
    /// Whether it is their rows or their columns that are offset, as a `TileSet` has it.
    #[export(enum = (Horizontal, Vertical))]
    #[var(get, set)]
    tile_offset_axis: PhantomVar<i64>,
    /// The coordinates that cell (0, 0) has in the map that it was baked from.
    #[export]
    pub(super) map_origin: Vector2i,
    /// What a cell costs on top of its own cost while it is occupied. A path goes round it if that is cheaper.
    #[export(range = (0.0, 100.0, 0.1, or_greater))]
    #[var(get, set)]
    occupied_cost: PhantomVar<f32>,
    /// The global position of the outer corner of cell (0, 0), or of the box round it: x and y in 2D, x and z in 3D.
    #[export]
    #[var(get, set)]
    origin: PhantomVar<Vector2>,
    /// The size of a cell: pixels in 2D, meters in 3D.
    #[export]
    #[var(get, set)]
    cell_size: PhantomVar<Vector2>,
    /// In 3D, the global y of the ground.
    #[export]
    #[var(set)]
    pub(crate) elevation: f32,
    /// The cells and their costs, as they are saved. The first byte is the format's version.
    #[var(rename = _data, get = _get_data, set = _set_data, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,
    pub(crate) grid: Grid,
    /// The origin and the cell size, in pixels for 2D and meters for 3D.
    pub(super) tiles: Layout,
    pub(super) kind: TileKind,
    /// A game's cells are its tiles. Those of `grid` differ from them unless they are square.
    pub(crate) tiling: Tiling,
    /// Data that could not be read. It is saved again as it came, until the grid is edited.
    unread: Option<PackedByteArray>,
    #[init(val = "changed".into())]
    changed_signal: StringName,
    base: Base<Resource>,
}

impl WitsGrid {
    /// Applies `change`, emits `changed` if anything changed, and reports any error. Returns whether it succeeded. A
    /// listener may call back into the grid.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Self) -> Result<(), Refusal>) -> bool {
        let state = |this: &Self| (this.grid.revision(), this.tiles, this.elevation);
        let (before, settings) = (state(self), (self.grid.moves(), self.kind));
        let result = change(self);
        if self.grid.revision() != before.0 && (self.grid.moves(), self.kind) == settings {
            self.unread = None;
        }
        // Check for listeners first, since `base_mut` and the emission cost more than most edits do.
        if state(self) != before && self.has_listeners() {
            self.base_mut().emit_changed();
        }
        self.answer(|| result.map(|()| true))
    }

    /// Whether anything is connected to `changed`. A script that fills a grid asks this for every cell.
    fn has_listeners(&self) -> bool {
        direct::has_connections(direct::id_of::<Resource>(&self.base()), &self.changed_signal)
    }

    /// Runs `question`. If it fails, reports the error and returns the default value.
    pub(super) fn answer<T: Default>(&self, question: impl FnOnce() -> Result<T, Refusal>) -> T {
        question().unwrap_or_else(|refusal| {
            report::error(resource_name(&self.base()), refusal);
            T::default()
        })
    }

    pub(super) fn cell(&self, cell: Vector2i) -> Result<Cell, GridError> {
        self.tiling.check(to_cell(cell))
    }

    /// As [`Self::cell`], for one that may be outside.
    pub(super) fn any_cell(&self, cell: Vector2i) -> Cell {
        self.tiling.to_cell(to_cell(cell))
    }

    pub(super) fn tile(&self, cell: Cell) -> Vector2i {
        from_cell(self.tiling.to_tile(cell))
    }

    fn cells_of(&self, region: Rect2i) -> Result<impl Iterator<Item = Cell> + use<>, Refusal> {
        let (first, size) = (to_cell(region.position), to_cell(region.size));
        if size.min_element() < 0 {
            return Err(format!("a region's size cannot be {}. Use its abs().", region.size).into());
        }
        let tiling = self.tiling;
        Ok(cells_in(first.max(Cell::ZERO), first.saturating_add(size).min(tiling.size()))
            .map(move |tile| tiling.to_cell(tile)))
    }
}

#[godot_api]
impl WitsGrid {
    /// The most cells along either side.
    #[constant]
    const MAX_SIZE: i32 = grid::MAX_SIDE;

    /// Whether the cell is within the grid.
    #[func]
    fn has_cell(&self, cell: Vector2i) -> bool {
        self.tiling.contains(to_cell(cell))
    }

    /// Blocks a cell, or opens it.
    #[func]
    fn set_solid(&mut self, cell: Vector2i, #[opt(default = true)] solid: bool) {
        self.edit(|this| Ok(this.grid.set_solid(this.cell(cell)?, solid)?));
    }

    /// Whether the cell is blocked. All that is outside the grid is.
    #[func]
    fn is_solid(&self, cell: Vector2i) -> bool {
        !self.grid.is_open(self.any_cell(cell))
    }

    /// Sets what it costs to enter a cell, from 0 to 1,000,000. Cells start at 1. Searches are fastest when the
    /// common ground is also the cheapest.
    #[func]
    fn set_cost(&mut self, cell: Vector2i, cost: f32) {
        self.edit(|this| Ok(this.grid.set_cost(this.cell(cell)?, cost)?));
    }

    /// What it costs to enter the cell.
    #[func]
    fn get_cost(&self, cell: Vector2i) -> f32 {
        self.answer(|| Ok(self.grid.cost(self.cell(cell)?)))
    }

    /// Blocks or opens the part of `region` that is within the grid.
    #[func]
    fn fill_solid(&mut self, region: Rect2i, #[opt(default = true)] solid: bool) {
        self.edit(|this| Ok(this.cells_of(region)?.try_for_each(|cell| this.grid.set_solid(cell, solid))?));
    }

    /// Sets the cost of the part of `region` that is within the grid.
    #[func]
    fn fill_cost(&mut self, region: Rect2i, cost: f32) {
        self.edit(|this| {
            Grid::check_cost(cost)?;
            Ok(this.cells_of(region)?.try_for_each(|cell| this.grid.set_cost(cell, cost))?)
        });
    }

    /// The inspector calls this, so that undoing a smaller `size` brings back the cells that it cut off.
    #[func]
    fn _get_linked_undo_properties(&self, property: GString, _value: Variant) -> PackedStringArray {
        (property == "size").then(|| GString::from("_data")).into_iter().collect()
    }

    #[func]
    fn get_size(&self) -> Vector2i {
        from_cell(self.tiling.size())
    }

    #[func]
    fn set_size(&mut self, size: Vector2i) {
        self.edit(|this| {
            if to_cell(size) != this.tiling.size() {
                this.tiling.resized(to_cell(size))?;
                let mut tiles = this.tiling.gather(&this.grid)?;
                tiles.resize(to_cell(size))?;
                this.take_tiles(tiles, this.kind)?;
            }
            Ok(())
        });
    }

    #[func]
    fn has_diagonals(&self) -> bool {
        self.diagonals
    }

    #[func]
    fn set_diagonals(&mut self, diagonals: bool) {
        self.edit(|this| {
            this.diagonals = diagonals;
            this.choose_moves();
            Ok(())
        });
    }

    #[func]
    fn get_tile_shape(&self) -> i64 {
        self.kind.shape
    }

    #[func]
    fn set_tile_shape(&mut self, shape: i64) {
        self.reshape(TileKind { shape, ..self.kind });
    }

    #[func]
    fn get_tile_layout(&self) -> i64 {
        self.kind.layout
    }

    #[func]
    fn set_tile_layout(&mut self, layout: i64) {
        self.reshape(TileKind { layout, ..self.kind });
    }

    #[func]
    fn get_tile_offset_axis(&self) -> i64 {
        self.kind.offset_axis
    }

    #[func]
    fn set_tile_offset_axis(&mut self, offset_axis: i64) {
        self.reshape(TileKind { offset_axis, ..self.kind });
    }

    #[func]
    fn get_occupied_cost(&self) -> f32 {
        self.grid.toll()
    }

    #[func]
    fn set_occupied_cost(&mut self, cost: f32) {
        self.edit(|this| Ok(this.grid.set_toll(cost)?));
    }

    #[func]
    fn get_origin(&self) -> Vector2 {
        Vector2::ZERO.moved_to(self.tiles.origin)
    }

    #[func]
    fn set_origin(&mut self, origin: Vector2) {
        self.edit(|this| check_position(origin).map(|origin| this.tiles.origin = origin));
    }

    #[func]
    fn get_cell_size(&self) -> Vector2 {
        Vector2::ZERO.moved_to(self.tiles.cell_size)
    }

    #[func]
    fn set_cell_size(&mut self, size: Vector2) {
        self.edit(|this| check_cell_size(size.flat()).map(|size| this.tiles.cell_size = size));
    }

    #[func]
    fn set_elevation(&mut self, elevation: f32) {
        self.edit(|this| {
            if !elevation.is_finite() {
                return Err(format!("elevation cannot be {elevation}. Give it a finite number.").into());
            }
            this.elevation = elevation;
            Ok(())
        });
    }

    #[func]
    fn _get_data(&self) -> PackedByteArray {
        self.unread.clone().unwrap_or_else(|| self.tiling.gather(&self.grid).unwrap_or_default().to_bytes().into())
    }

    #[func]
    fn _set_data(&mut self, data: PackedByteArray) {
        if !self.edit(|this| this.take_tiles(Grid::from_bytes(data.as_slice())?, this.kind)) {
            self.unread = Some(data);
        }
    }
}

pub(super) fn check_cell_size(size: glam::Vec2) -> Result<glam::Vec2, Refusal> {
    if size.to_array().iter().all(|side| (SMALLEST_CELL..=MAX_LENGTH).contains(side)) {
        return Ok(size);
    }
    let (x, y) = size.into();
    Err(format!("cell_size cannot be ({x}, {y}). Give each side a length from {SMALLEST_CELL} to {MAX_LENGTH}.").into())
}
