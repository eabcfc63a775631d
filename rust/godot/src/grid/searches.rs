//! `WitsGrid`: path searches, reachability, line of sight and flow fields.

use godot::prelude::*;
use wits_core::navigation::grid::{Cell, MAX_SIGHT_RADIUS, Path, Query};

use super::flow::WitsFlowField;
use super::path::WitsGridPath;
use super::query::WitsGridQuery;
use super::resource::WitsGrid;
use super::workers::{self, with_search};
use super::{Refusal, cell_array, check_agent_size};

impl WitsGrid {
    fn ends(&self, from: Vector2i, to: Vector2i, query: &Query) -> Result<[Cell; 2], Refusal> {
        Ok(if query.nearest { [self.any_cell(from), self.any_cell(to)] } else { [self.cell(from)?, self.cell(to)?] })
    }

    fn search(&self, from: Vector2i, to: Vector2i, query: &Query) -> Path {
        self.answer(|| {
            let (ends, mut path) = (self.ends(from, to, query)?, Path::default());
            with_search(|search| self.grid.find(search, ends, query, &mut path));
            Ok(path)
        })
    }
}

#[godot_api(secondary)]
impl WitsGrid {
    /// Each cell of a cheapest path, both ends included. Empty when there is none, or when an end is solid.
    #[func]
    fn find_path(&self, from: Vector2i, to: Vector2i) -> Array<Vector2i> {
        cell_array(&self.search(from, to, &Query::default()).cells, &self.tiling)
    }

    /// Finds a path with the options in `query`, which may be null. The result has a status, a cost and positions.
    #[func(gd_self)]
    fn query_path(this: Gd<Self>, from: Vector2i, to: Vector2i, query: Option<Gd<WitsGridQuery>>) -> Gd<WitsGridPath> {
        let query = WitsGridQuery::read(query.as_ref());
        let path = this.bind().search(from, to, &query);
        WitsGridPath::create(this, query.agent_size, Some(path))
    }

    /// Like `query_path()`, on a worker thread. The result is pending until its `finished` signal. The search is
    /// cancelled if `asker`, usually `self`, is freed first.
    ///
    /// It searches the grid as it is now, so you may edit meanwhile: see `WitsGridPath.is_blocked()`.
    #[func(gd_self)]
    fn query_path_async(
        this: Gd<Self>,
        asker: Option<Gd<Object>>,
        from: Vector2i,
        to: Vector2i,
        query: Option<Gd<WitsGridQuery>>,
    ) -> Gd<WitsGridPath> {
        let query = WitsGridQuery::read(query.as_ref());
        let mut result = WitsGridPath::create(this.clone(), query.agent_size, None);
        let this = this.bind();
        if this.answer(|| workers::listen().map(|()| true)) {
            // A refused search still finishes, or the `await` that follows it would never end.
            let ends = this.answer(|| {
                asker.as_ref().ok_or("query_path_async() was given no asker. Pass the object that wants the path.")?;
                this.ends(from, to, &query).map(Some)
            });
            let asker = asker.map_or(result.instance_id(), |asker| asker.instance_id());
            workers::start(asker, this.grid.clone(), ends, query, result.clone());
        } else {
            result.bind_mut().path = Some(Path::default());
        }
        result
    }

    /// Builds now what searches with this query, or with null, would build as they go. Call it while a level loads.
    #[func]
    fn prepare(&self, query: Option<Gd<WitsGridQuery>>) {
        with_search(|search| self.grid.prepare(search, &WitsGridQuery::read(query.as_ref())));
    }

    /// Whether there is a path. It takes no search.
    #[func]
    fn is_reachable(&self, from: Vector2i, to: Vector2i, #[opt(default = 1)] agent_size: i64) -> bool {
        self.answer(|| Ok(self.grid.connects(self.cell(from)?, self.cell(to)?, check_agent_size(agent_size)?)))
    }

    /// Whether the straight line between the cells' centers touches no solid cell, not even at a corner.
    #[func]
    fn is_line_clear(&self, from: Vector2i, to: Vector2i, #[opt(default = 1)] agent_size: i64) -> bool {
        self.answer(|| Ok(self.grid.is_walkable(&[self.cell(from)?, self.cell(to)?], check_agent_size(agent_size)?)))
    }

    /// The cells within `radius` that can be seen from `cell`, with that cell and the walls that bound the view. It is
    /// symmetric: of two open cells, each sees the other or neither does. `radius` is at most 256.
    #[func]
    fn get_visible_cells(&self, cell: Vector2i, radius: i64) -> Array<Vector2i> {
        self.answer(|| {
            if !(0..=MAX_SIGHT_RADIUS.into()).contains(&radius) {
                return Err(format!(
                    "radius cannot be {radius}. Give it a number of cells from 0 to {MAX_SIGHT_RADIUS}."
                )
                .into());
            }
            let mut cells = self.grid.visible_cells(self.cell(cell)?, radius as i32);
            cells.retain(|&cell| self.tiling.contains(self.tiling.to_tile(cell)));
            Ok(cell_array(&cells, &self.tiling))
        })
    }

    /// The open cells that a path could step to from `cell`.
    #[func]
    fn get_neighbors(&self, cell: Vector2i) -> Array<Vector2i> {
        self.answer(|| Ok(self.grid.neighbours(self.cell(cell)?).map(|cell| self.tile(cell)).collect()))
    }

    /// The nearest cell on which the agent fits, or (-1, -1) if there is none. `cell` may be outside the grid.
    #[func]
    fn get_nearest_open_cell(&self, cell: Vector2i, #[opt(default = 1)] agent_size: i64) -> Vector2i {
        let nearest = self.answer(|| Ok(self.grid.nearest_open(self.any_cell(cell), check_agent_size(agent_size)?)));
        nearest.map_or(Vector2i::splat(-1), |cell| self.tile(cell))
    }

    /// A field that leads from every cell to the nearest of `goals`, an array of cells. A whole crowd can share it.
    #[func(gd_self)]
    fn make_flow_field(this: Gd<Self>, goals: AnyArray, #[opt(default = 1)] agent_size: i64) -> Gd<WitsFlowField> {
        let agent_size = this.bind().answer(|| check_agent_size(agent_size));
        WitsFlowField::create(this, goals, agent_size)
    }
}
