//! Finds pairs of transitions with no hysteresis, which can make an agent switch between two states in every think.

use super::NO_HYSTERESIS;
use super::machines::Way;
use crate::decide::Program;
use crate::decide::expr::{Comparison, Term};
use crate::decide::prelude::*;
use crate::decide::tasks::machines::Entry;

/// A term, and whether it must be true.
type Test<'a> = (&'a Term, bool);

pub fn check(b: &mut Builder, states: &[Entry], ways: &[Vec<Way>]) {
    let undamped = |from: usize| {
        let dwells = states[from].min_seconds.as_constant() != Some(0.0);
        let ways = ways[from].iter().filter(move |way| !(way.is_own && dwells)).map(|way| way.transition);
        ways.filter(|it| it.after.is_none() && it.event.is_none() && it.done.is_none())
    };
    let written = written_keys(b.program(), b.id());
    for (index, state) in states.iter().enumerate().filter(|state| state.1.end.is_none()) {
        let program = b.program();
        // A key that the machine's own tasks write changes on purpose, so it does not count as flicker.
        let can_flicker = |term: &Term| !reads(term, &|key| written.contains(&program[key].name.to_string()));
        let rival = undamped(index).filter(|there| there.to < index).find(|there| {
            undamped(there.to).filter(|back| back.to == index).any(|back| match (&there.condition, &back.condition) {
                (Some(a), Some(b)) => lacks_hysteresis(a, b, can_flicker) || lacks_hysteresis(b, a, can_flicker),
                (None, None) => true,
                _ => false,
            })
        });
        if let Some(rival) = rival {
            let other = &program[states[rival.to].task].def.name;
            let message = format!(
                "this state and `{other}` can swap in every think. Leave a gap between the two tests, or give one \
                 state `min_seconds`."
            );
            b.warn_at(state.task, NO_HYSTERESIS, message);
        }
    }
}

/// The names of the keys in the key parameters of the machine's tasks. The machine is still being built, so all later
/// tasks are inside it.
fn written_keys(program: &Program, machine: TaskId) -> Vec<String> {
    let mut names = Vec::new();
    for task in &program.tasks[machine.0 as usize..] {
        let keys = task.kind.iter().flat_map(|kind| kind.params).filter(|param| matches!(param.shape, Shape::Key(_)));
        names.extend(keys.filter_map(|param| task.def.params.get(param.name)).map(Value::to_string));
    }
    names
}

fn reads(term: &Term, counts: &dyn Fn(KeyId) -> bool) -> bool {
    matches!(term, Term::Key(key) if counts(*key)) || term.operands().iter().any(|term| reads(term, counts))
}

/// Whether `there` requires a test whose opposite, with no gap between them, is enough to make `back` true.
fn lacks_hysteresis(there: &Expression, back: &Expression, can_flicker: impl Fn(&Term) -> bool) -> bool {
    let (mut needed, mut enough) = (Vec::new(), Vec::new());
    split((&there.term, true), true, &mut needed);
    split((&back.term, true), false, &mut enough);
    needed.iter().any(|&a| enough.iter().any(|&b| leave_no_gap(a, b)) && can_flicker(a.0))
}

/// Splits a test into its conjuncts if `all` is true, and otherwise into its disjuncts.
fn split<'a>((term, sense): Test<'a>, all: bool, parts: &mut Vec<Test<'a>>) {
    match term {
        Term::Not(inner) => split((inner, !sense), all, parts),
        Term::And(pair) if sense == all => pair.iter().for_each(|term| split((term, sense), all, parts)),
        Term::Or(pair) if sense != all => pair.iter().for_each(|term| split((term, sense), all, parts)),
        _ => parts.push((term, sense)),
    }
}

fn leave_no_gap(a: Test, b: Test) -> bool {
    let Some(([low_a, high_a], [low_b, high_b])) = ordered(a).zip(ordered(b)) else {
        return a.1 != b.1 && same(a.0, b.0);
    };
    let at_most = |x: &Term, y: &Term| match (x, y) {
        (Term::Constant(x), Term::Constant(y)) => x.as_number() <= y.as_number(),
        _ => same(x, y),
    };
    let varies = |term: &Term| !matches!(term, Term::Constant(_));
    (varies(low_a) && same(low_a, high_b) && at_most(low_b, high_a))
        || (varies(low_b) && same(low_b, high_a) && at_most(low_a, high_b))
}

/// The smaller and the larger side of a comparison that holds.
fn ordered((term, sense): Test<'_>) -> Option<[&Term; 2]> {
    let (Term::CompareNumbers(comparison, pair) | Term::Compare(comparison, pair)) = term else { return None };
    let rises = match comparison {
        Comparison::Less | Comparison::AtMost => sense,
        Comparison::Greater | Comparison::AtLeast => !sense,
        _ => return None,
    };
    Some(if rises { [&pair[0], &pair[1]] } else { [&pair[1], &pair[0]] })
}

fn same(a: &Term, b: &Term) -> bool {
    let same_operation = match (a, b) {
        (Term::Constant(a), Term::Constant(b)) => a == b,
        (Term::Key(a), Term::Key(b)) => a == b,
        (Term::Fact(a), Term::Fact(b)) => a.name == b.name,
        (Term::Call(a, _), Term::Call(b, _)) => a.name == b.name,
        (Term::Arithmetic(a, _), Term::Arithmetic(b, _)) => a == b,
        (Term::CompareNumbers(a, _), Term::CompareNumbers(b, _)) | (Term::Compare(a, _), Term::Compare(b, _)) => a == b,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    let (a, b) = (a.operands(), b.operands());
    same_operation && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
}
