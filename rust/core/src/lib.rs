//! The rules of Wits. Nothing here knows Godot: the engine is reached through small traits, so whole scenarios run in
//! `cargo test`. Lengths are meters, with Y up; an agent looks along its −Z.

#![forbid(unsafe_code)]

// The layers, the lowest first, with a blank line after each. `tests/layers.rs` reads this list: no module may import
// from a later layer, and no imports may form a cycle.

pub mod base;

pub mod records;

pub mod decide;

pub mod navigation;

pub mod crowd;

pub mod locomotion;
pub mod perception;

pub mod animation;
pub mod combat;
pub mod level_of_detail;
pub mod squad;
pub mod tactics;

pub mod recorder;

pub mod tasks;

pub mod world;

pub mod save;
pub mod testing;
