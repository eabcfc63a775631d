//! Emits signals, with their names cached as `StringName`s.

use std::collections::HashMap;

use godot::prelude::*;
use wits_core::base::ids::NodeId;

use crate::direct;
use crate::runtime::Slot;

/// The cache is cleared at this size, so that a game that generates names cannot grow it without bound.
const MOST_NAMES: usize = 4096;

static NAMES: Slot<HashMap<Box<str>, Variant>> = Slot::new();
/// The cached signal names of [`is_awaited`]. There are few, so they are searched in order.
static FIXED: Slot<Vec<(&'static str, StringName)>> = Slot::new();

/// `text` as a `StringName`, from the cache. The engine takes a global lock to make one.
pub fn name(text: &str) -> Variant {
    NAMES.with_borrow_mut(|names| {
        names.get(text).cloned().unwrap_or_else(|| {
            if names.len() >= MOST_NAMES {
                names.clear();
            }
            names.entry(text.into()).or_insert(StringName::from(text).to_variant()).clone()
        })
    })
}

/// Whether the object is alive and anything is connected to its `signal`. Checking is far cheaper than making the
/// signal's arguments.
pub fn is_awaited(object: NodeId, signal: &'static str) -> bool {
    FIXED.with_borrow_mut(|names| {
        let place = names.iter().position(|known| known.0 == signal).unwrap_or_else(|| {
            names.push((signal, signal.into()));
            names.len() - 1
        });
        direct::has_connections(object, &names[place].1)
    })
}

/// Does nothing if the object was freed. A handler may do anything, so hold no borrow.
pub fn emit(object: NodeId, signal: &str, arguments: &[Variant]) {
    direct::emit(object, &name(signal), arguments);
}
