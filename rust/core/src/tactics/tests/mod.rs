//! Tests of tactics, run in the engine-free level of `yard.rs`.

mod allocation;
mod cover;
mod influence;
mod queries;
mod yard;
