//! Interned names of factions, senses and kinds of noise, and the relations between factions.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::kinds;

/// An interned word, such as a faction, a sense or a kind of noise. [`Names`] has its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub u32);

/// The words that core uses besides those of the senses. The first names are these, and then the senses'.
const BUILT_IN: &[&str] = &["", "enemy", "damage", "report", "reveal", "footstep", "glimpse", "player"];

impl Name {
    pub const NONE: Self = Self(0);
    pub const ENEMY: Self = Self::built_in("enemy");
    pub const PLAYER: Self = Self::built_in("player");
    pub const DAMAGE: Self = Self::built_in("damage");
    pub const REPORT: Self = Self::built_in("report");
    pub const REVEAL: Self = Self::built_in("reveal");
    pub const FOOTSTEP: Self = Self::built_in("footstep");
    pub const GLIMPSE: Self = Self::built_in("glimpse");

    /// The name of a word in [`BUILT_IN`] or in the table of senses. For any other word, a constant does not compile.
    pub(super) const fn built_in(word: &str) -> Self {
        let mut index = 0;
        loop {
            let known = if index < BUILT_IN.len() { BUILT_IN[index] } else { kinds::WORDS[index - BUILT_IN.len()] };
            if known.eq_ignore_ascii_case(word) {
                return Self(index as u32);
            }
            index += 1;
        }
    }
}

/// The string interner behind [`Name`], so that sensing compares numbers and never text.
#[derive(Debug)]
pub struct Names {
    texts: Vec<Rc<String>>,
    by_text: BTreeMap<String, Name>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self { texts: Vec::new(), by_text: BTreeMap::new() };
        for word in BUILT_IN.iter().chain(kinds::WORDS) {
            names.intern(word);
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.by_text.get(text).copied().unwrap_or_else(|| {
            let name = Name(self.texts.len() as u32);
            self.texts.push(Rc::new(text.into()));
            self.by_text.insert(text.into(), name);
            name
        })
    }

    pub fn text(&self, name: Name) -> &Rc<String> {
        self.texts.get(name.0 as usize).unwrap_or(&self.texts[0])
    }
}

/// How two factions treat each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    /// Sensed, and chosen as a target.
    Hostile,
    /// Sensed and remembered, but never chosen as a target.
    Neutral,
    /// Not watched. Friends share reports, and ignore each other's footsteps.
    Friendly,
}

/// The relations between factions. By default a faction is friendly to itself and hostile to every other.
#[derive(Debug, Default)]
pub struct Factions {
    pub(super) table: BTreeMap<(Name, Name), Relation>,
}

impl Factions {
    pub(super) fn set(&mut self, a: Name, b: Name, relation: Relation) {
        self.table.insert((a.min(b), a.max(b)), relation);
    }

    #[inline]
    pub fn relation(&self, a: Name, b: Name) -> Relation {
        let usual = if a == b { Relation::Friendly } else { Relation::Hostile };
        self.table.get(&(a.min(b), a.max(b))).copied().unwrap_or(usual)
    }
}
