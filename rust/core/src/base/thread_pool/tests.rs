//! Tests of the thread pool.

use std::thread;

use super::*;

#[test]
fn a_job_runs_unasked_and_on_another_thread_only_if_there_are_threads() {
    use_cores(1);
    let job = spawn(|| thread::current().id());
    while !job.is_done() {
        thread::yield_now();
    }
    assert_eq!(job.wait().unwrap() != thread::current().id(), cfg!(feature = "threads"));
    shut_down();
}

#[test]
fn after_shutting_down_work_is_done_at_once() {
    use_cores(2);
    shut_down();
    assert!(!has_workers() && spawn(|| ()).is_done());
}

#[cfg(feature = "threads")]
#[test]
fn shared_work_neither_waits_for_jobs_nor_runs_them() {
    use std::sync::RwLock;

    use_cores(4);
    let gate = Arc::new(RwLock::new(()));
    let (closed, mut jobs, mut items) = (gate.write().unwrap(), Vec::new(), [0; 500]);
    // Each job blocks until the end, so there are fewer free workers in each round, and then a queue.
    for _ in 0..8 {
        let gate = gate.clone();
        jobs.push(spawn(move || gate.read().is_ok()));
        for _ in 0..20 {
            share(&mut items, 10 * WORTH_SHARING_NANOSECONDS, |items| items.iter_mut().for_each(|item| *item += 1));
        }
    }
    assert!(items == [160; 500] && !jobs.iter().any(Job::is_done));
    drop(closed);
    assert!(jobs.into_iter().all(|job| job.wait() == Some(true)));
    shut_down();
}

#[cfg(feature = "threads")]
#[test]
fn a_job_that_panics_has_no_result_and_the_next_still_runs() {
    use_cores(2);
    let (failed, next) = (spawn::<()>(|| panic!("on purpose")), spawn(|| 7));
    while !next.is_done() {
        thread::yield_now();
    }
    assert_eq!((failed.wait(), next.wait()), (None, Some(7)));
    shut_down();
}
