//! The task kinds that play animations, and what they share with the animator nodes.

pub mod graph;
mod play;
pub mod player;
mod travel;

use godot::prelude::*;
use wits_core::decide::prelude::{Cx, Kind, TaskId};

use crate::convert::object_of;

pub const KINDS: &[Kind] = &[play::KIND, travel::KIND];

/// Defaults for the animation kinds. Animations can call methods, so an untrusted tree may not start them.
const ANIMATION: Kind = Kind { family: "Animation", trusted_only: true, ..Kind::LEAF };

/// The shallowest node of a class under `body`.
pub fn first_under<T: Inherits<Node>>(body: &Gd<Node>) -> Option<Gd<T>> {
    let mut level = vec![body.clone()];
    while !level.is_empty() {
        level = level.iter().flat_map(|node| node.get_children().iter_shared().collect::<Vec<_>>()).collect();
        if let Some(found) = level.iter().find_map(|node| node.clone().try_cast().ok()) {
            return Some(found);
        }
    }
    None
}

/// The node that a task plays on: the one at `path` from the body, or the first `T` under the body if `path` is empty.
/// Reports an error if there is none.
fn task_node<T: Inherits<Node>>(cx: &Cx, task: TaskId, path: &str) -> Option<Gd<T>> {
    let body = object_of::<Node>(cx.me().body)?;
    let found = if path.is_empty() { first_under(&body) } else { body.try_get_node_as::<T>(path) };
    if found.is_none() {
        cx.report(task, || missing(T::class_id(), path));
    }
    found
}

fn missing(class: impl std::fmt::Display, path: &str) -> String {
    let place = if path.is_empty() { "under the body".into() } else { format!("at `{path}`") };
    format!("there is no {class} {place}. Add one, or give its path from the body.")
}
