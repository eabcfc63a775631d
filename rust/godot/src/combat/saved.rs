//! The directors, as a saved game holds them.

use std::cell::RefCell;

use wits_core::combat::{self, Director};
use wits_core::ids::NodeId;

use super::director::WitsDirector;
use crate::convert::object_of;
use crate::runtime::with_world;

thread_local! {
    /// Those that are in the scene tree.
    pub(super) static DIRECTORS: RefCell<Vec<NodeId>> = const { RefCell::new(Vec::new()) };
}

pub fn save_directors() -> Vec<(NodeId, Director)> {
    let state = |&node: &NodeId| Some((node, object_of::<WitsDirector>(node)?.bind().state()));
    DIRECTORS.with_borrow(|directors| directors.iter().filter_map(state).collect())
}

pub fn load_directors(saved: Vec<(NodeId, Director)>) {
    for (node, state) in saved {
        object_of::<WitsDirector>(node).into_iter().for_each(|mut director| director.bind_mut().resume(state));
    }
    // Nothing else would ever take the saved pressure away.
    if DIRECTORS.with_borrow(Vec::is_empty) {
        with_world(|world| combat::set_pressure(world, 0.0));
    }
}
