//! Counts what Rust allocates, so that tests can show that a steady frame allocates nothing.
//!
//! Only the feature `count-allocations` builds this, so exported games keep the plain allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering};

static COUNT: AtomicU64 = AtomicU64::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The system allocator, with a count of the allocations.
struct Counting;

/// The number of allocations on all threads since the library was loaded. A reallocation counts as one.
pub fn count() -> u64 {
    COUNT.load(Ordering::Relaxed)
}

fn note() {
    COUNT.fetch_add(1, Ordering::Relaxed);
}

// SAFETY: each call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note();
        // SAFETY: `System` has the same `GlobalAlloc` contract, which the caller upholds.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note();
        // SAFETY: `System` has the same `GlobalAlloc` contract, which the caller upholds.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note();
        // SAFETY: `block` came from `System`, and the caller upholds the rest of the `GlobalAlloc` contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `block` came from `System`, and the caller upholds the rest of the `GlobalAlloc` contract.
        unsafe { System.dealloc(block, layout) }
    }
}
