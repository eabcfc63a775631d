//! Saving and loading the state of the `WitsDirector` nodes.

use wits_core::base::ids::NodeId;
use wits_core::combat;
use wits_core::records::Director;

use super::director::WitsDirector;
use crate::convert::object_of;
use crate::runtime::{Slot, with_world};

/// The `WitsDirector` nodes that are in the scene tree.
pub(super) static DIRECTORS: Slot<Vec<NodeId>> = Slot::new();

pub fn save_directors() -> Vec<Director> {
    let record = |&node: &NodeId| {
        let state = object_of::<WitsDirector>(node)?.bind().state();
        Some(Director { node, pressure: state.pressure(), goal: state.goal() })
    };
    DIRECTORS.with_borrow(|directors| directors.iter().filter_map(record).collect())
}

pub fn load_directors(saved: &[Director]) {
    for saved in saved {
        object_of::<WitsDirector>(saved.node)
            .into_iter()
            .for_each(|mut it| it.bind_mut().resume(saved.pressure, saved.goal));
    }
    // With no director in the scene, nothing would ever change the loaded pressure, so reset it.
    if DIRECTORS.with_borrow(Vec::is_empty) {
        with_world(|world| combat::set_pressure(&mut world.combat(), 0.0));
    }
}
