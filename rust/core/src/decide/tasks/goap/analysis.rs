//! Static analysis of goals and actions, done when the tree is compiled.

use std::collections::BTreeSet;

use crate::decide::Program;
use crate::decide::expr::{Comparison, Operator, Term};
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{Action, ActionSet, Effect};

/// Visits the parts of `term` that `and` joins.
pub fn each_conjunct(term: &Term, visit: &mut impl FnMut(&Term)) {
    match term {
        Term::And(pair) => pair.iter().for_each(|part| each_conjunct(part, visit)),
        _ => visit(term),
    }
}

fn add_keys(term: &Term, keys: &mut BTreeSet<KeyId>) {
    if let Term::Key(key) = term {
        keys.insert(*key);
    }
    term.operands().iter().for_each(|operand| add_keys(operand, keys));
}

fn reads(term: &Term, key: KeyId) -> bool {
    matches!(term, Term::Key(read) if *read == key) || term.operands().iter().any(|operand| reads(operand, key))
}

/// The actions and keys that can affect `wants`, directly or through other actions. A search leaves all others out.
pub fn bearing(program: &Program, actions: &[Action], wants: &Term) -> (ActionSet, BTreeSet<KeyId>) {
    let (mut set, mut keys) = (0, BTreeSet::new());
    add_keys(wants, &mut keys);
    loop {
        let before = (set, keys.len());
        for (index, action) in actions.iter().enumerate() {
            for effect in action.effects.iter() {
                if keys.contains(&effect.key) {
                    set |= 1 << index;
                    add_keys(&effect.result.term, &mut keys);
                }
            }
            if set >> index & 1 == 1 {
                let read = program[action.task].condition.iter().chain([&action.cost]);
                read.for_each(|expression| add_keys(&expression.term, &mut keys));
            }
        }
        if before == (set, keys.len()) {
            return (set, keys);
        }
    }
}

/// Whether `effect` might turn `term` to `wanted`. False only when it surely cannot.
pub fn might_make(effect: &Effect, term: &Term, wanted: bool) -> bool {
    let fixed = effect.result.as_constant();
    match term {
        _ if !reads(term, effect.key) => false,
        Term::Key(_) => fixed.is_none_or(|value| value.is_true() == wanted),
        Term::Not(inner) => might_make(effect, inner, !wanted),
        Term::And(pair) | Term::Or(pair) => pair.iter().any(|part| might_make(effect, part, wanted)),
        Term::CompareNumbers(comparison, pair) | Term::Compare(comparison, pair) => match (&**pair, fixed) {
            ([Term::Key(_), Term::Constant(other)], Some(value)) => {
                compare(value, *comparison, other).is_none_or(|holds| holds == wanted)
            }
            ([Term::Key(key), other], None) if *key == effect.key && !reads(other, effect.key) => {
                let upwards = match comparison {
                    Comparison::Greater | Comparison::AtLeast => wanted,
                    Comparison::Less | Comparison::AtMost => !wanted,
                    _ => return true,
                };
                increment(effect).is_none_or(|by| (by > 0.0) == upwards)
            }
            _ => true,
        },
        _ => true,
    }
}

fn compare(a: &Value, comparison: Comparison, b: &Value) -> Option<bool> {
    match comparison {
        Comparison::Equal => Some(a.equals(b)),
        Comparison::Unequal => Some(!a.equals(b)),
        Comparison::In => None,
        _ => Some(comparison.holds(a.as_number()?, b.as_number()?)),
    }
}

/// What an effect such as `"wood": "wood + 1"` adds to its key.
fn increment(effect: &Effect) -> Option<f64> {
    let Term::Arithmetic(operator, pair) = &effect.result.term else { return None };
    let [Term::Key(key), Term::Constant(amount)] = &**pair else { return None };
    match operator {
        Operator::Add if *key == effect.key => amount.as_number(),
        Operator::Subtract if *key == effect.key => amount.as_number().map(|amount| -amount),
        _ => None,
    }
}

/// Warns if the action that was just built moves the agent, with no leading condition or script to check that it can.
pub fn check_travel(b: &mut Builder) {
    let (program, action) = (b.program(), b.id());
    let inside = &program.tasks[action.0 as usize..];
    let travels = inside.iter().any(|task| task.kind.is_some_and(|kind| kind.timing == Timing::Travels));
    let first_child = |&task: &TaskId| program[task].children.first().copied();
    let mut leading = std::iter::successors(first_child(&action), first_child).map(|task| &program[task]);
    if travels && !leading.any(|task| task.condition.is_some() || task.def.kind == "script") {
        b.warn(
            "unchecked_travel",
            "this action travels, and is planned whether or not there is anywhere to go. \
             Give its first child a condition, or start with a custom task that has a `_check()`.",
        );
    }
}
