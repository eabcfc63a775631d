//! An object pool.

/// The most objects that the pool keeps. More are in use at once only in a crowd's first frames.
const MOST_KEPT: usize = 32;

/// Finished jobs, kept so that the next ones reuse their memory.
#[derive(Default)]
pub(crate) struct FreeList<T>(Vec<Box<T>>);

impl<T: Default> FreeList<T> {
    /// An object from the pool, or a new one. It is not reset.
    pub fn take(&mut self) -> Box<T> {
        self.0.pop().unwrap_or_default()
    }

    pub fn put(&mut self, spare: Box<T>) {
        if self.0.len() < MOST_KEPT {
            self.0.push(spare);
        }
    }
}
