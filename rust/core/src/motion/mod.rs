//! Paths, steering and the bodies that follow them.

pub mod avoid;
pub mod mesh;

#[derive(Default)]
pub struct Motion {}
