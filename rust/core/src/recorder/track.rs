//! A value that changes over time.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// Game time since recording began.
pub type Millis = u32;

/// Values, each with the moment from which it holds. The oldest is first.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Track<T>(VecDeque<(Millis, T)>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Track<T> {
    pub fn at(&self, time: Millis) -> Option<&T> {
        self.until(time).next_back().map(|entry| &entry.1)
    }

    pub fn until(&self, time: Millis) -> impl DoubleEndedIterator<Item = &(Millis, T)> {
        self.0.range(..self.0.partition_point(|entry| entry.0 <= time))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(Millis, T)> {
        self.0.iter()
    }

    /// For events, which may repeat and share a moment.
    pub(super) fn append(&mut self, time: Millis, value: T) {
        self.0.push_back((time, value));
    }

    pub(super) fn set(&mut self, time: Millis, value: T)
    where
        T: PartialEq,
    {
        match self.0.back_mut() {
            Some(last) if last.1 == value => {}
            Some(last) if last.0 == time => last.1 = value,
            _ => self.append(time, value),
        }
    }

    /// Keeps the value that holds at `start`, and all later ones.
    pub(super) fn trim(&mut self, start: Millis) {
        while self.0.get(1).is_some_and(|next| next.0 <= start) {
            self.0.pop_front();
        }
    }

    /// Keeps the events from `start` on, and at most `most` of them.
    pub(super) fn trim_events(&mut self, start: Millis, most: usize) {
        let old = self.0.partition_point(|entry| entry.0 < start);
        self.0.drain(..old.max(self.0.len().saturating_sub(most)));
    }
}
