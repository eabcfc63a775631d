//! Takes the place of `workers.rs` in a build without threads.

/// Whether jobs run on other threads.
pub fn has_workers() -> bool {
    false
}

pub(super) fn for_each_piece<T>(items: &mut [T], _piece: usize, work: impl Fn(&mut [T])) {
    work(items);
}

pub(super) fn queue(job: impl FnOnce()) {
    job();
}

#[cfg(test)]
pub(crate) fn use_cores(_cores: usize) {}

/// There are no workers to end.
pub fn shut_down() {}
