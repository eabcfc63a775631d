//! A bucket queue, for integer priorities that mostly rise. Among equal priorities the newest item comes first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Levels this close to the current one cost a push onto a stack. Those further off wait in a heap.
const NEAR: u64 = u64::BITS as u64;

/// A bucket queue: push and pop take constant time while priorities (levels) stay near the last that was popped.
pub struct Buckets {
    level: u64,
    near: [Vec<u32>; NEAR as usize],
    /// A bit for each of `near` that may hold something.
    filled: u64,
    far: BinaryHeap<Reverse<(u64, u32)>>,
    /// Items below the current level, which only a weighted search makes.
    behind: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Default for Buckets {
    fn default() -> Self {
        let near = std::array::from_fn(|_| Vec::new());
        Self { level: 0, near, filled: 0, far: BinaryHeap::new(), behind: BinaryHeap::new() }
    }
}

impl Buckets {
    pub fn restart(&mut self, level: u64) {
        self.near.iter_mut().for_each(Vec::clear);
        self.far.clear();
        self.behind.clear();
        (self.level, self.filled) = (level, 0);
    }

    /// The highest level that has been popped.
    #[inline]
    pub fn level(&self) -> u64 {
        self.level
    }

    #[inline]
    pub fn push(&mut self, level: u64, item: u32) {
        if level < self.level {
            self.behind.push(Reverse((level, item)));
        } else if level - self.level < NEAR {
            self.near[(level % NEAR) as usize].push(item);
            self.filled |= 1 << (level % NEAR);
        } else {
            self.far.push(Reverse((level, item)));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        if !self.behind.is_empty() {
            return self.behind.pop().map(|top| top.0.1);
        }
        self.near[(self.level % NEAR) as usize].pop().or_else(|| self.rise())
    }

    fn rise(&mut self) -> Option<u32> {
        self.filled &= !(1 << (self.level % NEAR));
        self.level = match self.filled.rotate_right((self.level % NEAR) as u32) {
            0 => self.far.peek()?.0.0,
            ahead => self.level + u64::from(ahead.trailing_zeros()),
        };
        while let Some(&Reverse((level, item))) = self.far.peek().filter(|top| top.0.0 - self.level < NEAR) {
            self.far.pop();
            self.push(level, item);
        }
        self.near[(self.level % NEAR) as usize].pop()
    }
}
