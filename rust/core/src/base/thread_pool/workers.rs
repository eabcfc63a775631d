//! The pool's threads, which `rayon` schedules.
//!
//! The calling thread is a member of the pool, and queues both jobs and shared pieces on its own deque. It takes from
//! the newest end, and workers steal from the oldest. So by the time that a worker has a piece no job is left in the
//! queue, and a thread that waits for a piece cannot pick up a long job and stall the frame.

use std::cell::RefCell;
use std::thread::{self, JoinHandle};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Includes the calling thread. The game needs the other cores.
const MOST_THREADS: usize = 4;

/// The rayon pool, with its threads' handles so that `shut_down` can join them.
struct Workers {
    /// `None` if the system gave no threads.
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    cores: usize,
}

thread_local! {
    static WORKERS: RefCell<Option<Workers>> = const { RefCell::new(None) };
}

impl Workers {
    fn start(cores: usize) -> Self {
        let mut threads = Vec::new();
        // Even one core gets a worker, so that a job does not hold up a frame.
        let builder = ThreadPoolBuilder::new().num_threads(cores.clamp(2, MOST_THREADS)).use_current_thread();
        // A job's panic has been printed, and its `Job` reports it. With no handler, rayon would abort the game.
        let builder = builder.panic_handler(drop).spawn_handler(|worker| {
            threads.push(thread::Builder::new().name("wits worker".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let pool = builder.build().ok();
        Self { pool, threads, cores }
    }
}

fn with_workers<R>(work: impl FnOnce(&Workers) -> R) -> R {
    let start = || Workers::start(thread::available_parallelism().map_or(1, usize::from));
    WORKERS.with_borrow_mut(|workers| work(workers.get_or_insert_with(start)))
}

/// Whether jobs run on other threads. It starts the pool.
pub fn has_workers() -> bool {
    with_workers(|workers| workers.pool.is_some())
}

pub(super) fn for_each_piece<T: Send>(items: &mut [T], piece: usize, work: impl Fn(&mut [T]) + Sync) {
    with_workers(|workers| match &workers.pool {
        Some(pool) if workers.cores > 1 => pool.install(|| items.par_chunks_mut(piece).for_each(&work)),
        _ => work(items),
    });
}

pub(super) fn queue(job: impl FnOnce() + Send + 'static) {
    with_workers(|workers| match &workers.pool {
        Some(pool) => pool.spawn(job),
        None => job(),
    });
}

/// Starts this thread's pool as if the machine had so many cores. Call it before the pool is used.
#[cfg(test)]
pub(crate) fn use_cores(cores: usize) {
    WORKERS.set(Some(Workers::start(cores)));
}

/// Lets the queued jobs finish, and ends the workers. Afterwards this thread does all its work itself.
pub fn shut_down() {
    if let Some(Workers { pool, threads, .. }) = WORKERS.take() {
        drop(pool);
        // The library may be unloaded next, so none of its code may still be running.
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}
