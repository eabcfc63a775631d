//! What trees, queries and profiles share as resources, so that an edit or a save loses nothing.

pub mod copies;
pub mod missing;
