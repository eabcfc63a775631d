//! `AIBrain`'s methods for saving and loading.

use godot::global::Error;
use godot::prelude::*;

use crate::brain::AIBrain;
use crate::report;
use crate::runtime::threads;

#[godot_api(secondary)]
impl AIBrain {
    /// Its running tasks, timers, blackboard, memory, random numbers, path and tokens, as plain data that survives
    /// `JSON` and `var_to_bytes`. It is empty, with an error, when called from one of its own tasks.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        if threads::refuses(this.upcast_ref(), "save_state") {
            return VarDictionary::new();
        }
        let Some(agent) = Self::agent(&this) else { return VarDictionary::new() };
        super::save_state(Some(agent), &report::node_name(this.upcast_ref()))
    }

    /// Puts back what `save_state` gave, from this brain or another with the same tree. Restore the body first. It
    /// enters no task and emits no signal. State that is damaged, or has nothing in common with this tree, gives an
    /// error, and changes nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, state: AnyDictionary) -> Error {
        if threads::refuses(this.upcast_ref(), "load_state") {
            return Error::ERR_UNAVAILABLE;
        }
        let Some(agent) = Self::agent(&this) else { return Error::ERR_UNAVAILABLE };
        super::load_state(Some(agent), &report::node_name(this.upcast_ref()), &state)
    }
}
