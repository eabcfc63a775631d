//! Running programs: the agents, their state, and the interpreter.

mod blackboard;
mod brains;
mod host;
mod interpreter;
mod services;
mod signal;
mod state;
mod think;
mod trace;

pub use blackboard::Blackboard;
pub use brains::{Agent, Brains, Event, MOST_EVENTS};
pub use host::Host;
pub use interpreter::Cx;
pub use signal::{Argument, Signal};
pub use state::{Run, Slot, Timer, Word};
pub use think::{Change, change, think, think_due};
pub use trace::{Reason, Trace};
