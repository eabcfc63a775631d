//! Autocompletion for expressions in the editor.

use super::{continues_name, outside_strings, starts_name};
use crate::base::value::Map;
use crate::decide::catalog::Catalog;

const WORDS: [&str; 8] = ["and", "or", "not", "in", "if", "else", "true", "false"];

/// One entry in the autocompletion list.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// Takes the place of the word before the caret.
    pub text: String,
    pub source: Source,
    pub help: String,
}

/// What a [`Suggestion`] names. `Word` is a keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Key,
    Fact,
    Function,
    Word,
}

/// The dotted word that ends `typed`, which is the text before the caret. `None` in a string or a number.
pub fn word_before(typed: &str) -> Option<&str> {
    let word = &typed[typed.trim_end_matches(|c| continues_name(c) || c == '.').len()..];
    let probed = format!("{typed} ");
    let is_outside = outside_strings(&probed).last().is_some_and(|last| last.0 == typed.len());
    (is_outside && (word.is_empty() || word.starts_with(starts_name))).then_some(word)
}

/// The completions of `word`: an exact match, then names that start with it, then names with a part that does.
/// Blackboard keys come first in each group.
pub fn suggestions(word: &str, blackboard: &Map, catalog: Catalog) -> Vec<Suggestion> {
    let suggest = |text: &str, source, help: String| Suggestion { text: text.into(), source, help };
    let keys = blackboard.iter().map(|(key, value)| suggest(key, Source::Key, format!("Holds {}.", value.type_of())));
    let facts = catalog.facts().map(|fact| suggest(fact.name, Source::Fact, fact.help.into()));
    let functions = catalog
        .functions()
        .map(|it| suggest(&format!("{}(", it.name), Source::Function, format!("{}: {}", it.usage, it.help)));
    let words = WORDS.iter().map(|word| suggest(word, Source::Word, String::new()));

    let word = word.to_lowercase();
    let rank = |suggestion: &Suggestion| {
        let text = suggestion.text.to_lowercase();
        let mut parts = text.match_indices(['.', '_']).map(|(at, _)| &text[at + 1..]);
        match () {
            () if text == word => Some(0),
            () if text.starts_with(&word) => Some(1),
            () => parts.any(|part| part.starts_with(&word)).then_some(2),
        }
    };
    let mut found: Vec<_> = keys.chain(facts).chain(functions).chain(words).filter(|it| rank(it).is_some()).collect();
    found.sort_by_cached_key(rank);
    found
}
