//! The task kinds that only decide: a folder for each family, and a file for each kind.

pub mod composites;
pub mod decorators;
pub mod fuzzy;
pub mod goap;
pub mod htn;
pub mod leaves;
pub mod machines;
pub mod plans;
mod steps;
pub mod utility;
