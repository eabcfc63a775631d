//! Syntax highlighting for expressions, which need not compile.

use std::ops::Range;

use super::complete::{self, Source};
use super::{continues_name, outside_strings, starts_name};
use crate::base::value::Map;
use crate::decide::catalog::Catalog;
use crate::decide::expr::is_keyword;
use crate::decide::facts::ROOTS;

/// The prefix of a body's properties, which no table lists.
const BODY: &str = "body";

/// A stretch of an expression that has a color of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// In characters, as an editor counts columns.
    pub columns: Range<usize>,
    pub class: Class,
    pub help: String,
}

/// What a [`Span`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Name(Source),
    Number,
    Text,
    /// A name that a new key would give a meaning.
    UnknownKey,
    /// A fact or a function that does not exist.
    Unknown,
}

/// The spans of `text`, in order. Signs and the names of members lie between them.
pub fn spans(text: &str, blackboard: &Map, catalog: Catalog) -> Vec<Span> {
    let names = complete::suggestions("", blackboard, catalog);
    let known =
        |name: &str| names.iter().find(|it| it.text == name).map(|it| (Class::Name(it.source), it.help.clone()));
    let outside: Vec<usize> = outside_strings(text).map(|(at, _)| at).collect();
    let end_of = |from: usize, goes_on: fn(char) -> bool| text.len() - text[from..].trim_start_matches(goes_on).len();
    let plain = |class| Some((class, String::new()));

    let (mut spans, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let (end, found) = if let Err(next) = outside.binary_search(&start) {
            (outside.get(next).copied().unwrap_or(text.len()), plain(Class::Text))
        } else if first.is_ascii_digit() {
            (end_of(start, |c| continues_name(c) || c == '.'), plain(Class::Number))
        } else if starts_name(first) {
            let end = end_of(start, continues_name);
            let (word, after) = (&text[start..end], &text[end..]);
            let dotted_end = if after.starts_with('.') { end_of(end + 1, continues_name) } else { end };
            match known(word) {
                _ if text[..start].trim_end().ends_with('.') => (end, None),
                _ if is_keyword(word) => (end, plain(Class::Name(Source::Word))),
                _ if after.trim_start().starts_with('(') => (end, known(&format!("{word}(")).or(plain(Class::Unknown))),
                Some(key) => (end, Some(key)),
                None if word == BODY && dotted_end > end => (dotted_end, plain(Class::Name(Source::Fact))),
                None if ROOTS.contains(&word) => {
                    (dotted_end, known(&text[start..dotted_end]).or(plain(Class::Unknown)))
                }
                None if word == "TAU" || known(&format!("{word}(")).is_some() && dotted_end > end => {
                    (dotted_end, plain(Class::Name(Source::Word)))
                }
                None => (end, plain(Class::UnknownKey)),
            }
        } else {
            (start + first.len_utf8(), None)
        };
        let columns = text[..start].chars().count()..text[..end].chars().count();
        spans.extend(found.map(|(class, help)| Span { columns, class, help }));
        start = end;
    }
    spans
}
