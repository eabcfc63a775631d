//! The one thread pool. It shares a frame's work among cores ([`share`]), and runs jobs that outlast a frame
//! ([`spawn`]).
//!
//! The pool belongs to the thread that uses it, and starts when it is first needed. Without the cargo feature
//! `threads`, or where the system gives no threads, all work runs on the calling thread.

#[cfg(feature = "threads")]
mod workers;
#[cfg(not(feature = "threads"))]
#[path = "no_workers.rs"]
mod workers;

#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, TryLockError};

#[cfg(test)]
pub(crate) use self::workers::use_cores;
pub use self::workers::{has_workers, shut_down};

/// Less work than this stays on the calling thread: it would be done before another core had woken up.
const WORTH_SHARING_NANOSECONDS: u64 = 300_000;
/// About how long one piece of shared work takes.
const PIECE_NANOSECONDS: u64 = 20_000;

/// Calls `work` on pieces of `items`, which take about `nanoseconds` in all, and returns when all are done. Each item's
/// result must depend on no other item, and is then the same on any number of cores.
///
/// It allocates nothing, and never waits for a [`Job`]. `work` must not use the pool.
pub fn share<T: Send>(items: &mut [T], nanoseconds: u64, work: impl Fn(&mut [T]) + Sync) {
    if nanoseconds < WORTH_SHARING_NANOSECONDS {
        return work(items);
    }
    let piece = (items.len() as u64 * PIECE_NANOSECONDS / nanoseconds).max(1);
    workers::for_each_piece(items, piece as usize, work);
}

/// Queues `work` for a worker, or does it now if there is none. Jobs start in the order in which they were spawned.
/// `work` must not use the pool.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
    let state = Arc::new(Mutex::new(State { work: Some(Box::new(work)), result: None }));
    let job = Job(state.clone());
    workers::queue(move || _ = state.lock().map(|mut state| state.run()));
    job
}

/// Work that was given to [`spawn`]. Dropping this does not cancel it.
pub struct Job<T>(Arc<Mutex<State<T>>>);

/// Locked for as long as the work runs.
struct State<T> {
    work: Option<Box<dyn FnOnce() -> T + Send>>,
    result: Option<T>,
}

impl<T> State<T> {
    fn run(&mut self) {
        if let Some(work) = self.work.take() {
            self.result = Some(work());
        }
    }
}

impl<T> Job<T> {
    /// Whether [`Job::wait`] would return at once.
    pub fn is_done(&self) -> bool {
        match self.0.try_lock() {
            Ok(state) => state.work.is_none(),
            Err(TryLockError::Poisoned(_)) => true,
            Err(TryLockError::WouldBlock) => false,
        }
    }

    /// The result, or `None` if the work panicked on a worker. Work that has not started is done on this thread.
    pub fn wait(self) -> Option<T> {
        let mut state = self.0.lock().ok()?;
        state.run();
        state.result.take()
    }
}
