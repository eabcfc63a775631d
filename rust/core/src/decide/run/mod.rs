//! Running programs: the agents, their state, and the interpreter.

mod blackboard;
mod brains;
mod host;
mod interpreter;
mod saved;
mod services;
mod signal;
mod state;
mod think;
mod trace;

pub use blackboard::Blackboard;
pub use brains::{Agent, Brains, Event, MOST_EVENTS};
pub use host::Host;
pub use interpreter::Cx;
pub(crate) use saved::SavedRun;
pub use saved::{Notes, give_notes, take_notes};
pub use signal::{Argument, Signal};
pub use state::{Run, Slot, Timer, Word};
pub use think::{Change, change, consult, think, think_due};
pub use trace::{Reason, Trace};
