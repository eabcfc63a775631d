//! The lexer: splits an expression into tokens.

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
            quoted(rest, first)?
        } else if rest.starts_with("&\"") {
            // A `StringName` is a string here.
            quoted(&rest[1..], '"').map(|(token, length)| (token, length + 1))?
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Token::Word(symbol), symbol.len())
        } else if first == '=' {
            return Err("`=` assigns nothing here. Compare with `==`, or use a `set` task.".into());
        } else {
            return Err(format!("`{first}` means nothing. Remove it."));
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

fn quoted(text: &str, quote: char) -> Result<(Token<'_>, usize), String> {
    let (mut content, mut chars) = (String::new(), text.char_indices().skip(1));
    while let Some((at, c)) = chars.next() {
        match c {
            _ if c == quote => return Ok((Token::Text(content), at + 1)),
            '\\' => content.extend(chars.next().map(|(_, escaped)| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            _ => content.push(c),
        }
    }
    Err(format!("a string does not end. Close it with {quote}."))
}
