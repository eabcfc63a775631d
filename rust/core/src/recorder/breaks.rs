//! Breakpoints on tasks, and stepping.

use crate::base::ids::NodeId;
use crate::decide::program::{Program, TaskId};

/// A task at which the game stops. It holds names and not ids, so it outlasts an edit of its tree and a new run of the
/// game.
#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub tree: String,
    pub path: String,
}

/// A request to stop the game: which brain caused it, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Halt {
    pub brain: NodeId,
    pub why: String,
}

/// The debugger's breakpoints and its request to step.
#[derive(Default)]
pub struct Breaks {
    pub points: Vec<Breakpoint>,
    /// The one brain that the breakpoints are for.
    pub only: Option<NodeId>,
    /// The brain after whose next think to stop.
    pub step: Option<NodeId>,
    /// Set when a breakpoint is hit. The engine stops at the end of the frame, so that no think is half done.
    pub halt: Option<Halt>,
}

impl Breaks {
    #[cold]
    pub(crate) fn entered(&mut self, brain: NodeId, program: &Program, task: TaskId) {
        let is_here = |point: &Breakpoint| {
            point.tree == program.label && point.path.ends_with(&program[task].step) && point.path == program.path(task)
        };
        if self.halt.is_none() && self.only.is_none_or(|only| only == brain) && self.points.iter().any(is_here) {
            self.halt = Some(Halt { brain, why: format!("entered {}", program[task].def.label()) });
        }
    }

    pub(super) fn thought(&mut self, brain: NodeId) {
        if self.step.take_if(|step| *step == brain).is_some() {
            self.halt.get_or_insert(Halt { brain, why: "has thought once".into() });
        }
    }
}
