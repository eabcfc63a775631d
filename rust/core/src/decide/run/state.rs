//! All that an agent holds of a program: a byte for each task, and the words that the tasks reserved.

use std::any::Any;
use std::marker::PhantomData;

use glam::Vec3;

use super::fields::Format;
use crate::base::ids::NodeId;
use crate::base::time::Time;
use crate::decide::program::{Program, Status, TaskId};

/// One agent's execution state for its program: status flags for each task, and the tasks' slots.
#[derive(Default)]
pub struct Run {
    pub flags: Box<[u8]>,
    pub words: Box<[u64]>,
    /// What is not plain data, such as a custom task's copy of its script or a planner's search.
    pub scratch: Vec<(TaskId, Box<dyn Any>)>,
    /// Whether the tasks have had [`crate::decide::program::Behavior::prepare`].
    pub(super) is_prepared: bool,
}

impl Run {
    pub(super) const RUNNING: u8 = 1;
    pub(super) const SUCCEEDED: u8 = 2;
    pub(super) const FAILED: u8 = 4;
    /// Entered, and not yet ticked.
    pub(super) const FRESH: u8 = 8;
    /// For the parent's own use.
    pub(super) const MARKED: u8 = 16;
    /// It failed because its condition turned false while it ran.
    pub(super) const CUT_SHORT: u8 = 32;
    /// It had succeeded before the game was loaded, so its next tick succeeds without running it.
    pub(super) const DONE: u8 = 64;
    /// A task under it is [`Run::DONE`]. Both flags are cleared when this task exits.
    pub(super) const ABOVE_DONE: u8 = 128;

    pub fn new(program: &Program) -> Self {
        Self {
            flags: vec![0; program.tasks.len()].into(),
            words: vec![0; program.word_owners.len()].into(),
            scratch: vec![],
            is_prepared: false,
        }
    }

    #[inline]
    pub(super) fn has(&self, task: TaskId, flag: u8) -> bool {
        self.flags.get(task.0 as usize).is_some_and(|flags| flags & flag != 0)
    }

    #[inline]
    pub fn load<T: Word>(&self, slot: Slot<T>) -> T {
        T::load(&self.words[slot.range()])
    }

    /// Running, or how it last ended. `None` if it never ran, or was aborted.
    pub fn status(&self, task: TaskId) -> Option<Status> {
        let states =
            [(Self::RUNNING, Status::Running), (Self::SUCCEEDED, Status::Success), (Self::FAILED, Status::Failure)];
        states.into_iter().find(|state| self.has(task, state.0)).map(|state| state.1)
    }
}

/// Where a task keeps one `T` in each agent.
pub struct Slot<T>(u32, PhantomData<T>);

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

impl<T: Word> Slot<T> {
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    #[inline]
    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.0 as usize + T::WORDS
    }
}

/// A deadline on the agent's clock. One that was never started has expired.
#[derive(Clone, Copy)]
pub struct Timer(pub Slot<Time>);

/// Plain data that fits into 64-bit words. Any bits must give some value, since they may come from a saved game.
pub trait Word: Copy {
    const WORDS: usize = 1;
    /// The name suffix and format of each part, in order. A part's field is named by the slot's name plus the suffix.
    const PARTS: &[(&str, Format)];

    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
}

macro_rules! words {
    ($($ty:ty, $format:ident: |$bits:ident| $load:expr, |$value:ident| $store:expr;)*) => {$(
        impl Word for $ty {
            const PARTS: &[(&str, Format)] = &[("", Format::$format)];

            #[inline]
            fn load(words: &[u64]) -> Self {
                let $bits = words[0];
                $load
            }

            #[inline]
            fn store(self, words: &mut [u64]) {
                let $value = self;
                words[0] = $store;
            }
        }
    )*};
}

words! {
    u64, Count: |bits| bits, |value| value;
    usize, Count: |bits| bits as usize, |value| value as u64;
    Option<usize>, OptionalCount: |bits| (bits as usize).checked_sub(1), |value| value.map_or(0, |index| index as u64 + 1);
    bool, Flag: |bits| bits != 0, |value| value.into();
    f64, Real: |bits| f64::from_bits(bits), |value| value.to_bits();
    Time, Time: |bits| Time::bounded(bits as i64), |value| value.0 as u64;
    NodeId, Node: |bits| NodeId(bits), |value| value.0;
}

impl Word for u128 {
    const WORDS: usize = 2;
    const PARTS: &[(&str, Format)] = &[("_low", Format::Count), ("_high", Format::Count)];

    fn load(words: &[u64]) -> Self {
        Self::from(words[0]) | Self::from(words[1]) << 64
    }

    fn store(self, words: &mut [u64]) {
        words.copy_from_slice(&[self as u64, (self >> 64) as u64]);
    }
}

impl Word for Vec3 {
    const WORDS: usize = 2;
    const PARTS: &[(&str, Format)] = &[("", Format::Point)];

    fn load(words: &[u64]) -> Self {
        Self::from_array([words[0], words[0] >> 32, words[1]].map(|bits| f32::from_bits(bits as u32)))
    }

    fn store(self, words: &mut [u64]) {
        let [x, y, z] = self.to_array().map(|part| u64::from(part.to_bits()));
        words.copy_from_slice(&[x | y << 32, z]);
    }
}
