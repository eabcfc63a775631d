//! States that are never entered, or never left.

use super::branches::constant;
use super::{NO_TIMEOUT, NO_WAY_OUT, TOO_MANY_STATES, UNREACHABLE, flicker, written};
use crate::decide::Program;
use crate::decide::prelude::*;
use crate::decide::tasks::machines::{Done, Entry, Transition};

const MOST_STATES: usize = 6;
/// The limit on states plus transitions. The checks compare pairs, which is too slow for a huge generated machine.
const MOST_COMPARED: usize = 1_000;

/// Checks the machine that is being built. `shared` are its any-state transitions.
pub fn check(b: &mut Builder, shared: &[Transition], states: &[Entry]) {
    if states.len() > MOST_STATES {
        let message = format!("this machine has {} states. Group some in a machine inside a state.", states.len());
        b.warn(TOO_MANY_STATES, message);
    }
    let parts = shared.len() + states.iter().map(|state| 1 + state.transitions.len()).sum::<usize>();
    if b.has_stopped() || states.is_empty() || parts > MOST_COMPARED {
        return;
    }
    let ways: Vec<Vec<Way>> = (0..states.len()).map(|from| ways_out(b.program(), shared, states, from)).collect();
    let reached = reached(&ways);
    for (index, state) in states.iter().enumerate() {
        if !reached[index] {
            b.warn_at(state.task, UNREACHABLE, "no transition can lead to this state. Add one, or remove the state.");
        } else if state.end.is_none() {
            check_leaving(b, state, &ways[index], index, states.len());
        }
    }
    flicker::check(b, states, &ways);
}

/// A transition that can fire in some state.
pub struct Way<'a> {
    pub transition: &'a Transition,
    /// It is the state's own, and not the machine's.
    pub is_own: bool,
}

fn ways_out<'a>(program: &Program, shared: &'a [Transition], states: &'a [Entry], from: usize) -> Vec<Way<'a>> {
    let shared = shared.iter().filter(|it| it.to != from).map(|transition| Way { transition, is_own: false });
    let own = states[from].transitions.iter().map(|transition| Way { transition, is_own: true });
    let mut ways: Vec<Way> =
        shared.chain(own).filter(|way| constant(way.transition.condition.as_ref()) != Some(false)).collect();
    let always_fires = |Way { transition: it, .. }: &Way| {
        constant(it.condition.as_ref()) == Some(true)
            && (it.event.is_none() && it.after.is_none() && it.done.is_none())
            && program[states[it.to].task].condition.is_none()
    };
    ways.truncate(ways.iter().position(always_fires).map_or(ways.len(), |last| last + 1));
    ways
}

fn reached(ways: &[Vec<Way>]) -> Vec<bool> {
    let (mut reached, mut open) = (vec![false; ways.len()], vec![0]);
    while let Some(state) = open.pop() {
        if !std::mem::replace(&mut reached[state], true) {
            open.extend(ways[state].iter().map(|way| way.transition.to));
        }
    }
    reached
}

fn check_leaving(b: &mut Builder, state: &Entry, ways: &[Way], index: usize, states: usize) {
    let program = b.program();
    if ways.iter().all(|way| way.transition.to == index) {
        if states > 1 && program[state.task].condition.is_none() && !is_ended_from_outside(program, b.id(), |_| true) {
            b.warn_at(state.task, NO_WAY_OUT, "this state is never left. Give it a transition or an `end`.");
        }
        return;
    }
    let has_after = |transition: &Value| transition.as_map().and_then(|it| it.get("after")).is_some();
    let is_timed = ways.iter().any(|way| way.transition.after.is_some() && way.transition.done.is_none());
    if is_timed
        || ways.iter().all(|way| way.transition.done.is_none())
        || is_ended_from_outside(program, b.id(), has_after)
    {
        return;
    }
    let Some(child) = state.child else { return };
    let only_success =
        ways.iter().all(|way| way.transition.done.map_or(!way.is_own, |done| done == Done::With(Status::Success)));
    let message = if let Some(task) = untimed(program, child, Timing::WaitsOnWorld) {
        format!("`{}` may wait for ever. Add a transition with `after`, or a `timeout`.", program[task].def.label())
    } else if let Some(task) = untimed(program, child, Timing::Travels).filter(|_| only_success) {
        let label = program[task].def.label();
        format!("this state idles for ever if `{label}` never arrives. Add a transition for failure, or with `after`.")
    } else {
        return;
    };
    b.warn_at(state.task, NO_TIMEOUT, message);
}

/// Whether a task around `machine` has a time limit, a rival branch, or a transition that `counts`.
fn is_ended_from_outside(program: &Program, machine: TaskId, counts: impl Fn(&Value) -> bool) -> bool {
    program.lineage(machine).skip(1).any(|outer| {
        program[outer].def.kind == "timeout"
            || is_race(program, outer)
            || written(program, outer, "transitions").items().iter().any(&counts)
    })
}

fn is_race(program: &Program, task: TaskId) -> bool {
    let needs_few = |count: f64| count < program[task].children.len() as f64;
    program[task].def.kind == "parallel"
        && (written(program, task, "succeed") == "any".into()
            || written(program, task, "successes").as_number().is_some_and(needs_few))
}

/// Finds a task of that timing with no timeout or parallel branch to end it. Nested machines are checked separately.
fn untimed(program: &Program, id: TaskId, timing: Timing) -> Option<TaskId> {
    let task = &program[id];
    match task.def.kind.as_str() {
        "selector" | "always_succeed" if timing == Timing::Travels => None,
        "timeout" | "machine" => None,
        _ if is_race(program, id) => None,
        _ if task.kind.is_some_and(|kind| kind.timing == timing) => Some(id),
        _ => task.children.iter().find_map(|&child| untimed(program, child, timing)),
    }
}
