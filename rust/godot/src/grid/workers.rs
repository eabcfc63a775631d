//! Searches on the thread pool. A worker sees a clone of the grid and no engine object.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use godot::classes::Engine;
use godot::prelude::*;
use wits_core::base::thread_pool;
use wits_core::navigation::grid::{self, Grid, Outcome, Path, Query, Search};

use super::Refusal;
use super::path::WitsGridPath;
use crate::runtime::{Slot, lock, threads, with_world};

/// A pool of idle search buffers. It grows to the most searches that have ever run at once.
static SPARE_SEARCHES: Mutex<Vec<Search>> = Mutex::new(Vec::new());

/// The asynchronous searches that have not been delivered, oldest first.
static JOBS: Slot<Vec<Job>> = Slot::new();
/// The scene tree whose frames deliver the results.
static LISTENED_TO: Slot<Option<InstanceId>> = Slot::new();

/// One `query_path_async` search, from its start until its result is delivered.
struct Job {
    search: thread_pool::Job<Path>,
    asker: InstanceId,
    cancelled: Arc<AtomicBool>,
    result: Gd<WitsGridPath>,
}

/// Runs `work` with a search buffer from the pool. Any thread may call it.
pub fn with_search<R>(work: impl FnOnce(&mut Search) -> R) -> R {
    let mut search = lock(&SPARE_SEARCHES).pop().unwrap_or_default();
    let result = work(&mut search);
    lock(&SPARE_SEARCHES).push(search);
    result
}

/// Connects result delivery to the scene tree's `physics_frame`, once. Fails off the main thread or with no tree.
pub(super) fn listen() -> Result<(), Refusal> {
    if !threads::is_main_thread() {
        return Err("query_path_async() works only on the main thread. On another, call query_path().".into());
    }
    let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
    let mut tree = tree.ok_or("query_path_async() needs a running scene tree. Until then, call query_path().")?;
    if LISTENED_TO.replace(Some(tree.instance_id())) != Some(tree.instance_id()) {
        tree.connect("physics_frame", &Callable::from_fn("deliver_wits_grid_paths", |_| deliver()));
    }
    Ok(())
}

/// Starts a search on the thread pool. If `ends` is `None`, it finishes with no path.
pub(super) fn start(
    asker: InstanceId,
    grid: Grid,
    ends: Option<[grid::Cell; 2]>,
    query: Query,
    result: Gd<WitsGridPath>,
) {
    let cancelled = result.bind().cancelled.clone();
    let stop = cancelled.clone();
    // The worker drops its clone of the grid as soon as it is done. The grid is copy-on-write, so an edit must copy
    // whatever a clone still shares.
    let search = thread_pool::spawn(move || {
        let mut path = Path::default();
        if let Some(ends) = ends {
            with_search(|search| grid.find_unless(&stop, search, ends, &query, &mut path));
        }
        path
    });
    JOBS.with_borrow_mut(|jobs| jobs.push(Job { search, asker, cancelled, result }));
}

fn deliver() {
    if JOBS.with_borrow(Vec::is_empty) {
        return;
    }
    // In deterministic mode, wait for each search, so that a replay gets its path on the same frame on any machine.
    let waits = with_world(|world| world.budget.deterministic);
    let is_due = |job: &mut Job| {
        if !job.asker.lookup_validity() {
            job.cancelled.store(true, Ordering::Relaxed);
        }
        waits || job.search.is_done()
    };
    let due: Vec<Job> = JOBS.with_borrow_mut(|jobs| jobs.extract_if(.., is_due).collect());
    for mut job in due {
        let found = job.search.wait().unwrap_or_default();
        // An earlier handler may have freed this asker, or cancelled its search.
        let is_wanted = job.asker.lookup_validity();
        job.result.bind_mut().path = Some(if is_wanted && !job.cancelled.load(Ordering::Relaxed) {
            found
        } else {
            Path { outcome: Outcome::Cancelled, ..Path::default() }
        });
        if is_wanted {
            job.result.emit_signal("finished", &[]);
        }
    }
}

/// Cancels every search and waits for it: no worker may be in this library's code when it is unloaded.
pub fn shut_down() {
    let jobs = JOBS.take();
    for job in &jobs {
        job.cancelled.store(true, Ordering::Relaxed);
    }
    for job in jobs {
        job.search.wait();
    }
    lock(&SPARE_SEARCHES).clear();
}
