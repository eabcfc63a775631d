//! Running programs: the agents, their state, and the interpreter.

mod blackboard;
mod brains;
mod departure;
mod fields;
mod game;
mod host;
mod interpreter;
mod nested;
mod notes;
mod properties;
mod readings;
mod resume;
mod saved;
mod services;
mod signal;
mod snapshot;
mod state;
mod think;
mod trace;

pub use blackboard::Blackboard;
pub use brains::{Agent, Brains, Event, MOST_EVENTS};
pub use fields::{Field, Format};
pub use game::{Access, Game, KnownPosition};
pub use host::Host;
pub use interpreter::Cx;
pub use nested::with_children;
pub use notes::{CustomTaskData, give_notes, reenter_scripts, resume, take_notes};
pub use readings::fact_names;
pub use resume::{Resumption, TreeMatch};
pub(crate) use saved::own_keys;
pub use signal::{Argument, Signal};
pub(crate) use snapshot::{RawRun, RawValues};
pub use state::{Run, Slot, Timer, Word};
pub use think::{Change, change, think, think_due, with_context};
pub use trace::{Reason, Trace};
