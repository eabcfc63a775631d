//! Fuzzy rules: parsing them, and finding their degree of truth.

use super::set::is_letter;
use crate::decide::expr::{self, Term};
use crate::decide::finding::suggest;
use crate::decide::prelude::*;

const FIELDS: &[Param] = &[
    Param::text("if", "Names of input sets, joined by `and`, `or`, `not` and brackets.").required(),
    Param::text("then", "The name of an output set.").required(),
];

pub const PARAM: Param = Param::new("rules", Shape::Records(FIELDS), "Each pulls the result as far as it is true.");

/// An if-then rule: a premise over input sets, and the index of the output set that it activates.
pub struct Rule {
    pub text: String,
    pub output: usize,
    /// Parsed as an expression whose keys are the input sets.
    premise: Term,
}

pub fn build(b: &mut Builder, inputs: &[String], outputs: &[String]) -> Vec<Rule> {
    if b.value("rules").items().is_empty() {
        b.error("a `fuzzy` needs a rule. Add one to `rules`.");
    }
    let scope = inputs.iter().zip(0..).map(|(name, index)| (name.clone(), (KeyId(index), Type::Bool))).collect();
    let rules = b.records("rules", |b| {
        let (text, then) = (b.given("if")?.to_string(), b.given("then")?.to_string());
        let output = find(b, "output", &then, outputs);
        let words = text.split(|letter| !is_letter(letter)).filter(|word| !["", "and", "or", "not"].contains(word));
        for word in words {
            find(b, "input", word, inputs)?;
        }
        let premise =
            expr::compile(&text, &[Type::Bool], &scope, b.language()).map_err(|problem| b.error(problem)).ok()?.term;
        if !is_logic(&premise) {
            b.error(format!("`{text}` is more than a rule can test. Use only `and`, `or`, `not` and brackets."));
        }
        Some(Rule { text: format!("{text} → {then}"), output: output?, premise })
    });
    rules.into_iter().flatten().collect()
}

fn find(b: &mut Builder, side: &str, name: &str, names: &[String]) -> Option<usize> {
    let index = names.iter().position(|known| known == name);
    if index.is_none() {
        b.error(format!("there is no {side} set `{name}`. {}", suggest(name, names.iter().map(String::as_str))));
    }
    index
}

fn is_logic(term: &Term) -> bool {
    matches!(term, Term::Key(_) | Term::Not(_) | Term::And(_) | Term::Or(_)) && term.operands().iter().all(is_logic)
}

impl Rule {
    /// The rule's degree of truth, from 0 to 1. `degrees` holds each input's degree of membership in its set.
    pub fn truth(&self, degrees: &[f64]) -> f64 {
        truth(&self.premise, degrees)
    }
}

fn truth(term: &Term, degrees: &[f64]) -> f64 {
    match term {
        Term::Key(set) => degrees[set.0 as usize],
        Term::Not(inner) => 1.0 - truth(inner, degrees),
        Term::And(pair) => truth(&pair[0], degrees).min(truth(&pair[1], degrees)),
        Term::Or(pair) => truth(&pair[0], degrees).max(truth(&pair[1], degrees)),
        _ => 0.0,
    }
}
