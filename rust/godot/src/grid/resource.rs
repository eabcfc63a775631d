//! `WitsGrid`: its properties, its cells and how it is saved.

use godot::prelude::*;
use wits_core::navigation::grid::{self, Cell, Grid, GridError, Layout, Moves, cells_in};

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
    /// Whether paths go in eight directions, or only in four.
    #[export]
    #[var(get = has_diagonals, set)]
    diagonals: PhantomVar<bool>,
    /// The global position of the outer corner of cell (0, 0): x and y in 2D, x and z in 3D.
    #[export]
    #[var(get, set)]
    origin: PhantomVar<Vector2>,
    /// The size of a cell: pixels in 2D, metres in 3D.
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
    /// The origin and the cell size, in pixels for 2D and metres for 3D.
    pub(crate) layout: Layout,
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
        let state = |this: &Self| (this.grid.revision(), this.layout, this.elevation);
        let (before, moves) = (state(self), self.grid.moves());
        let result = change(self);
        if self.grid.revision() != before.0 && self.grid.moves() == moves {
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
        self.grid.check(to_cell(cell)).map(|()| to_cell(cell))
    }

    fn cells_of(&self, region: Rect2i) -> Result<impl Iterator<Item = Cell> + use<>, Refusal> {
        let (first, size) = (to_cell(region.position), to_cell(region.size));
        if size.min_element() < 0 {
            return Err(format!("a region's size cannot be {}. Use its abs().", region.size).into());
        }
        Ok(cells_in(first.max(Cell::ZERO), first.saturating_add(size).min(self.grid.size())))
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
        self.grid.contains(to_cell(cell))
    }

    /// Blocks a cell, or opens it.
    #[func]
    fn set_solid(&mut self, cell: Vector2i, #[opt(default = true)] solid: bool) {
        self.edit(|this| Ok(this.grid.set_solid(to_cell(cell), solid)?));
    }

    /// Whether the cell is blocked. All that is outside the grid is.
    #[func]
    fn is_solid(&self, cell: Vector2i) -> bool {
        !self.grid.is_open(to_cell(cell))
    }

    /// Sets what it costs to enter a cell, from 0 to 1,000,000. Cells start at 1. Searches are fastest when the
    /// common ground is also the cheapest.
    #[func]
    fn set_cost(&mut self, cell: Vector2i, cost: f32) {
        self.edit(|this| Ok(this.grid.set_cost(to_cell(cell), cost)?));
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
        from_cell(self.grid.size())
    }

    #[func]
    fn set_size(&mut self, size: Vector2i) {
        self.edit(|this| Ok(this.grid.resize(to_cell(size))?));
    }

    #[func]
    fn has_diagonals(&self) -> bool {
        self.grid.moves() == Moves::Eight
    }

    #[func]
    fn set_diagonals(&mut self, diagonals: bool) {
        self.edit(|this| {
            this.grid.set_moves(if diagonals { Moves::Eight } else { Moves::Four });
            Ok(())
        });
    }

    #[func]
    fn get_origin(&self) -> Vector2 {
        Vector2::ZERO.moved_to(self.layout.origin)
    }

    #[func]
    fn set_origin(&mut self, origin: Vector2) {
        self.edit(|this| check_position(origin).map(|origin| this.layout.origin = origin));
    }

    #[func]
    fn get_cell_size(&self) -> Vector2 {
        Vector2::ZERO.moved_to(self.layout.cell_size)
    }

    #[func]
    fn set_cell_size(&mut self, size: Vector2) {
        self.edit(|this| check_cell_size(size.flat()).map(|size| this.layout.cell_size = size));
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
        self.unread.clone().unwrap_or_else(|| self.grid.to_bytes().into())
    }

    #[func]
    fn _set_data(&mut self, data: PackedByteArray) {
        if !self.edit(|this| Ok(Grid::from_bytes(data.as_slice()).map(|grid| this.grid.replace(grid))?)) {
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
