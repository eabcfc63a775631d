//! A goal and its actions, taken apart when the tree is compiled into what a search changes and what stays fixed.
//!
//! The model's *inputs* are the planned keys, then the *givens*: the largest terms that read no planned key, such as
//! `target.distance < 5`. Its terms are rewritten so that `Term::Key(n)` is the nth input.
//!
//! Its *variables* are the planned keys, then one derived variable for each condition that is more than a comparison of
//! one key with a given. So every condition is a [`Test`] of one variable.

use std::rc::Rc;

use super::analysis::{each_conjunct, might_make};
use crate::decide::Program;
use crate::decide::expr::{Comparison, Operator, Term};
use crate::decide::prelude::*;
use crate::decide::tasks::plans::{Action, Effect};

/// What a search needs to know of one goal, for any agent.
#[derive(Default)]
pub struct Model {
    pub keys: Vec<KeyId>,
    /// These are terms of the agent's own blackboard.
    pub givens: Vec<Term>,
    /// How each variable's value is held in an `f64`.
    pub encodings: Vec<Encoding>,
    /// The condition that each derived variable stands for.
    pub derived: Vec<Rc<Formula>>,
    pub tests: Vec<Test>,
    pub goal: Condition,
    pub actions: Vec<ModelAction>,
    /// Some term asks the world about a planned value, as `distance(spot, tree)` does, so the inputs do not tell all.
    pub reads_world: bool,
}

/// How a search holds a value as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Number,
    Bool,
    /// An index into the values that the search has met.
    Symbol,
}

/// A comparison of a variable with a term that reads no planned key.
pub struct Test {
    pub variable: usize,
    pub comparison: Comparison,
    pub operand: Term,
}

/// A precondition or a goal. All its parts must hold.
#[derive(Default)]
pub struct Condition {
    /// The parts that no plan can change.
    pub fixed: Vec<Term>,
    pub tests: Vec<usize>,
}

/// A term, with the planned keys that it reads.
pub struct Formula {
    pub term: Term,
    pub reads: Vec<usize>,
}

/// An action that bears on the goal.
pub struct ModelAction {
    /// Its index among the planner's actions.
    pub index: usize,
    pub condition: Condition,
    pub cost: Formula,
    /// Those of planned keys come before those of derived variables.
    pub changes: Vec<ModelChange>,
}

/// What an action does to one variable.
pub struct ModelChange {
    pub variable: usize,
    pub result: Rc<Formula>,
    pub form: Form,
}

/// What is known of a change before it is evaluated.
pub enum Form {
    /// Its result reads no planned key.
    Set,
    /// It adds a term that reads no planned key, times a sign.
    Add(Term, f64),
    /// Any other effect. `sources` has the test `key > 0` for each other planned number that it reads.
    Computed { sources: Vec<usize> },
    /// A derived variable, which is evaluated after the effects. It may be known that this one cannot meet its test.
    Derived { might_help: bool },
}

/// A derived variable, with the part of a condition that it stands for.
struct Derived {
    source: Term,
    variable: usize,
    result: Rc<Formula>,
}

/// Builds a [`Model`].
struct Lowering<'a> {
    program: &'a Program,
    model: Model,
    derived: Vec<Derived>,
}

impl Model {
    /// `keys` are the planned keys, in ascending order.
    pub fn new(program: &Program, wants: &Term, actions: &[(usize, &Action)], keys: Vec<KeyId>) -> Self {
        let encoding = |key: &KeyId| match program[*key].ty {
            Type::Number => Encoding::Number,
            Type::Bool => Encoding::Bool,
            _ => Encoding::Symbol,
        };
        let model = Self { encodings: keys.iter().map(encoding).collect(), keys, ..Self::default() };
        let mut lowering = Lowering { program, model, derived: Vec::new() };
        lowering.model.goal = lowering.condition(Some(wants));
        let mut lowered: Vec<_> = actions.iter().map(|&(index, action)| lowering.action(index, action)).collect();
        for (lowered, (_, action)) in lowered.iter_mut().zip(actions) {
            lowered.changes.extend(lowering.derived.iter().filter_map(|derived| derived.change_by(action)));
        }
        lowering.model.actions = lowered;
        lowering.model.derived = lowering.derived.into_iter().map(|derived| derived.result).collect();
        lowering.model
    }
}

impl Derived {
    fn change_by(&self, action: &Action) -> Option<ModelChange> {
        let might_help = action.effects.iter().any(|effect| might_make(effect, &self.source, true));
        let change =
            || ModelChange { variable: self.variable, result: self.result.clone(), form: Form::Derived { might_help } };
        action.effects.iter().any(|effect| self.source.reads(effect.key)).then(change)
    }
}

impl Lowering<'_> {
    fn action(&mut self, index: usize, action: &Action) -> ModelAction {
        let condition = self.condition(self.program[action.task].condition.as_ref().map(|it| &it.term));
        let changes = action.effects.iter().filter_map(|effect| self.change(effect)).collect();
        ModelAction { index, condition, cost: self.formula(&action.cost.term), changes }
    }

    fn change(&mut self, effect: &Effect) -> Option<ModelChange> {
        let variable = self.model.keys.binary_search(&effect.key).ok()?;
        let result = self.formula(&effect.result.term);
        let is_number = |variable: usize| self.model.encodings[variable] == Encoding::Number;
        let is_step = |own: &Term, step: &Term| {
            is_number(variable) && self.variable(own) == Some(variable) && self.is_operand(step)
        };
        let form = match &result.term {
            _ if result.reads.is_empty() => Form::Set,
            Term::Arithmetic(Operator::Add, pair) if is_step(&pair[0], &pair[1]) => Form::Add(pair[1].clone(), 1.0),
            Term::Arithmetic(Operator::Add, pair) if is_step(&pair[1], &pair[0]) => Form::Add(pair[0].clone(), 1.0),
            Term::Arithmetic(Operator::Subtract, pair) if is_step(&pair[0], &pair[1]) => {
                Form::Add(pair[1].clone(), -1.0)
            }
            _ => {
                let others: Vec<_> =
                    result.reads.iter().copied().filter(|&it| it != variable && is_number(it)).collect();
                let sources = others.into_iter().map(|other| self.test(other, Comparison::Greater, constant(0.0)));
                Form::Computed { sources: sources.collect() }
            }
        };
        Some(ModelChange { variable, result: result.into(), form })
    }

    fn condition(&mut self, term: Option<&Term>) -> Condition {
        let mut condition = Condition::default();
        let mut add = |part: &Term| {
            let formula = self.formula(part);
            if formula.reads.is_empty() {
                return condition.fixed.push(formula.term);
            }
            let test = self.simple_test(&formula.term, true).unwrap_or_else(|| self.derived_test(part, formula));
            if !condition.tests.contains(&test) {
                condition.tests.push(test);
            }
        };
        term.inspect(|term| each_conjunct(term, &mut add));
        condition
    }

    /// The test for `term` being `wanted`, if it is a planned key or compares one with a given.
    fn simple_test(&mut self, term: &Term, wanted: bool) -> Option<usize> {
        let equal_if = |equal: bool| if equal { Comparison::Equal } else { Comparison::Unequal };
        let (variable, comparison, operand) = match term {
            Term::Not(inner) => return self.simple_test(inner, !wanted),
            Term::Key(_) => match self.variable(term).map(|it| (it, self.program[self.model.keys[it]].ty))? {
                (variable, Type::Bool) => (variable, Comparison::Equal, constant(wanted)),
                (variable, Type::Node) => (variable, equal_if(!wanted), constant(Value::Null)),
                _ => return None,
            },
            Term::CompareNumbers(comparison, pair) | Term::Compare(comparison, pair) => {
                let (variable, comparison, operand) = match (self.variable(&pair[0]), self.variable(&pair[1])) {
                    (Some(variable), _) if self.is_operand(&pair[1]) => (variable, *comparison, &pair[1]),
                    (_, Some(variable)) if self.is_operand(&pair[0]) => (variable, mirrored(*comparison), &pair[0]),
                    _ => return None,
                };
                let comparison = match (comparison, self.program[self.model.keys[variable]].ty) {
                    (Comparison::Equal | Comparison::Unequal, Type::Number | Type::Bool | Type::Text | Type::Node) => {
                        equal_if((comparison == Comparison::Equal) == wanted)
                    }
                    (_, Type::Number) if wanted && comparison != Comparison::In => comparison,
                    (Comparison::Less, Type::Number) => Comparison::AtLeast,
                    (Comparison::AtMost, Type::Number) => Comparison::Greater,
                    (Comparison::Greater, Type::Number) => Comparison::AtMost,
                    (Comparison::AtLeast, Type::Number) => Comparison::Less,
                    _ => return None,
                };
                (variable, comparison, operand.clone())
            }
            _ => return None,
        };
        Some(self.test(variable, comparison, operand))
    }

    /// A condition that compares numbers is derived as a number that tells how far off it is. Any other is a bool.
    fn derived_test(&mut self, source: &Term, formula: Formula) -> usize {
        let (encoding, comparison, operand) = match formula.term {
            Term::CompareNumbers(comparison, _) => (Encoding::Number, comparison, constant(0.0)),
            _ if compares_numbers(&formula.term) => (Encoding::Number, Comparison::AtLeast, constant(0.0)),
            _ => (Encoding::Bool, Comparison::Equal, constant(true)),
        };
        let known = self.derived.iter().find(|known| same_term(&known.source, source)).map(|known| known.variable);
        let variable = known.unwrap_or(self.model.encodings.len());
        if known.is_none() {
            self.model.encodings.push(encoding);
            self.derived.push(Derived { source: source.clone(), variable, result: formula.into() });
        }
        self.test(variable, comparison, operand)
    }

    /// Equal tests are one, so that the heuristic counts the way to a place once for all that is done there.
    fn test(&mut self, variable: usize, comparison: Comparison, operand: Term) -> usize {
        let tests = &mut self.model.tests;
        let is_same =
            |it: &Test| (it.variable, it.comparison) == (variable, comparison) && same_term(&it.operand, &operand);
        tests.iter().position(is_same).unwrap_or_else(|| {
            tests.push(Test { variable, comparison, operand });
            tests.len() - 1
        })
    }

    fn formula(&mut self, term: &Term) -> Formula {
        let mut formula = Formula { term: term.clone(), reads: Vec::new() };
        self.rewrite(&mut formula.term, &mut formula.reads);
        formula
    }

    fn rewrite(&mut self, term: &mut Term, reads: &mut Vec<usize>) {
        let input = match term {
            Term::Constant(_) => return,
            Term::Key(key) if let Ok(variable) = self.model.keys.binary_search(key) => {
                reads.extend((!reads.contains(&variable)).then_some(variable));
                variable
            }
            _ if self.is_planned(term) => {
                self.model.reads_world |= reads_world(term);
                return term.operands_mut().iter_mut().for_each(|operand| self.rewrite(operand, reads));
            }
            _ => {
                let givens = &mut self.model.givens;
                let known = givens.iter().position(|given| same_term(given, term));
                givens.extend(known.is_none().then(|| term.clone()));
                self.model.keys.len() + known.unwrap_or(givens.len() - 1)
            }
        };
        *term = Term::Key(KeyId(input as u32));
    }

    fn is_planned(&self, term: &Term) -> bool {
        matches!(term, Term::Key(key) if self.model.keys.binary_search(key).is_ok())
            || term.operands().iter().any(|operand| self.is_planned(operand))
    }

    /// The variable that a rewritten term is, if it is one.
    fn variable(&self, term: &Term) -> Option<usize> {
        let Term::Key(input) = term else { return None };
        Some(input.0 as usize).filter(|&input| input < self.model.keys.len())
    }

    /// Whether a rewritten term is a constant or a given.
    fn is_operand(&self, term: &Term) -> bool {
        term.operands().is_empty() && self.variable(term).is_none()
    }
}

fn constant(value: impl Into<Value>) -> Term {
    Term::Constant(value.into())
}

fn compares_numbers(term: &Term) -> bool {
    match term {
        Term::And(pair) | Term::Or(pair) => pair.iter().any(compares_numbers),
        _ => matches!(term, Term::CompareNumbers(..)),
    }
}

/// Whether two terms surely give the same value. Calls are never the same, since one may draw a random number.
fn same_term(a: &Term, b: &Term) -> bool {
    let is_alike = match (a, b) {
        (Term::Key(a), Term::Key(b)) => a == b,
        (Term::Constant(a), Term::Constant(b)) => a == b,
        (Term::Fact(a), Term::Fact(b)) => a.name == b.name,
        (Term::CompareNumbers(a, _), Term::CompareNumbers(b, _)) | (Term::Compare(a, _), Term::Compare(b, _)) => a == b,
        (Term::Arithmetic(a, _), Term::Arithmetic(b, _)) => a == b,
        (Term::Not(_), Term::Not(_)) | (Term::And(_), Term::And(_)) | (Term::Or(_), Term::Or(_)) => true,
        _ => false,
    };
    is_alike && a.operands().iter().zip(b.operands()).all(|(a, b)| same_term(a, b))
}

/// The same comparison with its sides swapped. `in` stays, and is no test of one variable either way.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        other => other,
    }
}

/// Whether the result of `term` may depend on more than its operands.
fn reads_world(term: &Term) -> bool {
    match term {
        Term::Not(_) | Term::And(_) | Term::Or(_) | Term::Choose(_) | Term::Part(_) | Term::Array(_) => false,
        Term::CompareNumbers(..) | Term::Compare(..) | Term::Arithmetic(..) => false,
        Term::Call(function, _) => {
            function.name.starts_with("rand") || function.takes.iter().any(|types| types.contains(&Type::Node))
        }
        _ => true,
    }
}
