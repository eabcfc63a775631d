//! What to write instead, for the words and signs that people bring from GDScript, other languages and word processors.

use crate::decide::catalog::Catalog;
use crate::decide::finding::suggest;

const WORDS: [(&[&str], &str); 6] = [
    (&["true"], "true"),
    (&["false"], "false"),
    (&["null", "none", "nil"], "null"),
    (&["and"], "and"),
    (&["or"], "or"),
    (&["not"], "not"),
];

const SIGNS: [(&str, &str); 11] = [
    ("≥", "`>=`"),
    ("≤", "`<=`"),
    ("≠", "`!=`"),
    ("×·", "`*`"),
    ("÷", "`/`"),
    ("−–—", "`-`"),
    ("^", "`**` for a power"),
    ("&", "`and`"),
    ("|", "`or`"),
    ("“”„‘’", "straight quotes"),
    ("?:", "`a if test else b`"),
];

const FUNCTIONS: [(&[&str], &str); 8] = [
    (&["randf_range", "randfn"], "`random(low, high)`, which draws from the agent's own stream"),
    (&["randf", "rand"], "`random(0, 1)`"),
    (&["randi_range", "randi"], "`floor(random(low, high + 1))`"),
    (&["len", "is_empty"], "`size(…)`"),
    (&["distance_to"], "`distance(a, b)`"),
    (&["has", "contains"], "`item in list`"),
    (&["is_instance_valid"], "`key != null`: a freed node reads as null"),
    (&["int"], "`floor(x)` or `round(x)`"),
];

/// For a name that is no key, or is out of place.
pub fn on_word(word: &str) -> Option<String> {
    let meant = WORDS.iter().find(|known| known.0.iter().any(|it| it.eq_ignore_ascii_case(word)))?.1;
    (meant != word).then(|| format!("`{word}` means nothing. Write `{meant}`."))
}

/// For the text that starts with a sign that is no token.
pub fn on_sign(text: &str, sign: char) -> String {
    match SIGNS.iter().find(|known| known.0.contains(sign)) {
        Some((_, meant)) => format!("`{sign}` means nothing. Write {meant}."),
        None if starts_comment(text) => "an expression takes no comment. Move it to the task's `comment`.".into(),
        None if sign == '=' => "`=` assigns nothing here. Compare with `==`, or use a `set` task.".into(),
        None if sign == '$' => "`$` reaches no node here. Read `body.name`, or use a `get_property` task.".into(),
        None => format!("`{sign}` means nothing. Remove it."),
    }
}

pub fn starts_comment(text: &str) -> bool {
    ["#", "//", "/*"].iter().any(|start| text.starts_with(start))
}

pub fn on_function(name: &str, catalog: Catalog) -> String {
    let fix = instead_of(name, catalog).unwrap_or_else(|| suggest(name, catalog.functions().map(|it| it.name)));
    format!("there is no function `{name}`. {fix}")
}

pub fn on_method(name: &str, catalog: Catalog) -> String {
    let fix = instead_of(name, catalog).unwrap_or_else(|| "Use a `call` task, and test the key that it stores.".into());
    format!("an expression cannot call the method `{name}`. {fix}")
}

/// GDScript's typed functions, such as `absf` and `mini`, have one untyped function here.
fn instead_of(name: &str, catalog: Catalog) -> Option<String> {
    let own = || catalog.functions().find(|it| it.name == name || Some(it.name) == name.strip_suffix(['f', 'i']));
    let listed = FUNCTIONS.iter().find(|known| known.0.contains(&name));
    listed.map(|known| format!("Write {}.", known.1)).or_else(|| Some(format!("Write `{}`.", own()?.usage)))
}
