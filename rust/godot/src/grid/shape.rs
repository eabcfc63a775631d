//! `WitsGrid`: the shape of its cells, and where they lie.

use godot::classes::TileSet;
use godot::obj::EngineEnum;
use wits_core::navigation::grid::{Cell, Grid, Layout, Moves, Numbering, Placement, Shape, Tiling};

use super::Refusal;
use super::resource::WitsGrid;
use crate::dimension::Dimension;

/// The values of the three enums with which a `TileSet` describes its tiles.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TileKind {
    pub shape: i64,
    pub layout: i64,
    pub offset_axis: i64,
}

impl TileKind {
    pub fn of(set: &TileSet) -> Self {
        let [shape, layout, offset_axis] =
            [set.get_tile_shape().ord(), set.get_tile_layout().ord(), set.get_tile_offset_axis().ord()].map(i64::from);
        if shape == 0 { Self::default() } else { Self { shape, layout, offset_axis } }
    }

    pub fn tiling(self, size: Cell) -> Result<Tiling, Refusal> {
        let in_columns = self.offset_axis == 1;
        let shapes = [Shape::Square, Shape::Isometric, Shape::Brick { in_columns }, Shape::Hexagon { in_columns }];
        let (Some(&shape), Some(&numbering), 0..=1) =
            (shapes.get(self.shape as usize), Numbering::ALL.get(self.layout as usize), self.offset_axis)
        else {
            return Err(
                "tile_shape, tile_layout and tile_offset_axis take the constants of TileSet. Give one of those.".into(),
            );
        };
        Ok(Tiling::new(shape, numbering, in_columns, size)?)
    }

    /// The same tiles, counted from `first`.
    pub fn counted_from(self, first: Cell) -> Self {
        let is_odd = self.shape != 0 && (if self.offset_axis == 1 { first.x } else { first.y }) & 1 == 1;
        if is_odd { Self { layout: Numbering::ALL[self.layout as usize].from_next_row() as i64, ..self } } else { self }
    }
}

impl WitsGrid {
    /// Of the cells of `grid`, in the game's units.
    pub(crate) fn layout(&self) -> Layout {
        self.tiling.layout(self.tiles)
    }

    pub(crate) fn placement(&self, dimension: Dimension) -> Placement {
        let layout = self.layout().in_metres(dimension.units());
        Placement { layout, tiling: self.tiling, elevation: dimension.pick(self.elevation, 0.0) }
    }

    /// Replaces all cells with a grid that is numbered as the game does it.
    pub(super) fn take_tiles(&mut self, tiles: Grid, kind: TileKind) -> Result<(), Refusal> {
        let tiling = kind.tiling(tiles.size())?;
        self.grid.replace(tiling.spread(tiles)?);
        (self.tiling, self.kind) = (tiling, kind);
        self.choose_moves();
        Ok(())
    }

    pub(super) fn reshape(&mut self, kind: TileKind) {
        if kind != self.kind {
            self.edit(|this| this.take_tiles(this.tiling.gather(&this.grid)?, kind));
        }
    }

    pub(super) fn choose_moves(&mut self) {
        self.grid.set_moves(match (self.tiling.shape().has_six_sides(), self.diagonals) {
            (true, _) => Moves::Six,
            (false, true) => Moves::Eight,
            (false, false) => Moves::Four,
        });
    }
}
