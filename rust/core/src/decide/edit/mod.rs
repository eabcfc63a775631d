//! The editor's logic that needs no engine: renaming, autocompletion, highlighting, layout, plots and text summaries of trees.

pub mod complete;
pub mod highlight;
pub mod layout;
pub mod plot;
pub mod rename;
pub mod routing;
pub mod spec;
#[cfg(test)]
mod tests;
pub mod words;

use super::catalog::Catalog;
use super::expr::is_keyword;
use super::facts::ROOTS;
use super::kind::{Children, Param, Shape};

/// What a parameter holds, where its [`Shape`] does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Maps keys to values. A string is an expression, unless its key holds strings.
    Effects,
    /// Maps a subtree's keys to this tree's.
    KeyMap,
    /// A list of numbers or expressions.
    Numbers,
    /// The name of a state of the same machine.
    State,
    /// The names of a planner's actions.
    Steps,
}

impl Role {
    /// `list` is the parameter whose records have `param` as a field, or empty.
    pub fn of(list: &str, param: &Param) -> Self {
        match (list, param.name, param.shape) {
            ("", "effects" | "expects", Shape::Map) => Self::Effects,
            ("", "map", Shape::Map) => Self::KeyMap,
            (_, "weights" | "points", Shape::List) => Self::Numbers,
            ("transitions", "to", Shape::Text(_)) => Self::State,
            ("methods", "steps", Shape::Texts) => Self::Steps,
            _ => Self::Plain,
        }
    }
}

/// Whether a `parent` with `others` children can take a `child` too. An empty `parent` is the tree itself.
///
/// An unknown kind fits wherever a plain task does, so that a broken tree can be rearranged.
pub fn can_hold(catalog: Catalog, parent: &str, others: usize, child: &str) -> bool {
    let room = match catalog.kind(parent) {
        Some(kind) => kind.children,
        None if parent.is_empty() => Children::One,
        None => Children::AtLeastOne,
    };
    let holds_parts = catalog.kinds().any(|kind| kind.parents.contains(&parent));
    let parents = catalog.kind(child).map_or(&[][..], |kind| kind.parents);
    room.allows(others + 1) && if holds_parts { parents.contains(&parent) } else { parents.is_empty() }
}

/// The error message, if `name` is not a valid name for a blackboard key.
pub fn key_name_problem(name: &str) -> Option<String> {
    if !name.starts_with(starts_name) || !name.chars().all(continues_name) {
        Some("Use letters, digits and underscores, and start with a letter.".into())
    } else if ROOTS.contains(&name) || is_keyword(name) {
        Some(format!("Expressions already use the word \"{name}\". Choose another."))
    } else {
        None
    }
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The characters of an expression that lie outside its strings, with their offsets. It need not compile.
pub(super) fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    text.char_indices().filter(move |&(_, c)| {
        let was_outside = quote.is_none();
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(_) if escaped => escaped = false,
            Some(_) if c == '\\' => escaped = true,
            Some(open) if c == open => quote = None,
            _ => {}
        }
        was_outside && quote.is_none()
    })
}
