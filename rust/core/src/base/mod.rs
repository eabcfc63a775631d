//! Building blocks that every system may use. Nothing here imports the rest of the crate.

pub mod budget;
mod checksum;
mod foreign;
pub(crate) mod free_list;
pub mod geometry;
pub mod ids;
pub(crate) mod open_list;
pub mod physics;
pub mod prefetch;
pub mod random;
pub mod round_robin;
pub mod scale;
pub mod scenery;
pub(crate) mod scratch;
mod shared_text;
pub mod spatial_hash;
pub mod thread_pool;
pub mod time;
pub mod value;

pub use checksum::{checksum, checksum_v1};
pub(crate) use shared_text::shared_text;
