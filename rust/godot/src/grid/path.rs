//! `WitsGridPath`, the result of a path search on a grid.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use wits_core::navigation::grid::{Footprint, Outcome, Path};

use super::resource::WitsGrid;
use super::{Planar, cell_array};

/// The answer to `WitsGrid.query_path()` or `WitsGrid.query_path_async()`.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct WitsGridPath {
    grid: Gd<WitsGrid>,
    agent_size: Footprint,
    /// `None` while the search is pending on a worker thread.
    pub(super) path: Option<Path>,
    pub(super) cancelled: Arc<AtomicBool>,
    base: Base<RefCounted>,
}

impl WitsGridPath {
    pub(super) fn create(grid: Gd<WitsGrid>, agent_size: Footprint, path: Option<Path>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { grid, agent_size, path, cancelled: Arc::default(), base })
    }

    fn cells(&self) -> &[wits_core::navigation::grid::Cell] {
        self.path.as_ref().map_or(&[], |path| &path.cells)
    }

    fn points<P: Planar>(&self, ground: P) -> Vec<P> {
        let layout = self.grid.bind().layout().for_agent(self.agent_size);
        self.cells().iter().map(|&cell| ground.moved_to(layout.centre(cell))).collect()
    }
}

#[godot_api]
impl WitsGridPath {
    /// The search on a worker thread has not reported yet.
    #[constant]
    const STATUS_PENDING: i64 = 0;
    /// The path ends at the goal.
    #[constant]
    const STATUS_FOUND: i64 = 1;
    /// The goal cannot be reached. The path ends at the nearest cell that can: see `WitsGridQuery.nearest`.
    #[constant]
    const STATUS_NEAREST: i64 = 2;
    /// The search reached `WitsGridQuery.max_nodes`. The path ends at the searched cell nearest to the goal.
    #[constant]
    const STATUS_PARTIAL: i64 = 3;
    /// There is no path.
    #[constant]
    const STATUS_UNREACHABLE: i64 = 4;
    /// `cancel()` was called, or the asker was freed. There is no path.
    #[constant]
    const STATUS_CANCELLED: i64 = 5;

    /// A search on a worker thread has ended. It is emitted once, on the main thread at the start of a physics frame,
    /// and never when the asker has been freed.
    #[signal]
    fn finished();

    /// One of the `STATUS_` constants.
    #[func]
    fn get_status(&self) -> i64 {
        match self.path.as_ref().map(|path| path.outcome) {
            None => Self::STATUS_PENDING,
            Some(Outcome::Found) => Self::STATUS_FOUND,
            Some(Outcome::Nearest) => Self::STATUS_NEAREST,
            Some(Outcome::Partial) => Self::STATUS_PARTIAL,
            Some(Outcome::Unreachable) => Self::STATUS_UNREACHABLE,
            Some(Outcome::Cancelled) => Self::STATUS_CANCELLED,
        }
    }

    /// The cells of the path, both ends included. Empty when there is none.
    #[func]
    fn get_cells(&self) -> Array<Vector2i> {
        cell_array(self.cells(), &self.grid.bind().tiling)
    }

    /// The global 2D position of the agent's center at each cell.
    #[func]
    fn get_points(&self) -> PackedVector2Array {
        self.points(Vector2::ZERO).into()
    }

    /// The global 3D position of the agent's center at each cell, at the grid's `elevation`.
    #[func]
    fn get_points_3d(&self) -> PackedVector3Array {
        let ground = Vector3::UP * self.grid.bind().elevation;
        self.points(ground).into()
    }

    /// The cost of the path from cell to cell, before any smoothing. `INF` when there is no path.
    #[func]
    fn get_cost(&self) -> f64 {
        self.path.as_ref().filter(|path| !path.cells.is_empty()).map_or(f64::INFINITY, |path| path.cost)
    }

    /// Whether an edit of the grid has blocked the path since it was asked for.
    #[func]
    fn is_blocked(&self) -> bool {
        !self.grid.bind().grid.is_walkable(self.cells(), self.agent_size)
    }

    /// Stops a pending search. `finished` still follows, with `STATUS_CANCELLED`, so that an `await` ends.
    #[func]
    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
