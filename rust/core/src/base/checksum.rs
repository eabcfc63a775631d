//! Checksums of stored files. They find accidents, not forgeries.

use twox_hash::XxHash3_64;

/// XXH3 with 64 bits and no seed. It is the same on every platform.
pub fn checksum(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

/// The checksum in version 1 of saves and recordings. It is kept to read those, and must never change.
pub fn checksum_v1(bytes: &[u8]) -> u64 {
    let mix =
        |sum: u64, word: [u8; 8]| (sum ^ u64::from_le_bytes(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let (words, rest) = bytes.as_chunks();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    words.iter().copied().chain([last]).fold(bytes.len() as u64, mix)
}
