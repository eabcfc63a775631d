//! `WitsFlowField`, a flow field over a `WitsGrid` for steering crowds.

use glam::Vec2;
use godot::prelude::*;
use wits_core::navigation::grid::{Cell, FlowField, Horde, Layout};

use super::resource::WitsGrid;
use super::{Planar, Refusal, cell_array, check_length, check_position};
use crate::values::Optional;

/// The way from every cell of a grid to the nearest goal. Make one with `WitsGrid.make_flow_field()`.
///
/// Reading it costs the same for any distance, so thousands can share it. After its goals or its grid have changed,
/// the next read builds it again.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct WitsFlowField {
    pub(crate) grid: Gd<WitsGrid>,
    pub(crate) field: FlowField,
    horde: Horde,
    /// A reused buffer for the positions that `move_points` is given.
    places: Vec<Vec2>,
}

impl WitsFlowField {
    pub(super) fn create(grid: Gd<WitsGrid>, goals: AnyArray, agent_size: u8) -> Gd<Self> {
        let mut this =
            Self { grid, field: FlowField::new(&[], agent_size), horde: Horde::default(), places: Vec::new() };
        this.set_goals(goals);
        Gd::from_object(this)
    }

    /// The field, rebuilt if it is stale, and its grid's layout.
    fn current(&mut self) -> (&FlowField, Layout) {
        let grid = self.grid.bind();
        self.field.update(&grid.grid);
        (&self.field, grid.layout())
    }

    fn follow<R>(&mut self, tile: Vector2i, read: impl FnOnce(&FlowField, Cell) -> Option<R>) -> Option<R> {
        let cell = self.grid.bind().any_cell(tile);
        read(self.current().0, cell)
    }

    fn direction(&mut self, position: impl Planar) -> Vec2 {
        let Some(place) = self.grid.bind().answer(|| check_position(position).map(Some)) else { return Vec2::ZERO };
        let (field, layout) = self.current();
        field.direction(&layout, place)
    }

    fn advance<P: Planar>(&mut self, positions: &mut [P], distance: f32, spacing: f32, speeds: &Variant) {
        let lengths = || {
            let speeds = check_speeds(speeds, positions.len())?;
            Ok(Some((check_length("distance", distance)?, check_length("spacing", spacing)?, speeds)))
        };
        let Some((distance, spacing, speeds)) = self.grid.bind().answer(lengths) else { return };
        let speeds = speeds.as_slice();
        let distance = |index: usize| speeds.get(index).map_or(distance, |speed| distance * speed);
        let layout = self.current().1;
        self.places.clear();
        self.places.extend(positions.iter().map(|position| position.flat()));
        self.horde.advance(&self.field, &layout, &mut self.places, distance, spacing);
        for (position, &place) in positions.iter_mut().zip(&self.places) {
            *position = position.moved_to(place);
        }
    }
}

/// Null gives none.
fn check_speeds(speeds: &Variant, count: usize) -> Result<PackedFloat32Array, Refusal> {
    if speeds.is_nil() {
        return Ok(PackedFloat32Array::new());
    }
    let given = speeds.try_to_relaxed::<PackedFloat32Array>().ok().filter(|speeds| speeds.len() == count);
    let speeds = given
        .ok_or_else(|| format!("speeds needs a number for each position. Give it a PackedFloat32Array of {count}."))?;
    speeds.as_slice().iter().try_for_each(|&speed| check_length("a speed", speed).map(drop))?;
    Ok(speeds)
}

#[godot_api]
impl WitsFlowField {
    /// Sets the cells to lead to. A solid one counts as the nearest open cell. Setting the same goals again costs
    /// nothing, so a field can be given the player's cell on every frame.
    #[func]
    fn set_goals(&mut self, goals: AnyArray) {
        let grid = self.grid.bind();
        let cell = |goal: Variant| -> Result<_, Refusal> {
            let refusal = |_| format!("a goal cannot be {goal}. Give a Vector2i, as position_to_cell() does.");
            Ok(grid.cell(goal.try_to().map_err(refusal)?)?)
        };
        if let Some(goals) = grid.answer(|| goals.iter_shared().map(cell).collect::<Result<Vec<_>, _>>().map(Some)) {
            self.field.set_goals(&goals);
        }
    }

    /// The cells that it leads to.
    #[func]
    fn get_goals(&self) -> Array<Vector2i> {
        cell_array(self.field.goals(), &self.grid.bind().tiling)
    }

    /// The cost of the way from a cell to the nearest goal. `INF` where there is none.
    #[func]
    fn get_cost(&mut self, cell: Vector2i) -> f64 {
        self.follow(cell, |field, cell| Some(field.cost(cell))).unwrap_or(f64::INFINITY)
    }

    /// The next cell of a cheapest way to a goal. On a goal, and where there is no way, it is `cell` itself.
    #[func]
    fn get_next_cell(&mut self, cell: Vector2i) -> Vector2i {
        self.follow(cell, FlowField::next).map_or(cell, |next| self.grid.bind().tile(next))
    }

    /// The goal that it leads to from a cell. Where there is no way, it is `cell` itself.
    #[func]
    fn get_nearest_goal(&mut self, cell: Vector2i) -> Vector2i {
        self.follow(cell, |field, cell| field.way_from(cell).last()).map_or(cell, |goal| self.grid.bind().tile(goal))
    }

    /// The unit vector to move along from a global 2D position. Zero on a goal, and where there is no way.
    #[func]
    fn get_direction(&mut self, position: Vector2) -> Vector2 {
        Vector2::ZERO.moved_to(self.direction(position))
    }

    /// The level unit vector to move along from a global 3D position. Zero on a goal, and where there is no way.
    #[func]
    fn get_direction_3d(&mut self, position: Vector3) -> Vector3 {
        Vector3::ZERO.moved_to(self.direction(position))
    }

    /// Returns the positions, each moved up to `distance` along the field and never into a solid cell. With a
    /// `spacing` above 0, they keep about that far apart and queue. Positions outside the grid, or `INF`, stay put.
    ///
    /// `speeds` is a `PackedFloat32Array` with a factor on `distance` for each position. Give `delta` as the distance then.
    #[func]
    fn move_points(
        &mut self,
        mut positions: PackedVector2Array,
        distance: f32,
        #[opt(default = 0.0)] spacing: f32,
        #[opt(default = Optional::null())] speeds: Optional,
    ) -> PackedVector2Array {
        self.advance(positions.as_mut_slice(), distance, spacing, &speeds.0);
        positions
    }

    /// Like `move_points()`, in 3D. Each position keeps its height.
    #[func]
    fn move_points_3d(
        &mut self,
        mut positions: PackedVector3Array,
        distance: f32,
        #[opt(default = 0.0)] spacing: f32,
        #[opt(default = Optional::null())] speeds: Optional,
    ) -> PackedVector3Array {
        self.advance(positions.as_mut_slice(), distance, spacing, &speeds.0);
        positions
    }
}
