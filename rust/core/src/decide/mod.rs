//! Decision making: behavior trees, state machines, utility and planners. A [`TreeDef`] compiles once to a [`Program`],
//! which any number of agents run.

pub mod catalog;
pub mod compile;
pub mod def;
pub mod edit;
pub mod expr;
pub mod facts;
pub mod finding;
pub mod json;
pub mod key;
pub mod kind;
pub mod lint;
pub mod matching;
pub mod outline;
pub mod program;
pub mod reference;
pub mod references;
pub mod run;
pub mod schema;
pub(crate) mod tasks;

/// All that a task kind's file needs.
pub mod prelude {
    pub use super::compile::Builder;
    pub use super::expr::{Expression, Number};
    pub use super::facts::Fact;
    pub use super::kind::{Carries, Children, Kind, Param, Shape, Timing};
    pub use super::program::{Behavior, KeyId, Status, TaskId};
    pub use super::run::{Cx, Run, Slot, Timer};
    pub use crate::base::value::{Map, Type, Value};
}

pub use def::{TaskDef, TreeDef};
pub use program::Program;
