//! Saving and loading one brain.

use godot::global::Error;
use godot::prelude::*;

use super::AIBrain;
use crate::{report, save};

#[godot_api(secondary)]
impl AIBrain {
    /// Its running tasks, timers, blackboard, memory, random numbers, path and tokens, as plain data that survives `JSON`
    /// and `var_to_bytes`. It is empty, with an error, when called from one of its own tasks.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        let Some(agent) = Self::agent(&this) else { return VarDictionary::new() };
        save::save_state(Some(agent), &report::node_name(this.upcast_ref()))
    }

    /// Puts back what `save_state` gave, from this brain or another with the same tree. Restore the body first. It enters
    /// no task and emits no signal. State that is damaged or of another tree gives an error, and changes nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, state: VarDictionary) -> Error {
        let Some(agent) = Self::agent(&this) else { return Error::ERR_UNAVAILABLE };
        save::load_state(Some(agent), &report::node_name(this.upcast_ref()), &state)
    }
}

impl AIBrain {
    /// Empty when the node's path stands in for it.
    pub fn own_id(&self) -> String {
        self.id.to_string()
    }

    pub fn seed_in_use(&self) -> Option<u64> {
        self.own_seed
    }

    /// The streams that came from the seed are loaded by themselves.
    pub fn resume_seed(&mut self, seed: u64) {
        self.own_seed = Some(seed);
    }
}
