//! Blackboard keys, and which of them a tree or subtree can see.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Builder;
use crate::base::value::{Map, Type, Value};
use crate::decide::def::TreeDef;
use crate::decide::expr::{self, Expression, Language, Operator, Term};
use crate::decide::facts::ROOTS;
use crate::decide::finding::suggest;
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
            let ty = self.type_of_key(name, default);
            let key = tied.get(name).and_then(|outer| self.mapped_key(name, ty, outer)).unwrap_or_else(|| {
                let default = default.clone().fit(ty, self.program.scale).unwrap_or_else(|default| default);
                let shared = shared.contains(name);
                self.program.keys.push(Key { name: Rc::new(name.into()), ty, default, shared, unit: "" });
                KeyId(self.program.keys.len() as u32 - 1)
            });
            scope.insert(name.into(), (key, ty));
        }
        let mapped = map.iter().map(|entry| ("map", entry.0));
        for (list, name) in mapped.chain(tree.shared_keys.iter().map(|name| ("shared_keys", name.as_str()))) {
            if !scope.contains_key(name) && !self.has_stopped() {
                let fix = suggest(name, scope.keys().map(String::as_str));
                self.error(format!("{list} names `{name}`, which is not a key of that tree. {fix}"));
            }
        }
        scope
    }

    fn type_of_key(&mut self, name: &str, default: &Value) -> Type {
        if ROOTS.contains(&name) || expr::is_keyword(name) {
            self.error(format!("the name `{name}` is reserved in expressions. Rename the key."));
        } else if default.type_of() == Type::Any {
            self.error(format!(
                "the key `{name}` holds {}. Give it a bool, number, string, vector, cell, array, or null for a node.",
                default.describe()
            ));
        }
        default.type_of()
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
        self.program.reads_height |= expression.term.reads_height();
        Some(expression)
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
