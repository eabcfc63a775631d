//! The combat classes: profiles, the director, and bark audio. `AIBrain`'s combat methods are in `brain/combat.rs`.

mod director;
mod profile;
mod saved;
pub mod voice;

use godot::prelude::*;
use wits_core::combat;

pub use self::profile::WitsProfile;
pub use self::saved::{load_directors, save_directors};
use crate::runtime::with_world;

/// Sets the difficulty: the profile that applies to every agent, unless the agent's own overrides a value.
pub fn apply_difficulty(profile: Option<&Gd<WitsProfile>>) {
    let values = profile.map(|profile| profile.bind().values()).unwrap_or_default();
    with_world(|world| combat::set_difficulty(&mut world.combat(), values));
}

/// Moves `listener` from the `changed` signal of one profile to that of another.
pub fn follow_edits(old: Option<&Gd<WitsProfile>>, new: Option<&Gd<WitsProfile>>, listener: &Callable) {
    let as_object = |profile: &Gd<WitsProfile>| profile.clone().upcast::<Object>();
    if let Some(mut old) = old.map(as_object).filter(|old| old.is_connected("changed", listener)) {
        old.disconnect("changed", listener);
    }
    if let Some(mut new) = new.map(as_object).filter(|new| !new.is_connected("changed", listener)) {
        new.connect("changed", listener);
    }
}
