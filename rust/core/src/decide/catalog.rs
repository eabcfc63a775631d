//! Every task kind and every fact. Each part of Wits lists its own here.

use super::facts::{self, Fact};
use super::kind::Kind;
use super::tasks;

const KINDS: &[&[Kind]] = &[
    // One line for each part.
    tasks::composites::KINDS,
    tasks::decorators::KINDS,
    tasks::leaves::KINDS,
    tasks::machines::KINDS,
    crate::motion::steer::KINDS,
    tasks::utility::KINDS,
    tasks::fuzzy::KINDS,
    tasks::goap::KINDS,
    tasks::htn::KINDS,
    tasks::plans::KINDS,
    crate::sense::KINDS,
    crate::combat::KINDS,
    crate::motion::KINDS,
    crate::tactics::KINDS,
    crate::squad::KINDS,
];

const FACTS: &[&[Fact]] = &[
    // One line for each part.
    facts::FACTS,
    crate::schedule::detail::FACTS,
    crate::sense::FACTS,
    crate::combat::FACTS,
    crate::combat::PROFILE_FACTS,
    crate::motion::FACTS,
    crate::tactics::FACTS,
    crate::squad::FACTS,
];

/// Core's kinds and facts, with the kinds that only the engine's side can run.
#[derive(Clone, Copy, Default)]
pub struct Catalog {
    pub engine_kinds: &'static [&'static [Kind]],
}

impl Catalog {
    pub fn kinds(self) -> impl Iterator<Item = &'static Kind> {
        KINDS.iter().chain(self.engine_kinds).copied().flatten()
    }

    pub fn kind(self, name: &str) -> Option<&'static Kind> {
        self.kinds().find(|kind| kind.name == name)
    }

    pub fn facts() -> impl Iterator<Item = &'static Fact> {
        FACTS.iter().copied().flatten()
    }
}
