//! Sharing work that has no side effects among the processor's cores.

use std::cell::RefCell;
use std::thread::{self, JoinHandle};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Less work than this is done before another core has woken up and fetched its share.
const WORTH_SHARING_NANOSECONDS: u64 = 300_000;
/// About how long one piece of shared work takes.
const PIECE_NANOSECONDS: u64 = 20_000;
/// With the calling thread. The game needs the other cores.
const MOST_THREADS: usize = 4;

struct Crew {
    /// `None` where there is one core, or no threads.
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

thread_local! {
    /// Started by the first work that is worth sharing.
    static CREW: RefCell<Option<Crew>> = const { RefCell::new(None) };
}

impl Crew {
    fn start(count: usize) -> Self {
        let mut threads = Vec::new();
        // The calling thread joins the pool. So it never waits for a worker to wake, and nothing is allocated.
        let builder = ThreadPoolBuilder::new().num_threads(count).use_current_thread().spawn_handler(|worker| {
            threads.push(thread::Builder::new().name("wits worker".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let pool = (count > 1).then(|| builder.build().ok()).flatten();
        Self { pool, threads }
    }
}

/// Calls `work` on pieces of `items`, which take about `nanoseconds` in all. Each item's result must depend on no other
/// item, and is then the same on any number of cores.
pub fn share<T: Send>(items: &mut [T], nanoseconds: u64, work: impl Fn(&mut [T]) + Sync) {
    if nanoseconds < WORTH_SHARING_NANOSECONDS {
        return work(items);
    }
    CREW.with_borrow_mut(|crew| {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let Some(pool) = &crew.get_or_insert_with(|| Crew::start(cores().min(MOST_THREADS))).pool else {
            return work(items);
        };
        let piece = (items.len() as u64 * PIECE_NANOSECONDS / nanoseconds).max(1);
        pool.install(|| items.par_chunks_mut(piece as usize).for_each(&work));
    });
}

/// Fixes how many threads this one shares its work among, itself included. Call it before any is shared.
#[cfg(test)]
pub(crate) fn use_threads(count: usize) {
    CREW.set(Some(Crew::start(count)));
}

/// Ends the workers. This thread shares no work afterwards.
pub fn shut_down() {
    if let Some(Crew { pool, threads }) = CREW.take() {
        drop(pool);
        // The library may be unloaded next, so none of its code may still be running.
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}
