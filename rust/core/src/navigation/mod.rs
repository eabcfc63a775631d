//! Where an agent can go: the navmesh, grids, and the paths across them.

pub mod grid;
pub mod navmesh;
mod request;

pub use self::request::{PathPoint, Readiness, Request};
