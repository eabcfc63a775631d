//! Static analysis of goals and actions, done when the tree is compiled.

use std::collections::{BTreeMap, BTreeSet};

use crate::decide::Program;
use crate::decide::expr::{Comparison, Operator, Term};
use crate::decide::prelude::*;
use crate::decide::program::Task;
use crate::decide::tasks::plans::{Action, ActionSet, Effect};

/// Visits the parts of `term` that `and` joins.
pub fn each_conjunct(term: &Term, visit: &mut impl FnMut(&Term)) {
    match term {
        Term::And(pair) => pair.iter().for_each(|part| each_conjunct(part, visit)),
        _ => visit(term),
    }
}

/// The ways in which a key may have to change, or in which an effect may change it. True is above false.
type Directions = u8;
const UP: Directions = 1;
const DOWN: Directions = 2;
const BOTH: Directions = UP | DOWN;

/// The keys that bear on a goal, each with the ways of changing it that might help.
struct Wanted<'a> {
    program: &'a Program,
    keys: BTreeMap<KeyId, Directions>,
}

impl Wanted<'_> {
    fn add(&mut self, term: &Term, directions: Directions) {
        match term {
            Term::Key(key) => *self.keys.entry(*key).or_default() |= directions,
            _ => term.operands().iter().for_each(|operand| self.add(operand, BOTH)),
        }
    }

    fn add_condition(&mut self, term: &Term, wanted: bool) {
        let towards = |is_up: bool| if is_up == wanted { UP } else { DOWN };
        match term {
            Term::Key(key) if self.program[*key].ty == Type::Bool => self.add(term, towards(true)),
            Term::Not(inner) => self.add_condition(inner, !wanted),
            Term::And(pair) | Term::Or(pair) => pair.iter().for_each(|part| self.add_condition(part, wanted)),
            Term::CompareNumbers(comparison, pair) if let Some(is_up) = asks_for_more(*comparison) => {
                self.add(&pair[0], towards(is_up));
                self.add(&pair[1], towards(!is_up));
            }
            _ => self.add(term, BOTH),
        }
    }

    /// Whether `effect` might help. If so, what its result depends on is wanted too.
    fn add_effect(&mut self, effect: &Effect) -> bool {
        let directions = match (effect.result.as_constant(), increment(effect)) {
            (Some(Value::Bool(true)), _) => UP,
            (Some(Value::Bool(false)), _) => DOWN,
            (_, Some(by)) if by > 0.0 => UP,
            (_, Some(_)) => DOWN,
            _ => BOTH,
        };
        let helps = self.keys.get(&effect.key).is_some_and(|wanted| wanted & directions != 0);
        if helps && directions == BOTH {
            self.add(&effect.result.term, BOTH);
        }
        helps
    }
}

/// Whether a larger left side helps. `None` for a comparison that is not one of order.
fn asks_for_more(comparison: Comparison) -> Option<bool> {
    match comparison {
        Comparison::Greater | Comparison::AtLeast => Some(true),
        Comparison::Less | Comparison::AtMost => Some(false),
        _ => None,
    }
}

/// The actions and keys that can help `wants`, directly or through other actions. A search leaves all others out, such
/// as a recipe that only uses up what the goal needs.
pub fn bearing(program: &Program, actions: &[Action], wants: &Term) -> (ActionSet, BTreeSet<KeyId>) {
    let (mut set, mut wanted) = (0, Wanted { program, keys: BTreeMap::new() });
    wanted.add_condition(wants, true);
    loop {
        let before = (set, wanted.keys.clone());
        for (index, action) in actions.iter().enumerate() {
            action.effects.iter().for_each(|effect| set |= ActionSet::from(wanted.add_effect(effect)) << index);
            if set >> index & 1 == 1 {
                program[action.task].condition.iter().for_each(|it| wanted.add_condition(&it.term, true));
                wanted.add(&action.cost.term, BOTH);
            }
        }
        if before.0 == set && before.1 == wanted.keys {
            return (set, wanted.keys.into_keys().collect());
        }
    }
}

/// Whether `effect` might turn `term` to `wanted`. False only when it surely cannot.
pub fn might_make(effect: &Effect, term: &Term, wanted: bool) -> bool {
    let fixed = effect.result.as_constant();
    match term {
        _ if !term.reads(effect.key) => false,
        Term::Key(_) => fixed.is_none_or(|value| value.is_true() == wanted),
        Term::Not(inner) => might_make(effect, inner, !wanted),
        Term::And(pair) | Term::Or(pair) => pair.iter().any(|part| might_make(effect, part, wanted)),
        Term::CompareNumbers(comparison, pair) | Term::Compare(comparison, pair) => match (&**pair, fixed) {
            ([Term::Key(_), Term::Constant(other)], Some(value)) => {
                compare(value, *comparison, other).is_none_or(|holds| holds == wanted)
            }
            ([Term::Key(key), other], None) if *key == effect.key && !other.reads(effect.key) => {
                asks_for_more(*comparison)
                    .zip(increment(effect))
                    .is_none_or(|(is_up, by)| (by > 0.0) == (is_up == wanted))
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

/// Warns if the action that was just built moves the agent, with no leading task that checks that it can.
pub fn check_travel(b: &mut Builder) {
    let (program, action) = (b.program(), b.id());
    let inside = &program.tasks[action.0 as usize..];
    let travels = inside.iter().any(|task| task.kind.is_some_and(|kind| kind.timing == Timing::Travels));
    let first_child = |&task: &TaskId| program[task].children.first().copied();
    let mut leading = std::iter::successors(first_child(&action), first_child).map(|task| &program[task]);
    let checks =
        |task: &Task| task.condition.is_some() || task.def.kind == "script" || task.behavior.checks_destination();
    if travels && !leading.any(checks) {
        b.warn(
            "unchecked_travel",
            "this action travels, and is planned whether or not there is anywhere to go. \
             Give its first child a condition, or start with a custom task that has a `_check()`.",
        );
    }
}
