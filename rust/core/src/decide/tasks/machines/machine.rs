//! The `machine` task, which runs one state at a time and takes transitions.

use super::state::{self, Entry};
use super::transition::{self, Transition};
use crate::decide::kind::GRAPH_POSITION;
use crate::decide::lint;
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "machine",
    family: super::FAMILY,
    help: "Runs one of its states at a time, starting with the first, and takes at most one transition in a think. \
           Ends when it enters a state with `end`, and fails when its state's own condition is false.",
    params: &[
        transition::param("The ways out of any state, tested before the state's own."),
        Param::flag("history", false, "After it was interrupted, it starts in the state that it was in."),
        Param { help: "Where the editor's graph draws `any state`, as `[x, y]`. It does nothing.", ..GRAPH_POSITION },
    ],
    children: Children::AtLeastOne,
    carries: Carries::AnyChild,
    build: |b| {
        let def = b.def();
        let names: Vec<&str> = b.enabled_children().into_iter().map(|it| def.children[it].name.as_str()).collect();
        let errors = b.errors();
        let (transitions, states) = (transition::build(b, &names), b.parts(|b| state::build(b, &names)));
        // A transition to an unknown state would make others look unreachable.
        if b.errors() == errors {
            lint::machine(b, &transitions, &states);
        }
        let history = b.flag("history");
        Box::new(Machine {
            id: b.id(),
            transitions,
            states,
            history,
            current: b.child_slot("state"),
            dwell: b.timer("dwell"),
        })
    },
    ..Kind::LEAF
};

/// A state machine. `transitions` apply in any state, and `dwell` times the current state's `min_seconds`.
struct Machine {
    id: TaskId,
    transitions: Vec<Transition>,
    states: Vec<Entry>,
    history: bool,
    current: Slot<Option<usize>>,
    dwell: Timer,
}

impl Machine {
    fn current(&self, cx: &Cx) -> usize {
        cx.load(self.current).unwrap_or(0).min(self.states.len() - 1)
    }

    fn switch_to(&self, cx: &mut Cx, index: usize) {
        let state = &self.states[index];
        cx.store(self.current, Some(index));
        let dwell = state.min_seconds.time(cx);
        cx.start(self.dwell, dwell);
        self.transitions.iter().chain(&state.transitions).for_each(|transition| transition.arm(cx));
    }

    fn due_transition(&self, cx: &mut Cx, ended: Option<Status>) -> Option<&Transition> {
        let current = self.current(cx);
        let state = &self.states[current];
        let fires =
            |cx: &mut Cx, it: &Transition| it.holds(cx, self.id, ended) && cx.could_start(self.states[it.to].task);
        self.transitions.iter().find(|it| it.to != current && fires(cx, it)).or_else(|| {
            state.open(cx);
            let own = if cx.expired(self.dwell) { &state.transitions[..] } else { &[] };
            own.iter().find(|it| fires(cx, it))
        })
    }
}

impl Behavior for Machine {
    fn enter(&self, cx: &mut Cx) {
        self.switch_to(cx, self.current(cx));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (program, mut state) = (cx.program, &self.states[self.current(cx)]);
        let ended = state.ended(cx);
        if let Some(transition) = self.due_transition(cx, ended) {
            if cx.is_watched() {
                let [from, to] = [state.task, self.states[transition.to].task].map(|task| &program[task].def.name);
                let text = format!("{from} → {to}: {}", transition.cause(ended));
                let quoted = transition.condition.as_ref().map(|it| (text.len() - it.to_string().len(), it));
                cx.explain_values(self.id, text, quoted);
            }
            if transition.needs_event() {
                cx.take_event();
            }
            cx.abort(state.task);
            self.switch_to(cx, transition.to);
            state = &self.states[transition.to];
            // The new state's transitions are first tested in the next think, but their timers must schedule it.
            cx.expired(self.dwell);
            self.transitions.iter().chain(&state.transitions).for_each(|transition| transition.watch_clock(cx));
        }
        match cx.tick(state.task) {
            Status::Running if cx.is_running(state.task) => state.end.unwrap_or(Status::Running),
            status => status,
        }
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        if !(self.history && outcome == Status::Running) {
            cx.store(self.current, None);
        }
    }

    /// A timer that the save lacks counts from when the state was entered, as if its transition had been there.
    fn resume(&self, cx: &mut Cx) {
        let saved = cx.load(self.current);
        let running = self.states.iter().position(|state| cx.is_running(state.task));
        let Some(state) = saved.filter(|_| running.is_none() || running == saved).map(|it| &self.states[it]) else {
            return self.switch_to(cx, running.unwrap_or(0));
        };
        let entered = (cx.load(self.dwell.0) - state.min_seconds.time(cx)).min(cx.now);
        self.transitions.iter().chain(&state.transitions).for_each(|transition| transition.resume(cx, entered));
    }
}
