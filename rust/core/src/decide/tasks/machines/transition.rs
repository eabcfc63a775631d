//! The transitions of a state machine.

use std::collections::HashMap;

use crate::base::time::Time;
use crate::decide::finding::suggest;
use crate::decide::prelude::*;

const FIELDS: &[Param] = &[
    Param::text("to", "The name of a state of the same machine.").required(),
    Param::condition("condition", "Fires only while this is true."),
    Param::text("event", "Fires only in the think that offers this event."),
    Param::optional_number("after", "s", "Fires only after this long in the state."),
    Param::new(
        "done",
        Shape::Choice(&["", "success", "failure", "any"]),
        "Fires only once the state's child ended so.",
    ),
];

pub const fn param(help: &'static str) -> Param {
    Param::new("transitions", Shape::Records(FIELDS), help)
}

/// A transition to the state at index `to`. It fires when all the triggers that it has hold.
pub struct Transition {
    pub to: usize,
    pub condition: Option<Expression>,
    pub event: Option<String>,
    pub after: Option<(Number, Timer)>,
    pub done: Option<Done>,
}

/// Which result of the state's child a transition waits for.
#[derive(Clone, Copy, PartialEq)]
pub enum Done {
    With(Status),
    Any,
}

/// Reads the present task's transitions. `states` are the names in its machine.
pub fn build(b: &mut Builder, states: &[&str]) -> Vec<Transition> {
    let mut timers = timer_names(&b.value("transitions")).into_iter();
    let transitions = b.records("transitions", |b| {
        let timer = timers.next().unwrap_or_default();
        let name = b.text("to");
        let to = states.iter().position(|state| *state == name);
        if to.is_none() && b.names_disabled(&name) {
            return None;
        } else if to.is_none() && b.given("to").is_some() {
            b.error(format!("this machine has no state `{name}`. {}", suggest(&name, states.iter().copied())));
        }
        Some(Transition {
            to: to.unwrap_or_default(),
            condition: b.expression("condition"),
            event: b.given("event").map(Value::to_string),
            after: b.optional_number("after").map(|after| (after, b.timer(&timer))),
            done: match b.text("done").as_str() {
                "" => None,
                "any" => Some(Done::Any),
                result => Some(Done::With(Status::succeed_if(result == "success"))),
            },
        })
    });
    transitions.into_iter().flatten().collect()
}

/// The name of each transition's timer in a save. It is made of the transition's fields, so it survives reordering. The
/// duration is included only if two transitions differ in nothing else.
fn timer_names(transitions: &Value) -> Vec<String> {
    let describe = |transition: &Map, fields: &[&str]| {
        let said = fields.iter().filter_map(|&field| Some(format!("{field} {}", transition.get(field)?)));
        said.collect::<Vec<_>>().join(", ")
    };
    const SAID: [&str; 5] = ["to", "event", "done", "condition", "after"];
    let transitions = || transitions.items().iter().filter_map(Value::as_map);
    let mut counts = HashMap::<String, usize>::new();
    for timed in transitions().filter(|transition| transition.get("after").is_some()) {
        *counts.entry(describe(timed, &SAID[..4])).or_default() += 1;
    }
    let name = |transition| {
        let short = describe(transition, &SAID[..4]);
        if counts.get(&short) > Some(&1) { describe(transition, &SAID) } else { short }
    };
    transitions().map(name).collect()
}

impl Transition {
    /// Starts a timer that a save did not hold, from when the state was entered.
    pub fn resume(&self, cx: &mut Cx, entered: Time) {
        if let Some((after, timer)) = self.after.as_ref().filter(|after| cx.load(after.1.0) == Time::ZERO) {
            let deadline = entered + after.time(cx);
            cx.store(timer.0, deadline);
        }
    }

    /// Call this when a state that it leads from is entered.
    pub fn arm(&self, cx: &mut Cx) {
        if let Some((after, timer)) = &self.after {
            let after = after.time(cx);
            cx.start(*timer, after);
        }
    }

    /// `ended` is how the state's child ended, if it has.
    #[inline]
    pub fn holds(&self, cx: &mut Cx, machine: TaskId, ended: Option<Status>) -> bool {
        self.event.as_ref().is_none_or(|event| cx.hears(machine, event))
            && self.done.is_none_or(|done| match done {
                Done::With(status) => ended == Some(status),
                Done::Any => ended.is_some(),
            })
            && self.after.as_ref().is_none_or(|after| cx.expired(after.1))
            && self.condition.as_ref().is_none_or(|condition| condition.test(cx))
    }

    /// Asks for a think when its time is up.
    pub fn watch_clock(&self, cx: &mut Cx) {
        if let Some((_, timer)) = self.after {
            cx.wake_at(cx.load(timer.0));
        }
    }

    pub fn needs_event(&self) -> bool {
        self.event.is_some()
    }

    /// What made it fire, in words. Its condition comes last.
    pub fn cause(&self, ended: Option<Status>) -> String {
        let ended = if ended == Some(Status::Success) { "it succeeded" } else { "it failed" };
        let causes = [
            self.event.as_ref().map(|event| format!("event {event}")),
            self.done.map(|_| ended.into()),
            self.after.as_ref().map(|(after, _)| format!("after {after} s")),
            self.condition.as_ref().map(Expression::to_string),
        ];
        let causes: Vec<String> = causes.into_iter().flatten().collect();
        if causes.is_empty() { "always".into() } else { causes.join(", ") }
    }
}
