//! Searches on the engine's worker threads. A worker sees a clone of the grid and no engine object.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::{Engine, WorkerThreadPool};
use godot::prelude::*;
use wits_core::grid::{self, Grid, Outcome, Path, Query, Search};

use super::Refusal;
use super::path::WitsGridPath;
use crate::runtime::with_world;

/// Working memory that no thread is using. There are only as many as have ever searched at once.
static SPARE_SEARCHES: Mutex<Vec<Search>> = Mutex::new(Vec::new());

thread_local! {
    /// In the order in which they were asked.
    static JOBS: RefCell<Vec<Job>> = const { RefCell::new(Vec::new()) };
    /// The scene tree whose frames deliver the results.
    static LISTENED_TO: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

struct Job {
    task: i64,
    asker: InstanceId,
    cancelled: Arc<AtomicBool>,
    found: Arc<Mutex<Path>>,
    result: Gd<WitsGridPath>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lends working memory, on any thread.
pub fn with_search<R>(work: impl FnOnce(&mut Search) -> R) -> R {
    let mut search = lock(&SPARE_SEARCHES).pop().unwrap_or_default();
    let result = work(&mut search);
    lock(&SPARE_SEARCHES).push(search);
    result
}

/// Makes sure that results will be delivered.
pub(super) fn listen() -> Result<(), Refusal> {
    if !godot::init::is_main_thread() {
        return Err("query_path_async() works only on the main thread. On another, call query_path().".into());
    }
    let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
    let mut tree = tree.ok_or("query_path_async() needs a running scene tree. Until then, call query_path().")?;
    if LISTENED_TO.replace(Some(tree.instance_id())) != Some(tree.instance_id()) {
        tree.connect("physics_frame", &Callable::from_fn("deliver_wits_grid_paths", |_| deliver()));
        // On quitting, the engine waits for its workers before it tells extensions, and hangs if tasks are queued.
        if let Some(mut root) = tree.get_root() {
            root.connect("tree_exited", &Callable::from_fn("stop_wits_grid_searches", |_| shut_down()));
        }
    }
    Ok(())
}

/// Without `ends`, the result is that there is no path.
pub(super) fn start(
    asker: InstanceId,
    grid: Grid,
    ends: Option<[grid::Cell; 2]>,
    query: Query,
    result: Gd<WitsGridPath>,
) {
    let (cancelled, found) = (result.bind().cancelled.clone(), Arc::<Mutex<Path>>::default());
    // The worker drops the clone as soon as it is done, since each edit must copy what a clone still shares.
    let mut work = Some((grid, cancelled.clone(), found.clone()));
    let action = Callable::from_sync_fn("wits_grid_search", move |_| {
        if let Some(((grid, cancelled, found), ends)) = work.take().zip(ends) {
            with_search(|search| grid.find_unless(&cancelled, search, ends, &query, &mut lock(&found)));
        }
    });
    let task = WorkerThreadPool::singleton().add_task(&action);
    JOBS.with_borrow_mut(|jobs| jobs.push(Job { task, asker, cancelled, found, result }));
}

fn deliver() {
    if JOBS.with_borrow(Vec::is_empty) {
        return;
    }
    // A replay must get each path on the same frame, however slow the machine.
    let waits = with_world(|world| world.budget.deterministic);
    let mut pool = WorkerThreadPool::singleton();
    let is_due = |job: &mut Job| {
        if !job.asker.lookup_validity() {
            job.cancelled.store(true, Ordering::Relaxed);
        }
        waits || pool.is_task_completed(job.task)
    };
    let due: Vec<Job> = JOBS.with_borrow_mut(|jobs| jobs.extract_if(.., is_due).collect());
    for mut job in due {
        pool.wait_for_task_completion(job.task);
        // An earlier handler may have freed this asker, or cancelled its search.
        let is_wanted = job.asker.lookup_validity();
        job.result.bind_mut().path = Some(if is_wanted && !job.cancelled.load(Ordering::Relaxed) {
            std::mem::take(&mut lock(&job.found))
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
        WorkerThreadPool::singleton().wait_for_task_completion(job.task);
    }
    lock(&SPARE_SEARCHES).clear();
}
