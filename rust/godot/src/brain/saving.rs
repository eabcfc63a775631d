//! Saving and loading one brain.

use godot::global::Error;
use godot::prelude::*;

use super::AIBrain;
use crate::runtime::{Slot, threads, with_world};
use crate::{report, save};

#[godot_api(secondary)]
impl AIBrain {
    /// Its running tasks, timers, blackboard, memory, random numbers, path and tokens, as plain data that survives `JSON`
    /// and `var_to_bytes`. It is empty, with an error, when called from one of its own tasks.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        if threads::refuses(this.upcast_ref(), "save_state") {
            return VarDictionary::new();
        }
        let Some(agent) = Self::agent(&this) else { return VarDictionary::new() };
        save::save_state(Some(agent), &report::node_name(this.upcast_ref()))
    }

    /// Puts back what `save_state` gave, from this brain or another with the same tree. Restore the body first. It enters
    /// no task and emits no signal. State that is damaged, or has nothing in common with this tree,
    /// gives an error, and changes nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, state: AnyDictionary) -> Error {
        if threads::refuses(this.upcast_ref(), "load_state") {
            return Error::ERR_UNAVAILABLE;
        }
        let Some(agent) = Self::agent(&this) else { return Error::ERR_UNAVAILABLE };
        save::load_state(Some(agent), &report::node_name(this.upcast_ref()), &state)
    }
}

/// The world's seed when an automatic name was last warned of. One warning for each run is enough.
static WARNED_FOR: Slot<Option<u64>> = Slot::new();

impl AIBrain {
    /// Warns a game that has asked for a repeatable run, if this brain's seed comes from a name that the engine made up.
    pub(super) fn doubt_automatic_seed(&self) {
        let (seed, is_deterministic) = with_world(|world| (world.seed, world.budget.deterministic));
        if !is_deterministic || seed == 0 || self.seed != 0 || !self.id.is_empty() || WARNED_FOR.get() == Some(seed) {
            return;
        }
        let path = report::node_name(&self.base());
        if path.contains(save::AUTOMATIC) {
            WARNED_FOR.set(Some(seed));
            let problem = "its seed comes from an automatic node name, which changes when other nodes are added";
            report::warning(path, format_args!("{problem}. Give every such brain an `id`."));
        }
    }

    /// Empty when the node's path stands in for it.
    pub fn own_id(&self) -> String {
        self.id.to_string()
    }

    /// The streams that came from the seed are loaded by themselves.
    pub fn resume_seed(&mut self, seed: u64) {
        self.own_seed = Some(seed);
    }
}
