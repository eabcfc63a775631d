//! A plan as a fixed-size list of actions, which fits in an agent's slots.

use crate::decide::run::{Format, Word};

pub const MOST_STEPS: usize = 64;

/// The actions that are still to do, as indices among their planner's children.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Each index plus one, up to the first zero.
    steps: [u8; MOST_STEPS],
}

impl Plan {
    pub const EMPTY: Self = Self { steps: [0; MOST_STEPS] };

    pub fn steps(&self) -> impl Iterator<Item = usize> + '_ {
        self.steps.iter().map_while(|&step| usize::from(step).checked_sub(1))
    }

    pub fn first(&self) -> Option<usize> {
        self.steps().next()
    }

    pub fn rest(&self) -> Self {
        self.steps().skip(1).collect()
    }

    pub fn set(&mut self, place: usize, action: usize) {
        self.steps[place] = action as u8 + 1;
    }
}

impl FromIterator<usize> for Plan {
    fn from_iter<Actions: IntoIterator<Item = usize>>(actions: Actions) -> Self {
        let mut plan = Self::EMPTY;
        actions.into_iter().enumerate().for_each(|(place, action)| plan.set(place, action));
        plan
    }
}

impl Word for Plan {
    const WORDS: usize = MOST_STEPS / size_of::<u64>();
    const PARTS: &[(&str, Format)] = &[("", Format::Children(Self::WORDS))];

    fn load(words: &[u64]) -> Self {
        let mut plan = Self::EMPTY;
        plan.steps.as_chunks_mut().0.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        plan
    }

    fn store(self, words: &mut [u64]) {
        words.iter_mut().zip(self.steps.as_chunks().0).for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
    }
}
