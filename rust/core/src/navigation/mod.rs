//! Where an agent can go: the navmesh, grids, and the paths across them.

pub mod grid;
pub mod navmesh;
mod pathfinder;
mod request;
#[cfg(test)]
mod tests;

pub use self::pathfinder::{Pathfinder, Pathfinding};
pub use self::request::{PathPoint, Readiness, Request};
