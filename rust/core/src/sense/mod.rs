//! Sight, hearing and memory.

#[derive(Default)]
pub struct Senses {}
