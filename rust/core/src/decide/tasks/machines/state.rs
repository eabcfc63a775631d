//! The `state` task: one state of a machine, with its enter and exit actions.

use super::transition::{self, Transition};
use crate::decide::kind::GRAPH_POSITION;
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "state",
    family: super::FAMILY,
    help: "One state of a machine. It needs a name. It runs its child, and idles once that has ended.",
    params: &[
        transition::param("The ways out, tested in this order."),
        Param::number("min_seconds", 0.0, "s", "Holds back its own transitions, but not the machine's, for this long."),
        Param::new("end", Shape::Choice(&["", "success", "failure"]), "Entering it ends the machine with this result."),
        Param::new("on_enter", Shape::Actions, "Tasks that take no time, run before the child is entered."),
        Param::new("on_exit", Shape::Actions, "Tasks that take no time, run after the child has exited."),
        GRAPH_POSITION,
    ],
    children: Children::AtMostOne,
    carries: Carries::AnyChild,
    parents: &["machine"],
    ..Kind::LEAF
};

/// What a machine knows of one of its states.
pub struct Entry {
    pub task: TaskId,
    pub child: Option<TaskId>,
    pub transitions: Vec<Transition>,
    pub min_seconds: Number,
    pub end: Option<Status>,
    has_actions: bool,
}

/// Runs a state's actions and child. The child's mark means that it has ended. While the state itself is marked, it
/// does not tick its child: see [`Entry::open`].
struct State {
    id: TaskId,
    child: Option<TaskId>,
    on_enter: Vec<TaskId>,
    on_exit: Vec<TaskId>,
}

/// `states` are the names in its machine.
pub fn build(b: &mut Builder, states: &[&str]) -> (Box<dyn Behavior>, Entry) {
    let (task, def) = (b.id(), b.def());
    if def.name.is_empty() {
        b.error("a state needs a name. Give it one.");
    } else if states.iter().position(|state| *state == def.name) != b.program().index_in_parent(task) {
        b.error(format!("this machine has another state called `{}`. Rename one.", def.name));
    }
    let (transitions, min_seconds) = (transition::build(b, states), b.number("min_seconds"));
    let end = b.given("end").map(|end| Status::succeed_if(end.as_text() == Some("success")));
    let child = b.children().first().copied();
    let state = State { id: task, child, on_enter: b.actions("on_enter"), on_exit: b.actions("on_exit") };
    let has_actions = !(state.on_enter.is_empty() && state.on_exit.is_empty());
    (Box::new(state), Entry { task, child, transitions, min_seconds, end, has_actions })
}

impl Entry {
    /// Enters a machine's first state, but not yet its child, so that its transitions see what its actions wrote.
    #[inline]
    pub fn open(&self, cx: &mut Cx) {
        if self.has_actions && !cx.is_running(self.task) {
            cx.set_mark(self.task, true);
            cx.tick(self.task);
            cx.set_mark(self.task, false);
        }
    }

    /// How its child ended. A state with no child has succeeded once it has been entered.
    pub fn ended(&self, cx: &Cx) -> Option<Status> {
        match self.child {
            _ if !cx.is_running(self.task) => None,
            Some(child) => cx.status(child).filter(|_| cx.is_marked(child)),
            None => Some(Status::Success),
        }
    }
}

impl Behavior for State {
    fn enter(&self, cx: &mut Cx) {
        match self.child {
            Some(child) => cx.set_mark(child, false),
            None => cx.wake_at(cx.now),
        }
        self.on_enter.iter().for_each(|&action| cx.act(action));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if let Some(child) = self.child.filter(|&child| !cx.is_marked(child) && !cx.is_marked(self.id))
            && cx.tick(child) != Status::Running
        {
            cx.set_mark(child, true);
            // Thinks again on the next frame, so that `done` transitions fire promptly.
            cx.wake_at(cx.now);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.on_exit.iter().for_each(|&action| cx.act(action));
    }

    fn adopt(&self, _cx: &mut Cx) {}
}
