//! What `goap` and `htn` share: actions, the imagined blackboard that they are tried on, and following a plan.

mod action;
mod effect;
mod imagination;
mod plan;
mod repertoire;

use crate::decide::kind::Kind;
use crate::decide::run::Cx;
use crate::schedule::Work;
pub use action::Action;
pub use effect::Effect;
pub use imagination::Imagination;
pub use plan::{MOST_STEPS, Plan};
pub use repertoire::{ActionSet, Attempts, Progress, RETRY, Repertoire};

pub const FAMILY: &str = "Planners";

pub const KINDS: &[Kind] = &[action::KIND];

/// Counts `trials` of an action or a method against the frame's budget.
pub fn charge(cx: &mut Cx, trials: u64) {
    const TRIALS_PER_USEC: u64 = 12;
    cx.world.budget.charge(Work::Other((trials / TRIALS_PER_USEC) as u32));
}
