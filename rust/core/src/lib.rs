//! The rules of Wits. Nothing here knows Godot: the engine is reached through small traits, so whole scenarios run in
//! `cargo test`. Lengths are metres, with Y up; an agent looks along its −Z.

#![forbid(unsafe_code)]

pub mod animate;
pub mod base;
pub mod combat;
pub mod debug;
pub mod decide;
mod floors;
pub mod grid;
pub mod ids;
pub mod motion;
pub mod physics;
pub mod random;
pub mod records;
pub mod save;
pub mod schedule;
pub mod sense;
pub mod squad;
pub mod tactics;
pub mod time;
pub mod world;
