//! Work that has ended, kept for the memory that it holds.

/// More are under way at once only in a crowd's first frames.
const MOST_KEPT: usize = 32;

#[derive(Default)]
pub(super) struct Spares<T>(Vec<Box<T>>);

impl<T: Default> Spares<T> {
    /// It is as its last user left it.
    pub fn take(&mut self) -> Box<T> {
        self.0.pop().unwrap_or_default()
    }

    pub fn put(&mut self, spare: Box<T>) {
        if self.0.len() < MOST_KEPT {
            self.0.push(spare);
        }
    }
}
