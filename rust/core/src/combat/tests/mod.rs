//! Combat scenarios, run with no engine.

mod allocation;
mod arena;
mod barks;
mod melee;
mod profiles;
mod saving;
mod shooting;
mod turns;
