//! The resources that hold a tree and its position queries.

pub mod inspector;
mod library;
mod parenting;
mod query;
mod resource;
#[cfg(feature = "editor-docs")]
mod stored;
mod task;
mod text;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

pub use library::{Resources, Sources, load};
pub use query::WitsQuery;
pub use resource::BehaviorTreeResource;
pub use task::WitsTask;
pub use text::build_task;

/// Counts the edits of one resource, so that a compiled tree knows when it is stale.
///
/// Godot gives no notice when an array or dictionary is changed in place, so returning one counts as an edit.
#[derive(Clone, Default)]
pub struct Revision(Arc<AtomicU32>);

impl Revision {
    pub fn bump(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}
