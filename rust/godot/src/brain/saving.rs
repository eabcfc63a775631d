//! The id and the seed that a brain is saved by. Its `save_state` and `load_state` are in `save/brain.rs`.

use godot::prelude::*;

use super::AIBrain;
use crate::report;
use crate::runtime::{Slot, with_world};

/// The world seed for which the warning about automatic names was last given, so that each run warns once.
static WARNED_FOR: Slot<Option<u64>> = Slot::new();

impl AIBrain {
    /// In deterministic mode, warns if this brain's seed derives from an automatic node name, which is not stable.
    pub(super) fn warn_of_automatic_name(&self) {
        let (seed, is_deterministic) = with_world(|world| (world.brains.seed, world.budget.deterministic));
        if !is_deterministic || seed == 0 || self.seed != 0 || !self.id.is_empty() || WARNED_FOR.get() == Some(seed) {
            return;
        }
        let path = report::node_name(&self.base());
        if path.contains(report::AUTOMATIC) {
            WARNED_FOR.set(Some(seed));
            let problem = "its seed comes from an automatic node name, which changes when other nodes are added";
            report::warning(path, format_args!("{problem}. Give every such brain an `id`."));
        }
    }

    /// The `id` property. If it is empty, saves use the node's path.
    pub fn own_id(&self) -> String {
        self.id.to_string()
    }

    /// Restores the seed from a save. It resets no random stream, since those are loaded separately.
    pub fn resume_seed(&mut self, seed: u64) {
        self.own_seed = Some(seed);
    }
}
