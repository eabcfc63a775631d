//! Time slicing: how much of a long job is done in one go.
//!
//! Saves hold neither unfinished jobs nor caches. A deterministic game must go on alike after a load, so there each job
//! runs to its end at once, and work that a cache could have spared is not charged to the budget.

use crate::base::budget::Budget;

/// A job takes this many steps even with no budget left, so that none starves.
const LEAST_STEPS: u32 = 2;
/// In a think it stops after this many even with budget left, so that other agents think too.
const MOST_STEPS: u32 = 512;
const MOST_RAYS: u64 = 128;

/// Runs work that fills a cache. In a deterministic game it is not charged to the budget.
#[inline]
pub(super) fn caching<R>(budget: &mut Budget, work: impl FnOnce(&mut Budget) -> R) -> R {
    if !budget.deterministic {
        return work(budget);
    }
    let mut uncounted = Budget::default();
    uncounted.totals = budget.totals;
    let result = work(&mut uncounted);
    budget.totals = uncounted.totals;
    result
}

/// The allowance of steps for one go at a resumable job.
pub(crate) struct Slice {
    limit: Limit,
    steps: u32,
}

/// What ends a [`Slice`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Limit {
    None,
    Budget,
    Think { first_ray: u64 },
}

impl Slice {
    pub fn of_think(budget: &Budget) -> Self {
        Self::new(budget, Limit::Think { first_ray: budget.totals.rays })
    }

    pub fn until_spent(budget: &Budget) -> Self {
        Self::new(budget, Limit::Budget)
    }

    pub fn whole() -> Self {
        Self { limit: Limit::None, steps: 0 }
    }

    fn new(budget: &Budget, limit: Limit) -> Self {
        if budget.usec == 0 || budget.deterministic { Self::whole() } else { Self { limit, steps: 0 } }
    }

    pub fn is_whole(&self) -> bool {
        self.limit == Limit::None
    }

    /// Resets the step count, so that the next job also gets its [`LEAST_STEPS`].
    pub fn renew(&mut self) {
        self.steps = 0;
    }

    /// Asks for one more step.
    pub fn allows(&mut self, budget: &mut Budget) -> bool {
        self.steps = self.steps.saturating_add(1);
        self.steps <= LEAST_STEPS
            || match self.limit {
                Limit::None => true,
                Limit::Budget => budget.has_room(),
                Limit::Think { first_ray } => {
                    self.steps <= MOST_STEPS && budget.totals.rays - first_ray < MOST_RAYS && budget.has_room()
                }
            }
    }
}
