//! Blackboard keys, and which of them a tree or subtree can see.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Builder;
use crate::base::value::{Map, Type, Value};
use crate::decide::def::TreeDef;
use crate::decide::expr::{self, Expression, Language, Operator, Term};
use crate::decide::facts::ROOTS;
use crate::decide::finding::suggest;
use crate::decide::key::{self, DECLARABLE, DETAILS, KeyType};
use crate::decide::program::{Key, KeyId};

/// Keeps a subtree with many keys, used many times, from filling the memory.
const MOST_KEYS: usize = 65_536;

/// The blackboard keys that one tree or subtree can see, by name.
pub(super) type Scope = BTreeMap<String, (KeyId, Type)>;

impl Builder<'_> {
    /// Declares the blackboard keys of `tree`. Each is a new key, unless `map` binds it to one in the current scope.
    pub(super) fn declare_keys(&mut self, tree: &TreeDef, map: &Map) -> Scope {
        let mut scope = Scope::new();
        if self.program.keys.len() + tree.blackboard.len() > MOST_KEYS {
            self.refuse(format!("the tree and its subtrees have more than {MOST_KEYS} keys. Use fewer."));
            return scope;
        }
        let tied: BTreeMap<&str, &Value> = map.iter().collect();
        let shared: BTreeSet<&str> = tree.shared_keys.iter().map(String::as_str).collect();
        for (name, default) in tree.blackboard.iter() {
            let (holds, default) = self.check_key(name, default, &tree.key_details);
            let ty = holds.in_expressions();
            let key = tied.get(name).and_then(|outer| self.mapped_key(name, ty, outer)).unwrap_or_else(|| {
                let shared = shared.contains(name);
                self.program.keys.push(Key { name: Rc::new(name.into()), holds, ty, default, shared, unit: "" });
                KeyId(self.program.keys.len() as u32 - 1)
            });
            scope.insert(name.into(), (key, ty));
        }
        let mapped = map.iter().map(|entry| ("map", entry.0));
        let detailed = tree.key_details.iter().map(|entry| ("key_details", entry.0));
        for (list, name) in mapped.chain(detailed).chain(shared.iter().map(|&name| ("shared_keys", name))) {
            if !scope.contains_key(name) && !self.has_stopped() {
                let fix = suggest(name, scope.keys().map(String::as_str));
                self.error(format!("{list} names `{name}`, which is not a key of that tree. {fix}"));
            }
        }
        scope
    }

    /// What the key holds, and its default as that type.
    fn check_key(&mut self, name: &str, default: &Value, key_details: &Map) -> (KeyType, Value) {
        if let Some(problem) = key_details.get(name).and_then(problem_of_details) {
            self.error(format!("key_details of `{name}`: {problem}"));
        }
        let holds = KeyType::of(name, default, key_details);
        let fitted = holds.fit(default.clone(), self.program.scale).ok();
        if ROOTS.contains(&name) || expr::is_keyword(name) {
            self.error(format!("the name `{name}` is reserved in expressions. Rename the key."));
        } else if holds == KeyType::Plain(Type::Any) && key::detail(key_details, name, "type").is_none() {
            let fix = "Give it a default of another type, or the type \"variant\" in key_details.";
            self.error(format!("the key `{name}` holds {}. {fix}", default.describe()));
        } else if fitted.as_ref().is_none_or(|it| holds == KeyType::Int && !it.equals(default)) {
            self.error(format!(
                "the key `{name}` has the type {}, and `{default}` is none. Change its default.",
                holds.name()
            ));
        }
        (holds, fitted.unwrap_or_else(|| default.clone()))
    }

    fn mapped_key(&mut self, name: &str, ty: Type, outer: &Value) -> Option<KeyId> {
        if outer.as_text().is_none() {
            self.error(format!(
                "map gives {} for `{name}`. Give the name of one of this tree's keys.",
                outer.describe()
            ));
        }
        self.key_named(outer.as_text()?, ty)
    }

    /// The key of that name in the present tree or subtree, if it is of type `wanted`. Else an error.
    pub fn key_named(&mut self, name: &str, wanted: Type) -> Option<KeyId> {
        match self.scope.get(name) {
            _ if self.has_stopped() => {}
            Some(&(key, ty)) if wanted.accepts(ty) => return Some(key),
            Some(&(_, ty)) => self.error(format!("the key `{name}` holds {ty}. Name a key that holds {wanted}.")),
            None => self.error(expr::unknown_key(name, self.scope.keys().map(String::as_str))),
        }
        None
    }

    /// Compiles `text`, which must give one of the `wanted` types. `what` names it in an error.
    pub fn compile_expression(&mut self, what: &str, text: &str, wanted: &[Type]) -> Option<Expression> {
        if self.has_stopped() {
            return None;
        }
        let compiled = expr::compile(text, wanted, &self.scope, self.language());
        let expression = compiled.map_err(|error| self.error(format!("{what}: {error}"))).ok()?;
        self.note_properties(&expression.term);
        self.program.reads_height |= expression.term.reads_height();
        self.note_facts(&expression.term);
        Some(expression)
    }

    /// Gives each property that `term` reads its place among the program's.
    fn note_properties(&mut self, term: &Term) {
        if let Term::Property(property, _) = term {
            let known = &mut self.program.properties;
            let index = known.iter().position(|other| other.is_same(property)).unwrap_or_else(|| {
                known.push(property.clone());
                known.len() - 1
            });
            property.index.set(index);
        }
        term.operands().iter().for_each(|operand| self.note_properties(operand));
    }

    fn note_facts(&mut self, term: &Term) {
        if let Term::Fact(fact) = term {
            self.program.facts.insert(fact.name, fact);
        }
        term.operands().iter().for_each(|operand| self.note_facts(operand));
    }

    /// What expressions may use in the present tree or subtree.
    pub fn language(&self) -> Language {
        Language {
            catalog: self.catalog,
            scale: self.program.scale,
            is_2d: self.trees.last().is_some_and(|tree| tree.is_2d),
        }
    }

    /// Notes the unit of the keys that `term` is a sum or a multiple of.
    pub(super) fn note_unit(&mut self, term: &Term, unit: &'static str) {
        match term {
            Term::Key(key) => self.program.keys[key.0 as usize].unit = unit,
            Term::Arithmetic(Operator::Add | Operator::Subtract, pair) => {
                pair.iter().for_each(|it| self.note_unit(it, unit))
            }
            Term::Arithmetic(Operator::Multiply | Operator::Divide, pair) if matches!(pair[1], Term::Constant(_)) => {
                self.note_unit(&pair[0], unit);
            }
            _ => {}
        }
    }
}

fn problem_of_details(details: &Value) -> Option<String> {
    let Some(details) = details.as_map() else {
        return Some(format!("this is {}. Make it a dictionary, such as {{\"type\": \"int\"}}.", details.describe()));
    };
    details.iter().find_map(|(detail, value)| match value.as_text() {
        _ if !DETAILS.contains(&detail) => Some(format!("there is no detail `{detail}`. {}", suggest(detail, DETAILS))),
        None => Some(format!("`{detail}` holds {}. Give it a string.", value.describe())),
        Some(ty) if detail == "type" && !ty.is_empty() && DECLARABLE.iter().all(|known| known.0 != ty) => {
            let known = DECLARABLE.map(|known| known.0).join(", ");
            Some(format!("there is no type `{ty}`. Use one of {known}, or leave the type to the default."))
        }
        Some(_) => None,
    })
}
