//! What `goap` and `htn` share: actions, the simulated blackboard that they are tried on, and following a plan.

mod action;
mod domain;
mod effect;
mod plan;
mod simulation;

pub use action::Action;
pub use domain::{ActionSet, Attempts, Domain, Progress, RETRY};
pub use effect::Effect;
pub use plan::{MOST_STEPS, Plan};
pub use simulation::{SimulatedBlackboard, fitted};

use crate::base::budget::Work;
use crate::decide::kind::Kind;
use crate::decide::run::Cx;

pub const FAMILY: &str = "Planners";

pub const KINDS: &[Kind] = &[action::KIND];

/// Counts `trials` of an HTN's methods and steps against the frame's budget.
pub fn charge(cx: &mut Cx, trials: u64) {
    const TRIALS_PER_USEC: u64 = 12;
    cx.budget.charge(Work::Other((trials / TRIALS_PER_USEC) as u32));
}
