//! Paths through free space in three dimensions, with no bake.
//!
//! An [`Octree`] learns from the colliders which cubes a body fits in, as searches ask. An [`AirSearch`] finds a chain of
//! such cubes, and pulls a line tight through it.

mod area;
mod octree;
mod search;
#[cfg(test)]
pub(crate) mod tests;

pub use self::area::{Area, Confined, Zone};
pub use self::octree::Octree;
pub use self::search::AirSearch;
