//! The engine's side of squads.

mod node;

use godot::prelude::*;

use crate::convert::object_of;
use crate::report;
use crate::runtime::with_world;

/// Prints the warnings that core has queued for squads.
pub fn report_warnings() {
    let warnings = with_world(|world| std::mem::take(&mut world.systems.squads.warnings));
    for (node, warning) in warnings {
        object_of::<Node>(node).inspect(|squad| report::warning(report::node_name(squad), warning));
    }
}
