//! The names of factions, senses and kinds of noise, and who is whose enemy.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// A word in [`Names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub u32);

const BUILT_IN: [&str; 10] =
    ["", "enemy", "sight", "hearing", "touch", "damage", "report", "reveal", "footstep", "glimpse"];

impl Name {
    pub const NONE: Self = Self(0);
    pub const ENEMY: Self = Self(1);
    pub const SIGHT: Self = Self(2);
    pub const HEARING: Self = Self(3);
    pub const TOUCH: Self = Self(4);
    pub const DAMAGE: Self = Self(5);
    pub const REPORT: Self = Self(6);
    pub const REVEAL: Self = Self(7);
    pub const FOOTSTEP: Self = Self(8);
    pub const GLIMPSE: Self = Self(9);
}

/// Turns words into numbers once, so that no turn compares text.
#[derive(Debug)]
pub struct Names {
    texts: Vec<Rc<String>>,
    by_text: BTreeMap<String, Name>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self { texts: Vec::new(), by_text: BTreeMap::new() };
        for word in BUILT_IN {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    /// Sensed, and chosen as a target.
    Hostile,
    /// Sensed and remembered, but never chosen.
    Neutral,
    /// Not watched. Friends share reports, and ignore each other's footsteps.
    Friendly,
}

/// The table of relations. A faction is its own friend and every other's enemy, unless it says otherwise.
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
