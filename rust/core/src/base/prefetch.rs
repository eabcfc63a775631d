//! CPU cache prefetching.
//!
//! A large crowd does not fit in the processor's nearest caches, and an agent's update then mostly waits for memory.
//! These are hints: they read nothing and change no result.

use std::ops::Range;

const CACHE_LINE: usize = 64;
/// How many agents are prefetched together. Their cache misses overlap, and their data still fits the cache.
pub const BATCH: usize = 8;
/// How many elements ahead a loop over all bodies prefetches.
pub const AHEAD: usize = 4;

#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), 0..size_of_val(value));
}

/// Prefetches the bytes at `offsets` from `start`. The address need not be valid, since it is never dereferenced.
#[inline]
pub fn prefetch_bytes(start: *const u8, offsets: Range<usize>) {
    let (mut at, end) = (start.wrapping_add(offsets.start), start.wrapping_add(offsets.end));
    at = at.wrapping_sub(at.addr() % CACHE_LINE);
    while at < end {
        branches::prefetch_read_data::<u8, 0>(at);
        at = at.wrapping_add(CACHE_LINE);
    }
}
