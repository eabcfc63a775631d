//! Grids, their paths and their flow fields.

mod colliders;
mod flow;
mod occupancy;
mod path;
mod positions;
mod query;
mod resource;
mod searches;
mod shape;
mod tiles;
mod workers;

use glam::{IVec2, Vec2};
use godot::prelude::*;
use wits_core::navigation::grid::Tiling;

pub use self::flow::WitsFlowField;
pub use self::resource::WitsGrid;
pub use self::workers::{shut_down, with_search};

/// The longest length that a grid takes, in its own units. Positions beyond it have lost their precision.
const MAX_LENGTH: f32 = 1e9;

fn to_cell(cell: Vector2i) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}

fn from_cell(cell: IVec2) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

/// Converts cells to an array. Building it from a slice is several times faster than pushing each cell.
fn cell_array(cells: &[IVec2], tiling: &Tiling) -> Array<Vector2i> {
    Array::from(cells.iter().map(|&cell| from_cell(tiling.to_tile(cell))).collect::<Vec<_>>().as_slice())
}

/// A 2D or 3D position, seen from above.
trait Planar: Copy + std::fmt::Display {
    fn flat(self) -> Vec2;

    /// This position moved horizontally to `place`. A 3D one keeps its height.
    fn moved_to(self, place: Vec2) -> Self;
}

impl Planar for Vector2 {
    fn flat(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    fn moved_to(self, place: Vec2) -> Self {
        Self::new(place.x, place.y)
    }
}

impl Planar for Vector3 {
    fn flat(self) -> Vec2 {
        Vec2::new(self.x, self.z)
    }

    fn moved_to(self, place: Vec2) -> Self {
        Self::new(place.x, self.y, place.y)
    }
}

/// Why a call was refused: the cause and the fix.
type Refusal = Box<dyn std::error::Error>;

fn check_length(name: &str, length: f32) -> Result<f32, Refusal> {
    if (0.0..=MAX_LENGTH).contains(&length) {
        return Ok(length);
    }
    Err(format!("{name} cannot be {length}. Give it a number from 0 to {MAX_LENGTH}.").into())
}

fn check_position(position: impl Planar) -> Result<Vec2, Refusal> {
    if position.flat().is_finite() {
        return Ok(position.flat());
    }
    Err(format!("a position cannot be {position}. Give a finite one.").into())
}

fn check_agent_size(size: i64) -> Result<u8, Refusal> {
    let most = wits_core::navigation::grid::MAX_AGENT_SIZE;
    let accepted = u8::try_from(size).ok().filter(|size| (1..=most).contains(size));
    accepted.ok_or_else(|| format!("agent_size cannot be {size}. Give it a number of cells from 1 to {most}.").into())
}

/// The file that a resource is in, or else its name or class.
fn resource_name(resource: &Resource) -> GString {
    let names = [resource.get_path(), resource.get_name()];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| resource.get_class())
}
