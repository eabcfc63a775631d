//! `WitsGrid`: the cells that somebody stands on.

use godot::prelude::*;

use super::resource::WitsGrid;

#[godot_api(secondary)]
impl WitsGrid {
    /// Marks a cell as taken by a unit, or frees it. Paths and flow fields then count `occupied_cost` for it, and the
    /// `step` task waits for it. It does not block sight, and is not saved with the grid.
    ///
    /// A `step` already counts the cells of other brains and of targets, so those need no marking for it.
    #[func]
    fn set_occupied(&mut self, cell: Vector2i, #[opt(default = true)] occupied: bool) {
        self.edit(|this| Ok(this.grid.set_occupied(this.cell(cell)?, occupied)?));
    }

    /// Whether `set_occupied` has marked the cell.
    #[func]
    fn is_occupied(&self, cell: Vector2i) -> bool {
        self.grid.is_occupied(self.any_cell(cell))
    }

    /// Frees every cell.
    #[func]
    fn clear_occupied(&mut self) {
        self.edit(|this| {
            this.grid.clear_occupied();
            Ok(())
        });
    }
}
