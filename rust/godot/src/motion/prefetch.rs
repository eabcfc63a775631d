//! A crowd's bodies lie all over the heap, so moving them is mostly waiting for memory. This asks for it early.

use std::ops::Range;

const CACHE_LINE: usize = 64;

/// A hint that the bytes at these addresses will soon be read. Any addresses will do.
#[inline]
pub fn prefetch(bytes: Range<usize>) {
    #[cfg(target_arch = "x86_64")]
    for address in (bytes.start & !(CACHE_LINE - 1)..bytes.end).step_by(CACHE_LINE) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, CACHE_LINE);
}
