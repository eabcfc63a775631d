//! Paths, steering and the bodies that follow them.

#[derive(Default)]
pub struct Motion {}
