//! Where an agent can go: the navmesh, grids, jumps, the air, and the paths across them.

pub mod air;
pub mod arc;
pub mod grid;
pub mod ledges;
pub mod level;
pub mod maneuver;
pub mod navmesh;
mod pathfinder;
mod request;
#[cfg(test)]
mod tests;

pub use self::pathfinder::{Pathfinder, Pathfinding};
pub use self::request::{OffMesh, PathPoint, Readiness, Request};
