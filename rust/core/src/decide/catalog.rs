//! The task kinds, facts and functions that a tree may use.

use super::expr::Function;
use super::facts::Fact;
use super::kind::Kind;

/// Lists of kinds, facts and functions. The layers above supply most of them.
#[derive(Clone, Copy)]
pub struct Catalog {
    pub kinds: &'static [&'static [Kind]],
    /// The kinds that call the engine, which the extension supplies.
    pub engine_kinds: &'static [&'static [Kind]],
    pub facts: &'static [&'static [Fact]],
    pub functions: &'static [&'static [Function]],
}

impl Catalog {
    pub fn kinds(self) -> impl Iterator<Item = &'static Kind> {
        self.kinds.iter().chain(self.engine_kinds).copied().flatten()
    }

    pub fn kind(self, name: &str) -> Option<&'static Kind> {
        self.kinds().find(|kind| kind.name == name)
    }

    pub fn facts(self) -> impl Iterator<Item = &'static Fact> {
        self.facts.iter().copied().flatten()
    }

    pub fn functions(self) -> impl Iterator<Item = &'static Function> {
        self.functions.iter().copied().flatten()
    }
}
