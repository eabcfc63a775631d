//! Makes a plain `duplicate()`, which is the Inspector's Make Unique, copy a resource's sub-resources too.
//!
//! The engine has no hook for this, and `PROPERTY_USAGE_ALWAYS_DUPLICATE` does not reach into arrays and dictionaries.
//! But it copies by reading each stored property from the original and setting it on a new resource. So the getter of a
//! class's last stored property calls [`note_read`], and its setter asks [`original_of`].

use std::cell::Cell;

use godot::global::is_same;
use godot::prelude::*;

thread_local! {
    static LAST_READ: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

pub fn note_read(resource: &Gd<Resource>) {
    LAST_READ.set(Some(resource.instance_id()));
}

/// The resource that `copy` may be a duplicate of. The caller confirms that by testing whether the two [`share`] a
/// container. `None` if `copy` has a path, since it is then being reloaded.
pub fn original_of<T: Inherits<Resource>>(copy: &Gd<Resource>) -> Option<Gd<T>> {
    let read = LAST_READ.take().filter(|read| *read != copy.instance_id() && copy.get_path().is_empty())?;
    Gd::try_from_instance_id(read).ok()
}

pub fn share<T: ToGodot>(one: &T, other: &T) -> bool {
    is_same(&one.to_variant(), &other.to_variant())
}

/// A copy of `value`, and of each resource in it that has no file of its own.
pub fn deep<T: ToGodot + FromGodot>(value: &T) -> T {
    varray![&value.to_variant()].to_variant().call("duplicate_deep", &[]).to::<VarArray>().at(0).to()
}
