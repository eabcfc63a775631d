//! `WitsGridQuery`, the options of a path search on a grid.

use std::num::NonZeroU32;

use godot::prelude::*;
use wits_core::navigation::grid::{MAX_WEIGHT, Query};

use super::{check_agent_size, resource_name};
use crate::report;

const FORMAT_VERSION: i64 = 1;

/// Options for `WitsGrid.query_path()`. One query can serve any number of searches and grids.
///
/// As it starts, it asks for every cell of a cheapest path.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct WitsGridQuery {
    /// Above 1, the search does less work, for a path that costs at most this many times the cheapest. 1.2 is usual.
    #[export(range = (1.0, 10.0, 0.05))]
    #[var(set)]
    #[init(val = 1.0)]
    weight: f64,
    /// The most cells to search, or 0 for no limit. A search that runs out gives a path towards the goal, with
    /// `WitsGridPath.STATUS_PARTIAL`. With a limit the search is plain A-star, and `hierarchical` is ignored.
    #[export(range = (0.0, 100000.0, 1.0, or_greater))]
    #[var(set)]
    max_nodes: i64,
    /// If the goal is solid, cut off or outside the grid, goes to the nearest cell that can be reached, with
    /// `WitsGridPath.STATUS_NEAREST`. A start that is solid or outside moves to the nearest open cell.
    #[export]
    nearest: bool,
    /// The side of the agent's square, from 1 to 16 cells. A path lists its middle cell, or for an even size the top
    /// left of its middle four.
    #[export(range = (1.0, 16.0))]
    #[var(set)]
    #[init(val = 1)]
    agent_size: i64,
    /// Keeps only the corners of the path, joined by straight lines at any angle. A line touches no solid cell, and
    /// costs no more than the steps that it replaces.
    #[export]
    smooth: bool,
    /// Plans over blocks of 16 by 16 cells first. It is faster for long paths on large grids with costs, and the path
    /// may be a little dearer than the cheapest.
    #[export]
    hierarchical: bool,
    /// The format version in the saved file. Not for scripts.
    #[var(rename = _format_version, get = _get_format_version, set = _set_format_version, usage_flags = [STORAGE, INTERNAL])]
    format_version: i64,
    base: Base<Resource>,
}

impl WitsGridQuery {
    /// The options as core takes them. A null query gives the defaults.
    pub(crate) fn read(query: Option<&Gd<Self>>) -> Query {
        let Some(this) = query.map(Gd::bind) else { return Query::default() };
        Query {
            weight: this.weight as f32,
            max_nodes: NonZeroU32::new(this.max_nodes.try_into().unwrap_or(u32::MAX)),
            nearest: this.nearest,
            agent_size: (this.agent_size as u8).into(),
            smooth: this.smooth,
            hierarchical: this.hierarchical,
        }
    }

    fn refuse(&self, message: impl std::fmt::Display) {
        report::error(resource_name(&self.base()), message);
    }
}

#[godot_api]
impl WitsGridQuery {
    /// Godot saves only values that differ from a new resource's, so the version reads as 0 until an option is set.
    #[func]
    fn _get_format_version(&self) -> i64 {
        let has_options = (self.weight, self.max_nodes, self.agent_size) != (1.0, 0, 1)
            || self.nearest
            || self.smooth
            || self.hierarchical;
        if has_options { self.format_version.max(FORMAT_VERSION) } else { self.format_version }
    }

    #[func]
    fn _set_format_version(&mut self, version: i64) {
        self.format_version = version;
        if version > FORMAT_VERSION {
            self.refuse(format_args!(
                "a newer Wits saved it, in format {version}, so options may be lost. Update Wits."
            ));
        }
    }

    #[func]
    fn set_weight(&mut self, weight: f64) {
        if !(1.0..=f64::from(MAX_WEIGHT)).contains(&weight) {
            return self.refuse(format_args!("weight cannot be {weight}. Give it a number from 1 to {MAX_WEIGHT}."));
        }
        self.weight = weight;
    }

    #[func]
    fn set_max_nodes(&mut self, most: i64) {
        if most < 0 {
            return self.refuse(format_args!("max_nodes cannot be {most}. Use 0 for no limit."));
        }
        self.max_nodes = most;
    }

    #[func]
    fn set_agent_size(&mut self, size: i64) {
        match check_agent_size(size) {
            Ok(_) => self.agent_size = size,
            Err(refusal) => self.refuse(refusal),
        }
    }
}
