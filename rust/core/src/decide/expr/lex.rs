//! The lexer: splits an expression into tokens.

use std::str::Chars;

use super::advice;

/// Bounds the depth of a chain such as `1 + 1 + …`, which is evaluated and dropped by recursion.
const MOST_TOKENS: usize = 500;
/// Longer ones first.
const SYMBOLS: [&str; 21] =
    ["**", "==", "!=", "<=", ">=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "!", "(", ")", "[", "]", ",", "."];

/// A lexical token of an expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    /// A number that ends in `px`.
    Pixels(f64),
    Text(String),
    /// A name, a keyword or a symbol.
    Word(&'a str),
}

pub fn is_keyword(word: &str) -> bool {
    ["and", "or", "not", "in", "if", "else", "true", "false", "null", "INF", "PI"].contains(&word)
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, String> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        if tokens.len() == MOST_TOKENS {
            return Err(format!("there are more than {MOST_TOKENS} words and signs. Move a part into a key."));
        }
        let (token, length) = if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            number(rest)?
        } else if is_name(rest) {
            let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            (Token::Word(&rest[..length]), length)
        } else if first == '"' || first == '\'' {
            quoted(rest)?
        } else if rest.starts_with("&\"") || rest.starts_with("&'") {
            // A `StringName` is a string here.
            quoted(&rest[1..]).map(|(token, length)| (token, length + 1))?
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol))
            && !advice::starts_comment(rest)
        {
            (Token::Word(symbol), symbol.len())
        } else if let Some(next_line) = rest.strip_prefix('\\').filter(|after| after.starts_with(['\n', '\r'])) {
            rest = next_line.trim_start();
            continue;
        } else {
            return Err(advice::on_sign(rest, first));
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let mut previous = ' ';
    let ends = |c: char| {
        let signs_exponent = matches!(c, '+' | '-') && matches!(std::mem::replace(&mut previous, c), 'e' | 'E');
        previous = c;
        !(c.is_alphanumeric() || c == '.' || c == '_' || signs_exponent)
    };
    let written = &text[..text.find(ends).unwrap_or(text.len())];
    let digits = written.strip_suffix("px").unwrap_or(written);
    let number = digits
        .replace('_', "")
        .parse()
        .map_err(|_| format!("`{written}` is no number. Write it as `1.5` or `48px`."))?;
    Ok((if digits == written { Token::Number(number) } else { Token::Pixels(number) }, written.len()))
}

fn quoted(text: &str) -> Result<(Token<'_>, usize), String> {
    let (mut content, mut chars) = (String::new(), text.chars());
    let quote = chars.next().unwrap_or('"');
    while let Some(c) = chars.next() {
        match c {
            _ if c == quote => return Ok((Token::Text(content), text.len() - chars.as_str().len())),
            '\\' => content.extend(escape(&mut chars)?),
            _ => content.push(c),
        }
    }
    Err(format!("a string does not end. Close it with {quote}."))
}

/// Reads what follows a backslash, as GDScript does. An escaped line break stands for nothing.
fn escape(chars: &mut Chars) -> Result<Option<char>, String> {
    const LETTERS: [(char, char); 7] =
        [('n', '\n'), ('t', '\t'), ('r', '\r'), ('a', '\x07'), ('b', '\x08'), ('f', '\x0c'), ('v', '\x0b')];
    match chars.next() {
        None | Some('\n') => Ok(None),
        Some(itself @ ('\\' | '"' | '\'')) => Ok(Some(itself)),
        Some(letter @ ('u' | 'U')) => code_point(chars, if letter == 'u' { 4 } else { 6 }).map(Some).ok_or_else(|| {
            format!("`\\{letter}` gives no character. Write four hex digits after `\\u`, or six after `\\U`.")
        }),
        Some(other) => match LETTERS.iter().find(|known| known.0 == other) {
            Some(known) => Ok(Some(known.1)),
            None => Err(format!("`\\{other}` is no escape. Write `\\\\` for a backslash.")),
        },
    }
}

/// Reads `digits` hex digits, and the second half too if they are the first of a surrogate pair.
fn code_point(chars: &mut Chars, digits: usize) -> Option<char> {
    let hex =
        |chars: &mut Chars, digits| (0..digits).try_fold(0, |sum, _| Some(sum * 16 + chars.next()?.to_digit(16)?));
    let first = hex(chars, digits)?;
    char::from_u32(first).or_else(|| {
        *chars = chars.as_str().strip_prefix("\\u")?.chars();
        char::decode_utf16([u16::try_from(first).ok()?, hex(chars, 4)? as u16]).next()?.ok()
    })
}
