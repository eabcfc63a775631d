//! Building blocks that every system may use. Nothing here imports the rest of the crate.

mod checksum;
pub(crate) mod open_list;
pub mod spatial_hash;
pub mod thread_pool;

pub use checksum::{checksum, checksum_v1};
